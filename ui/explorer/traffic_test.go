package explorer

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
	"robotscope/internal/dev/uitest"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/accesslog"
	"robotscope/internal/input/demo"
	"robotscope/internal/input/source"
	"robotscope/internal/input/verify"
)

func configWithLog(log io.Reader) site.Config {
	return site.Config{Options: source.Options{Logs: source.Logs{
		Files:    []accesslog.File{accesslog.FromReader("access.log", log)},
		Verifier: verify.New(verify.Options{Ranges: demo.Ranges()}),
	}}}
}

func exploreDemoTraffic(tb testing.TB) *uitest.Driver {
	log := demo.Log()
	return openExplorer(tb, "demo", configWithLog(bytes.NewReader(log))).Settle()
}

func trafficScene(tb testing.TB) *uitest.Driver {
	return exploreDemoTraffic(tb).Do("hits by day").WaitFor("busiest day").Press("j j")
}

func parametersScene(tb testing.TB) *uitest.Driver {
	return exploreDemoTraffic(tb).Do("parameters").WaitFor("packsize")
}

func TestEachCountOfACrawlerOpensItsURLs(t *testing.T) {
	trafficScene(t).Shows("GPTBot", "976", "2026-10-01 to 2026-10-30").
		Do("blocked URLs").WaitFor("GPTBot's blocked requests").Settle().Shows("as GPTBot").
		Press("esc").Shows("busiest day").
		Do("unverified").Shows("No request is known to come from outside")
}

func TestOneKeyBlocksExactlyOneParameter(t *testing.T) {
	d := parametersScene(t).Press("enter").Shows("param:size").Press("esc b").WaitFor("Drafted 2 rules").Settle()
	d.Shows("Disallow: /*?size=", "Disallow: /*?*&size=")
	matcher := sessionOf(d).judge.Matcher
	if matcher.Match("/shop/a?colour=moss&size=m").Allowed || !matcher.Match("/shop/a?packsize=2").Allowed {
		t.Errorf("the draft is:\n%s", matcher.File)
	}
	d.Press("esc").WaitFor("may fetch none of").Press("b").WaitFor("there already")
}

func TestParametersNeedNoLogs(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{
		"/robots.txt":  "User-agent: *\nDisallow: /*?id=2\n",
		"/sitemap.xml": fixture.URLSet("/a?id=1", "/a?id=2"),
	})
	explore(t, server.URL).Do("hits by day").Shows("There are no access logs").
		Do("parameters").WaitFor("may fetch 1 of its 2 URLs").Shows("!hits").
		Press("b").WaitFor("which block 2 listed URLs")
}

func TestKeysAnswerWhileALogIsRead(t *testing.T) {
	const request = `"GET /a?\x1b[2J=1 HTTP/1.1"`
	const line = `192.0.2.1 - - [01/Oct/2026:10:00:00 +0000] ` + request + ` 200 5 "-" "Googlebot/2.1"` + "\n"
	rest, writer := io.Pipe()
	t.Cleanup(func() { _ = writer.Close() })
	start := strings.NewReader(strings.Repeat(line, 2*accesslog.BlockSize/len(line)))
	d := openExplorer(t, "demo", configWithLog(io.MultiReader(start, rest))).WaitFor("Reading the logs")
	d.Tap("? h i t s space d a y enter").Shows("still being read").Tap("2").Shows("Disallow: /cart$")
	_ = writer.Close()
	d.Settle().Do("parameters").WaitFor("%1B[2J")
}

func TestTheFunnelLeavesOutURLsThatOnlyLogsName(t *testing.T) {
	t.Parallel()
	d := exploreDemoTraffic(t).Shows("!only the logs").Press("C")
	d.Shows("not counted, as only the logs name them", "may index at least 253 of 302", "253   84%")
	d.SelectRow("only the logs").Press("enter").Shows("1,061 of")
}

func TestACheckSaysThatItFetchedTargetsToo(t *testing.T) {
	t.Parallel()
	files := smallSite()
	files["/sitemap.xml"] = fixture.URLSet("/a")
	files["/a"] = fixture.HTML(`<link rel="canonical" href="{origin}/b">`)
	explore(t, fixture.Serve(t, files).URL).Press("c").
		Shows("Checked 2 pages, including redirect, canonical and hreflang targets.")
}

func TestAFailingRobotsFileBlocksNoPastRequest(t *testing.T) {
	t.Parallel()
	const line = `192.0.2.1 - - [01/Oct/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "Googlebot/2.1"` + "\n"
	server := fixture.Serve(t, fixture.Files{"/robots.txt": "!503"})
	d := openExplorer(t, server.URL, configWithLog(strings.NewReader(line))).Settle()
	d.Do("hits by day").WaitFor("busiest day").Shows("1        ?")
	d.Do("blocked URLs").Shows("no URL that is known to be blocked")
	d.Press("esc 7").Shows("1         ?")
}
