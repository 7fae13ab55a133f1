package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/source"
	"robotscope/internal/present/explain"
	"robotscope/internal/study"
)

// open reads a source's robots.txt, and says what the user should know of it. It honours --save.
func (a *app) open(ctx context.Context, name string) (*study.Study, error) {
	src, err := a.parseSource(name)
	if err != nil {
		return nil, err
	}
	return openSaving(ctx, a, src)
}

var errStdinTwice = errors.New("standard input can be read only once")

func (a *app) flagsReadStdin() bool {
	return a.config.Options.Robots == "-" || slices.Contains(a.config.Options.URLLists, "-")
}

func (a *app) parseSource(name string) (source.Source, error) {
	if name == "-" && a.flagsReadStdin() {
		return source.Source{}, errStdinTwice
	}
	src, err := source.Parse(name, a.env.Stdin)
	if err == nil && src.Path() != "" {
		err = a.protectSource(src.Path())
	}
	return src, err
}

func (a *app) openSide(ctx context.Context, side side) (*study.Study, error) {
	s, err := study.Open(ctx, side.source, side.config)
	if err == nil {
		a.adopt(s)
	}
	return s, err
}

// adopt keeps a study, and tells what opening it has shown.
func (a *app) adopt(s *study.Study) {
	a.keep(s)
	for _, d := range s.Snapshot().Diagnostics {
		if !d.IsGap() || d.Code == diag.SavedCut {
			a.tell(d)
		}
	}
	a.tell(s.Robots.Notes()...)
	isDraftSaved := s.Robots != s.Served && s.Config.Options.Robots == ""
	if isDraftSaved && s.Served.File != nil {
		a.note("that draft was saved with the site; --no-draft judges by the site's own robots.txt")
	}
}

// errUnknown ends a command that has nothing to print, as all that it needs is unknown. The gaps say why.
var errUnknown = errors.New("unknown")

// needRules fails unless the robots.txt of a source is known, for commands that are nothing without one.
func (a *app) needRules(s *study.Study) error {
	if s.Robots.Fault.Kind == diag.NoRobotsFile {
		return fmt.Errorf("%s is a sitemap, which has no rules; add --robots FILE", s.Source.Name)
	}
	a.tell(s.Robots.Gaps()...)
	if s.Robots.File == nil {
		return errUnknown
	}
	return nil
}

func (a *app) openRules(ctx context.Context, name string) (*study.Study, error) {
	s, err := a.open(ctx, name)
	if err != nil {
		return nil, err
	}
	return s, a.needRules(s)
}

// load reads a site's sitemaps to their end.
func (a *app) load(ctx context.Context, s *study.Study) site.Snapshot {
	defer a.showProgress(func(p explain.Palette) string {
		if s.Logs.IsReading() {
			return p.LogProgress(&s.Logs.Progress)
		}
		if done, total, isRunning := s.ProbeProgress(); isRunning {
			return p.Gauge(done, total, 20) + " asking in the crawlers' names"
		}
		snapshot := s.Snapshot()
		if snapshot.Settled == snapshot.Sitemaps() {
			return "reading: " + text.Count(snapshot.Len, "URL")
		}
		gauge := p.Gauge(snapshot.Settled, snapshot.Sitemaps(), 20)
		return gauge + " reading sitemaps: " + text.Count(snapshot.Len, "URL")
	})()
	s.Load(ctx)
	return s.Snapshot()
}

// loadOrFail is load. It fails if the source is one sitemap that cannot be read at all, or if no log can be used.
func (a *app) loadOrFail(ctx context.Context, s *study.Study) error {
	snapshot := a.load(ctx, s)
	return cmp.Or(ctx.Err(), unreadableError(snapshot), s.Logs.Err())
}

func (a *app) openAndLoad(ctx context.Context, name string) (*study.Study, error) {
	s, err := a.open(ctx, name)
	if err != nil {
		return nil, err
	}
	return s, a.loadOrFail(ctx, s)
}

func unreadableError(snapshot site.Snapshot) error {
	if file, isUnreadable := snapshot.Unreadable(); isUnreadable {
		return &site.OpenError{URL: file.URL, Cause: file.Fault()}
	}
	return nil
}

// tellOfURLs says what a loaded site's URLs leave out.
func (a *app) tellOfURLs(snapshot site.Snapshot) {
	a.tell(snapshot.Diagnostics.Notes()...)
	a.tell(snapshot.SitemapProblems()...)
	a.tell(snapshot.Missing()...)
	if snapshot.Len == 0 {
		a.note("no URLs: " + words.Diagnostic(snapshot.WhyEmpty()))
	}
}

// question is what the flags ask of a site.
func (a *app) question() study.Question {
	return study.Question{Agent: a.agents()[0], Fetch: a.fetch()}
}

func (a *app) fetch() study.Fetch {
	switch {
	case a.flags.crawl:
		return study.AllPages
	case a.flags.check:
		return study.KnownPages
	default:
		return study.NoPage
	}
}

// ask answers a question about a loaded site, and tells what the answer leaves out.
func (a *app) ask(ctx context.Context, s *study.Study, q study.Question) (study.Answer, error) {
	answer, err := s.Ask(ctx, q)
	a.tell(answer.Diagnostics...)
	return answer, err
}

// keep has a study closed at the end of the run, and its page checks shown as they go.
func (a *app) keep(s *study.Study) {
	a.opened = append(a.opened, s)
	s.OnCheck = func(control *crawl.Control) (ended func()) {
		a.tell(s.Snapshot().Diagnostics.Notes()...)
		doing := " checking pages: "
		if s.IsRendering() {
			doing = " rendering pages: "
		}
		return a.showProgress(func(p explain.Palette) string {
			progress := control.Progress()
			return p.Gauge(progress.Done, progress.Total, 20) + doing + explain.Progress(progress)
		})
	}
}
