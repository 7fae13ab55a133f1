package site

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
	"robotscope/sitemap"
)

// reader is a worker that reads one sitemap after another into chunks.
type reader struct {
	site   *Site
	queue  *queue
	packer *store.Packer
}

func newReader(s *Site, q *queue) *reader {
	return &reader{site: s, queue: q, packer: s.state.store.NewPacker()}
}

func (r *reader) work(ctx context.Context) {
	for j := r.queue.next(); j != nil; j = r.queue.next() {
		r.read(ctx, j)
		r.packer.Flush()
		r.queue.tell(func() { j.finished = true })
	}
}

// base is what the file's relative URLs are resolved against.
func (j *job) base() string {
	if j.local != nil {
		return "/"
	}
	return cmp.Or(j.file.FinalURL, j.file.URL)
}

// wantsHTML reports whether a page of links will do for this file.
func (j *job) wantsHTML() bool {
	path, _, _ := strings.Cut(j.file.URL, "?")
	return j.file.Via != Declared && j.file.Via != InIndex && !source.HasEnding(path, ".xml", ".gz", ".txt")
}

// read reads one file. If the connection breaks, it reads the file again from
// its start, since the second answer may come in another order.
func (r *reader) read(ctx context.Context, j *job) {
	var links []string
	var actions map[string]bool
	var err error
	for attempt := range Attempts {
		var body *content
		if body, err = r.request(ctx, j); err != nil {
			break
		}
		actions = r.readAsPage(j, body)
		r.packer.Start(store.Place(j.position), attempt, j.base(), func(c *store.Chunk) { r.queue.offer(j, c) })
		links, err = r.readEntries(ctx, j, body)
		_ = body.Close()
		if !fetch.IsRetryable(err) {
			break
		}
	}
	file := j.file
	fault := faultOf(err)
	switch {
	case file.Format == sitemap.HTML && !j.wantsHTML():
		fault = diag.Cause{Kind: diag.NotASitemap}
		file.Stopped = false
	case file.Format == sitemap.HTML:
		r.keepLinks(j, links, actions)
	case file.Format == sitemap.Index && file.Stopped:
		fault = diag.Cause{Kind: diag.IndexTooLong, Limit: MaxSitemaps}
	}
	switch {
	case fault.IsOutOfReach() && !r.site.Source.CanReachPublic():
		file.End(Skipped, fault)
	case fault.Exists():
		file.End(Failed, fault)
	default:
		file.End(Read, fault)
	}
}

// readAsPage shows an HTML sitemap to the gate, and returns the URLs of its links that act.
func (r *reader) readAsPage(j *job, body *content) (actions map[string]bool) {
	if !j.wantsHTML() {
		return nil
	}
	html, format, _ := peek(&body.ReadCloser)
	if format != sitemap.HTML {
		return nil
	}
	header := http.Header{"Content-Type": {body.mediaType}}
	read, _ := r.site.Pages.Read(j.base(), header, bytes.NewReader(html), page.Targets)
	return page.OnlyActions(read.Links)
}

func faultOf(err error) diag.Cause {
	switch {
	case errors.Is(err, sitemap.ErrTooLarge):
		return diag.Cause{Kind: diag.TooLarge, Limit: sitemap.MaxSize}
	case errors.Is(err, sitemap.ErrMalformed):
		return diag.Cause{Kind: diag.Malformed, Text: err.Error()}
	default:
		return diag.Of(err)
	}
}

// readEntries packs the pages of one answer, and returns the links if it is an HTML page.
func (r *reader) readEntries(ctx context.Context, j *job, body *content) (links []string, err error) {
	var children []string
	pages := 0
	options := sitemap.Options{URL: j.base(), ContentType: body.mediaType, Now: r.site.Now()}
	result := sitemap.ReadWith(body, options, func(e *sitemap.Entry) bool {
		switch e.Format {
		case sitemap.HTML:
			links = append(links, string(e.Loc))
			return j.wantsHTML()
		case sitemap.Index:
			children = append(children, string(e.Loc))
			return len(children) <= MaxSitemaps
		default:
			r.packer.Add(e)
			pages++
			return pages%store.ChunkRows != 0 || ctx.Err() == nil
		}
	})
	err = result.Err
	result.Err = nil
	j.file.Result = result
	if err != nil { // what the earlier answers gave still counts
		children = append(j.children, children...)
		pages = max(pages, j.file.Pages)
	}
	j.children = children
	j.file.Pages = pages
	return links, err
}

// content is a sitemap's bytes, with the Content-Type that came with them.
type content struct {
	io.ReadCloser
	mediaType string
}

func (r *reader) request(ctx context.Context, j *job) (*content, error) {
	if j.local != nil {
		file, err := j.local.Open()
		return &content{ReadCloser: file}, err
	}
	response := j.response
	j.response = nil
	var err error
	if response == nil {
		response, err = r.site.client.get(ctx, fetch.Request{URL: j.file.URL, Accept: fetch.AcceptSitemap})
	}
	j.file.Status = response.Status
	if err != nil {
		return nil, err
	}
	if len(response.Redirects) > 0 {
		j.file.FinalURL = response.URL
	}
	if response.Status/100 != 2 {
		_ = response.Body.Close()
		return nil, diag.Error{Cause: diag.OfStatus(response.Status)}
	}
	if j.final == "" {
		r.queue.tell(func() { j.final = response.URL })
	}
	return &content{response.Body, strings.Join(response.Header.Values("Content-Type"), ",")}, nil
}

// keepLinks makes an HTML sitemap's links to its own site the list of pages.
func (r *reader) keepLinks(j *job, links []string, actions map[string]bool) {
	r.site.state.report(diag.Diagnostic{Code: diag.HTMLSitemapUsed, Subject: j.file.URL})
	base := j.base()
	if declared, ok := urltext.Resolve(base, j.file.Base); ok && j.file.Base != "" {
		base = declared
	}
	isOnSite := func(url string) bool {
		return r.site.Address().IsOwn(url) || !r.site.Source.CanFetchPages() ||
			urltext.Origin(url) == urltext.Origin(j.base())
	}
	seen := map[string]bool{}
	for _, link := range links {
		url, ok := urltext.Resolve(base, link)
		if ok && !strings.HasPrefix(strings.TrimSpace(link), "#") && !seen[urlKey(url)] && isOnSite(url) && !actions[url] {
			seen[urlKey(url)] = true
			r.packer.AddURL(url)
			j.file.Pages++
		}
	}
}
