package explorer

import (
	"cmp"
	"context"
	"maps"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/view"
	"robotscope/internal/base/urltext"
	"robotscope/internal/present/explain"
	"robotscope/internal/study"
	"robotscope/ui/widget"
)

// pagesTab browses the URLs, as a tree of folders or a flat list.
type pagesTab struct {
	listTab
	wanted  *pageQuery // the last that made sense
	invalid error
	picked  string // what the query's picker gives, such as "not found"
	asked   bool   // another tab chose the filter, so esc goes back there
	flat    bool

	listing  widget.Job[*pageQuery, answerParts, listed]
	listed   listed                 // what is on screen
	choices  map[view.FolderID]bool // the folders that the user opened or closed
	outline  *view.Outline
	returnTo *widget.Position // for the list, once the listing that was asked for is in
}

// pageQuery is all that the user has chosen about a listing. The zero value lists every page.
type pageQuery struct {
	filter view.Filter
	pick   rowPicker // nil for all rows
	order  view.Order
}

// answerParts is the data of a listing.
type answerParts struct {
	view     *view.View
	findings *study.Findings
	news     *study.News
}

// listed is the answer to a query.
type listed struct {
	*view.Listing
	query *pageQuery
	lack  string // says what the filter cannot tell yet, or is ""
}

func (q pageQuery) list(ctx context.Context, answer study.Answer) (*view.Listing, error) {
	filter := answer.Marked(q.filter)
	if q.pick != nil && !answer.Lack(q.filter).IsTotal() {
		rows, err := q.pick(ctx, answer.View)
		if err != nil {
			return nil, err
		}
		filter = filter.Within(rows)
	}
	return view.List(ctx, answer.View, filter, q.order)
}

func newPagesTab() *pagesTab {
	p := &pagesTab{wanted: new(pageQuery), choices: map[view.FolderID]bool{}}
	p.Query = widget.NewField("")
	p.Query.Changed = widget.Then(p.applyQuery)
	return p
}

func (p *pagesTab) show(r showURLs) {
	p.narrow(r, p.wanted.order)
	p.asked = true
}

func (p *pagesTab) enter() { p.IsTyping, p.asked = false, false }

func (p *pagesTab) bookmark() func() {
	shown, wanted, flat, asked := showURLs{p.Query.Value(), p.picked, p.wanted.pick}, p.wanted, p.flat, p.asked
	choices, position := maps.Clone(p.choices), p.List.Position
	return func() {
		if p.wanted != wanted {
			p.narrow(shown, wanted.order)
		}
		p.IsTyping, p.flat, p.asked = false, flat, asked
		p.choices, p.returnTo = maps.Clone(choices), &position
	}
}

func (p *pagesTab) inherit(old *pagesTab) {
	p.flat = old.flat
	p.narrow(showURLs{query: old.Query.Value()}, old.wanted.order)
}

func (p *pagesTab) follow() (cmd tea.Cmd) {
	q, answer := p.wanted, p.answer()
	if q.filter.IsEmpty() && q.pick == nil && q.order == view.AsListed {
		p.listing.Stop()
		p.listing.Result = listed{Listing: p.all, query: q}
	} else {
		p.listing.Result.Listing = cmp.Or(p.listing.Result.Listing, p.all)
		parts := answerParts{answer.View, answer.Findings, answer.News}
		cmd = p.listing.Follow(p.ctx, q, parts, func(ctx context.Context) (listed, error) {
			listing, err := q.list(ctx, answer)
			return listed{listing, q, explain.FilterLack(answer.Lack(q.filter), answer.View)}, err
		})
	}
	isReturning := p.returnTo != nil && p.listing.Result.query == q
	if p.listed != p.listing.Result || isReturning {
		isNew := p.listed.query != p.listing.Result.query
		p.listed = p.listing.Result
		p.relist()
		if isNew {
			p.selectFirstOfFew()
		}
	}
	if isReturning {
		p.List.Position = *p.returnTo
		p.returnTo = nil
	}
	return cmd
}

func (p *pagesTab) narrow(to showURLs, order view.Order) {
	p.Query.Set(to.query)
	p.picked, p.IsTyping = to.subject, false
	p.wanted = &pageQuery{p.wanted.filter, to.pick, order}
	p.applyQuery()
}

func (p *pagesTab) applyQuery() {
	filter, err := view.ParseFilter(p.Query.Value())
	for _, id := range filter.Checks() {
		err = cmp.Or(err, audit.ValidateID(id))
	}
	p.invalid, p.asked = err, false
	if err == nil {
		p.wanted = &pageQuery{filter, p.wanted.pick, p.wanted.order}
		p.List.Cursor, p.returnTo = 0, nil
		clear(p.choices)
	}
}

// selectFirstOfFew passes over the folders of a short list, so that enter opens a page.
func (p *pagesTab) selectFirstOfFew() {
	const few = 5
	if p.listed.Len() > few || p.listed.Len() == p.view.Len {
		return
	}
	for line := range p.rowCount() {
		if p.node(line).IsPage {
			p.List.Cursor = line
			return
		}
	}
}

// relist follows a new listing or a folder that opened, and keeps the selection on its row.
func (p *pagesTab) relist() {
	old := p.outline
	p.outline = p.listed.Outline(p.choices)
	if !p.flat && old != nil && p.List.Cursor < old.Len() {
		if line, ok := p.outline.Find(old.At(p.List.Cursor)); ok {
			p.List.Top, p.List.Cursor = p.List.Top+line-p.List.Cursor, line
		}
	}
}

func (p *pagesTab) rowCount() int {
	if p.flat {
		return p.listed.Len()
	}
	return p.outline.Len()
}

func (p *pagesTab) node(line int) view.Node {
	if p.flat {
		return view.Node{Row: p.listed.Row(line), IsPage: true}
	}
	return p.outline.At(line)
}

// selection is the row under the cursor: a page, a folder, or neither.
type selection struct {
	view.Node
	page   *view.Page
	folder *view.FolderInfo
	url    string
}

func (p *pagesTab) selection() (s selection) {
	if p.List.Cursor >= p.rowCount() {
		return s
	}
	s.Node = p.node(p.List.Cursor)
	if s.IsPage {
		s.page = p.listed.View.Page(s.Row)
		s.url = s.page.URL()
		return s
	}
	folder := p.listed.Folder(s.Folder)
	s.folder, s.url = &folder, p.folderURL(folder)
	return s
}

func (s *state) folderURL(folder view.FolderInfo) string {
	return cmp.Or(folder.Origin, urltext.Origin(s.view.Address.Home())) + folder.Path
}

func (p *pagesTab) setOpen(folder view.FolderID, open bool) {
	p.choices[folder] = open
	p.relist()
}

func (p *pagesTab) fold(s selection) {
	above := s.Folder
	if s.IsOpen {
		p.setOpen(s.Folder, false)
		return
	}
	if s.folder != nil {
		above = s.folder.Parent
	}
	if line, ok := p.outline.Find(view.Node{Folder: above}); ok {
		p.List.MoveTo(line)
	}
}
