package urltext

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode"
)

func TestSplitAndOrigin(t *testing.T) {
	for _, c := range []struct{ url, prefix, origin string }{
		{"https://example.com/a?b", "https://example.com", "https://example.com"},
		{"HTTP://u:p@EXAMPLE.com:80?x", "HTTP://u:p@EXAMPLE.com:80", "http://example.com"},
		{"https://example.com:0443#f", "https://example.com:0443", "https://example.com"},
		{"https://example.com:080", "https://example.com:080", "https://example.com:80"},
		{"http://example.com:/", "http://example.com:", "http://example.com"},
		{"https://Bücher.example/", "https://Bücher.example", "https://xn--bcher-kva.example"},
		{"https://b%C3%BCcher.example", "https://b%C3%BCcher.example", "https://xn--bcher-kva.example"},
		{"http://my_app:3000/", "http://my_app:3000", "http://my_app:3000"},
		{"http://[0:0::1]:8/", "http://[0:0::1]:8", "http://[::1]:8"},
		{`http://a.example\@b.example/`, "http://a.example", "http://a.example"},
		{"ftp://example.com/", "ftp://example.com", ""},
		{"https:///a", "https://", ""},
		{"https://a b/", "https://a b", ""},
		{"https://a%2Fb/", "https://a%2Fb", ""},
		{"https://a:99999/", "https://a:99999", ""},
		{"https://[fe80::1%25x]/", "https://[fe80::1%25x]", ""},
		{"/go?to=https://example.com", "", ""},
		{"example.com:80/a", "", ""},
		{"", "", ""},
	} {
		prefix, rest := Split(c.url)
		if origin := Origin(c.url); prefix != c.prefix || prefix+rest != c.url || origin != c.origin {
			t.Errorf("%q: split %q + %q, origin %q", c.url, prefix, rest, origin)
		}
	}
}

func TestResolve(t *testing.T) {
	const base = "https://a.example/b/c?q#f"
	for _, c := range [][3]string{
		{base, "/x", "https://a.example/x"},
		{base, "", "https://a.example/b/c?q"},
		{base, "#top", "https://a.example/b/c?q"},
		{base, "?", "https://a.example/b/c?"},
		{base, " \x00d\n\te \r", "https://a.example/b/de"},
		{base, "../../../x/.", "https://a.example/x/"},
		{base, "%2E%2e/x?../y", "https://a.example/x?../y"},
		{base, `\x\y?\`, `https://a.example/x/y?\`},
		{base, "100% 中%2f%7e", "https://a.example/b/100% 中%2f%7e"},
		{base, "//u:p@b.example", "https://b.example/"},
		{base, `\\b.example?x`, "https://b.example/?x"},
		{base, "HTTP://b.example/x/../y#z", "http://b.example/y"},
		{base, "https:x", "https://a.example/b/x"},
		{base, "http:b.example/x", "http://b.example/x"},
		{"https://u:p@a.example", "x", "https://a.example/x"},
		{"/b/c", "d", "/b/d"},
		{"", "d", "/d"},
		{"/b/c", "//b.example/", "https://b.example/"},
		{base, "mailto:a@b.example", ""},
		{base, "java\nscript:x", ""},
		{base, "https://", ""},
		{"ftp://a.example/", "x", ""},
		{"ftp://a.example/", "//b.example", ""},
	} {
		if got, ok := Resolve(c[0], c[1]); got != c[2] || ok != (got != "") {
			t.Errorf("Resolve(%q, %q) = %q, %v; want %q", c[0], c[1], got, ok, c[2])
		}
	}
}

func TestResolveAgreesWithNetURLOnCleanLinks(t *testing.T) {
	random, base := rand.New(rand.NewPCG(1, 2)), must(url.Parse("https://a.example/b/c/d?q"))
	segments := []string{"a", "b.c", ".", "..", "..x", "%2F", "x;y"}
	for range 5000 {
		ref := []string{"", "/", "//b.example/", "http://c.example/"}[random.IntN(4)]
		for range random.IntN(5) {
			ref += segments[random.IntN(len(segments))] + "/"
		}
		ref += segments[random.IntN(len(segments))] + []string{"", "?a=../b"}[random.IntN(2)]
		if got, _ := Resolve(base.String(), ref); got != must(base.Parse(ref)).String() {
			t.Fatalf("%q gives %q, and %q in net/url", ref, got, must(base.Parse(ref)))
		}
	}
}

func TestRedact(t *testing.T) {
	for url, want := range map[string]string{
		"https://u:p@ss@a.example/@x": "https://a.example/@x",
		"https://u:p/s#s@a.example/":  "https://a.example/",
		"ftp://u:p@a.example":         "ftp://a.example",
		"//u:p@a.example/":            "//a.example/",
		"https://a.example:8/@x":      "https://a.example:8/@x",
		"http://[::1]/@x":             "http://[::1]/@x",
		"/@x":                         "/@x",
	} {
		if got := Redact(url); got != want {
			t.Errorf("Redact(%q) = %q", url, got)
		}
	}
}

func TestIsLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"LOCALHOST:3000": true, "app.localhost.": true, "127.9.9.9": true, "[::1]:1": true, "[::ffff:127.0.0.1]": true,
		"localhost.example": false, "127.0.0.1.example": false, "localhost@a.example": false, "": false,
	} {
		if IsLoopback("http://"+host+"/") != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
}

func TestTwins(t *testing.T) {
	for other, want := range map[string]bool{
		"http://a.example": true, "https://WWW.a.example/x": true, "http://www.a.example:80": true,
		"https://a.example:443": false, "https://m.a.example": false, "http://a.example:8080": false, "": false,
	} {
		if Twins("https://a.example", other) != want {
			t.Errorf("%s: want %v", other, want)
		}
	}
}

func TestPlainURLsAreCheap(t *testing.T) {
	const page = "https://example.com:8443/a/b?c"
	if n := testing.AllocsPerRun(10, func() { Origin(page); Redact(page); Resolve(page, page) }); n != 0 {
		t.Errorf("a full URL takes %v allocations", n)
	}
	if n := testing.AllocsPerRun(10, func() { Resolve(page, "/x/y") }); n > 1 {
		t.Errorf("a path takes %v allocations", n)
	}
}

func BenchmarkResolve(b *testing.B) {
	var buffer []byte
	base := NewBase("https://example.com/shop/")
	for name, ref := range map[string]string{"path": "/shop/boots/alder", "full": "https://example.com/shop/boots/alder"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				buffer, _ = base.Append(buffer[:0], ref)
			}
		})
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("https://u:p@a.example/b/c?d", `..\%2e/x y?%#`)
	f.Add("/a", "//bücher.example:80/é|%2F")
	f.Fuzz(func(t *testing.T, base, ref string) {
		got, ok := Resolve(base, ref)
		if !ok {
			return
		}
		prefix, rest := Split(got)
		origin := Origin(got)
		if (prefix == "") != (origin == "") || Origin(origin) != origin || Redact(prefix) != prefix || rest[0] != '/' {
			t.Fatalf("resolved to %q, of origin %q", got, origin)
		}
		if path := Path(got); path != Path(rest) || strings.ContainsFunc(path, unicode.IsSpace) {
			t.Fatalf("%q would be sent as %q", got, path)
		}
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
