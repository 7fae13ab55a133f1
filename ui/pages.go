package ui

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/fetch"
	"robotscope/internal/report"
	"robotscope/internal/site"
	"robotscope/internal/text"
)

// pagesTab browses the URLs, as a tree of folders or a flat list.
type pagesTab struct {
	*session
	query     *field
	filtering bool
	filter    site.Filter // the last query that made sense
	invalid   error
	subject   string     // what within is, such as a finding's id
	within    []site.Row // narrows the list, if subject is set
	order     site.Order
	version   int // counts the changes to all of the above
	flat      bool

	choices map[site.FolderID]bool // the folders that the user opened or closed
	outline *site.Outline
	list    list
	detail  pager
	top     rect
	opened  *pageView // shown in the tab's place, if set
}

func (p *pagesTab) init(s *session) {
	p.session, p.query, p.choices = s, newField(""), map[site.FolderID]bool{}
	p.query.changed = p.applyQuery
	p.list.focus = func() { p.filtering = false }
	p.outline = s.listing.Outline(nil)
}

// pageQuery is all that the user has chosen about the list.
type pageQuery struct {
	filter  site.Filter
	order   site.Order
	version int
}

func (p *pagesTab) fullQuery() pageQuery {
	query := pageQuery{p.filter, p.order, p.version}
	if p.subject != "" {
		query.filter = p.filter.Within(p.within)
	}
	return query
}

func (p *pagesTab) applyQuery() tea.Cmd {
	filter, err := site.ParseFilter(p.query.value())
	if p.invalid = err; err != nil {
		return nil
	}
	p.filter, p.list.cursor, p.version = filter, 0, p.version+1
	clear(p.choices)
	return p.refresh()
}

// filtered returns an action that opens this tab on a query.
func (p *pagesTab) filtered(query string) func() tea.Cmd {
	return func() tea.Cmd { return p.narrow(query, "", nil) }
}

// showRows opens this tab on just some rows.
func (p *pagesTab) showRows(subject string, rows []site.Row) tea.Cmd {
	return p.narrow("", subject, rows)
}

func (p *pagesTab) narrow(query, subject string, rows []site.Row) tea.Cmd {
	p.query.set(query)
	p.subject, p.within, p.opened = subject, rows, nil
	return tea.Batch(p.show(pagesTabID), p.applyQuery())
}

// relist follows a new listing or a folder that opened, and keeps the selection on its row.
func (p *pagesTab) relist() {
	old := p.outline
	p.outline = p.listing.Outline(p.choices)
	if !p.flat && p.list.cursor < old.Len() {
		if line, ok := p.outline.Find(old.At(p.list.cursor)); ok {
			p.list.top, p.list.cursor = p.list.top+line-p.list.cursor, line
		}
	}
}

func (p *pagesTab) count() int {
	if p.flat {
		return p.listing.Len()
	}
	return p.outline.Len()
}

func (p *pagesTab) node(line int) site.Node {
	if p.flat {
		return site.Node{Row: p.listing.Row(line), IsPage: true}
	}
	return p.outline.At(line)
}

// selection is the row under the cursor: a page, a folder, or neither.
type selection struct {
	site.Node
	page   *site.Page
	folder *site.FolderInfo
	url    string
}

func (p *pagesTab) selection() (s selection) {
	if p.list.cursor >= p.count() {
		return s
	}
	if s.Node = p.node(p.list.cursor); s.IsPage {
		s.page = p.listing.View.Page(s.Row)
		s.url = s.page.URL()
		return s
	}
	folder := p.listing.Folder(s.Folder)
	if s.folder, s.url = &folder, folder.Origin+folder.Path; folder.Origin == "" {
		s.url = fetch.Origin(p.site.Home()) + folder.Path
	}
	return s
}

func (p *pagesTab) typing() *field {
	if p.filtering {
		return p.query
	}
	return nil
}

func (p *pagesTab) lists() []*list { return []*list{&p.list, &p.detail.list} }

