package site

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"robotscope/internal/corpus"
	"robotscope/internal/fixture"
	"robotscope/robots"
)

func check(t testing.TB, view *View, crawl bool) *View {
	t.Helper()
	rows, _ := view.Filter(t.Context(), Filter{})
	view.Site.Check(t.Context(), Plan{Rows: rows, Crawl: crawl, Agent: view.Judge.Agent, Assets: true}, nil)
	return viewOf(t, view.Site)
}

func labels(view *View) string {
	var all []string
	for p := range view.Pages() {
		all = append(all, p.Path+"="+p.Indexing().Label)
	}
	return strings.Join(all, " ")
}

const noindex = `<meta name="robots" content="noindex">`

func TestWhyAPageIsNotIndexable(t *testing.T) {
	files := fixture.Files{
		"/robots.txt": "User-agent: Googlebot\nDisallow: /blocked\n",
		"/ok":         fixture.HTML(`<link rel="canonical" href="/ok#top">`),
		"/blocked":    fixture.HTML(noindex), "/meta": fixture.HTML(noindex), "/header": "!X-Robots-Tag: googlebot: none\n%PDF-1.4",
		"/other": fixture.HTML(`<meta name="bingbot" content="noindex">`), "/copy": "!Link: </ok>; rel=canonical\n" + fixture.HTML(""),
		"/moved": "!301 /ok", "/loop": "!302 /loop", "/refresh": fixture.HTML(`<meta http-equiv="refresh" content="0; url=/ok">`),
		"/expired": fixture.HTML(`<meta name="robots" content="unavailable_after: 2020-01-01">`), "/busy": "!503", "/fails": "!500",
	}
	files["/sitemap.xml"] = fixture.URLSet("/ok", "/blocked", "/meta", "/header", "/other", "/copy", "/moved", "/loop", "/refresh", "/expired", "/busy", "/fails", "/gone")
	server := fixture.Serve(t, files)
	view := check(t, load(t, server.URL, Options{}), false)
	expect(t, "labels", labels(view), "/ok=indexable /blocked=blocked /meta=noindex /header=noindex /other=indexable /copy=canonical "+
		"/moved=redirect /loop=loop /refresh=redirect /expired=expired /busy=throttled /fails=500 /gone=404")
	expect(t, "a throttled page", view.Page(10).Indexing().Indexable, Unknown)

	inspection := view.Site.Inspect(t.Context(), server.URL+"/other")
	requests := len(server.Log())
	for agent, want := range map[string]string{
		"Googlebot": "Crawlable and indexable. Its links are followed.",
		"bingbot":   "Crawlable, not indexable: a meta tag says noindex. Its links are followed.",
	} {
		expect(t, agent, view.Site.Judge(robots.NewAgent(agent)).Chain(t.Context(), inspection).Sentence, want)
	}
	expect(t, "requests for another agent", len(server.Log()), requests)
}

func TestTheChainNamesSitemapsLinksAndBlockedAssets(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{
		"/robots.txt":  "User-agent: *\nDisallow: /js/",
		"/sitemap.xml": fixture.Index("/one.xml", "/two.xml"), "/one.xml": fixture.URLSet("/"), "/two.xml": fixture.URLSet("/"),
		"/": `<!doctype html><title>Home</title><link rel=stylesheet href=a.css><script src=/js/a.js></script><a href=/a>a</a><a rel=ugc href=//b.example/>b</a>`,
	})
	view := load(t, server.URL, Options{})
	told := strings.ReplaceAll(fmt.Sprint(view.Judge.Chain(t.Context(), view.Site.Inspect(t.Context(), server.URL+"/")).Facts), server.URL, "")
	for _, want := range []string{"Listed in /one.xml", "/two.xml", "Title Home", "2: 1 followed, 1 not; 1 to other sites", "/js/a.js is blocked (line 2)"} {
		expectMention(t, []string{told}, want)
	}
}

