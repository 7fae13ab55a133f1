package site

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"robotscope/fetch"
	"robotscope/internal/text"
	"robotscope/robots"
)

// Filter returns the rows that pass a filter, in order.
func (v *View) Filter(ctx context.Context, f Filter) ([]Row, error) {
	return v.selectBy(ctx, f.compile(v.Judge, &v.Snapshot))
}

// reading is the page under test, and its URL as people read it once a word asks for that.
type reading struct {
	*Page
	url       []byte
	pathStart int
	current   bool
}

// compile returns a maker of tests; each core needs a test of its own.
func (f Filter) compile(j *Judge, snapshot *Snapshot) func() func(*Page) bool {
	var tests []func(*reading) bool
	if f.narrow {
		rows := newRowSet(snapshot.Len)
		for _, row := range f.within {
			rows.add(row)
		}
		tests = append(tests, func(r *reading) bool { return rows.has(r.Row) })
	}
	for _, t := range f.terms {
		test := t.compile(j, snapshot)
		if t.negated {
			plain := test
			test = func(r *reading) bool { return !plain(r) }
		}
		tests = append(tests, test)
	}
	return func() func(*Page) bool {
		r := new(reading)
		return func(p *Page) bool {
			r.Page, r.current = p, false
			for _, test := range tests {
				if !test(r) {
					return false
				}
			}
			return true
		}
	}
}

func (t term) compile(j *Judge, snapshot *Snapshot) func(*reading) bool {
	switch t.kind {
	case isAllowed:
		return func(r *reading) bool { return r.Verdict.Allowed() == Yes }
	case isBlocked:
		return func(r *reading) bool { return r.Verdict.Allowed() == No }
	case isUnknown:
		return func(r *reading) bool { return r.Verdict.Allowed() == Unknown }
	case onLine:
		return func(r *reading) bool { return !r.Verdict.Foreign() && r.Verdict.Line() == t.number }
	case inSitemap:
		return listedIn(t.value, snapshot)
	case underPath:
		return under(t.value)
	case hasWord:
		return containing(t.value)
	case differsFor:
		other := j.Site.JudgeBy(j.File(), j.Site.Options.Agent(t.value))
		return func(r *reading) bool { return other.verdict(r.origin(), r.Path).Allowed() != r.Verdict.Allowed() }
	case isChecked:
		return func(r *reading) bool { return r.Visit() != nil }
	case hasStatus:
		return func(r *reading) bool { return r.Visit() != nil && r.Visit().Status == t.number }
	case inStatusClass:
		return func(r *reading) bool { return r.Visit() != nil && r.Visit().Status/100 == t.number }
	case isNoIndex:
		return func(r *reading) bool { return r.Visit() != nil && r.Indexing().Policy.NoIndex }
	default:
		return func(r *reading) bool { return r.Visit() != nil && r.Indexing().Indexable == Yes }
	}
}

func under(value string) func(*reading) bool {
	prefix, path := fetch.Split(value)
	name, path := fetch.Origin(prefix), robots.Path(path)
	return func(r *reading) bool {
		return strings.HasPrefix(robots.Path(r.Path), path) &&
			(prefix == "" || r.Prefix == prefix || fetch.Origin(r.Prefix) == name)
	}
}

// containing looks in the path, so that "shop" does not match all of
// shop.example. It looks in the whole URL if the word could be part of an
// address, or the page is on another origin.
func containing(value string) func(*reading) bool {
	word, wholeURL := appendFolded(nil, value), strings.ContainsAny(value, ".:")
	return func(r *reading) bool {
		if !r.current {
			r.url = appendFolded(r.url[:0], r.Prefix)
			r.pathStart = len(r.url)
			r.url, r.current = appendFolded(r.url, r.Path), true
		}
		if wholeURL || !r.IsOwn() {
			return bytes.Contains(r.url, word)
		}
		return bytes.Contains(r.url[r.pathStart:], word)
	}
}

// appendFolded appends a URL as people read it, in lower case.
func appendFolded(dst []byte, url string) []byte {
	start := len(dst)
	dst = text.AppendReadable(dst, url)
	// Most URLs are in lower case already, which eight bytes at a time can show.
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var found uint64
	end := len(dst)
	dst = append(dst, "        "...)
	for at := start; at < end; at += 8 {
		word := binary.LittleEndian.Uint64(dst[at:])
		found |= word | (word+(0x80-'A')*ones)&^(word+(0x7F-'Z')*ones)
	}
	if found&highs == 0 && strings.IndexByte(url, '%') < 0 {
		return dst[:end]
	}
	return append(dst[:start], bytes.ReplaceAll(bytes.ToLower(dst[start:end]), []byte("%20"), []byte(" "))...)
}

// listedIn takes the sitemaps whose URL is the value or ends in it as a file
// name, or else those that contain it, and all that lie below them.
func listedIn(value string, snapshot *Snapshot) func(*reading) bool {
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
	repeated := newRowSet(snapshot.Len)
	for _, repeat := range snapshot.Repeats {
		if chosen[repeat.Sitemap] {
			repeated.add(repeat.Row)
		}
	}
	return func(r *reading) bool { return r.chunk.sitemap >= 0 && chosen[r.chunk.sitemap] || repeated.has(r.Row) }
}

type rowSet []uint64

func newRowSet(rows int) rowSet { return make(rowSet, rows/64+1) }

func (s *rowSet) add(row Row) {
	for int(row/64) >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[row/64] |= 1 << (row % 64)
}

func (s rowSet) remove(row Row) { s[row/64] &^= 1 << (row % 64) }

func (s rowSet) has(row Row) bool { return int(row/64) < len(s) && s[row/64]&(1<<(row%64)) != 0 }
