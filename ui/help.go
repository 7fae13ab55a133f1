package ui

import (
	"slices"

	"robotscope/internal/report"
	"robotscope/internal/site"
)

// help lists the keys of the current pane, then those that work everywhere.
type help struct {
	app   *app
	pager pager
}

func (a *app) showHelp() { a.push(&help{app: a}) }

func (h *help) title() string             { return "Keys" }
func (h *help) size() (width, height int) { return 72, 60 }
func (h *help) typing() *field            { return nil }
func (h *help) lists() []*list            { return []*list{&h.pager.list} }
func (h *help) draw(c *canvas)            { h.pager.draw(c) }

func (h *help) bindings() []binding {
	return append(h.pager.bindings("scroll"), act("esc q ?", "close", "close", h.app.pop))
}

func (h *help) arrange(area rect) {
	a := h.app
	var lines []string
	section := func(title string, rows [][2]string) {
		lines = append(lines, "", a.Strong(title))
		for _, row := range rows {
			lines = append(lines, report.Hang(a.accent(report.Pad(row[0], 15)), report.Wrap(row[1], area.textWidth()-15))...)
		}
	}
	moving := helpRows(new(list).bindings(""))
	section("Here", slices.DeleteFunc(helpRows(a.content.pane().bindings()), func(row [2]string) bool { return slices.Contains(moving, row) }))
	if _, ok := a.content.pane().(*pagesTab); ok {
		section("Filter", site.FilterHelp())
	}
	section("Everywhere", helpRows(append(a.content.bindings(), a.ownBindings()...)))
	section("Moving", moving)
	h.pager.show(area, lines)
}

func helpRows(bindings []binding) (rows [][2]string) {
	for _, b := range bindings {
		if row := [2]string{b.label(), b.help}; !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows
}
