package explorer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/present/term"
	"robotscope/ui/widget"
)

// parameterPane lists the query parameters of the known URLs. With logs, it has their hits too.
type parameterPane struct {
	listTab
	counting widget.Job[*site.Judge, knownURLs, counted]
	counted
}

// counted is the parameters of a view.
type counted struct {
	parameters []view.Parameter
	foundIn    *view.View // nil until the first count ends
}

// follow keeps the selection on its parameter.
func (p *parameterPane) follow() tea.Cmd {
	if name := p.selected().Name; p.foundIn != p.counting.Result.foundIn {
		p.counted = p.counting.Result
		p.List.Cursor = max(slices.IndexFunc(p.rows(), func(other view.Parameter) bool { return other.Name == name }), 0)
	}
	v := p.view
	return p.counting.Follow(p.ctx, v.Judge, urlsOf(v), func(ctx context.Context) (counted, error) {
		parameters, err := view.Parameters(ctx, v)
		return counted{parameters, v}, err
	})
}

func (p *parameterPane) selected() view.Parameter { return widget.Selected(&p.List, p.rows()) }

func (p *parameterPane) rows() []view.Parameter {
	return widget.Narrow(p.Filter(), p.parameters, func(q view.Parameter) string { return q.Name })
}

func (p *parameterPane) Bindings() []widget.Binding {
	parameter := p.selected()
	urls := showURLs{query: view.Term("param", parameter.Name)}
	// The filter cannot tell an escape from the letter that it stands for, and a rule can.
	if text.Readable(parameter.Name) != parameter.Name {
		urls = showRows("the parameter "+widget.Shown(parameter.Name), func() []store.Row { return parameter.Rows })
	}
	block := p.asking(blockParameter{p.foundIn, parameter})
	canBeNamed := traffic.ParameterRules(parameter.Name, false) != nil
	return p.Filtered(p.Keys(widget.OnlyWhen(parameter.Name != "",
		widget.Bind("enter", "list URLs", "list the URLs that have the parameter", p.asking(urls)),
		p.editing(widget.Bind("b", "block", "block exactly this parameter in the draft", block)).
			Needs(canBeNamed, "A rule cannot name a parameter that has * or $ in it."),
	)...)...)
}

func (p *parameterPane) Arrange(area widget.Rect) {
	const detailLines = 7
	shown := p.rows()
	count := len(shown)
	row := func(i, width int) string { return p.row(&shown[i], width) }
	rows := widget.Rows{
		Heading: []string{p.Info("Counting the parameters…"), ""},
		Count:   count, Row: row, Details: p.describe, Split: widget.After(count, detailLines), IsPending: p.foundIn == nil,
	}
	if p.foundIn != nil {
		rows.Heading[0] = p.Strong(text.Count(count, "query parameter")) +
			p.Muted("  in the "+text.Count(p.foundIn.Len, "known URL"))
		rows.Empty = func(width int) []string { return term.Painted(p.Muted, p.whyNone(), width) }
	}
	if count > 0 {
		names := []string{"URLs", "hits", "blocked", "listed", "all hits"}
		rows.Heading[1] = p.Muted(p.line("Parameter", names, area.TextWidth()))
	}
	rows.Heading = append(p.FilterLine(&p.Theme, area, "a name"), rows.Heading...)
	p.Show(area, rows)
}

func (p *parameterPane) row(parameter *view.Parameter, width int) string {
	return p.line(widget.Shown(parameter.Name), []string{
		text.Number(len(parameter.Rows)), text.Number(parameter.Hits), p.Bad(numberOrBlank(parameter.Blocked)),
		numberOrBlank(parameter.Listed), p.Muted(text.Number(parameter.AllHits)),
	}, width)
}

// line takes the cells for URLs, hits, blocked, listed and all hits. It drops the last ones on a narrow screen.
func (p *parameterPane) line(name string, cells []string, width int) string {
	const cellWidth, leastName, widestName = 10, 14, 40
	if p.foundIn.Traffic == nil {
		cells = []string{cells[0], cells[2], cells[3]}
	}
	cells = cells[:min(len(cells), max((width-leastName)/cellWidth, 1))]
	var row strings.Builder
	row.WriteString(widget.Fit(name, min(width-len(cells)*cellWidth, widestName)))
	for _, cell := range cells {
		row.WriteString(term.AlignRight(cell, cellWidth))
	}
	return row.String()
}

func (p *parameterPane) whyNone() string {
	const none = "No known URL has a query. "
	switch {
	case p.Filter() != "":
		return widget.NoMatch
	case !p.foundIn.Loaded:
		return "Looking for URLs…"
	case p.foundIn.Traffic != nil:
		return none
	case p.source.CanFetchPages() && !p.foundIn.Crawl.Crawled:
		return none + "Sitemaps seldom list such URLs. " +
			"A crawl finds the linked ones, and --log adds those that crawlers requested."
	default:
		return none + "--log adds the URLs that crawlers requested."
	}
}

func (p *parameterPane) describe(area widget.Rect) []string {
	const mostExamples = 20
	parameter, width := p.selected(), area.TextWidth()
	v := p.foundIn
	agent := text.Safe(v.Judge.Agent.Token)
	allowed := "none"
	if count := len(parameter.Rows) - parameter.Blocked; count > 0 {
		allowed = text.Number(count)
	}
	summary := fmt.Sprintf("%s may fetch %s of its %s.", agent, allowed, text.Count(len(parameter.Rows), "URL"))
	if v.Judge.File() == nil {
		summary = "robots.txt is not known, so neither are the verdicts."
	}
	if v.Traffic != nil {
		requests := words.Requests(traffic.Total{Hits: int64(parameter.Hits), Bytes: parameter.Bytes})
		summary += fmt.Sprintf(" It made %s for them in %s.", requests, words.TheseLogs(v.Traffic.Totals))
	}
	lines := append([]string{p.Strong(widget.Shown(parameter.Name))}, term.Wrap(summary, width)...)
	for page := range v.PagesAt(parameter.Rows[:min(len(parameter.Rows), mostExamples)]) {
		lines = append(lines, p.Sign(page.Verdict.Allowed())+" "+p.shortURL(page.URL()))
	}
	if more := len(parameter.Rows) - mostExamples; more > 0 {
		lines = append(lines, p.Muted("Press enter to list the other "+text.Number(more)+" too."))
	}
	return lines
}

func numberOrBlank(n int) string {
	if n == 0 {
		return ""
	}
	return text.Number(n)
}
