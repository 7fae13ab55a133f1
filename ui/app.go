package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/report"
	"robotscope/internal/text"
)

// pane is a part of the screen that can have the keys.
type pane interface {
	// arrange runs after every message. It sets sizes, and must not do work that grows with the data.
	arrange(area rect)
	draw(c *canvas)
	bindings() []binding
	// typing returns the focused field, or nil.
	typing() *field
	// lists returns what the mouse can select and scroll.
	lists() []*list
}

// content is what fills the frame: the explorer or the course.
type content interface {
	start() tea.Cmd
	title() string
	header(width int) [2]string
	activity() string
	clickHeader(x, y int) tea.Cmd
	pane() pane
	bindings() []binding
	// leave runs next at once, or after asking if work would be lost.
	leave(next func() tea.Cmd) tea.Cmd
}

// app is the one Bubble Tea model. It owns the frame, and routes messages.
type app struct {
	theme
	ctx    context.Context
	cancel context.CancelFunc
	look   Look

	width, height int
	content       content
	dialogs       []dialog
	status        string // shown until the next key
	interrupted   bool
}

func newApp(ctx context.Context, look Look) *app {
	a := &app{theme: newTheme(look.Background != Light), look: look}
	a.ctx, a.cancel = context.WithCancel(ctx)
	return a
}

func (a *app) Init() tea.Cmd {
	if a.look.Background == AskTerminal {
		return tea.Batch(a.content.start(), tea.RequestBackgroundColor)
	}
	return a.content.start()
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		a.theme = newTheme(msg.IsDark())
	case tea.KeyPressMsg:
		cmd = a.press(msg)
	case tea.PasteMsg:
		if field := a.focused().typing(); field != nil {
			cmd = field.update(msg)
		}
	case tea.MouseClickMsg:
		cmd = a.click(msg.Mouse())
	case tea.MouseWheelMsg:
		a.scroll(msg.Mouse())
	case finishedMsg:
		cmd = msg.apply()
	case outcome:
		cmd = msg()
	}
	a.content.pane().arrange(a.body())
	if d := a.dialog(); d != nil {
		d.arrange(a.dialogArea(d))
	}
	return a, cmd
}

// body is laid out as for the smallest screen while the real one is smaller.
func (a *app) body() rect {
	return rect{0, headerLines, max(a.width, leastWidth), max(a.height, leastHeight) - headerLines - footerLines}
}

func (a *app) focused() pane {
	if d := a.dialog(); d != nil {
		return d
	}
	return a.content.pane()
}

func (a *app) bindings() []binding {
	if d := a.dialog(); d != nil {
		return slices.Concat(d.bindings(), a.terminalBindings())
	}
	return slices.Concat(a.content.pane().bindings(), a.content.bindings(), a.ownBindings())
}

func (a *app) ownBindings() []binding {
	return append(a.terminalBindings(),
		act("M", "", "give the mouse to the terminal, or take it back", func() { a.look.NoMouse = !a.look.NoMouse }),
		bind("q", "quit", "quit", func() tea.Cmd { return a.content.leave(func() tea.Cmd { return tea.Quit }) }),
		act("? f1", "help", "this help", a.showHelp))
}

func (a *app) terminalBindings() []binding {
	return []binding{
		bind("ctrl+z", "", "suspend", func() tea.Cmd { return tea.Suspend }),
		bind("ctrl+c", "", "quit, even from a field", a.interrupt),
	}
}

// interrupt asks about unsaved work once; a second ctrl+c always quits.
func (a *app) interrupt() tea.Cmd {
	quit := func() tea.Cmd {
		a.interrupted = true
		return tea.Quit
	}
	if _, asked := a.dialog().(*confirmation); asked {
		return quit()
	}
	return a.content.leave(quit)
}

func (a *app) press(msg tea.KeyPressMsg) tea.Cmd {
	a.status = ""
	field := a.focused().typing()
	if field == nil || msg.Text == "" {
		if b, ok := find(a.bindings(), msg.String()); ok {
			return b.do()
		}
	}
	if field != nil {
		return field.update(msg)
	}
	return nil
}

func (a *app) listAt(mouse tea.Mouse) *list {
	for _, l := range a.focused().lists() {
		if l.contains(mouse.X, mouse.Y) {
			return l
		}
	}
	return nil
}

// click selects a row; a click on the selected row opens it.
func (a *app) click(mouse tea.Mouse) tea.Cmd {
	if mouse.Button != tea.MouseLeft {
		return nil
	}
	if mouse.Y < headerLines && a.dialog() == nil {
		return a.content.clickHeader(mouse.X, mouse.Y)
	}
	l := a.listAt(mouse)
	if l == nil || l.scrollOnly || l.top+mouse.Y-l.y >= l.count {
		return nil
	}
	row := l.top + mouse.Y - l.y
	if l.focus != nil {
		l.focus()
	}
	if b, ok := find(a.bindings(), "enter"); ok && row == l.cursor {
		return b.do()
	}
	l.moveTo(row)
	return nil
}

func (a *app) scroll(mouse tea.Mouse) {
	const rowsPerNotch = 3
	if l := a.listAt(mouse); l != nil && mouse.Button == tea.MouseWheelUp {
		l.move(-rowsPerNotch)()
	} else if l != nil && mouse.Button == tea.MouseWheelDown {
		l.move(rowsPerNotch)()
	}
}

func (a *app) say(paint report.Paint, format string, args ...any) {
	a.status = paint(text.Safe(clip(fmt.Sprintf(format, args...))))
}

func (a *app) View() tea.View {
	view := tea.NewView(a.frame())
	view.AltScreen, view.WindowTitle = true, text.Safe(a.content.title())
	if !a.look.NoMouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	if field := a.focused().typing(); field != nil && !a.isTooSmall() {
		view.Cursor = field.cursor()
	}
	return view
}

func (a *app) isTooSmall() bool { return a.width < leastWidth || a.height < leastHeight }

func (a *app) frame() string {
	if a.isTooSmall() {
		return fit(fmt.Sprintf("Needs %d×%d; q quits.", leastWidth, leastHeight), a.width)
	}
	header, c := a.content.header(a.width), newCanvas(&a.theme, a.body())
	a.content.pane().draw(c)
	frame := strings.Join(slices.Concat(
		[]string{fit(header[0], a.width), fit(header[1], a.width), a.titledRule("", a.width)},
		c.lines,
		[]string{a.titledRule(cmp.Or(a.status, a.content.activity()), a.width), fit(a.hints(a.bindings(), a.focused().typing() != nil, a.width), a.width)},
	), "\n")
	if d := a.dialog(); d != nil {
		area := a.dialogArea(d)
		inner := newCanvas(&a.theme, area)
		d.draw(inner)
		box := a.box.Render(strings.Join(append([]string{fit(" "+a.accent(d.title()), area.width)}, inner.lines...), "\n"))
		// All but the footer, which shows the dialog's keys, fades behind it.
		footer := strings.LastIndexByte(frame, '\n')
		frame = lipgloss.NewCompositor(lipgloss.NewLayer(a.border(ansi.Strip(frame[:footer]))+frame[footer:]), lipgloss.NewLayer(box).X(area.x-2).Y(area.y-2).Z(1)).Render()
	}
	return frame
}
