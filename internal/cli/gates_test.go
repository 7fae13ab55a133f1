package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
)

// tenPages is a sound site with /, /z and /old/1 to /old/8. Change may alter the head and the links of each.
func tenPages(t *testing.T, change func(path string) (head string, links []string), more ...fixture.Files) string {
	paths := []string{"/", "/z"}
	for n := range 8 {
		paths = append(paths, fmt.Sprint("/old/", n+1))
	}
	files := listedSite(strings.Join(paths, " "), nil)
	for _, path := range paths {
		head, links := change(path)
		files[path] = fixture.Article(path, head+"<meta name=description content=About>", append(links, paths...)...)
	}
	for _, others := range more {
		maps.Copy(files, others)
	}
	return fixture.Serve(t, files).URL
}

func sound(string) (string, []string) { return "", nil }

// brokenOn links the pages whose paths have a prefix to /gone.
func brokenOn(prefix string) func(string) (string, []string) {
	return func(path string) (string, []string) {
		if strings.HasPrefix(path, prefix) {
			return "", []string{"/gone"}
		}
		return "", nil
	}
}

func accepting(t *testing.T, check, url string) string {
	return fixture.File(t, "a.toml", fmt.Sprintf("[[accept]]\ncheck = %q\nurl = %q\nreason = 'Known'", check, url))
}

func TestAFindingThatGrowsMoreSevereIsNew(t *testing.T) {
	mild, severe := tenPages(t, brokenOn("/z")), tenPages(t, brokenOn("/"))
	baseline := filepath.Join(t.TempDir(), "mild.rscope")
	run(t.Context(), "audit", mild, "--crawl", "--save", baseline).expect(t, exitDone)
	run(t.Context(), "audit", severe, "--crawl", "--baseline", baseline, "--each-url").
		expect(t, exitNegative, "1 new since", "\tnew\t")
	run(t.Context(), "compare", mild, severe, "--crawl").expect(t, exitNegative, "warning\terror", "!finding-fixed")
	run(t.Context(), "compare", severe, mild, "--crawl").expect(t, exitDone, "!finding-")
}

func TestAFindingHasNotGrownIfTheBaselineMissedThePages(t *testing.T) {
	site, baseline := tenPages(t, brokenOn("/")), filepath.Join(t.TempDir(), "part.rscope")
	failing := fixture.Files{}
	for n := range 8 {
		failing[fmt.Sprint("/old/", n+1)] = "!503"
	}
	run(t.Context(), "audit", tenPages(t, brokenOn("/"), failing), "--crawl", "--save", baseline)
	run(t.Context(), "audit", site, "--crawl", "--baseline", baseline).expect(t, exitIncomplete, "0 new since")
}

func TestEachReportNamesWhatWasLeftOut(t *testing.T) {
	site := tenPages(t, brokenOn("/z"))
	list := fixture.File(t, "sites.txt", site)
	for _, source := range [][]string{{"audit", site}, {"audit", "--sites", list}, {"compare", site, site}} {
		for _, format := range []string{"markdown", "html", "csv"} {
			got := run(t.Context(), append(source, "--crawl", "--ignore=link-broken", "--exclude=/cart/", "--format", format)...)
			told := got.stdout
			if format == "csv" {
				told = got.stderr
			}
			expectAllIn(t, told, "--ignore", "link-broken", "--exclude", "/cart/")
		}
	}
}

func TestAcceptedURLsDecideNeitherSeverityNorCost(t *testing.T) {
	audit := func(site, check, url string) result {
		return run(t.Context(), "audit", site, "--crawl", "--format=markdown", "--config", accepting(t, check, url))
	}
	copies := tenPages(t, func(path string) (string, []string) {
		if path == "/" {
			return "", nil
		}
		return "<link rel=canonical href=/main>", nil
	}, fixture.Files{"/main": fixture.Article("Main", "")})
	audit(copies, "page-canonical", "/old/").expect(t, exitDone, "warning — page-canonical — 1 page\n")

	links := tenPages(t, func(path string) (string, []string) { return "", []string{path + "-gone"} })
	audit(links, "link-broken", "/old/").expect(t, exitDone, "2 pages link to 2 broken URLs", "link-broken — 2 pages")

	styles := tenPages(t, func(path string) (string, []string) {
		return "<link rel=stylesheet href=" + path + ".css>", nil
	})
	audit(styles, "asset-broken", "/old/").expect(t, exitDone, "asset-broken — 2 pages")
}

