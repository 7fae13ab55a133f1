package audit

import (
	"fmt"
	"strings"

	"robotscope/robots"
)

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
