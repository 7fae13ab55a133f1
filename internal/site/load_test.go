package site

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"robotscope/internal/corpus"
	"robotscope/internal/fixture"
	"robotscope/robots"
	"robotscope/sitemap"
)

func TestFindingAndReadingSitemaps(t *testing.T) {
	home := fixture.HTML("<title>Home</title>", "/about", "/info/site_map.php")
	for name, c := range map[string]struct {
		files fixture.Files
		want  string
	}{
		"every Sitemap line": {fixture.Files{
			"/robots.txt": "Sitemap: {origin}/m/one.xml\nSitemap: {origin}/m/two.xml\nSitemap: {origin}/m/one.xml",
			"/m/one.xml":  fixture.URLSet("/1"), "/m/two.xml": fixture.URLSet("/2", "/1"),
		}, "/1 /2"},
		"a relative line":    {fixture.Files{"/robots.txt": "Sitemap: /m.xml", "/m.xml": fixture.URLSet("/1")}, "/1"},
		"a usual location":   {fixture.Files{"/sitemap.xml": home, "/wp-sitemap.xml": fixture.URLSet("/1")}, "/1"},
		"after a dead line":  {fixture.Files{"/robots.txt": "Sitemap: {origin}/gone.xml", "/sitemap.xml": fixture.URLSet("/1")}, "/1"},
		"a relative loc":     {fixture.Files{"/sitemap.xml": fixture.URLSet("<loc>/guide/</loc>", "<loc>guide</loc>")}, "/guide/"},
		"one URL, many ways": {fixture.Files{"/sitemap.xml": fixture.URLSet("/%c3%a9", "/é", "/%C3%A9#top", "/É")}, "/%c3%a9 /É"},
		"gzip by content": {fixture.Files{
			"/sitemap.xml": fixture.Index("/a.xml.gz", "/b.xml"), "/a.xml.gz": fixture.URLSet("/1"), "/b.xml": fixture.Gzip(fixture.URLSet("<loc>/2</loc>")),
		}, "/1 /2"},
		"blank lines at a .php": {fixture.Files{"/robots.txt": "Sitemap: {origin}/map.php", "/map.php": "\n\n<?xml version=\"1.0\"?>" + fixture.URLSet("/1")}, "/1"},
		"an HTML sitemap": {fixture.Files{
			"/": home, "/sitemap.html": fixture.HTML(`<base href="/docs/">`, "a", "#top", "https://other.example/", "/b#c", "/b", "mailto:a@b"),
		}, "/docs/a /b"},
		"one that the home page links to": {fixture.Files{"/": home, "/info/site_map.php": fixture.HTML("", "/1")}, "/1"},
		"a redirect to the home page":     {fixture.Files{"/": fixture.HTML("", "/about"), "/sitemap.html": "!302 /"}, ""},
	} {
		expect(t, name, listed(load(t, fixture.Serve(t, c.files).URL, Options{})), c.want)
	}
}

func TestAHostThatAnswersEverythingWithItsHomePageHasNoSitemap(t *testing.T) {
	server := fixture.Serve(t, nil)
	server.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, fixture.HTML("<title>App: "+r.URL.Path+"</title>", "about", "/sitemap", "/de"+r.URL.Path))
	})
	view := load(t, server.URL, Options{})
	expect(t, "sitemaps", view.Sitemaps(), 0)
	expectMention(t, []string{view.WhyEmpty()}, "No sitemap is named")
}

func TestTheSameSitemapFromDiskAndOverHTTP(t *testing.T) {
	content := fixture.URLSet("https://a.example/1", "https://a.example/2")
	server := fixture.Serve(t, fixture.Files{"/s.xml": content, "/sitemap.xml": fixture.URLSet("/other")})
	fromDisk, overHTTP := load(t, fixture.File(t, "s.xml", content), Options{}), load(t, server.URL+"/s.xml", Options{})
	expect(t, "URLs", strings.ReplaceAll(listed(fromDisk), "?", ""), listed(overHTTP))
	expect(t, "count", overHTTP.Len, 2)
}

