package robots

import (
	"encoding/binary"
	"strings"
	"sync"
	"unsafe"
)

// Reason is what decided a verdict.
type Reason uint8

// The reasons.
const (
	NoRule       Reason = iota // no rule in the agent's groups matches
	ByRule                     // the rule on Verdict.Line
	Ungrouped                  // no group applies to the agent
	IgnoresStar                // only * could apply, and the agent ignores it
	NoPreference               // the file says nothing about AI training
	OwnAddress                 // the RFC always allows /robots.txt
	NoFile                     // see Unavailable
	ServerFailed               // see Unreachable
)

// String gives the reason in a word or two.
func (r Reason) String() string {
	return [...]string{"no rule", "rule", "no group", "skips *", "no preference",
		"robots.txt itself", "no robots.txt", "robots.txt unreachable"}[r]
}

// Verdict says whether an agent may fetch a URL.
type Verdict struct {
	Allowed bool
	Reason  Reason
	Line    int // the deciding line, or 0
}

// Matcher judges URLs for one agent. It is immutable and safe for concurrent use.
type Matcher struct {
	Selection
	index     *index
	otherwise Reason // why a URL that no pattern matches is allowed
}

// indexKey names a compiled set of groups. Most agents read the same few
// groups, so they share one index.
type indexKey struct {
	groups  string
	dialect Dialect
	folded  bool // patterns are in lower case
}

// Compile prepares the rules that an agent obeys.
func (f *File) Compile(agent Agent) *Matcher {
	m := &Matcher{Selection: f.Select(agent)}
	m.index = f.indexOf(m.Groups, agent.Dialect, false)
	switch {
	case m.Choice == StarSkipped && agent.Token == AITrainingToken:
		m.otherwise = NoPreference
	case f.Availability == Unavailable:
		m.otherwise = NoFile
	case m.Choice == StarSkipped:
		m.otherwise = IgnoresStar
	case m.Choice == NoGroup:
		m.otherwise = Ungrouped
	}
	return m
}

func (f *File) indexOf(groups []int, dialect Dialect, folded bool) *index {
	var name []byte
	rules := 0
	for _, i := range groups {
		name = binary.AppendUvarint(name, uint64(i))
		rules += len(f.Groups[i].Rules)
	}
	key := indexKey{string(name), dialect, folded}
	f.mu.Lock()
	defer f.mu.Unlock()
	if x := f.indexes[key]; x != nil {
		return x
	}
	patterns := make([]pattern, 0, rules+1)
	if f.Availability == Unreachable {
		patterns = appendPatterns(patterns, Rule{Pattern: "/"}, dialect)
	} else if dialect == RFC9309 && rules > 0 {
		patterns = append(patterns, pattern{prefix: "/robots.txt", anchored: true, rank: newRank(Rule{Allow: true}, endless)})
	}
	for _, i := range groups {
		for _, rule := range f.Groups[i].Rules {
			if folded {
				rule.Pattern = lowerASCII(rule.Pattern)
			}
			patterns = appendPatterns(patterns, rule, dialect)
		}
	}
	if f.indexes == nil {
		f.indexes = map[indexKey]*index{}
	}
	f.indexes[key] = newIndex(patterns)
	return f.indexes[key]
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Match judges a full URL or a path. It does not look at the origin, and it
// does not allocate.
func (m *Matcher) Match(url string) Verdict {
	return m.verdict(m.index.judge(url, m.Agent.Dialect))
}

func (x *index) judge(url string, dialect Dialect) rank {
	path := cutPath(url)
	if set := bytesIn(path); isClean(path, set) {
		return x.best(path, set)
	}
	buffer := scratch.Get().(*[]byte)
	*buffer = appendPath((*buffer)[:0], path, dialect)
	path = unsafe.String(unsafe.SliceData(*buffer), len(*buffer)) // best keeps no part of it
	best := x.best(path, bytesIn(path))
	scratch.Put(buffer)
	return best
}

func (m *Matcher) verdict(winner rank) Verdict {
	v := Verdict{Allowed: winner.allows(), Reason: ByRule, Line: winner.line()}
	switch {
	case winner == 0:
		v.Reason = m.otherwise
	case v.Line == 0 && v.Allowed:
		v.Reason = OwnAddress
	case v.Line == 0:
		v.Reason = ServerFailed
	}
	return v
}

// IgnoringCase returns a function that gives the verdict a URL would get if
// letter case did not count, which is what authors often expect.
func (m *Matcher) IgnoringCase() func(url string) Verdict {
	x := m.File.indexOf(m.Groups, m.Agent.Dialect, true)
	return func(url string) Verdict { return m.verdict(x.judge(lowerASCII(url), m.Agent.Dialect)) }
}

func lowerASCII(s string) string {
	first := strings.IndexFunc(s, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	if first < 0 {
		return s
	}
	lower := []byte(s)
	for i := first; i < len(lower); i++ {
		if isLetter(lower[i]) {
			lower[i] |= 0x20
		}
	}
	return string(lower)
}

// RuleSet identifies what a matcher does: matchers with equal rule sets allow
// the same URLs by the same lines, so work for one serves them all.
type RuleSet struct{ index *index }

// RuleSet returns the matcher's identity, for use as a map key.
func (m *Matcher) RuleSet() RuleSet { return RuleSet{m.index} }

// InDialect returns the matcher that reads the same file for the same agent in
// another dialect.
func (m *Matcher) InDialect(dialect Dialect) *Matcher {
	agent := m.Agent
	agent.Dialect = dialect
	return m.File.Compile(agent)
}
