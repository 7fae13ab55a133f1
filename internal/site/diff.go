package site

import (
	"context"
	"slices"
	"strings"
	"time"

	"robotscope/fetch"
	"robotscope/internal/text"
	"robotscope/robots"
)

// Diff is what changes, and for whom, from one robots.txt to another.
type Diff struct {
	Changes         []Change
	Delays          []DelayChange
	Preference      PreferenceChange
	SitemapsAdded   []string
	SitemapsRemoved []string
	Proven          bool // false if there may be further changes
}

// Same reports whether the two files are proven to behave alike.
func (d *Diff) Same() bool { return d.Proven && !d.Differs() }

// Differs reports whether any difference was found.
func (d *Diff) Differs() bool {
	return len(d.Changes)+len(d.Delays)+len(d.SitemapsAdded)+len(d.SitemapsRemoved) > 0 || d.Preference != SamePreference
}

// Change is what happens to agents that fare alike.
type Change struct {
	Agents        []robots.Agent
	Before, After *robots.Matcher     // of the first agent
	Examples      []robots.Difference // constructed paths, one for each pair of deciding lines
	Blocked       []Row               // known URLs that are newly blocked
	Allowed       []Row               // and newly allowed
}

// PreferenceChange is a file beginning or ceasing to speak on AI training, which
// is a change even where no verdict flips: consent is not silence.
type PreferenceChange uint8

// The changes.
const (
	SamePreference PreferenceChange = iota
	PreferenceStated
	PreferenceWithdrawn
)

func (p PreferenceChange) String() string {
	return [...]string{"", "A preference on AI training is now stated", "A preference on AI training is no longer stated"}[p]
}

// DelayChange is a changed Crawl-delay; 0 stands for none.
type DelayChange struct {
	Agents        []robots.Agent
	Before, After time.Duration
}

// Compare finds what changes for the agents over all possible URLs, and which of
// a view's URLs flip. The view may be nil; its own judge plays no part.
func Compare(ctx context.Context, before, after *robots.File, agents []robots.Agent, known *View) (*Diff, error) {
	d := &Diff{Proven: true}
	const unchanged, mostEffort = -1, 6
	effort := 0.0
	changeOf := map[[2]robots.RuleSet]int{}
	for _, agent := range agents {
		c := Change{Before: before.Compile(agent), After: after.Compile(agent)}
		d.compareDelay(agent, c)
		if was, is := c.Before.Choice == robots.Named, c.After.Choice == robots.Named; agent.Token == robots.AITrainingToken && was != is {
			if d.Preference = PreferenceWithdrawn; is {
				d.Preference = PreferenceStated
			}
		}
		pair := [2]robots.RuleSet{c.Before.RuleSet(), c.After.RuleSet()}
		at, compared := changeOf[pair]
		if !compared && effort > mostEffort {
			at, d.Proven = unchanged, false
		} else if !compared {
			comparison := robots.Compare(c.Before, c.After)
			c.Examples, d.Proven = comparison.Differences, d.Proven && comparison.Proven
			if effort += comparison.Effort; known != nil && !comparison.Same() {
				c.findFlips(ctx, known)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if at = slices.IndexFunc(d.Changes, c.sameEffect); at == unchanged && len(c.Examples)+len(c.Blocked)+len(c.Allowed) > 0 {
				at, d.Changes = len(d.Changes), append(d.Changes, c)
			}
			changeOf[pair] = at
		}
		if at != unchanged {
			d.Changes[at].Agents = append(d.Changes[at].Agents, agent)
		}
	}
	d.SitemapsAdded, d.SitemapsRemoved = sitemapsOnlyIn(after, before), sitemapsOnlyIn(before, after)
	return d, nil
}

func (c *Change) findFlips(ctx context.Context, known *View) {
	flips, _ := known.Select(ctx, func(p *Page) bool {
		return !p.Verdict.Foreign() && c.Before.Match(p.Path).Allowed != c.After.Match(p.Path).Allowed
	})
	for _, row := range flips {
		if chunk, i := known.locate(row); c.After.Match(chunk.path(i)).Allowed {
			c.Allowed = append(c.Allowed, row)
		} else {
			c.Blocked = append(c.Blocked, row)
		}
	}
}

func (c *Change) sameEffect(other Change) bool {
	return slices.Equal(c.Blocked, other.Blocked) && slices.Equal(c.Allowed, other.Allowed) &&
		slices.EqualFunc(c.Examples, other.Examples, func(a, b robots.Difference) bool {
			return a.Path == b.Path && a.Before.Line == b.Before.Line && a.After.Line == b.After.Line
		})
}

func (d *Diff) compareDelay(agent robots.Agent, c Change) {
	before, _ := c.Before.CrawlDelay()
	after, _ := c.After.CrawlDelay()
	if before == after {
		return
	}
	at := slices.IndexFunc(d.Delays, func(c DelayChange) bool { return c.Before == before && c.After == after })
	if at < 0 {
		at, d.Delays = len(d.Delays), append(d.Delays, DelayChange{Before: before, After: after})
	}
	d.Delays[at].Agents = append(d.Delays[at].Agents, agent)
}

func sitemapsOnlyIn(file, other *robots.File) []string {
	var only []string
	seen := map[string]bool{}
	for _, line := range other.Sitemaps {
		seen[line.Value] = true
	}
	for _, line := range file.Sitemaps {
		if !seen[line.Value] {
			only, seen[line.Value] = append(only, fetch.Redact(line.Value)), true
		}
	}
	return only
}

// NameAgents names some agents in a few words, as "Googlebot, bingbot and 40 more".
func NameAgents(agents []robots.Agent, most int) string {
	var names []string
	for _, agent := range agents[:min(len(agents), most)] {
		names = append(names, agent.Token)
	}
	if len(agents) > most {
		return strings.Join(names, ", ") + " and " + text.Number(len(agents)-most) + " more"
	}
	return strings.Join(names, ", ")
}
