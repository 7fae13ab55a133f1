package site

import (
	"context"
	"sync"
	"time"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/robots"
	"robotscope/sitemap"
)

// loader reads sitemaps in parallel and commits them in the order of listing,
// so that the same site always gives the same rows.
type loader struct {
	site    *Site
	queue   *queue
	seen    map[string]seenFile // by urlKey
	stopped bool                // the store is full
	pages   int                 // in the page lists that have been committed
	files   int                 // and how many lists those were
}

type seenFile struct {
	position int
	isBegun  bool
}

func newLoader(s *Site) *loader {
	return &loader{
		site: s, queue: newQueue(s.Config.Network.StallTimeout),
		seen: map[string]seenFile{},
	}
}

func urlKey(url string) string {
	if key := urltext.Origin(url) + robots.Path(url); key != url {
		return key
	}
	return url // which is in memory already
}

// run reports whether the store still has room.
func (l *loader) run(ctx context.Context) bool {
	working, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	for range l.site.client.concurrency {
		workers.Go(func() { newReader(l.site, l.queue).work(working) })
	}
	discover(working, l)
	stop()
	l.queue.end()
	workers.Wait()
	for _, j := range l.queue.pending {
		if j.response != nil {
			_ = j.response.Body.Close()
		}
		j.file.End(Skipped, diag.Cause{Kind: diag.LoadStopped})
		j.file.New = j.added
		l.site.state.settle(j.position, j.file)
	}
	return !l.stopped && ctx.Err() == nil
}

// enqueue adds a file to the tree and reads it, unless its state says otherwise.
func (l *loader) enqueue(j *job) {
	j.position = l.site.state.addSitemap(j.file)
	if j.file.State == Waiting {
		key := urlKey(j.file.URL)
		l.seen[key] = seenFile{j.position, l.seen[key].isBegun}
		l.queue.add(j)
	}
}

func (l *loader) hasSeen(url string) bool {
	_, known := l.seen[urlKey(url)]
	return known
}

// drain commits until no file is pending, or loading must stop.
func (l *loader) drain(ctx context.Context) {
	var stalled <-chan time.Time
	if l.queue.stallTimeout > 0 {
		ticker := time.NewTicker(l.queue.stallTimeout / 2)
		defer ticker.Stop()
		stalled = ticker.C
	}
	for len(l.queue.pending) > 0 && !l.stopped && ctx.Err() == nil {
		if taken, ok := l.queue.take(); ok {
			l.commit(ctx, taken)
			continue
		}
		select {
		case <-l.queue.news:
		case <-stalled:
		case <-ctx.Done():
		}
	}
}

func (l *loader) commit(ctx context.Context, taken progress) {
	j := taken.job
	if !j.begun && taken.final != "" {
		l.begin(j, urlKey(taken.final))
	}
	for _, c := range taken.chunks {
		if j.repeated || l.stopped {
			break
		}
		added, hasRoom := commit(ctx, l.site, c)
		j.added += added
		l.stopped = !hasRoom
	}
	if taken.finished && ctx.Err() == nil {
		l.finish(j)
	}
}

// begin notes where a file's redirects led, so that no file counts twice.
func (l *loader) begin(j *job, finalKey string) {
	j.begun = true
	first, known := l.seen[finalKey]
	if !known {
		first.position = j.position
	}
	j.repeated, first.isBegun = first.isBegun, true
	l.seen[finalKey] = first
}

func (l *loader) finish(j *job) {
	file := j.file
	file.New = j.added
	if j.repeated {
		file.End(Repeated, diag.Cause{})
		file.Result = sitemap.Result{}
		file.Pages = 0
		if l.isAncestor(l.seen[urlKey(j.final)].position, file.Parent) {
			file.End(Looped, diag.Cause{Kind: diag.IndexLoop})
		}
	} else if file.Format == sitemap.Index {
		file.Children = l.addChildren(j)
	}
	l.queue.remove(j)
	l.site.state.settle(j.position, file)
	l.expectMore(file.New)
}

// expectMore guesses the final size from the files so far. The guess is held to twenty times what has been seen.
func (l *loader) expectMore(added int) {
	if added > 0 {
		l.pages += added
		l.files++
		l.site.state.store.Expect(l.pages + min(l.pages/l.files*len(l.queue.pending), 20*l.pages))
	}
}

func (l *loader) addChildren(index *job) (positions []int) {
	if unusable := index.file.Entries - len(index.children) - index.file.Pages; unusable > 0 {
		l.site.state.report(diag.Diagnostic{Code: diag.IndexEntriesUnusable, Subject: index.file.URL, Count: unusable})
	}
	for _, url := range index.children {
		if child, ok := l.addChild(index, url); ok {
			positions = append(positions, child)
		}
	}
	return positions
}

func (l *loader) addChild(index *job, listed string) (position int, ok bool) {
	url := urltext.Redact(listed)
	if prefix, _ := urltext.Split(url); prefix == "" {
		url, _ = urltext.Resolve(index.base(), url)
	}
	l.site.origins.learn(url)
	child := &job{file: &Sitemap{URL: url, Via: InIndex, Parent: index.position, Depth: index.file.Depth + 1}}
	earlier, known := l.seen[urlKey(url)]
	switch snapshot := l.site.Snapshot(); {
	case known && !l.isAncestor(earlier.position, index.position):
		return 0, false
	case snapshot.Sitemaps() >= MaxSitemaps:
		l.site.state.report(diag.Diagnostic{Code: diag.SitemapLimit, Count: MaxSitemaps})
		return 0, false
	case known:
		child.file.End(Looped, diag.Cause{Kind: diag.IndexLoop})
	case child.file.Depth > MaxIndexDepth:
		child.file.End(Skipped, diag.Cause{Kind: diag.IndexTooDeep, Limit: MaxIndexDepth})
	}
	l.enqueue(child)
	return child.position, true
}

func (l *loader) isAncestor(candidate, of int) bool {
	snapshot := l.site.Snapshot()
	for ; of >= 0; of = snapshot.Sitemap(of).Parent {
		if of == candidate {
			return true
		}
	}
	return false
}
