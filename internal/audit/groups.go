package audit

import (
	"fmt"
	"slices"
	"strings"

	"robotscope/internal/site"
	"robotscope/internal/text"
	"robotscope/robots"
)

// groupChecks look at which crawler gets which rules.
var groupChecks = []Check{
	{
		ID: "site-blocked", Severity: Error, needs: needsText,
		When: "Every path is blocked for `*`, Googlebot or bingbot; a note where Googlebot is let in by name, or another search engine is shut out by name",
		Why:  "A crawler that may fetch nothing cannot show the site's pages in its results.",
		run:  siteBlocked,
	},
	{
		ID: "group-leak", Severity: Warning, needs: needsText,
		When: "A named group lets through what `*` blocks, without a rule that says so; a note where that is plainly meant",
		Why:  "A named group replaces the * group: it inherits none of its rules.",
		run:  groupLeak,
	},
	{
		ID: "groups-joined", Severity: Warning, needs: needsText,
		When: "Only Crawl-delay, Sitemap or the like parts two User-agent lines; an error if that blocks the site",
		Why:  "Only Allow and Disallow end a group for Google, so it sees one group where Bing sees two.",
		run:  groupsJoined,
	},
	{
		ID: "group-repeated", Severity: Note, needs: needsText,
		When: "One agent, or `*`, has several groups",
		Why:  "Most crawlers merge the groups, but a few read only the first, and editors overlook the rest.",
		run:  groupRepeated,
	},
	{
		ID: "agent-invalid", Severity: Warning, needs: needsText,
		When: "A User-agent value is empty, a list, has a wildcard, or nearly names a known crawler",
		Why:  "A User-agent line names one crawler, by its exact token; otherwise that crawler reads another group.",
		run:  eachLine(agentInvalid),
	},
}

// isEssential reports whether shutting a crawler out is nearly always a mistake.
func (in *input) isEssential(agent robots.Agent) bool {
	return agent.Token == "Googlebot" || agent.Token == "bingbot" || agent.Major && agent.Token == in.Judge.Agent.Token
}

func siteBlocked(in *input) (findings []Finding) {
	if in.file.Availability != robots.Served {
		return nil
	}
	report := func(m *robots.Matcher, severity Severity, message string) {
		findings = append(findings, Finding{
			Severity: severity, Message: message, Line: m.Match("/").Line, Examples: []string{in.Site.Origin() + "/"},
			Fix: "Unless that is meant, as on a staging site, remove the rule or narrow it to what should be blocked.",
		})
	}
	var sharing []robots.Agent
	for _, agent := range robots.Catalogue() {
		if !agent.Major {
			continue
		}
		switch m := in.compile(agent.Token); {
		case m.Access() != robots.AccessNone:
		case m.Choice == robots.ByStar:
			sharing = append(sharing, agent)
		case m.Agent.Dialect != robots.Google && in.isJoinedByAccident(m, m.Match("/").Line):
			// Bing and Yandex do end the group there, and groups-joined reports it.
		case in.isEssential(agent):
			report(m, Error, "every path is blocked for "+agent.Token)
		case m.Token != "Googlebot":
			report(m, Note, "every path is blocked for "+agent.Token)
		}
	}
	if star := in.compile("*"); star.Access() == robots.AccessNone {
		severity, message := Error, "every path is blocked for crawlers without a group of their own"
		if in.compile("Googlebot").Access() != robots.AccessNone {
			severity = Note
		}
		if sharing != nil {
			message += ", among them " + site.NameAgents(sharing, 3)
		}
		report(star, severity, message)
	}
	return findings
}

func groupLeak(in *input) (findings []Finding) {
	const mostEffort = 3 // for a file with thousands of groups
	seen, effort := map[string]bool{}, 0.0
	for _, agent := range in.file.NamedAgents() {
		if effort > mostEffort || in.ctx.Err() != nil {
			in.cutShort = true
			break
		}
		named := in.file.Compile(in.Site.Options.InDialect(agent))
		groups := fmt.Sprint(named.Groups)
		if named.Choice != robots.Named || agent.SkipsStar || seen[groups] {
			continue
		}
		seen[groups] = true
		star := in.compile("*").InDialect(named.Agent.Dialect)
		comparison := robots.Compare(star, named)
		in.cutShort, effort = in.cutShort || !comparison.Proven, effort+comparison.Effort
		if f, found := leak(in, star, named, comparison.Differences); found {
			findings = append(findings, f)
		}
	}
	return findings
}

