package view

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/store"
)

// Subdomain is another host below the site's own name.
type Subdomain struct {
	Host                string
	Origin              string // as it was named; with https, if it was named in both ways
	InSitemaps, InLinks bool
}

// Subdomains lists those that the sitemaps or the links name, by name. The "www." of the site's own name is left aside.
func (v *View) Subdomains() []Subdomain {
	domain := strings.TrimPrefix(urltext.Hostname(v.Address.Home()), "www.")
	if suffix, _ := publicsuffix.PublicSuffix(domain); suffix == domain && !urltext.IsLocalhost(domain) {
		return nil // the names below gov.uk belong to others
	}
	found := map[string]Subdomain{}
	seen := map[string]bool{}
	add := func(url string, isLink bool) {
		prefix, _ := urltext.Split(url)
		if seen[prefix] {
			return
		}
		seen[prefix] = true
		origin := urltext.Origin(prefix)
		host := urltext.Hostname(origin)
		if !strings.HasSuffix(host, "."+domain) || host == "www."+domain || v.Address.IsOwn(origin) {
			return
		}
		s := found[host]
		if !strings.HasPrefix(s.Origin, "https:") {
			s.Host, s.Origin = host, origin
		}
		s.InSitemaps, s.InLinks = s.InSitemaps || !isLink, s.InLinks || isLink
		found[host] = s
	}
	for i := range v.Sitemaps() {
		add(v.Sitemap(i).URL, false)
	}
	for _, chunk := range v.Chunks() {
		if chunk.Place().Evidence() == store.Sitemap {
			for _, host := range chunk.Hosts() {
				add(host.Prefix, false)
			}
		}
	}
	clear(seen)
	for url := range v.Crawl.URLs.Texts {
		add(url, true)
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Subdomain) int { return strings.Compare(a.Host, b.Host) })
}
