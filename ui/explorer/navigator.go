package explorer

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"robotscope/ui/widget"
)

// tab is a pane of an open site.
type tab interface {
	widget.Pane
	give(state)
	// follow runs after every message while the tab is on screen, once it has been given the new state.
	follow() tea.Cmd
	// enter is called when the user comes by the tab's number or the tab key.
	enter()
	// subject is what its selected row names.
	subject() subject
	// bookmark returns a change that brings the tab back as it is. Its lists' positions are remembered without it.
	bookmark() func()
}

// tabBase is embedded in every tab. It holds the state, and does nothing where the tab has nothing to do.
type tabBase struct{ state }

func (t *tabBase) give(s state)   { t.state = s }
func (*tabBase) follow() tea.Cmd  { return nil }
func (*tabBase) subject() subject { return subject{} }
func (*tabBase) enter()           {}
func (*tabBase) bookmark() func() { return func() {} }

// listTab is the base of a tab that is a list with details.
type listTab struct {
	tabBase
	widget.DetailList
}

func (t *listTab) enter() { t.IsTyping = false }

// navigator holds the tabs, knows which is on screen, and remembers the way back.
type navigator struct {
	rules    *rulesTab
	test     *testTab
	pages    *pagesTab
	sitemaps *sitemapsTab
	audit    *auditTab
	crawlers *crawlersTab
	tabs     []namedTab // in the order of their numbers

	place
	history []visit
	state   func() state
	leaving widget.Outcome // runs before anything else comes on screen
}

type namedTab struct {
	name string
	tab  tab
}

// place is the index of a tab, and what is on screen there: that tab, or a pane that covers it.
type place struct {
	current int
	shown   tab
}

// visit is a place that the user has left.
type visit struct {
	place
	restore func()
}

func newNavigator(state func() state, editor *widget.Editor) *navigator {
	n := &navigator{
		rules: newRulesTab(editor), test: newTestTab(), pages: newPagesTab(), sitemaps: new(sitemapsTab),
		audit: new(auditTab), crawlers: newCrawlersTab(), state: state, leaving: editor.Finish,
	}
	n.tabs = []namedTab{
		{"Overview", new(overviewTab)}, {"Rules", n.rules}, {"Test", n.test}, {"Pages", n.pages},
		{"Sitemaps", n.sitemaps}, {"Audit", n.audit}, {"Crawlers", n.crawlers},
	}
	n.shown = n.tabs[0].tab
	return n
}

// goTo puts a tab on screen, and then changes it.
func (n *navigator) goTo(t tab, change func()) (cmd tea.Cmd) {
	if t != n.shown {
		cmd = n.leaving()
		n.remember()
	}
	n.shown = t
	if i := slices.IndexFunc(n.tabs, func(named namedTab) bool { return named.tab == t }); i >= 0 {
		n.current = i
	}
	t.give(n.state())
	change()
	return cmd
}

// remember puts the place on screen into the history.
func (n *navigator) remember() {
	const mostVisits = 100
	lists, bookmark := n.shown.Lists(), n.shown.bookmark()
	positions := make([]widget.Position, len(lists))
	for i, l := range lists {
		positions[i] = l.Position
	}
	restore := func() {
		for i, l := range lists {
			l.Position = positions[i]
		}
		bookmark()
	}
	n.history = append(n.history[max(len(n.history)-mostVisits, 0):], visit{n.place, restore})
}

func (n *navigator) show(index int) tea.Cmd {
	return n.goTo(n.tabs[index].tab, n.tabs[index].tab.enter)
}

func (n *navigator) back() tea.Cmd {
	cmd, last := n.leaving(), n.history[len(n.history)-1]
	n.history, n.place = n.history[:len(n.history)-1], last.place
	n.shown.give(n.state())
	last.restore()
	return cmd
}

// inherit keeps the user's place and choices across a reload.
func (n *navigator) inherit(old *navigator) {
	n.place = place{old.current, n.tabs[old.current].tab}
	n.rules.editor.List.Position = old.rules.editor.List.Position
	n.rules.openedFor = old.rules.openedFor
	n.test.inherit(old.test)
	n.pages.inherit(old.pages)
	n.crawlers.inherit(old.crawlers)
}

func (n *navigator) bindings() (keys []widget.Binding) {
	to := func(i int) widget.Outcome { return func() tea.Cmd { return n.show(i % len(n.tabs)) } }
	for i, named := range n.tabs {
		number := widget.Bind(strconv.Itoa(i+1), "", "go to "+named.name, to(i))
		keys = append(keys, number.AlsoInEmptyField())
	}
	return append(keys,
		widget.Bind("tab", "", "go to the next tab", to(n.current+1)).Basic(),
		widget.Bind("shift+tab", "", "go to the previous tab", to(n.current+len(n.tabs)-1)).Basic())
}
