package cli

import (
	"cmp"
	"slices"
	"strings"

	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/rows"
	"robotscope/internal/present/table"
	"robotscope/internal/present/term"
	"robotscope/robots"
)

// trial is one verdict that was asked for.
type trial struct {
	agent    *robots.Agent
	ruling   site.Ruling
	met      site.Answer // it is allowed or, with an expectation, as expected
	expected string      // the value of the field of that name
	found    string      // what a fetched page showed, if one was needed
	failure  string      // why a site of a list could not be opened
}

func verdictTrial(agent *robots.Agent, ruling site.Ruling) trial {
	return trial{agent: agent, ruling: ruling, met: ruling.Verdict.Allowed()}
}

func (t *trial) why() string {
	if why := cmp.Or(t.failure, t.found); why != "" {
		return why
	}
	return words.Why(t.ruling)
}

// trialsInBatch is how many trials are kept before they are printed. Columns are aligned within a batch.
const trialsInBatch = 1024

// trialWriter prints trials as they come, and keeps the first error.
type trialWriter struct {
	app     *app
	explain bool
	waiting []trial
	told    map[*site.Robots]bool
	warned  map[string]bool // agents
	err     error
}

func newTrialWriter(a *app, explain bool) *trialWriter {
	return &trialWriter{app: a, explain: explain, told: map[*site.Robots]bool{}, warned: map[string]bool{}}
}

func (w *trialWriter) add(t trial) {
	w.app.negative = w.app.negative || t.met == site.No
	if source := t.ruling.Robots; source != nil && !w.told[source] {
		w.told[source] = true
		w.app.tell(source.Gaps()...)
	}
	if t.ruling.Verdict.Allowed() == site.No && !w.warned[t.agent.Token] {
		if caveat := words.Caveat(t.agent, t.ruling.Verdict); caveat != "" {
			w.warned[t.agent.Token] = true
			w.app.note(caveat)
		}
	}
	w.waiting = append(w.waiting, t)
	if len(w.waiting) == trialsInBatch && w.app.format != table.XLSX { // a sheet is written at once
		_ = w.flush()
	}
}

func (w *trialWriter) cells(out *screen, t *trial) []string {
	verdict := t.ruling.Verdict
	outcome := out.Sign(verdict.Allowed()) + " " + out.Answer(verdict.Allowed())(verdict.String())
	if t.found != "" {
		outcome = out.Sign(t.met) + " " + out.Answer(t.met)(t.expected)
	}
	why := out.Muted(text.Safe(t.why()))
	if t.expected != "" && t.met == site.No {
		why += out.Bad("  expected " + t.expected)
	}
	return []string{outcome, text.Safe(t.agent.Token), term.Pad(text.Safe(t.ruling.URL), w.app.listed.urlWidth(t)), why}
}

func (w *trialWriter) prose() []byte {
	out := w.app.screen()
	var lines [][]string
	for _, t := range w.waiting {
		if !w.explain || t.failure != "" {
			lines = append(lines, w.cells(out, &t))
			continue
		}
		out.add(strings.Join(w.cells(out, &t), "  "))
		out.add(term.Hang("  ", out.Trace(words.Explain(t.ruling), out.width-2))...)
		out.add(term.Hang("  ", out.Facts(explain.PreferenceFacts(t.ruling, nil), out.width-2))...)
		out.add("")
	}
	out.columns(lines)
	return out.bytes()
}

// trialTable is the table of the command test. Text ends at the reason, or at the trace.
func trialTable(isText, hasTrace bool) table.Table[trial] {
	return table.New("test",
		table.TextField("url", "The URL that was asked about", func(t trial) string { return t.ruling.URL }),
		table.TextField("agent", "The crawler", func(t trial) string { return t.agent.Name }),
		table.Field("allowed", "True or false. It has no value if robots.txt is unknown, or states no preference for "+
			"`__usage_ai-training`.", func(t trial) table.Value { return rows.Verdict(t.ruling.Verdict) }),
		table.IntField("line", "The deciding line, or 0", func(t trial) int { return t.ruling.Verdict.Line() }),
		table.TextField("rule", "The text of that line", func(t trial) string { return words.Rule(t.ruling) }),
		table.TextField("reason", "Why, in words", func(t trial) string { return t.why() }),
	).With(!isText,
		table.TextField("token", "The agent's name, as robots.txt would name it",
			func(t trial) string { return t.agent.Token }),
		table.TextField("expected", "With `--expect`: what the line expects", func(t trial) string { return t.expected }),
	).With(hasTrace, table.ListField("trace", "With `--explain`: the steps", func(t trial) []string {
		if t.failure != "" {
			return nil
		}
		trace := explain.NoColour().Trace(words.Explain(t.ruling), pipedWidth)
		return slices.DeleteFunc(trace, func(line string) bool { return line == "" })
	})).With(!isText,
		table.TextField("may_ignore", "Whether this crawler may ignore robots.txt",
			func(t trial) string { return t.agent.MayIgnore.String() }),
		table.Field("met", "With `--expect`: whether the line holds", func(t trial) table.Value {
			if t.expected == "" {
				return table.Value{}
			}
			return rows.Answer(t.met, "", "")
		}),
	)
}

func (w *trialWriter) flush() error {
	switch a := w.app; {
	case w.err != nil:
	case a.format == table.GitHub:
		a.result() // it gets only what is missed, and at the end what was not seen
	case a.isForPerson() || w.explain && a.format == table.Text:
		w.err = a.print(w.prose())
	default:
		w.err = trialTable(a.format == table.Text, w.explain).WriteAll(a.result(), w.waiting...)
	}
	w.waiting = w.waiting[:0]
	return w.err
}
