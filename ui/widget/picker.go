package widget

import (
	"strings"

	tea "charm.land/bubbletea/v2"
)

// Picker is a list that narrows as the user types, to choose one item from.
type Picker[T any] struct {
	Heading, Placeholder string
	Nothing              string // stands in the place of an empty list
	DetailLines          int
	// Find lists the items for a query, and says which of them to select.
	Find     func(query string) (items []T, selected int)
	Row      func(item T, width int) string
	Describe func(item T, width int) []string
	Choose   func(item T) tea.Cmd
}

// Pick opens a picker.
func Pick[T any](s *Screen, picker Picker[T]) {
	d := &pickDialog[T]{picker: picker, screen: s, DetailList: DetailList{Query: NewField(""), IsTyping: true}}
	d.Query.Changed = Then(func() { d.found, d.List.Cursor = picker.Find(strings.TrimSpace(d.Query.Value())) })
	d.Query.Changed()
	s.Push(d)
}

type pickDialog[T any] struct {
	DetailList
	picker Picker[T]
	screen *Screen
	found  []T
}

func (d *pickDialog[T]) Title() string { return d.picker.Heading }

func (d *pickDialog[T]) Size(widest int) (width, height int) { return min(76, widest), 28 }

func (d *pickDialog[T]) Bindings() []Binding {
	choose := func() tea.Cmd {
		d.screen.Pop()
		return d.picker.Choose(d.found[d.List.Cursor])
	}
	return append(d.List.Arrows("choose"),
		Bind("enter", "use", "use the selected one", choose).When(len(d.found) > 0),
		Act("esc", "cancel", "cancel", d.screen.Pop))
}

func (d *pickDialog[T]) Arrange(area Rect) {
	t := &d.screen.Theme
	d.Show(area, Rows{
		Heading: []string{d.QueryLine(t, area, "> ", d.picker.Placeholder, ""), t.Ruler("", area.TextWidth())},
		Count:   len(d.found),
		Row:     func(i, width int) string { return d.picker.Row(d.found[i], width) },
		Split:   Below(d.picker.DetailLines),
		Empty:   func(int) []string { return []string{t.Muted(d.picker.Nothing)} },
		Details: func(area Rect) []string { return d.picker.Describe(d.found[d.List.Cursor], area.TextWidth()) },
	})
}
