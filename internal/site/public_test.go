package site

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"robotscope/fetch"
	"robotscope/internal/fixture"
)

// pretendPublic makes a loopback server stand for every host under .example,
// but for inside.example, which has a private address. Nothing else is dialled.
func pretendPublic(t *testing.T, server *fixture.Server) Options {
	const public = "203.0.113.7"
	return Options{network: func(config *fetch.Config) {
		config.Proxy = func(*url.URL) (*url.URL, error) { return nil, nil }
		config.Lookup = func(_ context.Context, host string) ([]netip.Addr, error) {
			if host == "inside.example" {
				return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
			}
			return []netip.Addr{netip.MustParseAddr(public)}, nil
		}
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != public+":80" {
				t.Errorf("%s would have been dialled", address)
				return nil, errors.New("not dialled")
			}
			return new(net.Dialer).DialContext(ctx, network, strings.TrimPrefix(server.URL, "http://"))
		}
	}}
}

func TestAPublicSiteCannotSendUsInside(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{
		"/robots.txt": "Sitemap: http://localhost/a.xml\nSitemap: http://a.example/index.xml",
		"/index.xml":  fixture.Index("http://inside.example/b.xml", "http://a.example/moved.xml", "http://a.example/pages.xml"),
		"/moved.xml":  "!302 http://[::1]/c.xml",
		"/pages.xml":  fixture.URLSet("http://a.example/", "http://a.example/out", "http://192.168.0.1/"),
		"/":           fixture.HTML(`<script src="http://inside.example/a.js"></script>`, "http://inside.example/"),
		"/out":        "!302 http://inside.example/",
	})
	options, unlimited := pretendPublic(t, server), 0.0
	options.Rate = &unlimited
	view := check(t, load(t, "http://a.example", options), true)
	view.Judge.Chain(t.Context(), view.Site.Inspect(t.Context(), "http://a.example/"))
	expect(t, "URLs", listed(view), "/ /out ?http://192.168.0.1/")
	expect(t, "labels", labels(view), "/=indexable /out=redirect /=skipped")
	expect(t, "refused sitemaps", strings.Count(strings.Join(view.Missing(), "\n"), "is a private address"), 3)
}

func TestALocalSourceAsksNoPublicHost(t *testing.T) {
	server := fixture.Serve(t, nil)
	folder := fixture.Folder(t, fixture.Files{
		"/robots.txt":  "Sitemap: http://a.example/sitemap.xml\nSitemap: http://b.example/more.xml",
		"/sitemap.xml": fixture.URLSet("http://a.example/", "http://b.example/"), "/index.html": fixture.HTML(`<script src="http://c.example/a.js"></script>`),
	})
	for _, source := range []string{folder, folder + "/robots.txt", folder + "/sitemap.xml"} {
		view := check(t, load(t, source, pretendPublic(t, server)), true)
		view.Judge.Chain(t.Context(), view.Site.Inspect(t.Context(), "http://a.example/"))
	}
	expect(t, "requests", strings.Join(server.Paths(), " "), "")
}

func TestAPublicHostGetsFourConnectionsAndFivePagesASecond(t *testing.T) {
	files, _ := fixture.Shop{Origin: "http://a.example", URLs: 20, ShardSize: 1}.Files()
	server := fixture.Serve(t, files)
	for path := range files {
		if strings.HasPrefix(path, "/sitemaps/") {
			server.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(5 * time.Millisecond)
				_, _ = w.Write([]byte(files[path]))
			})
		}
	}
	view := load(t, "http://a.example", pretendPublic(t, server))
	rows, _ := view.Select(t.Context(), func(p *Page) bool { return p.Verdict.Allowed() == Yes })
	start := time.Now()
	view.Site.Check(t.Context(), Plan{Rows: rows[:4]}, nil)
	if log := server.Log(); server.Peak() > 4 || log[len(log)-1].Time.Sub(start) < 3*time.Second/publicRate {
		t.Errorf("%d requests at once, and four pages in %s", server.Peak(), log[len(log)-1].Time.Sub(start))
	}
}
