package site

import (
	"context"

	"robotscope/fetch"
)

// Load reads the sitemaps and URL lists into the store. Call it once. What goes
// wrong with a file is kept with that file; see Snapshot.Missing.
func (s *Site) Load(ctx context.Context) {
	defer s.store.update(func(now *Snapshot) { now.Loaded = true })
	defer func() {
		if ctx.Err() != nil {
			s.markIncomplete("loading was interrupted")
		}
	}()
	if newLoader(s).run(ctx) {
		s.addURLs(ctx, s.lists, fromList)
	}
}

// Merge adds the paths of another version of this site to the known URLs.
func (s *Site) Merge(ctx context.Context, other Snapshot) {
	home := fetch.Origin(s.Home())
	for _, c := range other.chunks {
		var urls []string
		for i, e := range c.entries {
			if c.hosts[e.host].origin.ownRules {
				urls = append(urls, home+c.path(i))
			}
		}
		if !s.addURLs(ctx, urls, fromList) {
			return
		}
	}
}

// addURLs puts full URLs in the store, and reports whether all had room.
func (s *Site) addURLs(ctx context.Context, urls []string, from int) bool {
	more := true
	chunks := chunker{store: &s.store, sitemap: from, emit: func(c *chunk) { _, more = s.commit(ctx, c) }}
	for i := 0; i < len(urls) && more; i++ {
		chunks.addURL(urls[i])
	}
	chunks.flush()
	return more
}
