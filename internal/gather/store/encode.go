package store

import (
	"encoding/binary"
	"errors"
	"slices"

	"robotscope/internal/base/urltext"
	"robotscope/sitemap"
)

// ErrInvalid says that saved rows are not what a store would have made.
var ErrInvalid = errors.New("the table of URLs is not valid")

// Packed is a chunk as plain data, for saving.
type Packed struct {
	Place Place
	Hosts []Host
	// Shapes has four bytes for each URL: the length of its path in two, its host, and the size of its lastmod.
	Shapes []byte
	// Text has a record for each URL: path, lastmod, extras, and a zero byte.
	Text string
}

const shapeSize = 4

// Pack returns the chunk as plain data. Do not change it.
func (c *Chunk) Pack() Packed {
	whole := *c
	if c.hasDeadText {
		whole.compact()
	}
	shapes := make([]byte, 0, shapeSize*len(c.entries))
	for _, e := range c.entries {
		shapes = binary.LittleEndian.AppendUint16(shapes, e.pathLen)
		shapes = append(shapes, e.host, byte(e.stamp))
	}
	return Packed{Place: c.place, Hosts: c.hosts, Shapes: shapes, Text: whole.text}
}

// Unpack checks a packed chunk, so that no way of reading it can go out of bounds. Its rows start at first.
func Unpack(p Packed, first Row) (*Chunk, error) {
	rows := len(p.Shapes) / shapeSize
	if rows == 0 || rows > ChunkRows || len(p.Shapes)%shapeSize != 0 || p.Place < InLog || len(p.Text) > 1<<31-1 {
		return nil, ErrInvalid
	}
	c := &Chunk{first: first, place: p.Place, text: p.Text, hosts: p.Hosts, entries: make([]entry, rows)}
	at := 0
	for i := range c.entries {
		shape := p.Shapes[i*shapeSize:]
		e := entry{start: uint32(at), pathLen: binary.LittleEndian.Uint16(shape), host: shape[2], stamp: stampSize(shape[3])}
		end, ok := e.end(p.Text)
		if !ok || int(e.host) >= len(p.Hosts) {
			return nil, ErrInvalid
		}
		c.entries[i] = e
		at = end
	}
	if at != len(p.Text) {
		return nil, ErrInvalid
	}
	return c, nil
}

// end returns the position after the zero byte that ends the entry's record.
func (e entry) end(text string) (end int, ok bool) {
	at := int(e.start) + int(e.pathLen) + e.stamp.bytes()
	for at < len(text) && text[at] != 0 {
		if sitemap.ExtraKind(text[at]>>extraFormBits) > sitemap.Alternate {
			return 0, false
		}
		at++
		for range 2 { // its URL and its label
			if at+2 > len(text) {
				return 0, false
			}
			at += 2 + (int(text[at]) | int(text[at+1])<<8)
		}
	}
	return at + 1, at < len(text)
}

// Table is unpacked chunks, in the order of their rows, and their repeats.
type Table struct {
	Chunks  []*Chunk
	Repeats []Repeat
}

// Len is the number of rows.
func (t Table) Len() int {
	if len(t.Chunks) == 0 {
		return 0
	}
	last := t.Chunks[len(t.Chunks)-1]
	return int(last.first) + last.Len()
}

// Locate returns the chunk that holds a row, and the row's position in it.
func (t Table) Locate(row Row) (*Chunk, int) {
	c := t.Chunks[searchRow(t.Chunks, row)]
	return c, int(row - c.first)
}

// URL returns a row's URL as it was listed.
func (t Table) URL(row Row) string { return urlAt(t.Locate(row)) }

// Listed is the start of the table that holds all that sitemaps and lists name. Its rows keep their numbers.
func (t Table) Listed() Table {
	isListing := func(p Place) bool { return p.Evidence() == Sitemap || p.Evidence() == List }
	var listed Table
	end := 0
	for i, c := range t.Chunks {
		if isListing(c.place) {
			end = i + 1
		}
	}
	var last Row
	for _, repeat := range t.Repeats {
		if isListing(repeat.Place) {
			listed.Repeats = append(listed.Repeats, repeat)
			last = max(last, repeat.Row)
		}
	}
	if listed.Repeats != nil {
		end = max(end, searchRow(t.Chunks, last)+1)
	}
	listed.Chunks = slices.Clip(t.Chunks[:end])
	return listed
}

// Restore fills an empty store from a table, whose repeats must name its rows.
func (s *Store) Restore(t Table) error {
	s.Expect(t.Len())
	for c := range s.hashed(t.Chunks) {
		rows := c.Len()
		if added, _ := s.Commit(c); added != rows {
			return ErrInvalid
		}
	}
	s.Note(t.Repeats...)
	if len(s.Snapshot().Repeats) != len(t.Repeats) {
		return ErrInvalid
	}
	return nil
}

// hashed works ahead of Restore, on another core.
func (s *Store) hashed(all []*Chunk) <-chan *Chunk {
	ready := make(chan *Chunk, len(all))
	go func() {
		defer close(ready)
		for _, c := range all {
			c.hashes = make([]uint32, c.Len())
			for i := range c.hashes {
				c.hashes[i] = s.hash(urltext.Normal(c.Path(i)))
			}
			ready <- c
		}
	}()
	return ready
}
