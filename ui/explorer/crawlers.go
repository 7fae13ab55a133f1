package explorer

import (
	"context"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/analyse/view"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/present/explain"
	"robotscope/robots"
	"robotscope/ui/widget"
)

// crawlersTab is the grid of crawlers against the site's sections.
type crawlersTab struct {
	listTab
	counting widget.Job[*robots.File, knownURLs, *view.Grid]
	grid     *view.Grid // nil until the first is in

	opened map[string]bool // the folds that show their members, by the first one's token
	rows   []crawlerRow
	wanted rowName // the row to select in the next grid, if set
	column int
	first  int // the first section on show
	layout explain.GridLayout
	names  widget.Rect // of the columns
}

// crawlerRow is a purpose, a fold, or one member of a fold that is open.
type crawlerRow struct {
	kind      crawlerRowKind
	purpose   *view.PurposeFolds
	view.Fold        // for a purpose, all of its crawlers
	opener    string // the key in crawlersTab.opened of the fold that it is or lies in; "" if that has one member
}

type crawlerRowKind uint8

const (
	purposeRow crawlerRowKind = iota
	foldRow
	memberRow
)

// visitors chooses the row's crawlers that are in the logs.
func (r crawlerRow) visitors() (choice traffic.Choice) {
	for _, c := range r.Members {
		if c.Hits > 0 {
			choice.Crawlers = append(choice.Crawlers, c.Agent.Token)
		}
	}
	return choice
}

// rowName finds a row again in another grid.
type rowName struct {
	isSet   bool
	kind    crawlerRowKind
	purpose robots.Purpose
	token   string
}

func (r crawlerRow) first() *view.Crawler { return r.Members[0] }
func (r crawlerRow) canOpen() bool        { return r.kind == foldRow && len(r.Members) > 1 }

func newCrawlersTab() *crawlersTab {
	t := &crawlersTab{opened: map[string]bool{}, first: 1}
	t.Query = widget.NewField("")
	t.Query.Changed = widget.Then(func() {
		name := t.selectedName()
		t.relist()
		t.List.Cursor = min(1, max(len(t.rows)-1, 0))
		if t.Filter() == "" {
			t.choose(name)
		}
	})
	return t
}

func (t *crawlersTab) showPurpose(purpose robots.Purpose) {
	t.ClearFilter()
	t.wanted = rowName{isSet: true, kind: purposeRow, purpose: purpose}
	if t.grid != nil {
		t.show(t.grid)
	}
}

func (t *crawlersTab) bookmark() func() {
	query, opened, name, column := t.Query.Value(), maps.Clone(t.opened), t.selectedName(), t.column
	return func() {
		t.Query.Set(query)
		t.IsTyping, t.opened, t.column = false, maps.Clone(opened), column
		t.relist()
		t.choose(name)
	}
}

func (t *crawlersTab) inherit(old *crawlersTab) {
	t.Query.Set(old.Query.Value())
	t.opened, t.wanted = old.opened, old.selectedName()
}

func (t *crawlersTab) follow() tea.Cmd {
	if t.grid != t.counting.Result {
		t.show(t.counting.Result)
	}
	all := t.all
	return t.counting.Follow(t.ctx, t.view.Judge.File(), urlsOf(t.view), func(ctx context.Context) (*view.Grid, error) {
		return view.NewGrid(ctx, all, view.GridAgents(all.View))
	})
}

// show keeps the selection on its crawler, wherever that now stands. The first grid opens at the session's agent.
func (t *crawlersTab) show(grid *view.Grid) {
	name := t.selectedName()
	switch {
	case t.wanted.isSet:
		name = t.wanted
	case t.grid == nil:
		name = rowName{isSet: true, kind: foldRow, token: t.agent.Token}
	}
	t.grid, t.wanted = grid, rowName{}
	t.relist()
	t.choose(name)
}

func (t *crawlersTab) selected() (row crawlerRow, ok bool) {
	return widget.Selected(&t.List, t.rows), t.List.Cursor < len(t.rows)
}

func (t *crawlersTab) selectedName() rowName {
	if row, ok := t.selected(); ok {
		return rowName{isSet: true, kind: row.kind, purpose: row.purpose.Purpose, token: row.first().Agent.Token}
	}
	return rowName{}
}

// choose selects a row or, for a crawler that has none of its own, its fold.
func (t *crawlersTab) choose(name rowName) {
	for i, row := range t.rows {
		switch {
		case !name.isSet || (row.kind == purposeRow) != (name.kind == purposeRow):
		case row.kind == purposeRow && row.purpose.Purpose == name.purpose:
			t.List.Cursor = i
		case row.kind == foldRow && hasToken(row.Members, name.token):
			t.List.Cursor = i
		case row.kind == memberRow && hasToken(row.Members, name.token) && (name.kind == memberRow || t.Filter() != ""):
			t.List.Cursor = i
		}
	}
}

func hasToken(crawlers []*view.Crawler, token string) bool {
	return slices.ContainsFunc(crawlers, func(c *view.Crawler) bool { return c.Agent.Token == token })
}

// relist makes the rows. A search shows each crawler that it finds on a row of its own.
func (t *crawlersTab) relist() {
	t.rows = nil
	if t.grid == nil {
		return
	}
	query := strings.ToLower(strings.TrimSpace(t.Query.Value()))
	for i := range t.grid.Purposes {
		purpose := &t.grid.Purposes[i]
		var rows []crawlerRow
		for _, fold := range purpose.Folds {
			row := crawlerRow{kind: foldRow, purpose: purpose, Fold: fold}
			if row.canOpen() {
				row.opener = row.first().Agent.Token
			}
			if query == "" {
				rows = append(rows, row)
			}
			if query != "" || t.opened[row.opener] {
				rows = append(rows, memberRows(row, query)...)
			}
		}
		if rows != nil {
			heading := crawlerRow{purposeRow, purpose, purpose.Fold, ""}
			t.rows = append(append(t.rows, heading), rows...)
		}
	}
}

func memberRows(folded crawlerRow, query string) (rows []crawlerRow) {
	for i, c := range folded.Members {
		if query == "" || closenessOf(c.Agent, query) != unrelated || query == c.Agent.Purpose.Word() {
			alone := view.Fold{Members: folded.Members[i : i+1], Visits: c.Visits}
			rows = append(rows, crawlerRow{memberRow, folded.purpose, alone, folded.opener})
		}
	}
	return rows
}
