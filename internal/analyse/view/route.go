package view

import (
	"net/http"
	"slices"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
)

// MostLegs bounds a route, which past it counts as a loop. A leg is one refresh, or the HTTP redirects of one request.
const MostLegs = 10

// Route is where a URL's redirects lead, by HTTP and by refresh, as far as they have been seen.
type Route struct {
	Stops  []string     // the target of each redirect
	Final  string       // the last stop, or the URL itself
	Visit  *crawl.Visit // of Final; nil if it has none, or the route loops
	Status int          // of Final; 0 if it gave none
	// Fault says why Final gave no answer that counts, if a request was tried.
	Fault      diag.Cause
	Temporary  bool // some redirect is not permanent
	SetsCookie bool // some redirect came with one
	Loops      bool

	leavesSite bool
}

// End is the URL at which a visitor ends up, after so many redirects. An address on
// another site ends the route, though it may lead further.
func (r *Route) End() (url string, hops int, isKnown bool) {
	if r.Loops || r.Status == 0 && !r.leavesSite {
		return "", 0, false
	}
	return r.Final, len(r.Stops), true
}

// Fails reports whether the route ends in an error of the site's.
func (r *Route) Fails() bool { return r.Status >= http.StatusBadRequest }

// Route follows the page's redirects through what has been fetched.
func (p *Page) Route() Route { return RouteOf(p.view, p.URL(), p.Visit()) }

// RouteOf is Page.Route for any URL. The visit may be nil.
func RouteOf(v *View, url string, visit *crawl.Visit) Route {
	return walk(v.Address, url, visit, v.visitTo)
}

func (v *View) visitTo(url string) *crawl.Visit {
	if row, ok := v.Find(url); ok {
		return v.Visit(row)
	}
	return nil
}

// walk is the one walker of redirects. It asks visitTo for each page that they lead to, which may give nil.
func walk(address *site.Address, url string, visit *crawl.Visit, visitTo func(url string) *crawl.Visit) Route {
	r := Route{Final: url}
	var passed []string
	isFinal := func(url string) bool { return address.SameURL(url, r.Final) }
	for ; visit != nil; visit = visitTo(r.Final) {
		switch {
		case visit.Outcome != crawl.Answered:
			r.Visit, r.Status, r.Fault = visit, 0, visit.Fault
			return r
		case visit.Target() == "":
			r.Visit, r.Status, r.Fault = visit, visit.Status, visit.Fault
			return r
		}
		passed = append(passed, r.Final)
		r.takeLeg(visit)
		r.leavesSite = !address.IsOwn(r.Final)
		if r.Loops = visit.Loops() || len(passed) > MostLegs || slices.ContainsFunc(passed, isFinal); r.Loops {
			r.Status = 0
			return r
		}
	}
	return r
}

// takeLeg adds the redirects of one visit.
func (r *Route) takeLeg(visit *crawl.Visit) {
	r.Final = visit.Target()
	if len(visit.Redirects) == 0 {
		r.Stops = append(r.Stops, r.Final)
		r.Temporary = r.Temporary || visit.RefreshDelay > 0 // as Google reads a refresh
		r.Status, r.Fault = 0, diag.Cause{}
		return
	}
	for _, hop := range visit.Redirects {
		r.Stops = append(r.Stops, hop.To)
		r.Temporary = r.Temporary || hop.IsTemporary()
		r.SetsCookie = r.SetsCookie || hop.SetsCookie
	}
	r.Status, r.Fault = visit.FinalStatus, visit.Fault
	if fetch.IsBusy(r.Status) {
		r.Status, r.Fault = 0, diag.Cause{Kind: diag.Throttled, Status: visit.FinalStatus}
	}
}
