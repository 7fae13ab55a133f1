package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/dev/fixture"
	"robotscope/internal/dev/studytest"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/table"
)

func TestTheAuditPageKeepsASitesTextAsText(t *testing.T) {
	const attack = `"><script>alert(1)</script><img src=//a.example/x>`
	v := studytest.Load(t, fixture.Folder(t, fixture.Files{
		"/robots.txt":  "User-agent: *\nDisallow: /\n" + attack,
		"/sitemap.xml": fixture.URLSet("<loc><![CDATA[https://a.example/" + attack + "/a]]></loc>"),
	}), site.Config{}).View
	result, _ := audit.Run(t.Context(), v)
	var page strings.Builder
	a := Audit{View: v, Report: result, Now: time.Now()}
	if err := a.Export(t.Context(), table.NewWriter(&page, table.HTML)); err != nil {
		t.Fatal(err)
	}
	document, _ := goquery.NewDocumentFromReader(strings.NewReader(page.String()))
	outside := document.Find(`script, link, [src], a:not([href^="#"])`)
	if outside.Length() > 0 || strings.Contains(page.String(), "ZgotmplZ") {
		t.Error("the page runs or loads something, or lost a style")
	}
	hasFindings := document.Find("article[id]").Length() == len(result.Problems)
	if document.Find("#line-3 .text").Text() != attack || !hasFindings || document.Find(".chart .bar").Length() != 1 {
		t.Errorf("something is missing from\n%s", page.String())
	}
}

func TestAPathIsHiddenOnlyWhereItIsOne(t *testing.T) {
	paths := new(localPaths)
	paths.addFolder("/docs")
	paths.addFiles("/home/ann/list.csv", "https://a.example/x/y")
	for written, want := range map[string]string{
		"https://a.example/docs is read from /docs":  "https://a.example/docs is read from the site's folder",
		"/docs/_redirects line 2":                    "_redirects line 2",
		"/docsify and https://a.example/x/y":         "/docsify and https://a.example/x/y",
		fmt.Sprintf("%q: bad", "/home/ann/list.csv"): `"list.csv": bad`,
	} {
		studytest.Expect(t, written, paths.hide(written), want)
	}
}
