package draft

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"robotscope/robots"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func parse(text string) *robots.File { return robots.Parse([]byte(text)) }

var base = parse("User-agent: *\n")

func change(text string) Change {
	return Change{File: func() *robots.File { return parse(text) }, Saved: base, Base: base, Line: 2}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keptTexts(t *testing.T, folder string) []string {
	t.Helper()
	found, err := Find(folder, nil)
	must(t, err)
	var texts []string
	for _, kept := range found {
		texts = append(texts, kept.File.String())
	}
	slices.Sort(texts)
	return texts
}

func TestADraftOfVersion1Opens(t *testing.T) {
	found, err := Find("testdata", nil)
	must(t, err)
	kept := found[0]
	if kept.File.String() != "User-agent: *\nDisallow: /kept" || kept.Line != 2 || kept.Time.Year() != 2027 {
		t.Errorf("got %+v", kept)
	}
	if !kept.IsBasedOn(base) || kept.IsBasedOn(parse("")) {
		t.Error("the draft's base is not recognised")
	}
}

func TestTheLatestChangeIsKeptPrivatelyWithAllItsBytes(t *testing.T) {
	state := filepath.Join(t.TempDir(), "state")
	folder := Source{Address: "https://a.example"}.Folder(state)
	const text = "\xEF\xBB\xBF# caf\xE9\r\nUser-agent:\t*\rDisallow: /\x00"
	keeper := NewKeeper(folder)
	for i := range len(text) + 1 {
		keeper.Keep(change(text[:i]))
	}
	must(t, keeper.Flush())
	if got := keptTexts(t, folder); !slices.Equal(got, []string{text}) {
		t.Errorf("got %q", got)
	}
	must(t, filepath.WalkDir(state, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	keeper.Keep(change(base.String()))
	must(t, keeper.Close())
	if got := keptTexts(t, folder); got != nil {
		t.Errorf("a draft with no change was kept: %q", got)
	}
}

func TestTwoWindowsKeepBothDrafts(t *testing.T) {
	folder := t.TempDir()
	first, second := NewKeeper(folder), NewKeeper(folder)
	first.Keep(change("one"))
	must(t, first.Flush())
	found, _ := Find(folder, nil)
	second.TakeOver(found[0])
	second.Keep(change("two"))
	must(t, second.Close())
	if got := keptTexts(t, folder); !slices.Equal(got, []string{"two"}) {
		t.Errorf("after taking over: %q", got)
	}
	must(t, first.Close())
	if got := keptTexts(t, folder); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("after the first window closed: %q", got)
	}
	if found, _ := Find(folder, parse("one")); len(found) != 1 {
		t.Error("a draft that equals the present file is offered")
	}
}

func TestAnUnreadableDraftIsNamedAndLeft(t *testing.T) {
	for content, want := range map[string]string{
		"":                                  "damaged",
		`{"version":1,"size":9}` + "\ncut":  "damaged",
		`{"version":2,"size":"a"}` + "\nab": "newer robotscope",
	} {
		path := filepath.Join(t.TempDir(), "a.draft")
		must(t, os.WriteFile(path, []byte(content), 0o600))
		found, err := Find(filepath.Dir(path), nil)
		if found != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v", content, found, err)
		}
		_, err = os.Stat(path)
		must(t, err)
	}
}

func TestWhatMakesASourceTheSame(t *testing.T) {
	here, err := os.Getwd()
	must(t, err)
	for _, c := range []struct {
		a, b Source
		same bool
	}{
		{Source{Address: "https://me:secret@a.example/x"}, Source{Address: "https://A.example"}, true},
		{Source{Path: "testdata/"}, Source{Path: filepath.Join(here, "testdata")}, true},
		{Source{Address: "https://a.example"}, Source{Address: "http://a.example"}, false},
		{Source{Path: "a"}, Source{Path: "a", Robots: "new.txt"}, false},
	} {
		if got := c.a.Folder("state") == c.b.Folder("state"); got != c.same {
			t.Errorf("%v and %v: same is %v", c.a, c.b, got)
		}
	}
	if got := (Source{Path: "a"}).Folder(""); got != "" {
		t.Errorf("with no state folder: %q", got)
	}
}

func TestSavingNoticesAChangeBehindALink(t *testing.T) {
	target := filepath.Join(t.TempDir(), "real.txt")
	disk := Disk{Path: filepath.Join(t.TempDir(), "robots.txt")}
	must(t, os.WriteFile(target, []byte("theirs"), 0o600))
	if err := os.Symlink(target, disk.Path); err != nil {
		t.Skip(err)
	}
	if err := disk.Save(base, parse("mine")); !errors.Is(err, ErrChanged) {
		t.Fatalf("got %v", err)
	}
	must(t, disk.Save(parse("theirs"), parse("mine")))
	if got, _ := os.ReadFile(target); string(got) != "mine" || !disk.IsAt(target) {
		t.Errorf("the link's target holds %q", got)
	}
	disk.Confined = true
	if _, err := disk.Read(); err == nil {
		t.Error("a link out of a site's folder was followed")
	}
}

func TestTheEditorCommandIsSplitAsByAShell(t *testing.T) {
	spaced := filepath.Join(t.TempDir(), "my editor")
	must(t, os.WriteFile(spaced, nil, 0o600))
	for editor, want := range map[string][]string{
		`"/opt/My Editor/code" --wait`: {"/opt/My Editor/code", "--wait", "f"},
		`vim -c 'set ft=robots'`:       {"vim", "-c", "set ft=robots", "+3", "f"},
		`$TOOLS/edit`:                  {"/tools/edit", "f"},
		spaced:                         {spaced, "f"},
		`"unclosed`:                    nil,
		`$UNSET`:                       nil,
	} {
		environment := map[string]string{"EDITOR": editor, "TOOLS": "/tools"}
		command, err := EditorCommand(func(name string) string { return environment[name] }, "f", 3)
		if (err != nil) != (want == nil) || err == nil && !slices.Equal(command.Args, want) {
			t.Errorf("%s: got %v, %v", editor, command, err)
		}
	}
}

func TestACopyIsRemovedOnlyWhenItsTextWasTaken(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	copied, err := NewCopy(base)
	must(t, err)
	must(t, os.WriteFile(copied.Path(), []byte("new"), 0o600))
	if !copied.Close() {
		t.Fatal("text that nobody had read was removed")
	}
	edited, err := copied.Returned(false)
	must(t, err)
	if edited.String() != "new" || copied.Close() {
		t.Errorf("got %q, or the copy was left", edited)
	}
}
