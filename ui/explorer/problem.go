package explorer

import (
	"slices"
	"strings"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/study"
	"robotscope/ui/widget"
)

// problemView lists the findings of one problem.
type problemView struct {
	listTab
	problem *audit.Problem
	of      *study.Findings // the audit that found it
}

func problemSubject(p *audit.Problem, of *study.Findings) subject {
	row := findingSubject(p.Located(), of)
	if p.Rows != nil {
		row.list = new(showRows("problem", func() []store.Row { return p.Rows }))
	}
	if len(p.Rows) == 1 {
		row.url = of.View.URL(p.Rows[0])
	}
	return row
}

func findingSubject(f *audit.Finding, of *study.Findings) subject {
	row := subject{sitemap: f.File, fix: f.Problem.Fixer(), of: of}
	if f.File == "" {
		row.line = f.Line
	}
	if f.Rows != nil {
		row.list = new(showRows(f.Check.ID, func() []store.Row { return f.Rows }))
	}
	return row
}

func (v *problemView) subject() subject {
	return findingSubject(widget.Selected(&v.List, v.problem.Findings), v.of)
}

func (v *problemView) Bindings() []widget.Binding {
	return v.Keys(v.findingKey(widget.Selected(&v.List, v.problem.Findings), v.of))
}

func (v *problemView) Arrange(area widget.Rect) {
	const detailLines = 9
	p := v.problem
	selected := func() *audit.Finding { return widget.Selected(&v.List, p.Findings) }
	v.Show(area, widget.Rows{
		Heading: v.headline(v.Mark(p.Severity), explain.Title(p), v.problemTitle(p), area.TextWidth()),
		Count:   len(p.Findings), Split: widget.After(len(p.Findings), detailLines),
		Row: func(i, _ int) string {
			return v.Mark(p.Findings[i].Severity) + " " + widget.Shown(p.Findings[i].Message)
		},
		Title: func() string { return v.findingTitle(selected()) },
		Details: func(area widget.Rect) []string {
			f, width := selected(), area.TextWidth()
			blocks := append(explain.Advice(f), v.examples(f))
			return append(widget.Wrap(v.Strong, f.Message, width), document.Lines(v.Theme.Palette, width, blocks...)...)
		},
	})
}

// problemLine is a problem in a list.
func (s *state) problemLine(p *audit.Problem) string {
	line := s.Mark(p.Severity) + " "
	if s.answer().NewFindings().IsNewProblem(p) == site.Yes {
		line += s.Info("new ")
	}
	return line + widget.Shown(explain.Title(p))
}

func (s *state) problemTitle(p *audit.Problem) string {
	if len(p.Findings) == 1 {
		return s.findingTitle(p.Lead)
	}
	return s.titled(p.Severity, explain.Cost(p.Cost), s.shortURL(p.Place()))
}

func (s *state) findingTitle(f *audit.Finding) string {
	return s.titled(f.Severity, f.Check.ID, s.shortURL(f.Place()))
}

func (s *state) titled(severity audit.Severity, remarks ...string) string {
	parts := []string{s.Severity(severity)(severity.String())}
	for _, remark := range remarks {
		if remark != "" {
			parts = append(parts, s.Muted("  "+remark))
		}
	}
	return strings.Join(parts, "")
}

// describeProblem has a title and gaps where it stands in a side pane, which has room for them.
func (s *state) describeProblem(p *audit.Problem, area widget.Rect) []string {
	width := area.TextWidth()
	lines := widget.Wrap(s.Strong, explain.Title(p), width)
	if area.X > 0 {
		lines = slices.Concat([]string{s.problemTitle(p), ""}, lines, []string{""})
	}
	advice := explain.Advice(p.Lead)
	if fixer := p.Fixer(); fixer != nil && fixer != p.Lead {
		advice.Add(document.Label("f", document.Say(fixer.Fix)))
	}
	blocks := slices.Concat(explain.Findings(p), advice)
	if len(p.Findings) > 1 { // the fix must not scroll out of sight
		blocks = slices.Concat(advice, explain.Findings(p))
	}
	return append(lines, document.Lines(s.Theme.Palette, width, append(blocks, s.examples(p.Findings[0]))...)...)
}

// examples leaves out the site's own origin.
func (s *state) examples(f *audit.Finding) document.Block {
	short := *f
	short.Examples = slices.Clone(f.Examples)
	for i, example := range short.Examples {
		url, _, _ := strings.Cut(example, " (") // a remark may follow
		short.Examples[i] = s.shortURL(url) + example[len(url):]
	}
	return explain.Examples(&short)
}
