package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	doc "robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/internal/study"
	"robotscope/robots"
)

// Briefs lays out a list of sites, with one row for each: who may crawl, its pages, and its worst problem.
type Briefs struct {
	Agents     []robots.Agent // that a brief must be asked for
	IsOnScreen bool           // in the explorer, which has keys in the place of flags
	LeftOut    []string       // clauses on what the user has taken out of each audit

	groups  []crawlerGroup
	audited bool
}

// crawlerGroup is a column: one crawler, or those of one purpose.
type crawlerGroup struct {
	title    string
	from, to int // in Agents
}

// NewBriefs has a column for each of a few chosen crawlers. For none, or for many, it has one for each purpose.
func NewBriefs(chosen []robots.Agent, isAudited bool) *Briefs {
	const mostColumns = 4
	b := &Briefs{audited: isAudited}
	add := func(title string, agents ...robots.Agent) {
		if len(agents) > 0 {
			b.groups = append(b.groups, crawlerGroup{title, len(b.Agents), len(b.Agents) + len(agents)})
			b.Agents = append(b.Agents, agents...)
		}
	}
	if chosen == nil {
		chosen = slices.Concat(robots.Search.Agents(), robots.AISearch.Agents(), robots.AITraining.Agents())
		chosen = slices.DeleteFunc(chosen, func(a robots.Agent) bool { return a.Token == robots.AITrainingToken })
	}
	if len(chosen) <= mostColumns {
		for _, agent := range chosen {
			add(agent.Token, agent)
		}
		return b
	}
	for _, purpose := range robots.Purposes() {
		isOther := func(a robots.Agent) bool { return a.Purpose != purpose }
		add(explain.PurposeTitle(purpose), slices.DeleteFunc(slices.Clone(chosen), isOther)...)
	}
	return b
}

// Title is that of the report on so many sites.
func (b *Briefs) Title(sites int) string {
	if b.audited {
		return "Crawl audit of " + text.Count(sites, "site")
	}
	return "Who may crawl " + text.Count(sites, "site")
}

// Columns are those of Cells.
func (b *Briefs) Columns() []doc.Column {
	columns := []doc.Column{{Name: "Site"}}
	for _, group := range b.groups {
		columns = append(columns, doc.Column{Name: group.title})
	}
	if b.audited {
		return append(columns, doc.Column{Name: "URLs", IsNumber: true}, doc.Column{Name: "Worst problem", IsText: true})
	}
	return append(columns, doc.Column{Name: "Remark", IsText: true})
}

// Cells is the row of one site.
func (b *Briefs) Cells(brief study.Brief) []doc.Text {
	cells := []doc.Text{doc.Readable(brief.Name)}
	for _, group := range b.groups {
		cells = append(cells, group.cell(brief))
	}
	switch {
	case brief.IsAudited:
		cells = append(cells, doc.Count(brief.URLs))
	case b.audited:
		cells = append(cells, doc.Say("?").Muted())
	}
	return append(cells, b.outcome(brief))
}

func (g crawlerGroup) cell(brief study.Brief) doc.Text {
	if brief.Access == nil {
		return doc.Say("unknown").Muted()
	}
	accesses := brief.Access[g.from:g.to]
	switch blocked := g.blocked(brief); {
	case blocked == len(accesses):
		return doc.Say("blocked").In(term.Bad)
	case blocked > 0:
		return doc.Sayf("%d of %d", len(accesses)-blocked, len(accesses)).In(term.Doubtful)
	case slices.Contains(accesses, robots.AccessPart):
		return doc.Say("in part")
	default:
		return doc.Say("allowed").In(term.Good)
	}
}

// blocked counts the crawlers that may fetch nothing.
func (g crawlerGroup) blocked(brief study.Brief) (count int) {
	for _, access := range brief.Access[g.from:g.to] {
		if access == robots.AccessNone {
			count++
		}
	}
	return count
}

