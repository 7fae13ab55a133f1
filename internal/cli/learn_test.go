package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
)

func TestAClassIsOneGridOnATerminal(t *testing.T) {
	const right, wrong = "User-agent: *\nDisallow: /", "User-agent: *\nDisalow: /"
	class := fixture.Folder(t, fixture.Files{
		"/ann/block-all.txt": right, "/ann/prefix.txt": right + "sell/",
		"/bo/block-all.txt": wrong, "/张三/block-all.txt": wrong,
	})
	const want = `student  passed   3  5
ann      2/2      ✓  ✓
bo       0/2      ✗  ·
张三     0/2      ✗  ·

✓ passed   ✗ not passed   · not handed in   ? cannot be read

3. block-all  1 of 3 passed
  ✗ bo, 张三: The key "Disalow" on line 2 is misspelt, and only some crawlers
    accept that. Write "Disallow: /".
5. prefix  1 of 3 passed
`
	got := onTerminal(t, 80, map[string]string{"NO_COLOR": "1"}, "learn", "--class", class)
	if got.stdout != want || got.code != exitNegative {
		t.Errorf("exit %d:\n%s%s", got.code, got.stdout, got.stderr)
	}
}

func TestTheLocaleChoosesTheLanguageUnlessAFlagDoes(t *testing.T) {
	locale := map[string]string{"LANG": "zh_CN.UTF-8"}
	empty := fixture.File(t, "answer.txt", "")
	if got := onTerminal(t, 80, locale, "learn", "block-all", empty); !strings.Contains(got.stdout, "应禁止") {
		t.Errorf("got %+v", got)
	}
	got := onTerminal(t, 80, locale, "learn", "block-all", empty, "--lang", "en")
	if !strings.Contains(got.stdout, "should be blocked") {
		t.Errorf("got %+v", got)
	}
}

func TestNoResultReplacesALessonOfTheCourse(t *testing.T) {
	course := fixture.Folder(t, fixture.Files{"/1-a.txt": run(t.Context(), "learn", "block-all", "--source").stdout})
	got := run(t.Context(), "learn", course, "-o", filepath.Join(course, "1-a.txt"))
	expectEnd(t, got, exitFailed, "which is being read")

	saved := fmt.Sprintf(`{"version": 1, "courses": {%q: {"lessons": {"1-a": {"answer": "a"}}}}}`, course)
	state := fixture.Folder(t, fixture.Files{"/progress.json": saved})
	var told strings.Builder
	a := newApp(Environment{Stdout: Stream{Writer: io.Discard}, Stderr: Stream{Writer: &told}, StateDir: state})
	code := a.run(t.Context(), []string{"learn", course, "--export", course})
	expectEnd(t, result{code: code, stderr: told.String()}, exitFailed, "which is being read")
}
