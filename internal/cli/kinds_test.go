package cli

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
)

const noIndexTag = `<meta name="robots" content="noindex">`

// article writes a page with a title, some text and links.
func article(title, head string, links ...string) string {
	body := "<p>All about " + title + ".</p>"
	for _, link := range links {
		body += fmt.Sprintf(`<a href="%s">more</a>`, link)
	}
	return "<!doctype html><html><head><title>" + title + "</title>" + head + "</head><body>" + body + "</body></html>"
}

// serveWithSitemap serves a site whose robots.txt names a sitemap with some paths.
func serveWithSitemap(t *testing.T, files fixture.Files, paths ...string) *fixture.Server {
	all := fixture.Files{
		"/robots.txt": "User-agent: *\nDisallow:\nSitemap: {origin}/sitemap.xml\n", "/sitemap.xml": fixture.URLSet(paths...),
	}
	maps.Copy(all, files)
	return fixture.Serve(t, all)
}

func answerAll(server *fixture.Server, content string) string {
	server.Handle("*", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) })
	return server.URL
}

func TestAnEmptyShellIsUnknown(t *testing.T) {
	t.Parallel()
	rules := fixture.Files{"/robots.txt": "User-agent: CCBot\nDisallow: /\nSitemap: {origin}/sitemap.xml\n"}
	url := answerAll(serveWithSitemap(t, rules, "/", "/a", "/b"),
		`<!doctype html><title>Shop</title><div id="root">Loading…</div><script src="/app.js"></script>`)
	run(t.Context(), "audit", url, "--crawl").expect(t, exitIncomplete, "page-shell\twarning\t3 pages", "GPTBot",
		"!CCBot, ", "!, CCBot", "!soft-404\t", "!page-duplicate\t", "!page-orphan\t")
	run(t.Context(), "urls", url, "--check", "--format", "jsonl").
		expect(t, exitIncomplete, `"indexable":null`, `!"indexable":true`, `!"indexable":false`)
	run(t.Context(), "page", url+"/a", "-a", "GPTBot").
		expect(t, exitNegative, "GPTBot runs no JavaScript", "not indexable: it is an empty shell")
	run(t.Context(), "page", url+"/a").expect(t, exitIncomplete, "unknown until scripts run", "--render")
	run(t.Context(), url).expect(t, exitIncomplete, "AI crawlers get an empty page")
	run(t.Context(), "audit", url, "--render", "--browser", "no-such-browser").expect(t, exitFailed, "--browser")
	run(t.Context(), "test", url, "--expect", fixture.File(t, "e.txt", "indexable Googlebot /a\n")).
		expect(t, exitIncomplete, "only scripts")

	const notice = `<!doctype html><p>Closed today.</p><script src="/a.js"></script>`
	short := serveWithSitemap(t, fixture.Files{"/": notice}, "/")
	run(t.Context(), "audit", short.URL, "--crawl").expect(t, exitDone, "!page-shell\t")
}

func TestPagesThatAreNoindexOnPurposeDoNotCondemnTheSite(t *testing.T) {
	t.Parallel()
	hidden := []string{
		"/wiki/Special:RecentChanges", "/wiki/Spezial:Suche", "/wiki/Tea/edit", "/wiki/Tea/history", "/user/login",
		"/w?title=Tea&action=edit", "/tag/green/", "/page/2/",
	}
	files := fixture.Files{"/": article("Home", "", append(hidden, "/wiki/Tea", "/wiki/Cup")...)}
	for _, path := range hidden {
		files[path] = article(path, noIndexTag)
	}
	files["/wiki/Tea"], files["/wiki/Cup"] = article("Tea", ""), article("Cup", "")
	run(t.Context(), "audit", fixture.Serve(t, files).URL, "--crawl").expect(t, exitDone, "!site-noindex\t")

	files["/wiki/Tea"], files["/wiki/Cup"] = article("Tea", noIndexTag), article("Cup", noIndexTag)
	run(t.Context(), "audit", fixture.Serve(t, files).URL, "--crawl").
		expect(t, exitNegative, "site-noindex\terror\t2 of 3 fetched pages", "!Special:")
}

