package site

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/page"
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

// search looks for a sitemap that robots.txt does not name.
type search struct {
	loader   *loader
	standIns []string // fingerprints of what the host serves for any path
	refused  *job     // the first guess that answered 401 or 403
	sawGone  bool     // some guess answered 404
}

func (s *search) run(ctx context.Context) {
	for _, name := range slices.Concat(usualSitemaps, usualHTMLSitemaps) {
		if ctx.Err() != nil || s.try(ctx, s.guess(name), Guessed) {
			return
		}
	}
	for _, url := range s.linksToSitemaps(ctx) {
		if s.try(ctx, url, HomeLinked) {
			return
		}
	}
	home := s.homePage(ctx)
	cause := whyUnread(home)
	if cause.Exists() && !cause.IsOwnChoice() && !cause.IsEndlessRedirect() && ctx.Err() == nil {
		s.loader.site.state.report(diag.Diagnostic{Code: diag.HomeUnread, Cause: cause})
	}
	// Some hosts, such as S3, answer 403 for every file that they do not have.
	meansMissing := !s.sawGone && home.IsAnswered && home.Status/100 == 2
	if s.refused != nil && !meansMissing {
		s.loader.enqueue(s.refused)
	}
}

// guess is the URL of a file in the site's top folder.
func (s *search) guess(name string) string {
	address := s.loader.site.Address()
	if address.Base != "" {
		return address.Home() + name
	}
	return address.Origin() + "/" + name
}

// try reads the file at a guessed URL if it is a sitemap. It reports whether
// the search is over, because one was found or the server is in trouble.
func (s *search) try(ctx context.Context, url string, via Via) bool {
	l := s.loader
	if l.hasSeen(url) || s.isRefused(url, via) {
		return false
	}
	j := &job{file: &Sitemap{URL: url, Via: via, Parent: -1}}
	response, err := l.site.client.get(ctx, fetch.Request{URL: url, Accept: fetch.AcceptSitemap})
	fault := diag.Of(err)
	if err == nil && response.Status/100 != 2 {
		_ = response.Body.Close()
		fault = diag.OfStatus(response.Status)
	}
	if !fault.Exists() {
		var isSitemap bool
		if isSitemap, fault = s.sniff(ctx, j, response); isSitemap {
			j.response = response
			l.enqueue(j)
			l.drain(ctx)
			return true
		}
		_ = response.Body.Close()
	}
	if ctx.Err() != nil {
		return true
	}
	j.file.End(Failed, fault)
	j.file.Status = response.Status
	return s.isInTrouble(j, len(response.Redirects) > 0)
}

// isRefused judges a link on the home page as any other. A guess is no link, but may be excluded.
func (s *search) isRefused(url string, via Via) bool {
	site := s.loader.site
	return site.Excluded.Has(url) || via == HomeLinked && site.Gate.Refusal(url, AnyLead).Exists()
}

// isInTrouble tells a guess that says "not here" from one that says nothing, and keeps the latter.
func (s *search) isInTrouble(j *job, redirected bool) bool {
	fault := j.file.Fault()
	switch {
	case !fault.Exists(), fault.IsOutOfReach(), fault.IsLeftAlone(), fault.IsForCredentials():
		return false
	case fault.Kind == diag.Refused:
		if s.refused == nil {
			s.refused = j
		}
		return false
	case fault.Kind == diag.Status && fault.Status < 500 && fault.Status != http.StatusTooManyRequests:
		s.sawGone = true
		return false
	case fault.Kind == diag.RequestFailed && redirected && !fault.IsFirewall():
		return false // many sites send every unknown path somewhere
	}
	s.loader.enqueue(j)
	return true
}

// sniff looks at the start of a response, and leaves its body whole.
func (s *search) sniff(ctx context.Context, j *job, response *fetch.Response) (isSitemap bool, fault diag.Cause) {
	head, format, err := peek(&response.Body)
	switch format {
	case sitemap.HTML:
		return s.isHTMLSitemap(ctx, j, response, head), diag.Cause{}
	case sitemap.Unknown:
		return fetch.IsRetryable(err), diag.Of(err) // the reader asks again
	default:
		return true, diag.Cause{}
	}
}

// peek reads the start of a file, or all of an HTML page, and leaves the body whole.
func peek(body *io.ReadCloser) (head []byte, format sitemap.Format, err error) {
	const enoughToTell = 16 << 10
	head, err = io.ReadAll(io.LimitReader(*body, enoughToTell))
	if format = sitemap.Sniff(head); format == sitemap.HTML {
		rest, _ := io.ReadAll(io.LimitReader(*body, page.MaxSize))
		head = append(head, rest...)
	}
	*body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(head), *body), *body}
	return head, format, err
}

func (s *search) isHTMLSitemap(ctx context.Context, j *job, response *fetch.Response, body []byte) bool {
	home := s.loader.site.Address().Home()
	// Read at the home page's address, a copy of the home page has its very links.
	content, _ := s.loader.site.Pages.Read(home, response.Header, bytes.NewReader(body), page.Whole)
	mark := fingerprint(content)
	if !j.wantsHTML() {
		if len(response.Redirects) == 0 {
			s.standIns = append(s.standIns, mark)
		}
		return false
	}
	return robots.Path(response.URL) != robots.Path(home) && len(content.Links) > 0 &&
		!slices.Contains(s.standIns, mark) && mark != fingerprint(s.homePage(ctx).Page)
}

// fingerprint is a page's title and links, less any echo of the guessed path that was asked for.
func fingerprint(content page.Page) string {
	words := strings.Fields(content.Title)
	for _, link := range content.Links {
		path, _, _ := strings.Cut(robots.Path(link.URL), "?")
		words = append(words, path)
	}
	isEcho := func(word string) bool {
		return strings.Contains(word, "/") && (strings.Contains(word, "sitemap") || strings.Contains(word, "site-map"))
	}
	return strings.Join(slices.DeleteFunc(words, isEcho), " ")
}

func (s *search) homePage(ctx context.Context) *Fetched { return s.loader.site.Pages.Home(ctx) }

// whyUnread says why a page's links are not known, if they are not.
func whyUnread(f *Fetched) diag.Cause {
	switch {
	case !f.IsAnswered:
		return diag.Of(f.Err)
	case f.Status >= http.StatusInternalServerError || f.Status == http.StatusTooManyRequests:
		return diag.OfStatus(f.Status)
	case fetch.IsRetryable(f.Err):
		return diag.Of(f.Err)
	default:
		return diag.Cause{}
	}
}

func (s *search) linksToSitemaps(ctx context.Context) (urls []string) {
	const mostTried = 3
	for _, link := range s.homePage(ctx).Page.Links {
		if len(urls) < mostTried && link.Kind != page.Action &&
			s.loader.site.Address().IsOwn(link.URL) && namesSitemap(link) {
			urls = append(urls, link.URL)
		}
	}
	return urls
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
