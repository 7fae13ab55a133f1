package report

import (
	"slices"
	"strings"

	"robotscope/internal/analyse/compare"
	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	doc "robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/robots"
)

// OnlyRobots follows ProvenSame.
const OnlyRobots = "only robots.txt was compared, and not the pages (see robotscope compare)"

// ProvenSame is what a diff says when it finds nothing. It follows "the two".
func ProvenSame(d *compare.Diff) string {
	const mostNamed = 6
	whom := ""
	if d.Only != nil {
		whom = " for " + words.Agents(d.Only, mostNamed)
	}
	return "robots.txt files are proven to behave the same" + whom + ", on every possible URL"
}

// ClicksAtStake says what the pages that a change blocks have earned, or is "".
func ClicksAtStake(change compare.Change) string {
	if change.Earned.Clicks == 0 {
		return ""
	}
	pages := text.Count(len(change.Earned.Rows), "page")
	return "would block " + pages + " that earned " + text.Count(change.Earned.Clicks, "click")
}

// Dependents says which rendered pages ask for something on which a change flips the verdict, or is "".
func Dependents(change compare.Change) string {
	var clauses []string
	add := func(rows []store.Row, verb string) {
		if rows != nil {
			first := change.Dependents.View.Page(rows[0]).Path
			clauses = append(clauses, verb+" scripts or data of "+text.Count(len(rows), "rendered page")+", such as "+first)
		}
	}
	add(change.Dependents.Lose, "blocks")
	add(change.Dependents.Gain, "allows")
	return strings.Join(clauses, ", and ")
}

// flips counts the known URLs that a change flips.
func flips(change *compare.Change) string {
	return text.Number(len(change.Blocked)) + " newly blocked, " + text.Number(len(change.Allowed)) + " newly allowed"
}

func verdictText(prefix string, isAllowed bool) doc.Text {
	return doc.Say(prefix + explain.VerdictWord(isAllowed)).In(explain.ToneOf(site.AnswerOf(isAllowed)))
}

// DiffScreen is a diff for a terminal.
func DiffScreen(d compare.SiteDiff) (blocks doc.Blocks) {
	const mostNamed = 6
	for _, change := range d.Changes {
		title := doc.Say("For " + words.Agents(change.Agents, mostNamed))
		blocks.Add(doc.Item{Title: title, Blocks: changeBlocks(change, d.Known)})
	}
	if len(d.Changes) > 0 && d.Known != nil && d.Known.Traffic != nil {
		var requests doc.Aligned
		for _, effect := range d.Effects {
			requests = append(requests, []doc.Text{doc.Say(effect.Crawler), doc.Say(words.Effect(effect))})
		}
		if requests == nil {
			requests = doc.Aligned{{doc.Say("No request would get another verdict.")}}
		}
		blocks.Add(doc.Item{Title: doc.Say("In " + words.TheseLogs(d.Known.Traffic.Totals)), Blocks: doc.Blocks{requests}})
	}
	var lines []doc.Text
	for _, setting := range settings(d.Diff, mostNamed) {
		lines = append(lines, setting.line)
	}
	if d.Same() {
		lines = append(lines, doc.Say(term.Good.Sign()).In(term.Good).And(doc.Say(" The two "+ProvenSame(d.Diff)+".")),
			doc.Say("  Note that "+OnlyRobots+".").Muted())
	}
	return append(blocks, doc.ListOf(0, lines...))
}

// DiffPage is DiffScreen with a sentence that sums it up.
func DiffPage(d compare.SiteDiff) doc.Blocks {
	if len(d.Changes) == 0 {
		return DiffScreen(d)
	}
	var blocked, allowed store.RowSet
	crawlers, newlyBlocked, newlyAllowed := 0, 0, 0
	for _, change := range d.Changes {
		crawlers += len(change.Agents)
		newlyBlocked += blocked.AddAll(change.Blocked)
		newlyAllowed += allowed.AddAll(change.Allowed)
	}
	lead := doc.Sayf("The rules change for %s.", text.Count(crawlers, "crawler")).Strong()
	if d.Known != nil && d.Known.Len > 0 {
		lead = lead.And(doc.Sayf(" Known URLs: %s. Newly blocked for some crawler: %s. Newly allowed: %s.",
			text.Number(d.Known.Len), text.Number(newlyBlocked), text.Number(newlyAllowed)))
	}
	return append(doc.Blocks{doc.Lead(lead)}, DiffScreen(d)...)
}

