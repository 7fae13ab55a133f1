// Package compare says what changed between two versions of a robots.txt, or of a site.
package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/store"
	"robotscope/internal/gather/traffic"
	"robotscope/robots"
)

// Diff is what changes, and for whom, from one robots.txt to another.
type Diff struct {
	Changes         []Change
	Settings        []SettingChange
	Preference      PreferenceChange
	SitemapsAdded   []string
	SitemapsRemoved []string
	Proven          bool // false if there may be further changes
	// Only is the agents that were compared, if the user chose some. Rules leaves it to its caller.
	Only []robots.Agent
	// ServerFailed says that a robots.txt answers with a server error, so that only its verdicts are known.
	ServerFailed bool
	// Effects is what the changes mean for each crawler's requests, if the view has logs.
	Effects []traffic.Effect
}

// Same reports whether the two files are proven to behave alike.
func (d *Diff) Same() bool { return d.Proven && !d.ServerFailed && !d.Differs() }

// Differs reports whether any difference was found.
func (d *Diff) Differs() bool {
	found := len(d.Changes) + len(d.Settings) + len(d.SitemapsAdded) + len(d.SitemapsRemoved)
	return found > 0 || d.Preference != SamePreference
}

// Change is what happens to agents that fare alike.
type Change struct {
	Agents        []robots.Agent
	Before, After *robots.Matcher     // of the first agent
	Examples      []robots.Difference // constructed paths, one for each pair of deciding lines
	Blocked       []store.Row         // known URLs that are newly blocked
	Allowed       []store.Row         // and newly allowed
	Earned        Earnings            // of Blocked, if a URL list has clicks
	Dependents    Dependents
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

// SettingChange is a change in the lines of a key that flips no verdict, such as Crawl-delay.
type SettingChange struct {
	Agents        []robots.Agent
	Key           string
	Before, After string // "" stands for none
}

// CrawlDelay is the Key of a changed delay, whose values are seconds.
const CrawlDelay = "Crawl-delay"

// mostEffort bounds the work on one pair of files, in units of robots.Comparison.Effort.
const mostEffort = 6

// unchanged stands in place of a position in Diff.Changes.
const unchanged = -1

// differ builds a Diff, one agent at a time.
type differ struct {
	Diff
	known     *view.View
	flips     flipFinder
	effort    float64
	byRules   map[[2]robots.RuleSet]int // the position of the change for a pair of rule sets
	byEffect  map[effectKey][]int
	bySetting map[[3]string]int
}

// effectKey is the same for changes with the same effect, and seldom for others.
type effectKey struct {
	first                      robots.Difference
	examples, blocked, allowed int
}

// Rules finds what changes for the agents over all possible URLs, and which of
// a view's URLs flip. The view may be nil; its own judge plays no part.
func Rules(ctx context.Context, before, after *robots.File, agents []robots.Agent, known *view.View) (*Diff, error) {
	d := &differ{
		Diff: Diff{Proven: true}, known: known, flips: flipFinder{known: known},
		byRules: map[[2]robots.RuleSet]int{}, byEffect: map[effectKey][]int{}, bySetting: map[[3]string]int{},
	}
	d.ServerFailed = before.Availability == robots.Unreachable || after.Availability == robots.Unreachable
	for _, agent := range agents {
		c := Change{Before: before.Compile(agent), After: after.Compile(agent)}
		if !d.ServerFailed {
			d.compareSettings(agent, c)
		}
		pair := [2]robots.RuleSet{c.Before.RuleSet(), c.After.RuleSet()}
		at, compared := d.byRules[pair]
		if !compared {
			at = d.compareRules(ctx, c)
			d.byRules[pair] = at
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if at != unchanged {
			d.Changes[at].Agents = append(d.Changes[at].Agents, agent)
		}
	}
	if !d.ServerFailed {
		d.SitemapsAdded = sitemapsOnlyIn(after, before)
		d.SitemapsRemoved = sitemapsOnlyIn(before, after)
	}
	if known != nil && known.Traffic != nil && d.Changes != nil {
		d.Effects = known.Traffic.Effects(before, after, view.ChoiceOf(agents...))
	}
	d.addDependents(known)
	found := d.Diff // a copy, so that the sorted paths can be freed
	return &found, nil
}

func (d *differ) compareSettings(agent robots.Agent, c Change) {
	d.compareSetting(agent, CrawlDelay, delayOf(c.Before), delayOf(c.After))
	before, after := c.Before.PreferenceReader(), c.After.PreferenceReader()
	for _, scheme := range []robots.Scheme{robots.ContentSignal, robots.ContentUsage} {
		d.compareSetting(agent, scheme.String(), before.Lines(scheme), after.Lines(scheme))
	}
	if agent.Dialect == robots.Yandex {
		d.compareSetting(agent, "Clean-param", cleanParamsOf(c.Before.File), cleanParamsOf(c.After.File))
	}
	if agent.Token == robots.AITrainingToken {
		d.Preference = preferenceChange(c)
	}
}

func preferenceChange(c Change) PreferenceChange {
	was, is := c.Before.Choice == robots.Named, c.After.Choice == robots.Named
	switch {
	case was == is:
		return SamePreference
	case is:
		return PreferenceStated
	default:
		return PreferenceWithdrawn
	}
}

// compareRules returns the position of the change, or unchanged.
func (d *differ) compareRules(ctx context.Context, c Change) int {
	if d.effort > mostEffort {
		d.Proven = false
		return unchanged
	}
	comparison := robots.Compare(c.Before, c.After)
	c.Examples = comparison.Differences
	d.Proven = d.Proven && comparison.Proven
	d.effort += comparison.Effort
	if d.known != nil && !comparison.Same() {
		d.effort += d.flips.find(ctx, &c, comparison.Proven)
		c.Earned = earningsOf(d.known, c.Blocked)
	}
	key := effectKey{examples: len(c.Examples), blocked: len(c.Blocked), allowed: len(c.Allowed)}
	if key == (effectKey{}) {
		return unchanged
	}
	if len(c.Examples) > 0 {
		first := c.Examples[0]
		key.first.Path = first.Path
		key.first.Before.Line = first.Before.Line
		key.first.After.Line = first.After.Line
	}
	for _, at := range d.byEffect[key] {
		if c.sameEffect(d.Changes[at]) {
			return at
		}
	}
	d.byEffect[key] = append(d.byEffect[key], len(d.Changes))
	d.Changes = append(d.Changes, c)
	return len(d.Changes) - 1
}

func (c *Change) sameEffect(other Change) bool {
	return slices.Equal(c.Blocked, other.Blocked) && slices.Equal(c.Allowed, other.Allowed) &&
		slices.EqualFunc(c.Examples, other.Examples, func(a, b robots.Difference) bool {
			return a.Path == b.Path && a.Before.Line == b.Before.Line && a.After.Line == b.After.Line
		})
}

func (d *differ) compareSetting(agent robots.Agent, key string, before, after []string) {
	if slices.Equal(before, after) {
		return
	}
	change := SettingChange{Key: key, Before: strings.Join(before, "; "), After: strings.Join(after, "; ")}
	id := [3]string{key, change.Before, change.After}
	at, known := d.bySetting[id]
	if !known {
		at = len(d.Settings)
		d.bySetting[id] = at
		d.Settings = append(d.Settings, change)
	}
	d.Settings[at].Agents = append(d.Settings[at].Agents, agent)
}

func delayOf(m *robots.Matcher) []string {
	if delay, _ := m.CrawlDelay(); delay > 0 {
		return []string{fmt.Sprint(delay.Seconds())}
	}
	return nil
}

// cleanParamsOf has a value for each name, since it does not matter how the names are divided among lines.
func cleanParamsOf(file *robots.File) (values []string) {
	for _, param := range file.CleanParams() {
		for _, name := range param.Names {
			values = append(values, strings.TrimSpace(name+" "+param.Path))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func sitemapsOnlyIn(file, other *robots.File) (only []string) {
	seen := map[string]bool{}
	for _, line := range other.Sitemaps {
		seen[line.Value] = true
	}
	for _, line := range file.Sitemaps {
		if !seen[line.Value] {
			seen[line.Value] = true
			only = append(only, urltext.Redact(line.Value))
		}
	}
	return only
}
