package explorer

import (
	"slices"
	"strings"

	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/robots"
	"robotscope/ui/widget"
)

func (p *sitesPane) header(name string, width int) [2]string {
	count := text.Count(len(p.Names), "site")
	if done := int(p.done.Load()); done < len(p.Names) {
		count = p.Gauge(done, len(p.Names), gaugeCells) + " " + text.Number(done) + " of " + count
	}
	shown := "The sites are sorted " + p.orders[p.shown.order].Name + ". Press ? for another order."
	if p.shown.filter != "" {
		shown = "The filter leaves " + text.Count(len(p.shown.sites), "site") + "."
	}
	return [2]string{widget.Spread(name+p.Strong(widget.Shown(p.Title)), count, width-1), " " + p.Muted(shown)}
}

func (p *sitesPane) Arrange(area widget.Rect) {
	const detailLines = 4
	columns := p.Layout.Columns()
	headings := make([]document.Text, len(columns))
	for i, column := range columns {
		headings[i] = document.Say(column.Name).Muted()
	}
	p.Show(area, widget.Rows{
		Heading: append(p.FilterLine(&p.Theme, area, "words of a row"), p.line(columns, headings, area.TextWidth())),
		Count:   len(p.shown.sites), Details: p.describe,
		Split: widget.After(len(p.shown.sites), max(detailLines, area.Height/5)),
		Row: func(i, width int) string {
			row, isDone := p.row(p.shown.sites[i])
			if !isDone {
				return p.line(columns, []document.Text{document.Readable(row.Name), document.Say("…").Muted()}, width)
			}
			return p.line(columns, p.Layout.Cells(row.Brief), width)
		},
	})
}

// line lays cells out in widths that do not change as rows come in.
func (p *sitesPane) line(columns []document.Column, cells []document.Text, width int) string {
	const narrowest = len("10 of 19")
	parts := make([]string, len(cells))
	for at, cell := range cells {
		parts[at] = cell.Line(p.Theme.Palette)
		switch column := columns[at]; {
		case at == 0:
			parts[at] = widget.Fit(parts[at], min(p.widest, width/4)) + " "
		case column.IsNumber:
			parts[at] = term.AlignRight(parts[at], narrowest-1) + " "
		case !column.IsText:
			parts[at] = term.Pad(parts[at], max(len(column.Name), narrowest))
		}
	}
	return strings.Join(parts, " ")
}

func (p *sitesPane) describe(area widget.Rect) []string {
	row, isDone := p.row(p.selected())
	width := area.TextWidth()
	lines := widget.Wrap(p.Strong, row.Name, width)
	if !isDone {
		return append(lines, p.Muted("This site has not been read yet. Press enter to open it now."))
	}
	cells := p.Layout.Cells(row.Brief)
	outcome := cells[len(cells)-1].Line(p.Theme.Palette)
	lines = append(lines, term.Wrap(outcome, width)...)
	var blocked []robots.Agent
	for i, access := range row.Access {
		if access == robots.AccessNone {
			blocked = append(blocked, p.Layout.Agents[i])
		}
	}
	if blocked != nil {
		lines = append(lines, "May fetch nothing: "+namesWithin(blocked, width-len("May fetch nothing: ")))
	}
	for _, gap := range row.Gaps {
		said := words.OnScreen(gap)
		if !strings.Contains(row.words, said) {
			lines = slices.Concat(lines, widget.Wrap(p.Warning, explain.Capital(said), width))
		}
	}
	return lines
}
