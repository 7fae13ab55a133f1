package robots

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"robotscope/internal/base/zone"
)

// Policy is what a page's directives come to for one crawler.
type Policy struct {
	NoIndex  bool // a directive forbids indexing, or the page has expired
	NoFollow bool
	Expired  bool        // an unavailable_after date has passed
	Cause    Directive   // what set NoIndex; a noindex comes before a date
	InForce  []Directive // those it reads, less any that is unknown, unreadable or overruled
	Conflict bool        // a header and a meta tag disagree on index or follow
}

// Applying adds up the directives for all crawlers, for the agent's own token
// and for its fallbacks. The stricter of two wins, except that Yandex lets an
// explicit index, follow or all in a meta tag win.
func Applying(directives []Directive, agent Agent, now time.Time) Policy {
	var read []Directive
	var index, follow stance
	for _, d := range directives {
		if agent.isAddressedBy(d) && agent.understands(d) {
			read = append(read, d)
			index.hear(d, "index")
			follow.hear(d, "follow")
		}
	}
	hasExpired := func(d Directive) bool { return d.Name == "unavailable_after" && d.hasPassed(now) }
	expired := slices.ContainsFunc(read, hasExpired)
	p := Policy{
		NoIndex:  index.refuses(agent.isOfYandex()) || expired,
		NoFollow: follow.refuses(agent.isOfYandex()),
		Expired:  expired,
		Conflict: index.conflicts() || follow.conflicts(),
	}
	limits := strictestLimits(read)
	p.InForce = slices.DeleteFunc(read, func(d Directive) bool { return p.overrules(d) || limits.overrule(d) })
	if len(p.InForce) == 0 {
		p.InForce = nil
	}
	if p.NoIndex {
		cause := slices.IndexFunc(p.InForce, Directive.IsNoIndex)
		if cause < 0 {
			cause = slices.IndexFunc(p.InForce, func(d Directive) bool { return d.Name == "unavailable_after" })
		}
		p.Cause = p.InForce[cause]
	}
	return p
}

func (a Agent) isOfYandex() bool { return operatorOf(a.Token) == "Yandex" }

func (a Agent) isAddressedBy(d Directive) bool {
	isAddressee := func(token string) bool { return sameLetters(token, d.Agent) }
	switch {
	case d.Agent == "" || isAddressee(a.Token):
		return true
	case a.Operator == "Apple":
		// Applebot borrows Googlebot's robots.txt group, but not the tags that are meant for it.
		return false
	}
	return slices.ContainsFunc(a.Fallbacks, isAddressee)
}

func (a Agent) understands(d Directive) bool {
	switch d.Name {
	case "noarchive", "nocache", "nositelinkssearchbox":
		return a.Operator != "Google"
	case "index", "follow", "all":
		return d.Source != FromHeader || !a.isOfYandex()
	case "unavailable_after":
		return !a.isOfYandex()
	}
	return isDirective(d.Name)
}

// permits and forbids take "index" or "follow".
func (d Directive) permits(action string) bool { return d.Name == action || d.Name == "all" }
func (d Directive) forbids(action string) bool { return d.Name == "no"+action || d.Name == "none" }

// IsNoIndex reports whether the directive forbids indexing, to whichever crawler it speaks.
func (d Directive) IsNoIndex() bool { return d.forbids("index") }

func (d Directive) hasPassed(now time.Time) bool {
	when, ok := parseExpiry(d.Value)
	return ok && now.After(when)
}

// stance is what has been said for and against indexing, or following.
type stance struct{ header, meta opinion }

type opinion struct{ permits, forbids bool }

func (s *stance) hear(d Directive, action string) {
	o := &s.meta
	if d.Source == FromHeader {
		o = &s.header
	}
	o.permits = o.permits || d.permits(action)
	o.forbids = o.forbids || d.forbids(action)
}

func (s stance) refuses(lenient bool) bool {
	excused := lenient && s.meta.permits
	return (s.header.forbids || s.meta.forbids) && !excused
}