func TestOnlyTheListOfAnHTMLSitemapIsListed(t *testing.T) {
	t.Parallel()
	const list = `<ul><li><a href="/tea">Tea</a><li><a href="/cup">Cup</a></ul>`
	for _, body := range []string{
		`<div><a href="/enter" rel="nofollow">Log in</a></div>` + list,
		`<header><a href="/enter">Log in</a></header>` + list + `<footer><a href="/enter">Log in</a></footer>`,
		`<div><a href="/enter">Log in</a></div><main><nav>` + list + `</nav></main>`,
		`<nav><a href="/enter">Log in</a></nav><nav class="sitemap">` + list + `</nav>`,
		`<div id="header"><a href="/enter">Log in</a></div><nav>` + list + `</nav>`,
	} {
		url := fixture.Serve(t, fixture.Files{
			"/": article("Home", "", "/tea", "/cup"), "/sitemap.html": "<!doctype html><title>Map</title>" + body,
			"/tea": article("Tea", ""), "/cup": article("Cup", ""), "/enter": article("Log in", noIndexTag),
		}).URL
		run(t.Context(), "urls", url).expect(t, exitDone, "/tea\t", "/cup\t", "!/enter")
		run(t.Context(), "audit", url, "--check").expect(t, exitDone, "!page-noindex\t")
	}
}

func TestFeedsAndFilesAreNotPages(t *testing.T) {
	t.Parallel()
	const feedLink = `<link rel="alternate" type="application/rss+xml" href="/feed/">`
	url := serveWithSitemap(t, fixture.Files{
		"/":          article("Home", feedLink, "/news.xml", "/terms.pdf", "/all.zip"),
		"/feed/":     "!Content-Type: application/rss+xml\n<rss version=\"2.0\"><channel></channel></rss>",
		"/news.xml":  "!Content-Type: text/xml\n<?xml version=\"1.0\"?><feed xmlns=\"http://www.w3.org/2005/Atom\"></feed>",
		"/terms.pdf": "!Content-Type: application/pdf\n%PDF-1.7", "/all.zip": "!Content-Type: application/zip\nPK",
	}, "/").URL
	run(t.Context(), "urls", url, "--crawl", "--filter", "is:indexable").
		expect(t, exitDone, "\tpage\t", "\tdocument\t", "!/feed/", "!/news.xml", "!/all.zip")
	run(t.Context(), "urls", url, "--crawl", "--filter", "type:feed").
		expect(t, exitDone, "/feed/", "/news.xml", "it is a feed, not a page", "!/all.zip")
	run(t.Context(), "urls", url, "--crawl", "--format", "sitemap").
		expect(t, exitDone, "/terms.pdf", "!/feed/", "!/news.xml", "!/all.zip")
	run(t.Context(), "page", url+"/feed/", "--format", "jsonl").expect(t, exitNegative, `"type":"feed"`)
	run(t.Context(), "page", url+"/all.zip", "--format", "jsonl").expect(t, exitNegative, `"type":"other"`)
	run(t.Context(), "audit", url, "--crawl", "--format", "html").
		expect(t, exitDone, "3 feeds or files not counted", "All 2 known pages")
}

func TestNumberedPagesAndToolsNeedNoSitemap(t *testing.T) {
	t.Parallel()
	paths := []string{"/page/2/", "/blog?page=3", "/index2.html", "/login?next=/a", "/login?next=/b", "/tea/7"}
	files := fixture.Files{
		"/":        article("Home", "", append(paths, "/news/", "/admin/")...),
		"/news/":   article("News", "") + `<a href="/news/2/">Page 2</a>`,
		"/news/2/": article("Older news", ""), "/admin/": "!403",
	}
	for _, path := range paths {
		name, _, _ := strings.Cut(path, "?")
		files[path] = article(name, "")
	}
	run(t.Context(), "audit", serveWithSitemap(t, files, "/", "/news/").URL, "--crawl").
		expect(t, exitDone, "1 indexable page is in no sitemap", "/tea/7", "0 errors, 0 warnings, 2 notes")
}

func TestTheBlockedStylesOfANoindexPageDoNotMatter(t *testing.T) {
	t.Parallel()
	const style = `<link rel="stylesheet" href="/back/form.css">`
	for head, want := range map[string]string{noIndexTag: "!assets-blocked\t", "": "assets-blocked\t"} {
		url := fixture.Serve(t, fixture.Files{
			"/robots.txt": "User-agent: *\nDisallow: /back/\n",
			"/":           article("Home", "", "/enter"), "/enter": article("Log in", head+style),
		}).URL
		run(t.Context(), "audit", url, "--crawl").expect(t, exitDone, want)
	}
}