func (b *Briefs) outcome(brief study.Brief) doc.Text {
	worst := explain.SeverityTone(brief.Severity)
	switch {
	case brief.Failure != nil:
		return doc.Readable("? " + words.Error(brief.Failure)).Muted()
	case brief.Worst != "" && (brief.Severity > audit.Note || brief.Gaps == nil):
		problem := doc.Say(worst.Sign()).In(worst).And(doc.Readable(" " + explain.Capital(brief.Worst)))
		if brief.Gaps != nil {
			return problem.Remark(doc.Say("not seen whole").Muted())
		}
		return problem
	case !brief.IsAudited && len(brief.Refused)+len(brief.Differing) > 0:
		var deeds []string
		if brief.Refused != nil {
			deeds = append(deeds, "refuses "+text.List(brief.Refused))
		}
		if brief.Differing != nil {
			deeds = append(deeds, "has other answers for "+text.List(brief.Differing))
		}
		remark := doc.Readable(" The server " + strings.Join(deeds, "; it "))
		return doc.Say(term.Doubtful.Sign()).In(term.Doubtful).And(remark)
	case brief.Gaps != nil && b.IsOnScreen:
		return doc.Readable("? " + words.OnScreen(brief.Gaps[0])).Muted()
	case brief.Gaps != nil:
		return doc.Readable("? " + words.Diagnostic(brief.Gaps[0])).Muted()
	case brief.IsAudited && !brief.IsChecked && b.IsOnScreen:
		return doc.Say("None found; open it and press C to read the pages").Muted()
	case brief.IsAudited && !brief.IsChecked:
		return doc.Say("None found; --crawl also reads the pages").Muted()
	case brief.Accepted > 0:
		return doc.Say("Only " + text.Count(brief.Accepted, "accepted finding"))
	case brief.IsAudited && b.LeftOut != nil:
		return doc.Say("None found in what was examined")
	case brief.IsAudited:
		return doc.Say(term.Good.Sign()).In(term.Good).And(doc.Say(" None found"))
	default:
		return nil
	}
}

// BriefOrder is one way to sort sites.
type BriefOrder struct {
	Name    string // follows "sort"
	Compare func(a, b *study.Brief) int
}

// Orders has the list's own order, and then one for each column. What is unknown never stands among the best.
func (b *Briefs) Orders() []BriefOrder {
	highestFirst := func(name string, rank func(*study.Brief) int) BriefOrder {
		return BriefOrder{name, func(a, b *study.Brief) int { return rank(b) - rank(a) }}
	}
	orders := []BriefOrder{
		{"as listed", func(_, _ *study.Brief) int { return 0 }},
		{"by name", func(a, b *study.Brief) int { return strings.Compare(a.Name, b.Name) }},
		{"by worst problem", WorstFirst},
		highestFirst("by most URLs", func(brief *study.Brief) int { return brief.URLs }),
	}
	for _, group := range b.groups {
		orders = append(orders, highestFirst("by blocks of "+group.title, group.closedness))
	}
	return orders
}

// WorstFirst orders sites by their worst problem.
func WorstFirst(a, b *study.Brief) int { return trouble(b) - trouble(a) }

// trouble puts what was not seen below errors and warnings, and above notes.
func trouble(brief *study.Brief) int {
	switch {
	case brief.Severity > audit.Note:
		return 3 + int(brief.Severity)
	case brief.Failure != nil || brief.Gaps != nil:
		return 3
	case brief.Worst != "":
		return 2
	case brief.IsAudited:
		return 1
	default:
		return 0
	}
}

// closedness is higher for each blocked crawler. Unknown rules come after those that block a part.
func (g crawlerGroup) closedness(brief *study.Brief) int {
	switch {
	case brief.Access == nil:
		return 1
	case g.blocked(*brief) > 0:
		return 2 + g.blocked(*brief)
	case slices.Contains(brief.Access[g.from:g.to], robots.AccessPart):
		return 2
	default:
		return 0
	}
}

// WidestName is the room that the names of a list need, within reason.
func WidestName(sites []string) int {
	const mostRoom = 32
	widest := len("Site")
	for _, name := range sites {
		widest = max(widest, ansi.StringWidth(name))
	}
	return min(widest, mostRoom)
}

