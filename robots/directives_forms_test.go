package robots

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAValueNeitherSwallowsNorBecomesADirective(t *testing.T) {
	for list, want := range map[string]string{
		"max-snippet:-1; noindex":                           "[max-snippet: -1 noindex]",
		"max-snippet:5 max-image-preview:large nofollow":    "[max-snippet: 5 max-image-preview: large nofollow]",
		"max-image-preview none":                            "[max-image-preview: none]",
		"max-image-preview : none":                          "[max-image-preview: none]",
		"max-snippet, noindex":                              "[max-snippet noindex]",
		"max-snippet: noindex":                              "[max-snippet: noindex]",
		"noindex: nofollow":                                 "[noindex nofollow]",
		"noindex;max-snippet:0":                             "[noindex max-snippet: 0]",
		"unavailable_after: 2025-12-03; noindex":            "[unavailable_after: 2025-12-03 noindex]",
		"unavailable_after: Wed, Dec 3, 2025, 13:09, none":  "[unavailable_after: Wed, Dec 3, 2025, 13:09 none]",
		"unavailable_after: Wednesday, December 3, 2025":    "[unavailable_after: Wednesday, December 3, 2025]",
		"unavailable_after: Wed, 03 Dec 2025 13:09:53 GMT,": "[unavailable_after: Wed, 03 Dec 2025 13:09:53 GMT]",
	} {
		for _, directives := range [][]Directive{ParseRobotsTag(list), ParseMeta("robots", list, false)} {
			if got := fmt.Sprint(directives); got != want {
				t.Errorf("%s: got %s, want %s", list, got, want)
			}
		}
	}
}

func TestAnAgentPrefixHoldsUntilTheNext(t *testing.T) {
	for line, want := range map[string]string{
		"Sogou web spider: noindex, nofollow":            "[sogou web spider: noindex sogou web spider: nofollow]",
		"a: noindex, *: nofollow":                        "[a: noindex nofollow]",
		"a: unavailable_after: Wed, 3 Dec 2025, b: none": "[a: unavailable_after: Wed, 3 Dec 2025 b: none]",
		"noindex, a: max-image-previev:none":             "[noindex a: max-image-previev: none]",
		"a:, noindex":                                    "[a: noindex]",
	} {
		if got := fmt.Sprint(ParseRobotsTag(line)); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestUnknownWordsCrowdOutNoDirective(t *testing.T) {
	var line strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&line, "word%d, ", i)
	}
	got := ParseRobotsTag(line.String() + "noindex")
	if len(got) > mostDirectives || !slices.Contains(got, Directive{Name: "noindex"}) {
		t.Errorf("got %v", got)
	}
}
