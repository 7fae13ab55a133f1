package explorer

import (
	"cmp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/term"
	"robotscope/robots"
	"robotscope/ui/widget"
)

func (p *pagesTab) Arrange(area widget.Rect) {
	const detailLines = 3
	columns := p.longestPath + p.columnsWidth() + remarkRoom
	if !p.flat {
		columns = min(columns, area.Width*3/5) // a tree shows only the last part of each path
	}
	label, placeholder := "/ ", ""
	if p.picked != "" {
		label += p.Badge(" "+p.picked+" ") + " "
	} else if !p.IsTyping {
		placeholder = "filter"
	}
	p.Show(area, widget.Rows{
		Heading: []string{p.QueryLine(&p.Theme, area, label, placeholder, p.tally())},
		Count:   p.rowCount(), Row: p.row, Details: p.describe, DescribesNone: true, IsDim: p.IsTyping,
		Empty: func(width int) []string { return append([]string{""}, widget.Wrap(term.Plain, p.whyNone(), width)...) },
		Split: widget.ByNeed(detailLines, max(columns, roomForColumns+4)),
	})
}

// tally stands at the right of the filter: how many pages pass it.
func (p *pagesTab) tally() string {
	if p.view.Len == 0 {
		return ""
	}
	tally := text.Count(p.view.Len, "URL")
	if p.listed.Len() != p.listed.View.Len {
		tally = text.Number(p.listed.Len()) + " of " + text.Number(p.listed.View.Len)
	}
	if p.wanted.order != view.AsListed {
		tally += ", " + p.wanted.order.String()
	}
	return p.Muted(tally)
}

// folderShares is a folder's bar and a few words on it: what is crawlable or, after a check, what is indexable.
func (s *state) folderShares(folder view.FolderInfo) (bar site.Tally, remark string) {
	share := func(n, total int, word string) string {
		return s.Muted(term.Pad(term.AlignRight(text.Percent(n, total), 5)+" "+word, shareColumn))
	}
	indexable := folder.Indexable
	pages := indexable.Total() // without feeds and other files
	switch {
	case s.view.Crawl.Checked && indexable.Unknown > indexable.Allowed:
		return indexable, share(indexable.Unknown, pages, "unknown")
	case s.view.Crawl.Checked && pages > 0:
		return indexable, share(indexable.Allowed, pages, "indexable")
	case folder.Blocked > 0:
		return folder.Tally, share(folder.Blocked, folder.Total(), "blocked")
	case folder.Unknown > 0:
		return folder.Tally, share(folder.Unknown, folder.Total(), "unknown")
	default:
		return folder.Tally, strings.Repeat(" ", shareColumn)
	}
}

const shareColumn = len(" 100% indexable")

func (p *pagesTab) row(i, width int) string {
	node := p.node(i)
	indent := strings.Repeat("  ", min(node.Depth, 12))
	if node.IsPage {
		return p.pageRow(indent, node, width)
	}
	return p.folderRow(indent, node, width)
}

func (p *pagesTab) whyNone() string {
	switch {
	case p.view.Len == 0:
		return p.emptyAdvice()
	case p.listed.lack != "":
		return p.listed.lack
	case p.picked != "" && p.Query.Value() == "":
		return "No URL is in this list now."
	default:
		return "No URL passes this filter. Press esc to clear it."
	}
}

// roomForColumns is the width from which rows have their bars and dates.
const roomForColumns = 64

// remarkRoom is what a row needs for its indent, its sign and a remark such as "canonical".
const remarkRoom = 28

func (p *pagesTab) folderRow(indent string, node view.Node, width int) string {
	const barCells = 14
	folder, arrow := p.listed.Folder(node.Folder), "▸ "
	if node.IsOpen {
		arrow = "▾ "
	}
	counts := text.Number(folder.Total())
	if width >= roomForColumns {
		bar, remark := p.folderShares(folder)
		counts += "  " + p.Bar(bar, barCells) + remark
	}
	return widget.Spread(indent+p.Muted(arrow)+p.Strong(widget.Shown(folder.Name)), counts, width)
}

func (p *pagesTab) pageRow(indent string, node view.Node, width int) string {
	page := p.listed.View.Page(node.Row)
	name := page.Path
	switch {
	case !p.flat:
		folder := p.listed.Folder(node.Folder)
		name = cmp.Or(strings.TrimPrefix(robots.Path(widget.Clip(page.Path)), folder.Path), "./")
	case !page.IsOwn() || name == "":
		name = page.URL()
	}
	sign, remark := p.pageState(page)
	if width >= roomForColumns {
		remark += p.Muted(p.columns(page))
	}
	if mark := p.changeMark(node.Row); mark != "" {
		remark = mark + "  " + remark
	}
	return widget.Spread(indent+sign+" "+widget.Shown(name), remark, width)
}

// pageState is a sign and a word or two on whether a page is crawlable and, if it was fetched, indexable.
func (s *state) pageState(page *view.Page) (sign, remark string) {
	answer := page.Verdict.Allowed()
	switch {
	case answer == site.No && page.Verdict.Line() > 0:
		return s.Sign(answer), s.Bad(words.Decider(page.Verdict))
	case answer != site.Yes:
		return s.Sign(answer), s.Answer(answer)(page.Verdict.String())
	case page.Visit() == nil && page.View().Crawl.Checked:
		return s.Muted("·"), s.Muted("not checked")
	case page.Visit() == nil:
		return s.Sign(answer), ""
	}
	return s.indexingState(page.Indexing())
}

func (s *state) indexingState(indexing view.Indexing) (sign, remark string) {
	switch label := words.Label(indexing); {
	case indexing.Reason == view.NotAPage:
		return s.Muted("·"), s.Muted(label)
	case indexing.Indexable == site.Yes:
		return s.Sign(site.Yes), s.Muted(label)
	case indexing.Indexable == site.No:
		return s.Warning("!"), s.Warning(label)
	default:
		return s.Sign(site.Unknown), s.Warning(label)
	}
}

// The widths of the columns at the right of a page, each with the gap before it.
const (
	countColumn = len("  99,999 clicks")
	dateColumn  = len("  2026-11-30")
)

func (p *pagesTab) columnsWidth() int {
	if p.view.Len == 0 {
		return 0
	}
	return ansi.StringWidth(p.columns(p.view.Page(0)))
}

// columns are a page's counts and its date: that of its last hit if there are logs, and otherwise its lastmod.
func (p *pagesTab) columns(page *view.Page) string {
	v, columns, date := page.View(), "", page.LastMod()
	count := func(n int, noun string, known bool) {
		cell := ""
		if known {
			cell = text.Count(n, noun)
		}
		if n == 1 {
			cell += " " // keeps the numbers in line
		}
		columns += term.AlignRight(cell, countColumn)
	}
	if p.wanted.order == view.MostInlinks {
		count(len(v.Graph().Inlinks(page.Row)), "inlink", true)
	}
	if v.HasClicks() {
		clicks, known := v.Clicks(page.Row)
		count(clicks, "click", known)
	}
	if v.Traffic != nil {
		hits := page.Hits()
		count(hits.Count, "hit", true)
		switch {
		case p.wanted.order == view.NewestFirst:
		case hits.Count > 0:
			date = hits.Last.Format(time.DateOnly)
		default:
			date = ""
		}
	}
	return columns + widget.Fit("  "+text.Safe(date[:min(len(date), len(time.DateOnly))]), dateColumn)
}
