package ui

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/audit"
	"robotscope/internal/report"
	"robotscope/internal/text"
)

func (e *explorer) header(width int) [2]string {
	t, s := &e.app.theme, e.session
	name := " " + t.accent("robotscope") + "  "
	if e.asking != nil {
		return [2]string{name, " " + t.Muted("A website as each crawler sees it, and why")}
	}
	name += t.Strong(text.Safe(s.site.Source.Name))
	if badge := s.draft.badge(); badge != "" {
		name += " " + t.draftBadge(" "+badge+" ")
	}
	agent := t.Muted("as ") + t.accent(ansi.Truncate(text.Safe(s.agent.Token), 24, "…"))
	tabs := strings.Join(e.tabLabels(width), "")
	if s.check != nil && width >= wideScreen {
		tabs = spread(tabs, t.Muted(report.Progress(s.check.run.Progress())), width-1)
	}
	return [2]string{spread(name, agent+"   "+e.progress(), width-1), tabs}
}

// progress is the count of URLs, and what is still being done to them.
func (e *explorer) progress() string {
	t, s := &e.app.theme, e.session
	count := text.Count(s.view.Len, "URL")
	switch {
	case !s.view.Loaded:
		return t.Gauge(s.view.Settled, s.view.Sitemaps(), 8) + " " + count
	case s.check != nil:
		progress := s.check.run.Progress()
		return t.Gauge(progress.Done, progress.Total, 8) + " " + count
	case s.missing != nil:
		return count + t.Warning(" incomplete")
	default:
		return count
	}
}

func (e *explorer) tabLabels(width int) []string {
	const roomForNames = 76
	t, s := &e.app.theme, e.session
	labels := make([]string, tabCount)
	for i := range tabCount {
		number, name := strconv.Itoa(int(i)+1), " "+i.String()
		if i == auditTabID && s.report != nil {
			if n := s.report.Count(audit.Error) + s.report.Count(audit.Warning); n > 0 {
				name += fmt.Sprintf(" (%d)", n)
			}
		}
		switch {
		case i == s.tab:
			labels[i] = " " + t.badge(" "+number+name+" ")
		case width < roomForNames:
			labels[i] = "  " + t.Muted(number)
		default:
			labels[i] = "  " + t.Muted(number) + name + " "
		}
	}
	return labels
}

func (e *explorer) clickHeader(x, y int) tea.Cmd {
	switch {
	case e.asking != nil:
	case y == 0 && x > e.app.width/2:
		e.session.pickAgent("")
	case y == 1:
		for i, label := range e.tabLabels(e.app.width) {
			if x -= ansi.StringWidth(label); x < 0 {
				return e.session.show(tabID(i))
			}
		}
	}
	return nil
}
