package explorer

import (
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/robots"
	"robotscope/ui/widget"
)

const overviewLabel = 16

func labelled(label, value string) string { return widget.Fit(label, overviewLabel) + value }

// summary is the rows that are always shown. After a check they begin with where the pages drop out.
func (o *overviewTab) summary(hasRoom bool) []overviewRow {
	var gap []overviewRow
	if hasRoom {
		gap = []overviewRow{{}}
	}
	rules := append([]overviewRow{o.robotsRow()}, o.scriptRows()...)
	switch {
	case o.view.Len == 0:
		advice := o.paragraph(o.Strong("Pages"), o.Tone(term.Neutral), o.emptyAdvice())
		advice[0].open = o.asking(showSitemap{})
		return slices.Concat(rules, advice, o.noticeRows())
	case o.view.Crawl.Checked:
		return slices.Concat(o.answerRows(), gap, o.funnelRows(), gap, rules, o.noticeRows(), o.notLookedAt())
	default:
		return slices.Concat(o.answerRows(), gap, rules, o.verdictRows(), o.noticeRows(), o.notLookedAt())
	}
}

// answerRows say in one sentence how the site stands for the crawler.
func (o *overviewTab) answerRows() []overviewRow {
	crawler, known := widget.Shown(o.agent.Token), o.funnel.Steps[explain.Known].Allowed
	sentence := crawler + " may fetch " + text.Number(o.view.Allowed) + " of " + text.Count(o.view.Len, "known URL") + "."
	switch indexable := o.funnel.Steps[explain.Indexable]; {
	case o.view.Unknown == o.view.Len:
		sentence = "It is not known what " + crawler + " may fetch."
	case !explain.MayIndex(o.agent):
	case o.view.Crawl.Checked && !indexable.IsUnknown() && indexable.Unknown > 0:
		sentence = crawler + " may index at least " + indexable.Number() + " of " + text.Count(known, "known page") + "."
	case o.view.Crawl.Checked && !indexable.IsUnknown():
		sentence = crawler + " may index " + indexable.Number() + " of " + text.Count(known, "known page") + "."
	}
	return []overviewRow{{line: o.Strong(sentence)}}
}

// scriptRows say who gets an empty page, and offer to render where that would change the answer.
func (o *overviewTab) scriptRows() []overviewRow {
	sentences, render := o.funnel.EmptyPages(), o.renderKey()
	if sentences == "" {
		return nil
	}
	wouldTell := !render.Disabled && o.funnel.AwaitsRendering
	if wouldTell {
		sentences += " Press enter on this row to render them."
	}
	rows := o.paragraph(o.Strong("JavaScript"), o.Warning, sentences)
	rows[0].open, rows[0].detail = o.filtered("finding:page-shell"), describeNotices(notice{text: sentences})
	if wouldTell {
		rows[0].open, rows[0].hint = render.Do, "render"
	}
	return rows
}

func (o *overviewTab) filtered(query string) widget.Outcome { return o.asking(showURLs{query: query}) }

func (o *overviewTab) robotsRow() overviewRow {
	source := o.judge.Robots
	summary := text.Safe(words.Robots(source))
	switch {
	case source.File == nil || source.File.Availability != robots.Served:
		summary = o.Warning(summary)
	case source.Status != 0 && source.Path == "":
		summary = o.Good(words.Status(source.Status)) + "  " + summary
	}
	return overviewRow{
		line: labelled(o.Strong("robots.txt"), summary), open: o.asking(showLine{}), detail: o.describeRules,
	}
}

func (o *overviewTab) verdictRows() (rows []overviewRow) {
	v := o.view
	add := func(label, value, query string, detail func(widget.Rect) []string) {
		rows = append(rows, overviewRow{line: labelled(o.Strong(label), value), open: o.filtered(query), detail: detail})
	}
	if v.Unknown < v.Len {
		add("Crawlable", o.number(v.Allowed)+"  "+o.Bar(v.Tally, o.barWidth()), "is:allowed", o.describeSitemaps)
	}
	if v.Blocked > 0 {
		add("Blocked", o.number(v.Blocked), "is:blocked", o.describeBlockers)
	}
	if v.Unknown > 0 {
		add("Unknown", o.number(v.Unknown), "is:unknown", nil)
	}
	return rows
}

