package explorer

import (
	"slices"
	"strings"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/view"
	"robotscope/ui/widget"
)

func (p *pagesTab) subject() subject {
	s := p.selection()
	return subject{url: s.url, isFolder: s.folder != nil}
}

func (p *pagesTab) Bindings() []widget.Binding {
	completed, term := p.suggestion()
	complete := func() {
		p.Query.Set(completed)
		p.applyQuery()
	}
	isNarrowed := p.Query.Value() != "" || p.picked != ""
	clearFilter := func() { p.narrow(showURLs{}, p.wanted.order) }
	return append([]widget.Binding{
		widget.Act("tab", term, "go on with the suggested term", complete).When(p.IsTyping && term != ""),
		widget.Bind("esc", "back", "go back to where you came from", p.asking(goBack{})).
			When(!p.IsTyping && p.asked && p.canGoBack),
		widget.Act("esc", "clear", "clear the filter", clearFilter).When(p.IsTyping || isNarrowed && !p.asked),
	}, p.Filtered(p.Keys(slices.Concat(p.rowBindings(), p.listBindings())...)...)...)
}

func (p *pagesTab) rowBindings() []widget.Binding {
	s := p.selection()
	isFolder, foldHint := s.folder != nil, "unfold"
	if s.IsOpen {
		foldHint = "fold"
	}
	onlyFolder := func() {
		p.Query.Set(strings.TrimSpace(p.Query.Value() + " " + view.Term("under", s.folder.Origin+s.folder.Path)))
		p.applyQuery()
	}
	return []widget.Binding{
		widget.Bind("enter", "open", "open the page, with its gates and links", p.asking(openPage{url: s.url})).
			When(s.page != nil),
		widget.Act("enter", foldHint, "open or close the folder", func() { p.setOpen(s.Folder, !s.IsOpen) }).When(isFolder),
		widget.Act("right l", "", "right, into the folder", func() { p.setOpen(s.Folder, true) }).When(isFolder).Basic(),
		widget.Act("left h", "", "left, out of the folder", func() { p.fold(s) }).When(!p.flat && s.url != "").Basic(),
		widget.Offer("show only this folder", widget.Then(onlyFolder)).When(isFolder),
	}
}

func (p *pagesTab) listBindings() []widget.Binding {
	layout := "show a flat list"
	if p.flat {
		layout = "show a tree of folders"
	}
	pages, count := *p.wanted, p.listed.Len()
	if p.listed.lack != "" && count == 0 { // the filter waits for a check of every page
		pages, count = pageQuery{}, p.view.Len
	}
	keys := []widget.Binding{
		widget.Offer(layout, widget.Then(func() { p.flat, p.List.Cursor = !p.flat, 0 })),
		widget.Bind("x", "export", "export the list as a table, a workbook or a sitemap",
			p.asking(exportURLs{p.listed.Listing})).Needs(p.listed.Len() > 0, "The list is empty."),
	}
	for _, order := range view.Orders(p.view) {
		sort := widget.Then(func() { p.wanted = &pageQuery{p.wanted.filter, p.wanted.pick, order} })
		keys = append(keys, widget.Offer("sort "+order.String(), sort).When(order != p.wanted.order))
	}
	explainFilter := func() { p.Read("The terms of a filter", p.filterTerms) }
	keys = append(keys, widget.Offer("explain the terms of a filter", widget.Then(explainFilter)))
	return append(keys, p.checkKeys("the listed pages", pages, count)...)
}

// suggestion returns the query with its last word made into the filter term that it may mean, and that term.
func (p *pagesTab) suggestion() (query, term string) {
	const leastLetters = 3
	typed := p.Query.Value()
	start := strings.LastIndexByte(typed, ' ') + 1
	if strings.HasPrefix(typed[start:], "-") {
		start++
	}
	word := strings.ToLower(typed[start:])
	if len(word) < leastLetters {
		return "", ""
	}
	for _, term := range p.suggestedTerms() {
		_, value, _ := strings.Cut(term, ":")
		if word == term {
			break
		}
		// Ids such as page-orphan begin with common words, so they wait for their key.
		if strings.HasPrefix(term, word) || strings.HasPrefix(value, word) && !strings.HasPrefix(term, findingKey) {
			return typed[:start] + term, term
		}
	}
	return "", ""
}

const findingKey = "finding:"

// suggestedTerms are those of the filter language. The checks that found URLs come before the bare key.
func (p *pagesTab) suggestedTerms() (terms []string) {
	if strings.Contains(p.Query.Value(), findingKey) {
		for _, id := range slices.Concat(p.checksWithURLs, audit.IDs()) {
			terms = append(terms, findingKey+id)
		}
	}
	return append(terms, view.FilterTerms()...)
}
