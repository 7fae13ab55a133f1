package explain

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/term"
	"robotscope/robots"
)

// GridLayout draws the rows of a grid, with as many of its columns as fit in a width.
// The grid's own columns are followed, with logs, by those of hits and of blocked hits.
type GridLayout struct {
	Palette
	Grid *view.Grid
	// Mark paints the selected cell. It may be nil if no row has a selection.
	Mark term.Paint
	// Shades, if there are any, paint a cell by its share, from none to all.
	Shades []term.Paint

	nameWidth         int
	shown             []int // columns, in order
	cutLeft, cutRight int   // columns before the first section on show, and after the last
}

// NoColumn stands for a row in which nothing is selected.
const NoColumn = -1

// The widths of a grid, in cells.
const (
	leastNameWidth = 27
	mostNameWidth  = 38
	leastCellWidth = 5
	mostCellWidth  = 16
	visitsWidth    = 9
	scrollSigns    = 3 // one at the left of the sections, and two at their right
)

// NewGridLayout shows the whole site's column, the sections from first on, and the columns of the logs.
func NewGridLayout(p Palette, g *view.Grid, width, first int) GridLayout {
	l := GridLayout{Palette: p, Grid: g, shown: []int{0}, cutLeft: max(first-1, 0)}
	var visits []int
	if g.View.Traffic != nil {
		visits = []int{HitsColumn(g), BlockedHitsColumn(g)}
	}
	room := width - scrollSigns - l.width(0) - len(visits)*(visitsWidth+1)
	wanted := min(max(width/4+2, leastNameWidth), mostNameWidth)
	l.nameWidth = max(min(wanted, room-l.width(min(first, len(g.Columns)-1))), leastCellWidth)
	room -= l.nameWidth
	next := max(first, 1)
	for ; next < len(g.Columns) && (l.width(next) <= room || next == first); next++ {
		l.shown = append(l.shown, next)
		room -= l.width(next)
	}
	l.cutRight = len(g.Columns) - next
	l.nameWidth = min(l.nameWidth+max(room, 0), mostNameWidth)
	l.shown = append(l.shown, visits...)
	return l
}

// HitsColumn is the number of the column of hits, which only a grid with logs has.
func HitsColumn(g *view.Grid) int { return len(g.Columns) }

// BlockedHitsColumn is the number of the column of hits on blocked URLs.
func BlockedHitsColumn(g *view.Grid) int { return len(g.Columns) + 1 }

// Shows reports whether a column is on show.
func (l *GridLayout) Shows(column int) bool { return slices.Contains(l.shown, column) }

// Hidden is the number of sections or rules that are not on show.
func (l *GridLayout) Hidden() int { return l.Grid.LeftOut + l.cutLeft + l.cutRight }

// Width is the width of a row.
func (l *GridLayout) Width() int {
	width := l.nameWidth + scrollSigns
	for _, column := range l.shown {
		width += l.width(column)
	}
	return width
}

// width includes the gap before the column.
func (l *GridLayout) width(column int) int {
	if column >= len(l.Grid.Columns) {
		return visitsWidth + 1
	}
	return max(ansi.StringWidth(l.heading(column)), leastCellWidth) + 1
}

func (l *GridLayout) heading(column int) string {
	return ansi.Truncate(text.Shown(ColumnName(l.Grid, column)), mostCellWidth, "…")
}

// ColumnName is a column's heading, in the site's own spelling.
func ColumnName(g *view.Grid, column int) string {
	switch {
	case column == 0:
		return "all"
	case column == HitsColumn(g):
		return "hits"
	case column == BlockedHitsColumn(g):
		return "blocked"
	case !g.HasURLs():
		return g.Columns[column].Rule.Pattern
	}
	section := g.Columns[column].Section
	_, host, _ := strings.Cut(section.Origin, "://")
	return host + section.Path
}

// Header is the row of headings. A sign stands where columns are out of sight.
func (l *GridLayout) Header(title string, selected int) string {
	left, right := " ", "  "
	if l.cutLeft > 0 {
		left = l.Info("‹")
	}
	if l.cutRight > 0 {
		right = l.Info(" ›")
	}
	return l.row(title, selected, left, right, func(column int) (string, term.Paint) { return l.heading(column), l.Muted })
}

// Purpose is the heading of the crawlers that share a purpose.
func (l *GridLayout) Purpose(p *view.PurposeFolds, selected int) string {
	title := l.Strong(PurposeTitle(p.Purpose)) + l.Muted(" ("+text.Number(len(p.Members))+")")
	return l.row(title, selected, " ", "  ", func(column int) (string, term.Paint) {
		count, _ := l.visitsCell(p.Visits, column)
		return count, l.Muted
	})
}

