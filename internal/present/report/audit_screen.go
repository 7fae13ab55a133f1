package report

import (
	"fmt"
	"slices"
	"strings"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	doc "robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
)

// Screen is the audit for a terminal. It ends with the picture of the whole, which is what stays
// on the screen. Listing gives a command that lists all that a finding touches.
func (a Audit) Screen(listing func(*audit.Finding) string) (blocks doc.Blocks) {
	shown, notes := a.Report.Folded()
	if a.EachURL {
		shown, notes = a.Report.Problems, nil
	}
	for _, p := range shown {
		blocks.Add(a.screenItem(p, listing))
	}
	if notes != nil {
		const format = "%s folded away (%s). --each-url shows all."
		count := text.Count(len(notes), "note") + text.Agree(len(notes), " is", " are")
		blocks.Add(doc.Sayf(format, count, checksOf(notes...)).Muted(), doc.ListOf(0, nil))
	}
	if a.View.Len > 0 {
		blocks.Add(funnelTable(explain.FunnelOf(a.View)), doc.ListOf(0, nil))
	}
	blocks.Add(doc.Say(explain.NotLookedAt(a.View, explain.Command)).In(term.Doubtful))
	for _, clause := range a.NotExamined() {
		blocks.Add(doc.Say(clause).Muted())
	}
	blocks.Add(doc.ListOf(0, doc.Say(a.Summary()).Strong()))
	if len(shown) > audit.Headline {
		blocks.Add(a.reminder(shown)...)
	}
	return blocks
}

// reminder repeats the worst problems, which have left the screen by then. Against a baseline it has only new ones.
func (a Audit) reminder(problems []*audit.Problem) (blocks doc.Blocks) {
	for _, p := range problems {
		if len(blocks) < audit.Headline && (a.News == nil || a.News.IsNewProblem(p) == site.Yes) {
			blocks.Add(doc.Label(fmt.Sprintf("%3d.", p.Number), doc.Readable(explain.Title(p))))
		}
	}
	return blocks
}

func checksOf(problems ...*audit.Problem) string {
	var ids []string
	for _, p := range problems {
		for _, f := range p.Findings {
			if !slices.Contains(ids, f.Check.ID) {
				ids = append(ids, f.Check.ID)
			}
		}
	}
	return strings.Join(ids, ", ")
}

func (a Audit) screenItem(p *audit.Problem, listing func(*audit.Finding) string) doc.Item {
	tone := explain.SeverityTone(p.Severity)
	tag := doc.Say(a.severity(p)).In(tone)
	if len(p.Findings) == 1 {
		tag = tag.Remark(doc.Say(p.Lead.Check.ID).Muted())
	}
	item := doc.Item{
		Tone: tone, Sign: tone.Sign(), Title: doc.Readable(fmt.Sprintf("%d. %s", p.Number, explain.Title(p))),
		Tag:    tag.Remark(doc.Say(p.Place()).Muted()).Remark(doc.Say(explain.Cost(p.Cost))),
		Blocks: append(explain.Findings(p), explain.Advice(p.Lead)...),
	}
	listed := 0
	for _, f := range p.Findings {
		if !a.EachURL || len(f.Rows) == 0 && f.EvidenceCount() == 1 {
			continue
		}
		if len(p.Findings) > 1 {
			item.Blocks.Add(doc.Label("", doc.Say(f.Check.ID+":").Muted()))
		}
		item.Blocks.Add(doc.Label("", doc.List{Entries: a.marked(f).eachURL}))
		listed++
	}
	if worst := p.Findings[0]; listed == 0 && worst.Examples != nil {
		item.Blocks.Add(explain.Examples(worst))
		if explain.Unshown(worst) > 0 && listing != nil {
			item.Blocks.Add(doc.Label("All", doc.ListOf(0, doc.Say(listing(worst)).Muted())))
		}
	}
	return item
}

func (f markedFinding) eachURL(yield func(doc.Text) bool) {
	for e := range f.Evidence() {
		e = f.withoutRepeats(e)
		if !yield(subjectOf(e).Remark(doc.Readable(e.Detail).Muted()).Remark(doc.Readable(foundIn(e)).Muted())) {
			return
		}
	}
}
