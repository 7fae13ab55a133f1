package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/fetch"
	"robotscope/internal/report"
	"robotscope/internal/site"
	"robotscope/internal/text"
	"robotscope/robots"
)

// testTab judges a path on each keystroke, for every agent.
type testTab struct {
	*session
	path    *field
	focused bool
	hidden  bool // the verdicts, until the class has guessed
	judges  []*site.Judge
	agents  list
	trace   pager
	top     rect

	url      string
	invalid  error
	fetching task
}

const pathLabel = "Path  "

func (t *testTab) init(s *session) {
	t.session, t.path, t.focused = s, newField(""), true
	t.reorder()
}

func (t *testTab) try(url string) {
	if prefix, path := fetch.Split(url); prefix == t.site.Origin() {
		url = path
	}
	t.path.set(url)
	t.tab, t.focused, t.agents.cursor = testTabID, true, 0
}

// reorder puts the current agent first, then the well-known ones, then those that the file names.
func (t *testTab) reorder() {
	rank := func(j *site.Judge) int {
		return slices.Index([]bool{j.Agent.Featured, j.Matcher != nil && j.Matcher.Choice == robots.Named, true}, true)
	}
	others := slices.DeleteFunc(slices.Clone(t.book.judges), func(j *site.Judge) bool { return j.Agent.Token == t.agent.Token })
	slices.SortStableFunc(others, func(a, b *site.Judge) int { return rank(a) - rank(b) })
	if len(t.judges) > 0 && t.judges[0].Agent.Token != t.agent.Token {
		t.agents.cursor = 0
	}
	t.judges = append([]*site.Judge{t.judge}, others...)
}

func (t *testTab) typing() *field {
	if t.focused {
		return t.path
	}
	return nil
}

func (t *testTab) lists() []*list { return []*list{&t.agents, &t.trace.list} }

// ruling is not ok until the robots.txt of the URL's origin is in. A new origin
// is asked only on enter, or each half-typed host would get a request.
func (t *testTab) ruling(row int) (site.Ruling, bool) {
	if t.invalid != nil {
		return site.Ruling{}, false
	}
	return t.judges[row].RuleNow(t.url)
}

func (t *testTab) bindings() []binding {
	ruling, known := t.ruling(t.agents.cursor)
	moving, hideHint := t.agents.bindings("agent"), "hide"
	if t.focused {
		moving = t.agents.arrows("agent")
	}
	if t.hidden {
		hideHint = "reveal"
	}
	scrolling := t.trace.asDetail()
	if t.focused {
		slices.Reverse(scrolling[0].keys)
	}
	return slices.Concat(moving, []binding{
		bind("enter", "go to rule", "open the deciding line", func() tea.Cmd {
			if t.agents.cursor == 0 {
				return t.showDecider(ruling)
			}
			return tea.Batch(t.setAgent(t.judges[t.agents.cursor].Agent), t.showDecider(ruling))
		}).when(known && !t.hidden && ruling.Verdict.OwnLine() > 0),
		bind("enter", "fetch its robots.txt", "fetch the robots.txt of another origin", t.fetchRules).when(!known && t.invalid == nil),
		act("ctrl+g", hideHint, "hide the verdicts until the class has guessed, or reveal them", func() { t.hidden = !t.hidden }),
		act("esc", "leave field", "leave the field, so that letters are keys again", func() { t.focused = false }).when(t.focused),
		act("/ e", "type", "type a path", func() { t.focused = true }).when(!t.focused),
		bind("P", "fetch page", "fetch the page, and see whether it is indexable", func() tea.Cmd { return t.pages.inspect(t.url) }).when(t.invalid == nil),
	}, scrolling, t.urlBindings(t.url))
}

func (t *testTab) fetchRules() tea.Cmd {
	judge, url := t.judge, t.url
	return t.fetching.start(t.ctx, func(ctx context.Context) outcome {
		judge.Rule(ctx, url)
		return nil
	})
}

func (t *testTab) arrange(area rect) {
	const agentColumns = 36
	t.url, t.invalid = t.site.Locate(cmp.Or(text.Unquote(t.path.value()), "/"))
	var agents, trace rect
	t.top, area = area.cutTop(1, 1)
	switch {
	case area.width >= wideScreen:
		agents, trace = area.cutLeft(agentColumns + 16)
	case area.width >= 2*agentColumns:
		agents, trace = area.cutLeft(agentColumns)
	default:
		agents, trace = area.cutTop(area.height/3, 1)
	}
	t.path.after(t.top, len(pathLabel), 0)
	t.agents.place(agents, len(t.judges))
	t.trace.show(trace, t.explain(trace.textWidth()))
}

func (t *testTab) explain(width int) []string {
	th := &t.app.theme
	ruling, known := t.ruling(t.agents.cursor)
	switch {
	case t.invalid != nil:
		return report.Painted(th.Muted, shown(t.invalid.Error())+".", width)
	case !known && t.fetching.running():
		return []string{th.Info("Fetching its robots.txt…")}
	case !known:
		return report.Wrap("This URL is on another origin, which has rules of its own. Press enter to fetch "+text.Safe(fetch.Origin(t.url))+"/robots.txt.", width)
	case t.hidden:
		return t.quizLines(ruling, width)
	}
	return th.Trace(ruling.Explain(), width)
}

// quizLines shows the file that the class must work from, and no verdict.
func (t *testTab) quizLines(ruling site.Ruling, width int) []string {
	const mostLines = 200
	th := &t.app.theme
	lines := append(report.Painted(th.Strong, shown("May "+t.judges[t.agents.cursor].Agent.Token+" fetch "+robots.Path(t.url)+"?"), width), "")
	if ruling.Matcher == nil {
		return lines
	}
	var plain editor
	for i := range min(ruling.Matcher.File.Len(), mostLines) {
		if kind := ruling.Matcher.File.Line(i + 1).Kind; kind != robots.Blank && kind != robots.Comment {
			lines = append(lines, plain.row(th, ruling.Matcher.File, i, "", true))
		}
	}
	return lines
}

func (t *testTab) draw(c *canvas) {
	label := c.Muted
	if t.focused {
		label = c.accent
	}
	c.text(t.top, label(pathLabel)+t.path.view(c.theme, "/  type a path or paste a URL"))
	t.agents.draw(c, true, func(i, width int) string {
		const verdictColumns = 16
		name := fit(text.Safe(clip(t.judges[i].Agent.Token)), width-verdictColumns-2)
		ruling, known := t.ruling(i)
		if !known || t.hidden {
			return c.Muted("? ") + name
		}
		v := ruling.Verdict
		outcome := c.Answer(v.Allowed())(v.String())
		if cause := v.Cause(); v.Reason() != robots.NoPreference && len(cause) < 10 {
			outcome += " " + c.Muted(strings.Replace(cause, "no group", "no rule", 1))
		}
		return c.Sign(v.Allowed()) + " " + name + " " + outcome
	})
	c.divide(t.trace.rect, "")
	t.trace.draw(c)
}