func leak(in *input, star, named *robots.Matcher, differences []robots.Difference) (Finding, bool) {
	rules := named.Rules()
	allowsAll := rules != nil && !slices.ContainsFunc(rules, func(r robots.Rule) bool {
		return r.Pattern != "" && (!r.Allow || strings.TrimRight(r.Pattern, "*") != "/")
	})
	group := &in.file.Groups[named.Groups[0]]
	f := Finding{Line: group.Line()}
	var lines []int
	for _, d := range differences {
		if d.After.Allowed && (d.After.Reason == robots.NoRule || allowsAll) && !slices.Contains(lines, d.Before.Line) {
			lines, f.Examples = append(lines, d.Before.Line), addExamples(f.Examples, d.Path)
		}
	}
	if f.Count = len(lines); lines == nil {
		return f, false
	}
	who := named.Agent.Token
	if others := len(group.Agents) - 1; others > 0 {
		who += " and " + text.Count(others, "other")
	}
	f.Message = fmt.Sprintf("%s may fetch %s, which * blocks on line %d", who, f.Examples[0], lines[0])
	if len(lines) > 1 {
		f.Message += fmt.Sprintf("; %s of * %s too", text.Count(len(lines)-1, "more rule"), agree(len(lines)-1, "leaks", "leak"))
	}
	if allowsAll || star.Access() == robots.AccessNone {
		f.Severity, f.Fix = Note, "Nothing, if the group is there to let this crawler in."
		return f, true
	}
	f.Fix = "Repeat the * group's rules in this group."
	f.Edit = func() *robots.File { return plugLeak(star, named, lines) }
	return f, true
}

// plugLeak copies the leaked rules into the named group, with the Allow rules
// that make exceptions to them.
func plugLeak(star, named *robots.Matcher, lines []int) *robots.File {
	file := named.File
	end := file.Groups[named.Groups[len(named.Groups)-1]].End
	var copied []string
	for _, rule := range star.Rules() {
		if slices.Contains(lines, rule.Line) {
			copied = append(copied, rule.String())
		}
	}
	plugged := file.Insert(end, copied...).Compile(named.Agent)
	for _, rule := range star.Rules() {
		if path := file.Describe(rule.Line, named.Agent.Dialect).Matches; rule.Allow && path != "" &&
			named.Match(path).Allowed && !plugged.Match(path).Allowed {
			copied = append(copied, rule.String())
		}
	}
	return file.Insert(end, copied...)
}

// splitsIn finds the lines after which the author thought that a group had
// ended, and counts the agents above the last of them.
func (in *input) splitsIn(group robots.Group) (splits []int, above int) {
	for i := 1; i < len(group.Agents); i++ {
		for n := group.Agents[i].Line - 1; n > group.Agents[i-1].Line; n-- {
			if kind := in.file.Line(n).Kind; kind == robots.Sitemap || kind == robots.Extension {
				splits, above = append(splits, n), i
				break
			}
		}
	}
	return splits, above
}

// isJoinedByAccident reports whether an agent gets a line only through such a split.
func (in *input) isJoinedByAccident(m *robots.Matcher, line int) bool {
	i, _ := in.file.GroupAt(line)
	group := in.file.Groups[i]
	_, above := in.splitsIn(group)
	return !slices.ContainsFunc(group.Agents[above:], func(r robots.Record) bool { return strings.EqualFold(robots.Token(r.Value, m.Agent.Dialect), m.Token) })
}

func groupsJoined(in *input) (findings []Finding) {
	for _, group := range in.file.Groups {
		if !slices.ContainsFunc(group.Rules, func(r robots.Rule) bool { return r.Pattern != "" }) {
			continue // joined or not, nobody is given a rule
		}
		splits, joined := in.splitsIn(group)
		if splits == nil {
			continue
		}
		victims, owner := group.Agents[:joined], group.Agents[joined]
		f := Finding{
			Line: owner.Line, Count: joined, Examples: addExamples(nil, group.Names()[:joined]...),
			Message: fmt.Sprintf("%s on line %d shares a group with %s, by the RFC and for Google", victims[0].Value, victims[0].Line, owner.Value),
			Fix:     "End the first group with a rule, if only an empty \"Disallow:\".",
			Edit: func() *robots.File {
				file := in.file
				for _, after := range slices.Backward(splits) {
					file = file.Insert(after, robots.Rule{}.String())
				}
				return file
			},
		}
		for _, victim := range victims {
			if agent := robots.NewAgent(robots.Token(victim.Value, robots.RFC9309)); (agent.Token == "*" || agent.Token == "Googlebot") &&
				in.compile(agent.Token).Access() == robots.AccessNone {
				f.Severity = Error
				f.Message = fmt.Sprintf("%s on line %d is blocked from everything by the rules meant for %s", victim.Value, victim.Line, owner.Value)
			}
		}
		findings = append(findings, f)
	}
	return findings
}

