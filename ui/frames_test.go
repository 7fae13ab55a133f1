package ui

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/fixture"
	"robotscope/internal/text"
)

// scenes are the states of the screen that are worth a picture.
var scenes = []struct {
	name string
	set  func(testing.TB) *driver
}{
	{"start", func(t testing.TB) *driver { return explore(t, "") }},
	{"overview", func(t testing.TB) *driver { return explore(t, "demo") }},
	{"rules", func(t testing.TB) *driver { return explore(t, "demo").press("2 j j j") }},
	{"draft", func(t testing.TB) *driver { return explore(t, "demo").press("2 j j j n").write("Disallow: /blog/") }},
	{"trace", func(t testing.TB) *driver { return explore(t, "demo").press("3").write("/shop/boots?sort=price") }},
	{"pages", func(t testing.TB) *driver { return explore(t, "demo").press("4 j enter") }},
	{"filter", func(t testing.TB) *driver { return explore(t, "demo").press("4 /").write("帮助").press("enter G") }},
	{"page", func(t testing.TB) *driver {
		return explore(t, "demo").press("4 /").write("size-charts").press("enter G enter")
	}},
	{"sitemaps", func(t testing.TB) *driver { return explore(t, "demo").press("5 j") }},
	{"audit", func(t testing.TB) *driver { return explore(t, "demo").press("6") }},
	{"agents", func(t testing.TB) *driver { return explore(t, "demo").press("a").write("claude") }},
	{"help", func(t testing.TB) *driver { return explore(t, "demo").press("4 ?") }},
	{"course", func(t testing.TB) *driver { return teach(t, "") }},
	{"lesson", func(t testing.TB) *driver { return teach(t, "longest-match") }},
	{"quiz", func(t testing.TB) *driver { return teach(t, "noindex").press("n enter y enter y") }},
}

func TestGoldenFrames(t *testing.T) {
	for _, scene := range scenes {
		d := scene.set(t)
		for _, size := range [][2]int{{80, 24}, {160, 45}} {
			golden(t, fmt.Sprintf("testdata/%s-%dx%d.txt", scene.name, size[0], size[1]), d.resize(size[0], size[1]).screen())
		}
	}
}

func TestColoursFollowTheTerminal(t *testing.T) {
	d := explore(t, "demo")
	golden(t, "testdata/overview-dark.ansi", d.app.View().Content)
	d.send(tea.BackgroundColorMsg{Color: ansi.RGBColor{R: 255, G: 255, B: 255}})
	golden(t, "testdata/overview-light.ansi", d.app.View().Content)
}

func (d *driver) checkFrame(context string) {
	d.Helper()
	view := d.app.View()
	lines := strings.Split(view.Content, "\n")
	if len(lines) > d.app.height || view.Cursor != nil && (view.Cursor.X >= d.app.width || view.Cursor.Y >= d.app.height) {
		d.Fatalf("%s at %d×%d: %d lines, cursor %+v", context, d.app.width, d.app.height, len(lines), view.Cursor)
	}
	for _, line := range lines {
		if plain := ansi.Strip(line); ansi.StringWidth(line) > d.app.width || text.Safe(plain) != plain {
			d.Fatalf("%s at %d×%d: bad line %q", context, d.app.width, d.app.height, line)
		}
	}
	for _, l := range d.app.focused().lists() {
		if l.count > 0 && l.height > 0 && (l.cursor < l.top || l.cursor >= l.top+l.height) {
			d.Fatalf("%s: the selection is out of sight: %+v", context, l)
		}
	}
}

func TestEverySizeFits(t *testing.T) {
	for _, scene := range scenes {
		d := scene.set(t)
		for _, width := range []int{1, 2, 20, 39, 40, 41, 55, 67, 68, 70, 79, 109, 110, 200} {
			for _, height := range []int{1, 2, 11, 12, 13, 17, 50} {
				d.resize(width, height).checkFrame(scene.name)
			}
		}
	}
}

const obeyed = "\x1b]0;x\a\x1b[5m\u202e"

func hostileSite(t testing.TB) string {
	return fixture.Serve(t, fixture.Files{
		"/robots.txt":  "User-agent: *\nDisallow: /" + obeyed + "\nUser-agent: 中" + obeyed + "\nAllow: /👨‍👩‍👧\n" + obeyed + ": x\nSitemap: {origin}/sitemap.xml\nSitemap: {origin}/" + obeyed,
		"/sitemap.xml": fixture.URLSet("/", "/中文/⚠️/a", "/%1B%5B5m/\u202e\u009b", "<loc>{origin}/d</loc><lastmod>\u009b5m</lastmod>", "/"+strings.Repeat("长", 3000)),
		"/":            fixture.HTML("<title>"+obeyed+`</title><meta name=robots content="noindex,`+obeyed+`">`, "/"+obeyed),
	}).URL
}

