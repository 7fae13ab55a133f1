package demo

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/klauspost/compress/gzip"
)

const namespace = `xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"`

// sitemap is the path of the file that lists the page.
func (p *page) sitemap() string {
	switch {
	case p.Price > 0:
		return "/sitemap-products.xml.gz"
	case p.Language == "zh":
		return "/sitemap-zh.xml"
	case strings.HasPrefix(p.Path, "/blog/"), strings.HasPrefix(p.Path, "/guides/"):
		return "/sitemap-articles.xml"
	}
	return "/sitemap-pages.xml"
}

func (s *shop) writeSitemaps(files fstest.MapFS) {
	listed := map[string][]*page{}
	for _, p := range s.pages {
		for range p.listings {
			listed[p.sitemap()] = append(listed[p.sitemap()], p)
		}
	}
	index := []byte(xml.Header + "<sitemapindex " + namespace + ">\n")
	for _, path := range slices.Sorted(maps.Keys(listed)) {
		const entry = "  <sitemap><loc>%s%s</loc><lastmod>2026-11-02T04:00:00Z</lastmod></sitemap>\n"
		index = fmt.Appendf(index, entry, Origin, path)
		content := urlset(listed[path])
		if strings.HasSuffix(path, ".gz") {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			_, err := w.Write(content)
			check(errors.Join(err, w.Close()))
			content = packed.Bytes()
		}
		put(files, path, content)
	}
	put(files, "/sitemap.xml", append(index, "</sitemapindex>\n"...))
}

// urlset needs no XML escaping: the shop's URLs hold no ampersand or quote.
func urlset(pages []*page) []byte {
	out := []byte(xml.Header + "<urlset " + namespace + `
        xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"
        xmlns:xhtml="http://www.w3.org/1999/xhtml">` + "\n")
	for _, p := range pages {
		out = fmt.Appendf(out, "  <url>\n    <loc>%s</loc>\n    <lastmod>%s</lastmod>\n", p.URL(), p.lastmod)
		if p.priority != "" {
			out = fmt.Appendf(out, "    <changefreq>weekly</changefreq>\n    <priority>%s</priority>\n", p.priority)
		}
		if p.Image != "" {
			out = fmt.Appendf(out, "    <image:image><image:loc>%s%s</image:loc></image:image>\n", Origin, p.Image)
		}
		for _, version := range p.Versions {
			out = fmt.Appendf(out, "    <xhtml:link rel=\"alternate\" hreflang=%q href=%q/>\n", version.Language, version.URL())
		}
		out = append(out, "  </url>\n"...)
	}
	return append(out, "</urlset>\n"...)
}
