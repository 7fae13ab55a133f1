package widget

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/base/text"
	"robotscope/internal/present/term"
	"robotscope/robots"
)

// Editor changes a robots.txt one line at a time, so that every other line keeps
// its bytes.
type Editor struct {
	Screen     *Screen
	Ctx        context.Context // ends when the file is put away
	File       *robots.File
	List       List
	undo, redo []Version
	// Changed is told of every change, even within a line. Its argument may be
	// slow for a large file, and is safe to call in the background.
	Changed func(current func() *robots.File) tea.Cmd
	// Flowing makes enter open the next line and esc keep the text, for writing a whole file.
	Flowing bool
	// Rescuer, if set, returns a function that keeps what an outside editor saved, even if the program is ending.
	Rescuer func() func(*robots.File)

	Input    *Field  // the line being typed, or nil
	before   Version // to go back to if the typing is dropped
	typed    bool
	adding   bool // the line is new, so enter starts another
	typingAt int
}

// Version is a file, and the row that is selected in it.
type Version struct {
	File   *robots.File
	Cursor int
}

const mostUndos = 200

// Line is the number of the selected line, or 0 in an empty file.
func (e *Editor) Line() int { return min(e.List.Cursor+1, e.File.Len()) }

func (e *Editor) now() Version { return Version{e.File, e.List.Cursor} }

// GoTo shows a version, and leaves no step to undo.
func (e *Editor) GoTo(v Version) tea.Cmd {
	e.File = v.File
	e.List.JumpTo(v.Cursor)
	return e.Changed(func() *robots.File { return v.File })
}

// Remember adds a version that undo can go back to.
func (e *Editor) Remember(v Version) {
	e.undo, e.redo = append(e.undo[max(len(e.undo)-mostUndos, 0):], v), nil
}

// Apply makes a change that can be undone, and selects a line.
func (e *Editor) Apply(file *robots.File, line int) tea.Cmd {
	if file.String() == e.File.String() {
		return nil
	}
	e.Remember(e.now())
	return e.GoTo(Version{file, max(line-1, 0)})
}

// Replace is Apply for a change from elsewhere, which may come while a line is being typed.
func (e *Editor) Replace(file *robots.File, line int) tea.Cmd {
	return tea.Batch(e.Finish(), e.Apply(file, line))
}

// HasTyped reports whether the line that is being typed has a change that File lacks.
func (e *Editor) HasTyped() bool { return e.Input != nil && e.typed }

// Current returns a function that makes the file with the line being typed. It is safe to call in the background.
func (e *Editor) Current() func() *robots.File {
	file := e.File
	if !e.HasTyped() {
		return func() *robots.File { return file }
	}
	line, content := e.Line(), e.Input.Value()
	return func() *robots.File { return file.Replace(line, content) }
}

func (e *Editor) step(from, to *[]Version) func() tea.Cmd {
	return func() tea.Cmd {
		v := (*from)[len(*from)-1]
		*from, *to = (*from)[:len(*from)-1], append(*to, e.now())
		return e.GoTo(v)
	}
}

// UndoKeys undo and redo.
func (e *Editor) UndoKeys() []Binding {
	return []Binding{
		Bind("u", "undo", "undo", e.step(&e.undo, &e.redo)).Needs(len(e.undo) > 0, "There is nothing to undo."),
		Offer("redo", e.step(&e.redo, &e.undo)).Needs(len(e.redo) > 0, "There is nothing to redo."),
	}
}

// CommentOut names an action that suits only a robots.txt.
const CommentOut = "comment the line out, or in again"

// Bindings are the keys for editing, without those for moving.
func (e *Editor) Bindings() []Binding {
	return append(e.LineKeys(), OnlyWhen(e.Input == nil, e.UndoKeys()...)...)
}

// LineKeys are those that change a line.
func (e *Editor) LineKeys() []Binding {
	const noLine = "The file has no lines yet. Press n to add one."
	remove := func() tea.Cmd { return e.Apply(e.File.Replace(e.Line()), e.Line()) }
	idle := []Binding{
		Bind("e", "edit", "edit the line", e.Edit),
		Bind("n", "new line", "add a line below", e.add),
		Bind("d", "delete", "delete the line", remove).Needs(e.File.Len() > 0, noLine),
		Offer(CommentOut, e.toggleComment).Needs(e.File.Len() > 0, noLine),
		Offer("edit the file in your own editor", e.editOutside),
	}
	return slices.Concat(OnlyWhen(e.Input == nil, idle...), OnlyWhen(e.Input != nil, e.typingBindings()...))
}

func (e *Editor) typingBindings() []Binding {
	if !e.Flowing {
		return []Binding{
			Bind("enter", "next line", "in a new line: start the next one", e.nextLine).When(e.adding),
			Bind("esc", "done", "in a new line: stop typing", e.Finish).When(e.adding),
			Bind("enter", "keep", "in an edited line: keep it", e.keep).When(!e.adding),
			Bind("esc", "cancel", "in an edited line: cancel the change", e.drop).When(!e.adding),
		}
	}
	atStart := e.Input != nil && e.Input.input.Position() == 0
	isEmpty := e.Input != nil && e.Input.Value() == ""
	return []Binding{
		Bind("enter", "next line", "while typing: start a new line", e.breakLine),
		Bind("down", "line", "while typing: edit the line below", e.flowTo(1)),
		Bind("up", "", "while typing: edit the line above", e.flowTo(-1)),
		Bind("backspace", "", "while typing: remove the line, if it is empty", e.joinUp).
			When(atStart && (e.Line() > 1 || isEmpty && e.File.Len() > 1)),
		Bind("esc", "stop typing", "stop typing", e.keep),
	}
}

