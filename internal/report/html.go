package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"robotscope/fetch"
	"robotscope/internal/audit"
	"robotscope/internal/site"
	"robotscope/internal/text"
	"robotscope/robots"
)

//go:embed audit.html
var auditTemplate string

// auditPage is what the template shows.
type auditPage struct {
	*audit.Report
	View       *site.View
	Date       string
	Headline   int
	Counts     []severityCount
	Admissions []site.Admission
	Sections   []site.FolderInfo
	Largest    int
	Lines      []annotatedLine
	Caveats    []string
	Notes      []string
}

type severityCount struct {
	Severity audit.Severity
	Count    int
}

type annotatedLine struct {
	robots.Line
	Read     bool // by the audited agent
	Decides  int
	Findings []int // positions in the report
	Skipped  int   // lines left out before this one
}

// AuditPage writes an audit as one HTML page that loads nothing from outside.
func AuditPage(w io.Writer, listing *site.Listing, result *audit.Report, now time.Time) error {
	page, err := template.New("audit").Funcs(template.FuncMap{
		"safe": text.Safe, "number": text.Number, "count": text.Count, "percent": text.Percent, "join": strings.Join,
		"readable": Shown,
		"names":    func(agents []robots.Agent) string { return site.NameAgents(agents, 6) },
		"share":    func(part, whole int) float64 { return float64(part*1000/max(whole, 1)) / 10 },
		"finding":  func(i int) *audit.Finding { return &result.Findings[i] },
	}).Parse(auditTemplate)
	if err != nil {
		return err
	}
	view := listing.View
	data := auditPage{
		Report: result, Headline: audit.Headline, View: view, Date: now.Format("2 January 2006"), Sections: listing.Sections(12),
		Caveats: slices.Concat(view.Missing(), view.Doubts()), Notes: view.Site.Notes(),
	}
	for _, severity := range []audit.Severity{audit.Error, audit.Warning, audit.Note} {
		data.Counts = append(data.Counts, severityCount{severity, result.Count(severity)})
	}
	if len(data.Sections) > 0 {
		data.Largest = data.Sections[0].Total()
	}
	if file := view.Judge.File(); file != nil {
		data.Admissions, data.Lines = view.Site.Options.Admissions(file), annotate(view, result)
	}
	return page.Execute(w, data)
}

// annotate gives the first lines of a long file, and after them only those that matter.
func annotate(view *site.View, result *audit.Report) (lines []annotatedLine) {
	const shownWhole = 400
	file, byLine, skipped := view.Judge.File(), result.ByLine(), 0
	for n := 1; n <= file.Len(); n++ {
		if n > shownWhole && byLine[n] == nil && view.Decides(n) == 0 && n < file.Len() {
			skipped++
			continue
		}
		line := file.Line(n)
		line.Text = strings.Replace(line.Text, line.Value, fetch.Redact(line.Value), 1)
		lines = append(lines, annotatedLine{line, view.Judge.Matcher.Reads(n), view.Decides(n), byLine[n], skipped})
		skipped = 0
	}
	return lines
}
