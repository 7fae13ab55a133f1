package report

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"robotscope/internal/analyse/compare"
	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/gather/store"
	"robotscope/internal/gather/traffic"
	doc "robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/table"
	"robotscope/internal/present/term"
	"robotscope/robots"
)

// difference is one thing that two robots.txt files do differently. The rows of diff, those of compare,
// the terminal and the explorer all show these.
type difference struct {
	kind   string
	agents []robots.Agent // nil if it is the same for all
	url    string
	Changed
	lines    [2]int        // that decide, before and after
	page     *view.Page    // of a listed URL
	requests traffic.Total // of a crawler
	line     doc.Text      // for a setting: how a terminal shows it
}

func flip(kind string, agents []robots.Agent, url string, before, after robots.Verdict) difference {
	return difference{
		kind: kind, agents: agents, url: url, lines: [2]int{before.Line, after.Line},
		Changed: Changed{Before: explain.VerdictWord(before.Allowed), After: explain.VerdictWord(after.Allowed)},
	}
}

// examples are the constructed URLs of a change. Each detail names what decides now, and what did before.
func examples(change compare.Change, origin string) (all []difference) {
	for _, e := range change.Examples {
		example := flip("example", change.Agents, origin+e.Path, e.Before, e.After)
		example.Detail = decidingRule(change.After, e.After) + "; was " + decidingRule(change.Before, e.Before)
		all = append(all, example)
	}
	return all
}

func decidingRule(m *robots.Matcher, v robots.Verdict) string {
	if rule, ok := m.File.RuleAt(v.Line); ok {
		return fmt.Sprintf("line %d, %s", v.Line, rule)
	}
	return v.Reason.String()
}

// settings are the changes that flip no verdict. Each detail is a whole sentence.
func settings(d *compare.Diff, mostNamed int) (all []difference) {
	add := func(kind string, agents []robots.Agent, changed Changed) {
		all = append(all, difference{kind: kind, agents: agents, Changed: changed, line: doc.Say(changed.Detail)})
	}
	for _, s := range d.Settings {
		before, after := cmp.Or(s.Before, noValue), cmp.Or(s.After, noValue)
		detail := s.Key + " goes from " + before + " to " + after + " for " + words.Agents(s.Agents, mostNamed)
		add(strings.ToLower(s.Key), s.Agents, Changed{before, after, detail})
	}
	token := []robots.Agent{robots.NewAgent(robots.AITrainingToken)}
	switch d.Preference {
	case compare.PreferenceStated:
		add("preference", token, Changed{noValue, "stated", "A preference on AI training is now stated"})
	case compare.PreferenceWithdrawn:
		add("preference", token, Changed{"stated", noValue, "A preference on AI training is no longer stated"})
	case compare.SamePreference:
	}
	for _, url := range d.SitemapsRemoved {
		all = append(all, difference{
			kind: "sitemap", url: url, Changed: Changed{"named", "absent", "robots.txt no longer names the sitemap " + url},
			line: doc.Say("Sitemap no longer named: ").In(term.Bad).And(doc.Say(url)),
		})
	}
	for _, url := range d.SitemapsAdded {
		all = append(all, difference{
			kind: "sitemap", url: url, Changed: Changed{"absent", "named", "robots.txt now names the sitemap " + url},
			line: doc.Say("Sitemap newly named: ").In(term.Good).And(doc.Say(url)),
		})
	}
	return all
}

// effects are the logged requests that would stop, or be allowed.
func effects(d *compare.Diff) (all []difference) {
	allowed, blocked := explain.VerdictWord(true), explain.VerdictWord(false)
	for _, effect := range d.Effects {
		crawler := []robots.Agent{{Name: effect.Crawler, Token: effect.Crawler}}
		all = append(all,
			difference{kind: "requests", agents: crawler, Changed: Changed{allowed, blocked, ""}, requests: effect.Stopped},
			difference{kind: "requests", agents: crawler, Changed: Changed{blocked, allowed, ""}, requests: effect.Freed})
	}
	return slices.DeleteFunc(all, func(row difference) bool { return row.requests.Hits == 0 })
}

// diffRow is a difference for one agent or, in text, for all that fare alike.
type diffRow struct {
	difference
	agent string
}