func (e *Editor) toggleComment() tea.Cmd {
	line := e.File.Line(e.Line())
	toggled := "# " + line.Text
	if line.Kind == robots.Comment {
		toggled = strings.TrimPrefix(strings.Replace(line.Text, "#", "", 1), " ")
	}
	return e.Apply(e.File.Replace(line.Number, toggled), line.Number)
}

const unfitLine = "This line holds bytes that the field would lose. Press ? and choose your own editor."

// Edit starts typing in the selected line.
func (e *Editor) Edit() tea.Cmd {
	if e.File.Len() == 0 {
		return e.add()
	}
	content := strings.ReplaceAll(e.File.Line(e.Line()).Text, "\t", " ")
	if len(content) > robots.MaxLineLength || text.Safe(content) != content {
		e.Screen.Say(term.Doubtful, unfitLine)
		return nil
	}
	e.startTyping(e.now(), content)
	if directive, _, commented := strings.Cut(content, "#"); commented && strings.TrimSpace(directive) != "" {
		e.Input.input.SetCursor(utf8.RuneCountInString(strings.TrimRight(directive, " ")))
	}
	return nil
}

func (e *Editor) add() tea.Cmd {
	before, below := e.now(), e.Line()
	cmd := e.GoTo(Version{e.File.Insert(below, ""), below})
	if e.File.Len() == before.File.Len() { // an empty line ending in LF merged with a lone CR above it
		cmd = e.GoTo(Version{before.File.Insert(below, " "), below})
	}
	e.startTyping(before, "")
	e.adding = true
	return cmd
}

func (e *Editor) startTyping(before Version, content string) {
	e.Input = NewField(content)
	e.before, e.typingAt = before, e.List.Cursor
	e.typed, e.adding = false, false
	e.Input.Changed = func() tea.Cmd {
		e.typed = true
		return e.Changed(e.Current())
	}
	e.Input.pasteLines = e.pasteInLine
}

// pastedLines splits pasted text at any kind of line end.
func pastedLines(pasted string) []string {
	pasted = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(pasted)
	return strings.Split(strings.TrimSuffix(pasted, "\n"), "\n")
}

// pasteInLine puts several lines at the cursor, and goes on typing in the last.
func (e *Editor) pasteInLine(pasted string) tea.Cmd {
	before, after := e.Input.halves()
	lines := pastedLines(pasted)
	lines[0] = before + lines[0]
	lines[len(lines)-1] += after
	e.File = e.File.Replace(e.Line(), lines...)
	e.typed = false
	e.List.Cursor += len(lines) - 1

	wasAdding := e.adding
	kept := e.keep()
	if wasAdding && !e.Flowing && strings.ContainsAny(pasted[len(pasted)-1:], "\r\n") {
		return tea.Batch(kept, e.add())
	}
	resumed := e.Edit()
	e.adding = wasAdding
	return tea.Batch(kept, resumed)
}

// PasteBelow puts pasted text below the selected line, as one change.
func (e *Editor) PasteBelow(pasted string) tea.Cmd {
	lines := pastedLines(pasted)
	return e.Apply(e.File.Insert(e.Line(), lines...), e.Line()+len(lines))
}

// Finish ends the typing, if there is any, and leaves no new line that is still empty.
func (e *Editor) Finish() tea.Cmd {
	if e.Input != nil && e.adding && e.Input.Value() == "" {
		return e.drop()
	}
	return e.keep()
}

// keep ends the typing, if there is any.
func (e *Editor) keep() tea.Cmd {
	if e.Input == nil {
		return nil
	}
	v := e.now()
	if e.typed {
		v.File = e.File.Replace(e.Line(), e.Input.Value())
	}
	if v.File.String() == e.before.File.String() {
		return e.drop()
	}
	e.Input = nil
	e.Remember(e.before)
	return e.GoTo(v)
}

func (e *Editor) drop() tea.Cmd {
	e.Input = nil
	return e.GoTo(e.before)
}

func (e *Editor) flowTo(lines int) func() tea.Cmd {
	return func() tea.Cmd {
		cmd := e.keep()
		e.List.Cursor = max(min(e.List.Cursor+lines, e.File.Len()-1), 0)
		return tea.Batch(cmd, e.Edit())
	}
}

func (e *Editor) nextLine() tea.Cmd { return tea.Batch(e.keep(), e.add()) }

// breakLine moves what follows the cursor to a new line. A comment stays with its rule.
func (e *Editor) breakLine() tea.Cmd {
	before, after := e.Input.halves()
	if strings.TrimSpace(after) == "" || before != "" && strings.HasPrefix(strings.TrimSpace(after), "#") {
		return e.nextLine()
	}
	line := e.Line()
	return e.retype(e.File.Replace(line, before, after), line+1, 0)
}

// joinUp adds the line to the end of the one above. An empty first line is removed.
func (e *Editor) joinUp() tea.Cmd {
	line := e.Line()
	if line == 1 {
		return e.retype(e.File.Replace(line), line, 0)
	}
	above := e.File.Line(line - 1).Text
	joined := e.File.Replace(line).Replace(line-1, above+e.Input.Value())
	return e.retype(joined, line-1, utf8.RuneCountInString(above))
}

// retype ends the typing with a new file, and goes on typing at a place in it.
func (e *Editor) retype(file *robots.File, line, column int) tea.Cmd {
	e.File, e.typed = file, false
	kept := e.keep()
	e.List.Cursor = line - 1
	resumed := e.Edit()
	if e.Input != nil {
		e.Input.input.SetCursor(column)
	}
	return tea.Batch(kept, resumed)
}