func TestAnExcludedAssetIsNoFinding(t *testing.T) {
	t.Parallel()
	url := fixture.Serve(t, fixture.Files{
		"/robots.txt": "User-agent: *\nDisallow: /back/\n",
		"/":           article("Home", `<link rel="stylesheet" href="/back/form.css">`),
	}).URL
	run(t.Context(), "audit", url, "--crawl").expect(t, exitDone, "assets-blocked\t")
	run(t.Context(), "audit", url, "--crawl", "--exclude", "/back/").expect(t, exitDone, "!assets-blocked\t")
}

func TestASoft404IsNotIndexable(t *testing.T) {
	t.Parallel()
	run(t.Context(), "page", "demo", "/winter-catalogue").expect(t, exitNegative, "soft 404")
	run(t.Context(), "urls", "demo", "--crawl", "--filter", "is:indexable").expect(t, exitIncomplete, "!/winter-catalogue")

	home := article("Tea shop", "", "/tea")
	url := answerAll(serveWithSitemap(t, fixture.Files{"/tea": article("Tea", "")}, "/", "/tea", "/gone"), home)
	run(t.Context(), "page", url+"/gone").expect(t, exitNegative, "soft 404")
	run(t.Context(), "page", url+"/").expect(t, exitDone)
	run(t.Context(), "test", url, "--expect", fixture.File(t, "e.txt", "indexable Googlebot /gone\n")).
		expect(t, exitNegative, "soft 404")
	for _, flag := range []string{"--check", "--crawl"} {
		run(t.Context(), "urls", url, flag, "--filter", "reason:soft-404").expect(t, exitDone, "/gone\t", "!/tea\t")
	}

	url = serveWithSitemap(t, fixture.Files{"/weg": article("Seite nicht gefunden | Tee", "")}, "/weg").URL
	run(t.Context(), "urls", url, "--check").expect(t, exitDone, "soft 404")
}

func TestCanonicalsOnAnotherDomainAreOneFinding(t *testing.T) {
	t.Parallel()
	build := func(origin string) string {
		files := fixture.Files{"/index.html": article("Home", "", "/a.html", "/b.html", "/c.html")}
		for _, path := range []string{"/a.html", "/b.html", "/c.html"} {
			files[path] = article(path, `<link rel="canonical" href="`+origin+path+`">`)
		}
		return fixture.Folder(t, files)
	}
	run(t.Context(), "audit", build("https://old.example"), "--crawl", "--origin", "https://new.example").
		expect(t, exitDone, "page-canonical\twarning\t3 pages name a canonical on another site, https://old.example")
	run(t.Context(), "audit", build("https://old.example/docs"), "--crawl").
		expect(t, exitDone, "page-canonical\tnote\t3 pages", "--origin")
	run(t.Context(), "audit", build("https://your-docusaurus-test-site.com"), "--crawl").
		expect(t, exitNegative, "3 pages name a canonical that is on a placeholder domain", "!is read from")

	listed := fixture.Folder(t, fixture.Files{
		"/index.html": article("Home", ""), "/robots.txt": "Sitemap: https://your-domain.com/sitemap.xml\n",
		"/sitemap.xml": fixture.URLSet("<loc>https://your-domain.com/</loc>"),
	})
	run(t.Context(), "audit", listed, "--crawl").expect(t, exitNegative, "which is a placeholder", "!is read from")
}

func TestAHomePageMayNameTheTopThatRedirectsToIt(t *testing.T) {
	t.Parallel()
	for redirect, code := range map[string]int{"!302 /start": exitDone, "!301 /start": exitNegative} {
		files := fixture.Files{"/": redirect, "/start": article("Start", `<link rel="canonical" href="/">`)}
		run(t.Context(), "audit", fixture.Serve(t, files).URL, "--crawl").expect(t, code)
	}
}

func TestAURLThatIsEscapedTwiceNamesTheCause(t *testing.T) {
	t.Parallel()
	url := serveWithSitemap(t, fixture.Files{
		"/":           article("Home", "", "/caf%C3%A9/", "/th%C3%83%C2%A9/", "/list?a=1&amp;amp;b=2"),
		"/caf%C3%A9/": article("Café", ""),
	}, "/", "/caf%25C3%25A9/").URL
	run(t.Context(), "audit", url, "--crawl").expect(t, exitNegative,
		"1 listed page answers 404 Not Found, probably because the URL is escaped twice", "it probably means /caf%C3%A9/",
		"converted to UTF-8 twice", "it probably means /thé/", "it probably means /list?a=1&b=2")
}
