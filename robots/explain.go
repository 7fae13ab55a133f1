package robots

import (
	"fmt"
	"slices"
	"strings"
)

// StepKind is the part of the reasoning that a Step belongs to.
type StepKind uint8

// The steps of a trace, in order.
const (
	StepFile StepKind = iota
	StepPath
	StepGroup
	StepRule
	StepDecision
	StepNearMiss
	StepDialect
)

// String is a one-word heading for the step.
func (k StepKind) String() string {
	return [...]string{"File", "Path", "Group", "Rule", "Why", "Close", "Dialect"}[k]
}

// Step is one piece of the reasoning behind a verdict.
type Step struct {
	Kind    StepKind
	Text    string // a plain sentence or, for StepRule, the rule
	Section string // of RFC 9309, or ""

	// For StepRule only:
	Line   int
	Length int
	Allow  bool
	Wins   bool
	Marks  string // to stand under Trace.Path: ^ where a literal matched, ~ where a * did
}

// Trace tells how a verdict came about.
type Trace struct {
	Path    string // as it was matched: printable ASCII
	Steps   []Step
	Verdict Verdict
}

// mostRulesShown keeps a trace readable when a file repeats itself.
const mostRulesShown = 12

// Explain judges a URL as Match does, and tells each step. Source names the
// robots.txt for the reader, by its address or file name.
func (m *Matcher) Explain(url, source string) Trace {
	t := Trace{Path: string(appendPath(nil, cutPath(url), m.Agent.Dialect)), Verdict: m.Match(url)}
	t.add(StepFile, "2.3", "%s governs this URL.", source)
	if written := cutPath(url); written != t.Path {
		t.add(StepPath, "2.2.2", "It is matched as %s: %s.", t.Path, whyNormalised(written, t.Path))
	}
	if m.File.Availability == Served {
		why := m.Why()
		if !sameLetters(m.Agent.Name, m.Agent.Token) {
			why = fmt.Sprintf("The token in this header is %s. %s", m.Agent.Token, why)
		}
		t.add(StepGroup, "2.2.1", "%s", why)
		if m.IsJoinedTo(t.Verdict.Line) {
			t.add(StepDialect, "2.2.4", "That group runs on to line %d, as only Allow or Disallow ends a run of User-agent lines. Bing and Yandex would end it sooner.", t.Verdict.Line)
		}
	}
	matches := slices.DeleteFunc(m.index.matching(t.Path), func(p *pattern) bool { return p.rank.line() == 0 })
	// An index.html rule may match as two patterns; it is shown as the stronger.
	shown := map[int]bool{}
	matches = slices.DeleteFunc(matches, func(p *pattern) bool {
		again := shown[p.rank.line()]
		shown[p.rank.line()] = true
		return again
	})
	for _, p := range matches[:min(len(matches), mostRulesShown)] {
		rule, _ := m.File.RuleAt(p.rank.line())
		t.Steps = append(t.Steps, Step{
			Kind: StepRule, Text: rule.String(), Line: rule.Line, Allow: rule.Allow,
			Length: p.rank.length(), Wins: rule.Line == t.Verdict.Line, Marks: p.marks(t.Path),
		})
	}
	m.explainDecision(&t, matches)
	if line := t.Verdict.Line; line > 0 && m.File.Line(line).IsSlip() {
		t.add(StepDialect, "2.2", "Line %d is written %q. Google forgives that, and so does this verdict; a stricter crawler skips the line.", line, trimSpace(m.File.Line(line).Text))
	}
	m.explainNearMisses(&t, url)
	m.explainOtherDialect(&t, url)
	return t
}

func (t *Trace) add(kind StepKind, section, format string, args ...any) {
	t.Steps = append(t.Steps, Step{Kind: kind, Section: section, Text: fmt.Sprintf(format, args...)})
}

func whyNormalised(written, path string) string {
	var causes []string
	written, _, hadFragment := strings.Cut(written, "#")
	if hadFragment {
		causes = append(causes, "a fragment is never sent")
	}
	if !strings.HasPrefix(written, "/") {
		causes = append(causes, "a path starts with /")
		written = "/" + written
	}
	if strings.ContainsFunc(written, func(r rune) bool { return r <= ' ' || r >= 0x7F }) {
		causes = append(causes, "spaces and letters outside ASCII are sent escaped")
	}
	if sent := Path(written); sent != path {
		causes = append(causes, "escapes of plain characters are decoded")
	} else if sent != written && len(sent) == len(written) {
		causes = append(causes, "escapes are put in upper case")
	}
	return strings.Join(causes, "; ")
}

