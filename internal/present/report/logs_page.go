package report

import (
	"cmp"
	"fmt"
	"slices"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/traffic"
	doc "robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/table"
	"robotscope/internal/present/term"
	"robotscope/robots"
)

// Screen is the totals for a terminal.
func (l Logs) Screen() doc.Blocks {
	const mostShown = 200
	if len(l.Totals) == 0 {
		return nil
	}
	hits, shown := 0, len(l.Totals)
	for _, count := range l.judged.HitsByDay(l.choice) {
		hits += count
	}
	if l.isBy(traffic.ByURL) || l.isBy(traffic.BySection) || l.isBy(traffic.ByParameter) {
		shown = min(shown, mostShown)
	}
	heading := text.Count(hits, "request") + " from crawlers in " + words.TheseLogs(l.judged.Totals)
	blocks := doc.Blocks{doc.Heading{Text: heading}, l.Layout(shown)}
	if more := len(l.Totals) - shown; more > 0 {
		blocks.Add(doc.Sayf("… and %s more; a pipe, -o or --format gives every row", text.Number(more)).Muted())
	}
	return blocks
}

// Page is Screen for people who did not run it. After the totals by crawler, it says what one crawler requested.
func (l Logs) Page(agent robots.Agent, whyEmpty string) doc.Blocks {
	blocks := l.Screen()
	if blocks == nil {
		return doc.Blocks{doc.Readable(explain.Sentence(whyEmpty)).Strong(), doc.Say(l.limits()).Muted()}
	}
	blocks.Add(doc.Say(l.limits() + " " + blockedLegend).Muted())
	if l.isByAgentAlone() {
		blocks.Add(agentInLogs(l, agent)...)
	}
	return blocks
}

const blockedLegend = "Blocked requests are those that this robots.txt blocks for that crawler; " +
	"the rule may be newer than the request."

// limits says what logs cannot show.
func (l Logs) limits() string {
	limits := "Requests that a CDN answered or refused may not be in these logs."
	if !l.judged.Reading.Checked {
		limits += " Crawlers are named by their User-Agent, and their addresses were not checked."
	}
	return limits
}

// Layout is the first totals as people see them: in a terminal, in the explorer and in HTML.
// Each crawler has a chart of its days, and any other key a bar.
func (l Logs) Layout(most int) doc.Table {
	var layout doc.Table
	for _, by := range l.keys {
		layout.Columns = append(layout.Columns, keyColumn(by))
	}
	isHidden := func(c logColumn) bool { return c.heading.Name == "" }
	columns := slices.DeleteFunc(l.columns(), isHidden)
	for _, column := range columns {
		column.heading.IsNumber = true
		layout.Columns = append(layout.Columns, column.heading)
	}
	layout.Columns = append(layout.Columns, doc.Column{Name: "Requests"})
	totals := l.Totals[:min(len(l.Totals), most)]
	busiest := mostHits(totals)
	for _, total := range totals {
		var row doc.Row
		for _, by := range l.keys {
			row.Cells = append(row.Cells, doc.Cell{Text: doc.Readable(l.key(&total, by))})
		}
		for _, column := range columns {
			row.Cells = append(row.Cells, column.show(&total))
		}
		picture := hitsBar(total, busiest)
		if l.isByAgentAlone() {
			picture = doc.Cell{Days: l.judged.HitsByDay(traffic.Choice{Crawlers: []string{total.Key}})}
		}
		row.Cells = append(row.Cells, picture)
		layout.Rows = append(layout.Rows, row)
	}
	return layout
}

func keyColumn(by traffic.By) doc.Column {
	const widestKey = 48
	names := [...]string{"Crawler", "URL", "Section", "Rule", "Status", "Day", "Parameter"}
	column := doc.Column{Name: names[by], Short: by.String(), Widest: widestKey}
	if by == traffic.ByURL {
		column.Widest = 0
	}
	return column
}

func (c logColumn) show(total *traffic.Total) doc.Cell {
	if c.cell != nil {
		return c.cell(total)
	}
	return countCell(c.field.Value(total), c.isAlarm)
}

func countCell(value table.Value, isAlarm bool) doc.Cell {
	count, isKnown := value.Count()
	cell := doc.Cell{Text: doc.Count(count), IsUnknown: !isKnown}
	if isAlarm && count > 0 {
		cell.Text = cell.Text.In(term.Doubtful)
	}
	return cell
}

