package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/site"
	"robotscope/internal/text"
)

// pageCheck is a run of page requests in the background.
type pageCheck struct {
	run  *site.Run
	stop context.CancelFunc
}

func (s *session) checkBindings() []binding {
	hint := "pause"
	if s.check != nil && s.check.run.Progress().Paused {
		hint = "resume"
	}
	return onlyWhen(s.check != nil,
		act("p", hint, "pause the page check, or go on", func() { s.check.run.TogglePause() }),
		act("X", "stop", "stop the page check, and keep what it found", func() { s.check.stop() }))
}

func (s *session) canCheck() bool { return s.check == nil && s.view.Loaded && !s.site.IsLoneFile() }

// startBindings offer to check the pages of a listing, or to crawl.
func (s *session) startBindings(listing *site.Listing, what string) []binding {
	crawlHint := ""
	if s.view.Len == 0 {
		crawlHint = "crawl"
	}
	return onlyWhen(s.canCheck(),
		bind("c", "check", "fetch "+what+", and see which are indexable", func() tea.Cmd { return s.startCheck(listing, false) }).when(listing.Len() > 0),
		bind("C", crawlHint, "crawl: follow links from the home page too", func() tea.Cmd { return s.startCheck(listing, true) }))
}

func (s *session) startCheck(listing *site.Listing, crawl bool) tea.Cmd {
	ctx, stop := context.WithCancel(s.ctx)
	check, loaded, plan := &pageCheck{new(site.Run), stop}, s.site, site.Plan{Crawl: crawl, Agent: s.agent, Assets: true}
	s.check = check
	return func() tea.Msg {
		defer stop()
		plan.Rows = make([]site.Row, listing.Len())
		for i := range plan.Rows {
			plan.Rows[i] = listing.Row(i)
		}
		loaded.Check(ctx, plan, check.run)
		done := "Checked"
		if ctx.Err() != nil {
			done = "Stopped after"
		}
		return outcome(func() tea.Cmd {
			if s.check, s.audited = nil, nil; s.ctx.Err() == nil {
				s.app.say(s.app.Good, "%s %s", done, text.Count(check.run.Progress().Done, "page"))
			}
			return s.refresh()
		})
	}
}
