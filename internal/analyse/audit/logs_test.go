package audit_test

import (
	"bytes"
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/dev/fixture"
	"robotscope/internal/dev/studytest"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/accesslog"
	"robotscope/internal/input/demo"
	"robotscope/internal/input/source"
	"robotscope/internal/input/verify"
	"robotscope/robots"
)

// logged is a run of like requests. Its zero fields stand for Googlebot, 200, once, on 10 October, a minute apart.
type logged struct {
	agent, path, from  string
	status, times, day int
	size               int
	pause              time.Duration
}

const outsider = "203.0.113.9"

func logOf(runs []logged) []byte {
	var log bytes.Buffer
	for _, run := range runs {
		at := time.Date(2026, time.October, cmp.Or(run.day, 10), 12, 0, 0, 0, time.UTC)
		for range max(run.times, 1) {
			fmt.Fprintf(&log, "%s - - [%s] \"GET %s HTTP/1.1\" %d %d \"-\" \"Mozilla/5.0 (compatible; %s/2.0)\"\n",
				cmp.Or(run.from, "192.0.2.1"), at.Format("02/Jan/2006:15:04:05 -0700"), run.path,
				cmp.Or(run.status, 200), cmp.Or(run.size, 100), cmp.Or(run.agent, "Googlebot"))
			at = at.Add(cmp.Or(run.pause, time.Minute))
		}
	}
	return log.Bytes()
}

func withLog(log []byte, ranges map[string][]netip.Prefix) site.Config {
	return site.Config{Options: source.Options{Logs: source.Logs{
		Files:    []accesslog.File{accesslog.FromReader("access.log", bytes.NewReader(log))},
		Verifier: verify.New(verify.Options{Ranges: ranges}),
	}}}
}

// auditedWithLog crawls a healthy site whose listed pages Googlebot has fetched, with more requests in its log.
func auditedWithLog(t *testing.T, files fixture.Files, runs ...logged) (studytest.Loaded, *audit.Report) {
	t.Helper()
	usual := []logged{{path: "/", times: 3}, {path: "/a", times: 3}}
	ranges := map[string][]netip.Prefix{"googlebot": {netip.MustParsePrefix("192.0.2.0/24")}}
	v := studytest.Load(t, fixture.Serve(t, healthy(files)).URL, withLog(logOf(append(usual, runs...)), ranges))
	return auditBy(t, studytest.Check(t, v, true).Study, v.Site.Robots.File)
}

