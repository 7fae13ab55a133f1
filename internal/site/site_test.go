package site

import (
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"robotscope/internal/fixture"
	"robotscope/robots"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func tryOpen(t testing.TB, name string, options Options) (*Site, error) {
	t.Helper()
	source, err := ParseSource(name, nil)
	if err != nil {
		return nil, err
	}
	options.Backoff = time.Millisecond
	s, err := Open(t.Context(), source, options)
	if err == nil {
		t.Cleanup(s.Close)
	}
	return s, err
}

func open(t testing.TB, name string, options Options) *Site {
	t.Helper()
	s, err := tryOpen(t, name, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func viewOf(t testing.TB, s *Site) *View {
	t.Helper()
	view, err := s.Judge(robots.NewAgent("Googlebot")).View(t.Context(), s.Snapshot(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func load(t testing.TB, name string, options Options) *View {
	t.Helper()
	s := open(t, name, options)
	s.Load(t.Context())
	return viewOf(t, s)
}

// listed writes a view's URLs on one line, without the site's origin. A blocked
// one has a - before it, and an unknown one a ?.
func listed(view *View) string {
	var urls []string
	for p := range view.Pages() {
		urls = append(urls, [...]string{Unknown: "?", Yes: "", No: "-"}[p.Verdict.Allowed()]+strings.TrimPrefix(p.URL(), view.Site.Source.Origin))
	}
	return strings.Join(urls, " ")
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func expectMention(t testing.TB, messages []string, want string) {
	t.Helper()
	if !slices.ContainsFunc(messages, func(m string) bool { return strings.Contains(m, want) }) {
		t.Errorf("no %q in %q", want, messages)
	}
}

func TestSourcesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]Source{
		"example.com":                      {Origin: "https://example.com"},
		`  "HTTPS://Example.COM:443/"  `:   {Origin: "https://example.com"},
		"localhost:3000":                   {Origin: "http://localhost:3000"},
		"127.0.0.1:8080/a/b?c#d":           {Origin: "http://127.0.0.1:8080", Test: "http://127.0.0.1:8080/a/b?c"},
		"例え.jp/中文":                         {Origin: "https://xn--r8jz45g.jp", Test: "https://xn--r8jz45g.jp/中文"},
		"http://ann:pw@a.example/news.xml": {Origin: "http://a.example", Sitemap: "http://a.example/news.xml"},
		"a.example/s.XML.gz?v=2":           {Origin: "https://a.example", Sitemap: "https://a.example/s.XML.gz?v=2"},
		"a.example/robots.txt":             {Origin: "https://a.example"},
	} {
		got, err := ParseSource(typed, nil)
		if err != nil || got.Kind != Live || got.Origin != want.Origin || got.Test != want.Test || got.Sitemap != want.Sitemap || strings.Contains(got.Typed(), "pw") {
			t.Errorf("%q: got %+v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"", "./gone", "/gone", "robots.txt", "public/sitemap.xml.gz", "ftp://a.example", "https://"} {
		if got, err := ParseSource(typed, nil); err == nil {
			t.Errorf("%q: got %+v, want an error", typed, got)
		}
	}
}

func TestAFileIsToldByItsContent(t *testing.T) {
	urlset := fixture.URLSet("https://a.example/")
	for _, c := range []struct {
		name, content string
		want          Kind
	}{
		{"a.dat", urlset, SitemapFile}, {"a.dat", fixture.Gzip(urlset), SitemapFile}, {"a.txt", "https://a.example/\n", SitemapFile},
		{"robots.txt", urlset, RobotsFile}, {"new.txt", "Sitemap: https://a.example/s.xml\n", RobotsFile}, {"empty", "", RobotsFile},
	} {
		got, _ := ParseSource(fixture.File(t, c.name, c.content), nil)
		expect(t, c.name, got.Kind, c.want)
	}
	piped, _ := ParseSource("-", strings.NewReader(urlset))
	expect(t, "standard input", piped.Kind, SitemapFile)
}

func TestLocate(t *testing.T) {
	s := open(t, "demo", Options{})
	for typed, want := range map[string]string{
		"/a": "https://shop.example/a", "b.example/a": "https://b.example/a", "index.php/a": "https://shop.example/index.php/a",
		`  "a/b"  `: "https://shop.example/a/b", "?q=1": "https://shop.example/?q=1", "v1.2/a": "https://shop.example/v1.2/a",
		"Shop.Example/a": "https://Shop.Example/a", "www.shop.example/a": "https://www.shop.example/a", "http://u:p@b.example/%7e": "http://b.example/%7e",
	} {
		got, _ := s.Locate(typed)
		expect(t, typed, got, want)
	}
	if got, err := s.Locate("ftp://a.example/"); err == nil {
		t.Errorf("got %q, want an error", got)
	}
}
