package cli

import (
	"context"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"robotscope/internal/dev/fixture"
)

// threeSites are one that blocks GPTBot, one that a firewall hides, and one that does not exist.
func threeSites(t *testing.T) (list string, open *fixture.Server, names []string) {
	open = fixture.Serve(t, fixture.Files{
		"/robots.txt":  "User-agent: GPTBot\nDisallow: /\nSitemap: {origin}/sitemap.xml",
		"/sitemap.xml": fixture.URLSet("/"), "/": fixture.HTML(""),
	})
	names = []string{open.URL, fixture.Serve(t, fixture.Files{"/robots.txt": "!403"}).URL, "./no-such-folder"}
	typed := strings.Replace(strings.Join(names, "\n"), "http://", "ann:hunter2@", 1)
	names[0] = strings.TrimPrefix(names[0], "http://")
	return fixture.File(t, "sites.txt", typed), open, names
}

func columnOf(t *testing.T, table, name string) (cells []string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	if err != nil || len(records) == 0 || !slices.Contains(records[0], name) {
		t.Fatalf("no column %s (%v) in %s", name, err, table)
	}
	for _, record := range records[1:] {
		cells = append(cells, record[slices.Index(records[0], name)])
	}
	return cells
}

func TestEachSiteOfAListGetsItsRowsInOrder(t *testing.T) {
	list, open, names := threeSites(t)
	for _, c := range []struct {
		command, field, why string
		values              []string
		code                int
	}{
		{"test", "allowed", "reason", []string{"false", "", ""}, exitNegative},
		{"agents", "access", "caveat", []string{"none", "unknown", "unknown"}, exitIncomplete},
	} {
		got := run(t.Context(), c.command, "--sites", list, "-a", "GPTBot", "--format", "csv")
		why := columnOf(t, got.stdout, c.why)
		if got.code != c.code || !slices.Equal(columnOf(t, got.stdout, "site"), names) ||
			!slices.Equal(columnOf(t, got.stdout, c.field), c.values) || !strings.Contains(got.stderr, "2 of 3 sites") ||
			!strings.Contains(why[1], "403") || !strings.Contains(why[2], "no such file") ||
			strings.Contains(got.stdout+got.stderr, "hunter2") {
			t.Errorf("%s: got %+v", c.command, got)
		}
	}
	if asked := open.Paths(); !slices.Equal(asked, []string{"/robots.txt", "/robots.txt"}) {
		t.Errorf("requested %v", asked)
	}
}

func TestAListOfSitesIsOneSheet(t *testing.T) {
	list, _, names := threeSites(t)
	path := filepath.Join(t.TempDir(), "sites.xlsx")
	run(t.Context(), "test", "--sites", list, "-o", path)
	book, err := excelize.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	columns, err := book.GetCols("test")
	if err != nil || !slices.Equal(columns[len(columns)-1], append([]string{"site"}, names...)) {
		t.Errorf("got %v, %v", columns, err)
	}
}

func TestWhatBelongsToOneSiteIsRefusedForAList(t *testing.T) {
	list, open, _ := threeSites(t)
	robotsFile := fixture.File(t, "robots.txt", "User-agent: *\nDisallow: /a")
	for told, args := range map[string][]string{
		"--header is for one site": {"test", "--sites", list, "--header", "Cookie: a=b"},
		"in the place of SOURCE":   {"agents", "--sites", list, "demo"},
		"paths that start with /":  {"test", "--sites", list, "demo"},
		"overwrite " + list:        {"test", "--sites", list, "-o", list},
		"overwrite " + robotsFile:  {"test", "--sites", fixture.File(t, "l.txt", robotsFile), "-o", robotsFile},
	} {
		if got := run(t.Context(), args...); got.code != exitFailed || !strings.Contains(got.stderr, told) {
			t.Errorf("%v: got %+v", args, got)
		}
	}
	if kept, _ := os.ReadFile(robotsFile); open.Paths() != nil || !strings.Contains(string(kept), "Disallow") {
		t.Errorf("requested %v, and left %q", open.Paths(), kept)
	}
}

func TestATerminalShowsOneRowForEachSite(t *testing.T) {
	list, _, names := threeSites(t)
	got := onTerminal(t, 120, map[string]string{"NO_COLOR": "1"}, "agents", "--sites", list, "-a", "GPTBot")
	lines := strings.Split(got.stdout, "\n")
	if !slices.Equal(strings.Fields(lines[1]), []string{names[0], "blocked"}) ||
		!strings.Contains(got.stdout, "block GPTBot completely: 1 of 1.\nThe rules of 2 other sites are unknown.") {
		t.Errorf("got %s", got.stdout)
	}
}

func TestAnAuditOfManySitesCallsNoneCleanThatItCouldNotSee(t *testing.T) {
	list, _, names := threeSites(t)
	got := run(t.Context(), "audit", "--sites", list, "--fail-on", "never", "--format", "csv")
	var unknown []string
	for i, severity := range columnOf(t, got.stdout, "severity") {
		if severity == "unknown" {
			unknown = append(unknown, columnOf(t, got.stdout, "site")[i])
		}
	}
	if got.code != exitIncomplete || !slices.Equal(slices.Compact(unknown), names[1:]) {
		t.Errorf("got %+v", got)
	}
	report := run(t.Context(), "audit", "--sites", fixture.File(t, "demo.txt", "demo"), "--format", "markdown")
	expectAllIn(t, report.stdout, "| demo | in part |", "| 290 | ✗ Line 7 blocks `/sellers/`")
}

func TestAFailingRobotsFileBlocksNobodyOnPurpose(t *testing.T) {
	list := fixture.File(t, "sites.txt", fixture.Serve(t, fixture.Files{"/robots.txt": "!500"}).URL)
	got := run(t.Context(), "agents", "--sites", list, "-a", "GPTBot", "--format", "markdown")
	expectAllIn(t, got.stdout, "| unknown |", "500", "The rules of 1 other site are unknown.")
}

func TestAnInterruptedListKeepsTheSitesThatWereRead(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	lastWasAsked := make(chan bool, 1)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	last := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { lastWasAsked <- true }))
	defer last.Close()
	go func() {
		<-lastWasAsked
		interrupt()
	}()
	// The last site is begun only when a worker is free, so some site before it has ended.
	names := []string{silent.URL}
	for n := range 100 {
		names = append(names, fixture.File(t, fmt.Sprint(n, ".txt"), "User-agent: *\nDisallow: /a"))
	}
	list := fixture.File(t, "sites.txt", strings.Join(append(names, last.URL), "\n"))
	got := run(ctx, "test", "--sites", list, "--format", "csv")
	allowed := columnOf(t, got.stdout, "allowed")
	if got.code != exitInterrupted || allowed[0] != "" || !slices.Contains(allowed, "true") {
		t.Errorf("got %+v", got)
	}
}