// conflicts is false where both sides forbid, even if one also holds a general permission.
func (s stance) conflicts() bool {
	contradicts := func(a, b opinion) bool { return a.forbids && b.permits && !b.forbids }
	return contradicts(s.header, s.meta) || contradicts(s.meta, s.header)
}

// overrules reports whether nothing is left of what a directive says on indexing and following.
func (p Policy) overrules(d Directive) bool {
	switch d.Name {
	case "index":
		return p.NoIndex
	case "noindex", "indexifembedded":
		return !p.NoIndex
	case "follow":
		return p.NoFollow
	case "nofollow":
		return !p.NoFollow
	case "all":
		return p.NoIndex && p.NoFollow
	case "none":
		return !p.NoIndex && !p.NoFollow
	}
	return false
}

// limits holds the smallest allowance that is given under each directive's name.
type limits map[string]int64

func strictestLimits(directives []Directive) (strictest limits) {
	lower := func(name string, allowance int64) {
		if strictest == nil {
			strictest = limits{}
		}
		if old, ok := strictest[name]; !ok || allowance < old {
			strictest[name] = allowance
		}
	}
	for _, d := range directives {
		if allowance, ok := d.allowance(); ok {
			lower(d.Name, allowance)
		}
		if d.Name == "nosnippet" {
			lower("max-snippet", 0)
			lower("max-video-preview", 0)
		}
	}
	return strictest
}

// overrule reports whether a directive's value is unreadable, or laxer than another's.
func (l limits) overrule(d Directive) bool {
	allowance, ok := d.allowance()
	return takesValue(d.Name) && (!ok || allowance > l[d.Name])
}

// allowance puts a directive's value on a scale where less is stricter.
func (d Directive) allowance() (int64, bool) {
	among := func(values ...string) (int64, bool) {
		i := slices.Index(values, strings.ToLower(d.Value))
		return int64(i), i >= 0
	}
	switch d.Name {
	case "unavailable_after":
		when, ok := parseExpiry(d.Value)
		return when.Unix(), ok
	case "max-snippet", "max-video-preview":
		n, err := strconv.ParseInt(d.Value, 10, 64)
		if n == -1 {
			n = math.MaxInt64
		}
		return n, err == nil && n >= 0
	case "max-image-preview":
		return among("none", "standard", "large")
	case "ai-training":
		return among("disallow")
	case "ai-grounding":
		return among("disallow", "disallowextended")
	}
	return 0, false
}

// parseExpiry reads the date of unavailable_after: RFC 822, RFC 850, ISO 8601
// and their common variants. A date without a zone is in UTC.
func parseExpiry(value string) (time.Time, bool) {
	const longest = 64
	if len(value) > longest {
		return time.Time{}, false
	}
	words := strings.Fields(strings.ToUpper(strings.ReplaceAll(value, ",", " ")))
	words = slices.DeleteFunc(words, isWeekday)
	if len(words) == 0 {
		return time.Time{}, false
	}
	words[len(words)-1] = zone.Numeric(words[len(words)-1])
	value = strings.Join(words, " ")

	for _, day := range [...]string{
		"2006-01-02", "2 Jan 2006", "2-Jan-2006", "2 Jan 06", "2-Jan-06", "2 January 2006", "2-January-2006",
		"Jan 2 2006", "January 2 2006", "2006/01/02", "20060102",
	} {
		if when, ok := parseWithClock(day, value); ok {
			return when, true
		}
	}
	when, err := time.Parse("Jan 2 15:04:05 2006", value)
	return when, err == nil
}

// parseWithClock reads a day in the given layout, with any time and zone after it.
func parseWithClock(day, value string) (time.Time, bool) {
	clocks := [...]string{"", " 15:04:05", "T15:04:05", " 15:04", "T15:04", "T150405", " 3:04:05 PM", " 3:04 PM"}
	for _, clock := range clocks {
		for _, offset := range [...]string{"", " Z0700", "Z07:00", "Z0700", " Z07:00", "Z07"} {
			if when, err := time.Parse(day+clock+offset, value); err == nil {
				return when, true
			}
		}
	}
	return time.Time{}, false
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= len("Sun") && strings.HasPrefix(strings.ToUpper(day.String()), word) {
			return true
		}
	}
	return false
}
