package site

import (
	"strings"
	"sync"
	"sync/atomic"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/store"
)

// Snapshot is a site at one moment: its URLs, its sitemaps, and what the user should know of them. It never changes.
type Snapshot struct {
	store.Snapshot
	Site    *Info
	Address *Address
	Loaded  bool // Load has ended
	// Settled counts the sitemaps that have been read or given up.
	Settled int
	// Diagnostics holds the notes on how the source was read, and the gaps that are not about one file.
	Diagnostics diag.List

	sitemaps []*sitemapSlot
	clicks   []uint32 // by row: one more than a list's count, or 0
}

// Find returns the row of a URL, however its origin and escapes are written.
func (s *Snapshot) Find(url string) (store.Row, bool) {
	path, isOwn := s.Address.PathOf(url)
	if isOwn {
		return s.FindPath(Home, path)
	}
	from := s.Site.origins.peek(strings.TrimSuffix(url, path))
	if from == nil || from.id == Home {
		return 0, false
	}
	return s.FindPath(from.id, path)
}

// OriginName is the name of an origin, or "" for the site itself.
func (s *Snapshot) OriginName(id store.OriginID) string { return s.Site.origins.get(id).name }

// HasOwnRules reports whether the site's own robots.txt governs an origin.
func (s *Snapshot) HasOwnRules(id store.OriginID) bool { return s.Site.origins.get(id).ownRules }

// HasClicks reports whether a URL list brought a column of clicks.
func (s *Snapshot) HasClicks() bool { return s.clicks != nil }

// Clicks is the number of clicks that the URL lists give for a row, if they give one.
func (s *Snapshot) Clicks(row store.Row) (clicks int, known bool) {
	if int(row) >= len(s.clicks) || s.clicks[row] == 0 {
		return 0, false
	}
	return int(s.clicks[row] - 1), true
}

// ClickCounts has, by row, one more than the row's clicks, or 0. Do not change it.
func (s *Snapshot) ClickCounts() []uint32 { return s.clicks }

// Sitemaps is the number of sitemap files that are known.
func (s *Snapshot) Sitemaps() int { return len(s.sitemaps) }

// Sitemap returns the file at a position. Do not change it.
func (s *Snapshot) Sitemap(i int) *Sitemap {
	slot := s.sitemaps[i]
	if settled := slot.settled.Load(); settled != nil && slot.order < s.Settled {
		return settled
	}
	return slot.whileWaiting()
}

// SitemapTree lists the positions of all files, each index followed by its children.
func (s *Snapshot) SitemapTree() []int {
	order := make([]int, 0, len(s.sitemaps))
	var walk func(int)
	walk = func(i int) {
		order = append(order, i)
		for _, child := range s.Sitemap(i).Children {
			walk(child)
		}
	}
	for i := range s.sitemaps {
		if s.Sitemap(i).Parent < 0 {
			walk(i)
		}
	}
	return order
}

// Listings returns the positions of the sitemaps that list a row.
func (s *Snapshot) Listings(row store.Row) (positions []int) {
	for _, place := range s.Places(row) {
		if place.Evidence() == store.Sitemap {
			positions = append(positions, int(place))
		}
	}
	return positions
}

// state is all that changes as a site loads. Readers get it as a Snapshot.
type state struct {
	store   *store.Store
	maxURLs int

	mu      sync.RWMutex
	now     Snapshot
	changed chan struct{}
}

func newState(maxURLs int) *state {
	s := &state{store: store.New(maxURLs), maxURLs: maxURLs, changed: make(chan struct{})}
	s.now.Snapshot = s.store.Snapshot()
	return s
}

func (s *state) watch() (Snapshot, <-chan struct{}) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.now, s.changed
}

func (s *state) update(change func(now *Snapshot)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.now)
	close(s.changed)
	s.changed = make(chan struct{})
}

// publish shows readers what the store holds now.
func (s *state) publish() { s.update(func(now *Snapshot) { now.Snapshot = s.store.Snapshot() }) }

func (s *state) report(diagnostics ...diag.Diagnostic) {
	s.update(func(now *Snapshot) { now.Diagnostics = now.Diagnostics.With(diagnostics...) })
}

// sitemapSlot holds a sitemap before and after it was read. A snapshot that was
// taken in between goes on seeing the first.
type sitemapSlot struct {
	listed  listedSitemap
	waiting atomic.Pointer[Sitemap] // made from listed when somebody asks
	settled atomic.Pointer[Sitemap]
	order   int // how many had been settled before it; it is set first
}

// listedSitemap is the little that is known of a file before it is read. A site may have 50,000 of them.
type listedSitemap struct {
	url                 string
	line, parent, depth int32
	onDisk              bool
	via                 Via
}

func (slot *sitemapSlot) whileWaiting() *Sitemap {
	if file := slot.waiting.Load(); file != nil {
		return file
	}
	l := &slot.listed
	file := &Sitemap{
		URL: l.url, OnDisk: l.onDisk, Via: l.via,
		Line: int(l.line), Parent: int(l.parent), Depth: int(l.depth),
	}
	slot.waiting.Store(file)
	return file
}

// addSitemap keeps the file itself unless it is waiting, so the caller must then leave it as it is.
func (s *state) addSitemap(file *Sitemap) (position int) {
	s.update(func(now *Snapshot) { position = now.addSitemap(file) })
	return position
}

func (s *Snapshot) addSitemap(file *Sitemap) (position int) {
	position = len(s.sitemaps)
	s.sitemaps = append(s.sitemaps, &sitemapSlot{listed: listedSitemap{
		url: file.URL, onDisk: file.OnDisk, via: file.Via,
		line: int32(file.Line), parent: int32(file.Parent), depth: int32(file.Depth),
	}})
	if file.State != Waiting {
		s.settle(position, file)
	}
	return position
}

func (s *state) settle(position int, file *Sitemap) {
	s.update(func(now *Snapshot) { now.settle(position, file) })
}

func (s *Snapshot) settle(position int, file *Sitemap) {
	slot := s.sitemaps[position]
	slot.order = s.Settled
	slot.settled.Store(file)
	slot.waiting.Store(nil)
	s.Settled++
}
