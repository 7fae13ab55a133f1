package cli

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"robotscope/internal/dev/fixture"
)

// randomFaultySite makes a site with the usual faults. Only a server can give statuses and headers.
func randomFaultySite(random *rand.Rand, pages int, isFolder bool) fixture.Files {
	origin := "{origin}"
	if isFolder {
		origin = "https://shop.example"
	}
	path := func(i int) string {
		if i == 0 {
			return "/"
		}
		return fmt.Sprintf("/%s/%d.html", []string{"shop", "guides", "cart", "caf%C3%A9"}[i%4], i)
	}
	anyPath := func() string { return path(random.IntN(pages + 2)) }
	files := fixture.Files{
		"/robots.txt": "User-agent: *\nDisallow: /cart/1\nDisallow: /app.js\n\n" +
			"User-agent: GPTBot\nDisallow: /shop/\nSitemap: " + origin + "/index.xml\n",
		"/index.xml": fixture.Index("<loc>"+origin+"/0.xml</loc>", "<loc>"+origin+"/1.xml</loc>"),
	}
	var listed [2][]string
	for i := range pages {
		head := []string{
			`<meta name=robots content=noindex>`, `<meta name=bingbot content=noindex>`, `<script src=/app.js></script>`,
			`<link rel=canonical href="` + origin + anyPath() + `">`,
			`<link rel=alternate hreflang=de href="` + origin + anyPath() + `">`, "", "", "",
		}[random.IntN(8)]
		content := fixture.HTML(head, anyPath(), anyPath(), anyPath(), "https://other.example/")
		if i > 0 && !isFolder && random.IntN(5) == 0 {
			content = []string{"!301 " + anyPath(), "!410", "!X-Robots-Tag: noindex\n" + content}[random.IntN(3)]
		}
		name := path(i)
		if isFolder {
			name = strings.ReplaceAll(name, "%C3%A9", "é")
		}
		if isFolder && i == 0 {
			name = "/index.html"
		}
		files[name] = content
		for k := range listed {
			lastmod := []string{"2026-10-01", "2026-10-01T10:00:00+02:00", "soon"}[random.IntN(3)]
			if random.IntN(3) == 0 {
				listed[k] = append(listed[k], "<loc>"+origin+path(i)+"</loc><lastmod>"+lastmod+"</lastmod>")
			}
		}
	}
	files["/0.xml"] = fixture.URLSet(listed[0]...)
	files["/1.xml"] = fixture.URLSet(append(listed[1], "<loc>https://other.example/x</loc>")...)
	return files
}

var timeOfSaving = time.Date(2026, 11, 5, 9, 30, 0, 0, time.UTC)

// runAt runs a command line, in which SOURCE stands for a source, with a clock that stands still.
func runAt(t *testing.T, now time.Time, line, source string, more ...string) result {
	args := strings.Fields(line)
	for i, arg := range args {
		if arg == "SOURCE" {
			args[i] = source
		}
	}
	var stdout, stderr bytes.Buffer
	env := Environment{
		Stdout: Stream{Writer: &stdout}, Stderr: Stream{Writer: &stderr}, Now: func() time.Time { return now },
	}
	code := Run(t.Context(), append(args, more...), env)
	return result{code, stdout.String(), stderr.String()}
}

func mustSave(t *testing.T, line, source string, more ...string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "site.rscope")
	if saving := runAt(t, timeOfSaving, line, source, append(more, "--save", path)...); saving.code == exitFailed {
		t.Fatal(saving.stderr)
	}
	return path
}

func expectSameOutput(t *testing.T, what string, got, want result) {
	t.Helper()
	if want.code == exitFailed {
		t.Fatalf("%s: %s", what, want.stderr)
	}
	if got.code != want.code {
		t.Errorf("%s: exit %d, want %d\n%s\nwant\n%s", what, got.code, want.code, got.stderr, want.stderr)
	}
	gotLines, wantLines := strings.SplitAfter(got.stdout, "\n"), strings.SplitAfter(want.stdout, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s, line %d:\n got %.900s\nwant %.900s", what, i+1, gotLines[i], wantLines[i])
			return
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Errorf("%s: %d lines, want %d", what, len(gotLines), len(wantLines))
	}
}

// saysWhenSaved matches what an HTML report adds for a saved site.
var saysWhenSaved = regexp.MustCompile(
	`site.rscope was saved on [^<]*?then; |<li>site.rscope was saved on [^<;]*</li>|saved on `)

