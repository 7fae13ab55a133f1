package ui

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/report"
	"robotscope/internal/text"
)

func (e *explorer) header(width int) [2]string {
	t, s := &e.app.theme, e.session
	name := " " + t.accent("robotscope") + "  "
	if e.asking != nil {
		return [2]string{name, " " + t.Muted("A website as each crawler sees it, and why")}
	}
	badge := s.draft.badge()
	if badge != "" {
		badge = " " + t.draftBadge(" "+badge+" ")
	}
	right := t.Muted("as ") + t.accent(ansi.Truncate(text.Safe(s.agent.Token), 24, "…")) + "   " + e.progress()
	// The end of a long name says the most.
	source := text.Safe(s.site.Source.Name)
	if over := ansi.StringWidth(name+source+badge+right) + 3 - width; over > 0 {
		source = ansi.TruncateLeft(source, over+1, "…")
	}
	return [2]string{spread(name+t.Strong(source)+badge, right, width-1), strings.Join(e.tabLabels(width), "")}
}

// activity is what goes on in the background, for the line above the footer.
func (e *explorer) activity() string {
	if e.asking != nil || e.session.check == nil {
		return ""
	}
	return e.app.Info("Checking pages: " + report.Progress(e.session.check.run.Progress()))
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
		if i == auditTabID && s.report != nil && s.report.Findings != nil {
			name += fmt.Sprintf(" (%d)", len(s.report.Findings))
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