func TestOpeningRequestsOnlyRobotsAndSitemaps(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/sitemap.xml": fixture.URLSet("/a"), "/a": fixture.HTML("")})
	load(t, server.URL, Options{})
	expect(t, "requests", strings.Join(server.Paths(), " "), "/robots.txt /sitemap.xml")
	expectMention(t, []string{server.Log()[0].Header.Get("User-Agent")}, "robotscope")

	server = fixture.Serve(t, nil)
	load(t, server.URL, Options{})
	others := slices.DeleteFunc(server.Paths(), func(path string) bool { return strings.Contains(path, "map") })
	expect(t, "requests without a sitemap", strings.Join(others, " "), "/robots.txt /")
}

func TestPageRequestsObeyRobots(t *testing.T) {
	files := fixture.Files{
		"/robots.txt": "User-agent: robotscope\nDisallow: /closed", "/sitemap.xml": fixture.URLSet("/closed", "/via"),
		"/via": "!301 /closed/too", "/closed": fixture.HTML(""),
	}
	openDraft := fixture.File(t, "draft.txt", "")
	for _, c := range []struct {
		options      Options
		labels, asks string
	}{
		{Options{}, "/closed=skipped /via=redirect", "/via"},
		{Options{Robots: openDraft}, "/closed=skipped /via=redirect", "/via"},
		{Options{IgnoreRobots: true}, "/closed=indexable /via=redirect", "/closed /closed/too /via"},
	} {
		server := fixture.Serve(t, files)
		expect(t, "labels", labels(check(t, load(t, server.URL, c.options), false)), c.labels)
		expect(t, "requests", strings.Join(slices.Sorted(slices.Values(server.Paths()[2:])), " "), c.asks)
	}
	folder := fixture.Folder(t, fixture.Files{
		"/robots.txt": "User-agent: robotscope\nDisallow: /\nCrawl-delay: 3600", "/sitemap.xml": fixture.URLSet("<loc>/a</loc>", "<loc>/b</loc>"),
		"/a.html": fixture.HTML(""), "/b.html": fixture.HTML(""),
	})
	expect(t, "a folder is read whole, at full speed", labels(check(t, load(t, folder, Options{}), false)), "/a=indexable /b=indexable")
}

// Only least times are asserted here: a slow machine cannot make requests come early.
func TestPageRequestsArePaced(t *testing.T) {
	fifty, unlimited := 50.0, 0.0
	for _, c := range []struct {
		name, delay, page string
		rate              *float64
		least             time.Duration
	}{
		{"Crawl-delay", "0.04", "", nil, 160 * time.Millisecond},
		{"--rate", "0", "", &fifty, 80 * time.Millisecond},
		{"--rate overrides a Crawl-delay that would never end", "3600", "", &unlimited, 0},
		{"Retry-After", "0", "!429\n!Retry-After: 1", nil, time.Second},
	} {
		server := fixture.Serve(t, fixture.Files{
			"/robots.txt": "User-agent: *\nCrawl-delay: " + c.delay, "/sitemap.xml": fixture.URLSet("/1", "/2", "/3", "/4", "/5"), "/1": c.page,
		})
		view, start := load(t, server.URL, Options{Rate: c.rate}), time.Now()
		check(t, view, false)
		if log := server.Log(); len(log) < 7 || log[len(log)-1].Time.Sub(start) < c.least {
			t.Errorf("%s: %d requests in %s", c.name, len(log), log[len(log)-1].Time.Sub(start))
		}
	}
}

func TestSitemapsAreNotPaced(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{
		"/robots.txt": "User-agent: *\nCrawl-delay: 3600", "/sitemap.xml": fixture.Index("/1.xml", "/2.xml"), "/1.xml": fixture.URLSet("/1"), "/2.xml": fixture.URLSet("/2"),
	})
	expect(t, "URLs", listed(load(t, server.URL, Options{})), "/1 /2")
}