func TestASavedSitePrintsWhatTheSitePrints(t *testing.T) {
	const logLine = `203.0.113.7 - - [01/Oct/2026:10:00:00 +0000] "GET %s HTTP/1.1" 200 5 "-" "Googlebot/2.1"` + "\n"
	log := fixture.File(t, "access.log", fmt.Sprintf(logLine+logLine, "/cart/10.html", "/guides/1.html"))
	list := fixture.File(t, "clicks.csv", "Page,Clicks\n/shop/4.html,7\n/new,2\n")
	draft := fixture.File(t, "draft.txt", "# a draft\nUser-agent: *\nDisallow: /guides/\n")
	expect := fixture.File(t, "site.expect", "indexable Googlebot /\nblocked GPTBot /shop/a\n")
	lines := []string{
		"SOURCE", "groups SOURCE", "agents SOURCE", "sitemaps SOURCE --format jsonl", "policy SOURCE --block GPTBot",
		"test SOURCE / /cart/1 https://other.example/x -a GPTBot -a bingbot", "test SOURCE --expect " + expect,
		"urls SOURCE --format jsonl", "urls SOURCE --format sitemap", "urls SOURCE --urls " + list + " --format csv",
		"urls SOURCE --log " + log + " --format csv", "urls SOURCE -a GPTBot --dialect rfc9309",
		"urls SOURCE --check --format jsonl", "urls SOURCE --check --filter under:/shop/",
		"urls SOURCE --crawl --format jsonl", "urls SOURCE --crawl -a bingbot --robots " + draft,
		"audit SOURCE --format jsonl", "audit SOURCE --check --format jsonl", "audit SOURCE --crawl --each-url",
		"audit SOURCE --crawl --format html", "audit SOURCE --crawl --robots " + draft,
		"links SOURCE --format csv", "page SOURCE / --links", "page SOURCE / --crawl --format jsonl",
		"logs SOURCE " + log + " --by url", "diff SOURCE " + draft,
		"compare SOURCE SOURCE --crawl --fail-on change --format csv",
	}
	for seed := range uint64(6) {
		isFolder := seed%3 == 2
		files := randomFaultySite(rand.New(rand.NewPCG(seed, 0)), 30, isFolder)
		server := fixture.Serve(t, files)
		source := server.URL
		if isFolder {
			source = fixture.Folder(t, files)
		}
		path := mustSave(t, "audit SOURCE --crawl", source)
		for _, line := range lines {
			want := runAt(t, timeOfSaving, line, source)
			requests := len(server.Paths())
			got := runAt(t, timeOfSaving.AddDate(1, 0, 0), line, path)
			got.stdout = saysWhenSaved.ReplaceAllString(got.stdout, "")
			expectSameOutput(t, fmt.Sprintf("seed %d: %s", seed, line), got, want)
			if made := server.Paths()[requests:]; len(made) > 0 {
				t.Errorf("%s requested %v", line, made)
			}
			if !strings.Contains(got.stderr, "site.rscope was saved on 2026-11-05 at 09:30 UTC") {
				t.Errorf("%s does not say when: %s", line, got.stderr)
			}
		}
		if same := runAt(t, timeOfSaving, "compare SOURCE "+path+" --crawl --format jsonl", source); same.stdout != "" {
			t.Errorf("seed %d differs from itself: %s", seed, same.stdout)
		}
	}
}

// To save must not change what a run prints, and the same run on the file must print that again.
func TestASavedRunPrintsTheSameAgain(t *testing.T) {
	server := fixture.Serve(t, randomFaultySite(rand.New(rand.NewPCG(7, 0)), 30, false))
	draft := fixture.File(t, "draft.txt", "User-agent: *\nDisallow: /guides/\nSitemap: "+server.URL+"/1.xml\n")
	for _, c := range []struct{ source, line, options string }{
		{server.URL, "urls SOURCE --check --format jsonl", ""},
		{server.URL, "audit SOURCE --check --format jsonl", ""},
		{server.URL, "urls SOURCE --check --format jsonl", "--max-pages 5"},
		{server.URL, "audit SOURCE --crawl --format jsonl", "--max-pages 5"},
		{server.URL, "audit SOURCE --crawl --format jsonl", "--robots " + draft},
		{server.URL + "/1.xml", "urls SOURCE --format jsonl", ""},
		{draft, "audit SOURCE", ""},
		{fixture.File(t, "sitemap.xml", fixture.URLSet("<loc>https://shop.example/a</loc>")), "urls SOURCE", ""},
		{"demo", "urls SOURCE --crawl --format jsonl", "--log demo"},
		{"demo", "audit SOURCE --crawl --format jsonl", "--log demo"},
	} {
		path := filepath.Join(t.TempDir(), "site.rscope")
		line := c.line + " " + c.options
		want := runAt(t, timeOfSaving, line, c.source)
		expectSameOutput(t, line+" --save", runAt(t, timeOfSaving, line, c.source, "--save", path), want)
		expectSameOutput(t, line+" from the file", runAt(t, time.Now(), c.line, path), want)
	}
}

