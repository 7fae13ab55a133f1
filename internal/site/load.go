package site

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"robotscope/fetch"
	"robotscope/internal/text"
	"robotscope/robots"
	"robotscope/sitemap"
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
	chunks := chunker{seed: s.store.seed, sitemap: from, emit: func(c *chunk) { _, more = s.commit(ctx, c) }}
	for i := 0; i < len(urls) && more; i++ {
		chunks.addURL(urls[i])
	}
	chunks.flush()
	return more
}

// loader reads sitemaps in parallel and commits them in the order of listing,
// so that the same site always gives the same rows.
type loader struct {
	*Site
	seen    map[string]int // the position of each file, by urlKey
	done    map[string]bool
	stopped bool // the store is full
	pages   int  // in the page lists that have been committed
	files   int  // and how many lists those were

	mu      sync.Mutex
	moved   *sync.Cond // tells workers of new jobs, freed room and the end
	pending []*job     // not yet committed, in order
	unread  []*job     // not yet started, in order
	waiting int        // bytes in the chunks of pending jobs
	ended   bool
	news    chan struct{} // tells the committer of chunks and finished jobs
}

// job is the reading of one file.
type job struct {
	position int
	file     Sitemap
	local    *Source         // set for a file on disk
	response *fetch.Response // set if discovery has already requested it
	children []string

	// Guarded by loader.mu:
	chunks   []*chunk
	heard    time.Time // when it last made progress
	final    string    // its URL after redirects
	finished bool

	// The committer's own:
	begun, repeated bool
	added           int
}

func newLoader(s *Site) *loader {
	l := &loader{Site: s, seen: map[string]int{}, done: map[string]bool{}, news: make(chan struct{}, 1)}
	l.moved = sync.NewCond(&l.mu)
	return l
}

// run reports whether the store still has room.
func (l *loader) run(ctx context.Context) bool {
	working, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	for range l.concurrency() {
		workers.Go(func() { l.work(working) })
	}
	l.discover(working)
	stop()
	l.mu.Lock()
	l.ended = true
	l.moved.Broadcast()
	l.mu.Unlock()
	workers.Wait()
	for _, j := range l.pending {
		if j.response != nil {
			_ = j.response.Body.Close()
		}
		j.file.State, j.file.Err, j.file.New = Skipped, errStopped, j.added
		l.store.settle(j.position, j.file)
	}
	return !l.stopped && ctx.Err() == nil
}

func urlKey(url string) string { return fetch.Origin(url) + robots.Path(url) }

// enqueue adds a file to the tree and reads it, unless its state says otherwise.
func (l *loader) enqueue(j *job) {
	j.position = l.store.addSitemap(j.file)
	if j.file.State != Waiting {
		return
	}
	l.seen[urlKey(j.file.URL)] = j.position
	l.mu.Lock()
	l.pending, l.unread = append(l.pending, j), append(l.unread, j)
	l.moved.Broadcast()
	l.mu.Unlock()
}

func (l *loader) work(ctx context.Context) {
	var buffer []byte
	for {
		l.mu.Lock()
		for len(l.unread) == 0 && !l.ended {
			l.moved.Wait()
		}
		if l.ended {
			l.mu.Unlock()
			return
		}
		j := l.unread[0]
		l.unread, j.heard = l.unread[1:], time.Now()
		l.mu.Unlock()

		chunks := chunker{seed: l.store.seed, sitemap: j.position, text: buffer, emit: func(c *chunk) { l.offer(j, c) }}
		l.read(ctx, j, &chunks)
		buffer = chunks.text
		l.tell(func() { j.finished = true })
	}
}

// offer hands a chunk to the committer. A file that is far ahead waits for room.
func (l *loader) offer(j *job, c *chunk) {
	l.tell(func() {
		for l.waiting > readAhead && !l.ended && (l.pending[0] != j || len(j.chunks) > 0) {
			l.moved.Wait()
		}
		j.chunks, j.heard = append(j.chunks, c), time.Now()
		l.waiting += c.weight()
	})
}

func (c *chunk) weight() int { return len(c.text) + 12*cap(c.entries) }

func (l *loader) tell(change func()) {
	l.mu.Lock()
	change()
	l.mu.Unlock()
	select {
	case l.news <- struct{}{}:
	default:
	}
}

