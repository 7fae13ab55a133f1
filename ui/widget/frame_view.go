package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/base/text"
)

// View draws the screen.
func (f *Frame) View() tea.View {
	view := tea.NewView(f.frame())
	view.AltScreen, view.WindowTitle = true, text.Safe(f.Content.Title())
	if !f.look.NoMouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	if field := f.Focused().Typing(); field != nil && !f.isTooSmall() {
		view.Cursor = field.cursor()
	}
	return view
}

func (f *Frame) isTooSmall() bool { return f.width < leastWidth || f.height < leastHeight }

const tooSmall = "Needs %d×%d; q quits."

// body is laid out as for the smallest screen while the real one is smaller.
func (f *Frame) body() Rect {
	return Rect{0, headerLines, max(f.width, leastWidth), max(f.height, leastHeight) - headerLines - footerLines}
}

func (f *Frame) frame() string {
	if f.isTooSmall() {
		return Fit(fmt.Sprintf(f.Translate(tooSmall), leastWidth, leastHeight), f.width)
	}
	header := f.Content.Header(f.width)
	body := newCanvas(&f.Theme, f.body())
	f.Content.Pane().Draw(body)
	lines := slices.Concat(
		[]string{Fit(header[0], f.width), Fit(header[1], f.width), " " + f.Ruler("", f.width-2)},
		body.lines,
		[]string{" " + f.Ruler(cmp.Or(f.status, f.Content.Activity()), f.width-2)},
	)
	if d := f.dialog(); d != nil {
		f.overlay(lines, d)
	}
	return strings.Join(append(lines, Fit(f.footer(), f.width)), "\n")
}

// overlay fades the lines of a frame, and puts a dialog in the place of some. It
// takes whole lines, so that no cut words are left beside it.
func (f *Frame) overlay(lines []string, d Dialog) {
	for i := range len(lines) - 1 { // the last holds the status, which may be about the dialog
		lines[i] = f.Border(ansi.Strip(lines[i]))
	}
	area := f.dialogArea
	inner := newCanvas(&f.Theme, area)
	d.Draw(inner)
	title := Fit(" "+f.Accent(f.Translate(d.Title())), area.Width)
	box := f.box.Render(strings.Join(append([]string{title}, inner.lines...), "\n"))
	for i, line := range strings.Split(box, "\n") {
		lines[area.Y-2+i] = strings.Repeat(" ", area.X-2) + line
	}
}

// centre places a dialog, leaving room for its border and title and for the footer.
func (f *Frame) centre(d Dialog) Rect {
	screenWidth, screenHeight := max(f.width, leastWidth), max(f.height, leastHeight)-1
	width, height := d.Size(screenWidth - 6)
	height = min(height, screenHeight-4)
	return Rect{(screenWidth - width) / 2, (screenHeight-height-3)/2 + 2, width, height}
}
