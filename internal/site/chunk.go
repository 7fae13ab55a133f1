package site

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"robotscope/fetch"
	"robotscope/robots"
	"robotscope/sitemap"
)

// Row numbers a URL in the store, from 0, in the order of listing.
type Row uint32

// A chunk ends at whichever of these it reaches first.
const (
	chunkRows  = 1024
	chunkBytes = 256 << 10
	chunkHosts = 256
)

// Where a chunk came from, when not from a sitemap.
const (
	fromList = -1 - iota
	fromLink
)

// chunk holds consecutive rows from one sitemap. A URL costs its path, half of
// its lastmod and 9 bytes, with no pointer for the garbage collector to follow.
// Once in the store it does not change, but for visits.
type chunk struct {
	first   Row
	sitemap int // its position among the sitemaps, fromList or fromLink
	text    string
	entries []entry
	hosts   []host
	hashes  []uint32 // of each path; dropped once the chunk is in the store
	prints  []uint64 // with Options.ReadOnce: a second hash, which outlasts the text
	visits  atomic.Pointer[[]atomic.Pointer[Visit]]
}

// entry locates a record in a chunk's text: path, lastmod, extras, and a zero byte.
type entry struct {
	start   uint32
	pathLen uint16
	host    uint8
	stamp   stampSize
}

// host is how a URL's origin was written.
type host struct {
	prefix string
	origin *origin
}

func (c *chunk) path(i int) string {
	e := c.entries[i]
	return c.text[e.start : e.start+uint32(e.pathLen)]
}

func (c *chunk) tail(i int) string {
	e := c.entries[i]
	return c.text[e.start+uint32(e.pathLen):]
}

// Extra is an image, video, news item or hreflang alternate listed with a page.
type Extra struct {
	Kind  sitemap.ExtraKind
	URL   string
	Label string // the hreflang code, or the title
}

// How an extra's URL is stored, in the low bits of its first byte. Most share
// the page's origin, and every hreflang set names the page itself.
const (
	wholeURL = iota + 1
	samePrefix
	samePage
	extraFormBits = 2
)

func (c *chunk) extras(i int, yield func(Extra) bool) {
	record := c.tail(i)[c.entries[i].stamp.bytes():]
	for record[0] != 0 {
		head := record[0]
		extra := Extra{Kind: sitemap.ExtraKind(head >> extraFormBits)}
		extra.URL, record = cutField(record[1:])
		extra.Label, record = cutField(record)
		switch prefix := c.hosts[c.entries[i].host].prefix; head & (1<<extraFormBits - 1) {
		case samePrefix:
			extra.URL = prefix + extra.URL
		case samePage:
			extra.URL = prefix + c.path(i)
		}
		if !yield(extra) {
			return
		}
	}
}

// chunker packs URLs into chunks, and hands on each as it fills.
type chunker struct {
	store   *store
	base    string // the URL that a listed path is resolved against
	sitemap int
	emit    func(*chunk)

	text     []byte
	next     *chunk
	written  []string // the prefixes of next.hosts, as they were written
	lastHost int
}

func (b *chunker) addURL(url string) { b.add(&sitemap.Entry{Loc: []byte(url)}) }

func (b *chunker) add(e *sitemap.Entry) {
	if b.next == nil {
		b.next = &chunk{sitemap: b.sitemap}
		if b.text != nil { // a file that filled one chunk will probably fill another
			b.next.entries, b.next.hashes = make([]entry, 0, chunkRows), make([]uint32, 0, chunkRows)
		}
	}
	url := borrow(e.Loc)
	if strings.HasPrefix(url, "//") {
		scheme := "https:"
		if strings.HasPrefix(b.base, "http:") {
			scheme = "http:"
		}
		url = scheme + url
	}
	prefix, path := b.split(url)
	path = path[:min(len(path), 1<<16-1)]
	row := entry{start: uint32(len(b.text)), pathLen: uint16(len(path)), host: uint8(b.lastHost)}
	b.text, row.stamp = appendStamp(append(b.text, path...), e.LastMod)
	for i := range e.Extras {
		b.addExtra(&e.Extras[i], prefix, url)
	}
	b.text = append(b.text, 0)
	if !e.Plain || !strings.HasPrefix(path, "/") {
		path = robots.Path(path)
	}
	c := b.next
	c.entries, c.hashes = append(c.entries, row), append(c.hashes, b.store.hash(path))
	if b.store.readOnce {
		c.prints = append(slices.Grow(c.prints, cap(c.entries)-len(c.prints)), b.store.fingerprint(path))
	}
	if len(c.entries) == chunkRows || len(b.text) >= chunkBytes || len(c.hosts) == chunkHosts {
		b.flush()
	}
}

// split cuts a URL after its origin, and points lastHost at that origin.
func (b *chunker) split(url string) (prefix, path string) {
	if len(b.written) > 0 {
		prefix = b.written[b.lastHost]
		if path, ok := strings.CutPrefix(url, prefix); ok && strings.HasPrefix(path, "/") {
			return prefix, path
		}
	}
	prefix, path = fetch.Split(url)
	for b.lastHost = 0; b.lastHost < len(b.written); b.lastHost++ {
		if b.written[b.lastHost] == prefix {
			return prefix, path
		}
	}
	prefix = strings.Clone(prefix)
	shown := prefix
	if shown == "" {
		shown, _ = fetch.Split(b.base)
	}
	b.written, b.next.hosts = append(b.written, prefix), append(b.next.hosts, host{prefix: fetch.Redact(shown)})
	return prefix, path
}

func (b *chunker) addExtra(extra *sitemap.Extra, prefix, page string) {
	form, url := byte(wholeURL), borrow(extra.URL)
	if url == page {
		form, url = samePage, ""
	} else if rest, ok := strings.CutPrefix(url, prefix); ok && strings.HasPrefix(rest, "/") {
		form, url = samePrefix, rest
	} else {
		url = fetch.Redact(url)
	}
	b.text = append(b.text, byte(extra.Kind)<<extraFormBits|form)
	for _, field := range [...]string{url, borrow(extra.Label)} {
		field = field[:min(len(field), 1<<16-1)]
		b.text = append(binary.LittleEndian.AppendUint16(b.text, uint16(len(field))), field...)
	}
}

func (b *chunker) flush() {
	if b.next == nil {
		return
	}
	c := b.next
	c.text = string(b.text)
	b.next, b.text, b.written = nil, b.text[:0], b.written[:0]
	b.emit(c)
}

// borrow reads bytes as a string without copying. Nothing may keep the result.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// record is all that the text holds for a row.
func (c *chunk) record(i int) string {
	e := c.entries[i]
	end := int(e.start) + int(e.pathLen) + e.stamp.bytes()
	for c.text[end] != 0 {
		_, rest := cutField(c.text[end+1:])
		_, rest = cutField(rest)
		end = len(c.text) - len(rest)
	}
	return c.text[e.start : end+1]
}

func cutField(record string) (value, rest string) {
	end := 2 + (int(record[0]) | int(record[1])<<8)
	return record[2:end], record[end:]
}
