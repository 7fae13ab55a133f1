package site

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"robotscope/fetch"
	"robotscope/internal/fixture"
	"robotscope/robots"
)

const blockA = "User-agent: *\nDisallow: /a\n"

func redirects(n int) fixture.Files {
	files := fixture.Files{"/robots.txt": "!301 /1", fmt.Sprint("/", n): blockA}
	for i := 1; i < n; i++ {
		files[fmt.Sprint("/", i)] = fmt.Sprint("!302 /", i+1)
	}
	return files
}

func TestEachOutcomeOfTheRequestForRobots(t *testing.T) {
	for name, c := range map[string]struct {
		files          fixture.Files
		verdict, doubt string
	}{
		"200":       {fixture.Files{"/robots.txt": blockA}, "blocked line 2", ""},
		"404":       {nil, "allowed no robots.txt", ""},
		"403":       {fixture.Files{"/robots.txt": "!403\n" + blockA}, "allowed no robots.txt", "firewall"},
		"429":       {fixture.Files{"/robots.txt": "!429"}, "blocked robots.txt unreachable", ""},
		"503":       {fixture.Files{"/robots.txt": "!503\n<h1>Busy</h1>"}, "blocked robots.txt unreachable", ""},
		"five hops": {redirects(5), "blocked line 2", ""},
		"six hops":  {redirects(6), "allowed no robots.txt", ""},
		"a loop":    {fixture.Files{"/robots.txt": "!301 /robots.txt"}, "allowed no robots.txt", ""},
		"too large": {fixture.Files{"/robots.txt": blockA + strings.Repeat("#", MaxRobotsSize)}, "blocked line 2", "16 MiB"},
	} {
		server := fixture.Serve(t, c.files)
		s := open(t, server.URL, Options{})
		v := s.Judge(robots.NewAgent("Googlebot")).Rule(t.Context(), server.URL+"/a").Verdict
		expect(t, name, v.String()+" "+v.Cause(), c.verdict)
		if doubt := s.Robots.Doubt(); !strings.Contains(doubt, c.doubt) || (doubt == "") != (c.doubt == "") {
			t.Errorf("%s: the doubt is %q", name, doubt)
		}
	}
}

// cutOff sends half of what it announces.
func cutOff(w http.ResponseWriter, content string) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	_, _ = io.WriteString(w, content[:len(content)/2])
}

func TestHalfARobotsFileIsNeverTakenForTheWhole(t *testing.T) {
	server := fixture.Serve(t, nil)
	var failures atomic.Int32
	server.Handle("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		if failures.Add(-1) >= 0 {
			cutOff(w, blockA)
		} else {
			_, _ = io.WriteString(w, blockA)
		}
	})
	failures.Store(1)
	expect(t, "after a retry", open(t, server.URL, Options{}).Robots.File.String(), blockA)
	failures.Store(100)
	if _, err := tryOpen(t, server.URL, Options{}); err == nil {
		t.Error("a file that always breaks off should be an error")
	}
}

func TestASiteThatCannotBeReachedIsAnError(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	if _, err := tryOpen(t, server.URL, Options{}); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("got %v", err)
	}
}

func TestEachOriginHasItsOwnRules(t *testing.T) {
	other := fixture.Serve(t, fixture.Files{"/robots.txt": "User-agent: *\nDisallow: /b\n"})
	gone := httptest.NewServer(nil)
	gone.Close()
	server := fixture.Serve(t, fixture.Files{
		"/robots.txt":  blockA + "Sitemap: {origin}/sitemap.xml",
		"/sitemap.xml": fixture.URLSet("/a", "/b", other.URL+"/a", other.URL+"/b", gone.URL+"/a", "https://public.example/a"),
	})
	view := load(t, server.URL, Options{Header: http.Header{"X-Secret": {"1"}}})
	expect(t, "verdicts", listed(view), fmt.Sprintf("-/a /b %[1]s/a -%[1]s/b ?%s/a ?https://public.example/a", other.URL, gone.URL))
	expect(t, "requests to the other origin", strings.Join(other.Paths(), " "), "/robots.txt")
	expect(t, "the header there", other.Log()[0].Header.Get("X-Secret"), "")
	expect(t, "the header at home", server.Log()[0].Header.Get("X-Secret"), "1")
	expectMention(t, view.Doubts(), "no request to a public host")
}

func TestARedirectToTheWWWTwinUsesThatOriginsRules(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/sitemap.xml": fixture.URLSet("<loc>/a</loc>")})
	bare := strings.Replace(server.URL, "127.0.0.1", "shop.localhost", 1)
	www := strings.Replace(bare, "shop", "www.shop", 1)
	server.Handle("/robots.txt", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Host, "www.") {
			_, _ = io.WriteString(w, blockA)
		} else {
			http.Redirect(w, r, www+"/robots.txt", http.StatusMovedPermanently)
		}
	})
	view := load(t, bare, Options{})
	expect(t, "URLs", listed(view), "-"+www+"/a")
	expect(t, "the bare host", view.Judge.Rule(t.Context(), bare+"/a").Verdict.Allowed(), No)
	expectMention(t, view.Site.Notes(), "redirects to "+www)
}

func TestWhichRedirectsMoveTheSite(t *testing.T) {
	s := &Site{Source: Source{Origin: "http://a.example"}}
	for final, want := range map[string]string{
		"https://www.a.example/robots.txt": "https://www.a.example", "https://a.example/robots.txt": "https://a.example",
		"https://www.a.example/": "http://a.example", "https://cdn.a.example/robots.txt": "http://a.example",
	} {
		s.origins, s.notes = origins{}, nil
		s.origins.init(s.Source)
		s.Served = &Robots{Redirects: []fetch.Hop{{To: final}}}
		s.followTwin()
		expect(t, final, s.Origin(), want)
		expect(t, "the screen says so", len(s.Notes()) == 1, want != s.Source.Origin)
	}
}

