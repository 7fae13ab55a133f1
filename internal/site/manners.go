package site

import (
	"context"
	"fmt"
	"time"

	"robotscope/fetch"
	"robotscope/robots"
)

// refusal is why robotscope does not make a request.
type refusal string

func (r refusal) Error() string { return string(r) }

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

// PlanPace settles how fast the site's pages will be fetched, so that a note of a
// long Crawl-delay can be shown before the wait.
func (s *Site) PlanPace(ctx context.Context) { s.pacer(ctx, s.Home()) }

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
	if delay >= time.Second && s.Options.Rate == nil {
		s.note("robots.txt asks for %s between pages at %s; --rate overrides that", delay, fetch.Origin(url))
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
