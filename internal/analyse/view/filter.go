package view

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"robotscope/internal/base/text"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
)

// Filter picks pages. The zero value picks all.
type Filter struct {
	terms  []term
	within []store.Row
	narrow bool // within applies
	marks  Marks
}

// Marks are the sets of rows that only an audit or a comparison knows.
type Marks struct {
	Findings     map[string]store.RowSet // by the id of a check
	New, Changed store.RowSet
}

type term struct {
	kind    termKind
	negated bool
	test    test // nil if it needs the view or the marks, which compile brings

	value string         // what such a term names
	place store.Evidence // for fromPlace
	fact  *Fact          // if it asks for one
}

// termKind is what a term looks at.
type termKind uint8

// Cheap terms come first, as they are tried in this order.
const (
	onVerdict termKind = iota
	fromPlace
	inSitemap
	onPath
	hasWord
	differsFor
	hasHits
	hasFinding // this and the rest can depend on page checks
	isNew
	isChanged
	onStatus // this and the rest need them
	onPage
)

// states are the values of "is:". The last two are other names, which are not suggested.
var states = []struct {
	name string
	term term
}{
	{"allowed", withVerdict(site.Yes)}, {"blocked", withVerdict(site.No)}, {"unknown", withVerdict(site.Unknown)},
	{"noindex", visited(onPage, func(p *Page) bool { return p.Indexing().Policy.NoIndex })},
	{"indexable", visited(onPage, func(p *Page) bool { return p.Indexing().Indexable == site.Yes })},
	{"checked", visited(onStatus, func(*Page) bool { return true })},
	{"new", term{kind: isNew}}, {"changed", term{kind: isChanged}},
	{"crawlable", withVerdict(site.Yes)}, {"disallowed", withVerdict(site.No)},
}

var places = []store.Evidence{store.Sitemap, store.Link, store.List, store.Log}

// reasonNames are the values of "reason:".
var reasonNames = [ReasonCount]string{
	Blocked: "blocked", NotChecked: "unchecked", Skipped: "skipped", Hidden: "hidden", NoAnswer: "no-answer",
	Throttled: "throttled", Loops: "loop", Redirects: "redirect", BadStatus: "status", Expired: "expired",
	NoIndex: "noindex", Refreshes: "refresh", CanonicalElsewhere: "canonical", CutOff: "cut-off",
	RulesUnknown: "unknown", Indexable: "indexable", NotAPage: "not-a-page", SoftNotFound: "soft-404", Shell: "shell",
	NotRendered: "not-rendered", Empty: "empty", Refused: "refused",
}

// Term is the filter that picks the pages with this reason.
func (r Reason) Term() string { return "reason:" + reasonNames[r] }

// textKeys are the keys that take any text.
var textKeys = []string{"under", "in", "differs", "param", "finding"}

// FilterTerms lists the terms that have a fixed value, and the keys of the others, for suggesting them.
func FilterTerms() (terms []string) {
	for _, state := range states[:len(states)-2] {
		terms = append(terms, "is:"+state.name)
	}
	for _, place := range places {
		terms = append(terms, "from:"+place.String())
	}
	terms = append(terms, "under:", "line:", "status:", "in:", "differs:", "param:", "finding:", "reason:", "type:")
	for _, fact := range Facts {
		terms = append(terms, fact.Name+":")
	}
	return append(terms, "hits:0")
}

// ParseFilter reads a query in the filter language.
func ParseFilter(query string) (Filter, error) {
	var f Filter
	for _, word := range text.SplitWords(query) {
		negated := false
		if len(word) > 1 {
			word, negated = strings.CutPrefix(word, "-")
		}
		t, err := parseTerm(word)
		if err != nil {
			return Filter{}, err
		}
		t.negated = negated
		f.terms = append(f.terms, t)
	}
	slices.SortStableFunc(f.terms, func(a, b term) int { return int(a.kind) - int(b.kind) })
	return f, nil
}

// Term writes a term such as under:/a, quoting the value if it needs that.
func Term(key, value string) string {
	value = strings.ReplaceAll(value, `"`, "%22")
	if len(text.SplitWords("a"+value+"a")) > 1 {
		value = `"` + value + `"`
	}
	return key + ":" + value
}

func parseTerm(word string) (term, error) {
	key, value, keyed := strings.Cut(word, ":")
	key = strings.ToLower(key)
	fact := slices.IndexFunc(Facts, func(f *Fact) bool { return f.Name == key })
	switch {
	case !keyed:
	case value == "" && slices.Contains(textKeys, key):
		return term{}, fmt.Errorf("%s: needs a value after the colon", key)
	case key == "under":
		return term{kind: onPath, test: under(value)}, nil
	case key == "param":
		return term{kind: onPath, test: func(r *reading) bool { return hasQueryParameter(r.Path, value) }}, nil
	case key == "in":
		return term{kind: inSitemap, value: value}, nil
	case key == "differs":
		return term{kind: differsFor, value: value}, nil
	case key == "finding":
		return term{kind: hasFinding, value: strings.ToLower(value)}, nil
	case fact >= 0:
		return Facts[fact].says(value), nil
	case key == "is":
		return parseState(value)
	case key == "from":
		return parsePlace(value)
	case key == "reason":
		return parseReason(value)
	case key == "type":
		return parseType(value)
	case key == "status":
		return parseStatus(value)
	case key == "line":
		line, err := parseNumber(value, "line: takes a number, as in line:4")
		decides := func(r *reading) bool { return !r.Verdict.Foreign() && r.Verdict.Line() == line }
		return term{kind: onVerdict, test: decides}, err
	case key == "hits":
		hits, err := parseNumber(value, "hits: takes a number, as in hits:0")
		return term{kind: hasHits, test: func(r *reading) bool { return r.Hits().Count == hits }}, err
	}
	return term{kind: hasWord, test: containing(word)}, nil
}

