package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/learn"
	"robotscope/internal/report"
	"robotscope/internal/site"
	"robotscope/internal/text"
)

// course is the list of lessons, and the one that is open.
type course struct {
	app     *app
	lessons []*learn.Lesson
	work    map[int]exercise // kept, so that going back loses nothing
	menu    lessonMenu
	isOpen  bool
}

// exercise is a lesson being worked on.
type exercise interface {
	pane
	start() tea.Cmd
	passed() bool
}

func newCourse(a *app, first *learn.Lesson) *course {
	c := &course{app: a, lessons: learn.Course(), work: map[int]exercise{}, isOpen: first != nil}
	if c.menu.course = c; first != nil {
		if c.menu.list.cursor = slices.Index(c.lessons, first); c.menu.list.cursor < 0 {
			c.lessons, c.menu.list.cursor = []*learn.Lesson{first}, 0
		}
	}
	return c
}

func (c *course) current() int { return c.menu.list.cursor }

func (c *course) start() tea.Cmd {
	if !c.isOpen {
		return nil
	}
	return c.open(c.current())
}

func (c *course) open(i int) tea.Cmd {
	if c.isOpen, c.menu.list.cursor = true, i; c.work[i] != nil {
		return nil
	}
	if lesson := c.lessons[i]; lesson.IsQuiz() {
		c.work[i] = &quiz{app: c.app, lesson: lesson, guesses: map[int]bool{}}
	} else {
		c.work[i] = newWriting(c.app, lesson)
	}
	return c.work[i].start()
}

func (c *course) isPassed(i int) bool { return c.work[i] != nil && c.work[i].passed() }

func (c *course) title() string                     { return "robotscope learn" }
func (c *course) activity() string                  { return "" }
func (c *course) clickHeader(_, _ int) tea.Cmd      { return nil }
func (c *course) leave(next func() tea.Cmd) tea.Cmd { return next() }

func (c *course) pane() pane {
	if c.isOpen {
		return c.work[c.current()]
	}
	return &c.menu
}

func (c *course) bindings() []binding {
	i := c.current()
	return onlyWhen(c.isOpen,
		bind("tab", "next lesson", "next lesson", func() tea.Cmd { return c.open(i + 1) }).when(i+1 < len(c.lessons)),
		bind("shift+tab", "", "previous lesson", func() tea.Cmd { return c.open(i - 1) }).when(i > 0),
		act("esc", "lessons", "back to the list of lessons", func() { c.isOpen = false }))
}

func (c *course) header(width int) [2]string {
	t, passed := &c.app.theme, 0
	for i := range c.lessons {
		if c.isPassed(i) {
			passed++
		}
	}
	subject := "How crawlers read a site, one step at a time"
	if c.isOpen {
		subject = fmt.Sprintf("%d. %s", c.current()+1, text.Safe(c.lessons[c.current()].Title))
	}
	score := t.Gauge(passed, len(c.lessons), 14) + fmt.Sprintf(" %d of %d passed", passed, len(c.lessons))
	return [2]string{spread(" "+t.accent("robotscope learn"), score, width-1), " " + t.Strong(subject)}
}

// lessonMenu lists the lessons.
type lessonMenu struct {
	passive
	course *course
	list   list
	detail pager
}

func (m *lessonMenu) lists() []*list { return []*list{&m.list} }

func (m *lessonMenu) bindings() []binding {
	return append(m.list.bindings("choose"), bind("enter", "open", "open the lesson", func() tea.Cmd { return m.course.open(m.list.cursor) }))
}

func (m *lessonMenu) arrange(area rect) {
	rows, detail := area.withDetail(4)
	m.list.place(rows, len(m.course.lessons))
	m.detail.show(detail, prose(m.course.lessons[m.list.cursor].Text, detail.textWidth()))
}

func (m *lessonMenu) draw(c *canvas) {
	m.list.draw(c, true, func(i, width int) string {
		lesson, sign, kind := m.course.lessons[i], " ", "write"
		if m.course.isPassed(i) {
			sign = c.Sign(site.Yes)
		}
		if lesson.IsQuiz() {
			kind = "predict"
		}
		return spread(fmt.Sprintf("%s %s  %s", sign, c.Muted(fmt.Sprintf("%2d", i+1)), text.Safe(lesson.Title)), c.Muted(kind), width)
	})
	c.divide(m.detail.rect, "")
	m.detail.draw(c)
}

// prose wraps a lesson's text, which may have several paragraphs.
func prose(s string, width int) (lines []string) {
	for paragraph := range strings.SplitSeq(s, "\n") {
		lines = append(lines, report.Wrap(text.Safe(paragraph), min(width, 100))...)
	}
	return lines
}
