package site

import (
	"context"
	"iter"
)

// Batch yields some consecutive pages. It does its judging and filtering when it
// is run, so several batches can be run on several cores.
type Batch = iter.Seq[*Page]

// Stream yields, in order, batches of the pages that pass a filter, as Load adds
// them. It ends when the store is loaded and all are given, or ctx is done.
func (j *Judge) Stream(ctx context.Context, filter Filter) iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		var newTest func() func(*Page) bool
		for given := 0; ctx.Err() == nil; {
			snapshot, changed := j.Site.Watch()
			// Which sitemaps list a URL is known only at the end.
			if newTest == nil && (snapshot.Loaded || !filter.needsAllSitemaps()) {
				newTest = filter.compile(j, &snapshot)
			}
			for ; newTest != nil && given < len(snapshot.chunks); given++ {
				if !yield(j.batch(&snapshot, snapshot.chunks[given], newTest)) {
					return
				}
			}
			if snapshot.Loaded {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}
}

func (j *Judge) batch(snapshot *Snapshot, c *chunk, newTest func() func(*Page) bool) Batch {
	return func(yield func(*Page) bool) {
		if j.Site.store.readOnce {
			defer func() { c.text, c.entries = "", nil }()
		}
		p, keep := &Page{judge: j, snapshot: snapshot}, newTest()
		for i := range c.entries {
			p.moveTo(c, i)
			if p.Verdict = j.verdict(p.origin(), p.Path); keep(p) && !yield(p) {
				return
			}
		}
	}
}

// Batches yields the listing's pages in its order.
func (l *Listing) Batches() iter.Seq[Batch] {
	return func(yield func(Batch) bool) {
		for start := 0; start < l.Len(); start += chunkRows {
			batch := func(yield func(*Page) bool) {
				for i := start; i < min(start+chunkRows, l.Len()); i++ {
					if !yield(l.View.Page(l.Row(i))) {
						return
					}
				}
			}
			if !yield(batch) {
				return
			}
		}
	}
}
