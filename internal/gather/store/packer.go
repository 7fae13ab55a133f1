package store

import (
	"encoding/binary"
	"slices"
	"strings"
	"unsafe"

	"robotscope/internal/base/urltext"
	"robotscope/sitemap"
)

// Besides ChunkRows, a chunk ends at whichever of these it reaches first.
const (
	chunkBytes = 256 << 10
	chunkHosts = 256
)

// maxField is the most bytes that are kept of a path or a label.
const maxField = 1<<16 - 1

// Packer packs URLs into chunks, and hands on each one as it fills. It needs no
// lock, so several can work at once. Its buffers serve one place after another.
type Packer struct {
	store   *Store
	place   Place
	attempt int
	base    string
	emit    func(*Chunk)

	text     []byte
	entries  []entry
	hashes   []uint32
	hosts    []Host
	written  []string // the prefixes of hosts, as they were written
	lastHost int
	latest   string // of all prefixes
}

// NewPacker returns a packer of chunks for this store.
func (s *Store) NewPacker() *Packer { return &Packer{store: s} }

// Start begins the URLs of a place. A listed path is put on the origin of base.
// Attempt counts the earlier readings of the place, which broke off: what they
// gave is not taken as listed twice.
func (p *Packer) Start(place Place, attempt int, base string, emit func(*Chunk)) {
	p.Flush()
	p.place = place
	p.attempt = attempt
	p.base = base
	p.emit = emit
}

// AddURL packs a URL that has nothing listed with it.
func (p *Packer) AddURL(url string) {
	p.Add(&sitemap.Entry{Loc: unsafe.Slice(unsafe.StringData(url), len(url))})
}

// Add packs a sitemap's entry, and keeps none of its bytes.
func (p *Packer) Add(e *sitemap.Entry) {
	url := borrow(e.Loc)
	if strings.HasPrefix(url, "//") {
		url = p.scheme() + url
	}
	prefix, path := p.split(url)
	path = path[:min(len(path), maxField)]
	row := entry{start: uint32(len(p.text)), pathLen: uint16(len(path)), host: uint8(p.lastHost)}
	p.text = append(p.text, path...)
	p.text, row.stamp = appendStamp(p.text, e.LastMod)
	for i := range e.Extras {
		p.addExtra(&e.Extras[i], prefix, url)
	}
	p.text = append(p.text, 0)
	if !e.Plain || !strings.HasPrefix(path, "/") {
		path = urltext.Normal(path)
	}
	p.entries = append(p.entries, row)
	p.hashes = append(p.hashes, p.store.hash(path))
	if len(p.entries) == ChunkRows || isFull(len(p.text)) || len(p.hosts) == chunkHosts {
		p.Flush()
	}
}

// isFull ends a chunk's text where it nearly fills the pages that Go allocates for it, to waste little.
func isFull(size int) bool {
	const page, least, usualRow = 8 << 10, 40 << 10, 256
	return size >= chunkBytes || size >= least && size%page >= page-usualRow
}

func (p *Packer) scheme() string {
	if strings.HasPrefix(p.base, "http:") {
		return "http:"
	}
	return "https:"
}

// split cuts a URL after its origin, and points lastHost at that origin.
func (p *Packer) split(url string) (prefix, path string) {
	if len(p.written) > 0 {
		prefix = p.written[p.lastHost]
		if path, ok := strings.CutPrefix(url, prefix); ok && strings.HasPrefix(path, "/") {
			return prefix, path
		}
	}
	prefix, path = urltext.Split(url)
	p.lastHost = slices.Index(p.written, prefix)
	if p.lastHost >= 0 {
		return prefix, path
	}
	if prefix != p.latest { // most chunks can share one copy
		p.latest = strings.Clone(prefix)
	}
	prefix = p.latest
	shown := prefix
	if shown == "" {
		shown, _ = urltext.Split(p.base)
	}
	p.lastHost = len(p.written)
	p.written = append(p.written, prefix)
	p.hosts = append(p.hosts, Host{Prefix: urltext.Redact(shown)})
	return prefix, path
}

func (p *Packer) addExtra(extra *sitemap.Extra, prefix, page string) {
	url := borrow(extra.URL)
	rest, onPrefix := strings.CutPrefix(url, prefix)
	var form byte
	switch {
	case url == page:
		form, url = samePage, ""
	case onPrefix && strings.HasPrefix(rest, "/"):
		form, url = samePrefix, rest
	default:
		form, url = wholeURL, urltext.Redact(url)
	}
	p.text = append(p.text, byte(extra.Kind)<<extraFormBits|form)
	for _, field := range [...]string{url, borrow(extra.Label)} {
		field = field[:min(len(field), maxField)]
		p.text = binary.LittleEndian.AppendUint16(p.text, uint16(len(field)))
		p.text = append(p.text, field...)
	}
}

// Flush hands on the chunk that is not full yet, if there is one.
func (p *Packer) Flush() {
	if len(p.entries) == 0 {
		return
	}
	c := &Chunk{
		place: p.place, attempt: p.attempt, text: string(p.text),
		entries: slices.Clone(p.entries), hashes: slices.Clone(p.hashes), hosts: slices.Clone(p.hosts),
	}
	p.text = p.text[:0]
	p.entries = p.entries[:0]
	p.hashes = p.hashes[:0]
	p.hosts = p.hosts[:0]
	p.written = p.written[:0]
	p.emit(c)
}

// borrow reads bytes as a string without copying. Nothing may keep the result.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
