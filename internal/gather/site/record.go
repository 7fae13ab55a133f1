package site

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
	"robotscope/internal/input/statichost"
)

// Record is what a site had loaded when it was saved. Its positions and rows must be in range. It serves one site.
type Record struct {
	Time time.Time
	Head
	Address     Address
	Origins     []Origin // by store.OriginID
	Sitemaps    []Sitemap
	Rows        store.Table
	Clicks      []uint32 // as Snapshot.ClickCounts
	Diagnostics diag.List
	Loaded      bool
}

// Head is what is known once a site is opened.
type Head struct {
	Source        source.Source // without Handler and User
	AskedSitemaps []string      // the values of --sitemap
	Served        *Robots
	Draft         *Robots // nil without one
	Files         []statichost.File
}

// IsForOrigin reports whether a value of --origin names the production origin that the record has.
func (r *Record) IsForOrigin(typed string) bool {
	address := source.WithScheme(text.Unquote(typed))
	_, base := urltext.Split(address)
	return urltext.Origin(address) == r.Address.Public && strings.TrimRight(base, "/") == r.Address.Base
}

// When writes the time of the record.
func (r *Record) When() string { return r.Time.UTC().Format("2006-01-02 at 15:04 UTC") }

// InForce is the robots.txt by which the site was judged.
func (r *Record) InForce() *Robots { return cmp.Or(r.Draft, r.Served) }

// HasTextOf reports whether two robots.txt files are the same, or both unknown.
func (r *Robots) HasTextOf(other *Robots) bool {
	if r.File == nil || other.File == nil {
		return r.File == other.File
	}
	return r.File.String() == other.File.String()
}

// LacksFiles reports whether robots.txt or a sitemap failed in a way that a second try might mend.
func (r *Record) LacksFiles() bool {
	isUnread := r.Served.File == nil && r.Served.Fault.Kind != diag.NoRobotsFile
	return isUnread || r.Served.IsFailing() || slices.ContainsFunc(r.Sitemaps, mayAnswerLater)
}

func mayAnswerLater(file Sitemap) bool {
	return file.State == Failed && !fetch.IsMissing(file.Status)
}

// Reopen opens a saved site, which never causes a request. Load then gives it
// what loading gave, without the pages that only links or logs name.
func Reopen(ctx context.Context, file *source.File, config Config, record *Record) (*Site, error) {
	src := record.Source
	src.Saved = file
	ignored := ignoredOptions(config, record)
	config.Limits.MaxURLs = 0
	s, err := restore(ctx, src, config, record, record.Rows.Listed())
	if err != nil {
		return nil, err
	}
	s.Report(diag.Diagnostic{Code: diag.SavedOn, Subject: file.Name, Other: record.When()})
	for _, flag := range ignored {
		s.Report(diag.Diagnostic{Code: diag.SavedIgnoresOption, Subject: flag})
	}
	return s, nil
}

func ignoredOptions(config Config, record *Record) (flags []string) {
	options := config.Options
	if options.Sitemaps != nil && !slices.Equal(options.Sitemaps, record.AskedSitemaps) {
		flags = append(flags, "--sitemap")
	}
	if options.Origin != "" && !record.IsForOrigin(options.Origin) {
		flags = append(flags, "--origin")
	}
	if options.StaticHost != nil {
		flags = append(flags, "--static-host")
	}
	if config.Limits.MaxURLs != 0 {
		flags = append(flags, "--max-urls")
	}
	if config.Limits.MaxPages != 0 {
		flags = append(flags, "--max-pages")
	}
	return flags
}

// robotsLifetime is how long a crawler may go by a copy of robots.txt (RFC 9309, section 2.4).
const robotsLifetime = 24 * time.Hour

// Resume opens a source with all that an earlier run had loaded of it. The time says when its robots.txt was read.
func Resume(ctx context.Context, src source.Source, config Config, record *Record, read time.Time) (*Site, error) {
	s, err := restore(ctx, src, config, record, record.Rows)
	if err != nil {
		return nil, err
	}
	if src.IsOnline() && s.Now().Sub(read) > robotsLifetime {
		s.Pages = newPages(s, fetchRobots(ctx, s.client, s.Served.URL))
	}
	s.showRecord()
	return s, nil
}

