package widget_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/dev/uitest"
	"robotscope/internal/present/term"
	"robotscope/robots"
	"robotscope/ui/widget"
)

// page is a screen with one list, whose rows are numbers.
type page struct {
	widget.DetailList
	screen *widget.Screen
	rows   widget.Rows
	keys   []widget.Binding
	drawn  int // rows
}

// content puts a pane into a frame.
type content struct{ pane widget.Pane }

func (content) Start() tea.Cmd                    { return nil }
func (content) Follow() tea.Cmd                   { return nil }
func (content) Title() string                     { return "test" }
func (content) Header(int) [2]string              { return [2]string{} }
func (content) Activity() string                  { return "" }
func (content) ClickHeader(_, _, _ int) tea.Cmd   { return nil }
func (c content) Pane() widget.Pane               { return c.pane }
func (content) Bindings() []widget.Binding        { return nil }
func (content) Leave(next widget.Outcome) tea.Cmd { return next() }

func (p *page) Arrange(area widget.Rect)   { p.Show(area, p.rows) }
func (p *page) Bindings() []widget.Binding { return p.Keys(p.keys...) }

func showRows(t *testing.T, count int) (*page, *uitest.Driver) {
	p := &page{screen: widget.NewScreen(t.Context(), widget.Look{Background: widget.Dark})}
	p.rows = widget.Rows{
		Heading: []string{"Numbers"}, Count: count, Split: widget.ByWidth(4),
		Row: func(i, _ int) string {
			p.drawn++
			return fmt.Sprintf("row %d.", i)
		},
		Details: func(widget.Rect) []string {
			return append([]string{fmt.Sprintf("about %d.", p.List.Cursor)}, strings.Fields("a b c d e last")...)
		},
	}
	return p, uitest.Drive(t, &widget.Frame{Screen: p.screen, Content: content{p}})
}

func TestDetailsFollowTheSelectionAndScroll(t *testing.T) {
	_, d := showRows(t, 100)
	d.Shows("Numbers", "▌row 0.", "about 0.", "!last", "J more").Press("J J").Shows("last", "!about 0.")
	d.Press("j").Shows("▌row 1.", "about 1.").Press("G").Shows("▌row 99.", "!row 0.")
	d.Resize(120, 30).Shows("│ about 99.", "last", "!J more")
}

func TestOnlyVisibleRowsAreDrawn(t *testing.T) {
	p, d := showRows(t, 10_000_000)
	if d.Press("G k").Shows("▌row 9999998."); p.drawn > d.Height {
		t.Errorf("%d rows were drawn", p.drawn)
	}
}

func TestTheSelectionPassesOverHeadings(t *testing.T) {
	p, d := showRows(t, 7)
	p.rows.Skips = func(i int) bool { return i%3 == 0 }
	d.Press("g").Shows("▌row 1.").Press("j j").Shows("▌row 4.").Press("k").Shows("▌row 2.").Press("G").Shows("▌row 5.")
}

func TestAnEmptyListSaysWhy(t *testing.T) {
	p, d := showRows(t, 0)
	p.rows.Empty = func(int) []string { return []string{"Nothing here."} }
	d.Press("j G").Shows("Nothing here.", "!row")
}

func TestAClickSelectsAndASecondOpens(t *testing.T) {
	p, d := showRows(t, 100)
	p.keys = []widget.Binding{widget.Act("enter", "", "open", func() { p.screen.Say(term.Good, "opened") })}
	click := tea.MouseClickMsg{X: 3, Y: p.List.Y + 2, Button: tea.MouseLeft}
	d.Send(click)
	d.Shows("▌row 2.", "!opened").Send(click)
	d.Shows("opened").Send(tea.MouseWheelMsg{X: 3, Y: p.List.Y, Button: tea.MouseWheelDown})
	d.Shows("▌row 5.")
}

func TestEverySplitStaysInsideItsArea(t *testing.T) {
	for _, split := range []widget.Split{widget.Below(5), widget.After(3, 5), widget.ByWidth(5), widget.ByNeed(5, 90)} {
		p, d := showRows(t, 50)
		p.rows.Split = split
		for width := 40; width < 200; width += 13 {
			for height := 12; height < 60; height += 7 {
				d.Resize(width, height).Shows("▌row 0.", "about 0.").CheckFrame("a split")
			}
		}
	}
}

func TestAFieldTakesLettersAndAKeySaysWhyItCannotWork(t *testing.T) {
	p, d := showRows(t, 3)
	p.Query = widget.NewField("")
	p.keys = []widget.Binding{
		widget.Act("/", "", "type", func() { p.IsTyping = true }),
		widget.Act("x", "export", "export", nil).Needs(false, "There is nothing to export."),
	}
	d.Shows("!x export").Press("x").Shows("nothing to export").Press("z").Shows("does nothing here")
	if d.Press("/").Write("q中j"); d.HasQuit || p.Query.Value() != "q中j" || p.List.Cursor != 0 {
		t.Errorf("the field holds %q", p.Query.Value())
	}
}