// drain commits until no file is pending, or loading must stop.
func (l *loader) drain(ctx context.Context) {
	var impatient <-chan time.Time
	if l.Options.Patience > 0 {
		ticker := time.NewTicker(l.Options.Patience / 2)
		defer ticker.Stop()
		impatient = ticker.C
	}
	for len(l.pending) > 0 && !l.stopped && ctx.Err() == nil {
		j, chunks, finished := l.take()
		if j == nil {
			select {
			case <-l.news:
			case <-impatient:
			case <-ctx.Done():
			}
			continue
		}
		l.begin(j)
		for _, c := range chunks {
			if !j.repeated && !l.stopped {
				added, more := l.commit(ctx, c)
				j.added, l.stopped = j.added+added, !more
			}
		}
		if finished && ctx.Err() == nil {
			l.finish(j)
		}
	}
}

// take returns the work that is next in order, passing over silent files if
// patience has run out.
func (l *loader) take() (j *job, chunks []*chunk, finished bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, j := range l.pending {
		if j.finished || len(j.chunks) > 0 {
			chunks, j.chunks = j.chunks, nil
			for _, c := range chunks {
				l.waiting -= c.weight()
			}
			l.moved.Broadcast()
			return j, chunks, j.finished
		}
		if l.Options.Patience == 0 || j.heard.IsZero() || time.Since(j.heard) < l.Options.Patience {
			break
		}
	}
	return nil, nil, false
}

// begin notes where a file's redirects led, so that no file counts twice.
func (l *loader) begin(j *job) {
	if j.begun || j.final == "" {
		return
	}
	key := urlKey(j.final)
	j.begun, j.repeated, l.done[key] = true, l.done[key], true
	if _, known := l.seen[key]; !known {
		l.seen[key] = j.position
	}
}

func (l *loader) finish(j *job) {
	file := j.file
	file.New = j.added
	switch {
	case j.repeated && l.isAncestor(l.seen[urlKey(j.final)], file.Parent):
		file.State, file.Result, file.Pages = Looped, sitemap.Result{Err: errLoop}, 0
	case j.repeated:
		file.State, file.Result, file.Pages = Repeated, sitemap.Result{}, 0
	default:
		for _, url := range j.children {
			if child, ok := l.addChild(j, url); ok {
				file.Children = append(file.Children, child)
			}
		}
	}
	l.mu.Lock()
	if at := slices.Index(l.pending, j); at == 0 {
		l.pending = l.pending[1:]
	} else {
		l.pending = slices.Delete(l.pending, at, at+1)
	}
	l.moved.Broadcast()
	l.mu.Unlock()
	l.store.settle(j.position, file)
	l.expectMore(file)
}

// expectMore guesses the final size from the files so far, which saves growing
// the row table step by step. The guess is held to what has been seen, twentyfold.
func (l *loader) expectMore(file Sitemap) {
	if file.New > 0 {
		l.pages, l.files = l.pages+file.New, l.files+1
		l.store.update(func(*Snapshot) { l.store.expected = l.pages + min(l.pages/l.files*len(l.pending), 20*l.pages) })
	}
}

func (l *loader) addChild(index *job, listed string) (position int, ok bool) {
	url := fetch.Redact(listed)
	if prefix, _ := fetch.Split(url); prefix == "" {
		url, _ = fetch.Resolve(index.base(), url)
	}
	l.learnOrigin(url)
	child := &job{file: Sitemap{URL: url, Via: InIndex, Parent: index.position, Depth: index.file.Depth + 1}}
	earlier, known := l.seen[urlKey(url)]
	switch snapshot := l.Snapshot(); {
	case known && !l.isAncestor(earlier, index.position):
		return 0, false
	case snapshot.Sitemaps() >= MaxSitemaps:
		l.markIncomplete("stopped at the limit of " + text.Count(MaxSitemaps, "sitemap file"))
		return 0, false
	case known:
		child.file.State, child.file.Err = Looped, errLoop
	case child.file.Depth > MaxIndexDepth:
		child.file.State, child.file.Err = Skipped, fmt.Errorf("it lies past the limit of %d indexes deep", MaxIndexDepth)
	}
	l.enqueue(child)
	return child.position, true
}

func (l *loader) isAncestor(candidate, of int) bool {
	snapshot := l.Snapshot()
	for ; of >= 0; of = snapshot.Sitemap(of).Parent {
		if of == candidate {
			return true
		}
	}
	return false
}
