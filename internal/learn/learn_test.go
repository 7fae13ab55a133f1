package learn

import (
	"fmt"
	"strings"
	"testing"

	"robotscope/internal/fixture"
	"robotscope/robots"
)

// otherAnswers are right, and written unlike the lessons' own solutions. For a
// quiz they also pin what the engine says.
var otherAnswers = map[string]string{
	"where-it-lives":     "1. No\n2. Yes\n3. yes, it is misnamed\n4. no",
	"block-all":          "user-agent:*\r\ndisallow:*",
	"folders-and-a-file": "User-agent: *\nDisallow: /old.html*\nDisallow: /tmp/\n\nUser-agent: *\nDisallow: /cgi-bin/ # scripts",
	"prefix":             "User-agent: *\nDisallow: /sell/*\nAllow: /sellers",
	"one-crawler":        "User-agent: *\nAllow: /\nUser-agent: ahrefsbot/7.0\nDisallow: /*",
	"let-one-in":         "User-agent: slurp\nAllow: /\nUser-agent: *\nDisallow: /archive/",
	"longest-match":      "User-agent: *\nDisallow: /docs/public/drafts/\nAllow: /docs/public/*\nDisallow: /docs/",
	"wildcards":          "User-agent: *\nDisallow: *.pdf$\nDisallow: *&sort=*\nDisallow: *?sort=",
	"no-inheritance":     "User-agent: *\nUser-agent: bingbot\nDisallow: /admin/\nDisallow: /cart/\nUser-agent: bingbot\nDisallow: /search/",
	"joined-groups":      "User-agent: CCBot\nDisallow: /\nUser-agent: *\nCrawl-delay: 5",
	"ai-training": "User-agent: CCBot\nDisallow: /\nUser-agent: google-extended\nUser-agent: __usage_ai-training\nDisallow: /\n" +
		"User-agent: ClaudeBot\nUser-agent: GPTBot\nDisallow: *",
	"noindex":    "Ann Example\r\nN\r\nY\r\nN\r\nY\r\n",
	"sitemaps":   "\uFEFFtrue\nfalse\nfalse\ntrue",
	"not-a-lock": "# my answers\nblocked\nyes\nallowed\nno",
}

func mark(t *testing.T, lesson *Lesson, answer string) string {
	t.Helper()
	faults, err := lesson.Mark(t.Context(), answer)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(faults, "\n")
}

func TestEachLessonMarksByBehaviour(t *testing.T) {
	if len(Course()) < 12 {
		t.Errorf("%d lessons", len(Course()))
	}
	for _, lesson := range Course() {
		solution := lesson.Solution
		answers, err := lesson.Answers(t.Context())
		for _, answer := range answers {
			solution += answer.Word() + "\n"
		}
		for _, right := range []string{solution, otherAnswers[lesson.Name]} {
			if faults := mark(t, lesson, right); faults != "" || err != nil {
				t.Errorf("%s: %q fails: %s %v", lesson.Name, right, faults, err)
			}
		}
		if mark(t, lesson, lesson.Start) == "" || lesson.Hint == "" || lesson.Text == "" {
			t.Errorf("%s: its starting file passes, or it lacks a hint or a text", lesson.Name)
		}
	}
}

func TestAWrongAnswerIsShownWhereItDiffers(t *testing.T) {
	for _, c := range []struct{ lesson, answer, want string }{
		{"block-all", "User-agent: *\nDisallow: /\nAllow: /zebra", "Googlebot should be blocked from /zebra, but line 3 allows it."},
		{"block-all", "User-agent: *\nDisallow: /\nUser-agent: mybot\nDisallow:", "mybot should be blocked from /, but no rule in its group matches."},
		{"block-all", "User-agent: *\nDisallow: /\nUser-agent: AdsBot-Google\nDisallow: /a", ""},
		{"prefix", "User-agent: *\nDisallow: /sell\nAllow: /sellers\nAllow: /selling", "Googlebot should be allowed /sell, but line 2 blocks it."},
		{"noindex", "no\nyes\nyes\nyes", "3. Does Googlebot follow the links on https://a.example/old? No."},
		{"noindex", "no\nyes", "Give 4 answers"},
		{"noindex", "no\nmaybe", "neither yes nor no"},
	} {
		lesson, _ := Find(c.lesson)
		if got := mark(t, lesson, c.answer); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", c.lesson, got, c.want)
		}
	}
}

func TestATeachersOwnLesson(t *testing.T) {
	const content = "\uFEFF== Lesson Ads\r\nTwo\r\nlines.\r\n== task\r\nDo it.\r\n== solution\r\nUser-agent: AdsBot-Google\r\nDisallow: /x\r\nSitemap: https://a.example/s.xml\r\n"
	lesson, err := Find(fixture.File(t, "ads.txt", content))
	if err != nil || lesson.Name != "ads" || lesson.Text != "Two lines." {
		t.Fatalf("got %+v, %v", lesson, err)
	}
	if got := mark(t, lesson, ""); !strings.Contains(got, "AdsBot-Google should be blocked from /x") || !strings.Contains(got, "name the sitemap") {
		t.Errorf("got %q", got)
	}
	for content, want := range map[string]string{
		"== lesson A\n== task\nB":  "either",
		"== lesson A\n\n== tusk":   `:3: "tusk"`,
		"== try\nGooglebot":        "an agent and a path",
		"== ask crawl /a":          "== ask",
		"== file /robots.txt":      "== file URL",
		"== solution\nDisallow: /": "== lesson TITLE",
	} {
		if _, err := Find(fixture.File(t, "bad.txt", content)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestSlipsAreExplained(t *testing.T) {
	file := robots.Parse([]byte("Disallow: /a\nUser agent *\nUser-agent: *\nDisalow: /b\nDisallow: c\nDisallow: /d /e\nDisallow:\nCrawl-delay: 1\n# fine"))
	var lines []int
	for _, slip := range Slips(file) {
		lines = append(lines, slip.Line)
	}
	if fmt.Sprint(lines) != "[1 2 4 5 6]" {
		t.Errorf("got %v", Slips(file))
	}
}