// DiffTable is the table of the command diff.
func DiffTable(hasClicks, hasLogs bool) table.Table[*diffRow] {
	count := func(r *diffRow, n int64) table.Value { return table.IntIf(n, r.page != nil || r.requests.Hits > 0) }
	return table.New("diff",
		table.TextField("agent", "The crawler", func(r *diffRow) string { return r.agent }),
		table.TextField("url", "The URL, or the sitemap", func(r *diffRow) string { return r.url }),
		table.TextField("before", "The old value", func(r *diffRow) string { return r.Before }),
		table.TextField("after", "The new value", func(r *diffRow) string { return r.After }),
		table.TextField("kind", "See below", func(r *diffRow) string { return r.kind }),
		table.IntField("before_line", "The deciding line of the old file", func(r *diffRow) int { return r.lines[0] }),
		table.IntField("after_line", "The deciding line of the new file", func(r *diffRow) int { return r.lines[1] }),
	).With(hasClicks, table.Field("clicks", "With `--urls`: the list's Clicks column", func(r *diffRow) table.Value {
		if r.page == nil {
			return table.Value{}
		}
		return table.IntIf(r.page.View().Clicks(r.page.Row))
	})).With(hasLogs,
		table.Field("hits", "With `--log`: the crawler's requests",
			func(r *diffRow) table.Value { return count(r, r.requests.Hits) }),
		table.Field("bytes", "With `--log`: the size of their answers",
			func(r *diffRow) table.Value {
				if r.page != nil && !r.page.View().Traffic.Reading.HasBytes() {
					return table.Value{}
				}
				return count(r, r.requests.Bytes)
			}),
		table.Field("last_hit", "With `--log`: the time of the last one",
			func(r *diffRow) table.Value { return table.TimeIf(r.requests.Last.UTC(), r.requests.Hits > 0) }),
	)
}

// WriteDiff writes a diff as rows.
func WriteDiff(w *table.Writer, d compare.SiteDiff) error {
	hasClicks, hasLogs := d.Known != nil && d.Known.HasClicks(), d.Known != nil && d.Known.Traffic != nil
	return DiffTable(hasClicks, hasLogs).Write(w, func(yield func(*diffRow) bool) {
		var row diffRow
		for row.difference = range differences(d, w.Format) {
			for _, row.agent = range rowAgents(row.agents, w.Format, "*") {
				if !yield(&row) {
					return
				}
			}
		}
	})
}

func differences(d compare.SiteDiff, format table.Format) iter.Seq[difference] {
	return func(yield func(difference) bool) {
		for _, change := range d.Changes {
			listed := slices.Concat(compare.ByClicks(d.Known, change.Blocked), compare.ByClicks(d.Known, change.Allowed))
			together := len(change.Agents) // in text, those that fare alike share their rows
			if format != table.Text {
				together = 1
			}
			for change.Agents = range slices.Chunk(change.Agents, together) {
				if !yieldChange(d, change, listed, yield) {
					return
				}
			}
		}
		slices.Values(slices.Concat(effects(d.Diff), settings(d.Diff, 1)))(yield)
	}
}

func yieldChange(d compare.SiteDiff, change compare.Change, listed []store.Row, yield func(difference) bool) bool {
	for _, example := range examples(change, d.Origin) {
		if !yield(example) {
			return false
		}
	}
	for p := range d.Known.PagesAt(listed) {
		row := flip("listed", change.Agents, p.URL(), change.Before.Match(p.Path), change.After.Match(p.Path))
		row.page, row.requests = p, requestsBy(change.Agents, p)
		if !yield(row) {
			return false
		}
	}
	return true
}

func requestsBy(agents []robots.Agent, p *view.Page) (total traffic.Total) {
	for _, request := range p.Requests() {
		crawler := p.View().Traffic.Crawlers[request.Crawler]
		if slices.ContainsFunc(agents, func(a robots.Agent) bool { return strings.EqualFold(a.Token, crawler) }) {
			total.Hits += int64(request.Hits)
			total.Bytes += request.Bytes
			total.Last = max(total.Last, request.Last)
		}
	}
	return total
}
