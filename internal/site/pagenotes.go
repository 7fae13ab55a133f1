package site

import (
	"sync"

	"robotscope/internal/page"
)

// pageNotes is what checks learn of the site as a whole.
type pageNotes struct {
	selfOnce sync.Once
	self     *Judge

	mu       sync.RWMutex
	arrivals map[Row]Arrival
	assets   []AssetUse
	assetAt  map[string]int
	coverage Coverage
}

// Coverage is how much of the site has been fetched.
type Coverage uint8

// The degrees of coverage, each including those before it.
const (
	Unchecked Coverage = iota
	Checked
	PartlyCrawled
	Crawled // every page that links lead to
)

// Coverage tells how far page checks have gone.
func (s *Site) Coverage() Coverage {
	s.pages.mu.RLock()
	defer s.pages.mu.RUnlock()
	return s.pages.coverage
}

// Arrival is how a crawl came to a page.
type Arrival struct {
	From   Row  // the first page that links to it
	Linked bool // false for the home page
	Depth  int  // clicks from the home page, or -1 if no followed links lead here from there
}

// Arrival tells how a crawl came to the page, if one did.
func (p *Page) Arrival() (Arrival, bool) { return p.judge.Site.arrival(p.Row) }

// LinkedFrom is the URL of the first page on which a crawl found a link to this one, or "".
func (p *Page) LinkedFrom() string {
	arrival, _ := p.Arrival()
	if !arrival.Linked {
		return ""
	}
	snapshot := p.judge.Site.Snapshot() // that page may be newer than this one's view
	return snapshot.URL(arrival.From)
}

func (s *Site) arrival(row Row) (Arrival, bool) {
	s.pages.mu.RLock()
	defer s.pages.mu.RUnlock()
	arrival, ok := s.pages.arrivals[row]
	return arrival, ok
}

// AssetUse is a style sheet or script of the site, and the checked pages that use it.
type AssetUse struct {
	page.Asset
	Pages int
	First Row
}

// Assets lists the site's own style sheets and scripts that checked pages use.
func (s *Site) Assets() []AssetUse {
	s.pages.mu.RLock()
	defer s.pages.mu.RUnlock()
	return append([]AssetUse(nil), s.pages.assets...)
}

// mostAssets bounds the list on a site that versions its assets by page.
const mostAssets = 50_000

func (s *Site) keepAssets(row Row, assets []page.Asset) {
	notes := &s.pages
	notes.mu.Lock()
	defer notes.mu.Unlock()
	for _, asset := range assets {
		if asset.Kind == page.Image {
			continue
		}
		if at, known := notes.assetAt[asset.URL]; known {
			notes.assets[at].Pages++
		} else if len(notes.assets) < mostAssets && s.IsOwn(asset.URL) {
			if notes.assetAt == nil {
				notes.assetAt = map[string]int{}
			}
			notes.assetAt[asset.URL] = len(notes.assets)
			notes.assets = append(notes.assets, AssetUse{asset, 1, row})
		}
	}
}