func changeBlocks(change compare.Change, known *view.View) doc.Blocks {
	var paths doc.Aligned
	for i, example := range examples(change, "") {
		verdict := verdictText("now ", change.Examples[i].After.Allowed)
		paths = append(paths, []doc.Text{verdict, doc.Say(example.url), doc.Say(example.Detail).Muted()})
	}
	var counts []doc.Text
	if known != nil && known.Len > 0 {
		counts = append(counts, doc.Sayf("Of %s: %s", text.Count(known.Len, "known URL"), flips(&change)))
	}
	if clicks := ClicksAtStake(change); clicks != "" {
		counts = append(counts, doc.Say("The change "+clicks).In(term.Bad))
	}
	return doc.Blocks{
		paths, doc.ListOf(0, counts...), flipped(term.Bad, change.Blocked, known), flipped(term.Good, change.Allowed, known),
	}
}

func flipped(tone term.Tone, rows []store.Row, known *view.View) doc.List {
	const mostShown = 10
	var entries []doc.Text
	for _, row := range compare.ByClicks(known, rows)[:min(len(rows), mostShown)] {
		entry := doc.Say(tone.Sign()).In(tone).And(doc.Readable(" " + known.URL(row)))
		if clicks, ok := known.Clicks(row); ok {
			entry = entry.Remark(doc.Say(text.Count(clicks, "click")).Muted())
		}
		entries = append(entries, entry)
	}
	if len(rows) > mostShown {
		entries = append(entries, doc.AndMore(len(rows)-mostShown).And(doc.Say("; --format csv lists all").Muted()))
	}
	return doc.ListOf(2, entries...)
}

// OutlineLine is one line of a diff in short, with what it is about.
type OutlineLine struct {
	Text         doc.Text
	Change       *compare.Change // nil unless it is about one
	IsEarners    bool            // it is about the pages of that change that had clicks
	IsDependents bool            // it is about the rendered pages that depend on that change
	Crawler      string          // set if it is about this crawler's logged requests
}

// DiffOutline is a diff in short, for a few lines of the explorer. The view is the one whose rows the
// diff has, and its agent is named first.
func DiffOutline(d *compare.Diff, known *view.View) (lines []OutlineLine) {
	const mostNamed, mostSettings = 2, 5
	var stakes []OutlineLine
	for i := range d.Changes {
		change := &d.Changes[i]
		who := doc.Say(words.Agents(withFirst(change.Agents, known.Judge.Agent), mostNamed))
		lines = append(lines,
			OutlineLine{Text: doc.Say(headline(change, known)).Strong().And(doc.Say(" for ").Muted(), who), Change: change},
			OutlineLine{Text: oneExample(change, known), Change: change})
		if clicks := ClicksAtStake(*change); clicks != "" {
			line := doc.Say("It "+clicks).In(term.Doubtful).And(doc.Say(", for ").Muted(), who)
			stakes = append(stakes, OutlineLine{Text: line, Change: change, IsEarners: true})
		}
		if pages := Dependents(*change); pages != "" {
			line := doc.Say("It "+pages).In(term.Doubtful).And(doc.Say(", for ").Muted(), who)
			stakes = append(stakes, OutlineLine{Text: line, Change: change, IsDependents: true})
		}
	}
	lines = append(lines, stakes...)
	for _, effect := range d.Effects {
		line := doc.Say(effect.Crawler).And(doc.Say(": " + words.Effect(effect)).Muted())
		lines = append(lines, OutlineLine{Text: line, Crawler: effect.Crawler})
	}
	all := settings(d, mostNamed)
	for _, setting := range all[:min(len(all), mostSettings)] {
		lines = append(lines, OutlineLine{Text: setting.line})
	}
	if len(all) > mostSettings {
		lines = append(lines, OutlineLine{Text: doc.AndMore(len(all) - mostSettings)})
	}
	return lines
}

func withFirst(agents []robots.Agent, first robots.Agent) []robots.Agent {
	if i := slices.IndexFunc(agents, func(agent robots.Agent) bool { return agent.Token == first.Token }); i > 0 {
		return slices.Concat(agents[i:i+1], agents[:i], agents[i+1:])
	}
	return agents
}

func headline(change *compare.Change, known *view.View) string {
	switch {
	case len(change.Blocked)+len(change.Allowed) > 0:
		return flips(change)
	case known.Len == 0:
		return "Some verdicts change"
	default:
		return "No known URL changes, but other paths do,"
	}
}

// oneExample takes a known URL if it can, since that says more than a made-up one.
func oneExample(change *compare.Change, known *view.View) doc.Text {
	if len(change.Examples) == 0 {
		return nil
	}
	path, isAllowed, rows := change.Examples[0].Path, change.Examples[0].After.Allowed, change.Blocked
	if isAllowed {
		rows = change.Allowed
	}
	if len(rows) > 0 {
		path = known.Page(rows[0]).Path
	}
	line := doc.Say("  for example ").Muted().And(doc.Readable(path), doc.Say(" is now ").Muted(),
		verdictText("", isAllowed))
	if more := len(change.Examples) - 1; more > 0 {
		return line.And(doc.Say(", and " + text.Count(more, "more kind") + " of path").Muted())
	}
	return line
}