func restore(ctx context.Context, src source.Source, config Config, record *Record, rows store.Table) (*Site, error) {
	if config.Limits.MaxURLs != 0 || rows.Len() > DefaultMaxURLs {
		config.Limits.MaxURLs = max(config.Limits.MaxURLs, rows.Len())
	}
	config.Options.Sitemaps = record.AskedSitemaps
	s, err := newSite(ctx, src, config)
	if err != nil {
		return nil, err
	}
	s.record = record
	s.origins.restore(record.Origins, record.Address)
	if err := s.openRecord(rows); err != nil {
		s.Close()
		return nil, err
	}
	s.Pages = newPages(s, s.Served)
	return s, nil
}

func (s *Site) openRecord(rows store.Table) error {
	if err := s.openLists(); err != nil {
		return err
	}
	s.Served = s.record.Served
	s.Robots = s.Served
	if s.record.Draft != nil && !s.Config.Options.NoDraft {
		s.Robots = s.record.Draft
	}
	s.Report(s.recordedDiagnostics().Notes()...)
	if err := openDraft(s); err != nil {
		return err
	}
	return s.state.store.Restore(rows)
}

// changesRules reports whether another robots.txt is in force than when the record was saved.
func (s *Site) changesRules() bool {
	options := s.Config.Options
	return options.Robots != "" || options.NoDraft && s.record.Draft != nil
}

// recordedDiagnostics leaves out those of the run that saved, and of what the user has replaced.
func (s *Site) recordedDiagnostics() diag.List {
	options := s.Config.Options
	return slices.DeleteFunc(slices.Clone(s.record.Diagnostics), func(d diag.Diagnostic) bool {
		switch d.Code {
		case diag.CrawlDelayObeyed, diag.Resumed, diag.ResumedAfresh, diag.ResumedWithoutFiles:
			return true
		case diag.DraftInForce, diag.DraftWithoutSitemaps, diag.SavedKeepsSitemap:
			return s.changesRules()
		default:
			return d.IsAboutLogs() && options.Logs.Files != nil
		}
	})
}

// showRecord publishes the sitemaps and rows of a record, in place of reading them.
func (s *Site) showRecord() {
	s.recordShown.Do(func() {
		files := s.recordedSitemaps()
		for i := range files {
			if files[i].State == Waiting {
				files[i].End(Skipped, diag.Cause{Kind: diag.LoadStopped})
			}
		}
		gaps := s.recordedDiagnostics().Gaps()
		if !s.record.Loaded {
			gaps = append(gaps, diag.Diagnostic{Code: diag.LoadInterrupted})
		}
		s.state.update(func(now *Snapshot) {
			// All in one step, so that no snapshot has an index without its children.
			for i := range files {
				now.addSitemap(&files[i])
			}
			now.Diagnostics = now.Diagnostics.With(gaps...)
			now.clicks = s.record.Clicks
		})
		s.state.publish()
	})
}

// recordedSitemaps ties the saved files to the lines of the robots.txt in force,
// which may be another one than they were found by.
func (s *Site) recordedSitemaps() []Sitemap {
	files := slices.Clone(s.record.Sitemaps)
	if !s.changesRules() {
		return files
	}
	var declared []*job
	if s.record.AskedSitemaps == nil && s.Source.Sitemap == "" && s.Source.SitemapFile == nil {
		declared = declaredSitemaps(s)
	}
	lineOf := map[string]int{}
	for _, j := range slices.Backward(declared) {
		lineOf[urlKey(j.file.URL)] = j.file.Line
	}
	isHeld := map[string]bool{}
	for i := range files {
		file := &files[i]
		isHeld[urlKey(file.URL)] = true
		line, isDeclared := lineOf[urlKey(file.URL)]
		switch {
		case file.Parent >= 0:
		case isDeclared:
			file.Via = Declared
		case file.Via == Declared && declared != nil:
			s.Report(diag.Diagnostic{Code: diag.SavedKeepsSitemap, Subject: file.URL})
		}
		file.Line = 0
		if file.Via == Declared {
			file.Line = line
		}
	}
	for _, j := range declared {
		if key := urlKey(j.file.URL); !isHeld[key] {
			isHeld[key] = true
			j.file.End(Skipped, diag.Cause{Kind: diag.NotSaved})
			files = append(files, *j.file)
		}
	}
	return files
}
