package view

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
)

// Listing is the pages of a view that pass a filter, sorted, both as a flat
// list and in folders. It is immutable.
type Listing struct {
	View  *View
	Order Order

	rows    []store.Row // nil when they are all the rows, as listed
	whole   bool
	folders []folder
	counts  []folderCounts
	pages   []store.Row // grouped by folder

	indexable []site.Tally // by folder, after a check
}

type folderCounts struct {
	verdicts           [3]int32   // by Answer, subfolders included
	subs               []FolderID // the subfolders that hold any page
	firstPage, endPage int32
	place              int32 // among its parent's subfolders
}

func (c *folderCounts) total() int32 {
	return c.verdicts[site.Unknown] + c.verdicts[site.Yes] + c.verdicts[site.No]
}

// List filters, sorts and arranges a view.
func List(ctx context.Context, v *View, filter Filter, order Order) (*Listing, error) {
	l := &Listing{View: v, Order: order, whole: filter.IsEmpty() && order == AsListed}
	if !filter.IsEmpty() {
		var err error
		if l.rows, err = v.Filter(ctx, filter); err != nil {
			return nil, err
		}
	}
	index := &v.shared.folders
	index.mu.Lock()
	defer index.mu.Unlock()
	if err := index.catchUp(ctx, &v.Snapshot.Snapshot); err != nil {
		return nil, err
	}
	l.folders, l.counts = slices.Clip(index.folders), make([]folderCounts, len(index.folders))
	l.count(index.ofRow, filter.IsEmpty())
	switch {
	case !filter.IsEmpty():
		l.rows = Sorted(v, l.rows, order)
	case !l.whole:
		l.rows = allSorted(v, order)
	}
	l.groupPages(index.ofRow)
	l.groupFolders()
	l.indexable = countIndexable(l)
	return l, ctx.Err()
}

// count needs the rows still in the order of listing.
func (l *Listing) count(folderOf []FolderID, everyRow bool) {
	rows := l.rows
	for n, c := range l.View.Chunks() {
		verdicts := l.View.verdicts[n]
		if everyRow {
			for i, verdict := range verdicts {
				l.counts[folderOf[int(c.First())+i]].verdicts[verdict.Allowed()]++
			}
		}
		for ; len(rows) > 0 && int(rows[0]-c.First()) < len(verdicts); rows = rows[1:] {
			l.counts[folderOf[rows[0]]].verdicts[verdicts[rows[0]-c.First()].Allowed()]++
		}
	}
	var start int32
	for id := range l.counts {
		c := &l.counts[id]
		c.firstPage = start
		c.endPage = start
		start += c.total()
	}
	for id := len(l.counts) - 1; id > 0; id-- {
		for a, n := range l.counts[id].verdicts {
			l.counts[l.folders[id].parent].verdicts[a] += n
		}
	}
}

func (l *Listing) groupPages(folderOf []FolderID) {
	l.pages = make([]store.Row, l.Len())
	for i := range l.pages {
		row := l.Row(i)
		c := &l.counts[folderOf[row]]
		l.pages[c.endPage] = row
		c.endPage++
	}
}

func (l *Listing) groupFolders() {
	for id := 1; id < len(l.counts); id++ {
		if parent := &l.counts[l.folders[id].parent]; l.counts[id].total() > 0 {
			parent.subs = append(parent.subs, FolderID(id))
		}
	}
	for id := range l.counts {
		subs := l.subfolders(FolderID(id))
		slices.SortFunc(subs, func(a, b FolderID) int {
			if l.Order == ByURL {
				one, other := &l.folders[a], &l.folders[b]
				return cmp.Or(cmp.Compare(one.origin, other.origin), strings.Compare(one.path, other.path))
			}
			return cmp.Or(cmp.Compare(l.counts[b].total(), l.counts[a].total()), cmp.Compare(a, b))
		})
		for place, sub := range subs {
			l.counts[sub].place = int32(place)
		}
	}
}