// funnelRows has each step, and above it the reasons why pages do not reach it. What is not counted comes last.
func (o *overviewTab) funnelRows() (rows []overviewRow) {
	var leftOut []overviewRow
	for _, step := range o.funnel.Steps {
		for _, loss := range step.Losses {
			if step.Stage == explain.Known {
				leftOut = append(leftOut, o.lossRow(loss))
			} else {
				rows = append(rows, o.lossRow(loss))
			}
		}
		count := o.share(step.Allowed, step.Total())
		if step.IsUnknown() {
			count = term.Pad(term.AlignRight(step.Number(), o.digits()), o.digits()+percentColumn)
		}
		row := overviewRow{
			line:   labelled(o.Strong(step.Stage.String()), count+"  "+o.Bar(step.Tally, o.barWidth())),
			open:   o.asking(showURLs{subject: step.Stage.String(), pick: step.Rows}),
			detail: func(area widget.Rect) []string { return o.describeStep(step, area) },
		}
		if step.Stage == explain.Known && step.Allowed == o.view.Len {
			row.open = o.filtered("")
		}
		rows = append(rows, row)
	}
	return append(rows, leftOut...)
}

// lossRow stands between two steps of the funnel.
func (o *overviewTab) lossRow(loss explain.Loss) overviewRow {
	sign, paint, advice := "-", o.Tone(term.Neutral), "Press enter to list these URLs."
	switch {
	case loss.IsOnlyLogged:
		sign, paint = "", o.Muted
		advice += " Anybody can put a URL into a log. To check these too, filter by from:log and press c."
	case loss.Reason == view.NotAPage:
		sign, paint = "", o.Muted
	case loss.Answer() == site.Unknown:
		sign, paint = "?", o.Warning
	}
	return overviewRow{
		line: paint(term.AlignRight(sign+text.Number(loss.Count), overviewLabel+o.digits()) + "  " + loss.Label()),
		open: o.asking(showURLs{subject: loss.Label(), pick: loss.Rows}),
		detail: func(area widget.Rect) []string {
			title := term.Painted(o.Strong, loss.String(), area.TextWidth())
			return slices.Concat(title, []string{""}, term.Wrap(advice, area.TextWidth()))
		},
	}
}

func (o *overviewTab) describeStep(step explain.Step, area widget.Rect) []string {
	agent := text.Safe(widget.Clip(o.agent.Token))
	meaning := [...]string{
		explain.Known:     "These URLs come from the sitemaps, from links, and from your lists.",
		explain.Crawlable: "robots.txt allows " + agent + " to fetch these URLs.",
		explain.Answers:   "These URLs are crawlable, and answer with status 200 and no redirect.",
		explain.Indexable: "These pages have content, have no noindex for " + agent + ", and name no other URL as " +
			"canonical. A search engine may index them, but it does not have to.",
	}[step.Stage]
	lines := slices.Concat([]string{o.Strong(step.Stage.String()), ""}, term.Wrap(meaning, area.TextWidth()))
	switch step.Stage {
	case explain.Known:
		return slices.Concat(lines, []string{""}, o.describeSitemaps(area))
	case explain.Crawlable:
		return slices.Concat(lines, []string{""}, o.describeBlockers(area))
	default:
		return lines
	}
}

// paragraph wraps text beside a label. Only its first row can be selected.
func (o *overviewTab) paragraph(label string, paint term.Paint, sentences string) (rows []overviewRow) {
	const mostLines = 3
	width := o.width - overviewLabel
	for _, line := range widget.FirstLines(widget.Wrap(paint, sentences, width), mostLines, width) {
		rows = append(rows, overviewRow{line: labelled(label, line)})
		label = ""
	}
	return rows
}

// noticeRows has the first gaps and warnings, and one row for all the plain notes.
func (o *overviewTab) noticeRows() (rows []overviewRow) {
	const most = 3
	var serious, notes []notice
	for _, n := range o.allNotices() {
		switch n.kind {
		case gapNotice, warningNotice:
			if n.Code != diag.PagesAreShells || o.funnel.EmptyPages() == "" { // else the JavaScript row says it
				serious = append(serious, n)
			}
		case plainNotice:
			notes = append(notes, n)
		case comparisonNotice: // the changes have a row for these
		}
	}
	for _, n := range serious[:min(len(serious), most)] {
		paragraph := o.paragraph(o.Warning(n.kind.String()), o.Warning, n.text)
		paragraph[0].open, paragraph[0].detail = o.opener(n), describeNotices(n)
		rows = append(rows, paragraph...)
	}
	if len(serious) > most {
		more := o.Warning("There are " + text.Number(len(serious)) + " in all. Press enter here to read them.")
		rows = append(rows, overviewRow{line: labelled("", more), open: widget.Then(o.showNotices)})
	}
	if notes != nil {
		line := labelled(o.Muted(text.Count(len(notes), "note")), o.Muted(widget.Shown(notes[0].text)))
		rows = append(rows, overviewRow{line: line, open: widget.Then(o.showNotices), detail: describeNotices(notes...)})
	}
	return rows
}

