package view_test

import (
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"robotscope/internal/analyse/view"
	"robotscope/internal/dev/fixture"
	st "robotscope/internal/dev/studytest"
	"robotscope/internal/gather/site"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func list(t testing.TB, v st.Loaded, query string, order view.Order) *view.Listing {
	t.Helper()
	filter, err := view.ParseFilter(query)
	if err != nil {
		t.Fatal(err)
	}
	listing, err := view.List(t.Context(), v.View, filter, order)
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

func paths(l *view.Listing) string {
	var all []string
	for batch := range view.Batches(l.View, l.Rows()) {
		for p := range batch {
			all = append(all, p.Path)
		}
	}
	return strings.Join(all, " ")
}

func TestTheFilterLanguage(t *testing.T) {
	v := st.Check(t, st.SmallShop(t), false)
	for query, want := range map[string]string{
		"BOOTS":                        "/shop/Boots /shop/boots?sort=up /blog/my%20boots",
		"boots -sort -blog":            "/shop/Boots",
		"shop":                         "/shop/ /shop/Boots /shop/boots?sort=up",
		"https://shop.example/a":       "/about/",
		"中文":                           "/blog/%E4%B8%AD%E6%96%87",
		"%e4%b8%ad":                    "/blog/%E4%B8%AD%E6%96%87",
		`"my boots"`:                   "/blog/my%20boots",
		"is:blocked":                   "/shop/boots?sort=up",
		"Is:Allowed under:/shop/":      "/shop/ /shop/Boots",
		"under:blog/中":                 "/blog/%E4%B8%AD%E6%96%87",
		"param:sort":                   "/shop/boots?sort=up",
		"reason:noindex":               "/about/",
		"reason:blocked":               "/shop/boots?sort=up",
		"param:ort":                    "",
		"from:sitemap about":           "/about/",
		"from:list":                    "",
		"line:2":                       "/shop/boots?sort=up",
		"in:blog.xml -under:/blog/":    "/about/",
		"in:sitemap.xml about":         "/about/",
		"differs:GPTBot":               "/shop/boots?sort=up /blog/%E4%B8%AD%E6%96%87 /blog/my%20boots",
		"is:noindex":                   "/about/",
		"is:indexable":                 "/shop/",
		"status:404 under:/shop -sort": "/shop/Boots",
		"status:2xx":                   "/shop/ /about/",
	} {
		st.Expect(t, query, paths(list(t, v, query, view.AsListed)), want)
	}
	for _, query := range []string{"is:green", "line:x", "status:", "under:"} {
		if _, err := view.ParseFilter(query); err == nil {
			t.Errorf("%s: want an error", query)
		}
	}
}

func TestOrders(t *testing.T) {
	v := st.SmallShop(t)
	for order, want := range map[view.Order]string{
		view.ByURL:        "/about/ /shop/ /shop/Boots /shop/boots?sort=up",
		view.NewestFirst:  "/shop/Boots /shop/boots?sort=up /shop/ /about/",
		view.BlockedFirst: "/shop/boots?sort=up /shop/ /shop/Boots /about/",
	} {
		st.Expect(t, order.String(), paths(list(t, v, "-blog", order)), want)
	}
}

func TestAFilterKeepsTheOrderOfThousandsOfSitemaps(t *testing.T) {
	files := fixture.Files{}
	var sitemaps, pages []string
	for n := range 2101 {
		name := "/" + strconv.Itoa(n)
		files[name+".xml"] = fixture.URLSet("https://shop.example"+name+"/kept", "https://shop.example"+name+"/other")
		sitemaps, pages = append(sitemaps, "https://shop.example"+name+".xml"), append(pages, name+"/kept")
	}
	files["/sitemap.xml"] = fixture.Index(sitemaps...)
	v := st.Load(t, fixture.Folder(t, files), site.Config{})
	filter, _ := view.ParseFilter("kept")
	rows, _ := v.Filter(t.Context(), filter)
	var got []string
	for p := range v.PagesAt(rows) {
		got = append(got, p.Path)
	}
	st.Expect(t, "pages", strings.Join(got, " "), strings.Join(pages, " "))
}
