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
	slips   []robots.Record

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
		slips := learn.Slips(file)
		return then(func() { w.marked, w.faults, w.slips = file, faults, slips })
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
		[]binding{act("ctrl+g", hint, "show the hint, then the solution", func() { w.aid = (w.aid + 1) % (withSolution + 1) }).when(!w.passed() || w.aid != noAid)},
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
	area, bottom := area.cutTop(min(area.height-4, max(w.editor.file.Len()+3, 12)), 1)
	left, right := area.cutLeft(min(area.width/2, 56))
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
	// Where one crawler has every row, naming it once leaves room for the paths.
	trials, heading := w.lesson.Trials, "Crawler and path"
	several := slices.ContainsFunc(trials, func(trial learn.Trial) bool { return trial.Agent.Token != trials[0].Agent.Token })
	if len(trials) > 0 && !several {
		heading = "For " + text.Safe(trials[0].Agent.Token)
	}
	lines = []string{spread(t.Muted("  "+heading), t.Muted("should be"), width)}
	for _, trial := range trials {
		want, sign, who := w.solution.Compile(trial.Agent).Match(trial.Path).Allowed, t.Sign(site.No), " "
		if w.marked != nil && w.marked.Compile(trial.Agent).Match(trial.Path).Allowed == want {
			sign = t.Sign(site.Yes)
		}
		if several {
			who += t.Muted(text.Safe(trial.Agent.Token)) + " "
		}
		lines = append(lines, spread(sign+who+shown(trial.Path), report.VerdictWord(want), width))
	}
	if w.aid == withHint {
		lines = append(lines, hintLines(t, w.lesson, width)...)
	}
	return lines
}

// slipAt finds the slip on a line, or with 0 on any. A line that is half typed has none yet.
func (w *writing) slipAt(line int) int {
	return slices.IndexFunc(w.slips, func(slip robots.Record) bool {
		return (line == 0 || slip.Line == line) && (w.editor.input == nil || slip.Line != w.editor.line() || w.passed())
	})
}

func (w *writing) judgement(width int) []string {
	if w.marked == nil {
		return nil
	}
	t := &w.app.theme
	lines := report.Hang(t.Sign(site.Yes)+" ", report.Painted(t.Good, "Passed, for every crawler and every possible URL. Tab opens the next lesson.", width-2))
	if !w.passed() {
		lines = report.Hang(t.Sign(site.No)+" ", report.Wrap(shown(w.faults[0]), width-2))
	}
	if i := w.slipAt(0); i >= 0 {
		lines = append(lines, report.Hang(t.Warning("! "), report.Painted(t.Warning, shown(w.slips[i].Value), width-2))...)
	}
	return lines
}

func hintLines(t *theme, lesson *learn.Lesson, width int) []string {
	return report.Painted(t.Info, "Hint: "+text.Safe(cmp.Or(lesson.Hint, "this lesson has none.")), width)
}

func (w *writing) draw(c *canvas) {
	w.intro.draw(c)
	e := &w.editor
	c.rule(rect{0, e.list.y, c.area.width, 1}, c.Muted("robots.txt"))
	e.list.draw(c, true, func(i, _ int) string {
		if w.slipAt(i+1) >= 0 {
			return e.row(c.theme, e.file, i, c.Warning("!"), true)
		}
		return e.row(c.theme, e.file, i, " ", true)
	})
	c.divide(w.trials.rect, "")
	w.trials.draw(c)
	c.divide(w.verdict.rect, "")
	w.verdict.draw(c)
}