func TestABuildsProductionOriginIsMappedOntoIt(t *testing.T) {
	files := fixture.Files{
		"/robots.txt":  blockA + "Sitemap: https://prod.example/index.xml",
		"/index.xml":   fixture.Index("https://prod.example/pages.xml", "https://elsewhere.example/more.xml"),
		"/pages.xml":   fixture.URLSet("https://prod.example/a", "https://prod.example/b", "http://prod.example/b"),
		"/sitemap.xml": "never read",
	}
	for _, source := range []string{fixture.Folder(t, files), fixture.Serve(t, files).URL} {
		view := load(t, source, Options{})
		expect(t, source, listed(view), "-https://prod.example/a https://prod.example/b ?http://prod.example/b")
		expectMention(t, view.Site.Notes(), "https://prod.example is read from")
		expectMention(t, view.Missing(), "elsewhere.example")
	}
}

func TestTheOriginCanComeFromTheURLsOrTheUser(t *testing.T) {
	folder := fixture.Folder(t, fixture.Files{"/robots.txt": blockA, "/sitemap.xml": fixture.URLSet("https://prod.example/a")})
	expect(t, "from the URLs", listed(load(t, folder, Options{})), "-https://prod.example/a")

	folder = fixture.Folder(t, fixture.Files{"/sitemap.xml": fixture.URLSet("https://prod.example/docs/b"), "/b.html": fixture.HTML("")})
	view := load(t, folder, Options{Origin: "prod.example/docs/"})
	expect(t, "under a base path", view.Site.Inspect(t.Context(), view.URL(0)).Visit.Status, http.StatusOK)

	folder = fixture.Folder(t, fixture.Files{"/robots.txt": blockA, "/sitemap.xml": fixture.URLSet("<loc>/a</loc>", "<loc>None</loc>")})
	expect(t, "with none at all", listed(load(t, folder, Options{})), "-/a")
}

func TestAnOriginAmongSeveralOrWithABasePathOrNamedOnlyByCanonicals(t *testing.T) {
	files := fixture.Files{
		"/robots.txt":  blockA + "Sitemap: https://cdn.example/sitemap.xml\nSitemap: https://prod.example/sitemap.xml",
		"/sitemap.xml": fixture.URLSet("https://prod.example/a"),
	}
	for _, source := range []string{fixture.Folder(t, files), fixture.Serve(t, files).URL} {
		expect(t, source, listed(load(t, source, Options{})), "-https://prod.example/a")
	}
	for _, files := range []fixture.Files{
		{"/robots.txt": "Sitemap: https://prod.example/docs/map.xml", "/map.xml": fixture.URLSet("https://prod.example/docs/b"), "/b.html": fixture.HTML("")},
		{"/docs/b.html": fixture.HTML(`<link rel=canonical href=https://prod.example/docs/b>`)},
	} {
		view := load(t, fixture.Folder(t, files), Options{})
		url, _ := view.Site.Locate("/docs/b")
		expect(t, url, view.Judge.Chain(t.Context(), view.Site.Inspect(t.Context(), url)).Indexing.Reason, "")
	}
}

func TestADraftWithoutSitemapLinesIsTriedOnTheSitesURLs(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/robots.txt": "Sitemap: {origin}/s.xml", "/s.xml": fixture.URLSet("/a")})
	expect(t, "URLs", listed(load(t, server.URL, Options{Robots: fixture.File(t, "draft", blockA)})), "-/a")
}

func TestAFolderReadsNothingOutsideItself(t *testing.T) {
	outer := fixture.Folder(t, fixture.Files{
		"secret.xml":      fixture.URLSet("https://prod.example/secret"),
		"site/robots.txt": "Sitemap: https://prod.example/../secret.xml\nSitemap: https://prod.example/%2e%2e/secret.xml\nSitemap: https://prod.example/link.xml\nSitemap: file:///etc/hosts",
	})
	if err := os.Symlink("../secret.xml", filepath.Join(outer, "site", "link.xml")); err != nil {
		t.Skip(err)
	}
	expect(t, "URLs", listed(load(t, filepath.Join(outer, "site"), Options{})), "")
}

func TestLoneFilesAndDrafts(t *testing.T) {
	rules := fixture.File(t, "robots.txt", blockA+"Sitemap: https://a.example/s.xml")
	urls := fixture.File(t, "s.xml", fixture.URLSet("https://a.example/a", "https://a.example/b"))

	view := load(t, rules, Options{URLLists: []string{fixture.File(t, "list", "https://x.example/a\n/b\nhttps://y.example/a")}})
	expect(t, "a lone robots.txt judges any origin", listed(view), "-https://x.example/a /b -https://y.example/a")
	expect(t, "and misses nothing", len(view.Missing()), 0)
	expect(t, "a lone sitemap", listed(load(t, urls, Options{})), "?https://a.example/a ?https://a.example/b")
	expect(t, "with a draft", listed(load(t, urls, Options{Robots: rules})), "-https://a.example/a https://a.example/b")
	expect(t, "the other way round", listed(load(t, rules, Options{Sitemaps: []string{urls}})), "-https://a.example/a https://a.example/b")
}

func TestAFileThatCrawlersMisreadIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"\xFF\xFEU\x00s\x00": "UTF-16", "<!DOCTYPE html><p>Hi": "an HTML page", `{"error": 1}`: "JSON", "User-agent: *\nDisallow：/": "line 2, which has a full-width colon",
	} {
		expectMention(t, open(t, fixture.File(t, "robots.txt", content), Options{}).Robots.Warnings(), want)
	}
}