func TestLoopbackGetsEightConnections(t *testing.T) {
	files, _ := fixture.Shop{Origin: "{origin}", URLs: 60}.Files()
	server := fixture.Serve(t, files)
	server.Handle("*", func(http.ResponseWriter, *http.Request) { time.Sleep(5 * time.Millisecond) })
	if check(t, load(t, server.URL, Options{}), false); server.Peak() > 8 {
		t.Errorf("%d requests at once", server.Peak())
	}
}

func TestCrawl(t *testing.T) {
	other := fixture.Serve(t, nil)
	server := fixture.Serve(t, fixture.Files{
		"/sitemap.xml": fixture.URLSet("/orphan"), "/orphan": fixture.HTML("", "/beyond"),
		"/":  fixture.HTML("", "/a", "/b", `/x" rel="nofollow`, other.URL+"/", "/old"),
		"/a": fixture.HTML(`<meta name=robots content="noindex, follow"><base href="/deep/">`, "c", "/#top"),
		"/b": fixture.HTML(`<meta name=robots content=nofollow>`, "/y"), "/old": "!301 /new", "/new": fixture.HTML(""), "/deep/c": fixture.HTML("", "/b"),
	})
	view := check(t, load(t, server.URL, Options{}), true)
	var walked []string
	for p := range view.Pages() {
		if arrival, ok := p.Arrival(); ok {
			walked = append(walked, fmt.Sprintf("%s:%d<%s", p.Path, arrival.Depth, strings.TrimPrefix(p.LinkedFrom(), server.URL)))
		}
	}
	expect(t, "pages", strings.Join(walked, " "), "/:0< /a:1</ /b:1</ /old:1</ /deep/c:2</a /new:1</old /beyond:-1</orphan")
	expect(t, "requests to another site", len(other.Log()), 0)
	expect(t, "coverage", view.Site.Coverage(), Crawled)
}

func TestThePageLimitEndsACalendar(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/robots.txt": "", "/sitemap.xml": fixture.URLSet("/")})
	server.Handle("*", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, fixture.HTML("", r.URL.Path+"a", r.URL.Path+"b"))
	})
	view := check(t, load(t, server.URL, Options{MaxPages: 25}), true)
	expect(t, "pages", view.Len, 25)
	expect(t, "requests", len(server.Log()), 2+25)
	expect(t, "coverage", view.Site.Coverage(), PartlyCrawled)
	expectMention(t, view.Missing(), "25 pages (--max-pages)")
}

func TestAnInterruptedCheckKeepsWhatItHas(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := fixture.Serve(t, fixture.Files{"/sitemap.xml": fixture.URLSet("/1", "/2", "/3"), "/1": fixture.HTML("")})
	server.Handle("/2", func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	view, run := load(t, server.URL, Options{Concurrency: 1}), new(Run)
	view.Site.Check(ctx, Plan{Rows: []Row{0, 1, 2}}, run)
	expect(t, "labels", labels(view), "/1=indexable /2= /3=")
	expect(t, "done", run.Progress().Done, 1)
}

func TestAPausedCheckAsksForNothing(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/sitemap.xml": fixture.URLSet("/1")})
	view, run, asked := load(t, server.URL, Options{}), new(Run), make(chan int, 1)
	run.TogglePause()
	time.AfterFunc(30*time.Millisecond, func() {
		asked <- len(server.Log())
		run.TogglePause()
	})
	view.Site.Check(t.Context(), Plan{Rows: []Row{0}}, run)
	expect(t, "requests while paused", <-asked, 2)
	expect(t, "labels", labels(view), "/1=404")
}

func TestARealBuiltSite(t *testing.T) {
	view := check(t, load(t, corpus.Path(t, "sites", "jekyllrb.com"), Options{}), false)
	expect(t, "tally", view.Tally, Tally{Allowed: 210})
	for p := range view.Pages() {
		expect(t, p.Path, p.Visit().FinalStatus, http.StatusOK)
	}
	unlisted := 0
	for p := range check(t, view, true).Pages() {
		if p.FromLink() && p.Visit().Status == http.StatusOK {
			unlisted++
		}
	}
	if unlisted == 0 {
		t.Error("the crawl found no page that the sitemap leaves out")
	}
}
