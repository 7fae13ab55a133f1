package report

import (
	"context"
	"iter"
	"slices"
	"strings"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/rows"
	"robotscope/internal/present/table"
)

var (
	checkColumn    = table.TextField("check", "The check's id", func(f markedFinding) string { return f.Check.ID })
	severityColumn = table.TextField("severity", "`error`, `warning` or `note`",
		func(f markedFinding) string { return f.Severity.String() })
	whyColumn = table.TextField("why", "Why it matters", func(f markedFinding) string { return f.Check.Why })
	newColumn = table.Field("new", "With `--baseline`: whether the finding is new",
		func(f markedFinding) table.Value { return rows.Answer(f.isNew, "new", "old") })
	problemColumn = table.IntField("problem", "A number that findings with one cause share; 1 is the worst",
		func(f markedFinding) int { return f.Problem.Number })
	clicksColumn = table.Field("clicks", "The clicks of its URLs, if `--urls` has clicks",
		func(f markedFinding) table.Value { return table.IntIf(f.Clicks, f.HasClicks) })
)

// FindingTable is the table of the command audit.
func FindingTable(hasBaseline bool) table.Table[markedFinding] {
	return table.New("audit", checkColumn, severityColumn,
		table.TextField("message", "What is wrong", func(f markedFinding) string { return f.Message }),
		table.IntField("line", "The line in `file`, or else in robots.txt", func(f markedFinding) int { return f.Line }),
		table.IntField("count", "How many URLs or lines it touches", func(f markedFinding) int { return f.Count }),
		table.ListField("examples", "Up to five of them", func(f markedFinding) []string { return f.Examples }),
		table.TextField("fix", "What to do", func(f markedFinding) string { return f.Fix }),
		table.TextField("file", "The sitemap that it is in, if any", func(f markedFinding) string { return f.File }),
		whyColumn,
	).With(hasBaseline, newColumn).With(true, problemColumn, clicksColumn)
}

// markedEvidence is one thing that a finding touches, and whether that is new.
type markedEvidence struct {
	audit.Evidence
	isNew     site.Answer
	isInSheet bool
	problem   int
	clicks    table.Value
}

// EvidenceTable is the table of audit --each-url, and of each check in a workbook.
func EvidenceTable(hasBaseline bool) table.Table[*markedEvidence] {
	return table.New("audit",
		table.TextField("check", checkColumn.Help, func(e *markedEvidence) string { return e.Key.Check }),
		table.TextField("severity", severityColumn.Help, func(e *markedEvidence) string { return e.Severity.String() }),
		table.TextField("url", "The URL, if the finding is about one", func(e *markedEvidence) string { return e.URL }),
		table.TextField("detail", "What is wrong with this URL", func(e *markedEvidence) string { return e.Detail }),
		table.TextField("from", "The page or sitemap that names it", func(e *markedEvidence) string { return e.From }),
		table.Field("line", "The line in that sitemap, or else in robots.txt",
			func(e *markedEvidence) table.Value { return table.IntIf(e.Line, e.Line > 0 || !e.isInSheet) }),
	).With(hasBaseline, table.Field("new", "With `--baseline`: whether it is new for this URL",
		func(e *markedEvidence) table.Value { return rows.Answer(e.isNew, "new", "old") }),
	).With(true,
		table.IntField("problem", problemColumn.Help, func(e *markedEvidence) int { return e.problem }),
		table.Field("clicks", "The clicks of this URL, if `--urls` has them",
			func(e *markedEvidence) table.Value { return e.clicks }),
	)
}

// evidence yields all that some findings touch. Paths is nil unless it is for a workbook.
func (a Audit) evidence(findings []markedFinding, paths *localPaths) iter.Seq[*markedEvidence] {
	return func(yield func(*markedEvidence) bool) {
		row := markedEvidence{isInSheet: paths != nil}
		for _, f := range findings {
			for row.Evidence = range f.Evidence() {
				row.isNew = a.News.IsNewEvidence(row.Evidence)
				row.problem, row.clicks = f.Problem.Number, table.IntIf(a.clicksOf(row.URL))
				row.URL, row.Detail, row.From = paths.hide(row.URL), paths.hide(row.Detail), paths.hide(row.From)
				if !yield(&row) {
					return
				}
			}
		}
	}
}

func (a Audit) clicksOf(url string) (clicks int, isKnown bool) {
	if url == "" || len(a.View.ClickCounts()) == 0 {
		return 0, false
	}
	if row, ok := a.View.Find(url); ok {
		return a.View.Clicks(row)
	}
	return 0, false
}