func TestASavedSiteIsIncompleteWhereItHoldsLess(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{
		"/robots.txt": "Sitemap: {origin}/sitemap.xml", "/sitemap.xml": fixture.URLSet("/", "/a"),
		"/": fixture.HTML("", "/a", "/b"), "/a": fixture.HTML(""), "/b": fixture.HTML(""),
	})
	loaded := mustSave(t, "urls SOURCE", server.URL)
	checked := mustSave(t, "urls SOURCE --check", server.URL)
	requests := len(server.Paths())
	draft := fixture.File(t, "draft.txt", "Sitemap: "+server.URL+"/new.xml\n")
	other := fixture.Serve(t, nil)
	for _, c := range []struct {
		path, line string
		code       int
		told       string
	}{
		{loaded, "urls SOURCE --check", exitIncomplete, "no answer for 2 of 2 pages"},
		{loaded, "page SOURCE /a", exitIncomplete, "does not hold"},
		{loaded, "test SOURCE --expect " + fixture.File(t, "e", "noindex * /a"), exitIncomplete, "does not hold"},
		{loaded, "test SOURCE " + other.URL + "/a", exitIncomplete, "does not hold"},
		{loaded, "urls SOURCE --robots " + draft, exitIncomplete, "new.xml"},
		{loaded, "urls SOURCE --sitemap " + other.URL + "/s.xml", exitDone, "--sitemap has no effect"},
		{checked, "urls SOURCE", exitDone, "add --check"},
		{checked, "urls SOURCE --check", exitDone, ""},
		{checked, "links SOURCE", exitIncomplete, "saved without --crawl"},
		{checked, "page SOURCE /a", exitDone, ""},
		{checked, "urls SOURCE --check --urls " + fixture.File(t, "urls.txt", "/c"), exitIncomplete, "1 of 3 pages"},
	} {
		if got := runAt(t, time.Now(), c.line, c.path); got.code != c.code || !strings.Contains(got.stderr, c.told) {
			t.Errorf("%s: exit %d, %s", c.line, got.code, got.stderr)
		}
	}
	if made := slices.Concat(server.Paths()[requests:], other.Paths()); len(made) > 0 {
		t.Errorf("requested %v", made)
	}
}

func TestASavedSiteIsJudgedAsOfItsTime(t *testing.T) {
	head := `<meta name=robots content="unavailable_after: 2026-12-01">`
	server := fixture.Serve(t, fixture.Files{"/": fixture.HTML(head)})
	path := mustSave(t, "urls SOURCE --crawl", server.URL)
	later := timeOfSaving.AddDate(1, 0, 0)
	live, saved := runAt(t, later, "page SOURCE", server.URL), runAt(t, later, "page SOURCE", path)
	if live.code != exitNegative || saved.code != exitDone {
		t.Errorf("the site exits %d, and its file %d", live.code, saved.code)
	}
}

func TestSaveRefusesBeforeAnyRequest(t *testing.T) {
	server := fixture.Serve(t, nil)
	otherSite := mustSave(t, "urls SOURCE", "demo")
	notes := fixture.File(t, "notes.txt", "my notes")
	fresh := filepath.Join(t.TempDir(), "new.rscope")
	before, _ := os.ReadFile(otherSite)
	for options, told := range map[string]string{
		"--save " + otherSite:                      "exists already; add --resume",
		"--save " + otherSite + " --resume":        "holds another site",
		"--save " + notes + " --resume":            "is not a saved site",
		"--save " + t.TempDir() + " --resume":      "is not a saved site",
		"--save " + fresh + " -o " + fresh:         "name two files",
		"--save " + filepath.Join(fresh, "a"):      "cannot save to",
		"--save " + fresh + " --urls " + fresh[1:]: "cannot read",
		"--save -": "the name of a file",
		"--resume": "needs --save",
	} {
		got := runAt(t, time.Now(), "urls SOURCE "+options, server.URL)
		if got.code != exitFailed || !strings.Contains(got.stderr, told) {
			t.Errorf("%s: exit %d, %s", options, got.code, got.stderr)
		}
	}
	after, _ := os.ReadFile(otherSite)
	kept, _ := os.ReadFile(notes)
	_, err := os.Stat(fresh)
	if len(server.Paths()) > 0 || !bytes.Equal(before, after) || string(kept) != "my notes" || err == nil {
		t.Errorf("requests %v, notes %q, new file: %v", server.Paths(), kept, err)
	}
}

