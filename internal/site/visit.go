package site

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"robotscope/fetch"
	"robotscope/internal/page"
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
func (v *Visit) Loops() bool { return redirectsNeverEnd(v.Err) }

func redirectsNeverEnd(err error) bool {
	return errors.Is(err, fetch.ErrRedirectLoop) || errors.Is(err, fetch.ErrTooManyRedirects)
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
		s.learnFromCanonical(url, visit)
	}
	return result
}

// failure says why a visit brought no page.
func (v *Visit) failure() string {
	if v.Err != nil {
		return v.Err.Error()
	}
	return "it answers " + StatusText(v.FinalStatus)
}
