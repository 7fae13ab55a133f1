package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"robotscope/fetch"
	"robotscope/internal/page"
	"robotscope/internal/text"
	"robotscope/robots"
	"robotscope/sitemap"
)

// Where sitemaps usually lie, the likeliest first.
var (
	usualSitemaps = []string{
		"sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml", "sitemap.xml.gz",
		"sitemap_index.xml.gz", "sitemap/sitemap-index.xml", "1_index_sitemap.xml", "sitemap.txt",
	}
	usualHTMLSitemaps = []string{"sitemap.html", "sitemap.htm", "sitemap", "sitemap/", "site-map", "site-map.html"}
)

// discover reads the sitemaps that the user named or else those in robots.txt,
// and looks further only if they give nothing.
func (l *loader) discover(ctx context.Context) {
	if l.Source.Kind == SitemapFile {
		l.enqueue(&job{file: Sitemap{URL: l.Source.Name, OnDisk: true, Via: Asked, Parent: -1}, local: &l.Source})
	}
	for _, name := range slices.Concat([]string{l.Source.Sitemap}, l.Options.Sitemaps) {
		if j, err := l.askedSitemap(name); name != "" && err == nil {
			l.enqueueOnce(j)
		}
	}
	asked := len(l.pending) > 0
	if !asked {
		for _, line := range l.sitemapLines() {
			// A relative line is a mistake that the audit reports, but what it means is plain.
			if url, ok := l.declaredURL(line.Value); ok {
				l.enqueueOnce(&job{file: Sitemap{URL: url, Via: Declared, Line: line.Line, Parent: -1}})
			}
		}
	}
	l.drain(ctx)
	if asked || l.IsLoneFile() || l.foundAny() || l.stopped {
		return
	}
	var search search
	for _, name := range usualSitemaps {
		if ctx.Err() != nil || l.probe(ctx, &search, l.guess(name), Guessed) {
			return
		}
	}
	l.findHTMLSitemap(ctx, &search)
}

// sitemapLines are the draft's or, if it has none, the site's own: a draft is there to be tried on the site's URLs.
func (l *loader) sitemapLines() (lines []robots.Record) {
	if lines = l.Robots.File.Sitemaps; lines != nil || l.Served.File == nil {
		return lines
	}
	for _, line := range l.Served.File.Sitemaps {
		lines = append(lines, robots.Record{Value: line.Value})
		l.note("the draft has no Sitemap line, so those of %s are used", l.Served.URL)
	}
	return lines
}

func (l *loader) declaredURL(value string) (string, bool) {
	value = text.Unquote(value)
	if fetch.Origin(value) != "" {
		return fetch.Redact(value), true
	}
	if strings.HasPrefix(value, "//") && l.Origin() == "" {
		value = "https:" + value
	}
	url, err := l.Locate(value)
	if strings.HasPrefix(value, "//") {
		return fetch.Resolve(l.Home(), value)
	}
	return url, err == nil && !l.IsLoneFile()
}

func (l *loader) enqueueOnce(j *job) {
	if _, known := l.seen[urlKey(j.file.URL)]; !known {
		l.enqueue(j)
	}
}

func (l *loader) foundAny() bool {
	snapshot := l.Snapshot()
	for i := range snapshot.Sitemaps() {
		if format := snapshot.Sitemap(i).Format; format != sitemap.Unknown && format != sitemap.HTML {
			return true
		}
	}
	return false
}

