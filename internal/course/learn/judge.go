package learn

import (
	"context"
	"time"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/source"
	"robotscope/robots"
)

// This file puts a lesson's files to the code that judges real sites.

// facts is what that code finds out about one URL for one crawler.
type facts struct {
	verdict       robots.Verdict
	rule          robots.Rule // the one that decides, if any does
	status        int
	page          view.Indexing
	blockedScript string // the first of its scripts that the crawler may not fetch
}

func openSite(ctx context.Context, url, agent string, files []File) (*site.Site, error) {
	origin := urltext.Origin(url)
	config := site.Config{Network: site.Network{Backoff: time.Nanosecond}}
	return site.Open(ctx, source.InMemory(origin, origin, host{origin, files, agent}), config)
}

func inspect(ctx context.Context, url string, agent robots.Agent, files []File) (facts, error) {
	s, err := openSite(ctx, url, agent.Token, files)
	if err != nil {
		return facts{}, err
	}
	defer s.Close()
	inspection := crawl.Fetch(ctx, s, url, page.Assets)
	v, err := view.New(ctx, view.Input{Judge: s.Judge(agent), Snapshot: s.Snapshot()}, nil)
	if err != nil {
		return facts{}, err
	}
	chain := view.Inspected(v, inspection)
	found := facts{status: chain.Visit.Status, page: chain.Indexing}
	for _, asset := range inspection.Page.Assets {
		if asset.Kind == page.Script && found.blockedScript == "" && v.Judge.Allows(asset.URL) == site.No {
			found.blockedScript = v.Address.Short(asset.URL)
		}
	}
	if matcher := chain.Ruling.Matcher; matcher != nil {
		found.verdict = matcher.Match(url)
		found.rule, _ = matcher.File.RuleAt(found.verdict.Line)
	}
	return found, ctx.Err()
}

// findListing returns the first sitemap that can be found and lists a URL, or "".
func findListing(ctx context.Context, url string, files []File) (string, error) {
	s, err := openSite(ctx, url, "", files)
	if err != nil {
		return "", err
	}
	defer s.Close()
	s.Load(ctx)
	snapshot := s.Snapshot()
	row, listed := snapshot.Find(url)
	if !listed {
		return "", ctx.Err()
	}
	return snapshot.Sitemap(snapshot.Listings(row)[0]).URL, nil
}
