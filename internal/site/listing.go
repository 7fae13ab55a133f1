package site

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Order is how a listing sorts its pages.
type Order uint8

// The orders. Folders go by size, or by name with ByURL.
const (
	AsListed Order = iota
	ByURL
	NewestFirst
	BlockedFirst
	orderCount
)

// Next is the order that a sort key moves on to.
func (o Order) Next() Order { return (o + 1) % orderCount }

// String completes "sorted …".
func (o Order) String() string {
	return [...]string{"as listed", "by URL", "newest first", "blocked first"}[o]
}

// Listing is the pages of a view that pass a filter, sorted, both as a flat
// list and in folders. It is immutable.
type Listing struct {
	View  *View
	Order Order

	rows    []Row // nil when they are all the rows, as listed
	whole   bool
	folders []folder
	counts  []folderCounts
	subs    []FolderID // the subfolders that hold any page, grouped by parent
	pages   []Row      // grouped by folder
}

type folderCounts struct {
	verdicts           [3]int32 // by Answer, subfolders included
	firstSub, endSub   int32
	firstPage, endPage int32
	place              int32 // among its parent's subfolders
}

func (c *folderCounts) total() int32 { return c.verdicts[Unknown] + c.verdicts[Yes] + c.verdicts[No] }

// List filters, sorts and arranges a view.
func (v *View) List(ctx context.Context, filter Filter, order Order) (*Listing, error) {
	l := &Listing{View: v, Order: order, whole: filter.IsEmpty() && order == AsListed}
	if !l.whole {
		var err error
		if l.rows, err = v.Filter(ctx, filter); err != nil {
			return nil, err
		}
	}
	index := &v.Site.folders
	index.mu.Lock()
	defer index.mu.Unlock()
	if err := index.catchUp(ctx, &v.Snapshot); err != nil {
		return nil, err
	}
	l.folders, l.counts = slices.Clip(index.folders), make([]folderCounts, len(index.folders))
	l.count(index.ofRow)
	l.sortRows()
	l.groupPages(index.ofRow)
	l.groupFolders()
	return l, ctx.Err()
}

// inOrder visits the listing's rows, which must not have been sorted yet.
func (l *Listing) inOrder(visit func(c *chunk, i int, verdict Verdict)) {
	rows := l.rows
	for n, c := range l.View.chunks {
		verdicts := l.View.verdicts[n]
		if l.whole {
			for i, verdict := range verdicts {
				visit(c, i, verdict)
			}
		}
		for ; len(rows) > 0 && int(rows[0]-c.first) < len(verdicts); rows = rows[1:] {
			visit(c, int(rows[0]-c.first), verdicts[rows[0]-c.first])
		}
	}
}

func (l *Listing) count(folderOf []FolderID) {
	l.inOrder(func(c *chunk, i int, verdict Verdict) {
		l.counts[folderOf[int(c.first)+i]].verdicts[verdict.Allowed()]++
	})
	var start int32
	for id := range l.counts {
		c := &l.counts[id]
		c.firstPage, c.endPage, start = start, start, start+c.total()
	}
	for id := len(l.counts) - 1; id > 0; id-- {
		for a, n := range l.counts[id].verdicts {
			l.counts[l.folders[id].parent].verdicts[a] += n
		}
	}
}

func (l *Listing) sortRows() {
	if l.Order == AsListed {
		return
	}
	type keyed struct {
		text   string
		number uint32
		row    Row
	}
	keys := make([]keyed, 0, len(l.rows))
	l.inOrder(func(c *chunk, i int, verdict Verdict) {
		key, e := keyed{row: c.first + Row(i)}, c.entries[i]
		switch l.Order {
		case ByURL:
			key.number, key.text = c.hosts[e.host].origin.id, c.path(i)
		case NewestFirst:
			// Packed dates sort as their text does, so they need no unpacking.
			if e.stamp&unpacked == 0 {
				key.text = c.tail(i)[:e.stamp.bytes()]
			}
		default:
			key.number = [...]uint32{No: 0, Unknown: 1, Yes: 2}[verdict.Allowed()]<<24 | uint32(verdict.Line())
		}
		keys = append(keys, key)
	})
	direction := 1
	if l.Order == NewestFirst {
		direction = -1
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if a.number != b.number {
			return cmp.Compare(a.number, b.number)
		}
		return cmp.Or(direction*strings.Compare(a.text, b.text), cmp.Compare(a.row, b.row))
	})
	for i, key := range keys {
		l.rows[i] = key.row
	}
}

