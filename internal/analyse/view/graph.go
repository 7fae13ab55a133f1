package view

import (
	"iter"
	"sync"

	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/store"
	"robotscope/robots"
)

// Graph is the links between a view's pages, as its agent follows them.
type Graph struct {
	// Whole says that every page that can be reached from the home page was read with all its links.
	Whole bool

	view     *View
	targets  targetRows
	arrivals map[store.Row]Arrival
	inlinks  func() *inlinks

	continuations func() store.RowSet
}

// Arrival is how links lead to a page.
type Arrival struct {
	From   store.Row // the first page that links to it, or to a redirect that leads to it
	Linked bool      // false for the home page, and for where that redirects to
	Depth  int       // clicks from the home page, or -1 if no followed links lead here from there
}

func newGraph(v *View) *Graph {
	g := &Graph{view: v, targets: newTargetRows(v), arrivals: map[store.Row]Arrival{}}
	g.inlinks = sync.OnceValue(func() *inlinks { return newInlinks(g) })
	g.continuations = sync.OnceValue(func() store.RowSet { return findContinuations(g) })
	if !v.Crawl.Crawled {
		return g
	}
	var reached store.RowSet
	if home, ok := v.Find(v.Address.Home()); ok {
		g.Whole = v.Visit(home) != nil && v.Visit(home).FinalStatus/100 == 2
		reached = g.walk(home)
	}
	g.noteUnreached(reached)
	return g
}

// walk goes from the home page breadth first, and returns the pages that it reached.
func (g *Graph) walk(home store.Row) store.RowSet {
	reached := store.NewRowSet(home)
	g.arrivals[home] = Arrival{}
	level := []store.Row{home}
	for depth := 0; len(level) > 0; depth++ {
		arrive := func(list []store.Row, to store.Row, arrival Arrival) []store.Row {
			if !reached.Add(to) {
				return list
			}
			g.arrivals[to] = arrival
			return append(list, to)
		}
		// A redirect is no click, so its target joins this level before any link is followed.
		for i := 0; i < len(level); i++ { // the list grows
			if to, ok := g.RedirectOf(level[i]); ok {
				level = arrive(level, to, g.arrivals[level[i]])
			}
		}
		var next []store.Row
		for _, from := range level {
			visit := g.view.Visit(from)
			if visit == nil || visit.MayHideLinks() || g.view.Page(from).hidesContent() {
				g.Whole = false
			}
			for edge := range g.Edges(from) {
				switch {
				case !edge.Follow:
				case edge.HasRow:
					next = arrive(next, edge.To, Arrival{From: from, Linked: true, Depth: depth + 1})
				case g.Whole && !visit.Trap.Left && g.view.Address.IsOwn(g.URLOf(edge)):
					g.Whole = false
				}
			}
		}
		level = next
	}
	return reached
}

// RedirectOf returns the page of the site that a row redirects to.
func (g *Graph) RedirectOf(row store.Row) (store.Row, bool) {
	visit := g.view.Visit(row)
	if visit == nil || visit.Target() == "" || visit.Loops() || !g.view.Address.IsOwn(visit.Target()) {
		return 0, false
	}
	return g.view.Find(visit.Target())
}

// noteUnreached gives the other linked pages the first page that links to them.
func (g *Graph) noteUnreached(seen store.RowSet) {
	arrive := func(from, to store.Row) {
		for goesOn := true; goesOn && from != to && !seen.Has(to); to, goesOn = g.RedirectOf(to) {
			seen.Add(to)
			g.arrivals[to] = Arrival{From: from, Linked: true, Depth: -1}
		}
	}
	for i := range g.view.Crawl.Visits {
		from := g.view.Crawl.Visits[i].Row
		for to := range g.Targets(from) {
			arrive(from, to)
		}
	}
}

// Arrival tells how links lead to a row, if any do.
func (g *Graph) Arrival(row store.Row) (Arrival, bool) {
	arrival, ok := g.arrivals[row]
	return arrival, ok
}