func TestIndexesThatLoopAreReadOnce(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{
		"/robots.txt": "Sitemap: {origin}/i.xml", "/i.xml": fixture.Index("/i.xml", "/p.xml", "/p.xml", "/moved.xml"),
		"/p.xml": fixture.URLSet("/1"), "/moved.xml": "!301 /i.xml",
	})
	view := load(t, server.URL, Options{})
	var states []State
	for _, i := range view.SitemapTree() {
		states = append(states, view.Sitemap(i).State)
	}
	expect(t, "URLs", listed(view), "/1")
	expect(t, "states", slices.Equal(states, []State{Read, Looped, Read, Looped}), true)
	expect(t, "requests for p.xml", strings.Count(strings.Join(server.Paths(), " "), "/p.xml"), 1)
	expect(t, "missing", len(view.Missing()), 0)
}

func TestLimitsKeepWhatWasReadAndAreNamed(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/robots.txt": "Sitemap: {origin}/0.xml"})
	server.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimSuffix(r.URL.Path[1:], ".xml")
		content := fixture.URLSet("/" + name)
		if depth, err := strconv.Atoi(name); err == nil {
			content = fixture.Index(fmt.Sprintf("/%d.xml", depth+1), fmt.Sprintf("/p%d.xml", depth))
		}
		_, _ = io.WriteString(w, strings.ReplaceAll(content, "{origin}", server.URL))
	})
	view := load(t, server.URL, Options{})
	expect(t, "URLs of an endless chain of indexes", view.Len, MaxIndexDepth)
	expectMention(t, view.Missing(), "8 indexes deep")

	server.Handle("/0.xml", func(w http.ResponseWriter, _ *http.Request) {
		for n := 0; ; n++ {
			if _, err := fmt.Fprintf(w, "%s/%d\n", server.URL, n); err != nil {
				return
			}
		}
	})
	view = load(t, server.URL, Options{MaxURLs: 5000})
	expect(t, "URLs of an endless file", view.Len, 5000)
	expectMention(t, view.Missing(), "5,000 URLs (--max-urls)")
}

func TestAChildThatFailsCostsOnlyItself(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{
		"/sitemap.xml": fixture.Index("/stalls.xml", "/gone.xml", "/page.xml", "/broken.xml", "/flaky.xml", "/good.xml"),
		"/page.xml":    fixture.HTML("", "/no"), "/broken.xml": strings.TrimSuffix(fixture.URLSet("/before", "/lost"), "st</loc></url>\n</urlset>\n"),
		"/good.xml": fixture.URLSet("/good"),
	})
	server.Handle("/stalls.xml", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	var calls atomic.Int32
	server.Handle("/flaky.xml", func(w http.ResponseWriter, _ *http.Request) {
		content := fixture.URLSet(server.URL+"/f1", server.URL+"/f2", "<loc>"+server.URL+"/f3</loc>"+strings.Repeat(" ", 400))
		if calls.Add(1) == 1 {
			cutOff(w, content)
		} else {
			_, _ = io.WriteString(w, content)
		}
	})
	view := load(t, server.URL, Options{Timeout: 1500 * time.Millisecond})
	expect(t, "URLs", listed(view), "/before /f1 /f2 /f3 /good")
	expect(t, "repeats after the retry", len(view.Repeats), 0)
	for _, name := range []string{"stalls.xml", "gone.xml: it answers 404", "page.xml: it is an HTML page", "broken.xml"} {
		expectMention(t, view.Missing(), name)
	}
}

