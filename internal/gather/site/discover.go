package site

import (
	"context"
	"os"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/input/source"
	"robotscope/robots"
	"robotscope/sitemap"
)

// discover reads the sitemaps that the user named or else those in robots.txt,
// and looks further only if they give nothing.
func discover(ctx context.Context, l *loader) {
	s := l.site
	jobs := askedSitemaps(s)
	wereAsked := jobs != nil
	if !wereAsked {
		jobs = declaredSitemaps(s)
	}
	for _, j := range jobs {
		if !l.hasSeen(j.file.URL) {
			l.enqueue(j)
		}
	}
	l.drain(ctx)
	if !wereAsked && s.Source.CanFetchPages() && !l.stopped && !hasSitemap(s.Snapshot()) {
		(&search{loader: l}).run(ctx)
	}
}

func hasSitemap(snapshot Snapshot) bool {
	for i := range snapshot.Sitemaps() {
		if format := snapshot.Sitemap(i).Format; format != sitemap.Unknown && format != sitemap.HTML {
			return true
		}
	}
	return false
}

func askedSitemaps(s *Site) (jobs []*job) {
	if file := s.Source.SitemapFile; file != nil {
		jobs = append(jobs, &job{file: &Sitemap{URL: file.Name, OnDisk: true, Via: Asked, Parent: -1}, local: file})
	}
	if url := s.Source.Sitemap; url != "" {
		jobs = append(jobs, &job{file: &Sitemap{URL: url, Via: Asked, Parent: -1}})
	}
	for _, name := range s.Config.Options.Sitemaps {
		j, err := askedSitemap(s, name)
		if err != nil { // the file has gone since the site was opened
			j = &job{file: &Sitemap{URL: name, OnDisk: true, Via: Asked, Parent: -1, State: Failed, Failure: new(diag.Of(err))}}
		}
		jobs = append(jobs, j)
	}
	return jobs
}

// askedSitemap prepares to read a --sitemap value: a file, a URL or a path on the site.
func askedSitemap(s *Site, name string) (*job, error) {
	name = text.Unquote(name)
	j := &job{file: &Sitemap{URL: name, Via: Asked, Parent: -1}}
	_, err := os.Stat(name)
	if err == nil {
		j.local = &source.File{Name: name, Path: name}
		j.file.OnDisk = true
		return j, nil
	}
	prefix, _ := urltext.Split(name)
	isFileName := !strings.HasPrefix(name, "/") && source.NamesFile(name) && strings.Contains(name, ".")
	if prefix == "" && (name == "" || isFileName || !s.Source.CanFetchPages()) {
		return nil, &source.MissingError{Name: name, Err: err}
	}
	j.file.URL, err = s.Address().Locate(name)
	return j, err
}

func declaredSitemaps(s *Site) (jobs []*job) {
	for _, line := range sitemapLines(s) {
		// A relative line is a mistake that the audit reports, but what it means is plain.
		if url, ok := declaredURL(s, line.Value); ok {
			jobs = append(jobs, &job{file: &Sitemap{URL: url, Via: Declared, Line: line.Line, Parent: -1}})
		}
	}
	return jobs
}

// sitemapLines are the draft's or, if it has none, the site's own: a draft is there to be tried on the site's URLs.
func sitemapLines(s *Site) (lines []robots.Record) {
	if file := s.Robots.File; file != nil && file.Sitemaps != nil {
		return file.Sitemaps
	}
	served := s.Served
	if served.File == nil || served.IsFailing() {
		s.state.report(diag.Diagnostic{Code: diag.SitemapLinesUnknown, Subject: served.URL, Cause: served.Fault})
		return nil
	}
	for _, line := range served.File.Sitemaps {
		lines = append(lines, robots.Record{Value: line.Value})
	}
	if lines != nil {
		s.state.report(diag.Diagnostic{Code: diag.DraftWithoutSitemaps, Subject: served.URL})
	}
	return lines
}

func declaredURL(s *Site, value string) (string, bool) {
	value = text.Unquote(value)
	address := s.Address()
	switch {
	case urltext.Origin(value) != "":
		return urltext.Redact(value), true
	case strings.HasPrefix(value, "//") && address.Origin() != "":
		return urltext.Resolve(address.Home(), value)
	case strings.HasPrefix(value, "//"):
		value = "https:" + value
	}
	url, err := address.Locate(value)
	return url, err == nil && s.Source.CanFetchPages()
}
