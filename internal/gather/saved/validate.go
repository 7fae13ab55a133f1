package saved

import (
	"math"
	"slices"

	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/gather/traffic"
)

// isConsistent reports whether everything that refers to something else finds it.
func isConsistent(c *Contents) bool {
	return hasValidOrigins(&c.Site) && hasValidSitemaps(&c.Site) && hasValidRows(&c.Site) &&
		isValidCrawl(&c.Crawl, c.Site.Rows.Len()) && (c.Logs == nil || areValidLogs(c.Logs))
}

func hasValidOrigins(r *site.Record) bool { return r.Origins[site.Home] == site.Origin{OwnRules: true} }

// hasValidSitemaps wants a tree, in which an index comes before its files.
func hasValidSitemaps(r *site.Record) bool {
	lines := 0
	if file := r.InForce().File; file != nil {
		lines = file.Len()
	}
	for i := range r.Sitemaps {
		file := &r.Sitemaps[i]
		if file.Parent < -1 || file.Parent >= i || file.Line > lines {
			return false
		}
		if file.Parent >= 0 && file.Depth != r.Sitemaps[file.Parent].Depth+1 {
			return false
		}
		previous := i
		for _, child := range file.Children {
			if child <= previous || child >= len(r.Sitemaps) || r.Sitemaps[child].Parent != i {
				return false
			}
			previous = child
		}
	}
	return true
}

func hasValidRows(r *site.Record) bool {
	isPlace := func(p store.Place) bool { return p >= store.InLog && int(p) < len(r.Sitemaps) }
	isUnready := func(host store.Host) bool {
		if uint64(host.Origin) >= uint64(len(r.Origins)) {
			return true
		}
		origin := r.Origins[host.Origin]
		return !origin.OwnRules && origin.Robots == nil
	}
	for _, c := range r.Rows.Chunks {
		if !isPlace(c.Place()) || slices.ContainsFunc(c.Hosts(), isUnready) {
			return false
		}
	}
	rows := r.Rows.Len()
	for _, repeat := range r.Rows.Repeats {
		if !isBelow(repeat.Row, rows) || !isPlace(repeat.Place) {
			return false
		}
	}
	return len(r.Clicks) <= rows
}

func isBelow[T ~uint16 | ~uint32](index T, length int) bool { return uint64(index) < uint64(length) }

func allBelow[T ~uint32](indexes []T, length int) bool {
	return !slices.ContainsFunc(indexes, func(index T) bool { return !isBelow(index, length) })
}

func isValidCrawl(r *crawl.Result, rows int) bool {
	isBroken := func(link crawl.Link) bool {
		row, hasRow := link.To.Row()
		isFound := hasRow && isBelow(row, rows) || !hasRow && isBelow(link.To.Position(), r.URLs.Len())
		return !isFound || !isBelow(link.Label, r.Labels.Len())
	}
	areFound := func(links []crawl.Link, assets []uint32) bool {
		return !slices.ContainsFunc(links, isBroken) && allBelow(assets, r.Assets.Len())
	}
	for i := range r.Visits {
		visit := &r.Visits[i]
		if !isBelow(visit.Row, rows) || !areFound(visit.Links, visit.Assets) {
			return false
		}
		if rendering := visit.Rendering; rendering != nil && !areFound(rendering.Links, rendering.Assets) {
			return false
		}
	}
	isStray := func(answer crawl.AssetAnswer) bool { return !isBelow(answer.Asset, r.Assets.Len()) }
	return !slices.ContainsFunc(r.AssetAnswers, isStray) && allBelow(r.Frontier, rows) && allBelow(r.Unreached.Rows, rows)
}

func areValidLogs(t *traffic.Totals) bool {
	period := t.Reading.Period
	isKnown := func(crawler uint16) bool { return isBelow(crawler, len(t.Crawlers)) }
	isInPeriod := func(s traffic.Span) bool { return period.First > 0 && s.First >= period.First && s.Last <= period.Last }
	var start uint32
	for _, end := range t.URLs.Ends {
		if end <= start {
			return false
		}
		start = end
	}
	for i, row := range t.Rows {
		isInOrder := i == 0 || t.Rows[i-1].URL <= row.URL
		if !isInOrder || !isBelow(row.URL, t.URLs.Len()) || !isKnown(row.Crawler) || !isInPeriod(row.Span) {
			return false
		}
	}
	for i, part := range t.Spread {
		if i > 0 && t.Spread[i-1].Row > part.Row || !isBelow(part.Row, len(t.Rows)) {
			return false
		}
		if row := t.Rows[part.Row]; part.Day < row.First.Day() || part.Day > row.Last.Day() {
			return false
		}
	}
	isBadDay := func(d traffic.DayTotal) bool { return !isKnown(d.Crawler) || !isInPeriod(d.Span) }
	return uint64(start) == uint64(len(t.URLs.Text)) && len(t.Crawlers) <= math.MaxUint16 &&
		!slices.ContainsFunc(t.Daily, isBadDay) &&
		!slices.ContainsFunc(t.RobotsAnswers, func(a traffic.RobotsAnswer) bool { return !isKnown(a.Crawler) }) &&
		!slices.ContainsFunc(t.Minutes, func(m traffic.Minute) bool { return !isKnown(m.Crawler) })
}
