package statichost

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
)

// folder holds the named files, each with its own name as its text. "name=text" gives another text.
func folder(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, file := range files {
		name, text, hasText := strings.Cut(file, "=")
		if !hasText {
			text = name
		}
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

type site struct {
	*Server
	t      testing.TB
	client *fetch.Client
}

func open(t testing.TB, host Host, files ...string) site {
	return serve(t, Folder{FS: folder(files...), Host: &host})
}

func serve(t testing.TB, folder Folder) site {
	server := New(folder)
	client := fetch.New(fetch.Config{Reach: fetch.Local, Folder: server})
	t.Cleanup(client.Close)
	for _, origin := range []string{"https://shop.example", "http://shop.example", "https://shop.pages.dev"} {
		client.Map(origin, "")
	}
	return site{server, t, client}
}

// ask gives the first answer for a URL: "200 a.html", "301 /b", or "unknown _redirects:3".
func (s site) ask(url string) (string, http.Header) {
	stop := errors.New("one request is enough")
	asked := false
	response, err := s.client.Get(s.t.Context(), fetch.Request{URL: url, May: func(string) error {
		if asked {
			return stop
		}
		asked = true
		return nil
	}})
	if len(response.Redirects) > 0 {
		return fmt.Sprint(response.Redirects[0].Status, " ", response.Redirects[0].To), nil
	}
	if failure := fetch.FailureOf(err); failure.Kind == fetch.UnknownRule {
		return fmt.Sprintf("unknown %s:%d", failure.Detail, failure.Line), nil
	} else if err != nil {
		return err.Error(), nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return strings.TrimSpace(fmt.Sprint(response.Status, " ", string(body))), response.Header
}

func (s site) want(answers map[string]string) {
	s.t.Helper()
	for url, want := range answers {
		if got, _ := s.ask(url); got != want {
			s.t.Errorf("%v, %s: got %q, want %q", s.host, url, got, want)
		}
	}
}

func (s site) wantHeader(name string, answers map[string]string) {
	s.t.Helper()
	for url, want := range answers {
		if got, header := s.ask(url); header.Get(name) != want {
			s.t.Errorf("%v, %s: got %s with %v, want %q", s.host, url, got, header, want)
		}
	}
}

func (s site) wantProblems(want map[int]diag.HostFault) {
	s.t.Helper()
	got := map[int]diag.HostFault{}
	for _, problem := range s.Problems() {
		got[problem.Line] = problem.Kind
	}
	if !reflect.DeepEqual(got, want) {
		s.t.Errorf("%v: got %+v, want %v", s.host, s.Problems(), want)
	}
}

func TestSlashesAndExtensions(t *testing.T) {
	paths := []string{"/file", "/file/", "/file.html", "/folder?q", "/folder/", "/folder/index.html", "/a/none"}
	const file, index = "200 file.html", "200 folder/index.html"
	for host, answers := range map[Host][]string{
		GitHub:     {file, "404 404.html", file, "301 /folder/?q", index, index, "404 404.html"},
		Netlify:    {file, "301 /file", file, "301 /folder/?q", index, index, "404 404.html"},
		Cloudflare: {file, "308 /file", "308 /file", "308 /folder/?q", index, "308 /folder/", "404 a/404.html"},
	} {
		s := open(t, host, "index.html", "file.html", "folder/index.html", "404.html", "a/404.html", "中 1%?/index.html")
		for i, path := range paths {
			s.want(map[string]string{path: answers[i]})
		}
		s.want(map[string]string{"/": "200 index.html", "/../file": "404 404.html"})
		if got, _ := s.ask("/中 1%%3F"); !strings.HasSuffix(got, " /%E4%B8%AD%201%25%3F/") {
			t.Errorf("%v: got %s", host, got)
		}
	}
}

func TestCloudflareWithoutA404PageAnswersEverything(t *testing.T) {
	open(t, Cloudflare, "index.html", "_headers=").want(map[string]string{
		"/robots.txt": "200 index.html", "/a/b/": "200 index.html", "/_headers": "200 index.html", "/index": "308 /",
	})
	open(t, Netlify, "index.html", "_headers=").want(map[string]string{"/robots.txt": "404", "/_headers": "404"})
}

func TestNetlifyRedirects(t *testing.T) {
	s := open(t, Netlify, "kept.html", "forced.html", "app.html", "gone.html", "de/index.html", `_redirects=# moved
/old/ /new/ # a comment
/old /never
/kept /new
/forced /new 302!
/news/* /blog/:splat
/p/:year/:y /posts/:y-:year?from=p
/store id=:id /item/:id
/app/* /app.html 200
/retired /gone.html 410
/api/* https://api.example/:splat 200
/de/* /fr/:splat 302 Country=fr
/a/*/z /b
http://shop.example/* https://shop.example/:splat 301!
/café /%7Ecafe
/broken /none.html 200
/alone
/a /b 999
/a?x=1 /b
/a b /c
/part/#one /b`)
	s.want(map[string]string{
		"/old": "301 /new/", "/old/?a=1": "301 /new/?a=1", "/Old": "404", "/old.html": "404", "/%6Fld": "301 /new/",
		"/kept": "200 kept.html", "/forced": "302 /new", "/forced.html": "200 forced.html",
		"/news": "301 /blog/", "/news/a/b/": "301 /blog/a/b/", "/newsletter": "404",
		"/p/2020/x/?q": "301 /posts/x-2020?from=p", "/p/2020": "404",
		"/store?id=7": "301 /item/7", "/store": "404", "/store?id=7&b=1": "unknown _redirects:8",
		"/app/x": "200 app.html", "/retired": "410 gone.html", "/api/x": "unknown _redirects:11",
		"/de/": "200 de/index.html", "/de/x": "unknown _redirects:12", "/a/x/z": "unknown _redirects:13",
		"http://shop.example/app.html": "301 https://shop.example/app.html", "https://shop.example/app.html": "200 app.html",
		"/caf%c3%a9": "301 /%7Ecafe", "/broken": "404", "/part/": "404",
	})
	s.wantProblems(map[int]diag.HostFault{
		17: diag.HostMalformed, 18: diag.HostBadStatus, 19: diag.HostUnsupported,
		20: diag.HostMalformed, 21: diag.HostUnsupported,
	})
}

func TestAForcedRuleThatOnlyDropsTheSlashLoopsOnNetlify(t *testing.T) {
	s := open(t, Netlify, "x.html", "_redirects=/x/ /x 301!")
	if _, err := s.client.Get(t.Context(), fetch.Request{URL: "/x/"}); !errors.Is(err, fetch.ErrRedirectLoop) {
		t.Errorf("got %v", err)
	}
}

func TestCloudflareRedirects(t *testing.T) {
	s := open(t, Cloudflare, "kept.html", "app.html", "404.html", `_redirects=/old/ /new/
/kept /new 301
/app /old/ 200
/news/* https://news.example/:splat 307
/m/:title.html /films/:title
/a/* /app 200
/x /y 301!
/x /y 404
/s id=:id /y 301
https://shop.example/x /y
/x https://other.example/ 200
/* /index.html 200
/x /`+strings.Repeat("y", longestRedirect))
	s.want(map[string]string{
		"/old/?q": "302 /new/?q", "/old": "404 404.html", "/kept": "301 /new", "/app": "404 404.html",
		"/news/a/": "307 https://news.example/a/", "/news": "404 404.html", "/m/up.html": "302 /films/up",
		"/a/b": "200 app.html", "/x": "404 404.html",
	})
	s.wantProblems(map[int]diag.HostFault{
		7: diag.HostBadStatus, 8: diag.HostBadStatus, 9: diag.HostUnsupported,
		10: diag.HostUnsupported, 11: diag.HostUnsupported, 12: diag.HostLoop,
		13: diag.HostLineTooLong,
	})
}

func numbered(format string, n int) string {
	var all strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&all, format+"\n", i)
	}
	return all.String()
}

func TestCloudflareLimits(t *testing.T) {
	s := open(t, Cloudflare, "_redirects="+numbered("/s%d /to", 2002)+"/d/* /to\n"+numbered("/late%d /to", 101))
	s.want(map[string]string{"/s2000": "302 /to", "/s2001": "404", "/late99": "302 /to", "/late100": "404"})
	s.wantProblems(map[int]diag.HostFault{2001: diag.HostTooManyRules, 2103: diag.HostTooManyRules})

	s = open(t, Cloudflare, "_headers="+numbered("/h%d\n  A: b", 102))
	s.wantHeader("A", map[string]string{"/h100": "b", "/h101": ""})
	s.wantProblems(map[int]diag.HostFault{201: diag.HostTooManyRules})
}

func TestHeaders(t *testing.T) {
	const rules = `_headers=Early: line
/*
  X-Robots-Tag: noarchive
https://:project.pages.dev/*
  X-Robots-Tag: noindex
/docs/:page
  x-robots-tag: nofollow
  X-Robots-Tag: nosnippet
  Link: </:page>
/open
  ! X-Robots-Tag
  no colon
/*.pdf
  X-Robots-Tag: none`
	s := open(t, Cloudflare, rules)
	s.wantHeader("X-Robots-Tag", map[string]string{
		"https://shop.example/": "noarchive", "https://shop.pages.dev/": "noarchive, noindex", "/open": "",
		"/docs/a": "noarchive, nofollow, nosnippet", "/DOCS/a/": "noarchive", "/a/b.pdf": "noarchive, none",
	})
	s.wantHeader("Link", map[string]string{"/docs/a": "</a>"})
	s.wantProblems(map[int]diag.HostFault{1: diag.HostMalformed, 12: diag.HostMalformed})

	s = open(t, Netlify, rules)
	s.wantHeader("X-Robots-Tag", map[string]string{
		"https://shop.pages.dev/": "noarchive", "/open": "noarchive", "/DOCS/a/": "nofollow, nosnippet",
		"/a/b.pdf": "none",
	})
	s.wantProblems(map[int]diag.HostFault{
		1: diag.HostMalformed, 4: diag.HostUnsupported, 11: diag.HostUnsupported,
		12: diag.HostMalformed,
	})

	open(t, Netlify, "_headers=/a\n Basic-Auth: u:p").want(map[string]string{"/a": "unknown _headers:1", "/b": "404"})
}

func TestRulesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	windows := func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", " \r\n\r\n") }
	for _, save := range []func(string) string{utf16, windows} {
		for _, host := range []Host{Netlify, Cloudflare} {
			s := open(t, host, "_redirects="+save("/a\t/b\t301\n"), "_headers="+save("/*\n\tA: b\n"))
			s.want(map[string]string{"/a": "301 /b"})
			s.wantHeader("A", map[string]string{"/": "b"})
			s.wantProblems(map[int]diag.HostFault{})
		}
	}
}

