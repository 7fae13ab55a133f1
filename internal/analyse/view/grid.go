package view

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/robots"
)

// Grid is who may fetch what: crawlers against the sections of a site. With no
// known URLs, the columns are the rules of robots.txt. It never changes.
type Grid struct {
	View    *View
	Columns []Column // the first is the whole site
	LeftOut int      // smaller sections, or later rules, that got no column
	// IsPartial is set if loading has ended, and some of the site's URLs could not be had.
	IsPartial       bool
	HasOtherOrigins bool
	// Crawlers are in the order in which they were given. Purposes has the same ones, folded.
	Crawlers []*Crawler
	Purposes []PurposeFolds

	columnOf []uint8 // by row: the column of its section, or 0
}

// Column is a part of the site: all of it, a section, or what one rule matches.
type Column struct {
	Section FolderInfo // its Path is "" in other columns
	Rule    robots.Rule
	Example string // a path that the rule matches
}

// Crawler is how one crawler fares.
type Crawler struct {
	Agent   robots.Agent
	Matcher *robots.Matcher // for the site's own robots.txt; nil if that is unknown
	// Cells counts the verdicts by column. In a rule's column it holds the one for the example.
	Cells []site.Tally
	Visits
	// Unlike is a better known crawler that follows the same groups, and fares otherwise by its dialect. It may be nil.
	Unlike    *Crawler
	IsManaged bool // it follows a group that Cloudflare adds to the file

	likeness likeness
}

// Visits is what the logs hold of some crawlers.
type Visits struct{ Hits, BlockedHits, Bytes int64 }

// likeness is equal for crawlers that obey the same rules, and for which the same known URLs are blocked.
type likeness struct {
	access   robots.Access
	rules    string // only where the access does not say it all
	isToken  bool   // the AI-training token fetches nothing, so it is like no crawler
	blockSum uint64 // a hash of the set of what is blocked
}

// IsSilent reports whether this is the AI-training token, and the file states no preference.
func (c *Crawler) IsSilent() bool { return c.Matcher != nil && site.IsSilent(c.Matcher) }

// IsShutOut reports whether a crawler may fetch no page. Most dialects still let it fetch /robots.txt itself.
func (g *Grid) IsShutOut(c *Crawler) bool {
	isClosed := c.Matcher != nil && c.Matcher.Access() == robots.AccessNone
	return isClosed && (!g.HasOtherOrigins || c.Cells[0].Blocked == c.Cells[0].Total())
}

// MayGoOn reports whether the crawler is asked to stay away from something, and may fetch it all the same.
func (c *Crawler) MayGoOn() bool {
	if c.Matcher == nil || c.Matcher.Access() == robots.AccessAll {
		return false
	}
	isFailing := c.Matcher.File.Availability == robots.Unreachable
	return c.Agent.MayIgnore == robots.Yes || isFailing && c.Agent.OnFailure.MayCrawl()
}

// Fold is some crawlers that fare alike, the best known first.
type Fold struct {
	Members []*Crawler
	Visits
}

func (f *Fold) add(c *Crawler) {
	f.Members = append(f.Members, c)
	f.Hits += c.Hits
	f.BlockedHits += c.BlockedHits
	f.Bytes += c.Bytes
}

// PurposeFolds is the crawlers that share a purpose.
type PurposeFolds struct {
	Purpose robots.Purpose
	Folds   []Fold
	Fold    // all the folds together
}

// AgentsOf lists the agents of some crawlers.
func AgentsOf(crawlers []*Crawler) []robots.Agent {
	agents := make([]robots.Agent, len(crawlers))
	for i, c := range crawlers {
		agents[i] = c.Agent
	}
	return agents
}

// GridAgents lists *, the catalogue, the crawlers that the view's robots.txt names, and those in its logs.
func GridAgents(v *View) []robots.Agent {
	roster := v.Site.Config.Roster
	agents := roster.Agents(v.Judge.File())
	listed := map[string]bool{}
	for _, agent := range agents {
		listed[strings.ToLower(agent.Token)] = true
	}
	more := []string{v.Judge.Agent.Token}
	if v.Traffic != nil {
		more = append(more, v.Traffic.Crawlers...)
	}
	if file := v.Judge.File(); file != nil {
		for _, agent := range file.NamedAgents() {
			more = append(more, agent.Token) // a retired name is known, and yet not in the catalogue
		}
	}
	for _, name := range more {
		if !listed[strings.ToLower(name)] {
			listed[strings.ToLower(name)] = true
			agents = append(agents, roster.Agent(name))
		}
	}
	return agents
}

// mostColumns bounds the sections or rules of a grid. A column's number must fit in a byte.
const mostColumns = 40

// NewGrid judges an unfiltered listing for some agents, by its view's robots.txt.
// Each URL is judged once for each distinct set of rules, however many agents share it.
func NewGrid(ctx context.Context, all *Listing, agents []robots.Agent) (*Grid, error) {
	g := &Grid{View: all.View, Columns: []Column{{}}}
	file := g.View.Judge.File()
	if g.HasURLs() {
		g.addSections(all)
	} else if file != nil {
		g.addRules(file)
	}
	g.IsPartial = g.View.Loaded && g.HasURLs() && len(g.View.Missing()) > 0
	texts := ruleTexts{}
	for _, agent := range agents {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := &Crawler{Agent: agent, Cells: make([]site.Tally, len(g.Columns))}
		c.likeness.isToken = agent.Token == robots.AITrainingToken
		if file != nil {
			c.Matcher = file.Compile(agent)
			c.likeness.access = c.Matcher.Access()
		}
		if c.likeness.access == robots.AccessPart {
			c.likeness.rules = texts.of(c.Matcher)
		}
		g.Crawlers = append(g.Crawlers, c)
	}
	if err := g.count(ctx, texts); err != nil {
		return nil, err
	}
	g.markManaged()
	g.addVisits()
	g.fold()
	return g, nil
}