func groupRepeated(in *input) (findings []Finding) {
	type sighting struct{ firstLine, lastGroup, finding int }
	seen := map[string]*sighting{}
	for i, group := range in.file.Groups {
		for _, agent := range group.Agents {
			name := strings.ToLower(agent.Value)
			switch s := seen[name]; {
			case s == nil:
				seen[name] = &sighting{agent.Line, i, -1}
			case s.lastGroup != i && name != "":
				if s.lastGroup = i; s.finding < 0 {
					s.finding = len(findings)
					findings = append(findings, Finding{Line: agent.Line, Count: 1, Fix: "Move the rules into one group."})
				}
				f := &findings[s.finding]
				f.Count, f.MoreLines = f.Count+1, append(f.MoreLines, agent.Line)
				f.Message = fmt.Sprintf("%s has %d groups, the first on line %d; they are merged", agent.Value, f.Count, s.firstLine)
			}
		}
	}
	return findings
}

func agentInvalid(in *input, line robots.Line) (Finding, bool) {
	if cause, _ := line.Flaw(); line.Kind != robots.UserAgent || line.Value == "*" || cause != "" {
		return Finding{}, false
	}
	rename := func(message string, names ...string) (Finding, bool) {
		lines := make([]string, len(names))
		for i, name := range names {
			lines[i] = robots.UserAgent.Key() + ": " + name
		}
		lines[0] = withComment(lines[0], line)
		return Finding{Message: message, Fix: fmt.Sprintf("Write %q.", strings.Join(lines, `" and "`)), Edit: in.replacing(line.Number, lines...)}, true
	}
	value, token := line.Value, robots.Token(line.Value, robots.RFC9309)
	firstWord, _, _ := strings.Cut(value, " ")
	switch {
	case value == "":
		return Finding{Message: "this User-agent line names nobody", Fix: "Name a crawler, or * for all."}, true
	case token == "*":
		return Finding{Message: fmt.Sprintf("%q is read as * alone, and the rest of the line is lost", value), Fix: "Put what follows the * on a line of its own."}, true
	case strings.Contains(value, ",") && !strings.ContainsAny(value, "/(["):
		if names := strings.FieldsFunc(strings.ReplaceAll(value, ", ", ","), func(r rune) bool { return r == ',' }); len(names) > 1 {
			return rename(fmt.Sprintf("%q is a list, of which only the first is read", value), names...)
		}
	case !strings.Contains(firstWord, "*"):
	case token != "":
		return rename(fmt.Sprintf("%q has a wildcard, which names do not take", value), token)
	default:
		return Finding{Message: fmt.Sprintf("%q has a wildcard, so it names no crawler", value), Fix: "Name each crawler on a line of its own."}, true
	}
	if meant := nearlyNamed(value); meant != "" {
		return rename(fmt.Sprintf("%q is not read as %s", value, meant), meant)
	}
	return Finding{}, false
}

// nearlyNamed returns the known crawler that a value fails to name, or "".
func nearlyNamed(value string) string {
	token := robots.Token(value, robots.RFC9309)
	whole := robots.NewAgent(value)
	if robots.NewAgent(token).Known || whole.Known && strings.HasPrefix(strings.ToLower(value), strings.ToLower(whole.Token)) {
		return ""
	}
	if whole.Known && strings.Contains(value, "/") {
		return whole.Token // a whole User-Agent header
	}
	name := squeeze(value)
	for _, agent := range robots.Catalogue() {
		// Short names are one letter away from many real crawlers.
		known := squeeze(agent.Token)
		if name == known || len(known) >= 6 && (len(known) >= 9 || agent.Featured) && name != "" && name[0] == known[0] && oneSlipApart(name, known) {
			return agent.Token
		}
	}
	return ""
}
