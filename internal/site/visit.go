package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"robotscope/fetch"
	"robotscope/internal/page"
	"robotscope/robots"
)

// Outcome is how a page request ended.
type Outcome uint8

// The outcomes.
const (
	Answered  Outcome = iota
	NotAsked          // robots.txt or the source's reach forbids the request
	Throttled         // the server still said 429 or 503 after retries
	NoAnswer
)

// Visit is the few facts that are kept of a fetched page.
type Visit struct {
	Outcome     Outcome
	Status      int // of the page's own URL, so 301 for one that redirects; 0 without an answer
	FinalStatus int // at the end of the redirects; 0 if it was not reached
	Redirects   []fetch.Hop
	Err         error // why there was no answer, or why the redirects or the body were not followed to their end
	page.Facts        // empty for a page that redirects
}

// Loops reports whether the redirects never end.
func (v *Visit) Loops() bool {
	return errors.Is(v.Err, fetch.ErrRedirectLoop) || errors.Is(v.Err, fetch.ErrTooManyRedirects)
}

// Target is where the page sends its visitors, by HTTP or a meta refresh, or "".
func (v *Visit) Target() string {
	if len(v.Redirects) > 0 {
		return v.Redirects[len(v.Redirects)-1].To
	}
	return v.Refresh
}

// Inspection is a visit with the links and assets that are not kept for every page.
type Inspection struct {
	URL   string
	Visit *Visit
	Page  page.Page // of the last URL that the redirects led to
}

// Visit is what a check found, or nil if the page has not been checked.
func (p *Page) Visit() *Visit { return p.chunk.visit(p.at) }

func (c *chunk) visit(i int) *Visit {
	if visits := c.visits.Load(); visits != nil {
		return (*visits)[i].Load()
	}
	return nil
}

func (s *Site) keepVisit(row Row, visit *Visit) {
	s.store.update(func(now *Snapshot) {
		c, i := now.locate(row)
		if c.visits.Load() == nil {
			visits := make([]atomic.Pointer[Visit], len(c.entries))
			c.visits.Store(&visits)
		}
		(*c.visits.Load())[i].Store(visit)
		now.Visited++
	})
}

// Inspect fetches one page whole. If the store knows the URL, it keeps the visit.
func (s *Site) Inspect(ctx context.Context, url string) *Inspection {
	inspection := s.fetchPage(ctx, url, page.Whole)
	if row, ok := s.Find(url); ok && ctx.Err() == nil {
		s.keepVisit(row, inspection.Visit)
	}
	return inspection
}

// refusal is why robotscope does not make a request.
type refusal string

func (r refusal) Error() string { return string(r) }

func (s *Site) fetchPage(ctx context.Context, url string, depth page.Depth) *Inspection {
	visit := &Visit{}
	result := &Inspection{URL: url, Visit: visit}
	response, err := s.client.Get(ctx, fetch.Request{
		URL: url, Limit: page.MaxSize, Pace: s.pacer(ctx, url),
		May: func(url string) error { return s.mayRequest(ctx, url) },
	})
	visit.Redirects, visit.Err = response.Redirects, err
	if err == nil {
		defer response.Body.Close()
		visit.Status, visit.FinalStatus = response.Status, response.Status
		result.Page, visit.Err = page.Read(response.URL, response.Header, response.Body, depth)
	}
	_, refused := errors.AsType[refusal](err)
	switch {
	case len(visit.Redirects) > 0:
		visit.Status = visit.Redirects[0].Status
	case refused || errors.Is(err, fetch.ErrOutOfReach) || errors.Is(err, fetch.ErrPrivateAddress):
		visit.Outcome = NotAsked
	case err != nil:
		visit.Outcome = NoAnswer
	case visit.Status == http.StatusTooManyRequests || visit.Status == http.StatusServiceUnavailable:
		visit.Outcome = Throttled
	default:
		visit.Facts = result.Page.Facts
	}
	return result
}

// manners returns the rules that robotscope itself obeys at a URL: those that
// the origin serves, never a draft.
func (s *Site) manners(ctx context.Context, url string) Ruling {
	s.pages.selfOnce.Do(func() { s.pages.self = s.JudgeBy(s.Served.File, robots.NewAgent(fetch.Token)) })
	ruling := s.pages.self.Rule(ctx, url)
	if !ruling.Verdict.Foreign() {
		ruling.Robots = s.Served
	}
	return ruling
}

func (s *Site) mayRequest(ctx context.Context, url string) error {
	if s.IsLoneFile() && !fetch.IsLoopback(url) {
		return refusal("a lone file makes no requests; open the site or its folder")
	}
	if s.Options.IgnoreRobots || s.isOnDisk() && s.IsOwn(url) {
		return nil
	}
	switch ruling := s.manners(ctx, url); ruling.Verdict.Allowed() {
	case No:
		return refusal(fmt.Sprintf("robots.txt blocks %s (%s); a site's owner may pass --ignore-robots", fetch.Token, ruling.Verdict.Cause()))
	case Unknown:
		return refusal(ruling.Why())
	default:
		return nil
	}
}

// pacer returns what spaces the page requests to a URL's origin.
func (s *Site) pacer(ctx context.Context, url string) *fetch.Pacer {
	o := s.originOf(url)
	own := o == s.origins.home
	if own && s.isOnDisk() {
		return nil
	}
	s.origins.mu.Lock()
	pacer := o.pacer
	s.origins.mu.Unlock()
	if pacer != nil {
		return pacer
	}
	var delay time.Duration
	if matcher := s.manners(ctx, url).Matcher; matcher != nil {
		delay, _ = matcher.CrawlDelay()
	}
	s.origins.mu.Lock()
	defer s.origins.mu.Unlock()
	if o.pacer == nil {
		o.pacer = fetch.NewPacer(s.pageRate(url, own, delay))
	}
	return o.pacer
}

// pageRate is in requests a second; 0 is no limit.
func (s *Site) pageRate(url string, own bool, crawlDelay time.Duration) (rate float64) {
	if s.Options.Rate != nil {
		return *s.Options.Rate
	}
	if !fetch.IsLoopback(url) && (!own || !s.IsLocal()) {
		rate = publicRate
	}
	if asked := 1 / crawlDelay.Seconds(); crawlDelay > 0 && (rate == 0 || asked < rate) {
		return asked
	}
	return rate
}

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
