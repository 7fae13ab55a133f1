package report

import (
	"net/http"
	"strconv"

	"robotscope/internal/analyse/compare"
	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	doc "robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/table"
	"robotscope/internal/present/term"
)

// MoveTable is the table of the command migration.
var MoveTable = table.New("migration",
	table.TextField("url", "The old URL", func(m compare.Move) string { return m.URL }),
	table.TextField("fate", "See below", func(m compare.Move) string { return m.Fate.String() }),
	table.TextField("final", "Where it ends, or the last URL that is known",
		func(m compare.Move) string { return m.Final }),
	table.IntField("hops", "The number of redirects", func(m compare.Move) int { return len(m.Stops) }),
	table.Field("status", "The status at the end, if there is one",
		func(m compare.Move) table.Value { return table.IntIf(m.Status, m.Status != 0) }),
	table.TextField("expected", "What the map says, if anything", func(m compare.Move) string { return m.Expected }),
	table.TextField("detail", "Why it has that fate", func(m compare.Move) string { return MoveDetail(&m) }),
)

// shownMoves is how many URLs of each fate are shown at once.
const shownMoves = 5

// MigrationScreen is a migration for a terminal.
func MigrationScreen(m *compare.Migration) doc.Blocks {
	blocks := fateItems(m, shownMoves, func(count int, examples []doc.Text) doc.Block { return firstOf(count, examples) })
	return append(blocks, doc.Say("--format csv lists every URL.").Muted(), doc.Say(MigrationVerdict(m)).Strong())
}

// MigrationPage is a migration for people who did not run it.
func MigrationPage(m *compare.Migration, notes []string) doc.Blocks {
	verdict := doc.Say(MigrationVerdict(m)).Strong()
	if m.Failed() > 0 {
		verdict = verdict.In(term.Bad)
	}
	var tiles doc.Tiles
	for _, fate := range compare.WorstFatesFirst() {
		if m.Counts[fate] > 0 {
			tiles = append(tiles, doc.Tile{Count: m.Counts[fate], Label: fate.String(), Tone: fateTone(fate)})
		}
	}
	items := fateItems(m, mostListed, func(count int, urls []doc.Text) doc.Block {
		return foldedEvidence(urls, count, "run `robotscope migration` again with `--format csv`")
	})
	if notes != nil {
		items.Add(doc.Heading{Text: "Notes"}, listOf(notes, doc.Readable))
	}
	return append(doc.Blocks{doc.Lead(verdict), tiles}, items...)
}

// fateItems has an item for each fate, with its first URLs unless all is well with them.
func fateItems(m *compare.Migration, most int, list func(count int, urls []doc.Text) doc.Block) (blocks doc.Blocks) {
	var examples [compare.FateCount][]doc.Text
	for i := range m.Moves {
		move := &m.Moves[i]
		if fateTone(move.Fate) == term.Good || len(examples[move.Fate]) == most {
			continue
		}
		example := move.URL
		if len(move.Stops) > 0 {
			example += " → " + move.Final
		}
		examples[move.Fate] = append(examples[move.Fate], urlText(example).Remark(doc.Readable(MoveDetail(move))))
	}
	for _, fate := range compare.WorstFatesFirst() {
		if m.Counts[fate] == 0 {
			continue
		}
		sentence, where := fateSentence(m, fate)
		tone := fateTone(fate)
		item := doc.Item{Tone: tone, Sign: tone.Sign(), Title: doc.Readable(fate.String() + ": " + sentence)}
		if fate == compare.Unknown {
			item.Sign = "?"
		}
		item.Blocks.Add(doc.Readable(where).Muted())
		if examples[fate] != nil {
			item.Blocks.Add(list(m.Counts[fate], examples[fate]))
		}
		blocks.Add(item)
	}
	return blocks
}

// MoveDetail says in a clause why a URL has its fate. It is "" where all is well.
func MoveDetail(m *compare.Move) string {
	switch m.Fate {
	case compare.Lost:
		return whyLost(m)
	case compare.Wrong:
		return "the map says " + m.Expected
	case compare.NotIndexable:
		if m.End.Indexable != site.No {
			return "it ends in " + words.Status(m.Status)
		}
		return words.Reason(m.End)
	case compare.Temporary:
		return "a redirect is not permanent"
	case compare.Chain:
		return strconv.Itoa(len(m.Stops)) + " redirects"
	case compare.Unknown:
		return whyUnknown(m)
	default:
		return ""
	}
}

func whyLost(m *compare.Move) string {
	switch {
	case m.Loops:
		return "its redirects never end"
	case m.End.IsErrorPage:
		return "it ends in 200 with the site's page for missing URLs (a soft 404)"
	case m.Status < http.StatusBadRequest:
		return "it is sent to the same page as a made-up path"
	default:
		return "it ends in " + words.Status(m.Status)
	}
}

func whyUnknown(m *compare.Move) string {
	switch {
	case m.Fault.Exists():
		return words.Cause(m.Fault)
	case m.End.Reason == view.RulesUnknown, m.End.Reason == view.Shell, m.End.Reason == view.NotRendered:
		return words.Reason(m.End)
	default:
		return "the page was not fetched"
	}
}

// fateSentence sums up the URLs of one fate, and says in which folders they lie.
func fateSentence(m *compare.Migration, fate compare.Fate) (sentence, where string) {
	n := subject(m.Counts[fate])
	s := n.pick("s", "")
	urls, where := place(m.Counts[fate], "URL", &m.Spreads[fate])
	return urls + " " + [compare.FateCount]string{
		compare.Lost:         "end" + s + " in an error or a loop",
		compare.Wrong:        "end" + s + " elsewhere than the map says",
		compare.Home:         n.pick("is", "are") + " sent to the home page",
		compare.NotIndexable: "end" + s + " on a page that is not indexable",
		compare.Temporary:    n.pick("passes", "pass") + " through a temporary redirect",
		compare.Chain:        "take" + s + " more than one redirect",
		compare.Moved:        "take" + s + " one permanent redirect",
		compare.Kept:         "still answer" + s + " 200",
		compare.Gone:         "answer" + s + " 410 Gone",
		compare.Unknown:      "could not be followed",
	}[fate], where
}

func fateTone(fate compare.Fate) term.Tone {
	if fate == compare.Chain || fate == compare.Unknown {
		return term.Doubtful
	}
	return explain.ToneOf(site.AnswerOf(!fate.IsBad()))
}

// MigrationVerdict sums a migration up.
func MigrationVerdict(m *compare.Migration) string {
	bad, unknown := m.Failed(), m.Counts[compare.Unknown]
	sentence := "Of " + text.Count(len(m.Moves), "old URL") + ", "
	switch {
	case bad > 0:
		sentence += text.Number(bad) + text.Agree(bad, " needs", " need") + " a fix"
	case unknown > 0:
		sentence += "none is known to need a fix"
	default:
		sentence += "none needs a fix"
	}
	if unknown > 0 {
		sentence += ", and " + text.Number(unknown) + " could not be followed"
	}
	if excluded := m.Excluded.Count; excluded > 0 {
		sentence += ". " + text.Number(excluded) + text.Agree(excluded, " more was", " more were") + " excluded"
	}
	return sentence + "."
}
