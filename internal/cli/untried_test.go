package cli

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
	"robotscope/internal/dev/studytest"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
)

func TestAMigrationSaysWhatItDidNotTry(t *testing.T) {
	live := fixture.Serve(t, listedSite("/a /private /hidden", fixture.Files{"/hidden": noindexPage})).URL
	plan := fixture.File(t, "map.csv", "/other,/a\n")
	got := run(t.Context(), "migration", live, live, "--check", "--exclude", "/private", "--map", plan,
		"--format", "markdown")
	expectEnd(t, got, exitDone, "skipped 1 URL by --exclude")
	for _, want := range []string{"fix. 1 more was excluded.", "1 URL by", "old site: 1 URL", "1 row of"} {
		if !strings.Contains(got.stdout, want) {
			t.Errorf("the report lacks %q:\n%s", want, got.stdout)
		}
	}
	expectEnd(t, run(t.Context(), "migration", live, live, "--exclude", "/"), exitFailed, "all were left out")
}

func TestAMigrationUsesSavedRenderingsOnlyIfAsked(t *testing.T) {
	const shell = `<!doctype html><div id="app"></div><script src="/app.js"></script>`
	live := fixture.Serve(t, listedSite("/a", fixture.Files{"/a": "!Content-Type: text/html\n" + shell})).URL
	s := studytest.Check(t, studytest.Load(t, live, site.Config{}), false).Study
	result, saved := s.Recorder.Result(), filepath.Join(t.TempDir(), "new.rscope")
	result.Rendered = true
	result.Visits[0].Rendering = &crawl.Rendering{Facts: page.Facts{HTML: true, Type: page.WebPage, Words: 200}}
	s.Recorder.Replace(result)
	if err := cmp.Or(s.Saver.Start(saved), s.Saver.Close()); err != nil {
		t.Fatal(err)
	}

	old := fixture.File(t, "old.txt", "/a\n")
	expectEnd(t, run(t.Context(), "migration", old, saved), exitIncomplete, "add --render to use them")
	expectEnd(t, run(t.Context(), "migration", old, saved, "--render"), exitDone, "none needs a fix")
}

func TestAnEmptyReportOnLogsSaysWhy(t *testing.T) {
	for flag, want := range map[string]string{
		"--agent=NoSuchBot": "No request from the crawlers of", "--since=2099-01-01": "The logs hold no requests from",
	} {
		if got := run(t.Context(), "logs", "demo", "demo", flag, "--format", "html"); !strings.Contains(got.stdout, want) {
			t.Errorf("%s: the report lacks %q", flag, want)
		}
	}
}
