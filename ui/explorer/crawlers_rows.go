package explorer

import (
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/ui/widget"
)

func (t *crawlersTab) Arrange(area widget.Rect) {
	rows := widget.Rows{Count: len(t.rows), Row: t.row, Details: t.describe, Split: t.split, IsPending: t.grid == nil}
	rows.Heading = t.FilterLine(&t.Theme, area, "a crawler, an operator or a purpose")
	if !t.view.Crawl.Probe.Exists() && !t.probeKey().Disabled {
		const offer = "The server may still refuse a crawler. To find out, press ? and type probe."
		rows.Heading = append(rows.Heading, t.Muted(offer))
	}
	if t.grid == nil {
		rows.Heading = append(rows.Heading, t.Info("Judging the site for every crawler…"))
	} else {
		t.layOutColumns(area.TextWidth() - t.serverWidth())
	}
	t.Show(area, rows)
}

// split leaves a line above the list for the names of the columns.
func (t *crawlersTab) split(area widget.Rect) (list, details widget.Rect) {
	const leastDetailLines, leastDetailWidth = 5, 44
	if t.grid == nil {
		return area, details
	}
	if needed := t.layout.Width() + t.serverWidth() + 3; area.Width-needed > leastDetailWidth {
		list, details = area.CutLeft(needed)
	} else {
		list, details = widget.Below(max(leastDetailLines, area.Height/4, area.Height-len(t.rows)-2))(area)
	}
	t.names, list = list.CutTop(1, 0)
	return list, details
}

// layOutColumns scrolls the sections until the selected one is on show.
func (t *crawlersTab) layOutColumns(width int) {
	last := len(t.grid.Columns) - 1
	if t.grid.View.Traffic != nil {
		last = explain.BlockedHitsColumn(t.grid)
	}
	t.column = min(max(t.column, 0), last)
	t.first = max(min(t.first, t.column, len(t.grid.Columns)-1), 1)
	t.layout = explain.NewGridLayout(t.Palette, t.grid, width, t.first)
	for !t.layout.Shows(t.column) {
		t.first++
		t.layout = explain.NewGridLayout(t.Palette, t.grid, width, t.first)
	}
}

func (t *crawlersTab) describe(area widget.Rect) (lines []string) {
	width := area.TextWidth()
	row := t.rows[t.List.Cursor]
	say := func(paint term.Paint, sentences ...string) {
		if joined := strings.TrimSpace(strings.Join(sentences, " ")); joined != "" {
			lines = append(lines, widget.Wrap(paint, joined, width)...)
		}
	}
	if row.kind == purposeRow {
		say(term.Plain, explain.PurposeMeaning(row.purpose.Purpose), explain.PurposeSentence(row.purpose))
	} else {
		say(t.Strong, explain.CellSentence(t.grid, row.Fold, t.column))
		lines = append(lines, t.describeServer(row, width)...)
		say(term.Plain, explain.GroupSentences(t.grid, row.Fold)...)
	}
	say(term.Plain, explain.CaveatSentence(t.grid, row.Members, 2))
	lines = append(lines, t.describeVisits(row, width)...)
	if row.kind != purposeRow && row.first().IsManaged {
		say(t.Warning, "Cloudflare adds this group to the file, so it can be changed only in Cloudflare's settings.")
	}
	mostNamed := 3
	if area.X > 0 { // a side pane has room for all
		mostNamed = mostAgents
	}
	switch members := row.Members; {
	case row.canOpen() && !t.isOpen(row):
		say(t.Muted, "They are "+words.Agents(view.AgentsOf(members), mostNamed)+".")
	case row.canOpen():
	case row.kind != purposeRow:
		say(t.Muted, explain.AboutAgent(row.first().Agent)...)
	default:
		say(t.Muted, explain.GridLegend(t.grid))
	}
	say(t.Warning, t.shortfall())
	return lines
}

func (t *crawlersTab) describeVisits(row crawlerRow, width int) (lines []string) {
	logs, visits := t.grid.View.Traffic, row.Visits
	if logs == nil || visits.Hits == 0 {
		return nil
	}
	if row.kind == purposeRow || !t.isOnVisits() {
		who := "They"
		if len(row.Members) == 1 {
			who = "It"
		}
		lines = term.Wrap(explain.VisitsSentence(who, visits), width)
	}
	const label = "By day  "
	return append(lines, t.Muted(label)+t.Info(term.DailyChart(logs.HitsByDay(row.visitors()), width-len(label))))
}

// shortfall says what the shares leave out, or is "".
func (t *crawlersTab) shortfall() string {
	switch {
	case t.grid.IsPartial:
		return "Some URLs could not be loaded, so the shares leave them out."
	case t.grid.LeftOut > 0 && t.column == len(t.grid.Columns)-1 && t.grid.HasURLs():
		return "The column \"all\" also counts " + text.Count(t.grid.LeftOut, "smaller section") + "."
	case t.grid.LeftOut > 0 && t.column == len(t.grid.Columns)-1:
		return "The file has " + text.Count(t.grid.LeftOut, "more rule") + ", which the Rules tab shows."
	default:
		return ""
	}
}

func (t *crawlersTab) Draw(c *widget.Canvas) {
	if layout := t.layout; t.grid != nil {
		layout.Mark = t.Accent
		c.Text(t.names, t.withServer(layout.Header(t.title(), t.column), t.Muted("server")))
	}
	t.DetailList.Draw(c)
}

func (t *crawlersTab) row(i, _ int) string {
	row, layout, selected := t.rows[i], t.layout, explain.NoColumn
	layout.Mark, layout.Shades = t.Badge, t.Shades
	if i == t.List.Cursor {
		selected = t.column
	}
	if row.kind == purposeRow {
		return layout.Purpose(row.purpose, selected)
	}
	line := layout.Fold(t.lead(row), row.Fold, selected)
	return t.withServer(line, t.ServerCell(&t.view.Crawl.Probe, row.Members))
}

// serverWidth is the room for the column of a probe, if there was one.
func (t *crawlersTab) serverWidth() int {
	if !t.view.Crawl.Probe.Exists() {
		return 0
	}
	return len("refuses (1) ")
}

func (t *crawlersTab) withServer(line, cell string) string {
	if t.serverWidth() == 0 {
		return line
	}
	return widget.Fit(line, t.layout.Width()) + cell
}

// describeServer has what a probe found for the row.
func (t *crawlersTab) describeServer(row crawlerRow, width int) (lines []string) {
	for _, fact := range explain.ServerFacts(t.view, view.AgentsOf(row.Members)) {
		lines = append(lines, widget.Wrap(t.Tone(fact.Tone), fact.Text, width)...)
	}
	return lines
}

// title stands above the names, and says what the cells hold.
func (t *crawlersTab) title() string {
	switch {
	case t.counting.Running() || !t.view.Loaded:
		return t.Info("Counting…")
	case t.grid.HasURLs():
		return t.Muted("May fetch, of known URLs")
	default:
		return t.Muted("May fetch, by rule")
	}
}

func (t *crawlersTab) lead(row crawlerRow) string {
	switch {
	case row.kind == memberRow && t.Query.Value() == "":
		return "     "
	case !row.canOpen():
		return "   "
	case t.opened[row.opener]:
		return t.Muted(" ▾ ")
	default:
		return t.Muted(" ▸ ")
	}
}
