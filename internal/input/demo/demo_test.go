package demo

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"robotscope/fetch"
	"robotscope/internal/base/urltext"
	"robotscope/robots"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func get(t *testing.T, url string) (*fetch.Response, []byte) {
	t.Helper()
	client := fetch.New(fetch.Config{Reach: fetch.Local, Folder: Transport()})
	defer client.Close()
	client.Map(Origin, "")
	response := must(client.Get(t.Context(), fetch.Request{URL: url}))
	defer response.Body.Close()
	return response, must(io.ReadAll(response.Body))
}

type entry struct {
	Loc     string   `xml:"loc"`
	Lastmod string   `xml:"lastmod"`
	Images  []string `xml:"image>loc"`
}

// listed reads a sitemap and its children with a strict parser.
func listed(t *testing.T, url string) []entry {
	t.Helper()
	_, body := get(t, url)
	if strings.HasSuffix(url, ".gz") {
		body = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(body)))))
	}
	var file struct {
		Children []string `xml:"sitemap>loc"`
		Entries  []entry  `xml:"url"`
	}
	if err := xml.Unmarshal(body, &file); err != nil {
		t.Fatalf("%s: %v", url, err)
	}
	for _, child := range file.Children {
		file.Entries = append(file.Entries, listed(t, child)...)
	}
	return file.Entries
}

// crawl returns the status of each path that links lead to, assets included.
func crawl(t *testing.T) map[string]int {
	t.Helper()
	statuses := map[string]int{}
	for queue := []string{Origin + "/"}; len(queue) > 0; queue = queue[1:] {
		path := robots.Path(queue[0])
		if statuses[path] != 0 || strings.HasPrefix(path, eventsPath+eventsLink) {
			continue
		}
		response, body := get(t, queue[0])
		statuses[path] = response.Status
		document := must(goquery.NewDocumentFromReader(bytes.NewReader(body)))
		for _, link := range document.Find("a, link[rel=stylesheet], [src]").EachIter() {
			url, _ := urltext.Resolve(response.URL, link.AttrOr("href", link.AttrOr("src", "")))
			queue = append(queue, url)
		}
	}
	return statuses
}

func TestSitemapsAndLinksDifferOnlyWherePlanted(t *testing.T) {
	linked, seen := crawl(t), map[string]bool{}
	faults := map[string][]string{}
	for _, e := range listed(t, Origin+"/sitemap.xml") {
		path := strings.TrimPrefix(e.Loc, Origin)
		date, err := time.Parse(time.DateOnly, e.Lastmod)
		switch {
		case seen[path]:
			faults["twice"] = append(faults["twice"], path)
		case linked[path] == 0:
			faults["not linked"] = append(faults["not linked"], path)
		case err != nil || date.Year() != 2026:
			faults["lastmod"] = append(faults["lastmod"], path)
		}
		seen[path] = true
		for _, image := range e.Images {
			if linked[robots.Path(image)] != http.StatusOK {
				t.Errorf("no page shows %s", image)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(linked)) {
		if linked[path] != http.StatusOK {
			faults["broken"] = append(faults["broken"], path)
		} else if !seen[path] && !strings.HasPrefix(path, "/static/") {
			faults["not listed"] = append(faults["not listed"], path)
		}
	}
	want := map[string][]string{
		"twice":      {"/shop/gift-cards"},
		"lastmod":    {"/blog/2026/first-snow"},
		"not linked": {"/spring-sale", "/shop/tents/", "/shop/boots/retired-boot"},
		"broken":     {"/guides/care/waxing-boots"},
		"not listed": {
			"/account/login", "/careers", "/cart", "/events/", "/journal", "/sell",
			"/shop/gift-cards?utm_source=journal", "/tent-sale", "/winter-catalogue",
		},
	}
	if !reflect.DeepEqual(faults, want) {
		t.Errorf("got %q\nwant %q", faults, want)
	}
}

func TestThreeRulesBlockListedURLs(t *testing.T) {
	_, body := get(t, Origin+"/robots.txt")
	matcher := robots.FromResponse(http.StatusOK, body).Compile(robots.NewAgent("Googlebot"))
	entries, blocked := listed(t, Origin+"/sitemap.xml"), map[int]int{}
	for _, e := range entries {
		if verdict := matcher.Match(robots.Path(e.Loc)); !verdict.Allowed {
			blocked[verdict.Line]++
		}
	}
	if want := map[int]int{4: 13, 7: 9, 8: 9}; len(entries) != 291 || !maps.Equal(blocked, want) {
		t.Errorf("of %d entries, lines block %v; want 291 and %v", len(entries), blocked, want)
	}
}

func TestPlantedPages(t *testing.T) {
	for path, want := range map[string]string{
		"/help/terms":                     `<meta name="robots" content="noindex, follow">`,
		"/account/login":                  `<meta name="robots" content="noindex">`,
		"/guides/trails/alps/haute-route": `rel="canonical" href="https://trails.example/`,
		"/zh/帮助/退货":                       `hreflang="en" href="https://shop.example/help/returns"`,
		"/shop/tents/":                    "/shop/camping/tents/?sort=price",
		"/sitemap.html":                   "/shop/climbing/ropes/",
	} {
		if _, body := get(t, Origin+path); !bytes.Contains(body, []byte(want)) {
			t.Errorf("%s lacks %s", path, want)
		}
	}
	if r, _ := get(t, Origin+"/help/size-charts"); r.Header.Get("X-Robots-Tag") != "noindex" {
		t.Errorf("header: %v", r.Header)
	}
	if r, _ := get(t, Origin+"/shop/boots/retired-boot"); r.Status != http.StatusNotFound {
		t.Errorf("the retired boot answers %d", r.Status)
	}
}

func TestBuildIsDeterministic(t *testing.T) {
	if !reflect.DeepEqual(build(), build()) {
		t.Error("two builds differ")
	}
}

func BenchmarkBuild(b *testing.B) {
	for b.Loop() {
		build()
	}
}
