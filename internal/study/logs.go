package study

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/diag"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/gather/traffic"
	"robotscope/robots"
)

// Logs reads a source's access logs, and joins their URLs to its store.
// What the user should know about them is among the site's diagnostics.
type Logs struct {
	Progress traffic.Progress

	site    *site.Site
	reading atomic.Bool
	joined  atomic.Pointer[view.Traffic]
	problem atomic.Pointer[traffic.Problem]
}

// Traffic is what the logs hold. It is nil until they are read, and without any.
func (l *Logs) Traffic() *view.Traffic { return l.joined.Load() }

// IsReading reports whether Progress is moving.
func (l *Logs) IsReading() bool { return l.reading.Load() }

// Err says why no log could be used.
func (l *Logs) Err() error {
	if problem := l.problem.Load(); problem != nil {
		return problem
	}
	return nil
}

// Count reads the logs in place of Study.Load, without the cost of joining them to the store.
// It gives nil if Err has a reason. If ctx ends, it gives what it has counted.
func (l *Logs) Count(ctx context.Context) *traffic.Totals {
	// A build may name its production host only in its sitemaps. They are read if a line names a host.
	isOwnHost := sync.OnceValue(func() func(string) bool {
		if l.site.Address().Open && !l.site.Snapshot().Loaded {
			l.site.LoadSitemaps(ctx)
		}
		return hostTest(l.site.Address())
	})
	return l.count(ctx, func(host string) bool { return isOwnHost()(host) })
}

func (l *Logs) count(ctx context.Context, isOwnHost func(host string) bool) *traffic.Totals {
	l.reading.Store(true)
	defer l.reading.Store(false)
	logs := l.site.Config.Options.Logs
	totals, err := traffic.Read(ctx, logs.Files, traffic.Options{
		Format: logs.Format, Since: logs.Since, Until: logs.Until, Verifier: logs.Verifier,
		IsOwnHost: isOwnHost, IsPublic: l.isListed(), Rules: l.rules(), Progress: &l.Progress,
	})
	if problem, ok := errors.AsType[*traffic.Problem](err); ok {
		l.problem.Store(problem)
		l.site.Report(problem.Gap())
		return nil
	}
	l.site.Report(totals.Reading.Diagnostics()...)
	if totals.Reading.Hits == 0 && totals.Reading.OtherHost > 0 {
		l.site.Report(diag.Diagnostic{Code: diag.LogsOfOtherHosts})
	}
	if logs.Verifier != nil {
		l.site.Report(traffic.VerificationGaps(logs.Verifier.Gaps())...)
	}
	return totals
}

func (l *Logs) isListed() func(path string) bool {
	snapshot := l.site.Snapshot()
	origin := view.LoggedHost(snapshot).Origin
	return func(path string) bool {
		_, found := snapshot.FindPath(origin, path)
		return found
	}
}

// rules are the site's robots.txt and its draft, as far as they are known.
func (l *Logs) rules() []*robots.File {
	files := slices.Compact([]*robots.File{l.site.Served.File, l.site.Robots.File})
	return slices.DeleteFunc(files, func(file *robots.File) bool { return file == nil })
}

// loadLogs joins the user's logs, or else those that the file holds. Call it once the sitemaps and lists are in.
func (s *Study) loadLogs(ctx context.Context) {
	totals := s.heldLogs
	if s.Config.Options.Logs.Files != nil {
		totals = s.Logs.count(ctx, hostTest(s.Address()))
	} else if totals != nil {
		s.Report(totals.Reading.Diagnostics()...)
	}
	if totals != nil {
		s.Logs.join(ctx, totals)
	}
}

func (l *Logs) join(ctx context.Context, totals *traffic.Totals) {
	prefix := view.LoggedHost(l.site.Snapshot()).Prefix
	adder := l.site.NewAdder(ctx, store.InLog)
	for i, isCrawled := range totals.ByKnownCrawlers() {
		// What only curl or an app asked for may be private, and what only got a POST may act. Neither is a page.
		if !isCrawled {
			continue
		}
		path := totals.URLs.At(i)
		// With nothing before it, such a path would be read as the name of a host.
		if prefix == "" && strings.HasPrefix(path, "//") {
			continue
		}
		if !adder.Add(prefix + path) {
			break
		}
	}
	adder.Flush()
	l.joined.Store(view.NewTraffic(totals, l.site.Snapshot()))
}

// hostTest knows the names of a site, as a log writes them. It takes every host for a source
// that has no name, such as a lone robots.txt.
func hostTest(address *site.Address) func(host string) bool {
	var hosts []string
	for _, origin := range address.Own {
		if parsed, err := url.Parse(origin); err == nil {
			hosts = append(hosts, strings.TrimSuffix(parsed.Hostname(), "."))
		}
	}
	return func(host string) bool { return len(hosts) == 0 || slices.Contains(hosts, host) }
}
