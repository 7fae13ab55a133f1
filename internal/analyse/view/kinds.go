package view

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/action"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/sitemap"
)

// This file recognises the kinds of page. Checks, filters and reports ask here, and know no product.

// TypeOf says what a visit brought. The visit may be nil. A redirect or an error has no type.
func TypeOf(url string, visit *crawl.Visit) page.Type {
	switch {
	case visit == nil || visit.Outcome != crawl.Answered || visit.Status/100 != 2:
		return page.UnknownType
	case visit.Type != page.UnknownType:
		return visit.Type
	case visit.HTML:
		return page.WebPage
	}
	// An older saved site says only that it is not HTML.
	name, query := urltext.CutQuery(strings.ToLower(urltext.Rest(url)))
	switch {
	case feedURL(name + query):
		return page.FeedFile
	case path.Ext(name) == ".pdf":
		return page.Document
	default:
		return page.UnknownType
	}
}

// Type says what the URL answers with, if that is known.
func (p *Page) Type() page.Type { return TypeOf(p.Path, p.Visit()) }

// isShell reports whether a page has no content until scripts run.
func isShell(v *View, visit *crawl.Visit) bool {
	if visit.Type != page.UnknownType || !visit.HTML {
		return visit.Shell
	}
	// An older saved site holds the words, the links and the assets of a page.
	has := func(kind page.AssetKind) bool {
		return slices.ContainsFunc(visit.Assets, func(at uint32) bool { return v.Crawl.Assets.Value(at) == kind })
	}
	return visit.Words == 0 && len(visit.Links) == 0 && has(page.Script) && !has(page.Image)
}

// hidesContent reports whether only scripts can show if the page is indexable, and what it links to.
func (p *Page) hidesContent() bool {
	return p.Visit() != nil && isShell(p.view, p.Visit()) && p.Indexing().Reason == Shell
}

// isErrorPage reports whether a page answers 200 with what the site shows for a missing page.
func isErrorPage(v *View, url string, visit *crawl.Visit) bool {
	const mostWords = 500 // with the menus
	if visit.Status != http.StatusOK || visit.Target() != "" {
		return false
	}
	saysSo := visit.Words <= mostWords && page.IsErrorTitle(visit.Title)
	return (saysSo || repeatsMadeUp(v, url, visit)) && v.Address.IsOwn(url) && !isHomePage(v, url)
}

// repeatsMadeUp reports whether a page is the one that a made-up path gave. A shell is the same for real pages too.
func repeatsMadeUp(v *View, url string, visit *crawl.Visit) bool {
	madeUp := &v.Crawl.MadeUp
	if !madeUp.Gave(&visit.Facts) || isShell(v, visit) {
		return false
	}
	if madeUp.FinalStatus == http.StatusOK {
		return madeUp.Target == "" || !v.Address.SameURL(madeUp.Target, url)
	}
	// A script application may give one frame for its real pages, and for missing ones with 404.
	home := homeRoute(v).Visit
	return home == nil || home.Hash != madeUp.Hash && !madeUp.Gave(&home.Facts)
}

func homeRoute(v *View) Route { return RouteOf(v, v.Address.Home(), v.visitTo(v.Address.Home())) }

func isHomePage(v *View, url string) bool {
	return urltext.VariantKey(urltext.Rest(url)) == urltext.VariantKey(v.Address.Base+"/") ||
		v.Address.SameURL(homeRoute(v).Final, url)
}

// urlPattern reports whether a path with its query has one of some forms.
type urlPattern func(path string) bool

// anyOf takes forms in lower case and without escapes. Each is tried alone, which is far faster than one expression.
func anyOf(forms ...string) urlPattern {
	compiled := sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, form := range forms {
			all = append(all, regexp.MustCompile(form))
		}
		return all
	})
	return func(path string) bool {
		path = strings.ToLower(urltext.Unescape(path))
		return slices.ContainsFunc(compiled(), func(form *regexp.Regexp) bool { return form.MatchString(path) })
	}
}

var (
	feedURL      = anyOf(`[/.](feed|rss2?|atom)(\.xml|\.php|/)?($|\?)`, `[?&]feed=`)
	numberedPath = anyOf(
		`/(page|pages?-|paged|seite|pagina|página|strona|comment-page)[-_/:]?\d{1,4}(/|\.html?|/index\.html?)?($|\?)`,
		`/index[-_]?\d{1,3}\.html?$`,
	)
	toolPath = anyOf(
		// Pages for accounts, shopping and searching, at the top of the site or of one of its parts.
		`^(/[^/?]+)?/(wp-|my-?|user_)?(log-?in|log-?out|sign[-_]?(in|up|out)|register|accounts?|admin|administrator|`+
			`cart|basket|checkout|wishlist|search|(forgot|lost|reset)?[-_]?password([-_]reset)?)(\.\w+)?/?($|\?)`,
		`^/(wp-admin|admin|administrator|accounts?|my-account|checkout|search)/`,
		// The special pages of wikis, and the views of a repository.
		`[/=](special|spezial|spécial|especial|speciale|speciaal|specjalna|служебная|特殊|特別|특수):`,
		`^/[^?]+/(_history|_edit)/?($|\?)`, `^/[^/?]+/[^?]+/(blame|commits?|compare|raw)/`,
	)
	// An article may have these names too, so they count only with a noindex.
	doubtfulToolURL = anyOf(
		`/[-_+]?(edit|history|revisions?|versions?|diff|changes|log|source|raw|print|export|info|backlinks|talk|` +
			`reply|quote|new|users?|profile|members?|memberlist|posting|login|search|compare|preview|settings|blame|` +
			`annotate|commits?|changeset|sort|order|filter|share|report|attachment)(\.\w+)?($|[/?])`,
	)
	archiveURL = anyOf(`/(tags?|categor(y|ies)|topics?|labels?|authors?|archives?)/`, `/(19|20)\d\d(/\d\d?){0,2}/?$`)
)

func numberedURL(path string) bool { return action.HasPageNumber(path) || numberedPath(path) }

func (p *Page) matches(pattern urlPattern) bool {
	return pattern(strings.TrimPrefix(p.Path, p.view.Address.Base))
}

// IsToolPath reports whether a path alone, below the top of its site, shows that it is a tool page's.
func IsToolPath(path string) bool { return action.ChoosesTool(path) || toolPath(path) }

// IsTool reports whether the page is for doing something, such as editing, logging in or searching, and is not
// content. What is listed for crawlers is content, whatever its URL looks like.
func (p *Page) IsTool() bool {
	isForVisitors := p.Sitemap() != nil && p.Sitemap().Format == sitemap.HTML
	if p.IsListed() && !isForVisitors {
		return false
	}
	return p.matches(IsToolPath) || p.matches(doubtfulToolURL) && p.Indexing().Policy.NoIndex
}

// IsArchive reports whether the page only gathers others by a tag, an author or a date, and is not listed.
func (p *Page) IsArchive() bool { return !p.IsListed() && p.matches(archiveURL) }

// IsViewOfAnother reports whether the page lies below an indexable one other than the home page or a section's
// front page, as the many views do that applications offer of an article, a file or a topic.
func (p *Page) IsViewOfAnother() bool {
	const sectionDepth = 1
	above := strings.TrimSuffix(p.Path, "/")
	for strings.Count(strings.TrimPrefix(above, p.view.Address.Base), "/") > sectionDepth+1 {
		above = path.Dir(above)
		for _, url := range []string{p.Prefix + above, p.Prefix + above + "/"} {
			if other, isKnown := p.view.Lookup(url); isKnown && other.Indexing().Reason == Indexable {
				return true
			}
		}
	}
	return false
}