func TestACrawlThatIsCutAndResumedEqualsAnUnbrokenOne(t *testing.T) {
	const line = "urls SOURCE --crawl --format jsonl"
	random := rand.New(rand.NewPCG(3, 0))
	for _, limit := range []string{"10000", "150"} {
		server := fixture.Serve(t, randomFaultySite(random, 300, false))
		unbroken := runAt(t, timeOfSaving, line, server.URL, "--max-pages", limit)
		audited := runAt(t, timeOfSaving, "audit SOURCE --crawl --each-url", server.URL, "--max-pages", limit)
		path := mustSave(t, line, server.URL, "--max-pages", limit)
		for range 5 {
			info, err := os.Stat(path)
			if err != nil {
				t.Fatal(err)
			}
			size := random.Int64N(info.Size())
			if err := os.Truncate(path, size); err != nil {
				t.Fatal(err)
			}
			what := fmt.Sprintf("cut to %d of %d bytes", size, info.Size())
			resumed := runAt(t, timeOfSaving, line, server.URL, "--max-pages", limit, "--save", path, "--resume")
			expectSameOutput(t, what, resumed, unbroken)
			fromFile := runAt(t, time.Now(), "audit SOURCE --crawl --each-url", path)
			expectSameOutput(t, what+", then read", fromFile, audited)
		}
		requests := len(server.Paths())
		again := runAt(t, timeOfSaving, line, server.URL, "--max-pages", limit, "--save", path, "--resume")
		if strings.Contains(unbroken.stderr, "--max-pages") {
			expectSameOutput(t, "a whole file", again, unbroken)
		} else {
			expectEnd(t, again, exitFailed, "nothing to resume")
		}
		if made := server.Paths()[requests:]; len(made) > 0 {
			t.Errorf("a whole file was resumed, and that requested %v", made)
		}
	}
}

func TestALateResumeObeysTodaysRobotsFile(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/sitemap.xml": fixture.URLSet("/a"), "/a": fixture.HTML("")})
	path := mustSave(t, "urls SOURCE", server.URL)
	server.Handle("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-agent: robotscope\nDisallow: /")
	})
	requests := len(server.Paths())
	runAt(t, timeOfSaving.AddDate(0, 0, 2), "urls SOURCE --check --resume --save "+path, server.URL)
	if made := server.Paths()[requests:]; !slices.Equal(made, []string{"/robots.txt"}) {
		t.Errorf("requested %v", made)
	}
}

func TestASavedCheckKnowsTheMadeUpPath(t *testing.T) {
	for name, paths := range map[string][]string{"one soft 404": {"/", "/gone"}, "two alike": {"/", "/gone", "/lost"}} {
		folder := fixture.Folder(t, fixture.Files{
			"/robots.txt":  "Sitemap: https://shop.example/sitemap.xml",
			"/sitemap.xml": strings.ReplaceAll(fixture.URLSet(paths...), "{origin}", "https://shop.example"),
			"/index.html":  fixture.Article("Home", ""), "/all.html": fixture.Article("Our shop", ""),
			"/_redirects": "/* /all.html 200",
		})
		file := filepath.Join(t.TempDir(), "site.rscope")
		live := run(t.Context(), "urls", folder, "--check").stdout
		for _, args := range [][]string{{"urls", folder, "--check", "--save", file}, {"urls", file, "--check"}} {
			if got := run(t.Context(), args...).stdout; got != live {
				t.Errorf("%s, %v: got\n%s\nand not\n%s", name, args, got, live)
			}
		}
		expectAllIn(t, run(t.Context(), "audit", file, "--check").stdout, "a made-up path answers 200")
	}
}
