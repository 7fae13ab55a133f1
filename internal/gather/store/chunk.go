package store

import (
	"encoding/binary"
	"slices"
	"strings"

	"robotscope/sitemap"
)

// ChunkRows is the most rows that one chunk holds.
const ChunkRows = 1024

// Chunk holds consecutive rows from one place. A URL costs its path, half of
// its lastmod and 9 bytes, with no pointer for the garbage collector to follow.
// Once it is in the store it does not change.
type Chunk struct {
	first   Row
	place   Place
	attempt int // how often the place had been read before
	text    string
	entries []entry
	hosts   []Host
	hashes  []uint32 // of each path; dropped once the chunk is in the store

	hasDeadText bool // the text still holds URLs that were dropped as repeats
}

// entry locates a record in a chunk's text: path, lastmod, extras, and a zero byte.
type entry struct {
	start   uint32
	pathLen uint16
	host    uint8
	stamp   stampSize
}

// Host is an origin, and one way in which it was written.
type Host struct {
	Prefix string // "" for a bare path
	Origin OriginID
}

// First is the row of the chunk's first URL.
func (c *Chunk) First() Row { return c.first }

// Len is the number of URLs.
func (c *Chunk) Len() int { return len(c.entries) }

// Place is where the URLs first came from.
func (c *Chunk) Place() Place { return c.place }

// Size is about the number of bytes that the chunk takes.
func (c *Chunk) Size() int { return len(c.text) + 12*len(c.entries) }

// Hosts lists the origins of the URLs. The caller sets each Origin before
// Store.Commit, and changes nothing after it.
func (c *Chunk) Hosts() []Host { return c.hosts }

// Host is the origin of the URL at a position.
func (c *Chunk) Host(i int) *Host { return &c.hosts[c.entries[i].host] }

// Path is all that follows the origin, as it was listed.
func (c *Chunk) Path(i int) string {
	e := c.entries[i]
	return c.text[e.start : e.start+uint32(e.pathLen)]
}

func (c *Chunk) afterPath(i int) string {
	e := c.entries[i]
	return c.text[e.start+uint32(e.pathLen):]
}

// AppendLastMod appends the lastmod as it was listed.
func (c *Chunk) AppendLastMod(dst []byte, i int) []byte {
	return appendUnpacked(dst, c.afterPath(i), c.entries[i].stamp)
}

// LastModKey sorts as the lastmod does. It is "" unless that is written as a date.
func (c *Chunk) LastModKey(i int) string {
	stamp := c.entries[i].stamp
	if stamp&unpacked != 0 {
		return ""
	}
	return c.afterPath(i)[:stamp.bytes()]
}

// Extra is an image, video, news item or hreflang alternate that is listed with a page.
type Extra struct {
	Kind sitemap.ExtraKind
	// The URL is in two parts, so that reading it costs no copy. Prefix is "" if Rest is the whole URL.
	Prefix, Rest string
	Label        string // the hreflang code, or the title
}

// URL is the extra's whole URL.
func (e Extra) URL() string { return e.Prefix + e.Rest }

// How an extra's URL is stored, in the low bits of its first byte. Most share
// the page's origin, and every hreflang set names the page itself.
const (
	wholeURL = iota + 1
	samePrefix
	samePage
	extraFormBits = 2
)

// Extras calls yield for each extra of the URL at a position, until it returns false.
func (c *Chunk) Extras(i int, yield func(Extra) bool) {
	record := c.afterPath(i)[c.entries[i].stamp.bytes():]
	for record[0] != 0 {
		head := record[0]
		extra := Extra{Kind: sitemap.ExtraKind(head >> extraFormBits)}
		extra.Rest, record = cutField(record[1:])
		extra.Label, record = cutField(record)
		switch head & (1<<extraFormBits - 1) {
		case samePrefix:
			extra.Prefix = c.Host(i).Prefix
		case samePage:
			extra.Prefix = c.Host(i).Prefix
			extra.Rest = c.Path(i)
		}
		if !yield(extra) {
			return
		}
	}
}

func cutField(record string) (value, rest string) {
	end := 2 + (int(record[0]) | int(record[1])<<8)
	return record[2:end], record[end:]
}

// compact frees the text of the rows that were dropped as repeats.
func (c *Chunk) compact() {
	var kept strings.Builder
	entries := slices.Clone(c.entries)
	for i, e := range entries {
		end, _ := e.end(c.text)
		entries[i].start = uint32(kept.Len())
		kept.WriteString(c.text[e.start:end])
	}
	c.text = kept.String()
	c.entries = entries
	c.hasDeadText = false
}

// A W3C date is written in sixteen symbols, so two fit in a byte, and the date
// still reads back exactly as it was listed.
const stampSymbols = "0123456789-:.+TZ"

// stampSize is the length of a stored lastmod, in symbols.
type stampSize uint8

// unpacked marks a lastmod with other symbols, which is stored as it is.
const unpacked stampSize = 1 << 7

func (s stampSize) bytes() int {
	if s&unpacked != 0 {
		return int(s &^ unpacked)
	}
	return int(s+1) / 2
}

// stampCodes has the position of each of the stampSymbols, and 255 for other bytes.
var stampCodes = func() (codes [256]byte) {
	for c := range codes {
		codes[c] = byte(strings.IndexByte(stampSymbols, byte(c)))
	}
	return codes
}()

// stampPairs has the two symbols of each stored byte.
var stampPairs = func() (pairs [256]uint16) {
	for c := range pairs {
		pairs[c] = uint16(stampSymbols[c>>4])<<8 | uint16(stampSymbols[c&15])
	}
	return pairs
}()

// appendStamp stores a lastmod, two symbols to a byte if it has no others.
func appendStamp(dst, lastmod []byte) ([]byte, stampSize) {
	lastmod = lastmod[:min(len(lastmod), int(unpacked-1))]
	start := len(dst)
	var codes byte
	for at := 1; at < len(lastmod); at += 2 {
		high, low := stampCodes[lastmod[at-1]], stampCodes[lastmod[at]]
		dst, codes = append(dst, high<<4|low), codes|high|low
	}
	if len(lastmod)%2 == 1 {
		last := stampCodes[lastmod[len(lastmod)-1]]
		dst, codes = append(dst, last<<4|last), codes|last
	}
	if codes > 15 {
		return append(dst[:start], lastmod...), stampSize(len(lastmod)) | unpacked
	}
	return dst, stampSize(len(lastmod))
}

func appendUnpacked(dst []byte, stored string, size stampSize) []byte {
	stored = stored[:size.bytes()]
	if size&unpacked != 0 {
		return append(dst, stored...)
	}
	end := len(dst) + int(size)
	for i := range len(stored) {
		dst = binary.BigEndian.AppendUint16(dst, stampPairs[stored[i]])
	}
	return dst[:end]
}