// On returns the listing over a later view that has the same rows and verdicts, but newer visits.
func (l *Listing) On(v *View) *Listing {
	moved := *l
	moved.View = v
	moved.indexable = countIndexable(&moved)
	return &moved
}

// Len is the number of pages.
func (l *Listing) Len() int {
	if l.whole {
		return l.View.Len
	}
	return len(l.rows)
}

// Row is the page at a position of the flat list.
func (l *Listing) Row(i int) store.Row {
	if l.whole {
		return store.Row(i)
	}
	return l.rows[i]
}

// Rows lists the pages of the flat list. Do not change the result.
func (l *Listing) Rows() []store.Row {
	if l.whole {
		return l.View.allRows()
	}
	return l.rows
}

// subfolders lists the folders within one that hold any page. Do not change the result.
func (l *Listing) subfolders(id FolderID) []FolderID { return l.counts[id].subs }

func (l *Listing) pagesIn(id FolderID) []store.Row {
	return l.pages[l.counts[id].firstPage:l.counts[id].endPage]
}

// FolderInfo describes a folder of a listing.
type FolderInfo struct {
	Origin string // "" on the site itself
	Path   string // with its final slash
	Name   string // the last part of the path, or the origin at its top
	Parent FolderID
	site.Tally
	Indexable site.Tally // as CountIn counts; zero before any visit
}

// Folders is the number of folders. Their ids count from 0.
func (l *Listing) Folders() int { return len(l.folders) }

// Folder describes a folder, with the counts of all that lies below it.
func (l *Listing) Folder(id FolderID) FolderInfo {
	f, v := l.folders[id], l.counts[id].verdicts
	info := FolderInfo{
		Origin: l.View.OriginName(f.origin), Path: f.path, Parent: f.parent,
		Name:  f.path[len(ParentOf(f.path[:len(f.path)-1])):],
		Tally: site.Tally{Allowed: int(v[site.Yes]), Blocked: int(v[site.No]), Unknown: int(v[site.Unknown])},
	}
	if l.indexable != nil {
		info.Indexable = l.indexable[id]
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
	nearlyAll := l.counts[Root].total() * 9 / 10
	for len(ids) > 0 && l.counts[ids[0]].total() >= nearlyAll && len(l.subfolders(ids[0])) > 1 {
		ids = l.subfolders(ids[0])
	}
	sections := make([]FolderInfo, min(len(ids), most))
	for i := range sections {
		sections[i] = l.Folder(ids[i])
	}
	return sections
}

// CountIn adds the page to a tally by whether it is indexable. Feeds and other files do not count.
func (p *Page) CountIn(tally *site.Tally) {
	if x := p.Indexing(); x.Reason != NotAPage {
		tally.Add(x.Indexable, 1)
	}
}

// countIndexable tallies each folder's pages by whether they are indexable. It is nil before any visit.
// A URL that only logs name is not known to be a page until it is fetched.
func countIndexable(l *Listing) []site.Tally {
	v := l.View
	if len(v.Crawl.Visits) == 0 {
		return nil
	}
	tallies := make([]site.Tally, len(l.counts))
	p := &Page{view: v}
	// First, how far the visits move each folder from what the verdicts alone say.
	for id := range l.counts {
		for _, row := range l.pagesIn(FolderID(id)) {
			isVisited := v.Visit(row) != nil
			if !isVisited && v.Traffic == nil {
				continue
			}
			p.read(row)
			switch isBlocked := p.Verdict.Allowed() == site.No; {
			case isVisited && !isBlocked:
				p.CountIn(&tallies[id])
				tallies[id].Unknown--
			case isVisited || !p.IsOnlyLogged():
			case isBlocked:
				tallies[id].Blocked--
			default:
				tallies[id].Unknown--
			}
		}
	}
	for id := len(tallies) - 1; id > 0; id-- {
		tallies[l.folders[id].parent].Merge(tallies[id])
	}
	for id := range tallies {
		blocked := l.counts[id].verdicts[site.No]
		tallies[id].Blocked += int(blocked)
		tallies[id].Unknown += int(l.counts[id].total() - blocked)
	}
	return tallies
}
