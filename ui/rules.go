package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/audit"
	"robotscope/internal/report"
	"robotscope/internal/site"
	"robotscope/internal/text"
	"robotscope/robots"
)

// rulesTab shows the groups beside the file, where the draft is edited.
type rulesTab struct {
	*session
	focus     rulesFocus
	groups    list
	group     int // the group that the file was last moved to
	impact    impactPanel
	detail    pager
	selection robots.Selection // what the agent reads of the file on view
	search    *field
	searching bool
}

type rulesFocus uint8

const (
	onFile rulesFocus = iota
	onGroups
	onImpact
)

func (r *rulesTab) init(s *session) {
	r.session, r.impact.session, r.search = s, s, newField("")
	r.groups.focus, r.impact.list.focus, r.editor().list.focus = r.focusOn(onGroups), r.focusOn(onImpact), r.focusOn(onFile)
}

func (r *rulesTab) editor() *editor { return &r.draft.editor }

func (r *rulesTab) focusOn(focus rulesFocus) func() { return func() { r.focus = focus } }

func (r *rulesTab) typing() *field {
	if r.searching {
		return r.search
	}
	return r.editor().input
}

func (r *rulesTab) lists() []*list {
	if r.typing() != nil {
		return nil
	}
	return []*list{&r.groups, &r.editor().list, &r.impact.list, &r.detail.list}
}

func (r *rulesTab) line() int { return min(r.editor().list.cursor+1, r.draft.onView().Len()) }

func (r *rulesTab) bindings() []binding {
	e, idle := r.editor(), r.typing() == nil
	fix := r.fixOnLine()
	return slices.Concat(
		onlyWhen(idle && r.focus == onFile, append(e.list.bindings(""),
			bind("enter", "its URLs", "list the URLs that the rule decides", r.pages.filtered("line:"+strconv.Itoa(r.line()))).when(r.decides(r.line()) > 0),
			bind("f", "fix", "apply the fix for the line's finding to the draft", func() tea.Cmd { return r.applyFix(fix) }).when(fix != nil))...),
		onlyWhen(idle, act("i", "impact", "go to what the draft changes", r.focusOn(onImpact)).when(r.impact.list.count > 0 && r.focus != onImpact)),
		onlyWhen(idle && r.draft.exists(), r.draft.bindings()[0]),
		onlyWhen(!r.searching && r.focus == onFile && !r.draft.onLive, e.bindings()...),
		onlyWhen(idle && r.draft.onLive, bind("e", "edit draft", "while the live file is on view: go back to the draft", r.draft.flip)),
		onlyWhen(idle,
			act("left h", "groups", "go to the groups", r.focusOn(onGroups)).when(r.focus != onGroups && r.groups.count > 0 && r.groups.width > 0),
			act("right l esc", "file", "go to the file", r.focusOn(onFile)).when(r.focus != onFile),
			act("/", "", "search the file", func() { r.searching, r.focus = true, onFile })),
		onlyWhen(idle && r.focus == onGroups, append(r.groups.bindings("group"),
			bind("enter", "see as", "on a group: see the site as its agent", r.becomeGroup))...),
		onlyWhen(idle && r.focus == onImpact, r.impact.bindings()...),
		onlyWhen(r.searching,
			act("enter", "find", "while searching: find the next line with the text", r.findNext),
			act("esc", "done", "stop searching", func() { r.searching = false })),
		r.detail.asDetail())
}

func (r *rulesTab) findNext() {
	if line, ok := r.draft.onView().Find(r.search.value(), r.line()); ok {
		r.editor().list.jumpTo(line - 1)
	} else {
		r.app.say(r.app.Warning, "No line holds %q", r.search.value())
	}
}

func (r *rulesTab) becomeGroup() tea.Cmd {
	value := r.draft.onView().Groups[r.groups.cursor].Agents[0].Value
	agent := r.site.Options.Agent(value)
	if token := robots.Token(value, robots.RFC9309); !agent.Known && token != "" {
		agent = r.site.Options.Agent(token)
	}
	return r.setAgent(agent)
}

// fitsNumbering is false for a moment after a line is added or removed, while
// the counts and findings are still those of the old line numbers.
func (r *rulesTab) fitsNumbering(view *site.View) bool {
	return view.Judge.File() != nil && view.Judge.File().Len() == r.draft.onView().Len()
}

func (r *rulesTab) decides(line int) int {
	if !r.fitsNumbering(r.view) {
		return 0
	}
	return r.view.Decides(line)
}

func (r *rulesTab) findingsOn(line int) []int {
	if r.report == nil || !r.fitsNumbering(r.reported) {
		return nil
	}
	return r.byLine[line]
}

func (r *rulesTab) fixOnLine() *audit.Finding {
	for _, i := range r.findingsOn(r.line()) {
		if f := &r.report.Findings[i]; r.canFix(f) {
			return f
		}
	}
	return nil
}

