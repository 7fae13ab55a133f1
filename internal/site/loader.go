package site

import (
	"context"
	"runtime"
	"sync"
	"time"

	"robotscope/fetch"
	"robotscope/robots"
)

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

		chunks := chunker{store: &l.store, sitemap: j.position, text: buffer, emit: func(c *chunk) { l.offer(j, c) }}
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
	runtime.Gosched() // keys and output must not wait out every worker's time slice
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
