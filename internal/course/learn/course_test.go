package learn

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"robotscope/internal/course/language"
	"robotscope/internal/dev/fixture"
)

const smallLesson = "== lesson A\n== task\nB\n== solution\nUser-agent: *\nDisallow: /a\n"

func TestLessonFilesOfTheFirstReleaseStillOpen(t *testing.T) {
	course, _, err := Open(t.Context(), "testdata/first-release", english)
	if err != nil {
		t.Fatal(err)
	}
	for name, answer := range map[string]string{
		"01-where-it-lives": "no\nyes\nyes\nno",
		"07-longest-match":  otherAnswers["longest-match"],
		"12-noindex":        "no\nyes\nno\nyes",
		"13-sitemaps":       "yes\nno\nno\nyes",
	} {
		if faults := faultsOf(t, course.Find(name), answer); faults != "" {
			t.Errorf("%s: %s", name, faults)
		}
	}
}

func TestALessonFileAsPeopleSaveIt(t *testing.T) {
	const content = "== Lesson Ads\r\nTwo\r\nlines. 两\r\n行\r\n==task\r\nDo it.\r\n== solution\r\n" +
		"User-agent: AdsBot-Google\r\nDisallow: /x\r\nCrawl-delay: 2\r\nSitemap: https://a.example/s.xml\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	for _, saved := range []string{"\uFEFF" + content, wide} {
		_, lesson, err := Open(t.Context(), fixture.File(t, "ads.txt", saved), english)
		if err != nil || lesson.Name != "ads" || lesson.Text != "Two lines. 两行" {
			t.Fatalf("got %+v, %v", lesson, err)
		}
		faults := faultsOf(t, lesson, "")
		wanted := []string{"AdsBot-Google should be blocked from /x", "name the sitemap", "Crawl-delay of 2"}
		for _, want := range wanted {
			if !strings.Contains(faults, want) {
				t.Errorf("got %q, want %q", faults, want)
			}
		}
	}
}

func TestTheSourceOfEachLessonIsALessonFile(t *testing.T) {
	for _, lang := range language.All() {
		for _, lesson := range BuiltIn(lang).Lessons {
			_, again, err := Open(t.Context(), fixture.File(t, lesson.Name+".txt", lesson.SafeSource()), lang)
			if err != nil || again.Handout() != lesson.Handout() || again.Solution != lesson.Solution {
				t.Errorf("%s, %s: %v", lang.Code(), lesson.Name, err)
			}
		}
	}
}

func TestWhatIsWrongWithALessonFileIsNamed(t *testing.T) {
	const head = "== lesson A\n== task\nB\n"
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("== lesson A\n禁止\n")
	for content, want := range map[string]string{
		head:                        `either "== solution" or some "== ask"`,
		"User-agent: *":             "not a lesson file",
		"== lesson A\n\n== tusk":    `:3: "tusk" is not a section; did you mean task?`,
		"== try\n/a":                "an agent and a path",
		smallLesson + "== try\nbot": "an agent and a path",
		"== ask crawl /a":           "== ask",
		"== file /robots.txt":       "== file URL",
		"== write page":             "== write page|sitemap|links URL",
		"== solution\nDisallow: /":  "== lesson TITLE",
		smallLesson + smallLesson:   ":7: a second lesson starts here",
		smallLesson + "== task":     `:7: the lesson already has "== task" on line 2`,
		gbk:                         ":2: the file has the wrong encoding",
		"=\x00=\x00":                ":1: the file has the wrong encoding",
		`{\rtf1 == lesson A}`:       ":1: the file has the wrong encoding",

		strings.Repeat("#", MaxSize+1):            "limit of 1 MiB",
		smallLesson + "Disalow: /b":               `:7: the solution is broken. The key "Disalow"`,
		smallLesson + "Disallow: b":               ":7: the solution is broken. The path on line 3",
		smallLesson + "== also\nAllow: /":         ":8: the solution is broken. The rule on line 1",
		head + "== solution\n\nblock the cart":    ":6: the solution is broken. Line 1 is not in the form",
		head + "== solution\n<meta name=robots>":  ":5: the solution is broken.",
		head + "== solution\n# still to be done":  ":5: the solution is broken.",
		smallLesson + "== write links http://a.b": "the solution is broken. The page has no link",

		head + "== write sitemap https://a.example/s.xml\n== solution\n" + urlSet("/a"): ":7: the solution is broken.",
	} {
		_, _, err := Open(t.Context(), fixture.File(t, "bad.txt", content), english)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.80q: got %v, want %q", content, err, want)
		}
	}
}

func names(lessons []*Lesson) []string {
	var names []string
	for _, lesson := range lessons {
		names = append(names, lesson.Name)
	}
	return names
}

func TestAFolderIsACourseInTheOrderOfItsNumbers(t *testing.T) {
	folder := fixture.Folder(t, fixture.Files{
		"/10-c.txt": smallLesson, "/2-b.TXT": smallLesson, "/a.txt": smallLesson, "/01-d.txt": smallLesson,
		"/README.txt": "For my class.", "/._a.txt": "\x00", "/notes.md": "== x",
	})
	course, lesson, err := Open(t.Context(), folder, english)
	if err != nil || lesson != nil {
		t.Fatal(lesson, err)
	}
	got := names(course.Lessons)
	if !slices.Equal(got, []string{"01-d", "2-b", "10-c", "a"}) || len(course.Skipped) != 1 {
		t.Errorf("got %v, without %v", got, course.Skipped)
	}
	if course.ID() == BuiltIn(english).ID() || course.LessonOf("ann/c.txt") != course.Lessons[2] {
		t.Errorf("the course is %q, and c.txt answers %+v", course.ID(), course.LessonOf("ann/c.txt"))
	}
}

func TestTheNameThatAnExportWritesIsMarkedFirst(t *testing.T) {
	folder := fixture.Folder(t, fixture.Files{"/cy/block-all.txt": "", "/cy/lesson3.txt": "", "/cy/a/3.txt": ""})
	class, err := BuiltIn(english).ReadClass(folder, nil)
	if err != nil || filepath.Base(class.Submissions[0].Path) != "block-all.txt" {
		t.Errorf("got %+v, %v", class, err)
	}
}

func TestAClassAsStudentsHandItIn(t *testing.T) {
	folder := fixture.Folder(t, fixture.Files{
		"/ann/prefix.txt": "", "/ann/prefix.txt.bak": "", "/ann/Prefix.rtf": "", "/ann/.DS_Store": "",
		"/bo/answers/03 Block_All.txt.txt": "", "/bo/__MACOSX/prefix.txt": "", "/bo/prefx.txt": "",
		"/list.csv": "",
	})
	class, err := BuiltIn(english).ReadClass(folder, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range class.Submissions {
		got = append(got, s.Student+" "+s.Lesson.Name+" "+filepath.Base(s.Path))
	}
	for _, stray := range class.Strays {
		got = append(got, filepath.Base(stray.Path)+" "+stray.Nearest+filepath.Ext(stray.Instead))
	}
	want := []string{
		"ann block-all .", "ann prefix prefix.txt", "bo block-all 03 Block_All.txt.txt", "bo prefix .",
		"Prefix.rtf .txt", "prefx.txt prefix", "list.csv ",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