func (r *rulesTab) arrange(area rect) {
	const detailLines, roomForGroups = 4, 70
	file, e := r.draft.onView(), r.editor()
	if r.selection.File != file || r.selection.Agent.Token != r.agent.Token {
		r.selection = file.Select(r.agent)
	}
	var groups, detail, impact rect
	lines := r.impact.arrange()
	if lines > 0 {
		area, impact = area.cutTop(area.height-min(lines, area.height/3)-1, 1)
	}
	r.impact.list.place(impact, lines)
	area, detail = area.withDetail(detailLines)
	if area.width >= roomForGroups {
		groups, area = area.cutLeft(min(area.width/3, 32))
	}
	if r.focus == onGroups && (groups.width == 0 || file.Groups == nil) || r.focus == onImpact && lines == 0 {
		r.focus = onFile
	}
	// Whichever of the two lists was moved, the other follows.
	if r.groups.place(groups, len(file.Groups)); r.groups.cursor != r.group && file.Groups != nil {
		e.list.cursor, e.list.top = file.Groups[r.groups.cursor].Line()-1, file.Groups[r.groups.cursor].Line()-1
	} else if group, ok := file.GroupAt(r.line()); ok && r.focus != onGroups {
		r.groups.moveTo(group)
	}
	r.group = r.groups.cursor
	e.place(area, file)
	r.search.after(detail, len(searchLabel), 0)
	r.detail.show(detail, r.describe(file, detail.textWidth()))
}

func (r *rulesTab) describe(file *robots.File, width int) (lines []string) {
	t, line := &r.app.theme, r.line()
	if r.searching {
		return []string{t.accent(searchLabel) + r.search.view(t, "text in the file")}
	}
	selection := r.selection
	if r.editor().input != nil && r.book.file != nil && r.book.file.Len() == file.Len() {
		file, selection = r.book.file, r.judge.Matcher.Selection // which have what is being typed
	}
	if line == 0 || r.focus == onGroups {
		return report.Wrap(text.Safe(selection.Why()), width)
	}
	lines = describeLine(t, file, line, r.agent.Dialect, width)
	for _, i := range r.findingsOn(line) {
		f := &r.report.Findings[i]
		lines = append(lines, report.Hang(t.Mark(f.Severity)+" ", report.Painted(t.Severity(f.Severity), shown(f.Message), width-2))...)
	}
	if _, grouped := file.GroupAt(line); grouped && !selection.Reads(line) {
		return append(lines, report.Painted(t.Muted, text.Safe("Not read here: "+selection.Why()), width)...)
	}
	if _, isRule := file.RuleAt(line); isRule && r.view.Len > 0 && r.fitsNumbering(r.view) {
		decides := "none of the known URLs"
		if n := r.decides(line); n > 0 {
			decides = text.Count(n, "known URL")
		}
		lines = append(lines, t.Muted(fmt.Sprintf("For %s it decides %s.", text.Safe(r.agent.Token), decides)))
	}
	return lines
}

// describeLine explains a line in a sentence, with a path that it matches and one that it just misses.
func describeLine(t *theme, file *robots.File, line int, dialect robots.Dialect, width int) []string {
	d := file.Describe(line, dialect)
	lines := report.Wrap(shown(d.Text), width)
	if d.Matches == "" {
		return lines
	}
	examples := []string{t.Muted("Matches ") + shown(d.Matches)}
	if misses := t.Muted("misses ") + shown(d.Misses); d.Misses != "" && len(d.Matches)+len(d.Misses)+17 <= width {
		examples[0] += t.Muted(", ") + misses
	} else if d.Misses != "" {
		examples = append(examples, " "+misses)
	}
	return append(lines, examples...)
}

func (r *rulesTab) draw(c *canvas) {
	file, e := r.draft.onView(), r.editor()
	if r.groups.width > 0 {
		if file.Groups == nil {
			c.text(r.groups.rect, c.Muted("No groups"))
		}
		r.groups.draw(c, r.focus == onGroups, func(i, width int) string { return r.groupRow(&file.Groups[i], width) })
		c.divide(e.list.rect, "")
	}
	if file.Len() == 0 {
		state := "robots.txt is empty, so everything is allowed"
		if served := r.site.Served; served.File == nil || served.File.Availability != robots.Served {
			state = "robots.txt " + strings.Replace(served.Summary(), "unknown", "is unknown", 1)
		}
		c.text(e.list.rect, report.Painted(c.Muted, text.Safe(state)+".\n\nPress n to start a draft.", e.list.textWidth())...)
	}
	e.list.draw(c, r.focus == onFile, func(i, width int) string {
		mark, count := " ", ""
		if findings := r.findingsOn(i + 1); findings != nil {
			mark = c.Mark(r.report.Findings[findings[0]].Severity)
		}
		if n := r.decides(i + 1); n > 0 && (e.input == nil || i != e.list.cursor) {
			count = c.Info(text.Count(n, "URL"))
		}
		lit := r.selection.Reads(i+1) || file.Line(i+1).Kind == robots.Sitemap
		return spread(e.row(c.theme, file, i, mark, lit), count, width)
	})
	c.divide(r.detail.rect, "")
	r.detail.draw(c)
	r.impact.draw(c, r.focus == onImpact)
}

func (r *rulesTab) groupRow(group *robots.Group, width int) string {
	t, name := &r.app.theme, text.Safe(clip(group.Agents[0].Value))
	if more := len(group.Agents) - 1; more > 0 {
		name = fit(name, min(len(name), width-13)) + " +" + strconv.Itoa(more)
	}
	if r.selection.Reads(group.Line()) {
		name = t.accent(name)
	}
	size := t.Muted(text.Count(len(group.Rules), "rule"))
	if len(group.Rules) == 1 && !group.Rules[0].Allow && group.Rules[0].Pattern == "/" {
		size = t.Bad("shut out")
	}
	return spread(name, size, width)
}