func describeNotices(notices ...notice) func(widget.Rect) []string {
	return func(area widget.Rect) (lines []string) {
		for _, n := range notices {
			lines = slices.Concat(lines, term.Wrap(widget.Shown(n.text), area.TextWidth()), []string{""})
		}
		return lines
	}
}

// opener goes to what a notice is about, or else shows it whole.
func (o *overviewTab) opener(n notice) widget.Outcome {
	switch n.Code {
	case diag.SitemapUnread, diag.MoreSitemapsUnread, diag.IndexEntriesUnusable:
		return o.asking(showSitemap{n.Subject})
	case diag.RobotsLineMisread, diag.RobotsLineDecomposed, diag.RobotsPastLimit:
		return o.asking(showLine{n.Line})
	default:
		return widget.Then(o.showNotices)
	}
}

// notLookedAt says what nobody has examined yet, and offers the keys that would.
func (o *overviewTab) notLookedAt() []overviewRow {
	var sentences string
	switch src := o.source; {
	case src.IsSaved() || !src.CanFetchPages():
		sentences = explain.NotLookedAt(o.view, explain.Reader)
	case o.view.Crawl.Checked:
		sentences = explain.NotLookedAt(o.view, explain.Screen)
	default:
		sentences = "Statuses, tags and links. Press c to check, or C to crawl."
	}
	if sentences == "" || o.check.isRunning {
		return nil
	}
	return o.paragraph(o.Strong("Not checked"), o.Tone(term.Neutral), sentences)
}

const percentColumn = 6

func (o *overviewTab) digits() int { return len(text.Number(o.view.Len)) }

// number is a count of URLs, with its share of all.
func (o *overviewTab) number(n int) string { return o.share(n, o.view.Len) }

func (o *overviewTab) share(n, total int) string {
	percent := term.AlignRight(text.Percent(n, total), percentColumn)
	return term.AlignRight(text.Number(n), o.digits()) + o.Muted(percent)
}

func (o *overviewTab) barWidth() int {
	const least, most = 4, 50
	return min(max(o.width-overviewLabel-o.digits()-percentColumn-2-shareColumn, least), most)
}

func (o *overviewTab) describeRules(area widget.Rect) []string {
	width := area.TextWidth()
	lines := append(widget.Wrap(o.Strong, o.robots.URL, width), "")
	if m := o.judge.Matcher; m != nil {
		lines = slices.Concat(lines, term.Wrap(text.Safe(m.Why()), width), []string{""})
	}
	return append(lines, o.describeAgent(o.agent, width)...)
}

// mostInDetail bounds a list in the side pane.
const mostInDetail = 20

func (o *overviewTab) describeSitemaps(widget.Rect) []string {
	lines := []string{o.Strong("From " + text.Count(len(o.sitemapOrder), "sitemap")), ""}
	for i := range min(len(o.sitemapOrder), mostInDetail) {
		lines = append(lines, o.sitemapRow(i).line)
	}
	if more := len(o.sitemapOrder) - mostInDetail; more > 0 {
		lines = append(lines, o.Muted("and "+text.Number(more)+" more"))
	}
	return lines
}

func (o *overviewTab) sitemapRow(i int) overviewRow {
	file := o.view.Sitemap(o.sitemapOrder[i])
	state, tone := explain.SitemapState(file)
	name := strings.Repeat("  ", file.Depth) + o.ToneSign(tone) + " " + o.shortURL(file.URL)
	return overviewRow{
		line: name + "  " + o.Muted(state), open: o.asking(showSitemap{file.URL}), names: o.sitemapSubject(file),
	}
}

func (o *overviewTab) describeBlockers(widget.Rect) []string {
	if len(o.blockers) == 0 {
		return []string{o.Muted("No rule blocks a known URL.")}
	}
	lines := []string{o.Strong("The rules that block the most URLs"), ""}
	for _, rule := range o.blockers {
		count := term.AlignRight(text.Number(o.view.Decides(rule.Line)), o.digits())
		lines = append(lines, count+"  "+o.Bad(text.Safe(widget.Clip(rule.String()))))
	}
	return lines
}
