package site

import (
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/text/unicode/norm"

	"robotscope/internal/text"
	"robotscope/robots"
)

// Summary says in a few words how the request went, and what follows from it.
func (r *Robots) Summary() string {
	switch {
	case r.File == nil:
		return "unknown: " + r.Err.Error()
	case r.File.Availability == robots.Served:
		return fmt.Sprintf("%s, %s, %s", text.Size(int64(len(r.File.String()))),
			text.Count(r.File.Len(), "line"), text.Count(len(r.File.Groups), "group"))
	case r.File.Availability == robots.Unreachable:
		return fmt.Sprintf("answers %s, so everything is blocked", StatusText(r.Status))
	case r.Err != nil:
		return fmt.Sprintf("counts as missing (%v), so everything is allowed", r.Err)
	case r.Path != "":
		return "is not there, so everything is allowed"
	default:
		return fmt.Sprintf("answers %s, so everything is allowed", StatusText(r.Status))
	}
}

// StatusText writes an HTTP status as "404 Not Found".
func StatusText(status int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

// IsForbidden reports a 401 or 403, behind which the real file may hide.
func (r *Robots) IsForbidden() bool {
	return r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden
}

// Doubt says why verdicts from this file may not be the whole truth, or "".
func (r *Robots) Doubt() string {
	switch {
	case r.File == nil:
		return fmt.Sprintf("verdicts are unknown without %s: %v", r.URL, r.Err)
	case r.IsForbidden():
		return fmt.Sprintf("%s %s, but a login or firewall may be hiding the real file", r.URL, r.Summary())
	case r.Err != nil && r.File.Availability == robots.Served:
		return fmt.Sprintf("%s: %v", r.URL, r.Err)
	default:
		return ""
	}
}

// Warnings names what makes crawlers read the file otherwise than a person would.
func (r *Robots) Warnings() []string {
	if r.File == nil || r.IsForbidden() {
		return nil
	}
	if r.File.Availability != robots.Served {
		return []string{r.URL + " " + r.Summary()}
	}
	if form := NotText(r.File); form != "" {
		return []string{fmt.Sprintf("%s is %s, which crawlers cannot read as rules", r.URL, form)}
	}
	var warnings []string
	for line := range r.File.Lines() {
		if cause, _ := line.Flaw(); cause != "" {
			warnings = append(warnings, fmt.Sprintf("%s: crawlers misread line %d, which has %s", r.URL, line.Number, cause))
			break
		}
		if !norm.NFC.IsNormalString(line.Value) {
			warnings = append(warnings, fmt.Sprintf("%s: line %d %s", r.URL, line.Number, decomposed))
			break
		}
	}
	if r.File.Len() == 0 {
		warnings = append(warnings, r.URL+" is empty, so everything is allowed")
	}
	if r.File.Counted() < r.File.Len() {
		warnings = append(warnings, fmt.Sprintf("%s: crawlers read only the first %s bytes, so the lines from %s on are lost",
			r.URL, text.Number(robots.MaxSize), text.Number(r.File.Counted()+1)))
	}
	return warnings
}

// NotText names what stands in a robots.txt's place, such as "an HTML page", or "".
func NotText(file *robots.File) string {
	head := file.String()[:min(len(file.String()), 512)]
	start := strings.ToLower(strings.TrimLeft(head, "\uFEFF \t\r\n"))
	switch {
	case strings.HasPrefix(head, "\xFF\xFE"), strings.HasPrefix(head, "\xFE\xFF"), strings.Count(head, "\x00") > len(head)/3:
		return "saved as UTF-16"
	case strings.HasPrefix(head, "\x1F\x8B"):
		return "gzip data"
	case strings.HasPrefix(start, `{\rtf`):
		return "saved as rich text"
	case file.Groups != nil && !strings.HasPrefix(start, "<!doctype") && !strings.HasPrefix(start, "<html"):
		return ""
	case strings.HasPrefix(start, "<?xml"), strings.HasPrefix(start, "<urlset"):
		return "XML"
	case strings.HasPrefix(start, "<"):
		return "an HTML page"
	case strings.HasPrefix(start, "{"), strings.HasPrefix(start, "[{"), strings.HasPrefix(start, `["`):
		return "JSON"
	default:
		return ""
	}
}
