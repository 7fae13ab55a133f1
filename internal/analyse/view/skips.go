package view

import (
	"slices"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/store"
)

// IsExcluded reports whether --exclude matches the page, now or when it was checked.
func (p *Page) IsExcluded() bool {
	return p.view.Site.Excluded.Has(p.Path) || p.whySkipped().Kind == diag.Excluded
}

func (p *Page) whySkipped() diag.Cause {
	if visit := p.Visit(); visit != nil && len(visit.Redirects) == 0 && visit.Outcome == crawl.NotAsked {
		return visit.Fault
	}
	return diag.Cause{}
}

// IsLeftAlone reports whether the URL is excluded, or was skipped because it acts. It is no page to judge.
func (p *Page) IsLeftAlone() bool {
	return p.IsExcluded() || p.whySkipped().IsLeftAlone()
}

// Notes says how the source was read, and what was left out on purpose.
func Notes(v *View) diag.List {
	isDraft := func(d diag.Diagnostic) bool { return d.Code == diag.DraftInForce } // the view may have another one
	return slices.Concat(DraftNote(v), slices.DeleteFunc(v.Diagnostics.Notes(), isDraft), PageNotes(v))
}

// DraftNote is the part of Notes that says that the view is not judged by the site's own robots.txt.
func DraftNote(v *View) diag.List {
	switch used, served := v.Judge.Robots, v.Site.Served; {
	case used == served:
		return nil
	case used == v.Site.Robots:
		return diag.List{{Code: diag.DraftInForce, Subject: used.URL}}
	case used.File == nil, served.File != nil && used.File.String() == served.File.String():
		return nil
	default:
		return diag.List{{Code: diag.DraftEdited}}
	}
}

// PageNotes is the part of Notes that is about fetching pages.
func PageNotes(v *View) diag.List {
	return slices.Concat(aboutVisits(v), whyCrawlEnded(v), unreadHome(v), aboutNames(v)).Notes()
}

// skippedURL is the page itself, or the end of its redirects if that has no visit of its own.
func skippedURL(p *Page) (url string, ok bool) {
	switch visit := p.Visit(); {
	case !visit.Fault.IsOwnChoice():
		return "", false
	case len(visit.Redirects) == 0:
		return p.URL(), true
	default:
		target, isKnown := p.view.Lookup(visit.Target())
		return visit.Target(), !isKnown || target.Visit() == nil
	}
}

// whyCrawlEnded explains a crawl that could follow no link from the home page.
func whyCrawlEnded(v *View) diag.List {
	start, isKnown := v.Lookup(v.Address.Home())
	if !v.Crawl.Crawled || v.Crawl.Running || !isKnown {
		return nil
	}
	route := start.Route()
	if !route.Loops && !v.Address.IsOwn(route.Final) {
		return diag.List{{Code: diag.HomeLinksAway, Subject: urltext.Origin(route.Final)}}
	}
	if route.Visit == nil || route.Visit.Status/100 != 2 || route.Visit.MayHideLinks() {
		return nil
	}
	return whyNoLinkIsFollowed(v, route.Visit.Row)
}

func whyNoLinkIsFollowed(v *View, home store.Row) diag.List {
	why := diag.Diagnostic{Code: diag.HomeHasNoLinks}
	for edge := range v.Graph().Edges(home) {
		switch url := v.Graph().URLOf(edge); {
		case edge.HasRow && edge.To == home:
		case !v.Address.IsOwn(url):
			if why.Code == diag.HomeHasNoLinks {
				why = diag.Diagnostic{Code: diag.HomeLinksAway, Subject: urltext.Origin(url)}
			}
		case edge.Follow:
			return nil
		default:
			why = diag.Diagnostic{Code: diag.HomeLinksNoFollow}
		}
	}
	if v.Page(home).Indexing().Policy.NoFollow {
		why = diag.Diagnostic{Code: diag.HomeSaysNoFollow}
	}
	return diag.List{why}
}

// Home judges the home page as it was read apart from any check. It reports false if it was
// not, or if a check has read it too.
func (v *View) Home() (url string, x Indexing, ok bool) {
	home := &v.Crawl.Home
	if p, isKnown := v.Lookup(home.URL); home.URL == "" || isKnown && p.Visit() != nil {
		return "", Indexing{}, false
	}
	return home.URL, IndexingOf(v, v.Judge.Rule(home.URL), &home.Visit), true
}

// unreadHome says why the home page tells nothing. It is a gap unless robotscope held back, or the page is not there.
func unreadHome(v *View) diag.List {
	url, x, ok := v.Home()
	if !ok || x.Reason == Blocked {
		return nil
	}
	switch cause := x.Visit.Failure(); {
	case x.Reason == Shell:
		return diag.List{{Code: diag.PagesAreShells, Subject: url, Count: 1}}
	case !cause.Exists():
		return nil
	case cause.IsOwnChoice() && !cause.IsForCredentials(), x.IsMissing():
		return diag.List{{Code: diag.HomeNotSeen, Cause: cause}}
	default:
		return diag.List{{Code: diag.HomeUnknown, Cause: cause}}
	}
}
