package site

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/page"
	"robotscope/robots"
)

// Pages requests a site's pages, within the robots.txt that binds robotscope itself and at its pace.
type Pages struct {
	site *Site
	// self judges by the rules that the origins serve, never by a draft.
	self func() *Judge

	mu     sync.Mutex
	pacers map[*origin]*fetch.Pacer

	asker atomic.Pointer[Judge] // in whose crawler's name pages are requested; nil for robotscope's own

	sawHome atomic.Bool
	homeMu  sync.Mutex
	home    *Fetched
}

// newPages takes the site's robots.txt as robotscope itself must obey it.
func newPages(s *Site, binding *Robots) *Pages {
	self := func() *Judge {
		j := &Judge{Site: s.Info, Agent: robots.NewAgent(fetch.Token), Robots: binding}
		if binding.File != nil {
			j.Matcher = binding.File.Compile(j.Agent)
		}
		return j
	}
	return &Pages{
		site:   s,
		self:   sync.OnceValue(self),
		pacers: map[*origin]*fetch.Pacer{},
	}
}

// Concurrency is how many pages may be requested at once.
func (p *Pages) Concurrency() int { return p.site.client.concurrency }

// Deadline is how long one page may take in all, however steadily it comes.
func (p *Pages) Deadline() time.Duration {
	return cmp.Or(p.site.Config.Network.Timeout, fetch.DefaultTimeout) * 3 / 2
}

// Get requests a page, as fetch.Client.Get does. A request that is held back fails with a diag.Error.
func (p *Pages) Get(ctx context.Context, url string) (*fetch.Response, error) {
	return p.site.client.fetcher.Get(ctx, p.request(ctx, url))
}

func (p *Pages) request(ctx context.Context, url string) fetch.Request {
	return fetch.Request{
		UserAgent: p.userAgentBy(p.asker.Load()),
		URL:       url, Accept: fetch.AcceptPage, Limit: page.MaxSize, Deadline: p.Deadline(), Pace: p.pacer(ctx, url),
		May: func(next string) error {
			if gate := p.site.Gate; gate.HasCredentials && !p.isHome(url) && !gate.IsNamed(next) && !gate.isTyped(ctx, next) {
				p.readHomeFirst(ctx)
			}
			return p.mayRequest(ctx, next)
		},
	}
}

// readHomeFirst comes before any link or data, as the home page is the likeliest to show that the site sees a user.
func (p *Pages) readHomeFirst(ctx context.Context) {
	if p.site.Gate.HasCredentials && !p.sawHome.Load() {
		p.Home(ctx)
	}
}

func (p *Pages) isHome(url string) bool {
	return p.site.Address().SameURL(url, p.site.Address().Home())
}

// Fetched is the answer to a request for a page.
type Fetched struct {
	*fetch.Response           // its body is closed
	Page            page.Page // of the last URL that the redirects led to
	IsAnswered      bool      // Err, if there is one, came while the body was read
	Err             error
	AskedAs         string // the crawler in whose name it was requested, or ""
}

// Fetch requests a page and reads it. It puts what it reads of the body in a buffer, unless that is nil.
func (p *Pages) Fetch(ctx context.Context, url string, depth page.Depth, kept *bytes.Buffer) *Fetched {
	request, asker := p.request(ctx, url), p.asker.Load()
	request.UserAgent = p.userAgentBy(asker)
	f := p.fetch(ctx, request, depth, kept)
	f.AskedAs = p.nameBy(asker, url)
	return f
}

func (p *Pages) fetch(ctx context.Context, request fetch.Request, depth page.Depth, kept *bytes.Buffer) *Fetched {
	url := request.URL
	response, err := p.site.client.fetcher.Get(ctx, request)
	f := &Fetched{Response: response, IsAnswered: err == nil, Err: err}
	if err != nil {
		return f
	}
	defer response.Body.Close()
	var body io.Reader = response.Body
	if kept != nil {
		kept.Reset()
		body = io.TeeReader(body, kept)
	}
	f.Page, f.Err = p.Read(response.URL, response.Header, body, depth)
	if len(response.Redirects) == 0 {
		p.learnOrigin(url, &f.Page.Facts)
	}
	if p.site.Gate.HasCredentials && p.isHome(url) {
		p.sawHome.Store(true)
	}
	return f
}

// Read is page.Read. It tells the gate of an offer to log out, before anything can follow the page's links.
func (p *Pages) Read(url string, header http.Header, body io.Reader, depth page.Depth) (page.Page, error) {
	gate := p.site.Gate
	if !gate.HasCredentials || gate.isLoggedIn.Load() || !gate.getsCredentials(url) {
		return page.Read(url, header, body, depth)
	}
	var content bytes.Buffer
	read, err := page.Read(url, header, io.TeeReader(body, &content), depth)
	if read.HTML && page.OffersLogout(content.Bytes(), header.Get("Content-Type")) {
		gate.isLoggedIn.Store(true)
	}
	return read, err
}

