package cli

import (
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
)

func TestAWrittenSitemapHoldsNoLinkThatMayAct(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{
		"/": `<a href="/a">a</a> <a href="/cart?add-to-cart=5">b</a> <a href="/posts/1" data-method="delete">c</a>` +
			`<a href="/items/3/delete">d</a>`,
		"/a": "<p>a",
	})
	for _, c := range []struct {
		flag, leftOut string
		code, kept    int
	}{
		{"--header=Accept: */*", "leaves out 2 URLs", exitDone, 3},
		{"--exclude=/cart", "leaves out 2 URLs", exitDone, 3},
		{"--header=Cookie: a=b", "leaves out 3 URLs", exitIncomplete, 2},
	} {
		got := run(t.Context(), "urls", server.URL, "--crawl", "--format", "sitemap", c.flag)
		expectEnd(t, got, c.code, c.leftOut)
		if strings.Count(got.stdout, "<loc>") != c.kept || !strings.Contains(got.stdout, c.leftOut) {
			t.Errorf("%s: %s", c.flag, got.stdout)
		}
	}
}