func (m *Matcher) explainDecision(t *Trace, matches []*pattern) {
	switch t.Verdict.Reason {
	case NoFile:
		t.add(StepDecision, "2.3.1.3", "There is no such file, and without one everything is allowed.")
	case ServerFailed:
		t.add(StepDecision, "2.3.1.4", "The server failed to give the file, so crawlers take everything as blocked.")
	case OwnAddress:
		t.add(StepDecision, "2.2.2", "/robots.txt itself is always allowed.")
	case NoPreference:
		t.add(StepDecision, "", "The file states no preference on AI training.")
	case Ungrouped, IgnoresStar:
		t.add(StepDecision, "2.2.1", "With no group to obey, it may fetch everything.")
	case NoRule:
		t.add(StepDecision, "2.2.2", "No rule matches, and what is not blocked is allowed.")
	case ByRule:
		t.add(StepDecision, "2.2.2", "%s", m.whyWinner(t.Path, matches))
	}
}

func (m *Matcher) whyWinner(path string, matches []*pattern) string {
	winner := matches[0].rank
	why := "It is the only rule that matches."
	if len(matches) > 1 {
		rival := matches[1].rank
		if i := slices.IndexFunc(matches, func(p *pattern) bool { return p.rank.allows() != winner.allows() }); i > 0 {
			rival = matches[i].rank
		}
		switch {
		case winner.length() > rival.length():
			why = fmt.Sprintf("The longest matching pattern decides, in any order: %d beats %d.", winner.length(), rival.length())
		case winner.allows() != rival.allows():
			why = "The longest patterns tie, and Allow takes a tie."
		default:
			why = "The matching rules agree, so the first of the longest is named."
		}
	}
	if len(matches) > mostRulesShown {
		why += fmt.Sprintf(" %d weaker rules match too.", len(matches)-mostRulesShown)
	}
	rule, _ := m.File.RuleAt(winner.line())
	if strings.HasSuffix(path, "/") && newPattern(rule, m.Agent.Dialect).rank != winner {
		why += " Google takes an allowed index.html to allow its folder too."
	}
	return why
}

func (m *Matcher) explainNearMisses(t *Trace, url string) {
	miss := func(v Verdict, section, how string) {
		if rule, ok := m.File.RuleAt(v.Line); ok && v.Allowed != t.Verdict.Allowed {
			t.add(StepNearMiss, section, "Line %d, %s, %s.", rule.Line, rule, how)
		}
	}
	miss(m.IgnoringCase()(url), "2.2.2", "misses only by letter case")
	if bare, had := strings.CutSuffix(t.Path, "/"); !had {
		miss(m.Match(t.Path+"/"), "", "would decide if the path ended in a slash")
	} else if bare != "" {
		miss(m.Match(bare), "", "would decide without the final slash")
	}

	every := make([]int, len(m.File.Groups))
	for i := range every {
		every[i] = i
	}
	// One unread rule makes the point; the * group's is the one that people expect to apply.
	var unread rank
	var names string
	for _, p := range m.File.indexOf(every, m.Agent.Dialect, false).matching(t.Path) {
		i, ok := m.File.GroupAt(p.rank.line())
		if !ok || m.Reads(p.rank.line()) || p.rank.allows() == t.Verdict.Allowed {
			continue
		}
		if m.File.Groups[i].naming("*", m.Agent.Dialect) > 0 {
			unread, names = p.rank, "*"
			break
		}
		if unread == 0 && p.rank.length() > len("/") { // shutting another crawler out is no near miss
			unread, names = p.rank, m.File.Groups[i].Agents[0].Value
		}
	}
	miss(m.verdict(unread), "2.2.1", fmt.Sprintf("matches, but %s does not read the group for %s", m.Agent.Token, names))
}

func (m *Matcher) explainOtherDialect(t *Trace, url string) {
	other, who := Google, "Google's parser"
	if m.Agent.Dialect == Google {
		other, who = RFC9309, "A crawler that follows the RFC to the letter"
	}
	v := m.InDialect(other).Match(url)
	if v.Allowed == t.Verdict.Allowed {
		return
	}
	verb, cause := "block", v.Reason.String()
	if v.Allowed {
		verb = "allow"
	}
	if v.Line > 0 {
		cause = fmt.Sprintf("line %d", v.Line)
	}
	t.add(StepDialect, "", "%s would %s this (%s).", who, verb, cause)
}
