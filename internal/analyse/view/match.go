package view

import (
	"bytes"
	"slices"
	"strings"

	"robotscope/internal/base/eight"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/robots"
)

// reading is the page under test, and its URL as people read it once a word asks for that.
type reading struct {
	*Page
	url       []byte
	pathStart int
	current   bool
}

type test = func(*reading) bool

// compile returns a maker of tests; each core needs a test of its own.
func (f Filter) compile(v *View) func() func(*Page) bool {
	var tests []test
	if f.narrow {
		tests = append(tests, among(store.NewRowSet(f.within...)))
	}
	for _, t := range f.terms {
		test := t.compile(v, f.marks)
		tests = append(tests, func(r *reading) bool { return test(r) != t.negated })
	}
	return func() func(*Page) bool {
		r := new(reading)
		return func(p *Page) bool {
			r.Page = p
			r.current = false
			for _, test := range tests {
				if !test(r) {
					return false
				}
			}
			return true
		}
	}
}

func (t term) compile(v *View, marks Marks) test {
	switch t.kind {
	case inSitemap:
		return listedIn(t.value, &v.Snapshot)
	case differsFor:
		other := v.Judge.For(v.Site.Config.Roster.Agent(t.value))
		return func(r *reading) bool { return other.Verdict(r.Origin, r.Path).Allowed() != r.Verdict.Allowed() }
	case hasFinding:
		return among(marks.Findings[t.value])
	case isNew:
		return among(marks.New)
	case isChanged:
		return among(marks.Changed)
	default:
		return t.test
	}
}

func withVerdict(allowed site.Answer) term {
	return term{kind: onVerdict, test: func(r *reading) bool { return r.Verdict.Allowed() == allowed }}
}

// visited is a term that holds only for pages that were checked.
func visited(kind termKind, holds func(*Page) bool) term {
	return term{kind: kind, test: func(r *reading) bool { return r.Visit() != nil && holds(r.Page) }}
}

func among(rows store.RowSet) test {
	return func(r *reading) bool { return rows.Has(r.Row) }
}

func hasQueryParameter(path, name string) bool {
	for p := range urltext.QueryParameters(path) {
		if p.Name == name || urltext.Unescape(p.Name) == name {
			return true
		}
	}
	return false
}

func under(value string) test {
	prefix, path := urltext.Split(value)
	name, path := urltext.Origin(prefix), robots.Path(path)
	return func(r *reading) bool {
		return strings.HasPrefix(robots.Path(r.Path), path) &&
			(prefix == "" || r.Prefix == prefix || urltext.Origin(r.Prefix) == name)
	}
}

// containing looks in the path, so that "shop" does not match all of
// shop.example. It looks in the whole URL if the word could be part of an
// address, or the page is on another origin.
func containing(value string) test {
	word, wholeURL := appendFolded(nil, value), strings.ContainsAny(value, ".:")
	return func(r *reading) bool {
		if !r.current {
			r.url = appendFolded(r.url[:0], r.Prefix)
			r.pathStart = len(r.url)
			r.url = appendFolded(r.url, r.Path)
			r.current = true
		}
		if wholeURL || !r.IsOwn() {
			return bytes.Contains(r.url, word)
		}
		return bytes.Contains(r.url[r.pathStart:], word)
	}
}

// appendFolded appends a URL as people read it, in lower case.
func appendFolded(dst []byte, url string) []byte {
	if eight.AreWithin(url, '&', '~') && !eight.AnyWithin(url, 'A', 'Z') { // so it has no escape either
		return append(dst, url...)
	}
	start := len(dst)
	dst = text.AppendReadable(dst, url)
	return append(dst[:start], bytes.ReplaceAll(bytes.ToLower(dst[start:]), []byte("%20"), []byte(" "))...)
}

// listedIn takes the sitemaps whose URL is the value or ends in it as a file
// name, or else those that contain it, and all that lie below them.
func listedIn(value string, snapshot *site.Snapshot) test {
	chosen := make([]bool, snapshot.Sitemaps())
	for _, names := range []func(url string) bool{
		func(url string) bool {
			return url == value || strings.HasSuffix(url, "/"+strings.TrimPrefix(value, "/"))
		},
		func(url string) bool { return bytes.Contains(appendFolded(nil, url), appendFolded(nil, value)) },
	} {
		for i := range chosen {
			file := snapshot.Sitemap(i)
			chosen[i] = names(file.URL) || file.Parent >= 0 && chosen[file.Parent]
		}
		if slices.Contains(chosen, true) {
			break
		}
	}
	var repeated store.RowSet
	isChosen := func(place store.Place) bool { return place.Evidence() == store.Sitemap && chosen[place] }
	for _, repeat := range snapshot.Repeats {
		if isChosen(repeat.Place) {
			repeated.Add(repeat.Row)
		}
	}
	return func(r *reading) bool { return isChosen(r.chunk.Place()) || repeated.Has(r.Row) }
}
