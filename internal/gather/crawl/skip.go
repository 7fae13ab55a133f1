package crawl

import (
	"context"
	"slices"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
)

// mostSkipped bounds the skipped URLs that one run records. They do not count against its limit of pages.
const mostSkipped = 100_000

// skipped stands for a page that the gate keeps from being requested.
func skipped(s *site.Site, url string, cause diag.Cause) *Inspection {
	return &Inspection{URL: url, Visit: Visit{Time: s.Now(), Outcome: NotAsked, Fault: cause}}
}

// skipRefused records the links that the gate refuses, and returns the others.
func (f *follower) skipRefused(ctx context.Context, links []*locatedLink, lead site.Lead) (allowed []*locatedLink) {
	var refused []*locatedLink
	for _, link := range links {
		switch {
		case link.hasRow && f.reused[link.row] != nil, !f.site.Gate.Refusal(link.URL, lead).Exists():
			allowed = append(allowed, link)
		case f.skips < mostSkipped:
			refused = append(refused, link)
		}
	}
	f.store(ctx, refused)
	for _, link := range refused {
		snapshot := f.site.Snapshot()
		if row, ok := snapshot.Find(link.URL); ok {
			link.row, link.hasRow = row, true
			f.skip(row, link.URL, lead)
		}
	}
	return allowed
}

// skip records a row in place of queueing it, if the gate refuses it. It reports whether it does.
func (f *follower) skip(row store.Row, url string, lead site.Lead) bool {
	cause := f.site.Gate.Refusal(url, lead)
	if !cause.Exists() || f.reused[row] != nil {
		return false
	}
	if f.skips < mostSkipped && f.frontier.queued.Add(row) {
		f.skips++
		f.recorder.record(row, skipped(f.site, url, cause), nil)
	}
	return true
}

func (f *follower) postpone(action string) {
	if !f.isAction[action] && len(f.actions) < mostSkipped {
		action = strings.Clone(action) // or it would keep the page's other links in memory
		f.isAction[action] = true
		f.actions = append(f.actions, page.Link{URL: action})
	}
}

// skipActions records the URLs to which only links lead that act, if a crawler would follow one of those.
func (f *follower) skipActions(ctx context.Context) {
	snapshot := f.site.Snapshot()
	var links []*locatedLink
	for _, link := range locate(&snapshot, f.actions) {
		if !link.hasRow || !f.frontier.queued.Has(link.row) {
			links = append(links, &link)
		}
	}
	f.skipRefused(ctx, links, site.ActionLead)
}

// HasActionLinks reports whether the attributes of any link say that it acts.
func (r *Result) HasActionLinks() bool {
	for at := range uint32(r.Labels.Len()) {
		if r.Labels.Value(at).Kind == page.Action {
			return true
		}
	}
	return false
}

// Actions lists the URLs to which only links lead whose attributes say that they act, in the order of the pages.
// Any other link shows that a URL is also a page, as when "Show" and "Delete" share one.
func (r *Result) Actions(snapshot *site.Snapshot) (urls []string) {
	if !r.HasActionLinks() {
		return nil
	}
	var links []page.Link
	seen := map[Link]bool{}
	for i := range r.Visits {
		for _, link := range r.Visits[i].AllLinks() {
			label := r.Labels.Value(link.Label)
			if label.Kind != page.Action {
				link.Label = ^uint32(0) // all others count as one
			}
			if !seen[link] {
				seen[link] = true
				url := snapshot.Address.Published(r.URLOf(link.To, &snapshot.Snapshot))
				links = append(links, page.Link{URL: url, Kind: label.Kind})
			}
		}
	}
	isAction := page.OnlyActions(links)
	for _, link := range links {
		if isAction[link.URL] && snapshot.Address.IsOwn(link.URL) {
			urls = append(urls, link.URL)
			delete(isAction, link.URL)
		}
	}
	return urls
}

// actionRows is Actions for the URLs that have rows.
func (r *Result) actionRows(snapshot *site.Snapshot) (rows store.RowSet) {
	for _, url := range r.Actions(snapshot) {
		if row, ok := snapshot.Find(url); ok {
			rows.Add(row)
		}
	}
	return rows
}

// withoutOpenLinks keeps a resumed run from trusting a page whose links are still to be requested. What the
// page offers depends on the credentials, and an older file does not say which of its links act.
func withoutOpenLinks(reused map[store.Row]*Visit, earlier *Result, snapshot *site.Snapshot) {
	var settled store.RowSet
	for i := range earlier.Visits {
		if visit := &earlier.Visits[i]; reused[visit.Row] != nil || visit.Fault.IsLeftAlone() {
			settled.Add(visit.Row)
		}
	}
	isOpen := func(url string) bool {
		row, hasRow := snapshot.Find(url)
		return url != "" && snapshot.Address.IsOwn(url) && (!hasRow || !settled.Has(row))
	}
	for row, visit := range reused {
		hasOpenLink := slices.ContainsFunc(visit.AllLinks(), func(link Link) bool {
			return !earlier.Labels.Value(link.Label).NoFollow && isOpen(earlier.URLOf(link.To, &snapshot.Snapshot))
		})
		if hasOpenLink {
			delete(reused, row)
		}
	}
}