func (p *pagesTab) bindings() []binding {
	s, isNarrowed := p.selection(), p.query.value() != "" || p.subject != ""
	isPage, isFolder := s.page != nil, s.folder != nil
	ownRules := isPage && !s.page.Verdict.Foreign() || isFolder && s.folder.Origin == ""
	allow := isPage && s.page.Verdict.Allowed() == site.No || isFolder && s.folder.Blocked == s.folder.Total()
	ruleHint, viewHint := "block", "flat"
	if allow {
		ruleHint = "allow"
	}
	if p.flat {
		viewHint = "tree"
	}
	return slices.Concat(
		onlyWhen(!p.filtering, slices.Concat(p.list.bindings(""), []binding{
			bind("enter", "inspect", "fetch the page, and show its whole chain of reasons", func() tea.Cmd { return p.inspect(s.url) }).when(isPage),
			act("enter space", "fold", "open or close the folder", func() { p.setOpen(s.Folder, !s.IsOpen) }).when(isFolder),
			act("right l", "", "open the folder", func() { p.setOpen(s.Folder, true) }).when(isFolder),
			act("left h", "", "close the folder, or go to the one above", func() { p.fold(s) }).when(!p.flat && s.url != ""),
			act("/", "filter", "filter the list", func() { p.filtering = true }),
			bind("esc", "clear", "clear the filter", p.filtered("")).when(isNarrowed),
		}, p.startBindings(p.listing, "the pages in the list"), p.checkBindings(), []binding{
			bind("b", ruleHint, "draft a rule that blocks, or allows, the page or folder", func() tea.Cmd { return p.draft.draftRule(s.url, allow, isPage) }).when(ownRules),
			act("x", "export", "export the list as CSV, JSON Lines or text", p.export).when(p.listing.Len() > 0),
			act("t", viewHint, "flip between the tree and a flat list", func() { p.flat, p.list.cursor = !p.flat, 0 }),
			bind("s", "sort", "sort another way", p.nextOrder),
			bind("f", "", "show only this folder", func() tea.Cmd {
				p.query.set(strings.TrimSpace(p.query.value() + " " + site.Term("under", s.folder.Origin+s.folder.Path)))
				return p.applyQuery()
			}).when(isFolder),
			bind("L", "", "open the deciding line", func() tea.Cmd { return p.showDecider(s.page.Ruling()) }).when(isPage),
			act("T", "", "test the URL for every agent", func() { p.test.try(s.url) }).when(s.url != ""),
		}, p.urlBindings(s.url), p.detail.asDetail())...),
		onlyWhen(p.filtering, append(p.list.arrows("move"),
			act("enter", "keep", "while filtering: go back to the list", func() { p.filtering = false }),
			bind("esc", "clear", "clear the filter", p.filtered("")))...))
}

func (p *pagesTab) setOpen(folder site.FolderID, open bool) {
	p.choices[folder] = open
	p.relist()
}

func (p *pagesTab) fold(s selection) {
	above := s.Folder
	if s.IsOpen {
		p.setOpen(s.Folder, false)
		return
	} else if s.folder != nil {
		above = s.folder.Parent
	}
	if line, ok := p.outline.Find(site.Node{Folder: above}); ok {
		p.list.moveTo(line)
	}
}

func (p *pagesTab) nextOrder() tea.Cmd {
	p.order, p.version = p.order.Next(), p.version+1
	p.app.say(p.app.Info, "Sorted %s", p.order)
	return p.refresh()
}

// formatOf goes by a file's extension.
func formatOf(name string, otherwise report.Format) report.Format {
	if format, err := report.ParseFormat(strings.TrimPrefix(filepath.Ext(name), ".")); err == nil {
		return format
	}
	return otherwise
}

func (p *pagesTab) export() {
	listing, checked := p.listing, p.view.Visited > 0
	advice := "The ending picks the format: .csv, .jsonl or .txt."
	if !p.view.Loaded || p.missing != nil {
		advice = "The list is incomplete. Endings: .csv, .jsonl or .txt."
	}
	p.app.askToSave("Export "+text.Count(listing.Len(), "URL"), advice, "urls.csv", func(name string, w io.Writer) error {
		format := formatOf(name, report.CSV)
		if format == report.HTML {
			format = report.CSV
		}
		return report.Pages(w, format, checked, listing.Batches())
	}, nil)
}