// Inlinks lists the other pages that link to a row, each once, in order. Do not
// change the result. The first call works them out for all rows.
func (g *Graph) Inlinks(row store.Row) []store.Row {
	if len(g.view.Crawl.Visits) == 0 {
		return nil
	}
	in := g.inlinks()
	return in.from[in.start[row]:in.start[row+1]]
}

// inlinks is the graph turned round, in two flat lists.
type inlinks struct {
	start []uint32 // by row: where its part of from begins
	from  []store.Row
}

func newInlinks(g *Graph) *inlinks {
	in := &inlinks{start: make([]uint32, g.view.Len+2)}
	for _, to := range g.distinctLinks() {
		in.start[to+2]++
	}
	for i := 1; i < len(in.start); i++ {
		in.start[i] += in.start[i-1]
	}
	// Filling moves each row's end from start[row+1] forward to where the next row begins.
	in.from = make([]store.Row, in.start[len(in.start)-1])
	for from, to := range g.distinctLinks() {
		in.from[in.start[to+1]] = from
		in.start[to+1]++
	}
	return in
}

// distinctLinks yields each pair of a page and another that it links to, once.
func (g *Graph) distinctLinks() iter.Seq2[store.Row, store.Row] {
	return func(yield func(from, to store.Row) bool) {
		lastFrom := make([]store.Row, g.view.Len) // one more than the latest page that linked there
		for _, from := range g.view.Visited() {
			for to := range g.Targets(from) {
				if to == from || lastFrom[to] == from+1 {
					continue
				}
				lastFrom[to] = from + 1
				if !yield(from, to) {
					return
				}
			}
		}
	}
}

// Edge is one link of a fetched page, as the view's agent reads it.
type Edge struct {
	crawl.Label
	Target crawl.Target
	label  uint32
	To     store.Row
	HasRow bool // the link leads to To, a known page of the site
	Follow bool // neither the link nor its page says nofollow
}

// targetRows finds the rows that link targets have been given since the link was read.
type targetRows struct {
	rows []store.Row
	has  []bool
}

func newTargetRows(v *View) targetRows {
	t := targetRows{make([]store.Row, v.Crawl.URLs.Len()), make([]bool, v.Crawl.URLs.Len())}
	for i := range t.rows {
		if url := v.Crawl.URLs.Text(uint32(i)); v.Address.IsOwn(url) {
			t.rows[i], t.has[i] = v.Find(url)
		}
	}
	return t
}

func (t *targetRows) rowOf(target crawl.Target) (store.Row, bool) {
	if row, ok := target.Row(); ok {
		return row, true
	}
	return t.rows[target.Position()], t.has[target.Position()]
}

// Targets yields the known pages that a row links to, repeats included. It is much faster than Edges.
func (g *Graph) Targets(from store.Row) iter.Seq[store.Row] {
	return func(yield func(store.Row) bool) {
		visit := g.view.Visit(from)
		if visit == nil {
			return
		}
		for _, link := range visit.Links {
			if to, ok := g.targets.rowOf(link.To); ok && !yield(to) {
				return
			}
		}
	}
}

// Edges yields the links of a row in the order of its page, repeats included.
func (g *Graph) Edges(from store.Row) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		v := g.view
		visit := v.Visit(from)
		if visit == nil || len(visit.Links) == 0 {
			return
		}
		agent := &v.Judge.Agent
		mayFollow := !robots.Applying(FactsFor(agent, visit).Directives, *agent, v.Now).NoFollow
		stopsEarly := StopsEarly(agent)
		for _, link := range visit.Links {
			edge := Edge{Label: v.Crawl.Labels.Value(link.Label), Target: link.To, label: link.Label}
			edge.Follow = mayFollow && !edge.NoFollow && (!stopsEarly || !edge.PastLimit)
			edge.To, edge.HasRow = g.targets.rowOf(link.To)
			if !yield(edge) {
				return
			}
		}
	}
}

// URLOf is the URL that a link leads to.
func (g *Graph) URLOf(edge Edge) string {
	return g.view.Crawl.URLOf(edge.Target, &g.view.Snapshot.Snapshot)
}

// TextOf is what a link says.
func (g *Graph) TextOf(edge Edge) string { return g.view.Crawl.Labels.Text(edge.label) }