// HasURLs reports whether the cells count known URLs. Otherwise the columns are rules.
func (g *Grid) HasURLs() bool { return g.View.Len > 0 }

// Rows lists the URLs of a section's column.
func (g *Grid) Rows(column int) (rows []store.Row) {
	for row, found := range g.columnOf {
		if int(found) == column {
			rows = append(rows, store.Row(row))
		}
	}
	return rows
}

func (g *Grid) addSections(all *Listing) {
	g.columnOf = make([]uint8, g.View.Len)
	sections := sectionsOf(all)
	g.LeftOut = max(len(sections)-mostColumns, 0)
	columnOfFolder := make([]uint8, len(all.folders))
	for i, id := range sections[:len(sections)-g.LeftOut] {
		g.Columns = append(g.Columns, Column{Section: all.Folder(id)})
		columnOfFolder[id] = uint8(i + 1)
	}
	for id, f := range all.folders { // a parent comes before its children
		if columnOfFolder[id] == 0 {
			columnOfFolder[id] = columnOfFolder[f.parent]
		}
		for _, row := range all.pagesIn(FolderID(id)) {
			g.columnOf[row] = columnOfFolder[id]
		}
	}
}

// sectionsOf gives the listing's sections, the largest first. Where those lie within one large
// folder, the folders beside it are added: they are small, but rules often name them.
func sectionsOf(all *Listing) []FolderID {
	largest := all.Sections(1)
	if len(largest) == 0 {
		return nil
	}
	sections := slices.Clone(all.subfolders(largest[0].Parent))
	for large := largest[0].Parent; large != Root; large = all.folders[large].parent {
		sections = append(sections, all.subfolders(all.folders[large].parent)[1:]...)
	}
	slices.SortStableFunc(sections, func(a, b FolderID) int { return int(all.counts[b].total() - all.counts[a].total()) })
	return sections
}

// addRules takes the rules of * first, as they bind the most crawlers.
func (g *Grid) addRules(file *robots.File) {
	rules := file.Select(robots.NewAgent("*")).Rules()
	for _, group := range file.Groups {
		rules = append(rules, group.Rules...)
	}
	seen := map[string]bool{"": true, "/": true, "/*": true, "*": true} // the first column speaks for these
	for _, rule := range rules {
		if seen[rule.Pattern] {
			continue
		}
		seen[rule.Pattern] = true
		if len(g.Columns) > mostColumns {
			g.LeftOut++
		} else if example := file.Describe(rule.Line, robots.Google).Matches; example != "" {
			g.Columns = append(g.Columns, Column{Rule: rule, Example: example})
		}
	}
}

func (g *Grid) markManaged() {
	file := g.View.Judge.File()
	if file == nil {
		return
	}
	first, last, found := file.ManagedBlock()
	if !found {
		return
	}
	isInside := func(group int) bool { return first < file.Groups[group].Line() && file.Groups[group].Line() < last }
	for _, c := range g.Crawlers {
		c.IsManaged = c.Matcher.Choice != robots.ByStar && slices.ContainsFunc(c.Matcher.Groups, isInside)
	}
}

func (g *Grid) addVisits() {
	if g.View.Traffic == nil {
		return
	}
	byCrawler := g.View.Traffic.ByCrawler(g.View.Judge.File())
	for _, c := range g.Crawlers {
		total := byCrawler[strings.ToLower(c.Agent.Token)]
		c.Visits = Visits{Hits: total.Hits, BlockedHits: total.Blocked, Bytes: total.Bytes}
	}
}

func (g *Grid) fold() {
	crawlers := slices.Clone(g.Crawlers)
	slices.SortStableFunc(crawlers, byProminence)
	for _, c := range crawlers {
		if g.IsShutOut(c) {
			c.likeness.blockSum = 0 // /robots.txt alone must not part them
		}
	}
	markUnlike(crawlers)
	for _, purpose := range robots.Purposes() {
		p := PurposeFolds{Purpose: purpose}
		positions := map[likeness]int{}
		for _, c := range crawlers {
			if c.Agent.Purpose != purpose {
				continue
			}
			at, found := positions[c.likeness]
			if !found {
				at = len(p.Folds)
				positions[c.likeness] = at
				p.Folds = append(p.Folds, Fold{})
			}
			p.Folds[at].add(c)
			p.add(c)
		}
		if p.Members != nil {
			g.Purposes = append(g.Purposes, p)
		}
	}
}

// markUnlike needs the best known crawlers first.
func markUnlike(crawlers []*Crawler) {
	firstByName := map[string]*Crawler{}
	for _, c := range crawlers {
		if c.Matcher == nil || c.Matcher.Groups == nil {
			continue
		}
		name := strings.ToLower(c.Matcher.Token)
		switch first := firstByName[name]; {
		case first == nil:
			firstByName[name] = c
		case first.Agent.Dialect != c.Agent.Dialect && first.likeness != c.likeness && !c.likeness.isToken:
			c.Unlike = first
		}
	}
}

// byProminence puts first the name that should stand for a fold: of those that are as well known,
// one that makes requests or, among the little known, one that came.
func byProminence(a, b *Crawler) int {
	crawls := func(c *Crawler) int {
		if c.Agent.Featured && !c.Agent.Control || !c.Agent.Featured && c.Hits > 0 {
			return 1
		}
		return 0
	}
	return cmp.Or(site.Prominence(b.Agent)-site.Prominence(a.Agent), crawls(b)-crawls(a))
}