// Home fetches the home page, once for all that ask in one name.
func (p *Pages) Home(ctx context.Context) *Fetched {
	p.homeMu.Lock()
	defer p.homeMu.Unlock()
	if p.home != nil && p.home.AskedAs == p.NameFor(p.site.Address().Home()) {
		return p.home
	}
	home := p.Fetch(ctx, p.site.Address().Home(), page.Whole, nil)
	if ctx.Err() == nil {
		p.home = home
	}
	return home
}

// PlanPace settles how fast the site's pages will be fetched, so that a note of a
// long Crawl-delay can be shown before the wait.
func (p *Pages) PlanPace(ctx context.Context) { p.pacer(ctx, p.site.Address().Home()) }

// learnOrigin finds the production origin of a build that has no sitemap, in the
// canonical of a page. On a server only the home page counts, as any other page
// may truly be a copy of another site's.
func (p *Pages) learnOrigin(url string, facts *page.Facts) {
	address := p.site.Address()
	if !address.Open || !address.IsOwn(url) {
		return
	}
	path := urltext.Normal(url)
	for _, canonical := range facts.Canonicals {
		if urltext.Normal(canonical.URL) == path && (path == "/" || p.site.Source.Folder != "") {
			p.site.origins.learn(canonical.URL)
		}
	}
}

func (p *Pages) mayRequest(ctx context.Context, url string) error {
	s := p.site
	// To check the pages of a lone sitemap is to ask for them.
	isAskedFor := !s.Source.CanFetchPages() && !s.Source.IsSaved() && urltext.IsLoopback(url) && s.Address().IsOwn(url)
	if err := s.client.mayReach(url); err != nil && !isAskedFor {
		return err
	}
	if err := errorOf(s.Gate.RefusalIn(ctx, url, AnyLead)); err != nil {
		return err
	}
	return p.mayFetch(ctx, url)
}

// mayFetch asks the robots.txt that binds robotscope itself.
func (p *Pages) mayFetch(ctx context.Context, url string) error {
	if s := p.site; s.Config.Options.IgnoreRobots || s.isReadLocally(url) {
		return nil
	}
	ruling := p.site.Rule(ctx, p.self(), url)
	switch {
	case ruling.Verdict.Reason() == robots.ServerFailed:
		return diag.Error{Cause: diag.Cause{Kind: diag.RulesUnknown, Text: ruling.Robots.URL}}
	case ruling.Verdict.Allowed() == No:
		return diag.Error{Cause: diag.Cause{Kind: diag.ClosedToUs, Line: ruling.Verdict.Line()}}
	case ruling.Verdict.Allowed() == Yes, leavesUsFree(ruling.Robots):
		return nil
	case ruling.Robots.Fault.IsFirewall(), ruling.Robots.Fault.IsOwnChoice():
		return diag.Error{Cause: ruling.Robots.Fault}
	default:
		return diag.Error{Cause: diag.Cause{Kind: diag.RulesUnknown, Text: ruling.Robots.URL}}
	}
}

// leavesUsFree reports whether the answer that robotscope itself got for a
// robots.txt lets a crawler fetch everything, whatever other crawlers get.
func leavesUsFree(r *Robots) bool {
	isRefusal := r.Fault.Kind == diag.Refused || r.Fault.IsFirewall()
	return isRefusal && r.Status < http.StatusInternalServerError && r.Status != http.StatusTooManyRequests
}

func (s *Site) isReadLocally(url string) bool {
	return !s.Source.IsOnline() && s.Source.CanFetchPages() && s.Address().IsOwn(url)
}

// pacer returns what spaces the page requests to a URL's origin.
func (p *Pages) pacer(ctx context.Context, url string) *fetch.Pacer {
	if p.site.isReadLocally(url) || p.site.Source.IsSaved() {
		return nil
	}
	o := p.site.origins.of(url)
	p.mu.Lock()
	pacer := p.pacers[o]
	p.mu.Unlock()
	if pacer != nil {
		return pacer
	}
	var delay time.Duration
	if matcher := p.site.Rule(ctx, p.self(), url).Matcher; matcher != nil {
		delay, _ = matcher.CrawlDelay()
	}
	if delay >= time.Second && p.site.Config.Network.Rate == nil {
		p.site.state.report(diag.Diagnostic{
			Code: diag.CrawlDelayObeyed, Subject: urltext.Origin(url), Delay: delay,
		})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pacers[o] == nil {
		p.pacers[o] = fetch.NewPacer(p.rate(url, delay))
	}
	return p.pacers[o]
}

// rate is in requests a second; 0 is no limit.
func (p *Pages) rate(url string, crawlDelay time.Duration) float64 {
	if chosen := p.site.Config.Network.Rate; chosen != nil {
		return *chosen
	}
	isLocal := urltext.IsLoopback(url) || p.site.Address().IsOwn(url) && !p.site.Source.CanReachPublic()
	switch asked := 1 / crawlDelay.Seconds(); {
	case crawlDelay > 0 && (isLocal || asked < publicRate):
		return asked
	case isLocal:
		return 0
	default:
		return publicRate
	}
}