func TestRulesThatCannotBeReadLeaveEveryAnswerUnknown(t *testing.T) {
	s := open(t, Netlify, "index.html", "_redirects=/a /b\n"+strings.Repeat("x", 2*maxLine))
	s.want(map[string]string{"/": "unknown _redirects:2"})
	s.wantProblems(map[int]diag.HostFault{2: diag.HostUnreadable})
}

func TestFilesThatAreNotRead(t *testing.T) {
	s := open(t, GitHub, "_redirects=/a /b", "vercel.json", "_static/a.css")
	s.want(map[string]string{"/a": "404", "/_static/a.css": "200 _static/a.css"})
	want := []Problem{
		{Kind: diag.HostNotForHost, File: "_redirects"}, {Kind: diag.HostNotForHost, File: "vercel.json"},
		{Kind: diag.HostNeedsNoJekyll, File: "_static"},
	}
	if !slices.Equal(s.Problems(), want) {
		t.Errorf("got %+v", s.Problems())
	}
	open(t, GitHub, ".nojekyll", "_static/a.css").wantProblems(map[int]diag.HostFault{})
}

func TestChoosingAHost(t *testing.T) {
	plain, withRules := Folder{FS: folder("index.html")}, Folder{FS: folder("_headers")}
	if plain.ChosenHost() != GitHub || withRules.ChosenHost() != Netlify {
		t.Error("wrong default")
	}
	if host, ok := ParseHost("CloudFlare"); !ok || host != Cloudflare {
		t.Errorf("got %v", host)
	}
	if _, ok := ParseHost("vercel"); ok {
		t.Error("vercel is accepted")
	}
}

