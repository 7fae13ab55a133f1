package explorer

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/analyse/compare"
	"robotscope/internal/base/text"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/report"
	"robotscope/ui/widget"
)

// changeView lists the changes that share a cause, pages that are gone included.
type changeView struct {
	listTab
	section report.ChangeSection
	reading widget.Job[struct{}, struct{}, []report.ChangeRow]
}

// mostChanges bounds the memory for one list. Pages and the compare command have no such limit.
const mostChanges = 100_000

func (v *changeView) follow() tea.Cmd {
	section := v.section
	return v.reading.Follow(v.ctx, struct{}{}, struct{}{}, func(context.Context) ([]report.ChangeRow, error) {
		return section.First(mostChanges), nil
	})
}

func (v *changeView) subject() subject {
	row := subject{url: widget.Selected(&v.List, v.reading.Result).URL}
	if v.section.Kind != compare.Robots { // whose URLs are only examples
		row.list = new(showRows(v.section.Name, v.section.NewRows))
	}
	return row
}

func (v *changeView) Bindings() []widget.Binding {
	url := v.subject().url
	return v.Keys(widget.Bind("enter", "open", "open the page as it is now", v.asking(openPage{url: url})).
		Needs(url != "", "This change is not about one page."))
}

func (v *changeView) Arrange(area widget.Rect) {
	place := text.Number(v.List.Cursor+1) + " of " + text.Number(v.section.Count)
	if v.section.Count > mostChanges {
		place += "; this list ends after " + text.Number(mostChanges) + ", and the compare command prints all"
	}
	v.Show(area, widget.Rows{
		Heading: v.headline(v.section.Sign(v.Palette), v.section.Sentence, v.Muted(place), area.TextWidth()),
		Count:   len(v.reading.Result), Row: v.row, Details: v.describe, Split: widget.ByWidth(4),
	})
}

func (v *changeView) row(i, _ int) string {
	row := v.reading.Result[i]
	if row.URL == "" {
		return widget.Shown(row.Detail)
	}
	return v.shortURL(row.URL)
}

func (v *changeView) describe(area widget.Rect) []string {
	row := v.reading.Result[v.List.Cursor]
	facts := []explain.Fact{{Label: "Before", Text: row.Before}, {Label: "Now", Text: row.After}}
	if row.Detail != "" {
		facts = append(facts, explain.Fact{Label: "Why", Text: row.Detail})
	}
	return v.clippedFacts(facts, area.TextWidth())
}
