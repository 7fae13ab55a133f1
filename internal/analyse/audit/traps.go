package audit

import (
	"cmp"
	"fmt"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/store"
)

// findTrapped finds the URLs that a trap made: those at which the crawl left it, and all that came with them.
func findTrapped(in *input) (trapped store.RowSet) {
	var entered store.RowSet     // the pages whose links lead on into a trap
	endless := map[string]bool{} // by crawl.Shape
	for p := range in.PagesAt(in.Visited()) {
		trap := p.Visit().Trap
		if trap.Left && trap.Kind == crawl.CountsOn {
			endless[crawl.Shape(p.Path)] = true
		}
		for row, goesOn := p.Row, trap.Left; goesOn && entered.Add(row); {
			row, goesOn = growingParent(in, row)
		}
	}
	if entered == nil {
		return nil
	}
	for p := range in.PagesAt(in.Visited()) {
		parent, hasParent := growingParent(in, p.Row)
		isMade := hasParent && entered.Has(parent) && crawl.Grows(in.URL(parent), p.URL(), in.Visit(parent).Trap.Kind)
		isEmpty := p.Visit().Trap.Kind == crawl.CountsOn && endless[crawl.Shape(p.Path)]
		if !p.IsListed() && (p.Visit().Trap.Left || isMade || isEmpty) {
			trapped.Add(p.Row)
		}
	}
	return trapped
}

// growingParent is the page on which a row was found, if that page's links make ever longer URLs.
func growingParent(in *input, row store.Row) (store.Row, bool) {
	arrival, _ := in.Graph().Arrival(row)
	return arrival.From, arrival.Linked && in.Visit(arrival.From).Trap.Kind.Lengthens()
}

// trapEntrance is the last page outside a trap on the way to a row within it.
func trapEntrance(in *input, row store.Row) store.Row {
	const deepest = 100 // links among pages that the home page does not lead to may run in a circle
	for range deepest {
		arrival, _ := in.Graph().Arrival(row)
		if !arrival.Linked || !in.fetched().trapped.Has(row) {
			break
		}
		row = arrival.From
	}
	return row
}

// trapCause is what the pages of one finding share.
type trapCause struct {
	kind      crawl.TrapKind
	parameter string
}

func crawlTrap(in *input) (findings []Finding) {
	var groups grouping[trapCause, store.Row]
	for p := range in.PagesAt(in.Visited()) {
		trap := p.Visit().Trap
		isTrap := trap.Left || trap.Kind == crawl.GivesSessionID
		if !isTrap || isHostPath(p.Path) || p.IsExcluded() || p.Indexing().Reason == view.Blocked {
			continue
		}
		if trap.Kind == crawl.RepeatsParameters {
			trap.Kind = crawl.AddsParameters
		}
		groups.add(trapCause{trap.Kind, trap.Parameter}, p.Row)
	}
	for cause, rows := range groups.all() {
		findings = append(findings, in.ranked(rows, cause.describe(in, len(rows))))
	}
	return findings
}

func (c trapCause) describe(in *input, pages int) Finding {
	var how, fix string
	switch c.kind {
	case crawl.GivesSessionID:
		return inEachPage(always("its links have a new "+c.parameter+" on each request"), Finding{
			Message: fmt.Sprintf("links make URLs without end, by a session id in %s; the crawl ignored it in the links of %s",
				c.parameter, text.Count(pages, "page")),
			title: "links carry a session id in " + c.parameter,
			Fix:   "Keep the session in a cookie, and write no id into links. Crawlers get a new session on each request.",
		})
	case crawl.CountsOn:
		how = "by counting on in " + cmp.Or(c.parameter, "the path")
		fix = "Link only to dates or numbers that have content, and answer 404 for the others, or block them in robots.txt."
	case crawl.Combines:
		how = "by combining filters"
		fix = "Block the URLs with several filters in robots.txt, or offer the filters in a form."
	case crawl.RepeatsSegments:
		how = "by repeating path segments"
		fix = "Start the relative links with a slash, and answer 404 for a path that has no page."
	default:
		how = "by adding parameters"
		fix = "Have each link replace a parameter and not add one, or block such URLs in robots.txt."
	}
	detail := "its links make longer URLs " + how
	if !c.kind.Lengthens() {
		detail = "its links make more URLs " + how
	}
	entrance := func(p *view.Page) string { return in.URL(trapEntrance(in, p.Row)) }
	return Finding{
		Message: fmt.Sprintf("links make URLs without end, %s; the crawl stopped following them at %s",
			how, text.Count(pages, "URL")),
		Fix:    fix,
		title:  "links make URLs without end, " + how,
		aside:  func(p *view.Page) string { return "it starts at " + entrance(p) },
		detail: always(detail), from: entrance,
	}
}
