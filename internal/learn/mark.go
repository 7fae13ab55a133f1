package learn

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"robotscope/internal/site"
	"robotscope/internal/text"
	"robotscope/robots"
)

// Mark lists what is wrong with an answer: nothing, if it passes. The answer is
// a robots.txt or, for a quiz, a yes or a no on each line.
func (l *Lesson) Mark(ctx context.Context, answer string) (faults []string, err error) {
	if l.IsQuiz() {
		return l.markQuiz(ctx, answer)
	}
	solution, file := robots.Parse([]byte(l.Solution)), robots.Parse([]byte(answer))
	diff, err := site.Compare(ctx, solution, file, l.agents(solution, file), nil)
	if err != nil {
		return nil, err
	}
	for _, change := range diff.Changes {
		for _, example := range change.Examples {
			faults = append(faults, describeFault(l.spokesman(change.Agents), example))
		}
	}
	// A Sitemap or Crawl-delay line counts only where the solution has one.
	for _, url := range diff.SitemapsRemoved {
		faults = append(faults, "The file should name the sitemap "+url+".")
	}
	for _, delay := range diff.Delays {
		if delay.Before > 0 {
			faults = append(faults, fmt.Sprintf("%s should get a Crawl-delay of %g.", l.spokesman(delay.Agents), delay.Before.Seconds()))
		}
	}
	if faults == nil && !diff.Proven {
		faults = []string{"The file is too intricate to be proven right; use fewer wildcards."}
	}
	return slices.Compact(faults), nil
}

// agents are those whose verdicts count: all that obey *, and any that the lesson names.
func (l *Lesson) agents(solution, answer *robots.File) []robots.Agent {
	named := solution.NamedAgents()
	for _, trial := range l.Trials {
		named = append(named, trial.Agent)
	}
	others := slices.DeleteFunc(site.Options{}.Agents(answer), func(agent robots.Agent) bool { return agent.SkipsStar })
	return append(named, others...)
}

// spokesman names one of some agents: one from the lesson's table if it can.
func (l *Lesson) spokesman(agents []robots.Agent) string {
	for _, trial := range l.Trials {
		if slices.ContainsFunc(agents, func(agent robots.Agent) bool { return agent.Token == trial.Agent.Token }) {
			return trial.Agent.Token
		}
	}
	for _, agent := range agents {
		if agent.Token != "*" {
			return agent.Token
		}
	}
	return "A crawler without a group of its own"
}

func describeFault(agent string, d robots.Difference) string {
	switch {
	case !d.After.Allowed:
		return fmt.Sprintf("%s should be allowed %s, but line %d blocks it.", agent, d.Path, d.After.Line)
	case d.After.Line > 0:
		return fmt.Sprintf("%s should be blocked from %s, but line %d allows it.", agent, d.Path, d.After.Line)
	case d.After.Reason == robots.NoRule:
		return fmt.Sprintf("%s should be blocked from %s, but no rule in its group matches.", agent, d.Path)
	default:
		return fmt.Sprintf("%s should be blocked from %s, but no group applies to it.", agent, d.Path)
	}
}

func (l *Lesson) markQuiz(ctx context.Context, answer string) (faults []string, err error) {
	answers, err := l.Answers(ctx)
	if err != nil {
		return nil, err
	}
	decoded, err := io.ReadAll(text.Decode(strings.NewReader(answer)))
	if err != nil {
		return nil, err
	}
	var guesses []bool
	for _, line := range strings.FieldsFunc(strings.ToLower(string(decoded)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		// A number may stand before the answer, and a reason after it.
		words := strings.FieldsFunc(line, func(r rune) bool { return r < 'a' || r > 'z' })
		switch {
		case len(words) == 0 || strings.HasPrefix(line, "#"):
		case slices.Contains([]string{"yes", "y", "true", "allowed"}, words[0]):
			guesses = append(guesses, true)
		case slices.Contains([]string{"no", "n", "false", "blocked"}, words[0]):
			guesses = append(guesses, false)
		case guesses != nil: // anything above the first answer is a name or a title
			return []string{fmt.Sprintf("%q is neither yes nor no.", strings.TrimSpace(line))}, nil
		}
	}
	if len(guesses) != len(answers) {
		return []string{fmt.Sprintf("Give %d answers, a yes or a no on each line; there are %d.", len(answers), len(guesses))}, nil
	}
	for i, a := range answers {
		if guesses[i] != a.Yes {
			faults = append(faults, fmt.Sprintf("%d. %s %s. %s", i+1, l.Questions[i], a.Word(), a.Why))
		}
	}
	return faults, nil
}

// Word is Yes or No.
func (a Answer) Word() string {
	if a.Yes {
		return "Yes"
	}
	return "No"
}

// Slips explains the lines of an answer that crawlers do not read as a student
// would expect. They decide no mark.
func Slips(file *robots.File) (slips []robots.Record) {
	for line := range file.Lines() {
		d := file.Describe(line.Number, robots.RFC9309)
		_, isExtension := robots.LookUpExtension(line.Key)
		isRule := line.Kind == robots.Allow || line.Kind == robots.Disallow
		switch {
		case line.IsSlip():
			d.Text = fmt.Sprintf("Write %q with its colon: only some crawlers forgive a slip.", line.Kind.Key())
		case line.Kind == robots.Invalid, line.Kind == robots.Extension && !isExtension, isRule && line.Value != "" && d.Matches == "":
		default:
			continue
		}
		slips = append(slips, robots.Record{Line: line.Number, Value: fmt.Sprintf("Line %d: %s", line.Number, d.Text)})
	}
	return slips
}
