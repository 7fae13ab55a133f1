package traffic

import "robotscope/internal/base/hashindex"

// chunkList is a list that grows without copying, so that it leaves no garbage behind.
type chunkList[T any] struct {
	chunks []*[chunkLength]T
	length uint32
}

const chunkLength = 4096

func (p *chunkList[T]) at(i uint32) *T { return &p.chunks[i/chunkLength][i%chunkLength] }

func (p *chunkList[T]) add(item T) (position uint32) {
	if p.length%chunkLength == 0 {
		p.chunks = append(p.chunks, new([chunkLength]T))
	}
	*p.at(p.length) = item
	p.length++
	return p.length - 1
}

// urlSet numbers distinct URLs.
type urlSet struct {
	index  hashindex.Index
	places chunkList[urlPlace]
	pages  [][]byte
	size   int // of all URLs together
}

type urlPlace struct{ page, start, end uint32 }

// pageSize holds any URL: escaping can make one three times as long as its line.
const pageSize = 1 << 20

func (u *urlSet) at(position uint32) []byte {
	place := u.places.at(position)
	return u.pages[place.page][place.start:place.end]
}

func (u *urlSet) find(hash uint32, url []byte) *hashindex.Slot {
	return u.index.Find(hash, func(position uint32) bool { return string(u.at(position)) == string(url) })
}

// replace gives a position another URL, which find does not know.
func (u *urlSet) replace(position uint32, url []byte) {
	u.size -= len(u.at(position))
	*u.places.at(position) = u.write(url)
}

func (u *urlSet) write(url []byte) urlPlace {
	last := len(u.pages) - 1
	if last < 0 || len(u.pages[last])+len(url) > pageSize {
		u.pages = append(u.pages, make([]byte, 0, pageSize))
		last++
	}
	start := len(u.pages[last])
	u.pages[last] = append(u.pages[last], url...)
	u.size += len(url)
	return urlPlace{page: uint32(last), start: uint32(start), end: uint32(start + len(url))}
}

// journal collects items in any order, and merges those that belong together each time that it is full.
// So its size follows the number of distinct items, and adding one needs no look-up.
type journal[T any] struct {
	items   []T
	compact func([]T) []T
}

// firstJournalSize spares most logs all but the last compaction.
const firstJournalSize = 1 << 19

func (j *journal[T]) add(item T) {
	if len(j.items) == cap(j.items) {
		if len(j.items) >= firstJournalSize {
			j.items = j.compact(j.items)
		}
		if size := max(1024, len(j.items)*2); size > cap(j.items) {
			j.items = append(make([]T, 0, size), j.items...)
		}
	}
	j.items = append(j.items, item)
}
