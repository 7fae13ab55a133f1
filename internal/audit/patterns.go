package audit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"robotscope/fetch"
	"robotscope/internal/text"
	"robotscope/robots"
)

func ruleBadPattern(in *input, line robots.Line) (Finding, bool) {
	if cause, _ := line.Flaw(); !isRule(line) || cause != "" {
		return Finding{}, false
	}
	pattern := line.Value
	advise := func(fault, fix string) (Finding, bool) {
		return Finding{Message: fmt.Sprintf("%q %s", pattern, fault), Fix: fix}, true
	}
	rewrite := func(fault string, patterns ...string) (Finding, bool) {
		lines := make([]string, len(patterns))
		for i, p := range patterns {
			lines[i] = robots.Rule{Allow: line.Kind == robots.Allow, Pattern: p}.String()
		}
		f, _ := advise(fault, fmt.Sprintf("Write %q.", strings.Join(lines, `" and "`)))
		lines[0] = withComment(lines[0], line)
		f.Edit = in.replacing(line.Number, lines...)
		return f, true
	}
	words := strings.FieldsFunc(strings.ReplaceAll(pattern, ", ", " "), unicode.IsSpace)
	switch prefix, path := fetch.Split(pattern); {
	case pattern == "":
	case prefix != "" && path != "":
		return rewrite("is a full URL, so it matches nothing", path)
	case prefix != "":
		return advise("is a full URL, so it matches nothing", "Write the path alone.")
	case isRegularExpression(pattern):
		return advise("looks like a regular expression, but is matched literally", "Use only * for any text and a final $ for the end.")
	case len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return word[0] != '/' && word[0] != '*' }):
		return rewrite("is read as one path with a space, so it matches nothing", words...)
	case pattern[0] != '/' && pattern[0] != '*':
		if first, _, _ := strings.Cut(pattern, "/"); strings.Count(first, ".") > 1 || strings.Contains(first, ":") {
			return advise("does not start with / or *, so it matches nothing", "Write the path alone, from its first slash.")
		} else if bare := text.Unquote(pattern); strings.HasPrefix(bare, "/") {
			return rewrite("is in quotes, so it matches nothing", bare)
		} else if pattern[0] == '?' || pattern[0] == '&' || pattern[0] == '.' && !strings.HasPrefix(pattern, "./") {
			return rewrite("does not start with / or *, so it matches nothing", "/*"+pattern)
		}
		return rewrite("does not start with / or *, so it matches nothing", "/"+strings.TrimPrefix(pattern, "./"))
	case strings.ContainsAny(pattern, " \t"):
		return rewrite("has a space, which URLs send as %20, so it matches nothing", strings.Join(words, "%20"))
	case strings.Contains(strings.TrimSuffix(pattern, "$"), "$"):
		return advise("has a $ in the middle, where it is a plain character", "Put $ only at the very end.")
	case len(line.Comment) > 1 && line.Comment[1] != ' ' && strings.Contains(line.Text, pattern+"#"):
		return advise(fmt.Sprintf("is all that is read: %q is a comment", line.Comment), "Remove the rule: crawlers never send what follows a #.")
	}
	return Finding{}, false
}

func isRegularExpression(pattern string) bool {
	for _, sign := range []string{`\.`, `\d`, `\w`, `\?`, `\/`, "[0-9", "[a-z", "[A-Z", "[^", "(.*)", "(.+)", "/.+"} {
		if strings.Contains(pattern, sign) {
			return true
		}
	}
	_, choice, _ := strings.Cut(pattern, "(")
	choice, _, closed := strings.Cut(choice, ")")
	// "/.*" alone is a fair way to block hidden files.
	return pattern[0] == '^' || closed && strings.Contains(choice, "|") || strings.Contains(pattern, "/.*") && pattern != "/.*"
}

func ruleRevealsPath(_ *input, line robots.Line) (Finding, bool) {
	// A wildcard rule such as /*.sql$ tells nobody where to look.
	path := strings.ToLower(strings.TrimRight(line.Value, "*$"))
	if line.Kind != robots.Disallow || strings.Contains(path, "*") {
		return Finding{}, false
	}
	reveals := false
	for part := range strings.SplitSeq(path, "/") {
		words := strings.FieldsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) })
		// A long slug is an article that happens to use the word.
		for _, word := range []string{"backup", "backups", "secret", "secrets", "credentials", "htpasswd", "dump", "dumps"} {
			reveals = reveals || len(words) <= 3 && slices.Contains(words, word)
		}
		for _, ending := range []string{".sql", ".sql.gz", ".bak", ".env", ".git", ".pem", ".key", "id_rsa", "passwords.txt", "wp-config.php"} {
			reveals = reveals || strings.HasSuffix(part, ending)
		}
	}
	return Finding{
		Message: fmt.Sprintf("%s tells everyone where to look", line.Value), Examples: []string{line.Value},
		Fix: "Take it off the server or put it behind a login, then remove the rule.",
	}, reveals
}
