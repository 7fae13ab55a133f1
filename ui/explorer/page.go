package explorer

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/explain"
	"robotscope/internal/study"
	"robotscope/robots"
	"robotscope/ui/widget"
)

// pageView is the whole chain of reasons for one page, and the links to and from it.
type pageView struct {
	tabBase
	openPage
	pageFetch
	judging widget.Job[*site.Judge, pageData, judgedPage]
	judgedPage

	top, bottom widget.Rect
	conclusion  []string
	facts       widget.Pager
	list        widget.List // of the links
	laidOut     factsLayout
}

type pageData struct {
	view    *view.View
	fetched *view.Fetched
}

type judgedPage struct {
	chain *view.Chain
	links pageLinks
}

// factsLayout is all that the lines of facts depend on.
type factsLayout struct {
	chain *view.Chain
	news  *study.News
	width int
}

// openPage asks for a page to be fetched, and shown over the current tab.
type openPage struct {
	url     string
	isTyped bool // by the user, so it may be fetched whatever it looks like
}

func (r openPage) do(s *session) tea.Cmd {
	p := &pageView{openPage: r}
	return s.ask(showPane{p}, fetchPage{into: &p.pageFetch, url: r.url, isTyped: r.isTyped})
}

// pageFetch is one page that is fetched for a pane, with those that it leads to.
type pageFetch struct {
	task       widget.Task
	fetched    *view.Fetched // nil until it is in
	fetchedFor string        // the crawler's token
}

// fetchPage asks for that.
type fetchPage struct {
	into            *pageFetch
	url             string
	isTyped, render bool
	judge           *site.Judge // nil for the session's
}

func (r fetchPage) do(s *session) tea.Cmd {
	judge, v := cmp.Or(r.judge, s.judge), s.refreshing.Result.view
	return r.into.task.Start(s.ctx, func(ctx context.Context) widget.Outcome {
		if err := s.renderBy(judge, r.render); err != nil {
			return widget.Then(func() { s.cannotRender(err) })
		}
		if r.isTyped {
			ctx = s.site.Gate.Typed(ctx, r.url)
		}
		fetched := s.site.FetchPage(ctx, v, r.url, judge.Agent)
		return widget.Then(func() {
			r.into.fetched, r.into.fetchedFor = fetched, judge.Agent.Token
			s.refreshNow()
		})
	})
}

// renderPageKey is offered where scripts would change the answer for one page. The chain may be nil.
func (s *state) renderPageKey(chain *view.Chain, fetch fetchPage) widget.Binding {
	fetch.render = true
	return s.fetching(widget.Offer("render this page: run its JavaScript", s.asking(fetch))).
		When(chain != nil && chain.Last().Indexing.AwaitsRendering())
}

// follow asks the current crawler about the page that was already fetched.
func (p *pageView) follow() tea.Cmd {
	v, fetched := p.view, p.fetched
	if fetched == nil {
		return nil
	}
	p.judgedPage = p.judging.Result
	return p.judging.Follow(p.ctx, v.Judge, pageData{v, fetched}, func(context.Context) (judgedPage, error) {
		chain := view.ChainAt(v, v.Judge, fetched.URL, fetched)
		return judgedPage{&chain, linksOf(v, &chain, fetched.Inspection)}, nil
	})
}

func (p *pageView) Typing() *widget.Field { return nil }

func (p *pageView) Lists() []*widget.List { return []*widget.List{&p.list, &p.facts.List} }

func (p *pageView) close() tea.Cmd {
	p.task.Stop()
	return p.ask(goBack{})
}

func (p *pageView) subject() subject { return subject{url: p.url} }

