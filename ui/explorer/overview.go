package explorer

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/base/text"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/ui/widget"
)

// overviewTab is the site at a glance. Every line with a number leads somewhere.
type overviewTab struct {
	listTab
	rows  []overviewRow
	width int // of the rows
	home  int // the row that is selected until the user moves
}

type overviewRow struct {
	line     string
	open     widget.Outcome // nil for a heading or a gap
	hint     string         // for enter, if it does more than open
	detail   func(area widget.Rect) []string
	names    subject
	isWorst  bool // of the problems
	isAction bool // it was made of what is typed
}

// overviewBlock is a heading and a list, of which the Overview shows as much as fits.
type overviewBlock struct {
	title   string
	aside   string // follows the title
	columns string // their names, if the rows are a table
	count   int
	row     func(i int) overviewRow
	least   int    // the rows that it always has; with 0 it is only for spare room
	rest    string // says where the rows are that did not fit
	shown   int
}

func (o *overviewTab) subject() subject { return widget.Selected(&o.List, o.rows).names }

func (o *overviewTab) Bindings() []widget.Binding {
	row := widget.Selected(&o.List, o.rows)
	open := widget.Bind("enter", cmp.Or(row.hint, "open"), "open the row", row.open).When(row.open != nil)
	keys := o.Filtered(o.Keys(open)...)
	for i, key := range keys {
		switch {
		case key.Disabled:
		case key.Keys[0] == "/":
			keys[i].Hint, keys[i].Help = "ask", "filter the rows, or ask about a path or a crawler"
		case key.Keys[0] == "enter" && row.isAction:
			keys[i] = open
		}
	}
	return keys
}

// actionRows offer what the palette makes of the filter.
func (o *overviewTab) actionRows() (rows []overviewRow) {
	typed := strings.TrimSpace(o.Filter())
	if first, _, _ := strings.Cut(typed, " "); strings.Index(first, "/") > 0 && !strings.Contains(first, "://") {
		typed = "/" + typed // the key that opened the field began the path
	}
	actions, _ := o.suggest(typed)
	if actions == nil && len(o.rows) == 0 {
		for _, agent := range o.crawlersIn(readQuestion(typed)) {
			actions = append(actions, o.seeAsAction(agent))
		}
		if !strings.Contains(typed, " ") {
			actions = append(actions, o.pathActions(question{path: "/" + strings.TrimPrefix(typed, "/")}, nil)...)
		}
	}
	for _, action := range actions {
		do := action.Do
		if action.Disabled {
			do = o.Saying(term.Info, "%s", action.Refusal)
		}
		open := func() tea.Cmd {
			o.ClearFilter()
			return do()
		}
		line := widget.Shown(explain.Capital(action.Help))
		rows = append(rows, overviewRow{line: line, open: open, hint: "use", isAction: true})
	}
	return rows
}

func (o *overviewTab) Arrange(area widget.Rect) {
	const leastColumns, margins, roomForGaps = 78, 5, 28
	split := func(all widget.Rect) (list, details widget.Rect) { return all, details }
	if area.Width >= widget.WideScreen {
		split = widget.Beside(max(o.longestTitle+margins, leastColumns, area.Width/2))
	}
	list, _ := split(area)
	o.width = list.TextWidth()
	before := o.rows
	o.rows = o.narrowed(o.summary(area.Height >= roomForGaps))
	blocks := slices.DeleteFunc(o.blocks(), func(b overviewBlock) bool { return b.count == 0 })
	shareRows(blocks, area.Height-len(o.rows))
	for _, block := range blocks {
		if o.Filter() != "" {
			block.shown = min(block.count, mostSections)
		}
		if rows := o.narrowed(block.rows()); len(rows) > 0 {
			o.rows = slices.Concat(o.rows, []overviewRow{{}, {line: block.heading(&o.Theme)}}, rows)
		}
	}
	if o.Filter() != "" {
		o.rows = append(o.actionRows(), o.rows...)
	}
	o.keepSelection(before, area.Height)
	o.Show(area, widget.Rows{
		Heading: o.FilterLine(&o.Theme, area, "a path, a row's words, gptbot /blog/, or block AI training"),
		Count:   len(o.rows), Details: o.describe, Split: split,
		Row:   func(i, _ int) string { return o.rows[i].line },
		Skips: func(i int) bool { return o.rows[i].open == nil },
	})
}