// writeSheets adds a summary of the findings, a sheet that says what was examined,
// one of the problems, one for each check, one of the broken links, and one of all pages.
func (a Audit) writeSheets(ctx context.Context, w *table.Writer) error {
	paths := localPathsOf(a.View)
	rest := a.findings()
	if err := a.summarySheet(paths).WriteAll(w, rest...); err != nil {
		return err
	}
	if err := aboutSheet(paths).WriteAll(w, a.about()...); err != nil {
		return err
	}
	if err := a.problemSheet(paths).WriteAll(w, a.Report.Problems...); err != nil {
		return err
	}
	for len(rest) > 0 {
		sheet := EvidenceTable(a.News != nil)
		sheet.Name = rest[0].Check.ID
		isOfCheck := func(f markedFinding) bool { return f.Check.ID == sheet.Name }
		findings := slices.DeleteFunc(slices.Clone(rest), func(f markedFinding) bool { return !isOfCheck(f) })
		if err := sheet.Write(w, a.evidence(findings, paths)); err != nil {
			return err
		}
		rest = slices.DeleteFunc(rest, isOfCheck)
	}
	if err := rows.WriteBrokenLinks(w, a.View, a.Report.BrokenTargets()); err != nil || a.View.Len == 0 {
		return err
	}
	all, err := a.View.Filter(ctx, view.Filter{})
	if err != nil {
		return err
	}
	return rows.WritePagesSheet(w, a.View, all, paths.hide)
}

func (a Audit) summarySheet(paths *localPaths) table.Table[markedFinding] {
	summary := table.New("summary", checkColumn, severityColumn,
		table.Field("urls", "", func(f markedFinding) table.Value { return table.IntIf(f.Pages(), f.Pages() > 0) }),
		table.TextField("message", "", func(f markedFinding) string { return text.Readable(paths.hide(f.Message)) }),
		table.TextField("fix", "", func(f markedFinding) string { return paths.hide(f.Fix) }),
		whyColumn,
		table.TextField("place", "", func(f markedFinding) string { return paths.hide(f.Place()) }),
	).With(a.News != nil, newColumn).With(true, problemColumn, clicksColumn)
	summary.IsProse = true
	return summary
}

func (a Audit) problemSheet(paths *localPaths) table.Table[*audit.Problem] {
	type problem = *audit.Problem
	problems := table.New("problems",
		table.IntField("problem", "", func(p problem) int { return p.Number }),
		table.TextField("severity", "", a.severity),
		table.TextField("title", "", func(p problem) string { return text.Readable(paths.hide(explain.Title(p))) }),
		table.Field("pages", "", func(p problem) table.Value { return table.IntIf(p.Pages, p.Pages > 0) }),
		table.Field("clicks", "", func(p problem) table.Value { return table.IntIf(p.Clicks, p.HasClicks) }),
		table.TextField("fix", "", func(p problem) string { return paths.hide(p.Lead.Fix) }),
		table.TextField("place", "", func(p problem) string { return paths.hide(p.Place()) }),
		table.TextField("checks", "", func(p problem) string { return checksOf(p) }),
	)
	problems.IsProse = true
	return problems
}

// topic is one row of the sheet "about".
type topic struct {
	name string
	urls table.Value
	text string
}

func aboutSheet(paths *localPaths) table.Table[topic] {
	about := table.New("about",
		table.TextField("topic", "", func(t topic) string { return t.name }),
		table.Field("urls", "", func(t topic) table.Value { return t.urls }),
		table.TextField("text", "", func(t topic) string { return paths.hide(t.text) }),
	)
	about.IsProse = true
	return about
}

func (a Audit) about() (topics []topic) {
	add := func(name, sentence string) {
		if sentence != "" {
			topics = append(topics, topic{name: name, text: sentence})
		}
	}
	add("Title", a.title())
	add("Site", a.siteName())
	add("Crawler", a.View.Judge.Agent.Token)
	add("Date", a.date())
	add("Findings", a.Summary())
	funnel := explain.FunnelOf(a.View)
	if len(a.Report.Gaps) > 0 {
		add("Incomplete", funnel.Extent()+` The sheet "incomplete" says what is missing.`)
	}
	for _, step := range funnel.Steps {
		topics = append(topics, topic{step.Stage.String(), table.IntIf(step.Allowed, !step.IsUnknown()), step.Remark()})
	}
	add("Not examined", explain.NotLookedAt(a.View, explain.Reader))
	for _, skipped := range a.Report.NotRun {
		add("Checks not run", explain.Lack(skipped.Lack, explain.Reader)+": "+strings.Join(skipped.Checks, ", "))
	}
	for _, note := range append(a.excluded(), words.Notes(a.notes())...) {
		add("Note", note)
	}
	return topics
}
