package explorer

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/gather/store"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/robots"
	"robotscope/ui/widget"
)

func (t *crawlersTab) subject() subject {
	row, ok := t.selected()
	switch {
	case !ok, row.kind == purposeRow && row.purpose.Purpose == robots.Other: // these share no purpose
		return subject{}
	case row.kind == purposeRow:
		return subject{crawlers: view.AgentsOf(row.Members)}
	}
	return subject{crawlers: view.AgentsOf(row.Members), line: explain.GroupLine(row.first().Matcher)}
}

func (t *crawlersTab) Bindings() []widget.Binding {
	row, ok := t.selected()
	folds := ok && !t.isOnVisits() && (row.kind == purposeRow || row.canOpen() && t.column == 0)
	cellHint, foldHint := "URLs", "unfold"
	if ok && !t.grid.HasURLs() {
		cellHint = "test"
	}
	if ok && t.isOpen(row) {
		foldHint = "fold"
	}
	crawlers := t.subject().crawlers
	return t.Filtered(t.Keys(
		widget.Act("enter", foldHint, "show the crawlers of the row, or fold them", t.toggle).
			When(folds && t.Filter() == "" && t.foldsOf(row) != nil),
		widget.Bind("enter", cellHint, "open the cell, as this crawler sees it", t.openCell).When(ok && !folds),
		widget.Act("right l", "column", "right, to the next column", func() { t.column++ }).Basic(),
		widget.Act("left h", "", "left, to the previous column", func() { t.column-- }).Basic(),
		t.accessAction("the row's crawlers", crawlers, true).When(crawlers != nil))...)
}

func (t *crawlersTab) isOnVisits() bool {
	return t.grid != nil && t.column >= explain.HitsColumn(t.grid)
}

func (t *crawlersTab) openCell() tea.Cmd {
	row, _ := t.selected()
	if t.isOnVisits() {
		return t.openRequests(row)
	}
	var wanted request
	switch column := t.grid.Columns[t.column]; {
	case !t.grid.HasURLs() && t.column == 0:
		wanted = showVerdicts{url: "/"}
	case !t.grid.HasURLs():
		wanted = showVerdicts{url: column.Example}
	case t.column == 0:
		wanted = showURLs{}
	case t.grid.HasOtherOrigins:
		// The filter under: would also take the same folder on another origin.
		grid, index := t.grid, t.column
		wanted = showRows(explain.ColumnName(grid, index), func() []store.Row { return grid.Rows(index) })
	default:
		wanted = showURLs{query: view.Term("under", column.Section.Path)}
	}
	return t.ask(t.become(row.first().Agent), wanted)
}

// openRequests lists the URLs behind a count of hits, which may be those of several crawlers.
func (t *crawlersTab) openRequests(row crawlerRow) tea.Cmd {
	v, agents := t.grid.View, view.AgentsOf(row.Members)
	subject, hits, has := "requested by "+words.Agents(agents, 1), row.Hits, anyRequest
	if t.column == explain.BlockedHitsColumn(t.grid) {
		if view.RulesForLogs(v.Judge.File()) == nil {
			t.Say(term.Info, "It is not known which requests were blocked, as robots.txt cannot be read.")
			return nil
		}
		subject, hits, has = "blocked, and "+subject, row.BlockedHits, (*traffic.Judged).IsBlocked
	}
	if hits == 0 {
		t.Say(term.Info, "These logs have no such request.")
		return nil
	}
	return t.ask(t.become(row.first().Agent), showRequested(subject, v.Traffic, v.Judge.File(), row.visitors(), has))
}

// foldsOf lists the first tokens of the folds that a row can open or close.
func (t *crawlersTab) foldsOf(row crawlerRow) (tokens []string) {
	if row.opener != "" {
		return []string{row.opener}
	}
	if row.kind != purposeRow {
		return nil
	}
	for _, fold := range row.purpose.Folds {
		if len(fold.Members) > 1 {
			tokens = append(tokens, fold.Members[0].Agent.Token)
		}
	}
	return tokens
}

func (t *crawlersTab) isOpen(row crawlerRow) bool {
	return slices.ContainsFunc(t.foldsOf(row), func(token string) bool { return t.opened[token] })
}

func (t *crawlersTab) toggle() {
	row, _ := t.selected()
	open, name := !t.isOpen(row), t.selectedName()
	for _, token := range t.foldsOf(row) {
		t.opened[token] = open
	}
	t.relist()
	t.choose(name)
}
