package cli

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAnAnswerCountsOnlyForTheNamesThatAreTreatedAlike(t *testing.T) {
	t.Parallel()
	noIndex := withHead(`<meta name="robots" content="noindex">`)
	toPages := func(name string) rule {
		return func(w http.ResponseWriter, r *http.Request) bool {
			return len(r.URL.Path) <= len("/a/1") && byName(name, "/", noIndex)(w, r)
		}
	}
	save := func(url string, flags ...string) string {
		file := filepath.Join(t.TempDir(), "site.rscope")
		run(t.Context(), slices.Concat([]string{"urls", url, "--check", "--save", file}, flags)...)
		return file
	}
	hidesFromGoogle := pickySite(t, "", toPages("Googlebot")).URL
	asGoogle, plain := save(hidesFromGoogle, "--probe"), save(hidesFromGoogle)
	asOurselves := save(pickySite(t, "", byName("Googlebot", "/", withStatus(403)), toPages("bingbot")).URL, "--probe")

	for _, file := range []string{asGoogle, asOurselves} {
		answers, got := cellsOf(t, "indexable", "", "urls", file, "--check", "-a", "bingbot")
		if strings.Join(answers, "") != "" || got.code != exitIncomplete {
			t.Errorf("a list for bingbot: %+v", got)
		}
		if got := run(t.Context(), "page", file, "/a/2", "-a", "bingbot"); got.code != exitIncomplete {
			t.Errorf("a page for bingbot: %+v", got)
		}
		checks, _ := cellsOf(t, "check", "site-noindex", "audit", file, "--check", "-a", "bingbot")
		expectCells(t, checks)
	}
	for _, sides := range [][]string{{plain, asGoogle}, {asGoogle, plain}} {
		if got := run(t.Context(), "compare", sides[0], sides[1], "--check"); got.code != exitIncomplete || got.stdout != "" {
			t.Errorf("pages in different names were compared: %+v", got)
		}
	}
	got := run(t.Context(), "urls", hidesFromGoogle, "--check", "--save", asGoogle, "--resume")
	if got.code != exitFailed {
		t.Errorf("a run without a probe replaced the pages: %+v", got)
	}
	fair := pickySite(t, "").URL
	if got := run(t.Context(), "compare", save(fair, "--probe"), fair, "--check"); got.code != exitDone {
		t.Errorf("names that are treated alike were not compared: %+v", got)
	}
	got = run(t.Context(), "urls", hidesFromGoogle, "--check", "--probe", "-a", "bingbot", "--save", asGoogle, "--resume")
	if got.code != exitDone {
		t.Errorf("fetching in the other name: %+v", got)
	}
}
