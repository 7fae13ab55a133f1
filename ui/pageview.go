package ui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/fetch"
	"robotscope/internal/report"
	"robotscope/internal/site"
	"robotscope/robots"
)

// pageView is the whole chain of reasons for one page.
type pageView struct {
	passive
	*session
	url        string
	back       tabID
	inspection *site.Inspection // nil while it is fetched
	chain      *site.Chain
	work       task

	top, bottom rect
	facts       pager
	laidOut     struct {
		chain *site.Chain
		width int
	}
}

func (p *pagesTab) inspect(url string) tea.Cmd {
	v, loaded := &pageView{session: p.session, url: url, back: p.tab}, p.site
	p.opened, p.tab = v, pagesTabID
	return v.work.start(p.ctx, func(ctx context.Context) outcome {
		inspection := loaded.Inspect(ctx, url)
		return func() tea.Cmd {
			v.inspection = inspection
			return v.judge()
		}
	})
}

// judge asks the current agent about the page that was already fetched. The view may be nil.
func (v *pageView) judge() tea.Cmd {
	if v == nil || v.inspection == nil {
		return nil
	}
	judge, inspection := v.session.judge, v.inspection
	return v.work.start(v.ctx, func(ctx context.Context) outcome {
		chain := judge.Chain(ctx, inspection)
		return then(func() { v.chain = &chain })
	})
}

func (v *pageView) lists() []*list { return []*list{&v.facts.list} }

func (v *pageView) close() {
	v.work.stop()
	v.pages.opened, v.tab = nil, v.back
}

func (v *pageView) bindings() []binding {
	return slices.Concat(v.facts.bindings("scroll"), []binding{
		act("esc left h", "back", "go back", v.close),
		bind("enter L", "go to rule", "open the deciding line", func() tea.Cmd { return v.showDecider(v.chain.Ruling) }).when(v.chain != nil && v.chain.Ruling.Verdict.OwnLine() > 0),
		act("T", "test", "test the URL for every agent", func() { v.test.try(v.url) }),
	}, v.urlBindings(v.url))
}

func (v *pageView) arrange(area rect) {
	t, lines, conclusion := &v.app.theme, v.facts.lines, 1
	v.top, area = area.cutTop(1, 1)
	if v.chain != nil {
		conclusion = min(len(t.Conclusion(*v.chain, area.textWidth())), 3)
		if v.laidOut.chain != v.chain || v.laidOut.width != area.width {
			lines = t.Facts(v.chain.Facts, area.textWidth())
			if v.chain.Links != nil {
				lines = slices.Concat(lines, []string{"", t.accent("Its links")}, t.Facts(v.chain.Links, area.textWidth()))
			}
			v.laidOut.chain, v.laidOut.width = v.chain, area.width
		}
	}
	area, v.bottom = area.cutTop(area.height-conclusion-1, 1)
	v.facts.show(area, lines)
}

func (v *pageView) draw(c *canvas) {
	title := c.Strong(ansi.Truncate(shown(v.url), v.top.textWidth(), "…"))
	if origin := fetch.Origin(v.url); origin != "" && !v.site.IsLocal() {
		title = ansi.SetHyperlink(report.Shown(origin)+robots.Path(clip(v.url))) + title + ansi.ResetHyperlink()
	}
	c.text(v.top, title)
	v.facts.draw(c)
	c.rule(v.bottom, "")
	if v.chain == nil {
		c.text(v.bottom, c.Info("Fetching the page…"))
	} else {
		c.text(v.bottom, c.Conclusion(*v.chain, v.bottom.textWidth())...)
	}
}