func (l *Listing) groupPages(folderOf []FolderID) {
	l.pages = make([]Row, l.Len())
	for i := range l.pages {
		row := l.Row(i)
		c := &l.counts[folderOf[row]]
		l.pages[c.endPage] = row
		c.endPage++
	}
}

func (l *Listing) groupFolders() {
	for id := 1; id < len(l.counts); id++ {
		if l.counts[id].total() > 0 {
			l.counts[l.folders[id].parent].endSub++
		}
	}
	var start int32
	for id := range l.counts {
		c := &l.counts[id]
		c.firstSub, c.endSub, start = start, start, start+c.endSub
	}
	l.subs = make([]FolderID, start)
	for id := 1; id < len(l.counts); id++ {
		if parent := &l.counts[l.folders[id].parent]; l.counts[id].total() > 0 {
			l.subs[parent.endSub] = FolderID(id)
			parent.endSub++
		}
	}
	for id := range l.counts {
		subs := l.Subfolders(FolderID(id))
		slices.SortFunc(subs, func(a, b FolderID) int {
			if l.Order == ByURL {
				return cmp.Or(cmp.Compare(l.folders[a].origin.id, l.folders[b].origin.id), strings.Compare(l.folders[a].path, l.folders[b].path))
			}
			return cmp.Or(cmp.Compare(l.counts[b].total(), l.counts[a].total()), cmp.Compare(a, b))
		})
		for place, sub := range subs {
			l.counts[sub].place = int32(place)
		}
	}
}

// Len is the number of pages.
func (l *Listing) Len() int {
	if l.whole {
		return l.View.Len
	}
	return len(l.rows)
}

// Row is the page at a position of the flat list.
func (l *Listing) Row(i int) Row {
	if l.whole {
		return Row(i)
	}
	return l.rows[i]
}

// Subfolders lists the folders within one that hold any page. Do not change the result.
func (l *Listing) Subfolders(id FolderID) []FolderID {
	return l.subs[l.counts[id].firstSub:l.counts[id].endSub]
}

// FolderInfo describes a folder of a listing.
type FolderInfo struct {
	Origin string // "" on the site itself
	Path   string // with its final slash
	Name   string // the last part of the path, or the origin at its top
	Parent FolderID
	Tally
}

// Folder describes a folder, with the counts of all that lies below it.
func (l *Listing) Folder(id FolderID) FolderInfo {
	f, v := l.folders[id], l.counts[id].verdicts
	info := FolderInfo{
		Origin: f.origin.name, Path: f.path, Parent: f.parent,
		Name:  f.path[len(parentOf(f.path[:len(f.path)-1])):],
		Tally: Tally{Allowed: int(v[Yes]), Blocked: int(v[No]), Unknown: int(v[Unknown])},
	}
	if f.path == "/" {
		info.Name = info.Origin + "/"
	}
	return info
}

// Sections lists the largest top folders. Where one holds nearly everything,
// as /en/ may, its own folders are the sections.
func (l *Listing) Sections(most int) []FolderInfo {
	ids := l.Subfolders(Root)
	for len(ids) > 0 && l.counts[ids[0]].total() >= l.counts[Root].total()*9/10 && len(l.Subfolders(ids[0])) > 1 {
		ids = l.Subfolders(ids[0])
	}
	sections := make([]FolderInfo, min(len(ids), most))
	for i := range sections {
		sections[i] = l.Folder(ids[i])
	}
	return sections
}
