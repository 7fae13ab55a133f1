package compare_test

import (
	"slices"
	"testing"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/diag"
	"robotscope/internal/dev/fixture"
	st "robotscope/internal/dev/studytest"
	"robotscope/internal/gather/crawl"
	"robotscope/robots"
)

func TestWhatScriptsDoOnOneSideOnlyIsNoChange(t *testing.T) {
	plain := st.Check(t, served(t, fixture.Files{
		"/sitemap.xml": fixture.URLSet("/hidden", "/still", "/left"), "/hidden": fixture.Article("Hidden", ""),
		"/still": fixture.Article("Still", ""), "/left": fixture.Article("Left", ""),
	}), false)
	in := plain.InputFor(plain.Judge)
	in.Crawl.Rendered, in.Crawl.Visits = true, slices.Clone(in.Crawl.Visits)
	for i := range in.Crawl.Visits {
		if visit := &in.Crawl.Visits[i]; visit.Title != "Left" {
			visit.Rendering = &crawl.Rendering{Facts: visit.Facts, Links: visit.Links}
			if visit.Title == "Hidden" {
				visit.Rendering.Facts.Directives = robots.ParseMeta("robots", "noindex", false)
			}
		}
	}
	rendered := plain
	var err error
	if rendered.View, err = view.New(t.Context(), in, nil); err != nil {
		t.Fatal(err)
	}
	st.Expect(t, "a gap for the page that was left", view.Gaps(rendered.View).Has(diag.PagesNotRendered), true)
	for _, sides := range [][2]st.Loaded{{plain, rendered}, {rendered, plain}} {
		r := against(t, sides[0], sides[1])
		st.Expect(t, "differs", r.Differs(), false)
		st.Expect(t, "pages that were not compared", r.Unseen.Unlike.Count, 1)
	}
}
