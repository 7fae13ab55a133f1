package explorer

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/base/text"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/present/explain"
	"robotscope/ui/widget"
)

func (e *explorer) Header(width int) [2]string {
	const leastSource = 16
	t := e.screen
	name := " " + t.Accent("robotscope") + "  "
	if e.asking != nil {
		return [2]string{name, " " + t.Muted("A website as each crawler sees it, and why")}
	}
	if e.session == nil {
		return e.sites.header(name, width)
	}
	s, now := e.session, e.session.state()
	source, badge := text.Safe(now.source.Name), savedBadge(&now, s.saver.path)
	if label := draftBadge(now.draft); label != "" {
		badge += " " + t.WarningBadge(" "+label+" ")
	}
	agent := t.Accent(ansi.Truncate(text.Safe(now.agent.Token), 24, "…"))
	right := t.Muted("as ") + agent + "   " + loadState(&now, s.check.run)
	if ansi.StringWidth(name+badge+right)+min(len(source), leastSource)+3 > width {
		name = " "
	}
	if over := ansi.StringWidth(name+source+badge+right) + 3 - width; over > 0 {
		source = ansi.TruncateLeft(source, over+1, "…") // the end of a long name says the most
	}
	return [2]string{widget.Spread(name+t.Strong(source)+badge, right, width-1), strings.Join(s.tabLabels(width), "")}
}

func savedBadge(s *state, path string) string {
	switch {
	case s.source.IsSaved():
		return "  " + s.Info("saved "+s.view.Now.UTC().Format(explain.MinuteLayout))
	case s.saveErr != nil:
		return "  " + s.Bad("saving failed")
	case path != "":
		return "  " + s.Muted("saving")
	default:
		return ""
	}
}

func draftBadge(d draftState) string {
	switch {
	case !d.exists:
		return ""
	case d.onLive:
		return "LIVE, draft hidden"
	case d.isUnsaved:
		return "DRAFT, unsaved"
	default:
		return "DRAFT"
	}
}

const gaugeCells = 8

// loadState is the count of URLs, what is still being done to them, and whether something was not seen.
func loadState(s *state, check *crawl.Control) string {
	count := text.Count(s.view.Len, "URL")
	if s.view.Len == 0 {
		count = "no URLs"
	}
	switch {
	case s.isIncomplete() && s.notices[0].Cause.IsFirewall():
		count += s.Warning(" incomplete: firewall")
	case s.isIncomplete():
		count += s.Warning(" incomplete")
	}
	switch {
	case !s.view.Loaded:
		return s.Gauge(s.view.Settled, s.view.Sitemaps(), gaugeCells) + " " + count
	case check != nil:
		return s.Gauge(check.Progress().Done, check.Progress().Total, gaugeCells) + " " + count
	default:
		return count
	}
}

func (e *explorer) Activity() string {
	if !e.showsSite() {
		return ""
	}
	s, logs := e.session, &e.session.site.Logs.Progress
	stop := s.Muted("  c stops")
	switch probe, export := s.probeState(), s.exporting.Load(); {
	case export != nil:
		if done, total := export.Progress(); total > 0 {
			return s.Info("Writing the workbook: " + text.Number(done) + " of " + text.Count(total, "row"))
		}
		return s.Info("Writing the export.")
	case probe.isRunning:
		return s.Info("Probing the server: "+text.Number(probe.done)+" of "+text.Number(probe.total)) + stop
	case !s.refreshing.Result.view.Loaded && logs.Bytes.Load() > 0:
		read := text.Count(int(logs.Lines.Load()), "line") + ", " + text.Size(logs.Bytes.Load())
		if total := logs.TotalBytes.Load(); total > 0 {
			read += " of " + text.Size(total)
		}
		return s.Info("Reading the logs: " + read)
	case s.check.run != nil && s.site.IsRendering():
		return s.Info("Rendering pages: "+explain.Progress(s.check.run.Progress())) + stop
	case s.check.run != nil:
		return s.Info("Checking pages: "+explain.Progress(s.check.run.Progress())) + stop
	case s.check.waiting != nil:
		return s.Info("The check will start when loading ends.")
	default:
		return ""
	}
}

// tabLabels gives every tab its name if all fit, with less space between them if
// need be, and otherwise only the current one.
func (s *session) tabLabels(width int) []string {
	const roomyExtra, closeExtra, tightExtra = len("  1  "), len("  1 "), len(" 1 ")
	labels, names := make([]string, len(s.nav.tabs)), 0
	for i, named := range s.nav.tabs {
		labels[i] = named.name
		if report := s.auditing.Result.report; named.tab == s.nav.audit && report != nil && len(report.Findings) > 0 {
			labels[i] += fmt.Sprintf(" (%d)", len(report.Problems))
		}
		names += len(labels[i])
	}
	for i, name := range labels {
		number := strconv.Itoa(i + 1)
		switch {
		case i == s.nav.current:
			labels[i] = " " + s.Badge(" "+number+" "+name+" ")
		case names+len(labels)*roomyExtra <= width:
			labels[i] = "  " + s.Muted(number) + " " + name + " "
		case names+(len(labels)-1)*closeExtra+roomyExtra <= width:
			labels[i] = "  " + s.Muted(number) + " " + name
		case names+(len(labels)-1)*tightExtra+roomyExtra <= width:
			labels[i] = " " + s.Muted(number) + " " + name
		default:
			labels[i] = "  " + s.Muted(number)
		}
	}
	return labels
}

func (e *explorer) ClickHeader(x, y, width int) tea.Cmd {
	switch {
	case !e.showsSite():
	case y == 0 && x > width/2:
		return e.session.ask(pickCrawler{e.session.judge.Agent.Token})
	case y == 1:
		for i, label := range e.session.tabLabels(width) {
			x -= ansi.StringWidth(label)
			if x < 0 {
				return e.session.nav.show(i)
			}
		}
	}
	return nil
}
