package compare

import (
	"net/http"
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/source"
	"robotscope/internal/input/statichost"
)

// Fate is what becomes of an old URL. Its String is the field "fate".
type Fate uint8

// The fates. The first that fits is given.
const (
	Lost Fate = iota
	Wrong
	Home
	NotIndexable
	Temporary
	Chain
	Moved
	Kept
	Gone
	Unknown
	FateCount
)

func (f Fate) String() string {
	return [FateCount]string{
		"lost", "wrong", "home", "not-indexable", "temporary", "chain", "moved", "kept", "gone", "unknown",
	}[f]
}

// IsBad reports whether a fate fails the migration.
func (f Fate) IsBad() bool { return f <= Temporary }

// WorstFatesFirst is the order of a summary.
func WorstFatesFirst() []Fate {
	return []Fate{Lost, Wrong, Home, NotIndexable, Temporary, Unknown, Chain, Gone, Moved, Kept}
}

// Move is the fate of one old URL.
type Move struct {
	URL      string // as the old site lists it
	Expected string // by the map: a URL, [statichost.Gone] or ""
	Fate     Fate
	Journey
}

// Migration is the fates of an old site's URLs.
type Migration struct {
	Moves   []Move // in the order of the old site
	Counts  [FateCount]int
	Spreads [FateCount]Spread
	// LeftOut counts the old URLs that a check had found to be no pages, or to stand for others that are tried.
	LeftOut int
	// Excluded and Acting count the old URLs that either side leaves alone.
	Excluded, Acting Sample
	// UnusedRedirects counts the rows of the map that are for no old URL.
	UnusedRedirects Sample
}

// Failed counts the URLs with a bad fate.
func (m *Migration) Failed() (count int) {
	for fate := range FateCount {
		if fate.IsBad() {
			count += m.Counts[fate]
		}
	}
	return count
}

// PlanMigration picks the old URLs that are to be tried, and returns their URLs on the new site.
func PlanMigration(before, after *view.View, plan source.RedirectMap) (m *Migration, urls []Counterpart) {
	m = new(Migration)
	expected := newRedirectMap(plan, before.Address, after.Address)
	home := homeOrigin(after)
	for p := range before.Pages() {
		if p.IsOnlyLogged() {
			continue // logs also hold whatever scanners tried
		}
		switch target := expected.targetOf(p); {
		case p.IsLeftAlone():
			m.leaveAlone(p, p.URL())
		case before.Crawl.Checked && isLeftOut(before, p):
			m.LeftOut++
		default:
			m.Moves = append(m.Moves, Move{URL: p.URL(), Expected: target})
			urls = append(urls, Counterpart{home + urltext.Path(p.Path), p.URL()})
		}
	}
	m.UnusedRedirects = expected.unused()
	return m, urls
}

// Judge gives each planned move its fate, by what a view of the new site has seen of the URLs.
func (m *Migration) Judge(before, after *view.View, urls []Counterpart) {
	judge := fateJudge{old: before.Address, new: after.Address, site: after}
	planned := m.Moves
	m.Moves = planned[:0]
	for i, move := range planned {
		if p, isKnown := after.Lookup(urls[i].URL); isKnown && p.IsLeftAlone() {
			m.leaveAlone(p, move.URL)
			continue
		}
		move.Journey = follow(after, urls[i].URL)
		move.Fate = judge.fateOf(&move)
		m.Counts[move.Fate]++
		m.Spreads[move.Fate].count(move.URL)
		m.Moves = append(m.Moves, move)
	}
}

func (m *Migration) leaveAlone(p *view.Page, oldURL string) {
	if p.IsExcluded() {
		m.Excluded.add(oldURL)
	} else {
		m.Acting.add(oldURL)
	}
}

// isLeftOut reports whether an old URL has nothing to lose, or only stands for another that is tried.
func isLeftOut(v *view.View, p *view.Page) bool {
	switch x := p.Indexing(); x.Reason {
	case view.CanonicalElsewhere:
		// A canonical that is not itself indexable is passed over by search engines, so this URL is the page.
		return isTried(v, follow(v, x.Canonical).Final)
	case view.Redirects, view.Refreshes:
		journey := follow(v, p.URL())
		return journey.Indexable() == site.No || isTried(v, journey.Final)
	default:
		return x.Indexable == site.No
	}
}

// isTried reports whether a URL is among the old ones, and is sure not to be left out.
func isTried(v *view.View, url string) bool {
	p, isKnown := v.Lookup(url)
	return isKnown && !p.IsOnlyLogged() && p.Indexing().Indexable != site.No
}

type fateJudge struct {
	old, new *site.Address
	site     *view.View // the new one
}

func (j fateJudge) fateOf(m *Move) Fate {
	isGone := m.Status == http.StatusGone || m.Status == http.StatusNotFound && m.Expected == statichost.Gone
	isPage := !isGone && m.End.Reason != view.NotAPage // a feed or an image need only answer
	switch {
	case m.Loops, m.Status >= http.StatusBadRequest && !isGone, m.End.IsErrorPage:
		return Lost
	case m.Status == 0 && m.End.Reason == view.Blocked && m.Fault.IsOwnChoice():
		return NotIndexable // a crawler stops where robotscope did
	case m.Status == 0:
		return Unknown
	case m.Expected != "" && !j.arrives(m):
		return Wrong
	case m.Expected == "" && j.isSentHome(m):
		return Home
	case m.Expected == "" && isSentLikeMissing(j.site, m.URL, &m.Journey):
		return Lost
	case isPage && m.Indexable() == site.No:
		return NotIndexable
	case m.Temporary:
		return Temporary
	case isPage && m.Indexable() == site.Unknown:
		return Unknown
	case len(m.Stops) > 1:
		return Chain
	case isGone:
		return Gone
	case len(m.Stops) == 1:
		return Moved
	default:
		return Kept
	}
}

