package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/policy"
	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/dev/fixture"
	st "robotscope/internal/dev/studytest"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/study"
	"robotscope/robots"
)

var plain = explain.NoColour()

func shop(t *testing.T) st.Loaded {
	return st.Load(t, fixture.Serve(t, fixture.Files{
		"/robots.txt": "User-agent: Googlebot\nDisallow: /cart/\nAllow: /cart/help\n\nUser-agent: GPTBot\nDisallow: /\n" +
			"Sitemap: {origin}/sitemap.xml\n",
		"/sitemap.xml": fixture.Index("/pages.xml", "/missing.xml"),
		"/pages.xml":   fixture.URLSet("/", "/a/copy", "/cart/1", "/a/hidden"),
		"/":            fixture.Article("Home", `<script src="/cart/app.js"></script>`, "/old", `/a/copy" rel="nofollow`),
		"/a/copy":      fixture.Article("Copy", `<link rel="canonical" href="/">`),
		"/a/hidden":    "!X-Robots-Tag: noindex\n" + fixture.Article("Hidden", `<meta name="bingbot" content="nofollow">`),
		"/old":         "!301 /a/hidden",
	}).URL, st.WithLog(t, "/", "/cart/1"))
}

func expectAll(t *testing.T, lines []string, wanted ...string) {
	t.Helper()
	text := strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, strings.Join(lines, "\n"))
		}
	}
}

func TestAPagesFactsLeadToItsConclusion(t *testing.T) {
	l := st.Check(t, shop(t), true)
	for path, wanted := range map[string][]string{
		"/":         {"Status 200 OK", "Links 2, 1 not followed", "Assets 1, 1 blocked", "Logs fetched 1 time", "✓"},
		"/a/copy":   {"Its canonical", "The canonical page is indexable.", "Listed in http"},
		"/a/hidden": {"X-Robots-Tag noindex", "(not in force for Googlebot)", "✗"},
		"/old":      {"Status 301", "Leads to", "/a/hidden, is not indexable", "Linked from 1 page", "1 click from"},
		"/cart/1":   {"robots.txt blocked for Googlebot", "Disallow: /cart/"},
	} {
		url := l.Address.Origin() + path
		v, chain, err := l.Study.Page(t.Context(), url, l.Judge.Agent)
		if err != nil {
			t.Fatal(err)
		}
		facts := explain.FactsOf(chain)
		facts = append(append(facts, explain.InlinkFacts(v, url, 1)...), explain.LinksOf(chain)...)
		expectAll(t, append(plain.Facts(facts, 200), plain.Headline(&chain, 200)...), wanted...)
	}
}

func TestATraceShowsWhichRuleWins(t *testing.T) {
	l := shop(t)
	ruling := l.Study.Rule(t.Context(), l.Judge, l.Address.Origin()+"/cart/help")
	expectAll(t, plain.Trace(words.Explain(ruling), 60),
		"2 Disallow: /cart/ length 6 loses", "3 Allow: /cart/help length 10 wins", "^ matched")
}

func TestTheGridFitsItsWidthAndPutsEachCellIntoWords(t *testing.T) {
	l := shop(t)
	listing, _ := view.List(t.Context(), l.View, view.Filter{}, view.AsListed)
	grid, _ := view.NewGrid(t.Context(), listing, view.GridAgents(l.View))
	for _, width := range []int{50, 100} {
		layout := explain.NewGridLayout(plain, grid, width, 1)
		rows, sentences := []string{layout.Header("Crawlers", explain.NoColumn)}, []string{explain.GridLegend(grid)}
		for i := range grid.Purposes {
			purpose := &grid.Purposes[i]
			rows = append(rows, layout.Purpose(purpose, explain.NoColumn))
			sentences = append(sentences, explain.PurposeSentence(purpose), explain.CaveatSentence(grid, purpose.Members, 2))
			for _, fold := range purpose.Folds {
				rows = append(rows, layout.Fold("", fold, explain.NoColumn))
				sentences = append(append(sentences, explain.GroupSentences(grid, fold)...), explain.MembersByGroup(fold)...)
				for column := range explain.BlockedHitsColumn(grid) {
					sentences = append(sentences, explain.CellSentence(grid, fold, column))
				}
			}
		}
		for _, row := range rows {
			st.Expect(t, fmt.Sprintf("%q fits in %d", row, width), ansi.StringWidth(row) <= min(width, layout.Width()), true)
		}
		st.Expect(t, "a column is hidden", layout.Hidden() > 0, width == 50)
		expectAll(t, rows, "hits blocked", "75%", "none")
		expectAll(t, sentences, "may fetch 3 of 4 known URLs.", "may fetch 0 of 1 known URL in /cart/.",
			"GPTBot may fetch nothing.", "1 of them for blocked URLs.", "by the group on line 5")
	}
}