// askedSitemap prepares to read a --sitemap value: a file, a URL or a path on the site.
func (s *Site) askedSitemap(name string) (*job, error) {
	name = text.Unquote(name)
	j := &job{file: Sitemap{URL: name, Via: Asked, Parent: -1}}
	_, err := os.Stat(name)
	prefix, _ := fetch.Split(name)
	switch {
	case err == nil:
		j.local, j.file.OnDisk = &Source{Name: name, Path: name}, true
	case prefix == "" && (s.IsLoneFile() || !strings.HasPrefix(name, "/") && (name == "" || isPathOnly(name))):
		return nil, fileError(name, err)
	default:
		if j.file.URL, err = s.Locate(name); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// guess is the URL of a file in the site's top folder.
func (l *loader) guess(name string) string {
	if _, base := l.Production(); base != "" {
		return l.Home() + name
	}
	return l.Origin() + "/" + name
}

// search remembers the pages that are no HTML sitemap.
type search struct {
	home     *Inspection
	standIns []string // fingerprints of what the host serves for any path
}

// probe reads the file at a guessed URL if it is a sitemap. It reports whether
// the search is over, because one was found or the server is in trouble.
func (l *loader) probe(ctx context.Context, search *search, url string, via Via) bool {
	if _, tried := l.seen[urlKey(url)]; tried {
		return false
	}
	j := &job{file: Sitemap{URL: url, Via: via, Parent: -1}}
	response, err := l.client.Get(ctx, fetch.Request{URL: url})
	if err == nil && (response.Status >= http.StatusInternalServerError || response.Status == http.StatusTooManyRequests) {
		_ = response.Body.Close()
		j.file.Status, err = response.Status, fmt.Errorf("it answers %s", StatusText(response.Status))
	}
	if err != nil {
		if ctx.Err() != nil || len(response.Redirects) > 0 && j.file.Status == 0 || errors.Is(err, fetch.ErrOutOfReach) {
			return ctx.Err() != nil
		}
		j.file.State, j.file.Err = Failed, err
		l.enqueue(j)
		return true
	}
	if response.Status/100 != 2 || !l.isSitemap(ctx, search, j, response) {
		_ = response.Body.Close()
		return false
	}
	j.response = response
	l.enqueue(j)
	l.drain(ctx)
	return true
}

// isSitemap looks at the start of a response, and leaves its body whole.
func (l *loader) isSitemap(ctx context.Context, search *search, j *job, response *fetch.Response) bool {
	const enoughToTell = 16 << 10
	head, _ := io.ReadAll(io.LimitReader(response.Body, enoughToTell))
	format := sitemap.Sniff(head)
	if format == sitemap.HTML {
		rest, _ := io.ReadAll(io.LimitReader(response.Body, page.MaxSize))
		head = append(head, rest...)
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(head), response.Body), response.Body}
	if format != sitemap.HTML {
		return format != sitemap.Unknown
	}
	// Read at the home page's address, a copy of the home page has its very links.
	content, _ := page.Read(l.Home(), response.Header, bytes.NewReader(head), page.Whole)
	if !j.wantsHTML() {
		if len(response.Redirects) == 0 {
			search.standIns = append(search.standIns, fingerprint(content))
		}
		return false
	}
	return robots.Path(response.URL) != robots.Path(l.Home()) && len(content.Links) > 0 &&
		!slices.Contains(search.standIns, fingerprint(content)) &&
		fingerprint(content) != fingerprint(l.homePage(ctx, search).Page)
}

// fingerprint is a page's title and links, less any echo of the guessed path that was asked for.
func fingerprint(content page.Page) string {
	words := strings.Fields(content.Title)
	for _, link := range content.Links {
		path, _, _ := strings.Cut(robots.Path(link.URL), "?")
		words = append(words, path)
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return strings.Contains(word, "/") && (strings.Contains(word, "sitemap") || strings.Contains(word, "site-map"))
	}), " ")
}

func (l *loader) homePage(ctx context.Context, search *search) *Inspection {
	if search.home == nil {
		search.home = l.fetchPage(ctx, l.Home(), page.Whole)
	}
	return search.home
}

func (l *loader) findHTMLSitemap(ctx context.Context, search *search) {
	for _, name := range usualHTMLSitemaps {
		if ctx.Err() != nil || l.probe(ctx, search, l.guess(name), Guessed) {
			return
		}
	}
	const mostLinksTried = 3
	tried := 0
	for _, link := range l.homePage(ctx, search).Page.Links {
		if l.IsOwn(link.URL) && namesSitemap(link) {
			if tried++; l.probe(ctx, search, link.URL, HomeLinked) || tried == mostLinksTried {
				return
			}
		}
	}
}

func namesSitemap(link page.Link) bool {
	path, _, _ := strings.Cut(robots.Path(link.URL), "?")
	name := strings.TrimSuffix(path, "/")
	name, _, _ = strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ".")
	squeeze := strings.NewReplacer("-", "", "_", "", " ", "")
	for _, label := range []string{name, link.Text} {
		// An article about sitemaps has a longer name.
		switch squeeze.Replace(strings.ToLower(text.Readable(label))) {
		case "sitemap", "sitemaps", "htmlsitemap", "sitemaphtml", "sitemappage", "siteindex", "plandusite",
			"mapadelsitio", "seitenübersicht", "网站地图", "站点地图", "網站地圖", "サイトマップ", "картасайта":
			return true
		}
	}
	return false
}