// arrives reports whether a URL ends where the map says.
func (j fateJudge) arrives(m *Move) bool {
	if m.Expected == statichost.Gone {
		return m.Status == http.StatusGone || m.Status == http.StatusNotFound
	}
	if urltext.Normal(m.Final) != urltext.Normal(m.Expected) {
		return false
	}
	origin := urltext.Origin(m.Expected)
	if origin == "" || j.new.SameURL(m.Final, m.Expected) {
		return true
	}
	// A map names production, for which a build or a staging host stands.
	mayBeProduction := j.old.IsOwn(origin) || origin == urltext.Origin(m.URL) || j.new.Open && !urltext.IsLoopback(origin)
	return mayBeProduction && j.new.IsOwn(m.Final)
}

// isSentHome also holds if the home page sends its visitors on, as to a language.
func (j fateJudge) isSentHome(m *Move) bool {
	path, query := urltext.CutQuery(urltext.Normal(m.URL))
	if query == "" && (isHomePath(path, j.old) || isHomePath(path, j.new)) {
		return false
	}
	return slices.ContainsFunc(m.Stops, func(stop string) bool {
		stopPath, stopQuery := urltext.CutQuery(urltext.Normal(stop))
		// A query of its own makes it another page, such as /?p=7.
		isAnotherPage := choosesPage(stopQuery) && (stopQuery != query || stopPath == path)
		return isHomePath(stopPath, j.new) && !isAnotherPage
	})
}

// isSentLikeMissing reports whether a URL redirects to where the site sends a made-up path too.
func isSentLikeMissing(v *view.View, url string, j *Journey) bool {
	catchAll, path := v.Crawl.MadeUp.Target, urltext.Normal(url)
	if catchAll == "" || isHomePath(path, v.Address) || !slices.Contains(j.Stops, catchAll) {
		return false
	}
	return urltext.VariantKey(path) != urltext.VariantKey(urltext.Normal(catchAll))
}

// choosesPage reports whether a query holds more than the tags that analytics tools read.
func choosesPage(query string) bool {
	return slices.ContainsFunc(urltext.Parameters(query), func(p urltext.Parameter) bool { return !p.IsTag() })
}

func isHomePath(path string, address *site.Address) bool {
	rest := strings.TrimPrefix(path, address.Base)
	return slices.Contains([]string{"", "/", "/index.html", "/index.htm", "/index.php"}, rest)
}

// Journey is a URL's route, with a judgement of the page at its end.
type Journey struct {
	view.Route
	// End has the reason NotChecked if only the visit to Final is missing.
	End view.Indexing
}

// Indexable reports whether the journey ends on an indexable page.
func (j *Journey) Indexable() site.Answer {
	if j.Loops || j.Status != 0 && j.Status != http.StatusOK {
		return site.No
	}
	return j.End.Indexable
}

// follow makes no request.
func follow(v *view.View, url string) Journey {
	j := Journey{Route: view.Route{Final: url}}
	if start, isKnown := v.Lookup(url); isKnown {
		j.Route = view.RouteOf(v, url, start.Visit())
	}
	if end, isKnown := v.Lookup(j.Final); isKnown {
		j.End = end.Indexing()
	} else {
		j.End = view.IndexingOf(v, v.Judge.Rule(j.Final), nil)
	}
	return j
}

// redirectMap finds the row of a map that is about an old page.
type redirectMap struct {
	rows      []source.Redirect
	used      []bool
	rules     *statichost.Rules
	usedRules map[int]bool
	byURL     map[string]int
	byPath    map[string]int // for a map that writes the origin otherwise, or not at all
}

func newRedirectMap(plan source.RedirectMap, before, after *site.Address) *redirectMap {
	rows := plan.Rows
	m := &redirectMap{used: make([]bool, len(rows)), byURL: map[string]int{}, byPath: map[string]int{}}
	m.rules, m.usedRules = plan.Rules, map[int]bool{}
	for i, row := range rows {
		row.Old, row.New = locate(before, row.Old), locate(after, row.New)
		m.rows = append(m.rows, row)
		path := urltext.Normal(row.Old)
		m.byURL[urltext.Origin(row.Old)+path] = i
		if _, isTaken := m.byPath[path]; !isTaken {
			m.byPath[path] = i
		}
	}
	return m
}

// locate leaves a path as it is, since it then holds on whichever host the redirects end.
func locate(address *site.Address, written string) string {
	url, err := address.Locate(written)
	if err != nil || written[0] == '/' || written == statichost.Gone {
		return written
	}
	return url
}

// targetOf is where the map sends a page, or "".
func (m *redirectMap) targetOf(p *view.Page) string {
	if m.rows == nil && m.rules == nil {
		return ""
	}
	path := urltext.Normal(p.Path)
	at, found := m.byURL[urltext.Origin(p.Prefix)+path]
	if !found {
		at, found = m.byPath[path]
	}
	if !found && m.rules != nil {
		target, rules := m.rules.Target(urltext.Origin(p.Prefix) + path)
		for _, rule := range rules {
			m.usedRules[rule] = true
		}
		return target
	}
	if !found {
		return ""
	}
	m.used[at] = true
	return m.rows[at].New
}

func (m *redirectMap) unused() (sample Sample) {
	for i, row := range m.rows {
		if !m.used[i] {
			sample.add(row.Old)
		}
	}
	if m.rules != nil {
		for i, path := range m.rules.Sources() {
			if path != "" && !m.usedRules[i] {
				sample.add(path)
			}
		}
	}
	return sample
}
