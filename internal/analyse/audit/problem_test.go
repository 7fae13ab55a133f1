package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/dev/fixture"
	st "robotscope/internal/dev/studytest"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
)

func checksByProblem(report *audit.Report) string {
	var problems []string
	for _, p := range report.Problems {
		var ids []string
		for _, f := range p.Findings {
			ids = append(ids, f.Check.ID)
		}
		problems = append(problems, fmt.Sprint(strings.Join(ids, "+"), " ", p.Pages))
	}
	return strings.Join(problems, ", ")
}

func TestInTheDemoAnAccidentOutranksABlockThatIsMeant(t *testing.T) {
	_, report := audited(t, "demo", true)
	first := report.Problems[0]
	st.Expect(t, "title", first.Title, "line 7 blocks /sellers/ by accident")
	st.Expect(t, "findings, pages and fix", fmt.Sprint(len(first.Findings), first.Pages, first.Fixer() != nil), "3 9 true")
	at := slices.IndexFunc(report.Problems, func(p *audit.Problem) bool { return p.Lead.Line == 4 })
	if at < audit.Headline || report.Problems[at].Pages != 13 {
		t.Errorf("the sorted copies are at %d", at)
	}
}

func TestFindingsWithOneCauseAreOneProblem(t *testing.T) {
	for want, files := range map[string]fixture.Files{
		"page-error+canonical-broken 2": both(listing("/", "/a", "/gone"),
			fixture.Files{"/a": fixture.HTML(canonical("/gone"), "/")}),
		"url-blocked+rule-too-wide 1": both(listing("/", "/a", "/cartoon"), both(rules("UA: * | Disallow: /cart"),
			fixture.Files{"/a": titled("A", "", "/cartoon"), "/cartoon": titled("B", "")})),
		"robots-missing 0": {"/robots.txt": "!404"},
	} {
		_, report := audited(t, fixture.Serve(t, healthy(files)).URL, true)
		st.Expect(t, "problems", checksByProblem(report), want)
	}
}

func TestClicksOutrankPages(t *testing.T) {
	files := both(rules("UA: * | Disallow: /x/ | Disallow: /y/"), listing("/x/1", "/x/2", "/y/1"))
	server := fixture.Serve(t, healthy(files))
	var config site.Config
	config.Options.URLLists = []string{fixture.File(t, "top.csv", "Page,Clicks\n"+server.URL+"/y/1,40\n")}
	report, _ := audit.Run(t.Context(), st.Load(t, server.URL, config).View)
	first := report.Problems[0]
	st.Expect(t, "line and clicks", fmt.Sprint(first.Lead.Line, first.Clicks, first.Lead.Clicks), "3 40 40")
}

func TestACatchAllPageLeadsItsSymptoms(t *testing.T) {
	caught := fixture.Article("Oops", "")
	files := both(listing("/", "/a", "/x", "/y", "/z"), fixture.Files{
		"/a": fixture.HTML(canonical("/x"), "/"), "/x": caught, "/y": caught, "/z": caught, "/" + crawl.MadeUpName: caught,
	})
	_, report := audited(t, fixture.Serve(t, healthy(files)).URL, true)
	first := report.Problems[0]
	_, loss := report.AtRisk()
	got := fmt.Sprint(first.Lead.Check.ID, " ", len(first.Findings), first.Pages, loss.Pages)
	st.Expect(t, "lead, findings, pages and pages at risk", got, "soft-404 2 4 1")
}