// keepSelection follows the selected row when rows come or go above it. The first row stays the first.
// Until the user moves, the worst problem is selected, if it is in sight and there are no changes to lead with.
func (o *overviewTab) keepSelection(before []overviewRow, height int) {
	const margin = 2
	wasHome := o.List.Cursor == o.home
	o.home = slices.IndexFunc(o.rows, func(row overviewRow) bool { return row.isWorst })
	if o.home < 0 || o.home >= height-margin || o.baseline != nil || o.Filter() != "" {
		o.home = max(slices.IndexFunc(o.rows, overviewRow.canOpen), 0)
	}
	if wasHome {
		o.List.Cursor = o.home
		return
	}
	label := func(row overviewRow) string {
		label, _, _ := strings.Cut(strings.TrimLeft(ansi.Strip(row.line), " -?,0123456789"), "  ")
		return label
	}
	selected, first := widget.Selected(&o.List, before), slices.IndexFunc(before, overviewRow.canOpen)
	isSame := label(selected) == label(widget.Selected(&o.List, o.rows))
	if !selected.canOpen() || selected.isAction || o.List.Cursor == first || isSame {
		return
	}
	if i := slices.IndexFunc(o.rows, func(row overviewRow) bool { return label(row) == label(selected) }); i >= 0 {
		o.List.Cursor = i
	}
}

func (r overviewRow) canOpen() bool { return r.open != nil }

// narrowed keeps the rows that lead somewhere and pass the filter, if there is one.
func (o *overviewTab) narrowed(rows []overviewRow) []overviewRow {
	return widget.Narrow(o.Filter(), rows, func(row overviewRow) string {
		if row.open == nil {
			return ""
		}
		return ansi.Strip(row.line)
	})
}

func (o *overviewTab) describe(area widget.Rect) []string {
	if detail := widget.Selected(&o.List, o.rows).detail; detail != nil {
		return detail(area)
	}
	return nil
}

// headingRows is a block's heading, with the gap above it.
const headingRows = 2

// shareRows gives each block its least, and deals out the rest of the room a row at a time.
func shareRows(blocks []overviewBlock, room int) {
	const usualMost = 12
	for i := range blocks {
		block := &blocks[i]
		block.shown = min(block.least, block.count)
		if block.shown > 0 {
			room -= headingRows + block.shown
		}
	}
	deal := func(most int) {
		for before := -1; before != room; {
			before = room
			for i := range blocks {
				if block := &blocks[i]; room > 0 && block.shown > 0 && block.shown < min(block.count, most) {
					block.shown++
					room--
				}
			}
		}
	}
	deal(usualMost)
	for i := range blocks {
		if block := &blocks[i]; block.shown == 0 && room >= headingRows+min(block.count, 2) {
			block.shown = min(block.count, 2)
			room -= headingRows + block.shown
		}
	}
	deal(room + usualMost)
}

func (b overviewBlock) heading(t *widget.Theme) string {
	title, aside := t.Accent(b.title), b.aside
	if b.columns != "" {
		title = labelled(title, t.Muted(b.columns))
	}
	if b.shown < b.count {
		aside = cmp.Or(aside, text.Number(b.shown)+" of "+text.Number(b.count)) + "; " + b.rest
	}
	return title + "  " + t.Muted(aside)
}

func (b overviewBlock) rows() (rows []overviewRow) {
	for i := range b.shown {
		rows = append(rows, b.row(i))
	}
	return rows
}