func TestLogChecksBesideTheirSoundTwins(t *testing.T) {
	cart, file := logged{path: "/cart/x"}, logged{path: audit.RobotsPath, day: 1}
	delayed := rules("UA: * | Disallow: /cart/ | UA: bingbot | Crawl-delay: 10")
	withB := both(listing("/", "/a", "/b"), fixture.Files{"/b": fixture.HTML("")})
	changed := listing("/", loc("/a", "<lastmod>2026-10-15</lastmod>"))
	noindex := fixture.Files{"/": fixture.HTML("", "/a", "/n"), "/n": fixture.HTML(`<meta name=robots content=noindex>`)}
	cases := []struct {
		id, name, says string
		files          fixture.Files
		fires, quiet   []logged
	}{
		{"log-disobeyed", "a blocked URL", "Googlebot made 1 request for 1 blocked URL in these logs (2026-10-10 only)",
			nil, []logged{cart}, []logged{{path: "/cart"}}},
		{"log-disobeyed", "a fetcher that promises nothing", "GPTBot",
			nil, []logged{{agent: "GPTBot", path: "/a"}}, []logged{{agent: "ChatGPT-User", path: "/cart/x"}}},
		{"log-disobeyed", "an impostor", "Googlebot", nil, []logged{cart}, []logged{{path: "/cart/x", from: outsider}}},
		{"log-disobeyed", "a day to see a change", "counted from 2026-10-09",
			nil, []logged{file, {path: audit.RobotsPath, day: 8, size: 120}, cart},
			[]logged{file, {path: audit.RobotsPath, day: 10, size: 120}, cart}},
		{"log-disobeyed", "a missing file", "Googlebot",
			nil, []logged{file, cart}, []logged{{path: audit.RobotsPath, day: 1, status: 404}, cart}},
		{"log-disobeyed", "a firewall that refuses the file", "Googlebot",
			nil, []logged{file, {agent: "CCBot", path: audit.RobotsPath, status: 403}, cart},
			[]logged{file, {path: audit.RobotsPath, day: 2, status: 403}, cart}},
		{"log-disobeyed", "Crawl-delay", "of 10s before 9 of 10 requests",
			delayed, []logged{{agent: "bingbot", path: "/", times: 10, pause: 2 * time.Second}},
			[]logged{{agent: "bingbot", path: "/", times: 10, pause: 10 * time.Second}}},
		{"log-robots-failing", "503", "503 Service Unavailable to 1 request from Googlebot (2026-10-10 only)",
			nil, []logged{{path: audit.RobotsPath, status: 503}}, []logged{{path: audit.RobotsPath, status: 404}}},
		{"log-robots-failing", "429", "429", nil, []logged{{path: audit.RobotsPath, status: 429}},
			[]logged{{path: audit.RobotsPath, status: 429, from: outsider}}},
		{"log-refused", "let in", "lets bingbot in, but 8 of its 8 allowed page requests got 403",
			nil, []logged{{agent: "bingbot", path: "/a", status: 403, times: 8}},
			[]logged{{agent: "GPTBot", path: "/a", status: 403, times: 8}}},
		{"log-refused", "a dropped connection", "got 444",
			nil, []logged{{agent: "bingbot", path: "/a", status: 444, times: 8}}, nil},
		{"log-waste", "an AI crawler", "from ClaudeBot",
			nil, []logged{{agent: "ClaudeBot", path: "/a?size=1", times: 20}}, nil},
		{"log-waste", "lists in paths", "paths that combine filters (24)",
			nil, pairsIn("/shoes/%s,%s"), pairsIn("/news/%[1]s%[2]s,title-%[1]s%[2]s")},
		{"log-waste", "sessions", "a session id or repeated folders (24)",
			nil, pairsIn("/%s;jsessionid=%s"), pairsIn("/%[1]s%[2]s;v=%[1]s%[2]s")},
		{"log-waste", "circles", "a session id or repeated folders (24)",
			nil, pairsIn("/%s%s/x/y/x/y/x/y"), pairsIn("/%s%s/01/01/01")},
		{"log-waste", "choices in folders", "paths that combine filters (24)",
			nil, pairsIn("/f/%s/%s/"), pairsIn("/product/%s/item-%[1]s%[2]s")},
		{"log-errors", "a large share", "Googlebot got an error for 50% of its 12 allowed page requests",
			nil, []logged{{path: "/old", status: 500, times: 6}},
			[]logged{{path: "/old", status: 410, times: 6}, {path: "/favicon.ico", status: 404, times: 6}}},
		{"log-errors", "a listed page", "kept getting 404 Not Found for 1 listed or linked page",
			nil, []logged{{path: "/a", status: 404, times: 3, day: 11}}, []logged{{path: "/a", status: 404, times: 3, day: 9}}},
		{"log-errors", "no search crawler", "bingbot", nil, []logged{{agent: "bingbot", path: "/x", status: 404, times: 6}},
			[]logged{{agent: "AhrefsBot", path: "/x", status: 404, times: 6}}},
		{"log-not-fetched", "never", "1 listed, crawlable page is not in these logs (2026-10-10 only)",
			withB, []logged{{agent: "bingbot", path: "/b"}}, []logged{{path: "/b"}}},
		{"log-not-fetched", "since lastmod", "1 listed page changed after the last request",
			changed, []logged{{path: "/", day: 20}}, []logged{{path: "/a", day: 20}}},
		{"log-not-fetched", "a change after the logs", "changed", changed, []logged{{path: "/", day: 20}}, nil},
		{"log-not-listed", "a forgotten page", "fetched 1 page that is neither listed nor linked",
			fixture.Files{"/old": fixture.HTML("")}, []logged{{path: "/old"}},
			[]logged{{path: "/old", status: 404}, {path: "/a?x=1"}, {path: "/s.css"}, {path: "/sitemap.xml"}}},
		{"log-waste", "parameters", "77% of 26 requests from Googlebot went to URLs with parameters (20)",
			nil, []logged{{path: "/a?size=1", times: 20}},
			[]logged{{path: "/a?page=2", times: 20}, {path: "/s.css?v=1", times: 20}}},
		{"log-waste", "redirects", "redirects (20)",
			nil, []logged{{path: "/x", status: 301, times: 20}}, []logged{{path: "/a", status: 304, times: 20}}},
		{"log-waste", "noindex", "not indexable (20)",
			noindex, []logged{{path: "/n", times: 20}}, []logged{{path: "/n"}, {path: "/a", times: 20}}},
		{"log-unverified", "an impostor", "1 request named Googlebot",
			nil, []logged{{path: "/", from: outsider}}, []logged{{agent: "bingbot", path: "/", from: outsider}}},
		{"log-unverified", "a proxy", "6 of 206 checked requests came from the crawlers' own addresses, so the log probably",
			nil, []logged{{path: "/", from: "10.0.0.2", times: 200}}, nil},
	}
	for _, c := range cases {
		t.Run(c.id+"/"+c.name, func(t *testing.T) {
			_, report := auditedWithLog(t, c.files, c.fires...)
			found := report.Of(c.id)
			if len(found) != 1 || !strings.Contains(found[0].Message, c.says) || found[0].Fix == "" {
				t.Errorf("want one that says %q, got %q", c.says, messagesOf(found))
			}
			if _, report := auditedWithLog(t, c.files, c.quiet...); len(report.Of(c.id)) > 0 {
				t.Errorf("a false alarm: %q", messagesOf(report.Of(c.id)))
			}
		})
	}
}

