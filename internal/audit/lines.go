package audit

import (
	"fmt"
	"strings"

	"robotscope/internal/text"
	"robotscope/robots"
)

// lineChecks look at how lines are written.
var lineChecks = []Check{
	{
		ID: "line-typo", Severity: Warning, needs: needsText,
		When: "A key is misspelt, or its colon is missing",
		Why:  "Google forgives some slips, and so do the verdicts here, but a stricter crawler skips the line.",
		run:  eachLine(lineTypo),
	},
	{
		ID: "line-invalid", Severity: Warning, needs: needsText,
		When: "A line is no directive; names a full-width colon, a no-break space or a stray byte order mark",
		Why:  "Crawlers skip a line that they cannot read, and say nothing.",
		run:  eachLine(lineInvalid),
	},
	{
		ID: "directive-ignored", Severity: Note, needs: needsText,
		When: "A key outside the standard, such as Crawl-delay or Content-Signal; a warning for Noindex",
		Why:  "Keys outside the standard change no verdict, and few crawlers act on them.",
		run:  directiveIgnored,
	},
}

func withComment(content string, line robots.Line) string {
	return strings.TrimSpace(content + " " + line.Comment)
}

// meantKey returns the key that an unknown one is a slip for, or "".
func meantKey(line robots.Line) string {
	if _, known := robots.LookUpExtension(line.Key); known || line.Kind != robots.Extension {
		return ""
	}
	for _, key := range []string{"User-agent", "Disallow", "Allow", "Sitemap", "Crawl-delay"} {
		if oneSlipApart(squeeze(line.Key), squeeze(key)) {
			return key
		}
	}
	return ""
}

func lineTypo(in *input, line robots.Line) (Finding, bool) {
	if cause, _ := line.Flaw(); cause != "" {
		return Finding{}, false
	}
	var message string
	key := line.Kind.Key()
	switch meant := meantKey(line); {
	case meant != "":
		key, message = meant, fmt.Sprintf("%q is a slip for %s that no crawler forgives", line.Key, meant)
	case line.Kind == robots.Sitemap && strings.Contains(line.Key, " http"):
		return Finding{Message: "the colon after Sitemap is missing", Fix: "Put a colon after the key."}, true
	case line.Misspelt() && len(line.Key) > len(key)+2:
		return Finding{
			Message: fmt.Sprintf("Google reads %q as a plain %s", line.Key, key),
			Fix:     fmt.Sprintf("Write %s if that is meant, or remove the line.", key),
		}, true
	case line.Misspelt():
		message = fmt.Sprintf("%q is a slip for %s that only some crawlers forgive", line.Key, key)
	case line.NoColon && key != "":
		message = fmt.Sprintf("the colon after %s is missing, which only some crawlers forgive", key)
	default:
		return Finding{}, false
	}
	mended := withComment(key+": "+line.Value, line)
	return Finding{Message: message, Fix: fmt.Sprintf("Write %q.", mended), Edit: in.replacing(line.Number, mended)}, true
}

// isDirective reports whether an extension line has the look of one, rather than
// of prose or a bare URL.
func isDirective(line robots.Line) bool {
	_, known := robots.LookUpExtension(line.Key)
	return known || !line.NoColon && robots.Token(line.Key, robots.RFC9309) == line.Key && !strings.HasPrefix(line.Value, "//")
}

func lineInvalid(in *input, line robots.Line) (Finding, bool) {
	cause, mended := line.Flaw()
	quoted := strings.TrimSpace(line.Text)
	if runes := []rune(quoted); len(runes) > 60 {
		quoted = string(runes[:59]) + "…"
	}
	switch {
	case mended != "":
		return Finding{
			Message: fmt.Sprintf("crawlers misread %q, which has %s", quoted, cause),
			Fix:     fmt.Sprintf("Write %q.", strings.TrimSpace(mended)), Edit: in.replacing(line.Number, strings.TrimSpace(mended)),
		}, true
	case cause != "":
		return Finding{Message: fmt.Sprintf("crawlers skip %q, which has %s", quoted, cause), Fix: "Write it as a key, a colon and one value."}, true
	case line.Kind == robots.Invalid, line.Kind == robots.Extension && !isDirective(line) && meantKey(line) == "":
		return Finding{
			Message: fmt.Sprintf("%q is not a directive", quoted),
			Fix:     "Give it a key, or make it a comment with a # in front.", Edit: in.replacing(line.Number, "# "+line.Text),
		}, true
	default:
		return Finding{}, false
	}
}

func directiveIgnored(in *input) (findings []Finding) {
	position := map[string]int{}
	for line := range in.file.Lines() {
		if line.Kind != robots.Extension || !isDirective(line) || meantKey(line) != "" {
			continue
		}
		at, seen := position[strings.ToLower(line.Key)]
		if !seen {
			at, position[strings.ToLower(line.Key)] = len(findings), len(findings)
			findings = append(findings, describeDirective(line))
		}
		f := &findings[at]
		f.Count, f.MoreLines = f.Count+1, append(f.MoreLines, line.Number)
	}
	for i, f := range findings {
		if f.Count > 1 {
			findings[i].Message += " (" + text.Count(f.Count, "line") + ")"
		}
	}
	return findings
}

func describeDirective(line robots.Line) Finding {
	info, known := robots.LookUpExtension(line.Key)
	f := Finding{Line: line.Number, Message: fmt.Sprintf("%q is a key that no known crawler reads", line.Key), Fix: "Keep it only if you know who reads it."}
	if known {
		f.Message = fmt.Sprintf("%s %s %s", info.Key, info.Meaning, strings.TrimSuffix(info.HonouredBy, "."))
	}
	if info.Key == "Noindex" {
		f.Severity, f.Fix = Warning, "Let the pages be crawled, and give them a noindex meta tag or X-Robots-Tag header."
	}
	return f
}
