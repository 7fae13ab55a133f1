// Package render runs a page's scripts in an installed browser, as a crawler does.
//
// The browser has no network. Each request of a page is paused, judged by the crawler's robots.txt and
// by the site's gate, and answered with what the site's own client fetched.
package render

import (
	"context"
	"net/http"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

// Renderer renders a site's pages under one judge's verdicts. It is safe for concurrent use.
type Renderer struct {
	Browser *Browser
	Judge   *site.Judge
}

// Document is a page as it was served.
type Document struct {
	URL    string
	Header http.Header
	Body   []byte
	Page   page.Page // what the reader found in it
}

// Result is what became of a page.
type Result struct {
	Page page.Page // empty with a Fault
	Trace
}

// Trace is how the scripts of a page ran. It is plain data.
type Trace struct {
	Fault  diag.Cause // why it is not known what the scripts produce
	Loads  []Load     // by URL
	Routes []string   // the fragments, such as #/about, by which it links to its other views
}

// Load is a script that a page asked for, or data that a script asked for.
type Load struct {
	URL    string
	IsData bool
	Lack   diag.Kind // why the page did not get it: one of the kinds from diag.NeedsBlocked on, or diag.None
}

// Runs reports whether a crawler may run scripts. Most are not known to, nor known not to.
func Runs(agent *robots.Agent) bool { return agent.RunsScripts != robots.No }

// Render runs a page's scripts, and reads what they leave. If ctx ends, the result means nothing.
func (r *Renderer) Render(ctx context.Context, doc *Document, depth page.Depth) Result {
	if !page.MayRunScripts(doc.Body) {
		return Result{Page: doc.Page}
	}
	loads := &loader{site: r.Browser.site, judge: r.Judge, files: &r.Browser.files, loads: map[string]Load{}}
	shown, err := r.Browser.show(ctx, doc, loads)
	result := Result{Trace: Trace{Fault: diag.Of(err), Loads: loads.list()}}
	if err != nil {
		return result
	}
	result.Routes = append(result.Routes, shown.Routes...) // nil if there are none
	html := withoutStandIn(shown.HTML)
	header := doc.Header.Clone()
	header.Set("Content-Type", "text/html; charset=utf-8")
	read, err := r.Browser.site.Pages.Read(doc.URL, header, strings.NewReader(html), depth)
	if err != nil {
		result.Fault = diag.Of(err)
		return result
	}
	asRendered(&read, &doc.Page)
	read.Refresh, read.RefreshDelay = redirectOf(doc.URL, shown, &read.Facts)
	o := outcome{&doc.Page.Facts, &read.Facts, page.OwnWords([]byte(html)), result.Loads, r.Browser.site.Address()}
	read.Shell, result.Fault = o.judge(shown.Streams || shown.reloads)
	if !result.Fault.Exists() {
		result.Page = read
	}
	return result
}

// asRendered applies what holds for a rendered page beside its markup. Crawlers take links from the HTML
// before they render it, and their limit of bytes is for what is fetched.
func asRendered(read, served *page.Page) {
	read.Size, read.PastLimit, read.Late = served.Size, false, page.Late{}
	isLinked := map[string]bool{}
	for i := range read.Links {
		read.Links[i].PastLimit = false
		isLinked[read.Links[i].URL] = true
	}
	for _, link := range served.Links {
		if !isLinked[link.URL] {
			read.Links = append(read.Links, link)
		}
	}
}

// redirectOf is where a script sends the visitor. A router that only tidies the address sends nobody anywhere.
func redirectOf(url string, shown *snapshot, facts *page.Facts) (target string, delay int) {
	address := withoutStandIn(shown.URL)
	switch {
	case shown.leftFor != "":
		return withoutStandIn(shown.leftFor), 0
	case urltext.VariantKey(urltext.Path(address)) != urltext.VariantKey(urltext.Path(url)):
		return address, 0
	default:
		return facts.Refresh, facts.RefreshDelay
	}
}

// standIn is the origin that the browser sees for a folder that names none.
const standIn = "https://folder.invalid"

func withStandIn(url string) string {
	if strings.HasPrefix(url, "/") {
		return standIn + url
	}
	return url
}

func withoutStandIn(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, standIn+"/", "/"), standIn, "/")
}

// Outdated lists the loads on which a verdict now differs from the one that the page was rendered under.
func (t *Trace) Outdated(allows func(url string) site.Answer) (changed []Load) {
	for _, load := range t.Loads {
		wasBlocked := load.Lack == diag.NeedsBlocked
		if load.Lack == diag.None && allows(load.URL) == site.No || wasBlocked && allows(load.URL) == site.Yes {
			changed = append(changed, load)
		}
	}
	return changed
}
