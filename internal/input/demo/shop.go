package demo

import (
	"hash/crc32"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// page is one URL of the shop. The exported fields are the template's.
type page struct {
	Path, Title, Language    string
	Parent                   *page
	Links                    []*page
	Versions                 []*page // in each language, itself included
	Image                    string
	Price                    int // of a product
	Robots, Canonical        string
	HasPixel, HasNoCanonical bool
	HasHugeDrawing           bool
	Script                   string // what draws a page that is empty without it

	lastmod, priority string
	listings          int  // how often the sitemaps list it
	fileless          bool // another page's file answers for it, or none does
	isAfterLog        bool // published after the month that the log covers
}

// URL is the page's full, escaped address.
func (p *page) URL() string {
	path, query, _ := strings.Cut(p.Path, "?")
	return Origin + (&url.URL{Path: path, RawQuery: query}).String()
}

func (p *page) file() string {
	if strings.HasSuffix(p.Path, "/") {
		return p.Path + "index.html"
	}
	return strings.TrimSuffix(p.Path, ".html") + ".html"
}

type shop struct {
	pages  []*page
	byPath map[string]*page
}

func newShop() *shop {
	s := &shop{byPath: map[string]*page{}}
	eachRow("data/sections.txt", s.addSection)
	eachRow("data/chinese.txt", s.addChinese)
	linked := slices.Clone(s.pages)
	s.add("/sitemap.html", "Site map").Links = linked
	s.add("/cart", "Your cart").listings = 0
	s.add("/sell", "Sell your gear").listings = 0
	s.add("/account/login", "Sign in").listings = 0
	s.plant()
	s.addPlanner()
	return s
}

// eachRow reads a table whose cells are separated by bars.
func eachRow(name string, use func(cells []string)) {
	for line := range strings.Lines(string(read(name))) {
		if strings.HasPrefix(line, "/") {
			use(splitTrimmed(line, "|"))
		}
	}
}

func splitTrimmed(s, separator string) (parts []string) {
	if s == "" {
		return nil
	}
	for part := range strings.SplitSeq(s, separator) {
		parts = append(parts, strings.TrimSpace(part))
	}
	return parts
}

// vary gives a number below n that depends only on the path.
func vary(path string, n uint32) int { return int(crc32.ChecksumIEEE([]byte(path)) % n) }

// add makes a listed page that nothing links to yet.
func (s *shop) add(path, title string) *page {
	changed := time.Date(2026, time.January, 5+vary(path, 300), 0, 0, 0, 0, time.UTC)
	p := &page{Path: path, Title: title, Language: "en", lastmod: changed.Format(time.DateOnly), listings: 1}
	s.pages, s.byPath[path] = append(s.pages, p), p
	return p
}

// addLinked makes a page that its directory's page links to.
func (s *shop) addLinked(at, title string) *page {
	p := s.add(at, title)
	if at != "/" {
		directory, _ := path.Split(strings.TrimSuffix(at, "/"))
		p.Parent = s.byPath[directory]
		p.Parent.Links = append(p.Parent.Links, p)
	}
	return p
}

// addPlanner adds the section that is rendered in the browser. Only a script links to it.
func (s *shop) addPlanner() {
	for _, app := range [][3]string{
		{"/planner/", "Trip planner", "planner"},
		{"/planner/kit-list", "Kit list", "planner"},
		{"/planner/reviews", "Trip reviews", "reviews-wall"},
	} {
		p := s.add(app[0], app[1])
		p.Script, p.isAfterLog = "/static/js/"+app[2]+".js", true
	}
}

func slug(title string) string { return strings.ReplaceAll(strings.ToLower(title), " ", "-") }

func (s *shop) addSection(cells []string) {
	section, names := s.addLinked(cells[0], cells[1]), splitTrimmed(cells[3], ";")
	section.priority = "0.8"
	products, err := strconv.Atoi(cells[2])
	check(err)
	if products > 0 {
		s.addProducts(section, names, products)
		return
	}
	for _, title := range names {
		s.addLinked(section.Path+slug(title), title)
	}
}

func (s *shop) addProducts(section *page, kinds []string, count int) {
	models := strings.Fields("Alder Bracken Cairn Corrie Eddy Fell Gorse Heather " +
		"Juniper Kestrel Larch Merlin Osprey Rowan Scree Tarn Tor")
	first := vary(section.Path, uint32(len(models)))
	var previous *page
	for i := range count {
		title := models[(first+i)%len(models)] + " " + kinds[i%len(kinds)]
		p := s.addLinked(section.Path+slug(title), title)
		p.Price, p.Image = 19+10*vary(p.Path, 30), "/static/img"+p.Path+".svg"
		if previous != nil {
			p.Links = append(p.Links, previous)
		}
		previous = p
	}
	s.addLinked(section.Path+"?sort=price", section.Title+", cheapest first").fileless = true
}

func (s *shop) addChinese(cells []string) {
	chinese, english := s.addLinked(cells[0], cells[1]), s.byPath[cells[2]]
	chinese.Language = "zh"
	chinese.Versions = []*page{english, chinese}
	english.Versions = chinese.Versions
}
