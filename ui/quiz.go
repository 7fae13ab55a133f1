package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/learn"
	"robotscope/internal/report"
	"robotscope/internal/site"
	"robotscope/internal/text"
)

// quiz is a lesson that asks for predictions, and then shows what the engine says.
type quiz struct {
	passive
	app      *app
	lesson   *learn.Lesson
	answers  []learn.Answer
	asking   task
	question int
	guesses  map[int]bool
	hinted   bool

	intro, files, panel pager
}

func (q *quiz) start() tea.Cmd {
	lesson := q.lesson
	return q.asking.start(q.app.ctx, func(ctx context.Context) outcome {
		answers, err := lesson.Answers(ctx)
		return then(func() {
			if q.answers = answers; err != nil {
				q.app.say(q.app.Bad, "%v", err)
			}
		})
	})
}

func (q *quiz) isRight(i int) bool {
	guess, guessed := q.guesses[i]
	return guessed && guess == q.answers[i].Yes
}

func (q *quiz) passed() bool {
	for i := range q.lesson.Questions {
		if !q.isRight(i) {
			return false
		}
	}
	return true
}

func (q *quiz) lists() []*list { return []*list{&q.intro.list, &q.files.list, &q.panel.list} }

func (q *quiz) bindings() []binding {
	_, guessed := q.guesses[q.question]
	isLast := q.question == len(q.lesson.Questions)-1
	guess := func(yes bool) func() { return func() { q.guesses[q.question], q.hinted = yes, false } }
	return slices.Concat(
		onlyWhen(!guessed && q.answers != nil,
			act("y", "yes", "predict yes", guess(true)),
			act("n", "no", "predict no", guess(false)),
			act("ctrl+g", "hint", "show the hint", func() { q.hinted = !q.hinted })),
		[]binding{
			act("enter right l", "next question", "next question", func() { q.question++ }).when(guessed && !isLast),
			act("left h", "", "previous question", func() { q.question-- }).when(q.question > 0),
			act("r", "again", "start the questions again", func() {
				q.question = 0
				clear(q.guesses)
			}).when(len(q.guesses) == len(q.lesson.Questions)),
		},
		onlyWhen(q.files.count > q.files.height, q.files.bindings("more files")...))
}

func (q *quiz) arrange(area rect) {
	intro := prose(q.lesson.Text, area.textWidth())
	top, area := area.cutTop(min(len(intro), area.height/4), 1)
	widest := 0
	for _, file := range q.lesson.Files {
		for line := range strings.SplitSeq(file.Heading()+"\n"+file.Content, "\n") {
			widest = max(widest, ansi.StringWidth(line))
		}
	}
	left, right := area.cutLeft(min(area.width*3/5, widest+2))
	q.intro.show(top, intro)
	var files []string
	for i, file := range q.lesson.Files {
		if i > 0 {
			files = append(files, "")
		}
		for line := range strings.SplitSeq(file.Heading(), "\n") {
			files = append(files, q.app.Info(text.Safe(line)))
		}
		for line := range strings.Lines(file.Content) {
			files = append(files, report.Wrap(text.Safe(strings.TrimSuffix(line, "\n")), left.textWidth())...)
		}
	}
	if len(files) > left.height { // seeing all the files matters more than the gaps between them
		files = slices.DeleteFunc(files, func(line string) bool { return line == "" })
	}
	q.files.show(left, files)
	q.panel.show(right, q.panelLines(right.textWidth()))
}

func (q *quiz) panelLines(width int) []string {
	t, question := &q.app.theme, q.lesson.Questions[q.question]
	score := make([]string, len(q.lesson.Questions))
	for i := range score {
		if _, guessed := q.guesses[i]; !guessed {
			score[i] = t.Muted("·")
		} else if q.isRight(i) {
			score[i] = t.Sign(site.Yes)
		} else {
			score[i] = t.Sign(site.No)
		}
	}
	lines := []string{spread(t.accent(fmt.Sprintf("Question %d", q.question+1)), strings.Join(score, " "), width)}
	lines = append(append(lines, report.Painted(t.Strong, shown(question.String()), width)...), "")
	if _, guessed := q.guesses[q.question]; !guessed {
		if q.hinted {
			return append(lines, hintLines(t, q.lesson, width)...)
		}
		return append(lines, report.Painted(t.Muted, text.Safe(q.lesson.Task)+" Press y or n.", width)...)
	}
	answer := q.answers[q.question]
	outcome := t.Bad("✗ The answer is " + strings.ToLower(answer.Word()) + ".")
	if q.isRight(q.question) {
		outcome = t.Good("✓ Right: " + strings.ToLower(answer.Word()) + ".")
	}
	lines = slices.Concat(lines, []string{outcome}, report.Wrap(shown(answer.Why), width))
	if question.Remark != "" {
		lines = append(lines, report.Painted(t.Info, text.Safe(question.Remark), width)...)
	}
	if q.passed() {
		return append(lines, report.Painted(t.Good, "Passed. Tab opens the next lesson.", width)...)
	}
	if len(q.guesses) == len(q.answers) {
		return append(lines, report.Painted(t.Warning, "Not passed yet. Press r to try again.", width)...)
	}
	return lines
}

func (q *quiz) draw(c *canvas) {
	q.intro.draw(c)
	c.rule(rect{0, q.files.y, c.area.width, 1}, c.Muted("What the servers hold"))
	q.files.draw(c)
	c.divide(q.panel.rect, "")
	q.panel.draw(c)
}