func (p *pageView) Bindings() []widget.Binding {
	hasLinks := p.links.len() > 0
	var link pageLink
	moving := p.facts.Keys("scroll")
	if hasLinks {
		link, moving = p.links.at(p.list.Cursor), p.list.Keys("link")
	}
	jump, row := "jump to the pages that link here", 0
	if link.isInlink {
		jump, row = "jump to the page's own links", len(p.links.in)
	}
	return slices.Concat(moving, []widget.Binding{
		widget.Bind("enter", "follow", "open the page at the other end of the link", p.asking(openPage{url: link.url})).
			Needs(link.isOwn, "This link leads to another site, and robotscope does not request those.").When(hasLinks),
		widget.Bind("esc", "back", "go back to where you came from", p.close),
		widget.Bind("left h", "", "left, out of the page", p.close).Basic(),
		p.renderPageKey(p.chain, fetchPage{into: &p.pageFetch, url: p.url, isTyped: p.isTyped}),
		widget.Offer(jump, widget.Then(func() { p.list.JumpTo(row) })).When(len(p.links.in) > 0 && len(p.links.out) > 0),
	}, widget.OnlyWhen(hasLinks, p.facts.SideKeys()...))
}

func (p *pageView) Arrange(area widget.Rect) {
	const mostConclusion, leastLinks = 3, 3
	width := area.TextWidth()
	p.top, area = area.CutTop(1, 0)
	p.conclusion = []string{p.Info("Fetching the page…")}
	if p.chain != nil && !p.task.Running() {
		p.conclusion = widget.FirstLines(p.Headline(p.chain, width), mostConclusion, width)
	}
	p.bottom, area = area.CutTop(len(p.conclusion), 1)

	facts, links := area, widget.Rect{}
	if area.Width >= widget.WideScreen {
		facts, links = area.CutLeft(area.Width / 2)
		_, links = links.CutTop(1, 0)
	}
	lines := p.factLines(facts.TextWidth())
	if area.Width < widget.WideScreen {
		forLinks := min(p.links.len(), max(leastLinks, area.Height/4))
		facts, links = area.CutTop(min(len(lines), area.Height-forLinks-1), 1)
	}
	p.facts.Show(facts, lines)
	p.list.Place(links, p.links.len())
}

// factLines are laid out once for each chain and width, as a page can have thousands.
func (p *pageView) factLines(width int) []string {
	layout := factsLayout{p.chain, p.news, width}
	if p.chain == nil || layout == p.laidOut {
		return p.facts.Lines
	}
	p.laidOut = layout
	return slices.Concat(p.Gates(p.chain, width, explain.TraceIfItDecides), []string{""}, p.pageFacts(p.chain, width))
}

func (p *pageView) Draw(c *widget.Canvas) {
	title := c.Strong(ansi.Truncate(widget.Shown(p.url), p.top.TextWidth(), "…"))
	if origin := urltext.Origin(p.url); origin != "" && p.source.CanReachPublic() {
		title = ansi.SetHyperlink(text.Shown(origin)+robots.Path(widget.Clip(p.url))) + title + ansi.ResetHyperlink()
	}
	c.Text(p.top, title)
	c.Text(p.bottom, p.conclusion...)
	if p.chain == nil {
		return
	}
	_, below := p.bottom.CutTop(p.bottom.Height, 1)
	c.Rule(below, "")
	p.facts.Draw(c)
	if p.list.X == 0 {
		c.Rule(p.list.Rect, p.links.summary(p.screen, p.source))
	} else {
		pane := widget.Rect{X: p.list.X, Y: p.facts.Y, Width: p.list.Width, Height: p.facts.Height}
		c.Divide(pane, "")
		c.Text(pane, p.links.summary(p.screen, p.source))
	}
	p.list.Draw(c, true, p.linkRow)
}

func (p *pageView) linkRow(i, width int) string {
	link := p.links.at(i)
	arrow := "→"
	if link.isInlink {
		arrow = "←"
	}
	row := p.Muted(arrow) + " " + p.shortURL(link.url)
	if link.text != "" {
		row += "  " + p.Muted("“"+widget.Shown(link.text)+"”")
	}
	remark := ""
	switch {
	case !link.isOwn:
		remark = p.Muted("another site")
	case link.page != nil && link.page.Indexing().Indexable != site.Yes:
		sign, state := p.pageState(link.page)
		if state != "" {
			remark = sign + " " + state
		}
	}
	if link.isNoFollow {
		remark = p.Info("nofollow ") + remark
	}
	return widget.Spread(row, remark, width)
}
