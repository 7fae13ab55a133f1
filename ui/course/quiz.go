package course

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/course/learn"
	"robotscope/internal/present/term"
	"robotscope/ui/widget"
)

// quiz is a lesson that asks for predictions, and then shows the right answers.
type quiz struct {
	course   *course
	lesson   *learn.Lesson
	answers  []learn.Answer // nil until they are worked out
	asking   widget.Task
	guesses  []bool // for the first questions
	question int
	hinted   bool

	intro, files, panel widget.Pager
}

func (q *quiz) start() tea.Cmd {
	lesson, a := q.lesson, q.course.screen
	return q.asking.Start(a.Ctx, func(ctx context.Context) widget.Outcome {
		answers, err := lesson.Answers(ctx)
		if err != nil {
			return a.Saying(term.Bad, "%v", err)
		}
		return widget.Then(func() { q.resume(answers) })
	})
}

func (q *quiz) resume(answers []learn.Answer) {
	guesses, _ := learn.ReadGuesses(q.course.book.Entry(q.lesson.Name).Answer)
	q.answers = answers
	q.guesses = guesses[:min(len(guesses), len(answers))]
	q.question = min(len(q.guesses), len(answers)-1)
}

func (q *quiz) Typing() *widget.Field { return nil }
func (q *quiz) isGuessed(i int) bool  { return i < len(q.guesses) }
func (q *quiz) isRight(i int) bool    { return q.isGuessed(i) && q.guesses[i] == q.answers[i].Yes }
func (q *quiz) isFinished() bool      { return len(q.guesses) == len(q.lesson.Questions) }
func (q *quiz) Lists() []*widget.List {
	return []*widget.List{&q.intro.List, &q.files.List, &q.panel.List}
}

func (q *quiz) isPassed() bool {
	isRight := func(guess bool, answer learn.Answer) bool { return guess == answer.Yes }
	return q.isFinished() && slices.EqualFunc(q.guesses, q.answers, isRight)
}

func (q *quiz) guess(yes bool) tea.Cmd {
	c := q.course
	q.guesses = append(q.guesses, yes)
	q.hinted = false
	answer := learn.WriteGuesses(c.lang, q.guesses)
	c.book.SetAnswer(q.lesson.Name, answer)
	if q.isPassed() {
		c.book.SetPassed(q.lesson.Name, answer)
	}
	return c.save()
}

// guessKeys adds the language's own word to a key, if it is one letter as 是 is.
func (q *quiz) guessKeys(keys string, yes bool) string {
	if word := learn.Word(q.course.lang, yes); utf8.RuneCountInString(word) == 1 {
		return keys + " " + word
	}
	return keys
}

func (q *quiz) Bindings() []widget.Binding {
	const startAgain = "start the questions again"
	again := func() { q.question, q.guesses = 0, nil }
	guessed := q.isGuessed(q.question)
	isLast := q.question == len(q.lesson.Questions)-1
	return slices.Concat(
		widget.OnlyWhen(!guessed && q.answers != nil,
			widget.Bind(q.guessKeys("y", true), "yes", "answer yes", func() tea.Cmd { return q.guess(true) }),
			widget.Bind(q.guessKeys("n", false), "no", "answer no", func() tea.Cmd { return q.guess(false) }),
			widget.Act("ctrl+g", "hint", "show or hide the hint", func() { q.hinted = !q.hinted })),
		[]widget.Binding{
			widget.Act("enter right l", "next question", "go to the next question", func() { q.question++ }).
				When(guessed && !isLast),
			widget.Act("left h", "", "go to the previous question", func() { q.question-- }).When(q.question > 0),
			widget.Act("enter", "again", startAgain, again).When(q.isFinished() && isLast && !q.isPassed()),
			widget.Offer(startAgain, widget.Then(again)).When(q.isFinished()),
		},
		pageKeys(&q.panel),
		widget.OnlyWhen(q.files.Count > q.files.Height,
			widget.Act("down j", "more files", "scroll the files down", q.files.Move(1)),
			widget.Act("up k", "", "scroll the files up", q.files.Move(-1))),
		textKeys(&q.intro))
}

func (q *quiz) Arrange(area widget.Rect) {
	c := q.course
	intro := prose(term.Plain, q.lesson.Text, area.TextWidth())
	top, area := area.CutTop(min(len(intro), area.Height/3), 1)
	q.intro.Show(top, intro)

	widest := 0
	for _, line := range c.fileLines(q.lesson, widestProse) {
		widest = max(widest, ansi.StringWidth(line))
	}
	left, right := area.CutLeft(min(area.Width*3/5, widest+2))
	files := c.fileLines(q.lesson, left.TextWidth())
	if len(files) > left.Height { // seeing all the files matters more than the gaps between them
		files = slices.DeleteFunc(files, func(line string) bool { return line == "" })
	}
	q.files.Show(left, files)
	q.panel.Show(right, q.panelLines(right.TextWidth()))
}

func (q *quiz) score() string {
	t := &q.course.screen.Theme
	signs := make([]string, len(q.lesson.Questions))
	for i := range signs {
		switch {
		case !q.isGuessed(i):
			signs[i] = t.Muted("·")
		case q.isRight(i):
			signs[i] = t.ToneSign(term.Good)
		default:
			signs[i] = t.ToneSign(term.Bad)
		}
	}
	return strings.Join(signs, " ")
}

func (q *quiz) panelLines(width int) []string {
	c, t := q.course, &q.course.screen.Theme
	question := q.lesson.Questions[q.question]
	lines := slices.Concat(
		[]string{widget.Spread(t.Accent(c.lang.Textf("Question %d", q.question+1)), q.score(), width)},
		prose(t.Strong, question.Text(c.lang), width),
		prose(t.Strong, widget.Shown(question.URL), width))
	switch {
	case q.isGuessed(q.question):
		outcome := q.outcomeLines(width)
		if len(lines)+len(outcome) < q.files.Height {
			lines = append(lines, "")
		}
		return append(lines, outcome...)
	case q.hinted:
		return slices.Concat(lines, []string{""}, c.hintLines(q.lesson, width))
	default:
		advice := c.lang.Sentences(q.lesson.Task, c.lang.Text("Press y for yes, or n for no."))
		return slices.Concat(lines, []string{""}, prose(t.Muted, advice, width))
	}
}

func (q *quiz) outcomeLines(width int) []string {
	c, t := q.course, &q.course.screen.Theme
	answer := q.answers[q.question]
	word := learn.Word(c.lang, answer.Yes)
	outcome := t.Bad("✗ " + c.lang.Textf("Wrong, the answer is %s.", word))
	if q.isRight(q.question) {
		outcome = t.Good("✓ " + c.lang.Textf("Right, the answer is %s.", word))
	}
	lines := slices.Concat(
		[]string{outcome},
		prose(term.Plain, widget.Shown(answer.Why), width),
		prose(t.Info, q.lesson.Questions[q.question].Remark, width))
	switch {
	case q.isPassed():
		return append(lines, prose(t.Good, c.lang.Sentences(c.lang.Text("Passed."), c.whatNext()), width)...)
	case q.isFinished():
		advice := c.lang.Text("Not passed yet. After the last question, press enter to try again.")
		return append(lines, prose(t.Warning, advice, width)...)
	default:
		return lines
	}
}

func (q *quiz) Draw(c *widget.Canvas) {
	q.intro.Draw(c)
	c.Rule(widget.Rect{Y: q.files.Y, Width: c.Area.Width}, c.Muted(q.course.lang.Text("Files on the servers")))
	q.files.Draw(c)
	c.Divide(q.panel.Rect, "")
	q.panel.Draw(c)
}