func TestEachListedPathLeadsToItsFile(t *testing.T) {
	for _, host := range []Host{GitHub, Netlify, Cloudflare} {
		s := open(t, host, "index.html", "404.html", "a.html", "a/index.html", "b/index.html", "c.htm", "中 1%.html",
			"zh/map.xml=<urlset>", "sitemap.txt", "feed.xml=<feed>", "a.css", ".git/a.html", "node_modules/a.html")
		var listed []string
		for _, file := range s.Files() {
			listed = append(listed, fmt.Sprintf("%d%s", file.Kind, file.Name))
			if got, _ := s.ask(file.Path); !strings.HasPrefix(got, "200 ") {
				t.Errorf("%v: %s gives %s", host, file.Path, got)
			}
			for _, path := range append(file.Aliases, file.Path) {
				got, _ := s.ask(path)
				if strings.HasPrefix(got, "30") {
					got, _ = s.ask(got[len("301 "):])
				}
				if file.Kind != Sitemap && got != "200 "+file.Name {
					t.Errorf("%v: %s gives %s, not %s", host, path, got, file.Name)
				}
			}
		}
		const want = "1404.html 0a/index.html 0a.html 0b/index.html 0c.htm 0index.html 2sitemap.txt 2zh/map.xml 0中 1%.html"
		if got := strings.Join(listed, " "); got != want {
			t.Errorf("%v: listed %s", host, got)
		}
	}
}