func TestGroupsAgentsAndSitemapsInWords(t *testing.T) {
	l := shop(t)
	file, news := l.Judge.File(), robots.NewAgent("Googlebot-News")
	expectAll(t, []string{explain.GroupSummary(&file.Groups[0]), explain.GroupSummary(&file.Groups[1])},
		"The group on line 1 has 2 rules. The group on line 5 blocks every URL.")
	expectAll(t, explain.GroupFollowers(file, 0, []robots.Agent{l.Judge.Agent, news}),
		"It applies to Googlebot by name. It applies to Googlebot-News as a fallback.")
	expectAll(t, append(explain.AboutAgent(news), explain.WhoIs(news), explain.Habits(news), explain.TokenChain(news)),
		"Its operator is Google.", "It ignores Crawl-delay.", "falls back to", "its own group, or else")
	var lines []string
	for _, admission := range l.Site.Config.Roster.Admissions(file) {
		lines = append(lines, explain.Admitted(admission))
	}
	for i := range l.Sitemaps() {
		state, _ := explain.SitemapState(l.Sitemap(i))
		lines = append(append(lines, state), plain.Facts(explain.SitemapFacts(l.Sitemap(i)), 200)...)
	}
	expectAll(t, lines, "1 blocked (GPTBot)", "2 files Found", "Holds 4 URLs", "unreadable Found")
}

func TestWhatIsLackingNamesAKeyOrAFlagForItsAudience(t *testing.T) {
	l := shop(t)
	answer := study.Answer{View: l.View}
	for query, want := range map[string]string{
		"is:noindex":          "only a fetched page can tell: no pages were fetched; press c.",
		"finding:link-broken": "The check link-broken did not run: no links were followed; press C.",
		"finding:url-blocked": "the audit, which is still running",
		"is:new":              "--baseline FILE",
	} {
		filter, _ := view.ParseFilter(query)
		expectAll(t, []string{explain.FilterLack(answer.Lack(filter), l.View)}, want)
	}
	st.Expect(t, "for a command", explain.Lack(audit.NoPages, explain.Command), "no pages were fetched; add --check")
	st.Expect(t, "for a reader", explain.Lack(audit.NoPages, explain.Reader), "no pages were fetched")
	expectAll(t, []string{explain.NotLookedAt(l.View, explain.Screen)}, "No page was looked at", "Press c")
}

func TestAFindingShowsAFewExamplesAndCountsTheRest(t *testing.T) {
	var paths []string
	for i := range 7 {
		paths = append(paths, fmt.Sprint("https://a.example/cart/", i))
	}
	report, _ := audit.Run(t.Context(), st.Load(t, fixture.Folder(t, fixture.Files{
		"/robots.txt": "User-agent: *\nDisallow: /cart/\n", "/sitemap.xml": fixture.URLSet(paths...),
	}), st.WithLog(t, "/")).View)
	var blocks document.Blocks
	for i := range report.Findings {
		blocks.Add(append(explain.Advice(&report.Findings[i]), explain.Examples(&report.Findings[i]))...)
	}
	expectAll(t, document.Lines(plain.Palette, 80, blocks...), "Why ", "Fix ", "/cart/4 and 2 more")
}

func TestAnEditSaysWhomItBlocks(t *testing.T) {
	before, wishes := robots.Parse([]byte("User-agent: *\nDisallow:\n")), []policy.Wish{policy.Block("GPTBot")}
	after, _ := policy.Apply(t.Context(), before, wishes)
	expectAll(t, explain.PolicyNotes(before, after, policy.OutcomeOf(before, after, wishes)),
		"the edit blocks GPTBot (", "lines added", "it is proven")
	expectAll(t, explain.PolicyNotes(after, after, policy.OutcomeOf(after, after, wishes)), "nothing was changed")
}

func TestProgress(t *testing.T) {
	st.Expect(t, "a check", explain.Progress(crawl.Progress{Done: 1, Total: 1200, Paused: true}), "1 of 1,200, paused")
	var logs traffic.Progress
	logs.Lines.Store(2)
	st.Expect(t, "logs from a pipe", plain.LogProgress(&logs), "reading logs: 2 lines, 0 from crawlers")
	logs.TotalBytes.Store(4 << 20)
	logs.Bytes.Store(1 << 20)
	expectAll(t, []string{plain.LogProgress(&logs)}, "━━━━━─────────────── reading logs: 25%, 2 lines")
}
