package robots

import (
	"slices"
	"strings"
	"time"
)

// Policy is what a page's directives come to for one agent.
type Policy struct {
	NoIndex, NoFollow bool
	Expired           bool      // its unavailable_after has passed
	Cause             Directive // what set NoIndex, or else Expired
	InForce           []Directive
	Conflict          bool // the header and a meta tag say opposite things
}

// Applying adds up the directives for all crawlers, for the agent, and for the
// tokens that it falls back to. The stricter wins, except for Yandex.
func Applying(directives []Directive, agent Agent, now time.Time) Policy {
	var p Policy
	var index, follow stances
	for _, d := range directives {
		if !agent.reads(d) {
			continue
		}
		p.InForce = append(p.InForce, d)
		index.note(d, "index", "noindex")
		follow.note(d, "follow", "nofollow")
		if (d.Name == "noindex" || d.Name == "none") && !p.NoIndex {
			p.NoIndex, p.Cause = true, d
		}
	}
	p.NoFollow, p.Conflict = follow.forbids != 0, index.clash() || follow.clash()
	if agent.Operator == "Yandex" || sameLetters(agent.Token, "Yandex") {
		if p.NoFollow = p.NoFollow && follow.permits == 0; index.permits != 0 {
			p.NoIndex, p.Cause = false, Directive{}
		}
	}
	for _, d := range p.InForce {
		if d.Name == "unavailable_after" && hasPassed(d.Value, now) {
			if p.Expired = true; !p.NoIndex {
				p.Cause = d
			}
		}
	}
	return p
}

func (a Agent) reads(d Directive) bool {
	addressed := func(token string) bool { return sameLetters(token, d.Agent) }
	// Applebot borrows Googlebot's robots.txt group, but not the tags that are meant for it.
	return d.Agent == "" || addressed(a.Token) || a.Operator != "Apple" && slices.ContainsFunc(a.Fallbacks, addressed)
}

// stances records which places permit and forbid one thing, a bit for each place.
type stances struct{ permits, forbids uint8 }

const inHeader, inPage = 1, 2

func (s *stances) note(d Directive, yes, no string) {
	place := uint8(inPage)
	if d.Source == FromHeader {
		place = inHeader
	}
	switch d.Name {
	case yes, "all":
		s.permits |= place
	case no, "none":
		s.forbids |= place
	}
}

func (s stances) clash() bool {
	return s.permits&inHeader != 0 && s.forbids&inPage != 0 || s.permits&inPage != 0 && s.forbids&inHeader != 0
}

// hasPassed is false for a date that cannot be read, which crawlers ignore too.
func hasPassed(date string, now time.Time) bool {
	if weekday, rest, ok := strings.Cut(date, ","); ok && !strings.ContainsAny(weekday, "0123456789") {
		date = trimSpace(rest)
	}
	for _, day := range []string{time.DateOnly, "2 Jan 2006", "2 Jan 06", "2-Jan-2006", "2-Jan-06", "2 January 2006", "Jan 2, 2006", "January 2, 2006"} {
		for _, clock := range []string{"", " 15:04:05", " 15:04", "T15:04:05", "T15:04"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", " MST", " -0700"} {
				if when, err := time.Parse(day+clock+zone, date); err == nil {
					return when.Before(now)
				}
			}
		}
	}
	return false
}
