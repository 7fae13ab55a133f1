package audit

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/store"
)

// linkSource is what some broken links have in common. The zero value is for those that have nothing.
type linkSource struct {
	folder  string // that they lead into, and in which no page answers
	linkers uint64 // stands for the pages that have them all: many, as with a menu, or one that has many
}

// bySource parts broken targets by the edit that mends the links to them.
func bySource(in *input) func([]store.Row) [][]store.Row {
	live := sync.OnceValue(func() map[string]bool { return liveFolders(in) })
	return func(targets []store.Row) (parts [][]store.Row) {
		for _, part := range groupRows(in, targets, sourceFinder(in, targets, live())).all() {
			parts = append(parts, part)
		}
		return parts
	}
}

func sourceFinder(in *input, targets []store.Row, live map[string]bool) func(*view.Page) (linkSource, bool) {
	const fewestInFolder, manyLinkers, manyLinks = 3, 10, 10
	inFolder, onlyOn := map[string]int{}, map[store.Row]int{}
	for p := range in.PagesAt(targets) {
		if inlinks := in.Graph().Inlinks(p.Row); len(inlinks) == 1 {
			onlyOn[inlinks[0]]++
		}
	}
	isOfOnePage := func(inlinks []store.Row) bool { return len(inlinks) == 1 && onlyOn[inlinks[0]] >= manyLinks }
	for p := range in.PagesAt(targets) {
		if !isOfOnePage(in.Graph().Inlinks(p.Row)) {
			inFolder[deadFolder(p, live)]++
		}
	}
	seed := maphash.MakeSeed()
	return func(p *view.Page) (source linkSource, ok bool) {
		inlinks := in.Graph().Inlinks(p.Row)
		switch folder := deadFolder(p, live); {
		case folder != "" && inFolder[folder] >= fewestInFolder && !isOfOnePage(inlinks):
			source.folder = folder
		case folder != "" && inFolder[folder] > 1 && !isOfOnePage(inlinks) && !in.isMost(inlinks):
			// It is missing for the same reason as its neighbour, however many pages link to each.
		case len(inlinks) >= manyLinkers || in.isMost(inlinks) || isOfOnePage(inlinks):
			for _, from := range inlinks {
				source.linkers += maphash.Comparable(seed, from)
			}
		}
		return source, true
	}
}

// liveFolders finds the folders that hold a page, at any depth.
func liveFolders(in *input) map[string]bool {
	live := map[string]bool{"/": true, "": true}
	for p := range in.PagesAt(in.fetched().rows) {
		for folder := folderOf(p); hasContent(p.Visit()) && !live[folder]; {
			live[folder] = true
			folder = view.ParentOf(strings.TrimSuffix(folder, "/"))
		}
	}
	return live
}

// deadFolder is the highest folder above a URL that holds no page, or "".
func deadFolder(p *view.Page, live map[string]bool) (dead string) {
	for folder := folderOf(p); !live[folder]; folder = view.ParentOf(strings.TrimSuffix(folder, "/")) {
		dead = folder
	}
	return dead
}

// linkers lists, in order, the pages that link to any of some rows.
func (in *input) linkers(rows []store.Row) (linkers []store.Row) {
	var seen store.RowSet
	for _, row := range rows {
		for _, from := range in.Graph().Inlinks(row) {
			if !in.fetched().trapped.Has(from) && seen.Add(from) {
				linkers = append(linkers, from)
			}
		}
	}
	slices.Sort(linkers)
	return linkers
}

// brokenLinksTitle names a lone target, or else counts them.
func brokenLinksTitle(in *input, linkers, targets []store.Row) string {
	subject := nowhere.subject(len(linkers), "links", "link")
	if len(linkers) == 1 && len(targets) > 1 {
		page := in.Address.Short(in.URL(linkers[0]))
		return fmt.Sprintf("the page %s links to %s", page, text.Count(len(targets), "broken URL"))
	}
	if len(targets) == 1 {
		return fmt.Sprintf("%s to the broken URL %s", subject, in.Address.Short(in.URL(targets[0])))
	}
	return fmt.Sprintf("%s to %s%s", subject, text.Count(len(targets), "broken URL"), in.under(targets))
}
