package widget

import (
	"slices"
)

// DetailList is a list with the details of its selected row. A pane embeds it, and calls Show in Arrange.
type DetailList struct {
	List    List
	Details Pager
	// Query is a field in the heading, or nil. It has the keys while IsTyping is set.
	Query    *Field
	IsTyping bool

	rows    Rows
	heading Rect
	last    int // the cursor before the latest key, to tell which way it went
}

// Rows is what a DetailList shows.
type Rows struct {
	Heading []string // stands above the list and the details
	Count   int
	Row     func(i, width int) string
	// Skips, if it is set, says which rows cannot be selected. One row at least must be left.
	Skips func(i int) bool
	// Empty stands in the list's place while it has no rows. If it is nil, a filter that leaves none says so.
	Empty func(width int) []string
	// Details describes the selection. For an empty list it is called only with DescribesNone.
	Details       func(area Rect) []string
	DescribesNone bool
	Title         func() string // of the details, where they are below the list; may be nil
	Split         Split
	IsDim         bool // the keys are not for the list now
	IsPending     bool // the rows are still being worked out, so an empty list says nothing
}

// Show lays the rows out.
func (l *DetailList) Show(area Rect, rows Rows) {
	l.rows = rows
	l.heading, area = area.CutTop(len(rows.Heading), 0)
	list, details := rows.Split(area)
	l.List.Place(list, rows.Count)
	if rows.Skips != nil && rows.Count > 0 {
		l.skip()
	}
	var lines []string
	if details.Width > 0 && (rows.Count > 0 || rows.DescribesNone) {
		lines = rows.Details(details)
	}
	l.Details.Show(details, lines)
}

// skip moves the selection on, the way that it was going, to a row that can have it.
func (l *DetailList) skip() {
	direction := 1
	if l.List.Cursor < l.last {
		direction = -1
	}
	for l.rows.Skips(l.List.Cursor) {
		switch l.List.Cursor {
		case l.List.Count - 1:
			direction = -1
		case 0:
			direction = 1
		}
		l.List.MoveTo(l.List.Cursor + direction)
	}
	l.last = l.List.Cursor
}

// Draw leaves the details out while there is nothing to describe.
func (l *DetailList) Draw(c *Canvas) {
	c.Text(l.heading, l.rows.Heading...)
	if l.List.Count == 0 && l.rows.Empty != nil {
		c.Text(l.List.Rect, l.rows.Empty(l.List.TextWidth())...)
	} else if l.List.Count == 0 && l.Filter() != "" && !l.rows.IsPending {
		c.Text(l.List.Rect, c.Muted(NoMatch))
	}
	l.List.Draw(c, !l.rows.IsDim, l.rows.Row)
	if l.Details.Width > 0 && l.List.Count+l.Details.Count > 0 {
		title := ""
		if l.rows.Title != nil {
			title = l.rows.Title()
		}
		c.Divide(l.Details.Rect, title)
		l.Details.Draw(c)
	}
}

// Lists are for the mouse.
func (l *DetailList) Lists() []*List { return []*List{&l.List, &l.Details.List} }

// Typing returns the query while it has the keys.
func (l *DetailList) Typing() *Field {
	if l.IsTyping {
		return l.Query
	}
	return nil
}

// QueryLine places the query on a rect's first line, and returns that line for the heading.
func (l *DetailList) QueryLine(t *Theme, area Rect, label, placeholder, remark string) string {
	paint := t.Muted
	if l.IsTyping {
		paint = t.Accent
	}
	return l.Query.Line(t, area, paint(label), placeholder, remark)
}

// Keys puts a pane's own keys between those that move the list and those that scroll the details.
func (l *DetailList) Keys(own ...Binding) []Binding {
	return slices.Concat(l.List.Keys(""), own, l.Details.SideKeys())
}

// Selected is the row under a list's cursor, or else the zero value.
func Selected[T any](l *List, rows []T) (row T) {
	if l.Cursor < len(rows) {
		row = rows[l.Cursor]
	}
	return row
}