// Fold is the row of some crawlers that fare alike. The lead stands before the name.
func (l *GridLayout) Fold(lead string, fold view.Fold, selected int) string {
	first := fold.Members[0]
	name := lead + l.foldName(fold, l.nameWidth-ansi.StringWidth(lead))
	if first.IsSilent() {
		return term.Pad(name, l.nameWidth) + l.Muted("  states no preference")
	}
	return l.row(name, selected, " ", "  ", func(column int) (string, term.Paint) {
		if column >= len(l.Grid.Columns) {
			return l.visitsCell(fold.Visits, column)
		}
		share, tone := shareCell(l.Grid, first, column)
		cell, isShare := first.Cells[column], column > 0 || l.Grid.HasURLs()
		if l.Shades != nil && isShare && cell.Unknown == 0 && cell.Total() > 0 {
			return term.AlignRight(share+" ", l.width(column)-1), l.Shades[shadeOf(cell, len(l.Shades))]
		}
		return share, l.Tone(tone)
	})
}

// MayGoOnSign follows the name of a crawler that may fetch what is blocked for it.
const MayGoOnSign = "!"

func (l *GridLayout) foldName(fold view.Fold, width int) string {
	token := fold.Members[0].Agent.Token
	name, more, sign := text.Safe(token[:min(len(token), 4*mostNameWidth)]), "", ""
	if slices.ContainsFunc(fold.Members, (*view.Crawler).MayGoOn) {
		sign = " " + MayGoOnSign
	}
	if others := len(fold.Members) - 1; others > 0 {
		more = " and " + text.Number(others) + " more"
		if ansi.StringWidth(name+more+sign) > width {
			more = " +" + text.Number(others)
		}
	}
	return ansi.Truncate(name, max(width-len(more+sign), 1), "…") + l.Muted(more) + l.Warning(sign)
}

// row puts the signs for scrolling on either side of the sections.
func (l *GridLayout) row(name string, selected int, left, right string, cell func(int) (string, term.Paint)) string {
	var row strings.Builder
	row.WriteString(term.Pad(ansi.Truncate(name, l.nameWidth, "…"), l.nameWidth))
	for i, column := range l.shown {
		content, paint := cell(column)
		if column == selected && content != "" {
			paint = l.Mark
		}
		row.WriteString(strings.Repeat(" ", max(l.width(column)-ansi.StringWidth(content), 1)))
		row.WriteString(paint(content))
		if column == 0 {
			row.WriteString(left)
		}
		isLast := i+1 == len(l.shown) || l.shown[i+1] >= len(l.Grid.Columns)
		if column < len(l.Grid.Columns) && isLast {
			row.WriteString(right)
		}
	}
	return strings.TrimRight(row.String(), " ")
}

func (l *GridLayout) visitsCell(visits view.Visits, column int) (string, term.Paint) {
	switch {
	case column == HitsColumn(l.Grid) && visits.Hits > 0:
		return text.Number(int(visits.Hits)), term.Plain
	case column == BlockedHitsColumn(l.Grid) && visits.Hits > 0 && view.RulesForLogs(l.Grid.View.Judge.File()) == nil:
		return "?", l.Muted
	case column == BlockedHitsColumn(l.Grid) && visits.BlockedHits > 0:
		return text.Number(int(visits.BlockedHits)), l.Warning
	default:
		return "", term.Plain
	}
}

func shareCell(g *view.Grid, c *view.Crawler, column int) (string, term.Tone) {
	cell := c.Cells[column]
	switch {
	case cell.Unknown == cell.Total() && (c.Matcher == nil || cell.Unknown > 0):
		return "?", term.Doubtful
	case column == 0 && g.IsShutOut(c):
		return "none", term.Bad
	case column == 0 && !g.HasURLs() && c.Matcher.Access() == robots.AccessAll:
		return "all", term.Good
	case column == 0 && !g.HasURLs():
		return "some", term.Neutral
	case !g.HasURLs() && cell.Blocked > 0:
		return "no", term.Bad
	case !g.HasURLs():
		return "yes", term.Good
	case cell.Unknown > 0:
		return text.Percent(cell.Allowed, cell.Total()) + "?", term.Doubtful
	default:
		return text.Percent(cell.Allowed, cell.Total()), toneOfShare(cell)
	}
}

// shadeOf keeps the first and the last of some shades for none and for all.
func shadeOf(cell site.Tally, shades int) int {
	switch {
	case cell.Blocked == 0:
		return shades - 1
	case cell.Allowed == 0:
		return 0
	default:
		return 1 + cell.Allowed*(shades-2)/cell.Total()
	}
}

func toneOfShare(cell site.Tally) term.Tone {
	switch {
	case cell.Blocked == 0:
		return term.Good
	case cell.Allowed == 0:
		return term.Bad
	case cell.Allowed < cell.Blocked:
		return term.Doubtful
	default:
		return term.Neutral
	}
}
