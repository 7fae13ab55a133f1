package demo

import "net/http"

const movedPath = "/shop/tents/"

// plant adds the mistakes in the pages and sitemaps; the package comment lists them.
func (s *shop) plant() {
	s.byPath["/shop/gift-cards"].listings = 2
	s.byPath["/blog/2026/first-snow"].lastmod = "14/01/2026"
	s.byPath["/shop/boots/"].priority = "1.5"
	returns := s.byPath["/help/returns"]
	returns.Versions = []*page{returns}

	s.byPath["/help/terms"].Robots = "noindex, follow"
	s.byPath["/account/login"].Robots = "noindex"
	s.byPath["/guides/trails/alps/haute-route"].Canonical = "https://trails.example/haute-route"
	s.byPath["/careers"].listings = 0
	s.add("/spring-sale", "Spring sale")
	s.add(movedPath, "Tents").fileless = true
	s.add("/shop/boots/retired-boot", "Retired Boot").fileless = true
	broken := s.addLinked("/guides/care/waxing-boots", "Waxing boots")
	broken.fileless, broken.listings = true, 0
}

// plantInResponse adds the mistakes that lie in a server's set-up.
func plantInResponse(path string, response *http.Response) {
	switch path {
	case "/help/size-charts":
		response.Header.Set("X-Robots-Tag", "noindex")
	case movedPath:
		response.StatusCode = http.StatusMovedPermanently
		response.Header.Set("Location", "/shop/camping/tents/")
	}
}
