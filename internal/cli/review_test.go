package cli

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
)

// inRepository makes a repository the current folder. Its build has a broken link to each of the paths.
func inRepository(t *testing.T, settings string, broken ...string) {
	files := fixture.Files{
		"dist/robots.txt":  "User-agent: *\nDisallow: /cart/\nSitemap: https://shop.example/sitemap.xml",
		"dist/sitemap.xml": fixture.URLSet("https://shop.example/", "https://shop.example/a", "https://shop.example/b"),
		"dist/index.html":  article("home", "") + `<a href="/a">a</a><a href="/b">b</a>`,
		"dist/a.html":      fixture.Article("a", "", broken...), "dist/b.html": article("b", ""),
	}
	if settings != "" {
		files["robotscope.toml"] = settings
	}
	t.Chdir(fixture.Folder(t, files))
}

func TestSettingsOfVersion1AcceptOnlyWhatTheyName(t *testing.T) {
	settings := contentOf(t, "testdata/settings1/robotscope.toml")
	inRepository(t, "\uFEFF"+strings.ReplaceAll(settings, "\n", "\r\n"), "/old/a")
	got := run(t.Context(), "audit", "dist")
	if got.code != exitDone || strings.Contains(got.stdout, "link-broken") {
		t.Errorf("got %+v", got)
	}
	expectAllIn(t, got.stderr, "robotscope.toml sets agent, crawl,", "1 accepted finding", "page-noindex no longer occurs")

	inRepository(t, settings, "/old/a", "/new/a")
	got = run(t.Context(), "audit", "dist", "--each-url")
	if got.code != exitNegative || !strings.Contains(got.stdout, "/new/a") || strings.Contains(got.stdout, "/old/a") {
		t.Errorf("with another broken link: got %+v", got)
	}
	for _, args := range [][]string{
		{"audit", "dist", "--fail-on", "never"}, {"audit", "dist", "--check"}, {"audit", "dist", "--config", ""},
		{"compare", "dist", "dist"}, {"test", "dist"},
	} {
		if got := run(t.Context(), args...); got.code != exitDone || strings.Contains(got.stderr, "link-broken on") {
			t.Errorf("%v: got %+v", args, got)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for settings, told := range map[string]string{
		`header = "Cookie: hunter2"`:                    "only found",
		`output = "x"`:                                  "only found",
		`orign = "x"`:                                   "did you mean origin?",
		"crawl = true\norigin = https://a.example":      "robotscope.toml:2:",
		`crawl = "hunter2"`:                             "the value of crawl",
		`fail-on = "often"`:                             "fail-on takes one of",
		`origin = ["a", "b"]`:                           "one value",
		"[[accept]]\ncheck = 'link-broken'":             "a check and a reason",
		"[[accept]]\ncheck='link-brokn'\nreason='x'":    "did you mean link-broken?",
		"[[accept]]\ncheck='a'\nreason='x'\ncrawl=true": "settings stand above",
	} {
		inRepository(t, settings)
		got := run(t.Context(), "audit", "dist")
		if got.code != exitFailed || !strings.Contains(got.stderr, told) || strings.Contains(got.stderr, "hunter2") {
			t.Errorf("%s: got %+v", settings, got)
		}
	}
}

func TestANamedFileMaySetAnyFlag(t *testing.T) {
	inRepository(t, "Format = 'csv'\nmax_pages = 2")
	got := run(t.Context(), "test", "dist", "--config", "robotscope.toml")
	if got.code != exitDone || !strings.HasPrefix(got.stdout, "url,agent") {
		t.Errorf("got %+v", got)
	}
	got = run(t.Context(), "test", "dist", "--config", "robotscope.toml", "-o", "robotscope.toml")
	if got.code != exitFailed {
		t.Errorf("the settings were replaced: %+v", got)
	}
}

func TestTheWorkflowsStepsMarkTheFilesAndWriteASummary(t *testing.T) {
	beTheProgram()
	workflow := regexp.MustCompile("(?s)on: pull_request.*?```").FindString(readManual(t))
	prelude := programInBash(t) + "make() { echo 'Disallow: /b' >> dist/robots.txt; }\n"
	inRepository(t, "", "/gone")
	const rules = "Sitemap: https://shop.example/sitemap.xml\nUser-agent: *\n"
	if err := os.WriteFile("dist/robots.txt", []byte(rules), 0o600); err != nil {
		t.Fatal(err)
	}
	var codes []int
	var log strings.Builder
	for _, step := range regexp.MustCompile(`- run: (.*)`).FindAllStringSubmatch(workflow, -1) {
		job := exec.CommandContext(t.Context(), "bash", "-e", "-c", prelude+step[1])
		job.Env = append(os.Environ(), "GITHUB_STEP_SUMMARY=summary.md", "XDG_STATE_HOME="+t.TempDir())
		job.Stdout = &log
		_ = job.Run()
		codes = append(codes, job.ProcessState.ExitCode())
	}
	if len(codes) != 3 || codes[0] != exitDone || codes[1] != exitNegative {
		t.Errorf("the steps exit with %v", codes)
	}
	expectAllIn(t, log.String(), "::error file=dist/robots.txt,line=3,title=", " file=dist/a.html,title=")
	expectAllIn(t, contentOf(t, "summary.md"), "## Crawl audit of", "**1 error", "`https://shop.example/gone`")
}

func TestAMissedExpectationIsMarkedOnItsLine(t *testing.T) {
	expect := fixture.File(t, "a.expect", "allow Googlebot /\nallow GPTBot /\n")
	got := run(t.Context(), "test", "demo", "--expect", expect, "--format", "github")
	if got.code != exitNegative || strings.Count(got.stdout, "\n") != 1 ||
		!strings.Contains(got.stdout, "a.expect,line=2,") {
		t.Errorf("got %+v", got)
	}
}

func TestEveryReportHasHTMLAndMarkdown(t *testing.T) {
	inRepository(t, "")
	for _, line := range []string{
		"audit demo", "compare demo dist", "diff demo dist", "migration demo dist", "logs demo demo",
	} {
		for format, start := range map[string]string{"html": "<!doctype html>", "markdown": "## "} {
			got := run(t.Context(), append(strings.Fields(line), "--format", format)...)
			if got.code == exitFailed || !strings.HasPrefix(got.stdout, start) || !strings.Contains(got.stdout, "shop.example") {
				t.Errorf("%s as %s: got %+v", line, format, got)
			}
		}
	}
}

func TestAnAcceptanceIsCalledNeedlessOnlyIfItIs(t *testing.T) {
	inRepository(t, "crawl = true\nexclude = ['/old/']\nagent = ['Googlebot', 'bingbot']\n"+
		"[[accept]]\ncheck = 'link-broken'\nurl = '/old/2019/'\nreason = 'Deleted'\n"+
		"[[accept]]\ncheck = 'line-typo'\nurl = '/robots.txt'\nreason = 'Old'", "/old/2019/a")
	draft := fixture.File(t, "robots.txt", "User-agent: *\nDisalow: /cart/")
	got := run(t.Context(), "audit", "dist", "--robots", draft)
	if got.code != exitDone || strings.Contains(got.stdout, "line-typo") || strings.Contains(got.stderr, "no longer") {
		t.Errorf("got %+v", got)
	}
}

func TestAnnotationsNameTheirSiteAndWhatWasNotSeen(t *testing.T) {
	inRepository(t, "", "/gone")
	list := fixture.File(t, "sites.txt", "./dist\n./missing")
	got := run(t.Context(), "audit", "--sites", list, "--crawl", "--format", "github")
	expectAllIn(t, got.stdout, "file=dist/a.html,title=./dist%3A ",
		"::warning title=The result is incomplete::1 of 2 sites")
}

func TestEachEntryOfALongListOfAcceptancesCounts(t *testing.T) {
	settings := "crawl = true\n"
	for n := range 60 {
		settings += fmt.Sprintf("[[accept]]\ncheck = 'link-broken'\nurl = '/old/%d$'\nreason = 'Deleted'\n", n)
	}
	inRepository(t, settings, "/old/24", "/old/25", "/old/59", "/old/60")
	got := run(t.Context(), "audit", "dist", "--each-url")
	if strings.Count(got.stdout, "link-broken") != 1 || !strings.Contains(got.stdout, "/old/60") {
		t.Errorf("got %s", got.stdout)
	}
	if strings.Contains(got.stderr, "/old/25$") || !strings.Contains(got.stderr, "/old/26$") {
		t.Errorf("got %s", got.stderr)
	}
}

func TestAFindingOnTheURLOfRobotsTxtCanBeAccepted(t *testing.T) {
	folder := fixture.Folder(t, fixture.Files{
		"/robots.txt": "User-agent: *\nDisallow: /\nSitemap: https://shop.example/s.xml",
		"/s.xml":      fixture.URLSet("https://shop.example/robots.txt"),
	})
	for url, isAccepted := range map[string]bool{"": true, "/robots.txt": true, "/other": false} {
		settings := fixture.File(t, "a.toml", "[[accept]]\ncheck = 'rule-dialect'\nreason = 'Known'\nurl = '"+url+"'")
		got := run(t.Context(), "audit", folder, "--origin", "https://shop.example", "--config", settings)
		if strings.Contains(got.stdout, "rule-dialect") == isAccepted {
			t.Errorf("url %q: got %+v", url, got)
		}
	}
}
