package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
)

func shopRules(t *testing.T) (open, closed string) {
	open = fixture.File(t, "old.txt", "User-agent: *\nDisallow:")
	return open, fixture.File(t, "new.txt", "User-agent: *\nDisallow: /shop/")
}

func TestDiffCountsClicks(t *testing.T) {
	open, closed := shopRules(t)
	list := fixture.File(t, "pages.csv", "Page,Clicks\n/shop/a,200\n/shop/b,\"5,000\"\n/shop/c,0\n/about,9\n")
	got := run(t.Context(), "diff", open, closed, "--urls", list, "-a", "Googlebot", "--format", "csv")
	expectEnd(t, got, exitNegative, "would block 2 pages that earned 5,200 clicks")
	if strings.Index(got.stdout, "/shop/b") > strings.Index(got.stdout, "/shop/a") {
		t.Errorf("not listed by clicks:\n%s", got.stdout)
	}
	expectFields(t, fieldsOf(t, got, "url clicks"), "/shop/", "/shop/a 200", "/shop/b 5000", "/shop/c 0")
}

func TestDiffCountsRequests(t *testing.T) {
	open, closed := shopRules(t)
	var log strings.Builder
	for _, hit := range [][2]string{
		{"/shop/a", "Googlebot/2.1"}, {"/shop/a", "Googlebot/2.1"}, {"/about", "Googlebot/2.1"}, {"/shop/b", "GPTBot/1.0"},
	} {
		const line = `192.0.2.1 - - [01/Oct/2026:10:00:00 +0000] "GET %s HTTP/1.1" 200 100 "-" "%s"` + "\n"
		fmt.Fprintf(&log, line, hit[0], hit[1])
	}
	args := []string{"diff", open, closed, "--log", fixture.File(t, "access.log", log.String())}
	lines := fieldsOf(t, run(t.Context(), append(args, "--format", "csv")...), "kind agent url hits bytes")
	for _, want := range []string{"requests Googlebot 2 200", "requests GPTBot 1 100", "listed GPTBot /shop/a 0 0"} {
		if !slices.Contains(lines, want) {
			t.Errorf("no %q in %q", want, lines)
		}
	}
	if got := onTerminal(t, 100, nil, args...).stdout; !strings.Contains(got, "would stop 2 requests") {
		t.Error(got)
	}
}

func TestDiffClaimsOnlyVerdictsOfAFailingRobotsFile(t *testing.T) {
	before := fixture.File(t, "old.txt", "User-agent: *\nDisallow: /\nCrawl-delay: 5\nSitemap: https://a.example/s.xml")
	after := fixture.Serve(t, fixture.Files{"/robots.txt": "!500"})
	got := run(t.Context(), "diff", before, after.URL, "-a", "bingbot", "--format", "csv")
	expectEnd(t, got, exitNegative, "incomplete: a robots.txt answers with a server error")
	expectFields(t, fieldsOf(t, got, "kind"), "example")
}

func TestDiffComparesTheLinesThatChangeNoVerdict(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"Content-Signal: ai-train=no", "Content-Signal: ai-train=yes", "content-signal Yandex ai-train=no ai-train=yes"},
		{"Content-Usage: /a train-ai=n", "", "content-usage Yandex /a train-ai=n none"},
		{"", "Clean-param: sort&ref /a", "clean-param Yandex none ref /a; sort /a"},
		{"Content-Signal: search=yes,ai-train=no", "content-signal: AI-train=no, search=yes", ""},
		{"", "User-agent: GPTBot\nContent-Signal: ai-train=no", ""},
	} {
		const group = "User-agent: *\nDisallow: /x\n"
		before, after := fixture.File(t, "old.txt", group+c.before), fixture.File(t, "new.txt", group+c.after)
		got := run(t.Context(), "diff", before, after, "-a", "Yandex", "--format", "csv")
		rows := strings.Join(fieldsOf(t, got, "kind agent before after"), "\n")
		if rows != c.want || (got.code == exitDone) != (c.want == "") {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestDiffNamesTheCrawlersThatItsProofIsFor(t *testing.T) {
	before, after := fixture.File(t, "old.txt", ""), fixture.File(t, "new.txt", "User-agent: GPTBot\nDisallow: /")
	args := []string{"diff", before, after, "-a", "Googlebot"}
	expectEnd(t, run(t.Context(), args...), exitDone, "the same for Googlebot")
	if got := onTerminal(t, 200, nil, args...).stdout; !strings.Contains(got, "the same for Googlebot") {
		t.Error(got)
	}
}