// Lines lays one site out for a terminal, in widths that need no later row. The first has the headings above it.
func (b *Briefs) Lines(p term.Palette, width, widestName int, brief study.Brief, isFirst bool) (lines []string) {
	columns := b.Columns()
	if isFirst {
		var headings []doc.Text
		for _, column := range columns {
			headings = append(headings, doc.Say(column.Name).Muted())
		}
		lines = layOutRow(p, width, widestName, columns, headings)
	}
	return append(lines, layOutRow(p, width, widestName, columns, b.Cells(brief))...)
}

// layOutRow puts the last cell below the others, where it has too little room beside them.
func layOutRow(p term.Palette, width, widestName int, columns []doc.Column, cells []doc.Text) []string {
	const narrowest, leastText = len("10 of 19"), 24
	var start strings.Builder
	for at, cell := range cells[:len(cells)-1] {
		room := max(len(columns[at].Name), narrowest)
		switch {
		case at == 0:
			start.WriteString(term.Pad(cell.Line(p), widestName))
		case columns[at].IsNumber:
			start.WriteString(term.AlignRight(cell.Line(p), room))
		default:
			start.WriteString(term.Pad(cell.Line(p), room))
		}
		start.WriteString("  ")
	}
	last, room := cells[len(cells)-1], width-ansi.StringWidth(start.String())
	switch {
	case last.IsEmpty():
		return []string{strings.TrimRight(start.String(), " ")}
	case room < leastText:
		return append([]string{strings.TrimRight(start.String(), " ")}, term.Hang("  ", term.Wrap(last.Line(p), width-2))...)
	default:
		return term.Hang(start.String(), term.Wrap(last.Line(p), room))
	}
}

// Summary says how many sites block each group of crawlers, and what the cells mean.
func (b *Briefs) Summary(briefs []study.Brief) doc.Blocks {
	known := slices.DeleteFunc(slices.Clone(briefs), func(brief study.Brief) bool { return brief.Access == nil })
	blocks, hasPurposes := doc.Blocks{}, false
	if b.audited {
		blocks.Add(doc.Say(verdictOn(briefs)).Strong())
		blocks.Add(asSentences(b.LeftOut)...)
	}
	for _, group := range b.groups {
		blocking := 0
		for _, brief := range known {
			blocking += min(group.blocked(brief), 1)
		}
		who := group.title
		if group.to-group.from > 1 {
			who, hasPurposes = "some "+b.Agents[group.from].Purpose.String()+" crawler", true
		}
		blocks.Add(doc.Sayf("Sites that block %s completely: %s of %s.", who, text.Number(blocking), text.Number(len(known))))
	}
	if unknown := len(briefs) - len(known); unknown > 0 {
		blocks.Add(doc.Sayf("The rules of %s are unknown.", text.Count(unknown, "other site")))
	}
	legend := `"In part" means that some paths are blocked.`
	if hasPurposes {
		legend += ` "3 of 5" means that the other two crawlers may fetch nothing.`
	}
	return append(blocks, doc.Say(legend).Muted())
}

func verdictOn(briefs []study.Brief) string {
	var worst [audit.Error + 1]int
	unseen := 0
	for _, brief := range briefs {
		worst[brief.Severity]++
		if brief.Failure != nil || brief.Gaps != nil {
			unseen++
		}
	}
	return fmt.Sprintf("Sites with errors: %s of %s. With only warnings: %s. Not seen whole: %s.",
		text.Number(worst[audit.Error]), text.Number(len(briefs)), text.Number(worst[audit.Warning]), text.Number(unseen))
}

// Blocks is the whole report.
func (b *Briefs) Blocks(briefs []study.Brief) doc.Blocks {
	sites := doc.Table{Columns: b.Columns(), IsWhole: true}
	for _, brief := range briefs {
		sites.Rows = append(sites.Rows, doc.RowOf(b.Cells(brief)...))
	}
	return append(b.Summary(briefs), sites)
}
