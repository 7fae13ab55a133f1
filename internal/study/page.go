package study

import (
	"context"
	"net/http"
	"slices"

	"robotscope/internal/analyse/view"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/robots"
)

// Inspect fetches one page whole or, in a saved site, gives the visit that it holds.
// It also gets the robots.txt files by which the page and its assets are judged.
func (s *Study) Inspect(ctx context.Context, url string) (inspection *crawl.Inspection) {
	switch {
	case s.replay != nil:
		if inspection = s.replay.Inspect(url); s.hidesRendering() {
			inspection.Visit.Rendering = nil
		}
	case s.Source.CanFetchPages():
		inspection = s.Recorder.Inspect(ctx, url)
	default:
		// To record the refusal of a lone file would make the whole site incomplete.
		inspection = crawl.Fetch(ctx, s.Site, url, page.Whole)
	}
	urls := []string{url}
	for _, asset := range slices.Concat(inspection.Page.Assets, inspection.Rendered.Assets) {
		urls = append(urls, asset.URL)
	}
	s.FetchRules(ctx, urls...)
	return inspection
}

// InspectTyped is Inspect for a URL that the user typed, which is requested whatever it looks like.
func (s *Study) InspectTyped(ctx context.Context, url string) *crawl.Inspection {
	return s.Inspect(s.Gate.Typed(ctx, url), url)
}

// InspectMissing finds out how the site answers for a missing page, if that could be what an inspected page is.
func (s *Study) InspectMissing(ctx context.Context, inspection *crawl.Inspection, agent robots.Agent) {
	address := s.Address()
	hasText := inspection.Page.Hash != 0 || inspection.Rendered.Hash != 0
	mayBeMissing := inspection.Visit.FinalStatus == http.StatusOK && hasText &&
		address.IsOwn(inspection.URL) && !address.SameURL(inspection.URL, address.Home())
	if mayBeMissing && s.replay == nil && s.Recorder.Result().MadeUp.URL == "" {
		s.Recorder.AskMadeUp(ctx, agent)
	}
}

// FetchPage gets all that the gates of one page need: the page, those that its redirects lead to, and their canonical.
func (s *Study) FetchPage(ctx context.Context, v *view.View, url string, agent robots.Agent) *view.Fetched {
	s.probePage(ctx, url, agent)
	fetched := &view.Fetched{Inspection: s.Inspect(ctx, url), Further: map[string]*crawl.Visit{}}
	s.InspectMissing(ctx, fetched.Inspection, agent)
	chain := view.Inspected(v, fetched.Inspection)
	chain.Follow(v, func(url string) *crawl.Visit {
		fetched.Further[url] = &s.Inspect(ctx, url).Visit
		return fetched.Further[url]
	})
	return fetched
}

// Page fetches and judges a URL that the user typed, which is requested whatever it looks like.
func (s *Study) Page(ctx context.Context, url string, agent robots.Agent) (*view.View, view.Chain, error) {
	if err := s.refuseUnrendered(); err != nil {
		return nil, view.Chain{}, err
	}
	v, err := s.View(ctx, s.Judge(agent), nil)
	if err != nil {
		return nil, view.Chain{}, err
	}
	fetched := s.FetchPage(s.Gate.Typed(ctx, url), v, url, agent)
	if v, err = s.View(ctx, v.Judge, v); err != nil {
		return nil, view.Chain{}, err
	}
	chain := view.ChainAt(v, v.Judge, url, fetched)
	return v, chain, ctx.Err()
}