func TestWithPatiencePagesDoNotWaitForASilentFile(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/sitemap.xml": fixture.Index("/stalls.xml", "/good.xml"), "/good.xml": fixture.URLSet("/good")})
	server.Handle("/stalls.xml", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s := open(t, server.URL, Options{Patience: 10 * time.Millisecond, Timeout: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for snapshot, changed := s.Watch(); snapshot.Len == 0; snapshot, changed = s.Watch() {
			<-changed
		}
		cancel()
	}()
	s.Load(ctx)
	view := viewOf(t, s)
	expect(t, "URLs", listed(view), "/good")
	expectMention(t, view.Missing(), "interrupted")
}

func TestALargeSiteGivesItsKnownCountsInAStableOrder(t *testing.T) {
	files, blocked := fixture.Shop{Origin: "{origin}", Seed: 7, URLs: 30_000, ShardSize: 1500, Rich: true}.Files()
	server := fixture.Serve(t, files)
	parallel, serial := load(t, server.URL, Options{Concurrency: 3}), load(t, server.URL, Options{Concurrency: 1})
	expect(t, "tally", parallel.Tally, Tally{Allowed: 30_000 - blocked, Blocked: blocked})
	expect(t, "the same order", listed(parallel) == listed(serial), true)
	if server.Peak() > 3 {
		t.Errorf("%d requests at once", server.Peak())
	}
	for p := range parallel.Pages() {
		row, _ := parallel.Site.Find(p.URL())
		if extras := slices.Collect(p.Extras()); row != p.Row || len(extras) != 2 || len(p.LastMod()) != 25 {
			t.Fatalf("%s: found at %d, not %d, with %v and %q", p.URL(), row, p.Row, extras, p.LastMod())
		}
	}
}

func TestReadingOnceGivesTheSameURLs(t *testing.T) {
	r, other := rand.New(rand.NewPCG(1, 1)), fixture.Serve(t, nil)
	files := fixture.Files{"/sitemap.xml": fixture.Index("/1.xml", "/2.xml", "/3.xml")}
	for _, name := range []string{"/1.xml", "/2.xml", "/3.xml"} {
		urls := make([]string, 4000)
		for i := range urls {
			urls[i] = fmt.Sprint([]string{"{origin}", other.URL}[r.IntN(2)], []string{"/é", "/%c3%a9", "/e"}[r.IntN(3)], r.IntN(2000))
		}
		files[name] = fixture.URLSet(urls...)
	}
	server := fixture.Serve(t, files)
	s := open(t, server.URL, Options{ReadOnce: true})
	go s.Load(t.Context())
	var streamed []string
	for batch := range s.Judge(robots.NewAgent("x")).Stream(t.Context(), Filter{}) {
		for p := range batch {
			streamed = append(streamed, strings.TrimPrefix(p.URL(), server.URL))
		}
	}
	expect(t, "the same URLs", strings.Join(streamed, " ") == listed(load(t, server.URL, Options{})), true)
	expect(t, "text left", s.Snapshot().chunks[0].text, "")
}

func TestWhatIsListedWithAPageReadsBackExactly(t *testing.T) {
	dates := []string{"2024-05-06", "2024-05-06T07:08+01:00", "soon", "2024", "2024-05-06T07:08:09.123Z", ""}
	var entries []string
	for i, date := range dates {
		entry := fmt.Sprintf(`<loc>https://u:pw@a.example/%d</loc><lastmod>%s</lastmod><image:image><image:loc>https://cdn.example/%[1]d.png</image:loc></image:image>`, i, date)
		entries = append(entries, entry, entry, entry) // so many repeats that the chunk is compacted
	}
	view := load(t, fixture.File(t, "s.xml", fixture.URLSet(entries...)), Options{})
	expect(t, "pages", view.Len, len(dates))
	for p := range view.Pages() {
		expect(t, "URL", p.URL(), fmt.Sprint("https://a.example/", p.Row))
		expect(t, "lastmod", p.LastMod(), dates[p.Row])
		expect(t, "image", slices.Collect(p.Extras())[0], Extra{Kind: sitemap.Image, URL: fmt.Sprintf("https://cdn.example/%d.png", p.Row)})
	}
}

func TestRealSitemapsGiveTheirDistinctURLs(t *testing.T) {
	for _, row := range corpus.Table(t, "sitemaps.tsv") {
		view := load(t, corpus.Path(t, "sitemaps", row[0]), Options{})
		switch {
		case strings.Contains(row[0], "celeborn"): // they list only the word None
			expect(t, row[0], view.Len, 0)
			expectMention(t, []string{view.WhyEmpty()}, row[2]+" listed entries")
		case row[1] != "index":
			expect(t, row[0], strconv.Itoa(view.Len), row[3])
		}
	}
}
