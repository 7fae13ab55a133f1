package widget

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/base/text"
)

// Field is one line of typed text. textinput does the editing; the drawing is
// done here, so that the real cursor is right after wide letters and scrolling.
type Field struct {
	input      textinput.Model
	area       Rect
	Changed    func() tea.Cmd       // called after each change, if set
	pasteLines func(string) tea.Cmd // if set, it takes over a paste that has a line end
	// SharesKeys lets the tab numbers and ? work while the field is empty, or its text is selected.
	SharesKeys bool
	isSelected bool
}

// NewField makes a field with the cursor after its text.
func NewField(value string) *Field {
	f := &Field{input: textinput.New()}
	f.input.SetVirtualCursor(false)
	f.input.KeyMap.Paste.SetEnabled(false) // the terminal pastes; no clipboard program is run
	f.input.Focus()
	f.Set(value)
	return f
}

// Value is the text.
func (f *Field) Value() string { return f.input.Value() }

// Set replaces the text, without a call of Changed.
func (f *Field) Set(value string) {
	f.input.SetValue(value)
	f.input.CursorEnd()
	f.isSelected = false
}

// Select makes the next text that is typed or pasted replace all that is there.
func (f *Field) Select() { f.isSelected = true }

func (f *Field) update(msg tea.Msg) tea.Cmd {
	if pasted, ok := msg.(tea.PasteMsg); ok && f.pasteLines != nil && strings.ContainsAny(pasted.Content, "\r\n") {
		return f.pasteLines(pasted.Content)
	}
	before := f.Value()
	if key, isKey := msg.(tea.KeyPressMsg); f.isSelected && (!isKey || key.Text != "") {
		f.Set("")
	}
	f.isSelected = false
	f.input, _ = f.input.Update(msg)
	if f.Changed == nil || f.Value() == before {
		return nil
	}
	return f.Changed()
}

// halves gives the text before the cursor and after it.
func (f *Field) halves() (before, after string) {
	runes, at := []rune(f.Value()), f.input.Position()
	return string(runes[:at]), string(runes[at:])
}

// window gives the part of the text around the cursor, and the cursor's column in it.
func (f *Field) window() (visible string, column int) {
	before, after := f.halves()
	before, after = text.Safe(before), text.Safe(after)
	if over := ansi.StringWidth(before) - f.area.Width + 1; over > 0 {
		before = ansi.TruncateLeft(before, over+2, "…")
	}
	return before + after, ansi.StringWidth(before)
}

// View is the visible part of the text, or else the placeholder.
func (f *Field) View(t *Theme, placeholder string) string {
	if f.Value() == "" {
		return t.Muted(placeholder)
	}
	visible, _ := f.window()
	if f.isSelected {
		return t.selected(visible)
	}
	return visible
}

func (f *Field) cursor() *tea.Cursor {
	_, column := f.window()
	cursor := tea.NewCursor(f.area.X+column, f.area.Y)
	cursor.Shape = tea.CursorBar
	return cursor
}

// Place places the field on a rect's first line, behind a label that wide.
func (f *Field) Place(r Rect, label, reserved int) {
	f.area = Rect{r.X + 1 + label, r.Y, max(r.TextWidth()-label-reserved, 1), 1}
}

// Line places the field on a rect's first line, between a label and a remark, and returns that line.
func (f *Field) Line(t *Theme, r Rect, label, placeholder, remark string) string {
	f.Place(r, ansi.StringWidth(label), ansi.StringWidth(remark)+min(len(remark), 1))
	return Spread(label+f.View(t, placeholder), remark, r.TextWidth())
}
