package site

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"robotscope/fetch"
	"robotscope/internal/text"
	"robotscope/robots"
)

// store holds each distinct URL once. It only grows, and what it has published
// never changes, so a reader takes a Snapshot and then needs no lock. Under
// Options.ReadOnce its one reader frees what it has read.
type store struct {
	seeds    [2]maphash.Seed
	readOnce bool
	maxURLs  int

	mu       sync.RWMutex
	now      Snapshot
	table    rowTable
	expected int // a guess at the final number of rows
	changed  chan struct{}

	repeated     rowSet // the rows in now.Repeats[repeatedFrom:], which are of one sitemap
	repeatedFrom int
}

// Repeat is a further listing of a URL that the store already had.
type Repeat struct {
	Row     Row
	Sitemap int32
}

// Snapshot is the store at one moment.
type Snapshot struct {
	Site    *Site
	Len     int
	Repeats []Repeat
	Loaded  bool // Load has ended
	// Settled counts the sitemaps that have been read or given up.
	Settled int
	// Visited counts the page requests so far, and so changes when a check brings news.
	Visited int

	chunks   []*chunk
	sitemaps []*atomic.Pointer[Sitemap]
	gaps     []string
}

func (st *store) init(options Options) {
	st.seeds, st.changed = [...]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, make(chan struct{})
	st.maxURLs, st.readOnce = cmp.Or(options.MaxURLs, DefaultMaxURLs), options.ReadOnce
	st.table.reserve(0, 0)
}

// Snapshot returns what is known now.
func (s *Site) Snapshot() Snapshot {
	snapshot, _ := s.Watch()
	return snapshot
}

// Watch returns what is known now, and a channel that is closed when that changes.
func (s *Site) Watch() (Snapshot, <-chan struct{}) {
	s.store.mu.RLock()
	defer s.store.mu.RUnlock()
	snapshot := s.store.now
	snapshot.Site = s
	return snapshot, s.store.changed
}

func (st *store) update(change func(now *Snapshot)) {
	st.mu.Lock()
	defer st.mu.Unlock()
	change(&st.now)
	close(st.changed)
	st.changed = make(chan struct{})
}

// markIncomplete records something that was left unread.
func (s *Site) markIncomplete(why string) {
	s.store.update(func(now *Snapshot) {
		if !slices.Contains(now.gaps, why) {
			now.gaps = append(now.gaps, why)
		}
	})
}

// commit adds a chunk's new URLs to the store, once the robots.txt of each of
// their origins is in. It returns how many were new, and false if no more
// should follow.
func (s *Site) commit(ctx context.Context, c *chunk) (added int, more bool) {
	for i := range c.hosts {
		if c.sitemap >= 0 || s.Source.Kind != Live {
			s.learnOrigin(c.hosts[i].prefix)
		}
		c.hosts[i].origin = s.originOf(c.hosts[i].prefix)
	}
	for _, h := range c.hosts {
		if h.origin.wait(ctx) != nil {
			return 0, false
		}
	}
	s.store.update(func(now *Snapshot) {
		before := now.Len
		more = s.store.keepNew(c)
		added = now.Len - before
	})
	if !more {
		s.markIncomplete("stopped at the limit of " + text.Count(s.store.maxURLs, "URL") + " (--max-urls)")
	}
	return added, more
}

func (st *store) keepNew(c *chunk) (more bool) {
	now := &st.now
	st.table.reserve(len(c.entries), min(st.expected, st.maxURLs))
	c.first, more = Row(now.Len), true
	listed, kept, wasted := c.entries, 0, 0
	for i, e := range listed {
		c.hashes[i] = c.hosts[e.host].origin.mix(c.hashes[i])
		st.table.warm(c.hashes[i])
	}
	for i, e := range listed {
		listed[kept] = e // where the comparison below can read it
		from, hash := c.hosts[e.host].origin, c.hashes[i]
		if st.readOnce {
			c.prints[kept] = c.prints[i] + uint64(from.id)
		}
		row, slot, found := st.table.find(hash, func(row Row) bool {
			other, at := c, int(row-c.first)
			if row < c.first {
				other, at = now.locate(row)
			}
			if st.readOnce {
				return other.prints[at] == c.prints[kept]
			}
			return other.is(at, from, robots.Path(c.path(kept)))
		})
		if found {
			st.repeat(row, c.sitemap)
			wasted += int(e.pathLen) + 1
			continue
		}
		if more = now.Len+kept < st.maxURLs; !more {
			break
		}
		st.table.put(slot, hash, c.first+Row(kept))
		kept++
	}
	c.entries, c.hashes = listed[:kept], nil
	if wasted > 0 && kept < len(listed)/2 {
		c.compact()
	}
	if kept > 0 {
		now.chunks, now.Len = append(now.chunks, c), now.Len+kept
	}
	return more
}

func (st *store) hash(path string) uint32 { return uint32(maphash.String(st.seeds[0], path)) }

// fingerprint and hash are 96 random bits together. That two of twenty million
// URLs share them is less likely than one in 10^14.
func (st *store) fingerprint(path string) uint64 { return maphash.String(st.seeds[1], path) }

func (o *origin) mix(pathHash uint32) uint32 { return pathHash + o.id*0x9E3779B1 }

func (c *chunk) is(i int, from *origin, path string) bool {
	return c.hosts[c.entries[i].host].origin == from && robots.Path(c.path(i)) == path
}

// repeat notes a row once for each sitemap that lists it again.
func (st *store) repeat(row Row, sitemap int) {
	repeats := st.now.Repeats
	if last := len(repeats) - 1; last >= 0 && int(repeats[last].Sitemap) != sitemap {
		for _, earlier := range repeats[st.repeatedFrom:] {
			st.repeated.remove(earlier.Row)
		}
		st.repeatedFrom = len(repeats)
	}
	if sitemap >= 0 && len(repeats) < DefaultMaxURLs && !st.repeated.has(row) {
		st.repeated.add(row)
		st.now.Repeats = append(st.now.Repeats, Repeat{row, int32(sitemap)})
	}
}

// compact frees the text of the rows that were dropped as repeats.
func (c *chunk) compact() {
	var kept strings.Builder
	entries := slices.Clone(c.entries)
	for i := range entries {
		entries[i].start = uint32(kept.Len())
		kept.WriteString(c.record(i))
	}
	c.text, c.entries = kept.String(), entries
}

// Find returns the row of a URL, however its origin and escapes are written.
func (s *Site) Find(url string) (Row, bool) {
	prefix, path := fetch.Split(url)
	from := s.peekOrigin(prefix)
	if from == nil {
		return 0, false
	}
	return s.store.find(from, robots.Path(path))
}

func (st *store) find(from *origin, path string) (Row, bool) {
	st.mu.RLock()
	defer st.mu.RUnlock()
	row, _, found := st.table.find(from.mix(st.hash(path)), func(row Row) bool {
		c, i := st.now.locate(row)
		return c.is(i, from, path)
	})
	return row, found
}

func (s *Snapshot) chunkOf(row Row) int {
	return sort.Search(len(s.chunks), func(i int) bool { return s.chunks[i].first > row }) - 1
}

func (s *Snapshot) locate(row Row) (*chunk, int) {
	c := s.chunks[s.chunkOf(row)]
	return c, int(row - c.first)
}

// URL returns a row's URL as it was listed.
func (s *Snapshot) URL(row Row) string {
	c, i := s.locate(row)
	return c.hosts[c.entries[i].host].prefix + c.path(i)
}
