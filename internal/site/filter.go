package site

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// FilterHelp lists the terms of the filter language, each with its meaning.
func FilterHelp() [][2]string {
	return [][2]string{
		{"boots 中文", "all these words occur, in any letter case"},
		{"-word", "a minus turns any term around"},
		{"is:allowed", "also is:blocked and is:unknown"},
		{"is:noindex", "also is:indexable and is:checked, after a check"},
		{"under:/shop/", "the path starts so"},
		{"line:4", "this line of robots.txt decides"},
		{"status:404", "or status:4xx, after a check"},
		{"in:SITEMAP", "a sitemap with this in its URL lists it"},
		{"differs:AGENT", "that agent gets the other verdict"},
	}
}

// Filter picks pages. The zero value picks all.
type Filter struct {
	terms  []term
	within []Row
	narrow bool // within applies
}

type term struct {
	kind    termKind
	value   string
	number  int
	negated bool
}

type termKind uint8

// Cheap terms come first, as they are tried in this order.
const (
	isAllowed termKind = iota
	isBlocked
	isUnknown
	onLine
	inSitemap
	underPath
	hasWord
	differsFor
	isChecked // this and the rest need page checks
	hasStatus
	inStatusClass
	isNoIndex
	isIndexable
)

// ParseFilter reads a query in the filter language.
func ParseFilter(query string) (Filter, error) {
	var f Filter
	for _, word := range splitQuery(query) {
		t, err := parseTerm(word)
		if err != nil {
			return Filter{}, err
		}
		f.terms = append(f.terms, t)
	}
	slices.SortStableFunc(f.terms, func(a, b term) int { return int(a.kind) - int(b.kind) })
	return f, nil
}

// splitQuery splits at white space outside double quotes, and drops the quotes.
func splitQuery(query string) []string {
	quoted := false
	words := strings.FieldsFunc(query, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && unicode.IsSpace(r)
	})
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], `"`, "")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// Term writes a term such as under:/a, quoting the value if it needs that.
func Term(key, value string) string {
	if value = strings.ReplaceAll(value, `"`, "%22"); strings.ContainsFunc(value, unicode.IsSpace) {
		value = `"` + value + `"`
	}
	return key + ":" + value
}

func parseTerm(word string) (term, error) {
	var t term
	if len(word) > 1 {
		word, t.negated = strings.CutPrefix(word, "-")
	}
	key, value, keyed := strings.Cut(word, ":")
	t.value = value
	var err error
	switch key = strings.ToLower(key); {
	case keyed && key == "is":
		t.kind, err = parseState(value)
	case keyed && key == "line":
		t.kind = onLine
		if t.number, err = strconv.Atoi(value); err != nil || t.number < 0 {
			err = fmt.Errorf("line: takes a number, as in line:4, not %q", value)
		}
	case keyed && key == "status":
		digits, class := strings.CutSuffix(strings.ToLower(value), "xx")
		if t.kind = hasStatus; class {
			t.kind = inStatusClass
		}
		if t.number, err = strconv.Atoi(digits); err != nil {
			err = fmt.Errorf("status: takes a code, as in status:404 or status:4xx, not %q", value)
		}
	case keyed && key == "under":
		t.kind = underPath
	case keyed && key == "in":
		t.kind = inSitemap
	case keyed && key == "differs":
		t.kind = differsFor
	default:
		t.kind, t.value = hasWord, word
	}
	if err == nil && t.value == "" {
		err = fmt.Errorf("%s: needs a value after the colon", key)
	}
	return t, err
}

func parseState(value string) (termKind, error) {
	switch strings.ToLower(value) {
	case "allowed", "crawlable":
		return isAllowed, nil
	case "blocked", "disallowed":
		return isBlocked, nil
	case "unknown":
		return isUnknown, nil
	case "noindex":
		return isNoIndex, nil
	case "indexable":
		return isIndexable, nil
	case "checked":
		return isChecked, nil
	default:
		return 0, fmt.Errorf("is: takes allowed, blocked, unknown, noindex, indexable or checked, not %q", value)
	}
}

// Within narrows a filter to some rows, which must be in order.
func (f Filter) Within(rows []Row) Filter {
	f.within, f.narrow = rows, true
	return f
}

// IsEmpty reports whether the filter picks every page.
func (f Filter) IsEmpty() bool { return len(f.terms) == 0 && !f.narrow }

func (t term) needsCheck() bool { return t.kind >= isChecked }

// NeedsCheck reports whether the filter asks what only a page check can tell.
func (f Filter) NeedsCheck() bool { return slices.ContainsFunc(f.terms, term.needsCheck) }

// BeforeCheck is the part of the filter that can choose which pages to check.
func (f Filter) BeforeCheck() Filter {
	f.terms = slices.DeleteFunc(slices.Clone(f.terms), term.needsCheck)
	return f
}

func (f Filter) needsAllSitemaps() bool {
	return slices.ContainsFunc(f.terms, func(t term) bool { return t.kind == inSitemap })
}