// The keys that would write a file or start a program are left out.
func TestRandomKeysBreakNothing(t *testing.T) {
	keys := strings.Fields("1 2 2 3 4 4 5 6 tab esc esc esc enter enter enter j j j k up down down left right pgdown G g / a e n d u U # v i f b t s c C p X L T P J y D ? ctrl+g backspace 中 *")
	for seed, start := range []func() *driver{
		func() *driver { return explore(t, "demo") },
		func() *driver { return explore(t, hostileSite(t)) },
		func() *driver { return explore(t, fixture.Serve(t, nil).URL) },
		func() *driver { return explore(t, fixture.File(t, "s.xml", fixture.URLSet("https://a.example/a/b"))) },
		func() *driver { return teach(t, "") },
	} {
		d, r := start(), rand.New(rand.NewPCG(uint64(seed), 1))
		var pressed []string
		for range 700 {
			key := keys[r.IntN(len(keys))]
			pressed = append(pressed, key)
			switch x, y := r.IntN(d.app.width), r.IntN(d.app.height); r.IntN(40) {
			case 0:
				d.resize(40+r.IntN(120), 12+r.IntN(30))
			case 1, 2:
				d.send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
			case 3:
				d.send(tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelDown})
			case 4:
				d.send(tea.PasteMsg{Content: "/a\r\nAllow: /" + obeyed})
			}
			d.send(keyPress(key))
			for more := r.IntN(3) == 0; more; { // results come at any moment
				select {
				case msg := <-d.messages:
					d.send(msg)
				default:
					more = false
				}
			}
			d.checkFrame(fmt.Sprint(seed, pressed[max(len(pressed)-20, 0):]))
			if strings.Contains(d.app.View().Content, "\x1b[5m") {
				t.Fatalf("the site's escape reached the screen:\n%s", d.screen())
			}
		}
	}
}

func TestNoKeyDoesTwoThingsInOnePane(t *testing.T) {
	for _, scene := range scenes[1:] {
		seen := map[string]string{}
		for _, b := range scene.set(t).app.focused().bindings() {
			for _, key := range slices.DeleteFunc(slices.Clone(b.keys), func(string) bool { return b.disabled }) {
				if other, taken := seen[key]; taken && other != b.help {
					t.Errorf("%s: %s is both %q and %q", scene.name, key, other, b.help)
				}
				seen[key] = b.help
			}
		}
	}
}

func TestTheManualListsEveryKey(t *testing.T) {
	d := explore(t, "demo")
	s, moving := d.session(), helpRows(new(list).bindings(""))
	everywhere := append(d.app.content.bindings(), d.app.ownBindings()...)
	lesson, quiz := teach(t, "prefix"), teach(t, "noindex")
	manual := "# Keys\n\n<!-- Made from the code by: go test ./ui -update -->\n\n" +
		"The footer shows the keys that work now, and `?` shows this list for the current tab. A focused field takes every printable key.\n"
	for _, section := range []struct {
		title    string
		bindings []binding
	}{
		{"Everywhere", everywhere}, {"Moving in a list", new(list).bindings("")}, {"Overview", s.overview.bindings()}, {"Rules", s.rules.bindings()},
		{"Test", s.test.bindings()}, {"Pages", s.pages.bindings()}, {"One page", (&pageView{session: s}).bindings()},
		{"Sitemaps", s.sitemaps.bindings()}, {"Audit", s.audit.bindings()}, {"The course", lesson.app.content.bindings()},
		{"A lesson that asks for a file", lesson.app.focused().bindings()}, {"A lesson that asks for predictions", quiz.app.focused().bindings()},
	} {
		manual += "\n## " + section.title + "\n\n| Key | Does |\n|---|---|\n"
		for _, row := range helpRows(section.bindings) {
			if section.title == "Everywhere" || section.title == "Moving in a list" || !slices.Contains(append(helpRows(everywhere), moving...), row) {
				manual += "| `" + strings.ReplaceAll(row[0], " ", "` `") + "` | " + row[1] + " |\n"
			}
		}
	}
	golden(t, "../docs/keys.md", manual)
}
