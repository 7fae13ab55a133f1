package site

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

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
	l.rows = v.sorted(l.rows, order)
	l.groupPages(index.ofRow)
	l.groupFolders()
	return l, ctx.Err()
}

// count needs the rows still in the order of listing.
func (l *Listing) count(folderOf []FolderID) {
	rows := l.rows
	for n, c := range l.View.chunks {
		verdicts := l.View.verdicts[n]
		if l.whole {
			for i, verdict := range verdicts {
				l.counts[folderOf[int(c.first)+i]].verdicts[verdict.Allowed()]++
			}
		}
		for ; len(rows) > 0 && int(rows[0]-c.first) < len(verdicts); rows = rows[1:] {
			l.counts[folderOf[rows[0]]].verdicts[verdicts[rows[0]-c.first].Allowed()]++
		}
	}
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
		subs := l.subfolders(FolderID(id))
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

// subfolders lists the folders within one that hold any page. Do not change the result.
func (l *Listing) subfolders(id FolderID) []FolderID {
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
	ids := l.subfolders(Root)
	for len(ids) > 0 && l.counts[ids[0]].total() >= l.counts[Root].total()*9/10 && len(l.subfolders(ids[0])) > 1 {
		ids = l.subfolders(ids[0])
	}
	sections := make([]FolderInfo, min(len(ids), most))
	for i := range sections {
		sections[i] = l.Folder(ids[i])
	}
	return sections
}