func TestTheIndexMissesNoPattern(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pathFrom := func(parts ...string) (path string) {
		for range 1 + random.IntN(4) {
			path += "/" + parts[random.IntN(len(parts))]
		}
		return path
	}
	for _, patterns := range []syntax{
		{wildcard: netlifyWildcard(), ignoresSlash: true, ignoresCase: true}, {wildcard: cloudflareWildcard()},
	} {
		x, matches := newIndex(patterns), 0
		var all []pattern
		for range 200 {
			all = append(all, patterns.pathPattern(pathFrom("a", "B", "", "*", "a*", ":x", "a:x")))
			x.add(all[len(all)-1])
		}
		for range 300 {
			path := pathFrom("a", "b", "B", "ab", "")
			candidates := x.candidates(path)
			for i, p := range all {
				if !p.match(path, values{}) {
					continue
				}
				matches++
				if !slices.Contains(candidates, i) {
					t.Fatalf("%q is not tried for %q", p.text, path)
				}
			}
		}
		if matches < 1000 {
			t.Errorf("only %d matches were checked", matches)
		}
	}
}

func BenchmarkTenThousandRules(b *testing.B) {
	rules := "_redirects=" + numbered("/blog/post-%d /a", 5000) + numbered("/:lang/docs/v%d/* /b/:splat", 5000)
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			New(Folder{FS: folder(rules)})
		}
	})
	s := open(b, Netlify, rules)
	b.Run("answer", func(b *testing.B) {
		for b.Loop() {
			s.ask("/en/docs/v4999/a")
		}
	})
}
