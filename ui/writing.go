package ui

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/learn"
	"robotscope/internal/report"
	"robotscope/internal/site"
	"robotscope/internal/text"
	"robotscope/robots"
)

// writing is a lesson that asks for a robots.txt, marked on each keystroke.
type writing struct {
	app      *app
	lesson   *learn.Lesson
	solution *robots.File
	editor   editor
	aid      aid

	marking task
	marked  *robots.File // nil until the first marking is in
	faults  []string

	intro, verdict pager
	trials         pager
}

// aid is how much help is on show.
type aid uint8

const (
	noAid aid = iota
	withHint
	withSolution
)

func newWriting(a *app, lesson *learn.Lesson) *writing {
	w := &writing{app: a, lesson: lesson, solution: robots.Parse([]byte(lesson.Solution))}
	w.editor = editor{app: a, file: robots.Parse([]byte(lesson.Start)), changed: w.mark, flowing: true}
	return w
}

func (w *writing) start() tea.Cmd {
	file := w.editor.file
	return tea.Batch(w.editor.goTo(version{file, max(file.Len()-1, 0)}), w.editor.edit())
}

func (w *writing) mark(current func() *robots.File) tea.Cmd {
	lesson := w.lesson
	return w.marking.start(w.app.ctx, func(ctx context.Context) outcome {
		file := current()
		faults, err := lesson.Mark(ctx, file.String())
		if err != nil {
			return nil
		}
		return then(func() { w.marked, w.faults = file, faults })
	})
}

func (w *writing) passed() bool   { return w.marked != nil && w.faults == nil }
func (w *writing) typing() *field { return w.editor.input }

func (w *writing) lists() []*list {
	return []*list{&w.editor.list, &w.intro.list, &w.trials.list, &w.verdict.list}
}

func (w *writing) bindings() []binding {
	idle := w.editor.input == nil
	hint := [...]string{noAid: "hint", withHint: "solution", withSolution: "hide solution"}[w.aid]
	return slices.Concat(
		[]binding{act("ctrl+g", hint, "show the hint, then the solution", func() { w.aid = (w.aid + 1) % (withSolution + 1) })},
		onlyWhen(idle, append(w.editor.list.bindings(""), bind("enter", "type", "type in the line", w.editor.edit))...),
		w.editor.bindings(), w.intro.asDetail())
}

func taskLines(t *theme, lesson *learn.Lesson, width int) []string {
	return report.Hang(t.accent("Task  "), report.Painted(t.Strong, text.Safe(lesson.Task), min(width, 100)-6))
}

func (w *writing) arrange(area rect) {
	t := &w.app.theme
	intro := slices.Concat(prose(w.lesson.Text, area.textWidth()), taskLines(t, w.lesson, area.textWidth()))
	top, area := area.cutTop(min(len(intro), area.height/3), 1)
	area, bottom := area.cutTop(min(area.height-3, max(w.editor.file.Len()+3, 12)), 1)
	left, right := area.cutLeft(min(area.width*9/20, 50))
	w.intro.show(top, intro)
	w.editor.place(left, w.editor.file)
	w.trials.show(right, w.table(right.textWidth()))
	w.verdict.show(bottom, w.judgement(bottom.textWidth()))
}

// table shows what each trial should give, and whether it does; or the solution.
func (w *writing) table(width int) (lines []string) {
	t := &w.app.theme
	if w.aid == withSolution {
		var plain editor
		lines = []string{t.Muted("One solution")}
		for i := range w.solution.Len() {
			lines = append(lines, plain.row(t, w.solution, i, "", true))
		}
		return lines
	}
	lines = []string{spread(t.Muted("  Crawler and path"), t.Muted("should be"), width)}
	for _, trial := range w.lesson.Trials {
		want, sign, word := w.solution.Compile(trial.Agent).Match(trial.Path).Allowed, t.Sign(site.No), "blocked"
		if w.marked != nil && w.marked.Compile(trial.Agent).Match(trial.Path).Allowed == want {
			sign = t.Sign(site.Yes)
		}
		if want {
			word = "allowed"
		}
		lines = append(lines, spread(sign+" "+t.Muted(text.Safe(trial.Agent.Token))+" "+shown(trial.Path), word, width))
	}
	return lines
}

func (w *writing) judgement(width int) []string {
	t := &w.app.theme
	switch {
	case w.marked == nil:
		return nil
	case w.passed():
		return report.Hang(t.Sign(site.Yes)+" ", report.Painted(t.Good, "Passed: your file does what the task asks, for every crawler and every possible URL.", width-2))
	case w.aid != noAid:
		return hintLines(t, w.lesson, width)
	default:
		return report.Hang(t.Sign(site.No)+" ", report.Wrap(shown(w.faults[0]), width-2))
	}
}

func hintLines(t *theme, lesson *learn.Lesson, width int) []string {
	return report.Hang(t.Info("Hint  "), prose(cmp.Or(lesson.Hint, "This lesson has none."), width-6))
}

func (w *writing) draw(c *canvas) {
	w.intro.draw(c)
	e := &w.editor
	c.rule(rect{0, e.list.y, c.area.width, 1}, c.Muted("robots.txt"))
	e.list.draw(c, true, func(i, _ int) string { return e.row(c.theme, e.file, i, " ", true) })
	c.divide(w.trials.rect, "")
	w.trials.draw(c)
	c.divide(w.verdict.rect, "")
	w.verdict.draw(c)
}