func (l Logs) key(total *traffic.Total, by traffic.By) string {
	switch key := l.keyOf(total, by); {
	case by == traffic.ByRule && l.file == nil:
		return "unknown"
	case by == traffic.ByRule && key.Number == 0:
		return "     no rule"
	case by == traffic.ByRule:
		return fmt.Sprintf("%3d  %s", key.Number, l.ruleAt(key.Number))
	case by == traffic.ByStatus && key.Number == 0 && !l.judged.Reading.HasStatus():
		return "unknown"
	case by == traffic.ByStatus && key.Number == 0:
		return "no answer"
	case by == traffic.ByStatus:
		return words.Status(key.Number)
	default:
		return key.Text
	}
}

func mostHits(totals []traffic.Total) (most int) {
	for _, total := range totals {
		most = max(most, int(total.Hits))
	}
	return most
}

func hitsBar(total traffic.Total, busiest int) doc.Cell {
	return doc.Cell{Whole: busiest, Bar: []doc.Share{
		{Count: int(total.Hits - total.Errors), Tone: term.Info}, {Count: int(total.Errors), Tone: term.Bad},
	}}
}

// crawlersInLogs is what the audit says about access logs.
func crawlersInLogs(v *view.View) (blocks doc.Blocks) {
	const mostCrawlers = 25
	if v.Traffic == nil {
		return nil
	}
	file := v.Judge.File()
	crawlers := LogsOf(v.Traffic.Under(file), view.RulesForLogs(file), traffic.Choice{}, traffic.ByAgent)
	reading := crawlers.judged.Reading
	limits := crawlers.limits()
	blocks.Add(doc.Heading{Text: "What crawlers did", ID: "logs"},
		doc.Sayf("The access logs cover %s. They hold %s from %s. ", words.Days(reading.Period),
			text.Count(int(reading.Hits), "request"), text.Count(len(crawlers.Totals), "crawler")).And(doc.Say(limits).Muted()))
	legend := blockedLegend + " Each chart has its own scale."
	if more := len(crawlers.Totals) - mostCrawlers; more > 0 {
		legend += " The table leaves out " + text.Count(more, "crawler") + " with fewer requests."
	}
	if len(crawlers.Totals) > 0 {
		blocks.Add(crawlers.Layout(mostCrawlers), doc.Say(legend).Muted())
	}
	return append(blocks, agentInLogs(crawlers, v.Judge.Agent)...)
}

func agentInLogs(all Logs, agent robots.Agent) (blocks doc.Blocks) {
	by := func(by traffic.By) Logs { return LogsOf(all.judged, all.file, view.ChoiceOf(agent), by) }
	statuses, hits := by(traffic.ByStatus), 0
	for _, total := range statuses.Totals {
		hits += int(total.Hits)
	}
	if hits == 0 {
		return doc.Blocks{doc.Say(agent.Token + " is not in these logs.").Muted()}
	}
	slices.SortStableFunc(statuses.Totals, func(a, b traffic.Total) int { return cmp.Compare(b.Hits, a.Hits) })
	sections := by(traffic.BySection).shares()
	if all.judged.Reading.HasStatus() {
		sections.Legend = []doc.Share{{Tone: term.Info, Label: "no error"}, {Tone: term.Bad, Label: "4xx or 5xx"}}
	}
	add := func(heading string, chart doc.Table) {
		if len(chart.Rows) > 0 {
			blocks.Add(doc.Heading{Text: heading, IsMinor: true}, chart)
		}
	}
	add("Where the "+text.Count(hits, "request")+" from "+agent.Token+" went", sections)
	add("The answers to "+agent.Token, statuses.shares())
	add("Query parameters that "+agent.Token+" requested", by(traffic.ByParameter).shares())
	return blocks
}

// shares is a chart of the first totals.
func (l Logs) shares() doc.Table {
	const most = 8
	chart := doc.Table{Look: doc.Chart, Columns: chartColumns}
	totals := l.Totals[:min(len(l.Totals), most)]
	for _, total := range totals {
		urls := doc.Say(text.Count(int(total.URLs), "URL")).Muted()
		row := doc.RowOf(doc.Readable(l.key(&total, l.keys[0])).Code(), nil, doc.Count(int(total.Hits)), urls)
		row.Cells[1] = hitsBar(total, mostHits(totals))
		chart.Rows = append(chart.Rows, row)
	}
	return chart
}
