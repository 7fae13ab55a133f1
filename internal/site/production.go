package site

import (
	"context"
	"slices"
	"strings"

	"robotscope/fetch"
	"robotscope/robots"
	"robotscope/sitemap"
)

// learnFromSitemapLines takes a build's production origin from its robots.txt.
func (s *Site) learnFromSitemapLines(ctx context.Context, lines []robots.Record) {
	var urls []string
	for _, line := range lines {
		if fetch.Origin(line.Value) != "" {
			urls = append(urls, line.Value)
		}
	}
	if urls == nil || !s.MayLearnOrigin() {
		return
	}
	// The lines may name a CDN too, and a folder may be published under a base
	// path. The origin is then that of the line whose file, found here, lists it.
	several := slices.ContainsFunc(urls, func(url string) bool { return fetch.Origin(url) != fetch.Origin(urls[0]) })
	if s.Source.Kind == Folder || several && !slices.ContainsFunc(urls, s.IsOwn) {
		const mostTried = 5
		for _, url := range urls[:min(len(urls), mostTried)] {
			if base, ok := s.findBase(ctx, url); ok && (s.Source.Kind == Folder || !fetch.IsLoopback(url)) {
				s.adopt(fetch.Origin(url), base)
				return
			}
		}
	}
	s.learnOrigin(urls[0])
}

// findBase looks in the source for a sitemap, at its own path and in a folder
// also at each tail of that. The file must list a URL of its origin and base.
func (s *Site) findBase(ctx context.Context, url string) (base string, found bool) {
	const deepest = 4
	_, path := fetch.Split(url)
	for range deepest {
		if first := s.firstListed(ctx, s.Source.Origin+path); fetch.Origin(first) == fetch.Origin(url) &&
			strings.HasPrefix(robots.Path(first)+"/", robots.Path(base+"/")) {
			return base, true
		}
		folder, rest, nested := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		if !nested || s.Source.Kind != Folder {
			break
		}
		base, path = base+"/"+folder, "/"+rest
	}
	return "", false
}

func (s *Site) firstListed(ctx context.Context, url string) (first string) {
	response, err := s.client.Get(ctx, fetch.Request{URL: url})
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	sitemap.Read(response.Body, func(e *sitemap.Entry) bool {
		if e.Format != sitemap.HTML {
			first = string(e.Loc)
		}
		return false
	})
	return first
}

// learnFromCanonical serves a build that has no sitemap. On a server only the
// home page counts, as any other page may truly be a copy of another site's.
func (s *Site) learnFromCanonical(url string, visit *Visit) {
	for _, canonical := range visit.Canonicals {
		if path := robots.Path(url); robots.Path(canonical.URL) == path && s.IsOwn(url) && (path == "/" || s.Source.Kind == Folder) {
			s.learnOrigin(canonical.URL)
		}
	}
}
