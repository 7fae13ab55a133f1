package audit

import (
	"cmp"
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
)

// content stands for what a page shows.
type content struct {
	origin store.OriginID
	hash   uint64
	title  string
	// A little text is the same on many real pages, such as those that a script fills. They must also agree in these.
	variant string
	size    int
}

func contentOf(p *view.Page) content {
	const enoughWords = 20
	visit := p.Visit()
	c := content{origin: p.Origin, hash: cmp.Or(visit.Gist, visit.Hash), title: visit.Title}
	if visit.Words < enoughWords {
		c.hash = visit.Hash // its numbers may be all that it has to say
	}
	// A page with a canonical or with alternates has said that it stands on its own.
	if visit.Words < enoughWords || len(visit.Canonicals) > 0 || len(visit.Alternates) > 0 {
		c.variant = urltext.VariantKey(p.Path)
	}
	if visit.Hash == 0 {
		_, query := urltext.CutQuery(p.Path)
		c.variant += query
		c.size = visit.Size
	}
	return c
}

func findCopies(in *input) map[store.Row]store.Row {
	groups := groupPages(in, func(p *view.Page) (content, bool) {
		visit := p.Visit()
		if !visit.HTML || visit.IgnoredCanonical != "" {
			return content{}, false
		}
		return contentOf(p), p.Indexing().Indexable == site.Yes
	})
	copies := map[store.Row]store.Row{}
	for _, rows := range groups.all() {
		original := slices.MinFunc(rows, func(one, other store.Row) int { return compareAsOriginal(in, one, other) })
		for _, row := range rows {
			if row != original && isTrueCopy(in, row, original) {
				copies[row] = original
			}
		}
	}
	return copies
}

// isTrueCopy tells a copy from a page that has the same text around other pictures, or that is a language version.
// A form has many URLs by design, such as one for each page that a login returns to.
func isTrueCopy(in *input, row, original store.Row) bool {
	if in.Page(original).IsTool() {
		return false
	}
	if urltext.VariantKey(in.Page(row).Path) == urltext.VariantKey(in.Page(original).Path) {
		return true
	}
	return slices.Equal(in.Visit(row).Assets, in.Visit(original).Assets) && in.versions().setOf(row) == nil
}

// compareAsOriginal puts first the URL that a site most likely means: the home page, a listed one, the plainest.
func compareAsOriginal(in *input, one, other store.Row) int {
	rank := func(row store.Row) []int {
		p := in.Page(row)
		place := 2
		if in.fetched().isHome(row) {
			place = 0
		} else if p.Sitemap() != nil {
			place = 1
		}
		return []int{strings.Count(p.Path, "?"), place, len(p.Path), -len(in.Graph().Inlinks(row))}
	}
	return cmp.Or(slices.Compare(rank(one), rank(other)), strings.Compare(in.URL(other), in.URL(one)))
}

// copyCause is how the URL of a copy differs from that of the original.
type copyCause uint8

const (
	byParameters copyCause = iota
	byLetterCase
	byEnding
	byPath
)

func causeOfCopy(copied, original string) copyCause {
	path, _ := urltext.CutQuery(copied)
	originalPath, _ := urltext.CutQuery(original)
	switch {
	case path == originalPath:
		return byParameters
	case strings.EqualFold(path, originalPath):
		return byLetterCase
	case urltext.VariantKey(path) == urltext.VariantKey(originalPath):
		return byEnding
	default:
		return byPath
	}
}

func pageDuplicate(in *input) (findings []Finding) {
	copies := in.copies()
	groups := groupPages(in, func(p *view.Page) (copyCause, bool) {
		original, isCopy := copies[p.Row]
		if !isCopy {
			return 0, false
		}
		return causeOfCopy(p.Path, in.Page(original).Path), true
	})
	detail := func(p *view.Page) string { return "the same as " + in.Address.Short(in.URL(copies[p.Row])) }
	for cause, rows := range groups.all() {
		how := [...]string{
			byParameters: "with other parameters", byLetterCase: "in other letter case",
			byEnding: "with another ending, such as index.html or a slash", byPath: "under another path",
		}[cause]
		var severity Severity
		if cause == byEnding && len(rows) == 1 && in.fetched().isHome(copies[rows[0]]) {
			severity = Note // nearly every host serves /index.html too, and search engines choose / by themselves
		}
		findings = append(findings, in.ranked(rows, onEachLink(in, detail, Finding{
			Severity: severity,
			Message:  countDoes(len(rows), "URL", "repeats", "repeat") + " a page " + how,
			Fix:      "Have the page and its copies name one URL as canonical, and link to that URL.",
			weigh:    func(f *Finding) { f.isWide = in.isMost(f.Rows) && repeatsMostPages(in, f.Rows) },
		})))
	}
	return findings
}

// repeatsMostPages tells a fault of the whole site from one page that has many URLs.
func repeatsMostPages(in *input, copies []store.Row) bool {
	originals := map[store.Row]bool{}
	for _, row := range copies {
		originals[in.copies()[row]] = true
	}
	return 2*len(originals) > in.fetched().contents-len(in.copies())
}
