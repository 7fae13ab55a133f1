package view

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"robotscope/internal/base/eight"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/store"
)

// IsNumbered reports whether the page is a further part of a long list, such as /blog/page/2/.
func (p *Page) IsNumbered() bool {
	return p.matches(numberedURL) || p.view.Graph().continuations().Has(p.Row)
}

// lastNumber splits /blog/2/ or /blog?p=2 into the URL of the first part, and the number.
var lastNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?)(?:[?&]\w+=|[-_/][a-z]?)(\d{1,4})(?:/|\.html?)?$`)
})

// findContinuations finds the pages whose URL is that of another with a number, and which a link from the same list
// calls by that number or as the next one.
func findContinuations(g *Graph) (rows store.RowSet) {
	v := g.view
	var settled store.RowSet // those that are found, and those whose URL has no number
	for from := range v.PagesAt(v.Visited()) {
		for edge := range g.Edges(from.Row) {
			if !edge.HasRow || settled.Has(edge.To) {
				continue
			}
			number := pageNumberIn(g.TextOf(edge))
			if number == "" && edge.Kind != page.Sequence {
				continue
			}
			p := v.Page(edge.To)
			parts := lastNumber().FindStringSubmatch(p.Path)
			if parts != nil && continues(p, from, parts, number) {
				rows.Add(edge.To)
			}
			if parts == nil || rows.Has(edge.To) {
				settled.Add(edge.To)
			}
		}
	}
	return rows
}

// continues takes the parts of a page's URL, and the number by which a link calls the page.
// That is "" for a link to the next or the previous one.
func continues(p, from *Page, parts []string, number string) bool {
	first := strings.TrimSuffix(parts[1], "/")
	isKnown := func(path string) bool {
		_, ok := p.view.Find(p.Prefix + path)
		return ok
	}
	return strings.HasPrefix(from.Path, first) &&
		(number == parts[2] || number == "" && (isKnown(first) || isKnown(first+"/")))
}

// pageWords may stand around the number in a link to a page of a list.
var pageWords = []string{"", "page", "p.", "seite", "página", "pagina", "strona", "страница", "第页", "第頁", "ページ"}

// pageNumberIn gives the number in a link's text such as "2" or "Page 2", or else "".
func pageNumberIn(label string) string {
	if !eight.AnyWithin(label, '0', '9') {
		return ""
	}
	number := strings.TrimFunc(label, func(r rune) bool { return r < '0' || r > '9' })
	before, after, _ := strings.Cut(strings.ToLower(label), number)
	if !slices.Contains(pageWords, strings.Trim(before, " [")+strings.Trim(after, " ]")) {
		return ""
	}
	return number
}
