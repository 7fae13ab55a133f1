package rows

import (
	"fmt"
	"strings"

	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	doc "robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/table"
	"robotscope/sitemap"
)

// Sitemap is one row of the command sitemaps.
type Sitemap struct {
	*site.Sitemap
	parent string
}

// Sitemaps lists a site's sitemap files. Each index is followed by its children.
func Sitemaps(snapshot site.Snapshot) (files []Sitemap) {
	for _, i := range snapshot.SitemapTree() {
		file := Sitemap{Sitemap: snapshot.Sitemap(i)}
		if file.Parent >= 0 {
			file.parent = snapshot.Sitemap(file.Parent).URL
		}
		files = append(files, file)
	}
	return files
}

// SitemapTable is the table of the command sitemaps.
var SitemapTable = table.New("sitemaps",
	table.TextField("url", "The file", func(s Sitemap) string { return s.URL }),
	table.TextField("parent", "The index that lists it", func(s Sitemap) string { return s.parent }),
	table.TextField("format", "`urlset`, `index`, `text`, `rss`, `atom` or `html`",
		func(s Sitemap) string { return s.Format.String() }),
	table.IntField("status", "The HTTP status", func(s Sitemap) int { return s.Status }),
	table.IntField("urls", "Its pages, or the files of an index", func(s Sitemap) int {
		if s.Format == sitemap.Index {
			return s.Entries
		}
		return s.Pages
	}),
	table.TextField("error", "Why it could not be read to its end",
		func(s Sitemap) string { return words.Cause(s.Fault()) }),
	table.TextField("found", "How it was found", func(s Sitemap) string { return words.Via(s.Via) }),
	table.IntField("bytes", "Its size when unpacked", func(s Sitemap) int { return int(s.Size) }),
	table.ListField("problems", "What is wrong in it", Sitemap.problems),
	table.IntField("entries", "All its entries, also those that name no page", func(s Sitemap) int { return s.Entries }),
)

func (s Sitemap) problems() (problems []string) {
	for _, p := range s.Problems {
		problems = append(problems, fmt.Sprintf("line %d: %s", p.Line, p.Message))
	}
	if s.State == site.Repeated {
		problems = append(problems, "it leads to a file that was read already")
	}
	return problems
}

// SitemapTree lays out the files for people.
func SitemapTree(files []Sitemap) (tree doc.Aligned) {
	for _, file := range files {
		state, tone := explain.SitemapState(file.Sitemap)
		remark := words.Cause(file.Fault())
		if problems := len(file.problems()); remark == "" && problems > 0 {
			remark = text.Count(problems, "problem")
		}
		tree = append(tree, []doc.Text{
			doc.Say(strings.Repeat("  ", file.Depth) + file.URL), doc.Say(file.Format.String()),
			doc.Say(text.Size(file.Size)), doc.Say(state).In(tone), doc.Say(remark).Muted(),
		})
	}
	return tree
}
