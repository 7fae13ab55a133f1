package saved_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/diag"
	"robotscope/internal/dev/studytest"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
)

// Users have files of version 1, so this one never changes. A new format gets a file of its own.
func TestVersion1Opens(t *testing.T) {
	const path = "testdata/version1.rscope"
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	studytest.Expect(t, "the file", fmt.Sprintf("%.8x", sha256.Sum256(file)), "a383dec4b13d0359")
	s := studytest.Open(t, path, site.Config{})
	s.LoadWithRendering(t.Context())
	v := studytest.Look(t, s)

	const served = "User-agent: *\r\nDisallow: /cart\r\nSitemap: https://shop.example/index.xml\r\n# caf\xe9\r\n"
	studytest.Expect(t, "robots.txt", s.Served.File.String(), served)
	studytest.Expect(t, "draft", s.Robots.URL, "draft.txt")
	studytest.Expect(t, "day", s.Now().Format("2006-01-02"), "2027-01-02")
	studytest.Expect(t, "sitemaps", v.Sitemaps(), 4)
	studytest.Expect(t, "problem", v.Sitemap(1).Problems[0].Examples[0], "soon")
	studytest.Expect(t, "unread sitemap", view.Gaps(v.View)[0], diag.Diagnostic{
		Code: diag.SitemapUnread, Subject: "https://shop.example/gone.xml", Cause: diag.OfStatus(404),
	})
	studytest.Expect(t, "cut", v.Diagnostics.Has(diag.SavedCut), false)
	studytest.Expect(t, "unreached", v.Crawl.Unreached.Pages[0].Visit.Title, "Alone")

	var rows []string
	for p := range v.Pages() {
		clicks, _ := v.Clicks(p.Row)
		visit := p.Visit()
		rows = append(rows, fmt.Sprintf("%s %s %q from %v: %d %q, %d links, %d clicks, %d hits",
			p.Path, p.Verdict, p.LastMod(), v.Places(p.Row), visit.Status, visit.Title+visit.Target(), len(visit.Links),
			clicks, p.Hits().Count))
	}
	studytest.Expect(t, "rows", strings.Join(rows, "\n"), strings.Join([]string{
		`/ allowed "2026-10-01" from [1]: 200 "Shop", 3 links, 0 clicks, 0 hits`,
		`/boots allowed "soon" from [1 2 -1 -2]: 200 "Boots", 0 links, 7 clicks, 0 hits`,
		`/cart blocked "" from [1 -3]: 404 "", 0 links, 0 clicks, 2 hits`,
		`/old allowed "" from [2]: 301 "https://shop.example/boots", 0 links, 0 clicks, 0 hits`,
		`/x unknown "" from [2]: 0 "", 0 links, 0 clicks, 0 hits`,
		`/listed blocked "" from [-1]: 404 "", 0 links, 2 clicks, 0 hits`,
		`/hats allowed "" from [-2]: 200 "Hats", 0 links, 0 clicks, 0 hits`,
	}, "\n"))

	home := s.Inspect(t.Context(), "https://shop.example/").Page
	studytest.Expect(t, "links", home.Links[2], page.Link{URL: "https://other.example/", Text: "Other", NoFollow: true})
	studytest.Expect(t, "asset", home.Assets[0].URL, "https://shop.example/a.css")
	studytest.Expect(t, "directive", s.Inspect(t.Context(), "/hats").Visit.Directives[0].Name, "noindex")
}
