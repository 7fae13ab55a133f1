package explain

import (
	"cmp"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/probe"
	"robotscope/internal/present/term"
	"robotscope/robots"
)

// serverGate says whose name the answer is about, and what a probe found for the crawler's.
func (l *factList) serverGate() string {
	visit := l.Visit
	if visit != nil {
		l.addStatus()
	}
	if sample, reply := l.Probed, l.Reply; reply != nil {
		said := l.Agent.Token + " " + words.Reply(sample, reply)
		if !l.Address.SameURL(sample.URL, l.Ruling.URL) {
			said = "for " + l.name(sample.URL) + ", " + said
		}
		l.facts = append(l.facts, Fact{Label: probeLabel, Text: said, Tone: replyTone(reply)})
		if reply.Outcome == probe.Refuses {
			l.facts = append(l.facts, Fact{Text: words.RefusalDoubt})
		}
	}
	if visit == nil || visit.Outcome == crawl.NotAsked {
		return "not asked"
	}
	asker := visit.Asker()
	if visit.Status == 0 {
		return "no answer to " + asker
	}
	status := words.Status(visit.Status)
	if len(visit.Redirects) == 1 {
		status += " to " + l.name(visit.Redirects[0].To)
	}
	return status + ", in answer to " + asker
}

const probeLabel = "Probe"

func replyTone(reply *probe.Reply) term.Tone {
	switch {
	case reply.Outcome == probe.Refuses || reply.KeepsOut:
		return term.Bad
	case reply.Outcome == probe.Same:
		return term.Good
	default:
		return term.Doubtful
	}
}

// ServerCell sums up in a word how the server treats some crawlers. It is "" if none of them was asked as.
func (p Palette) ServerCell(result *probe.Result, crawlers []*view.Crawler) string {
	var worst *probe.Reply
	count := 0
	for _, c := range crawlers {
		switch _, reply := result.Worst(c.Agent.Token); {
		case reply == nil:
		case worst == nil || reply.Outcome > worst.Outcome:
			worst, count = reply, 1
		case reply.Outcome == worst.Outcome:
			count++
		}
	}
	if worst == nil {
		return ""
	}
	word := cmp.Or(worst.Outcome.String(), "?")
	if count < len(crawlers) { // the word is not about the whole row
		word += " (" + text.Number(count) + ")"
	}
	return p.Tone(replyTone(worst))(word)
}

// ServerFacts has a sentence for each crawler that the server treats in its own way, and one for the rest.
func ServerFacts(v *view.View, agents []robots.Agent) (facts []Fact) {
	var same []string
	isRefused := false
	for _, agent := range agents {
		token := agent.Token
		isRefused = isRefused || v.Crawl.Probe.Outcome(token) == probe.Refuses
		switch sample, reply := v.Crawl.Probe.Worst(token); {
		case reply == nil:
		case reply.Outcome == probe.Same:
			same = append(same, token)
		default:
			said := "For " + v.Address.Short(sample.URL) + ", " + token + " " + words.Reply(sample, reply) + "."
			facts = append(facts, Fact{Text: said, Tone: replyTone(reply)})
		}
	}
	if same != nil {
		facts = append(facts, Fact{Text: "The same answers as robotscope: " + text.List(same) + ".", Tone: term.Good})
	}
	if isRefused {
		facts = append(facts, Fact{Text: words.RefusalDoubt, Tone: term.Muted})
	}
	return facts
}
