package site

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"robotscope/internal/fixture"
	"robotscope/robots"
)

func list(t testing.TB, view *View, query string, order Order) *Listing {
	t.Helper()
	filter, err := ParseFilter(query)
	if err != nil {
		t.Fatal(err)
	}
	listing, err := view.List(t.Context(), filter, order)
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

func paths(l *Listing) string {
	var all []string
	for batch := range l.Batches() {
		for p := range batch {
			all = append(all, p.Path)
		}
	}
	return strings.Join(all, " ")
}

func smallShop(t *testing.T) *View {
	dated := func(path, date string) string {
		return "<loc>https://shop.example" + path + "</loc><lastmod>" + date + "</lastmod>"
	}
	return load(t, fixture.Folder(t, fixture.Files{
		"/robots.txt":       "User-agent: *\nDisallow: /*?sort=\nUser-agent: GPTBot\nDisallow: /blog/\nSitemap: https://shop.example/sitemap.xml",
		"/sitemap.xml":      fixture.Index("https://shop.example/shop.xml", "https://shop.example/blog.xml"),
		"/shop.xml":         fixture.URLSet(dated("/shop/", "2024"), dated("/shop/Boots", "2026-01-02"), dated("/shop/boots?sort=up", "2025-12-31"), dated("/about/", "soon")),
		"/blog.xml":         fixture.URLSet(dated("/blog/%E4%B8%AD%E6%96%87", ""), dated("/blog/my%20boots", ""), dated("/about/", "")),
		"/about/index.html": fixture.HTML(noindex), "/shop/index.html": fixture.HTML(""),
	}), Options{})
}

func TestTheFilterLanguage(t *testing.T) {
	view := check(t, smallShop(t), false)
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
		"line:2":                       "/shop/boots?sort=up",
		"in:blog.xml -under:/blog/":    "/about/",
		"in:sitemap.xml about":         "/about/",
		"differs:GPTBot":               "/shop/boots?sort=up /blog/%E4%B8%AD%E6%96%87 /blog/my%20boots",
		"is:noindex":                   "/about/",
		"is:indexable":                 "/shop/",
		"status:404 under:/shop -sort": "/shop/Boots",
		"status:2xx":                   "/shop/ /about/",
	} {
		expect(t, query, paths(list(t, view, query, AsListed)), want)
	}
	for _, query := range []string{"is:green", "line:x", "status:", "under:"} {
		if _, err := ParseFilter(query); err == nil {
			t.Errorf("%s: want an error", query)
		}
	}
}

func TestOrders(t *testing.T) {
	view := smallShop(t)
	for order, want := range map[Order]string{
		ByURL:        "/about/ /shop/ /shop/Boots /shop/boots?sort=up",
		NewestFirst:  "/shop/Boots /shop/boots?sort=up /shop/ /about/",
		BlockedFirst: "/shop/boots?sort=up /shop/ /shop/Boots /about/",
	} {
		expect(t, order.String(), paths(list(t, view, "-blog", order)), want)
	}
}

func TestTheTree(t *testing.T) {
	listing := list(t, smallShop(t), "", AsListed)
	outline := listing.Outline(map[FolderID]bool{listing.subfolders(Root)[1]: false})
	var lines []string
	for i := range outline.Len() {
		node := outline.At(i)
		folder := listing.Folder(node.Folder)
		line := fmt.Sprint(folder.Name, folder.Tally)
		if node.IsPage {
			line = listing.View.Page(node.Row).Path
		}
		lines = append(lines, strings.Repeat(">", node.Depth)+line)
	}
	expect(t, "outline", strings.Join(lines, " "), "/{5 1 0} >shop/{2 1 0} >>/shop/ >>/shop/Boots >>/shop/boots?sort=up >blog/{2 0 0} >/about/")
}

func TestEveryFolderCountsWhatIsUnderIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	rules := fixture.File(t, "robots.txt", "User-agent: *\nDisallow: /*b$")
	for range 30 {
		s, open := open(t, rules, Options{}), map[FolderID]bool{}
		var view *View
		for range 3 { // the tree must stay right as the store grows
			urls := make([]string, 40)
			for i := range urls {
				for range 1 + r.IntN(4) {
					urls[i] = cmp.Or(urls[i], "https://a.example") + []string{"/a", "/b", "/c", "/"}[r.IntN(4)]
				}
			}
			s.addURLs(t.Context(), urls, fromList)
			view = viewOf(t, s)
			list(t, view, "", AsListed)
		}
		listing := list(t, view, "", AsListed)
		for id := range listing.folders {
			folder := listing.Folder(FolderID(id))
			expect(t, folder.Path, folder.Tally, list(t, view, "under:"+folder.Origin+folder.Path, AsListed).Folder(Root).Tally)
			open[FolderID(id)] = r.IntN(4) > 0
		}
		outline := listing.Outline(open)
		for line := range outline.Len() {
			found, _ := outline.Find(outline.At(line))
			expect(t, "line", found, line)
		}
	}
}

func TestCompareGroupsAgentsThatFareAlike(t *testing.T) {
	view := smallShop(t)
	before := view.Judge.File()
	after := before.Replace(2, "Disallow: /shop/B", "Crawl-delay: 2").Replace(6)
	diff, err := Compare(t.Context(), before, after, Options{}.Agents(before, after), view)
	if err != nil || len(diff.Changes) != 1 || !diff.Proven {
		t.Fatalf("got %+v, %v", diff, err)
	}
	change := diff.Changes[0]
	expect(t, "flips", fmt.Sprint(change.Blocked, change.Allowed), "[1] [2]")
	expect(t, "who", NameAgents(change.Agents, 2)[:12], "*, Googlebot")
	expect(t, "the rest", fmt.Sprint(diff.Delays[0].After, diff.SitemapsRemoved), "2s [https://shop.example/sitemap.xml]")

	same, _ := Compare(t.Context(), before, before.Insert(2, "Disallow: /a*?sort="), []robots.Agent{robots.NewAgent("x")}, view)
	expect(t, "a rule that adds nothing", same.Same(), true)
}
