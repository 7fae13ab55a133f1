package audit

import (
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/store"
)

func folderOf(p *view.Page) string {
	path, _ := urltext.CutQuery(urltext.Path(p.Path))
	return view.ParentOf(path)
}

// sharedFolder is the deepest folder that holds several pages. It is "" for the top of the site.
func (in *input) sharedFolder(rows []store.Row) string {
	if len(rows) < 2 {
		return ""
	}
	shared := folderOf(in.Page(rows[0]))
	for p := range in.PagesAt(rows) {
		for len(shared) > 1 && !strings.HasPrefix(p.Path, shared) {
			shared = view.ParentOf(shared[:len(shared)-1])
		}
		if len(shared) <= len(in.Address.Base)+1 {
			return ""
		}
	}
	return shared
}

// under is " under /blog/" if one folder holds the pages, or else "".
func (in *input) under(rows []store.Row) string {
	// A path such as /index.php/ is the whole site, and no section of it.
	if folder := in.sharedFolder(rows); folder != "" && !strings.HasSuffix(folder, ".php/") {
		return " under " + folder
	}
	return ""
}

// sectionOf is the top folder that a page lies in, without its slashes, or "".
func (in *input) sectionOf(p *view.Page) string {
	section, _, _ := strings.Cut(strings.TrimPrefix(folderOf(p), in.Address.Base+"/"), "/")
	return section
}

// templateParts parts faulty pages by template. A fault on most pages of a section is probably in
// that section's template, unless most of the site has it.
func (in *input) templateParts(rows []store.Row) (parts [][]store.Row) {
	const fewest = 5
	if len(rows) <= fewest || in.isMost(rows) {
		return [][]store.Row{rows}
	}
	inSection := func(p *view.Page) (string, bool) { return in.sectionOf(p), true }
	all := groupPages(in, inSection)
	var rest []store.Row
	for section, faulty := range groupRows(in, rows, inSection).all() {
		if section != "" && len(faulty) >= fewest && 2*len(faulty) > len(all.lists[section]) {
			parts = append(parts, faulty)
		} else {
			rest = append(rest, faulty...)
		}
	}
	if rest == nil {
		return parts
	}
	slices.Sort(rest)
	return append(parts, rest)
}
