package ui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"robotscope/fetch"
	"robotscope/internal/audit"
	"robotscope/internal/site"
	"robotscope/robots"
)

type tabID uint8

const (
	overviewTabID tabID = iota
	rulesTabID
	testTabID
	pagesTabID
	sitemapsTabID
	auditTabID
	tabCount
)

func (t tabID) String() string {
	return [...]string{"Overview", "Rules", "Test", "Pages", "Sitemaps", "Audit"}[t]
}

// session is one open site: what the user has chosen, the latest results of
// the background work on it, and its tabs.
type session struct {
	app    *app
	ctx    context.Context
	cancel context.CancelFunc
	site   *site.Site

	agent robots.Agent
	draft draft
	tab   tabID

	book  *rulebook   // for the robots.txt on view
	judge *site.Judge // the same, for the agent
	results
	report   *audit.Report
	audited  *site.View // what the latest audit was started on
	reported *site.View // and what the report is of
	byLine   map[int][]int
	check    *pageCheck

	watching, refreshing, auditing task
	stale                          bool // more came in while refreshing

	overview overviewTab
	rules    rulesTab
	test     testTab
	pages    pagesTab
	sitemaps sitemapsTab
	audit    auditTab
}

func newSession(a *app, first opened) *session {
	view := first.listing.View
	s := &session{app: a, site: first.site, book: first.book, judge: view.Judge, agent: view.Judge.Agent}
	s.ctx, s.cancel = context.WithCancel(a.ctx)
	s.results = results{view: view, all: first.listing, listing: first.listing}
	s.overview.session, s.sitemaps.session, s.audit.session = s, s, s
	s.draft.init(s)
	s.rules.init(s)
	s.test.init(s)
	s.pages.init(s)
	switch {
	case s.site.Source.Test != "":
		s.test.try(s.site.Source.Test)
	case s.site.Source.Kind == site.RobotsFile:
		s.tab = rulesTabID
	}
	return s
}

// takePlaceOf keeps the user's place across a reload.
func (s *session) takePlaceOf(old *session) {
	s.tab, s.pages.flat, s.pages.order = old.tab, old.pages.flat, old.pages.order
	s.test.path.set(old.test.path.value())
	s.pages.query.set(old.pages.query.value())
	s.pages.filter, _ = site.ParseFilter(s.pages.query.value())
	s.draft.editor.list.cursor = old.draft.editor.list.cursor
	s.app.say(s.app.Good, "Loaded again")
}

func (s *session) start() tea.Cmd {
	ctx, loaded := s.ctx, s.site
	return tea.Batch(s.watch(), s.runAudit(), s.draft.watchDisk(), func() tea.Msg {
		loaded.Load(ctx)
		return nil
	})
}

func (s *session) close() {
	s.cancel()
	s.site.Close()
}

func (s *session) pane() pane {
	if s.tab == pagesTabID && s.pages.opened != nil {
		return s.pages.opened
	}
	return [...]pane{&s.overview, &s.rules, &s.test, &s.pages, &s.sitemaps, &s.audit}[s.tab]
}

func (s *session) show(tab tabID) tea.Cmd {
	s.tab, s.test.focused, s.pages.filtering = tab, true, false
	return s.draft.editor.keep()
}

func (s *session) bindings() []binding {
	bindings := []binding{
		act("a", "agent", "see the site as another agent", func() { s.pickAgent("") }),
		bind("tab", "next tab", "next tab", func() tea.Cmd { return s.show((s.tab + 1) % tabCount) }),
		bind("shift+tab", "", "previous tab", func() tea.Cmd { return s.show((s.tab + tabCount - 1) % tabCount) }),
	}
	for tab := range tabCount {
		bindings = append(bindings, bind(string('1'+rune(tab)), "", "the "+tab.String()+" tab", func() tea.Cmd { return s.show(tab) }))
	}
	return slices.Concat(s.checkBindings(), s.draft.bindings(), bindings)
}

func (s *session) setAgent(agent robots.Agent) tea.Cmd {
	s.agent = agent
	return s.rejudge()
}

// rejudge follows a change of agent or of robots.txt.
func (s *session) rejudge() tea.Cmd {
	s.judge = s.site.JudgeBy(s.book.file, s.agent)
	s.auditing.stop()
	s.test.reorder()
	return tea.Batch(s.refresh(), s.pages.opened.judge())
}

// showLine opens a line of robots.txt.
func (s *session) showLine(line int) tea.Cmd {
	s.draft.editor.list.jumpTo(line - 1)
	s.rules.focus = onFile
	return s.show(rulesTabID)
}

// showDecider opens the line behind a verdict, or says why there is none.
func (s *session) showDecider(ruling site.Ruling) tea.Cmd {
	if line := ruling.Verdict.OwnLine(); line > 0 {
		return s.showLine(line)
	}
	s.app.say(s.app.Info, "No line of this robots.txt decides: %s", ruling.Why())
	return nil
}

// urlBindings are what can be done with any URL on the screen.
func (s *session) urlBindings(url string) []binding {
	return onlyWhen(url != "",
		bind("y", "copy", "copy the URL", func() tea.Cmd { return s.app.copy(url, url) }),
		bind("o", "", "open the URL in the browser", func() tea.Cmd {
			_, path := fetch.Split(url)
			switch {
			case s.site.Source.Kind == site.Demo:
				s.app.say(s.app.Info, "The demo is made up: there is nothing for a browser to open")
				return nil
			case s.site.Source.Kind == site.Live && s.site.IsOwn(url):
				return s.app.browse(s.site.Origin() + path)
			default:
				return s.app.browse(url)
			}
		}))
}

// shortURL leaves out the origin where it is the site's own.
func (s *session) shortURL(url string) string {
	if prefix, path := fetch.Split(url); prefix != "" && path != "" && s.site.IsOwn(prefix) {
		return shown(path)
	}
	return shown(url)
}
