package explorer

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/ui/widget"
)

// sitemapsTab shows the sitemap files as a tree.
type sitemapsTab struct {
	listTab
	rows     []int // the positions of those that pass the filter
	listedIn *view.View
	listedBy string
}

// follow filters once for each view and text, as a site may have many thousands of sitemaps.
func (t *sitemapsTab) follow() tea.Cmd {
	if t.listedIn != t.view || t.listedBy != t.Filter() {
		t.listedIn, t.listedBy = t.view, t.Filter()
		t.rows = widget.Narrow(t.Filter(), t.sitemapOrder, func(i int) string {
			state, _ := explain.SitemapState(t.view.Sitemap(i))
			return widget.Shown(t.view.Sitemap(i).URL) + " " + state
		})
	}
	return nil
}

// sitemapColumns is the room that a row needs beside its name.
const sitemapColumns = 44

func (t *sitemapsTab) file(row int) *site.Sitemap {
	if row >= len(t.rows) {
		return new(site.Sitemap)
	}
	return t.view.Sitemap(t.rows[row])
}

func (t *sitemapsTab) show(url string) {
	if row := t.sitemapIndex(url); row >= 0 {
		t.ClearFilter()
		t.List.JumpTo(row)
	}
}

// sitemapIndex is a sitemap's place in the tree, or -1.
func (s *state) sitemapIndex(url string) int {
	return slices.IndexFunc(s.sitemapOrder, func(i int) bool { return s.view.Sitemap(i).URL == url })
}

func (t *sitemapsTab) Bindings() []widget.Binding {
	file := t.file(t.List.Cursor)
	listed := showURLs{query: view.Term("in", file.URL)}
	return t.Filtered(t.Keys(widget.Bind("enter", "list URLs", "list the sitemap's URLs", t.asking(listed)).
		Needs(file.Pages+len(file.Children) > 0, "This sitemap lists no URLs."))...)
}

func (t *sitemapsTab) subject() subject { return t.sitemapSubject(t.file(t.List.Cursor)) }

func (s *state) sitemapSubject(file *site.Sitemap) subject {
	return subject{sitemap: file.URL, line: file.Line, fix: s.sitemapFixes[file.URL], of: s.report}
}

func (t *sitemapsTab) Arrange(area widget.Rect) {
	const detailLines = 7
	split := widget.ByNeed(detailLines, max(t.longestSitemap+sitemapColumns, roomForColumns+2))
	rows := widget.Rows{
		Heading: t.FilterLine(&t.Theme, area, "a part of a sitemap's name"),
		Count:   len(t.rows), Row: t.row, Details: t.describe,
		Split: widget.Snug(max(len(t.rows), detailLines), split),
	}
	if len(t.sitemapOrder) == 0 {
		rows.Empty = func(width int) []string { return widget.Wrap(t.Muted, t.emptyAdvice(), width) }
	}
	t.Show(area, rows)
}

func (t *sitemapsTab) describe(area widget.Rect) []string {
	file, width := t.file(t.List.Cursor), area.TextWidth()
	return append(widget.Wrap(t.Strong, file.URL, width), t.clippedFacts(explain.SitemapFacts(file), width)...)
}

func (t *sitemapsTab) row(i, width int) string {
	file := t.file(i)
	state, tone := explain.SitemapState(file)
	if file.Fault().IsFirewall() {
		state, tone = "firewall", term.Doubtful
	}
	columns := term.AlignRight(state, 13)
	if tone == term.Bad || file.Pages+len(file.Children) == 0 { // a mere count needs no attention
		columns = t.Tone(tone)(columns)
	}
	if format := file.Format.String(); width >= roomForColumns && format != "" {
		if file.Gzipped {
			format += ", gzip"
		}
		columns = t.Muted(term.Pad(format, 13)+term.AlignRight(text.Size(file.Size), 9)) + " " + columns
	}
	return widget.Spread(strings.Repeat("  ", file.Depth)+t.ToneSign(tone)+" "+t.shortURL(file.URL), columns, width)
}