func parseStatus(value string) (term, error) {
	digits, isClass := strings.CutSuffix(strings.ToLower(value), "xx")
	number, err := parseNumber(digits, "status: takes a code, as in status:404 or status:4xx")
	if isClass {
		return visited(onStatus, func(p *Page) bool { return p.Visit().Status/100 == number }), err
	}
	return visited(onStatus, func(p *Page) bool { return p.Visit().Status == number }), err
}

func parseNumber(value, usage string) (int, error) {
	number, err := strconv.Atoi(value)
	if err != nil || number < 0 {
		return 0, fmt.Errorf("%s, not %q", usage, value)
	}
	return number, nil
}

func parseState(value string) (term, error) {
	for _, state := range states {
		if strings.EqualFold(value, state.name) {
			return state.term, nil
		}
	}
	const names = "allowed, blocked, unknown, noindex, indexable, checked, new or changed"
	return term{}, fmt.Errorf("is: takes %s, not %q", names, value)
}

func parseReason(value string) (term, error) {
	if at := slices.Index(reasonNames[:], strings.ToLower(value)); at >= 0 {
		return term{kind: onPage, test: func(r *reading) bool { return r.Indexing().Reason == Reason(at) }}, nil
	}
	return term{}, fmt.Errorf("reason: takes one of %s; not %q", strings.Join(reasonNames[:], ", "), value)
}

func parseType(value string) (term, error) {
	for known := page.WebPage; known <= page.OtherFile; known++ {
		if strings.EqualFold(value, known.String()) {
			return term{kind: onPage, test: func(r *reading) bool { return r.Type() == known }}, nil
		}
	}
	return term{}, fmt.Errorf("type: takes page, feed, document or other, not %q", value)
}

func parsePlace(value string) (term, error) {
	for _, place := range places {
		if strings.EqualFold(value, place.String()) || strings.EqualFold(value, place.String()+"s") {
			return term{kind: fromPlace, place: place, test: func(r *reading) bool { return r.IsFrom(place) }}, nil
		}
	}
	return term{}, fmt.Errorf("from: takes sitemap, link, list or log, not %q", value)
}

// Within narrows a filter to some rows.
func (f Filter) Within(rows []store.Row) Filter {
	f.within = rows
	f.narrow = true
	return f
}

// With gives a filter the marks that its terms ask for.
func (f Filter) With(marks Marks) Filter {
	f.marks = marks
	return f
}

// IsEmpty reports whether the filter picks every page.
func (f Filter) IsEmpty() bool { return len(f.terms) == 0 && !f.narrow }

func (f Filter) has(kinds ...termKind) bool {
	return slices.ContainsFunc(f.terms, func(t term) bool { return slices.Contains(kinds, t.kind) })
}

func (f Filter) values(kind termKind) (values []string) {
	for _, t := range f.terms {
		if t.kind == kind {
			values = append(values, t.value)
		}
	}
	return values
}

func (f Filter) asksFor(place store.Evidence) bool {
	return slices.ContainsFunc(f.terms, func(t term) bool { return t.kind == fromPlace && t.place == place })
}

// NeedsCheck reports whether the filter asks what only a page check can tell.
func (f Filter) NeedsCheck() bool {
	return slices.ContainsFunc(f.terms, func(t term) bool { return t.kind >= onStatus })
}

// NeedsCrawl reports whether the filter asks what only a crawl can tell.
func (f Filter) NeedsCrawl() bool { return f.asksFor(store.Link) }

// NeedsLogs reports whether the filter asks what only access logs can tell.
func (f Filter) NeedsLogs() bool { return f.has(hasHits) || f.asksFor(store.Log) }

// NeedsBaseline reports whether the filter needs Marks.New and Marks.Changed.
func (f Filter) NeedsBaseline() bool { return f.has(isNew, isChanged) }

// Checks lists the ids of the checks that the filter needs in Marks.Findings.
func (f Filter) Checks() []string { return f.values(hasFinding) }

// Agents lists the agents that the filter names.
func (f Filter) Agents() []string { return f.values(differsFor) }

// BeforeCheck is the part of the filter that can choose which pages to check.
func (f Filter) BeforeCheck() Filter {
	if f.has(hasFinding) {
		return Filter{} // a finding can rest on any page
	}
	dependsOnPages := func(t term) bool {
		return t.kind >= hasFinding || t.kind == fromPlace && t.place == store.Link
	}
	f.terms = slices.DeleteFunc(slices.Clone(f.terms), dependsOnPages)
	return f
}

func (f Filter) needsAllPlaces() bool { return f.has(inSitemap, fromPlace) }

// MissingSitemaps lists the values of the filter's "in:" terms that name none of a site's sitemaps.
func (f Filter) MissingSitemaps(snapshot *site.Snapshot) []string {
	return slices.DeleteFunc(f.values(inSitemap), func(value string) bool {
		wanted := appendFolded(nil, value)
		for i := range snapshot.Sitemaps() {
			if bytes.Contains(appendFolded(nil, snapshot.Sitemap(i).URL), wanted) {
				return true
			}
		}
		return false
	})
}
