package explain

import (
	"fmt"

	"robotscope/fetch"
	"robotscope/internal/analyse/policy"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

// UnknownContent says why the text of a robots.txt is not known, or is "". An edit
// must not start from such a file, as publishing the result would drop the real rules.
func UnknownContent(r *site.Robots) string {
	isMissing := r.Fault.Kind == diag.Absent || fetch.IsMissing(r.Status)
	switch {
	case r.File != nil && r.File.Availability == robots.Served && !r.Fault.Exists():
		return ""
	case r.File != nil && r.File.Availability == robots.Unavailable && isMissing:
		return ""
	default:
		return fmt.Sprintf("%s cannot be edited, because its content is not known: %s", r.URL, words.BareCause(r.Fault))
	}
}

// PolicyChange says in one clause whom an edit blocks and lets in.
func PolicyChange(o policy.Outcome, mostNamed int) string {
	var clauses []string
	if o.Blocked != nil {
		clauses = append(clauses, "blocks "+words.Agents(o.Blocked, mostNamed))
	}
	if o.LetIn != nil {
		clauses = append(clauses, "lets in "+words.Agents(o.LetIn, mostNamed))
	}
	if clauses == nil {
		return "makes the file say the same in every dialect"
	}
	return text.List(clauses)
}

// PolicyNotes tells what an edit changed, and what it cannot promise. The earlier file may be nil.
func PolicyNotes(before, after *robots.File, o policy.Outcome) []string {
	const mostNamed = 30
	notes := []string{"nothing was changed, because the file already does what was asked"}
	if before == nil && after.Len() == 0 {
		notes[0] = "the file is empty, because an empty robots.txt already lets every crawler in"
	}
	if before == nil && after.Len() > 0 || before != nil && before.String() != after.String() {
		notes = []string{
			fmt.Sprintf("the edit %s (%s)", PolicyChange(o, mostNamed), linesChanged(o)),
			"it is proven that no other crawler's verdict changes, on any URL and in any dialect",
		}
	}
	return append(notes, policyCautions(after, o)...)
}

// policyCautions tells what may keep an edit from having its effect.
func policyCautions(after *robots.File, o policy.Outcome) (cautions []string) {
	const mostNamed = 10
	if o.MayIgnore != nil {
		cautions = append(cautions,
			namesInSeries(o.MayIgnore, mostNamed)+" may ignore robots.txt; only your server can refuse such requests")
	}
	if first, last, found := after.ManagedBlock(); found {
		cautions = append(cautions, fmt.Sprintf("Cloudflare adds lines %d to %d when it serves the file; "+
			"leave them out of your own file, and change them in Cloudflare's settings", first, last))
	}
	return cautions
}

func linesChanged(o policy.Outcome) string {
	var counts []string
	if o.Added > 0 {
		counts = append(counts, text.Count(o.Added, "line")+" added")
	}
	if o.Removed > 0 {
		counts = append(counts, text.Count(o.Removed, "line")+" removed")
	}
	if counts == nil {
		return "lines were only moved"
	}
	return text.List(counts)
}
