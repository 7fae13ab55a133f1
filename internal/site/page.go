package site

import (
	"iter"
)

// Page is one row of the store, with its verdict. Scans reuse one value, so copy
// what must outlast the call.
type Page struct {
	Row     Row
	Prefix  string // the origin as listed; "" for a bare path
	Path    string // all that follows, as listed
	Verdict Verdict

	judge    *Judge
	snapshot *Snapshot
	chunk    *chunk
	verdicts []Verdict // of the chunk, while a View reads single rows
	at       int
}

func (p *Page) moveTo(c *chunk, i int) {
	p.Row, p.chunk, p.at = c.first+Row(i), c, i
	p.Prefix, p.Path = c.hosts[c.entries[i].host].prefix, c.path(i)
}

func (p *Page) origin() *origin { return p.chunk.hosts[p.chunk.entries[p.at].host].origin }

// URL is the page's URL as it was listed.
func (p *Page) URL() string { return p.Prefix + p.Path }

// IsOwn reports whether the page is on the site itself.
func (p *Page) IsOwn() bool { return p.origin() == p.judge.Site.origins.home }

// Ruling is the verdict with where it came from.
func (p *Page) Ruling() Ruling { return p.judge.ruling(p.origin(), p.URL()) }

// AppendLastMod appends the lastmod as it was listed.
func (p *Page) AppendLastMod(dst []byte) []byte {
	return appendUnpacked(dst, p.chunk.tail(p.at), p.chunk.entries[p.at].stamp)
}

// LastMod is the lastmod as it was listed, or "".
func (p *Page) LastMod() string { return string(p.AppendLastMod(nil)) }

// Extras yields the images, videos, news and alternates listed with the page.
func (p *Page) Extras() iter.Seq[Extra] {
	return func(yield func(Extra) bool) { p.chunk.extras(p.at, yield) }
}

// Sitemap is the first sitemap that lists the page, or nil if it came from a
// URL list or a link.
func (p *Page) Sitemap() *Sitemap {
	if p.chunk.sitemap < 0 {
		return nil
	}
	return p.snapshot.Sitemap(p.chunk.sitemap)
}

// FromLink reports whether only a crawl found the page.
func (p *Page) FromLink() bool { return p.chunk.sitemap == fromLink }
