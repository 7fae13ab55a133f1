package site

import (
	"maps"
	"slices"

	"robotscope/internal/base/diag"
	"robotscope/robots"
	"robotscope/sitemap"
)

// mostNamed keeps a thousand broken files from burying the rest of a message.
const mostNamed = 5

// Missing says what was left unread, so that the list of URLs is incomplete.
func (s *Snapshot) Missing() diag.List {
	var missing diag.List
	unread := 0
	for i := range s.sitemaps {
		file := s.Sitemap(i)
		// A lone robots.txt is opened for its rules; nobody expects its sitemaps too.
		// Why loading stopped is among the gaps.
		isMissed := file.State == Skipped && s.Site.Source.Rules == nil && file.Fault().Kind != diag.LoadStopped
		if file.State != Failed && !isMissed {
			continue
		}
		unread++
		if unread <= mostNamed {
			missing = append(missing, diag.Diagnostic{Code: diag.SitemapUnread, Subject: file.URL, Cause: file.Fault()})
		}
	}
	if unread > mostNamed {
		missing = append(missing, diag.Diagnostic{Code: diag.MoreSitemapsUnread, Count: unread - mostNamed})
	}
	return append(missing, s.Diagnostics.Gaps()...)
}

// ChangedSitemapLines is the gap of a robots.txt that was edited after loading, and would now lead to other sitemaps.
func (s *Snapshot) ChangedSitemapLines(edited *robots.File) diag.List {
	wereAsked := len(s.sitemaps) > 0 && s.Sitemap(0).Via == Asked // then no line is followed
	if edited == s.Site.Robots.File || wereAsked || !s.Site.Source.CanFetchPages() {
		return nil
	}
	before, now := s.declaredIn(s.Site.Robots.File), s.declaredIn(edited)
	for i := range s.sitemaps {
		// A new line for a sitemap that was found in another way hides nothing.
		if url := s.Address.Short(s.Sitemap(i).URL); now[url] {
			before[url] = true
		}
	}
	if maps.Equal(before, now) {
		return nil
	}
	return diag.List{{Code: diag.SitemapLinesChanged}}
}

// declaredIn gives the sitemaps that a file names, however their URLs are written. The file may be nil.
func (s *Snapshot) declaredIn(file *robots.File) map[string]bool {
	urls := map[string]bool{}
	if file == nil {
		return urls
	}
	for _, line := range file.Sitemaps {
		if url, err := s.Address.Locate(line.Value); err == nil {
			urls[s.Address.Short(url)] = true
		}
	}
	return urls
}

// ListGaps is the part of Missing that is about the user's URL lists.
func (s Snapshot) ListGaps() diag.List {
	return slices.DeleteFunc(s.Diagnostics.Gaps(), func(d diag.Diagnostic) bool {
		return d.Code != diag.ListUnread && d.Code != diag.ListURLsUnusable
	})
}

// UnknownOrigins names the other origins whose URLs have unknown verdicts, and says why.
func (s *Snapshot) UnknownOrigins() diag.List {
	var gaps diag.List
	seen := map[*origin]bool{}
	for _, c := range s.Chunks() {
		for _, host := range c.Hosts() {
			if o := s.Site.origins.get(host.Origin); !o.ownRules && !seen[o] {
				seen[o] = true
				gaps = append(gaps, o.robots.Gaps()...)
			}
		}
	}
	if len(gaps) <= mostNamed {
		return gaps
	}
	// The last is kept, as it is the one that names a limit if any was reached.
	last, more := gaps[len(gaps)-1], diag.Diagnostic{Code: diag.MoreRobotsUnknown, Count: len(gaps) - mostNamed}
	return append(gaps[:mostNamed-1], last, more)
}

// SitemapProblems names the faults in sitemaps that change which URLs are listed, or how.
func (s *Snapshot) SitemapProblems() diag.List {
	var notes diag.List
	for i := 0; i < len(s.sitemaps) && len(notes) <= mostNamed; i++ {
		file := s.Sitemap(i)
		if file.State == Looped {
			notes = append(notes, diag.Diagnostic{Code: diag.SitemapInLoop, Subject: file.URL})
		}
		if file.State != Read || file.Format == sitemap.HTML {
			continue
		}
		for _, p := range file.Problems {
			if p.Kind == sitemap.InvalidURL || p.Kind == sitemap.Malformed {
				notes = append(notes, diag.Diagnostic{
					Code: diag.SitemapProblem, Subject: file.URL, Line: p.Line, Other: p.Message, Count: p.Count,
				})
			}
		}
	}
	if len(notes) > mostNamed {
		notes = append(notes[:mostNamed], diag.Diagnostic{Code: diag.MoreSitemapProblems})
	}
	return notes
}

// Unreadable returns the source's one sitemap if not a byte of it could be read
// as one. What a firewall hides is not unreadable, but unknown.
func (s *Snapshot) Unreadable() (*Sitemap, bool) {
	if src := s.Site.Source; src.SitemapFile == nil && src.Sitemap == "" || len(s.sitemaps) == 0 || s.Len > 0 {
		return nil, false
	}
	file := s.Sitemap(0)
	isUnknown := file.Fault().Kind == diag.TooLarge || file.Fault().IsFirewall()
	isNoSitemap := slices.Contains([]sitemap.Format{sitemap.Unknown, sitemap.HTML}, file.Format)
	return file, file.State == Failed && isNoSitemap && !isUnknown
}

// WhyEmpty says why no URL is known.
func (s *Snapshot) WhyEmpty() diag.Diagnostic {
	var failed, skipped *Sitemap
	entries := 0
	for i := range s.sitemaps {
		switch file := s.Sitemap(i); {
		case file.State == Failed && failed == nil:
			failed = file
		case file.State == Skipped && skipped == nil:
			skipped = file
		case file.Format != sitemap.Index:
			entries += file.Entries
		}
	}
	switch {
	case !s.Loaded:
		return diag.Diagnostic{Code: diag.StillLoading}
	case failed != nil:
		return diag.Diagnostic{Code: diag.SitemapFailed, Subject: failed.URL, Cause: failed.Fault()}
	case skipped != nil:
		return diag.Diagnostic{Code: diag.SitemapSkipped, Subject: skipped.URL, Cause: skipped.Fault()}
	case entries > 0:
		return diag.Diagnostic{Code: diag.EntriesUnusable, Count: entries}
	case len(s.sitemaps) > 0:
		return diag.Diagnostic{Code: diag.SitemapsEmpty}
	case s.Site.Source.Rules != nil:
		return diag.Diagnostic{Code: diag.RulesListNoPages}
	case len(s.Diagnostics.Gaps()) > 0:
		return diag.Diagnostic{Code: diag.NoSitemapKnown}
	default:
		return diag.Diagnostic{Code: diag.NoSitemapNamed}
	}
}
