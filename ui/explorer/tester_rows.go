package explorer

import (
	"slices"

	"golang.org/x/text/unicode/norm"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/robots"
	"robotscope/ui/widget"
)

func (t *testTab) Arrange(area widget.Rect) {
	const wideList, leastGates = 46, 44
	narrowList := 25
	if t.hiding { // a class reads the names, and the gates matter less
		narrowList = 28
	}
	split := func(r widget.Rect) (crawlers, gates widget.Rect) {
		switch {
		case r.Width >= widget.WideScreen:
			return r.CutLeft(wideList)
		case r.Width >= narrowList+leastGates:
			return r.CutLeft(narrowList)
		default:
			return r.CutTop(r.Height/4, 1)
		}
	}
	field := t.QueryLine(&t.Theme, area, "Path  ", "/  type a path or paste a URL", "")
	t.Show(area, widget.Rows{
		Heading: slices.Concat([]string{field, ""}, t.answerLines(area.TextWidth())),
		Count:   len(t.judges), Row: t.row, Details: t.describe, Split: split,
	})
}

// answerLines are always two, so that the lists keep still.
func (t *testTab) answerLines(width int) []string {
	const count = 2
	var lines []string
	switch {
	case t.invalid != nil:
		lines = widget.Wrap(t.Muted, explain.Sentence(t.invalid.Error()), width)
	case t.task.Running():
		lines = []string{t.Info("Fetching…")}
	case t.chain == nil:
		lines = widget.Wrap(term.Plain, "This URL is on another origin, which has rules of its own. Press enter to fetch "+
			urltext.Origin(t.url)+"/robots.txt.", width)
	case t.isHidden(t.List.Cursor):
		lines = widget.Wrap(t.Strong, "May "+t.chain.Agent.Token+" fetch "+robots.Path(t.url)+"?", width)
	default:
		lines = t.Headline(t.chain, width)
		switch {
		case len(lines) > 1: // the footer says it too
		case t.lacksPage():
			lines = append(lines, t.Muted("  Press enter to fetch it."))
		case !t.renderPageKey(t.chain, fetchPage{}).Disabled:
			lines = append(lines, t.Muted("  Press enter to render it."))
		}
	}
	return append(widget.FirstLines(lines, count, width), "", "")[:count]
}

// row has a crawler's verdict or, once the page is fetched, whether that crawler may index it.
func (t *testTab) row(i, width int) string {
	const roomForReasons = 40
	judge, isWide := t.judges[i], width >= roomForReasons
	name := text.Safe(widget.Clip(judge.Agent.Token))
	ruling, known := t.ruling(i)
	if !known || t.chain == nil || t.isHidden(i) {
		return t.Muted("? ") + name
	}
	v := ruling.Verdict
	sign, state := t.Sign(v.Allowed()), t.Answer(v.Allowed())(v.String())
	indexing := view.IndexingBy(t.view, judge, ruling, t.chain.Visit)
	switch {
	case v.Allowed() == site.Yes && indexing.Reason != view.NotChecked && !t.hiding:
		if sign, state = t.indexingState(indexing); !isWide && indexing.Indexable == site.Yes {
			state = "" // the sign says it, and the name needs the room
		}
	case isWide && (v.Line() > 0 || v.Allowed() == site.Yes && v.Reason() == robots.NoRule):
		state += " " + t.Muted(words.Decider(v)) // the trace has room for the other reasons
	}
	caveat := " "
	if words.Caveat(&judge.Agent, v) != "" {
		caveat = t.Warning(explain.MayGoOnSign) // the gate says what it means
	}
	if isWide {
		state = term.Pad(state, len("blocked line 9999"))
	}
	return widget.Spread(sign+caveat+name, state, width)
}

func (t *testTab) describe(area widget.Rect) []string {
	width := area.TextWidth()
	switch {
	case t.chain == nil:
		return nil
	case t.isHidden(t.List.Cursor):
		return t.question(t.chain.Ruling, width)
	}
	const tall = 24
	tracing := explain.TraceWhileOpen
	if area.Height >= tall && t.chain.Ruling.Verdict.Line() > 0 {
		tracing = explain.TraceAlways
	}
	lines := t.Gates(t.chain, width, tracing)
	if t.chain.Visit != nil {
		lines = slices.Concat(lines, []string{""}, t.pageFacts(t.chain, width))
	}
	if !norm.NFC.IsNormalString(t.Query.Value()) {
		const warning = "\nThis path writes an accent as a separate mark (Unicode NFD). " +
			"To a crawler, the usual spelling is another path."
		lines = append(lines, term.Painted(t.Warning, warning, width)...)
	}
	last := t.chain.Last()
	return slices.Concat(lines, []string{""}, t.Facts(explain.StatedPreferences(last.Ruling, last.Visit), width))
}

// question shows the file that the class must work from, and no verdict.
func (t *testTab) question(ruling site.Ruling, width int) (lines []string) {
	const mostLines = 200
	if ruling.Matcher == nil {
		return nil
	}
	var plain widget.Editor
	file := ruling.Matcher.File
	for i := range min(file.Len(), mostLines) {
		if kind := file.Line(i + 1).Kind; kind != robots.Blank && kind != robots.Comment {
			lines = append(lines, plain.Row(&t.Theme, file, i, "", true, width))
		}
	}
	return lines
}
