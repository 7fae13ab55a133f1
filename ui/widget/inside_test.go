package widget

import (
	"strings"
	"testing"

	"robotscope/internal/course/language"
)

func TestOnlyWebAddressesReachABrowserAndNeverAShell(t *testing.T) {
	for _, url := range []string{"file:///etc/passwd", "javascript:alert(1)", "/a", "--help"} {
		if browserCommand(url) != nil {
			t.Errorf("%s would be opened", url)
		}
	}
	args := browserCommand("https://u:pw@a.example/$(x);y z").Args
	if args[len(args)-1] != "https://a.example/$(x);y%20z" || strings.HasSuffix(args[0], "sh") {
		t.Errorf("got %q", args)
	}
}

// The course's own tests look at the labels of its keys.
func TestEveryMessageIsTranslated(t *testing.T) {
	labels := []string{
		paletteTitle, paletteHint, noAction, tooSmall, idleKey,
		unfitLine, editorFailed, editorFailedAfterSaving, editorUnchanged, editorSavedAgain,
	}
	for _, b := range new(textDialog).Bindings() {
		labels = append(labels, b.Hint, b.Help)
	}
	for _, lang := range language.All()[1:] {
		for _, label := range labels {
			if label != "" && !lang.Has(label) {
				t.Errorf("internal/course/language/messages/%s.txt lacks:\n%s", lang.Code(), label)
			}
		}
	}
}