// pairsIn requests a path for each colour and size.
func pairsIn(format string) (runs []logged) {
	for _, colour := range []string{"red", "blue", "green", "black"} {
		for _, size := range []string{"xs", "s", "m", "l", "xl", "xxl"} {
			runs = append(runs, logged{path: fmt.Sprintf(format, colour, size)})
		}
	}
	return runs
}

func messagesOf(findings []audit.Finding) (messages []string) {
	for _, f := range findings {
		messages = append(messages, f.Check.ID+": "+f.Message)
	}
	return messages
}

func TestNoCrawlerDisobeysADraft(t *testing.T) {
	v, _ := auditedWithLog(t, nil)
	draft := robots.Parse([]byte("User-agent: *\nDisallow: /a\n"))
	if _, report := auditBy(t, v.Study, draft); len(report.Of("log-disobeyed")) > 0 {
		t.Errorf("got %q", messagesOf(report.Findings))
	}
}

func TestTheRuleAgainstWasteEndsItAndSparesOtherURLs(t *testing.T) {
	files := both(rules("UA: * | Allow: /a-long-section/"), listing("/", "/a", "/a?id=1"))
	v, report := auditedWithLog(t, files, logged{path: "/a?id=1", times: 12},
		logged{path: "/a?id=1&size=m", times: 10}, logged{path: "/a-long-section/?size=s", times: 10})
	found := report.Of("log-waste")
	if len(found) != 1 || found[0].Edit == nil || !strings.Contains(found[0].Fix, "would stop 20 requests") {
		t.Fatalf("got %+v", found)
	}
	fixed, after := auditBy(t, v.Study, found[0].Edit())
	for _, f := range after.Findings {
		if len(report.Of(f.Check.ID)) == 0 || f.Check.ID == "log-waste" {
			t.Errorf("after the fix: %s: %s", f.Check.ID, f.Message)
		}
	}
	for _, path := range []string{"/a?id=1", "/a?packsize=2", "/a?sizes=2"} {
		if !fixed.Judge.Matcher.Match(path).Allowed {
			t.Errorf("%s is blocked too", path)
		}
	}
}

func TestAScannerInGooglebotsNameRaisesNoFindingOnPages(t *testing.T) {
	var junk []logged
	for _, path := range []string{
		"/.env", "//evil.example/x", "/A", "/a/", "/a%20b", `/a\x22<b>`, "/caf%E9", "/cart/admin", "/a?sid=1&utm_source=x",
		"/" + strings.Repeat("x", 3000), "/a/a/a/a/a/a/a", "/%zz", "/index.html", "/a/../cart/", "/CART/x", "/%63art/x",
	} {
		junk = append(junk, logged{agent: "Googlebot", path: path, status: 404})
	}
	v, report := auditedWithLog(t, nil, junk...)
	isAboutPages := func(message string) bool { return !strings.HasPrefix(message, "log-") }
	if v.Len < len(junk) || slices.ContainsFunc(messagesOf(report.Findings), isAboutPages) {
		t.Errorf("%d URLs, and %q", v.Len, messagesOf(report.Findings))
	}
}

func TestEveryLogCheckFiresOnTheDemo(t *testing.T) {
	v := studytest.Load(t, "demo", withLog(demo.Log(), demo.Ranges()))
	_, report := auditBy(t, v.Study, v.Site.Robots.File)
	for _, check := range audit.LogChecks {
		if len(report.Of(check.ID)) == 0 {
			t.Errorf("%s does not fire", check.ID)
		}
	}
	accused := messagesOf(report.Of("log-disobeyed"))
	if len(accused) != 2 || slices.ContainsFunc(accused, func(m string) bool { return strings.Contains(m, "Googlebot") }) {
		t.Errorf("want GPTBot and SemrushBot, got %q", accused)
	}
	for _, f := range report.Findings {
		for e := range f.Evidence() {
			if e.Detail == "" || e.Key.Subject == "" {
				t.Fatalf("%s: incomplete evidence %+v", f.Check.ID, e)
			}
		}
	}
}

func TestLogChecksNeedRulesThatCouldBeRead(t *testing.T) {
	server := fixture.Serve(t, healthy(fixture.Files{"/robots.txt": "!503"}))
	v := studytest.Load(t, server.URL, withLog(logOf([]logged{{path: "/a", status: 403, times: 9}}), nil))
	_, report := auditBy(t, v.Study, v.Site.Robots.File)
	isHidden := func(n audit.NotRun) bool {
		return n.Lack == audit.RobotsHidden && slices.Contains(n.Checks, "log-refused")
	}
	if !slices.ContainsFunc(report.NotRun, isHidden) || len(report.Of("log-refused")) > 0 {
		t.Errorf("requests were judged by a server error: not run %v, findings %v", report.NotRun, report.Findings)
	}
}