func TestThePaletteIsTranslatedAndRunsAnActionAsItIsNow(t *testing.T) {
	p, d := showRows(t, 1)
	p.screen.Translate = strings.ToUpper
	rare := widget.Offer("polish the rows", widget.Then(func() { p.screen.Say(term.Good, "polished") }))
	p.keys = []widget.Binding{rare}
	d.Shows("q QUIT").Press("?").Shows("ACTIONS", "▌POLISH THE ROWS", "A PAGE DOWN").Press("enter").Shows("POLISHED")
	d.Press(":").Write("row pol").Shows("!A PAGE DOWN")
	p.keys = []widget.Binding{rare.Needs(false, "too late")}
	d.Press("enter").Shows("TOO LATE", "!POLISHED")
}

func TestAPickerNarrowsAndChooses(t *testing.T) {
	p, d := showRows(t, 0)
	var chosen string
	widget.Pick(p.screen, widget.Picker[string]{
		Heading: "Fruit", DetailLines: 2,
		Find: func(query string) ([]string, int) {
			lacksQuery := func(name string) bool { return !strings.Contains(name, query) }
			return slices.DeleteFunc([]string{"apple", "pear", "plum"}, lacksQuery), 0
		},
		Row:      func(name string, _ int) string { return name },
		Describe: func(name string, _ int) []string { return []string{"a ripe " + name} },
		Choose: func(name string) tea.Cmd {
			chosen = name
			return nil
		},
	})
	d.Write("lx").Shows("!plum").Press("enter backspace down").Shows("Fruit", "!pear", "a ripe plum")
	if d.Press("enter").Shows("!Fruit"); chosen != "plum" {
		t.Errorf("chose %q", chosen)
	}
}

func TestAPromptAsksBeforeItOverwritesAndComesBackAfterAFailure(t *testing.T) {
	p, d := showRows(t, 0)
	failures := []error{errors.New("the disk is full"), nil}
	p.screen.AskToSave(widget.SavePrompt{
		Heading: "Save it", Name: t.TempDir(), Check: func(string) error { return nil },
		Save: func(string) (err error) {
			err, failures = failures[0], failures[1:]
			return err
		},
	})
	d.Press("enter").WaitFor("The file exists").Press("n").Shows("Save it")
	d.Press("enter").WaitFor("The file exists").Press("y").WaitFor("the disk is full").Shows("Save it")
	d.Press("enter").WaitFor("The file exists").Press("y").WaitFor("Saved").Shows("!Save it")
}

func TestANewChoiceCancelsAJobAndNewDataWaits(t *testing.T) {
	var job widget.Job[string, int, string]
	follow := func(choice string, data int) tea.Cmd {
		return job.Follow(t.Context(), choice, data, func(ctx context.Context) (string, error) {
			return fmt.Sprint(choice, data), ctx.Err()
		})
	}
	finish := func(cmd tea.Cmd, want string) {
		t.Helper()
		if cmd().(widget.Outcome)(); job.Result != want {
			t.Fatalf("the result is %q, not %q", job.Result, want)
		}
	}
	first := follow("a", 1)
	if follow("a", 2) != nil {
		t.Fatal("new data did not wait")
	}
	finish(first, "a1")
	overtaken, chosen := follow("a", 2), follow("b", 2)
	finish(overtaken, "a1")
	finish(chosen, "b2")
	if follow("b", 2) != nil || job.Running() {
		t.Error("a result that is not stale is worked out again")
	}
	job.Stop()
	finish(follow("b", 2), "b2")
}

func TestALateResultOfATaskIsDropped(t *testing.T) {
	var task widget.Task
	var results []int
	start := func(n int) tea.Msg {
		work := func(context.Context) widget.Outcome { return widget.Then(func() { results = append(results, n) }) }
		return task.Start(t.Context(), work)()
	}
	for _, msg := range []tea.Msg{start(1), start(2)} {
		msg.(widget.Outcome)()
	}
	if !slices.Equal(results, []int{2}) {
		t.Errorf("got %v", results)
	}
}

// editing is a pane with an editor.
type editing struct{ widget.Editor }

func (e *editing) Arrange(area widget.Rect) { e.Place(area, e.File) }
func (e *editing) Typing() *widget.Field    { return e.Input }
func (e *editing) Lists() []*widget.List    { return []*widget.List{&e.List} }

func (e *editing) Draw(c *widget.Canvas) {
	e.List.Draw(c, true, func(i, width int) string { return e.Row(c.Theme, e.File, i, " ", true, width) })
}

func TestTheEditorKeepsOtherLinesAndUndoesEachStep(t *testing.T) {
	const original = "abcd\r\n\tAllow: /\xff\r\n"
	screen := widget.NewScreen(t.Context(), widget.Look{Background: widget.Dark})
	e := &editing{widget.Editor{Screen: screen, File: robots.Parse([]byte(original)), Flowing: true}}
	e.Changed = func(func() *robots.File) tea.Cmd { return nil }
	d := uitest.Drive(t, &widget.Frame{Screen: screen, Content: content{e}})
	for _, step := range []struct{ keys, start string }{
		{"e left left enter x esc", "ab\r\nxcd"}, {"e home backspace - esc", "ab-xcd"}, {"? c o m enter", "# ab-xcd"},
		{"u u u u u", "abcd"}, {"? r e d o enter", "ab\r\ncd"},
	} {
		want := step.start + strings.TrimPrefix(original, "abcd")
		if d.Press(step.keys); e.File.String() != want {
			t.Fatalf("after %s: got %q, want %q", step.keys, e.File, want)
		}
	}
}