func TestAcceptedFindingsTakeNoPlaceFromOpenOnes(t *testing.T) {
	robotsTxt, paths := "User-agent: *\n", []string{"/"}
	for n := range 30 {
		path := fmt.Sprintf("/old/%d/", n)
		if n > 27 {
			path = fmt.Sprintf("/new/%d/", n)
		}
		robotsTxt, paths = robotsTxt+"Disallow: "+path+"\n", append(paths, path)
	}
	site := fixture.Serve(t, listedSite(strings.Join(paths, " "), fixture.Files{"/robots.txt": robotsTxt + namesSitemap}))
	run(t.Context(), "audit", site.URL, "--config", accepting(t, "url-blocked", "/old/")).
		expect(t, exitNegative, "28 accepted findings", "!more of this kind")
}

func TestOnlyAnAcceptanceThatWasExaminedCanBeRemoved(t *testing.T) {
	plain := tenPages(t, sound)
	hidden := tenPages(t, func(string) (string, []string) { return "<meta name=robots content=noindex>", nil })
	blocked := tenPages(t, sound, fixture.Files{"/robots.txt": "User-agent: *\nDisallow: /old/3" + namesSitemap})
	for _, c := range []struct {
		site, flags, check, url string
		isNamed                 bool
	}{
		{plain, "--crawl", "title-missing", "/old/", true},
		{plain, "--crawl", "title-missing", "/deleted/", true},
		{plain, "--check", "title-missing", "/unlisted/", false},
		{plain, "--check", "url-blocked", "/old/", true},
		{plain, "--crawl --exclude /old/3", "title-missing", "/old/", false},
		{plain, "--crawl --exclude /old/3", "title-missing", "", false},
		{plain, "--crawl --exclude /old/3", "line-typo", "", true},
		{blocked, "--crawl", "title-missing", "/old/", false},
		{blocked, "--crawl", "title-missing", "", true},
		{hidden, "--crawl", "page-noindex", "/old/", false},
	} {
		args := append(strings.Fields("audit "+c.flags), c.site, "--config", accepting(t, c.check, c.url))
		if got := run(t.Context(), args...); strings.Contains(got.stderr, "can be removed") != c.isNamed {
			t.Errorf("%+v: got %s", c, got.stderr)
		}
	}
}

func TestEveryAuditObeysTheSettings(t *testing.T) {
	inRepository(t, "ignore = ['line-typo']\n[[accept]]\ncheck = 'url-blocked'\nurl = '/a'\nreason = 'Known'")
	draft := fixture.File(t, "robots.txt",
		"User-agent: *\nDisallow: /a\nDisalow: /b\nSitemap: https://shop.example/sitemap.xml")
	run(t.Context(), "./dist", "--robots", draft).
		expect(t, exitDone, "1 accepted finding", "--ignore: line-typo", "!is a typo")
	run(t.Context(), "urls", "./dist", "--robots", draft, "--filter", "finding:url-blocked").
		expect(t, exitDone, "example/b", "!example/a")
	run(t.Context(), "--sites", fixture.File(t, "sites.txt", "./dist")).
		expect(t, exitDone, "--ignore: line-typo", "audit --crawl")
}

func TestAnnotationsOfExpectationsSayWhatWasNotSeenAndWhere(t *testing.T) {
	expect := fixture.File(t, "robots.expect", "allow Googlebot /a")
	walled, file := fixture.Serve(t, fixture.Files{"/robots.txt": "!403"}).URL, filepath.Join(t.TempDir(), "out")
	const incomplete = "::warning title=The result is incomplete::"
	run(t.Context(), "test", walled, "--expect", expect, "--format=github").expect(t, exitIncomplete, incomplete)
	run(t.Context(), "test", walled, "--expect", expect, "--format=github", "-o", file)
	expectAllIn(t, contentOf(t, file), incomplete)

	t.Chdir(fixture.Folder(t, fixture.Files{"shop/robots.txt": "User-agent: *\nDisallow: /a", "sites.txt": "./shop"}))
	run(t.Context(), "test", "--sites", "sites.txt", "--expect", expect, "--format=github").
		expect(t, exitNegative, "title=./shop%3A An expectation is missed")
}

func TestASitesTextIsNoWorkflowCommandOnStandardError(t *testing.T) {
	site := fixture.Serve(t, listedSite("/", fixture.Files{"/sitemap.xml": "!302 ftp://localhost/##[error]boom"}))
	got := run(t.Context(), "audit", site.URL, "--format=markdown")
	if strings.Contains(got.stderr, "##[") || !strings.Contains(got.stderr, "boom") {
		t.Errorf("got %s", got.stderr)
	}
}

func TestMarkdownPutsAnUnknownSiteBeforeACleanOne(t *testing.T) {
	clean := tenPages(t, sound)
	got := run(t.Context(), "audit", "--sites", fixture.File(t, "sites.txt", clean+"\n./missing"), "--format=markdown")
	if strings.LastIndex(got.stdout, "./missing") > strings.LastIndex(got.stdout, clean) {
		t.Errorf("got %s", got.stdout)
	}
}
