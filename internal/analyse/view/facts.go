package view

import (
	"slices"
	"strings"

	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/store"
)

// Fact is a text that a page says about itself. This one declaration gives the field of the rows of
// pages, the line in a page's details, the filter term, the kind of change, and their places in the manual.
type Fact struct {
	Name       string // of the field, the filter term and the kind of change
	Label      string // for people
	Help       string // completes "After a check: "
	IsCompared bool

	read func(*page.Facts) page.Recorded[string]
}

// Facts lists every fact. Fields stand in this order, so add a new one at the end.
var Facts = []*Fact{
	Title,
	Description,
	{
		Name: "h1", Label: "Heading", Help: "the text of its first `h1` heading",
		read: func(f *page.Facts) page.Recorded[string] { return f.H1 },
	},
}

// Description is the text that a page offers for its search result.
var Description = &Fact{
	Name: "description", Label: "Description", Help: "its meta description", IsCompared: true,
	read: func(f *page.Facts) page.Recorded[string] { return f.Description },
}

// Title is the first fact. Its field is older than this list, and stands in the middle of the row.
var Title = &Fact{
	Name: "title", Label: "Title", Help: "its title", IsCompared: true,
	read: func(f *page.Facts) page.Recorded[string] { return page.Recorded[string]{Value: f.Title} },
}

// Of is what a page says. It is known, even if empty, once the page's HTML has been read. The visit may be nil.
func (f *Fact) Of(visit *crawl.Visit) (value string, isKnown bool) {
	if visit == nil || !visit.HTML {
		return "", false
	}
	fact := f.read(&visit.Facts)
	return fact.Value, !fact.IsUnknown && (fact.Value != "" || !visit.Fault.Exists())
}

// IsUnrecorded reports whether a page was read by a version that did not keep the fact. The visit may be nil.
func (f *Fact) IsUnrecorded(visit *crawl.Visit) bool {
	return visit != nil && visit.HTML && f.read(&visit.Facts).IsUnknown
}

// says is the term NAME:TEXT. With no text, it picks the pages that are known to say nothing.
func (f *Fact) says(part string) term {
	part = strings.ToLower(part)
	return term{kind: onPage, fact: f, test: func(r *reading) bool {
		value, isKnown := f.Of(r.Visit())
		return isKnown && (part == "") == (value == "") && strings.Contains(strings.ToLower(value), part)
	}}
}

// Unrecorded returns a fact that the filter asks for, and that some pages of an older saved site lack; or nil.
func (f Filter) Unrecorded(v *View) *Fact {
	for _, t := range f.terms {
		lacks := func(row store.Row) bool { return t.fact.IsUnrecorded(v.Visit(row)) }
		if t.fact != nil && slices.ContainsFunc(v.Visited(), lacks) {
			return t.fact
		}
	}
	return nil
}
