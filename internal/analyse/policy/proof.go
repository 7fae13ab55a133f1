package policy

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"robotscope/robots"
)

// These files are what a blocked crawler and a free one are compared with.
var (
	closedFile = sync.OnceValue(func() *robots.File {
		return robots.Parse([]byte(agentLine("*") + "\n" + disallowAll.String()))
	})
	openFile = sync.OnceValue(func() *robots.File { return robots.Parse(nil) })
)

// anybody stands for every crawler that nothing names.
var anybody = robots.Agent{Name: "*", Token: "*"}

func star(file *robots.File, dialect robots.Dialect) *robots.Matcher {
	return file.Compile(inDialect(anybody, dialect))
}

func inDialect(agent robots.Agent, dialect robots.Dialect) robots.Agent {
	agent.Dialect = dialect
	return agent
}

// isIgnored reports whether the file is past the limits of the matcher's dialect.
func isIgnored(m *robots.Matcher) bool { return m.Match("/").Reason == robots.TooLarge }

// fault is a crawler that an edit does not treat as it should.
type fault struct {
	goal   *goal           // nil for a crawler that no wish names
	wanted *robots.Matcher // what it should be asked
	got    *robots.Matcher
	path   string // where they differ; "" if the comparison was cut short
}

// proof checks one edit.
type proof struct {
	before, after *robots.File
	// Most crawlers read the same few groups, so each pair is compared once.
	compared map[[2]robots.RuleSet]robots.Comparison
}

func newProof(before, after *robots.File) *proof {
	return &proof{before, after, map[[2]robots.RuleSet]robots.Comparison{}}
}

// faults lists the goals that are missed or, if there is none, the other crawlers that change.
func (p *proof) faults(ctx context.Context, goals []goal) ([]fault, error) {
	var faults []fault
	for i := range goals {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if found, missed := p.checkGoal(&goals[i]); missed {
			faults = append(faults, found)
		}
	}
	if len(faults) > 0 || p.before == p.after {
		return faults, nil
	}
	for _, agent := range p.others(goals) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if found, changed := p.checkOther(agent); changed {
			faults = append(faults, found)
		}
	}
	return faults, nil
}

func (p *proof) checkGoal(g *goal) (fault, bool) {
	model := p.before
	switch g.access {
	case shutOut:
		model = closedFile()
	case open:
		model = openFile()
	case asStar:
	}
	for _, dialect := range g.dialects {
		got := p.after.Compile(inDialect(g.agent, dialect))
		found, differs := p.compare(star(model, dialect), got)
		if g.needsConsent && !differs && got.HasNoPreference(got.Match("/")) {
			found.path, differs = "/", true
		}
		if differs {
			found.goal = g
			return found, true
		}
	}
	return fault{}, false
}

func (p *proof) checkOther(agent robots.Agent) (fault, bool) {
	// Its own dialect comes first, since the fault says which groups it must keep.
	for _, dialect := range slices.Insert(robots.Dialects(), 0, agent.Dialect) {
		agent.Dialect = dialect
		if found, differs := p.compare(p.before.Compile(agent), p.after.Compile(agent)); differs {
			return found, true
		}
	}
	return fault{}, false
}

func (p *proof) compare(wanted, got *robots.Matcher) (fault, bool) {
	pair := [2]robots.RuleSet{wanted.RuleSet(), got.RuleSet()}
	comparison, done := p.compared[pair]
	if !done {
		comparison = robots.Compare(wanted, got)
		p.compared[pair] = comparison
	}
	found := fault{wanted: wanted, got: got}
	if len(comparison.Differences) > 0 {
		found.path = comparison.Differences[0].Path
	}
	return found, !comparison.Same()
}

// others lists everybody whom no wish names: an unnamed crawler, the catalogue, and all that either file names.
func (p *proof) others(goals []goal) []robots.Agent {
	seen := map[string]bool{}
	for _, g := range goals {
		seen[key(g.agent.Token)] = true
	}
	all := slices.Concat([]robots.Agent{anybody}, robots.Catalogue(), p.before.NamedAgents(), p.after.NamedAgents())
	return unseen(all, seen)
}

// refusal says why a fault that no plan mends leaves no edit to offer.
func (p *proof) refusal(f fault) error {
	agent := f.got.Agent
	switch {
	case p.after.Counted() < p.after.Len(), isIgnored(f.got), isIgnored(f.wanted):
		return errTooLarge
	case f.path == "":
		return fmt.Errorf("the rules for %q are too complex to prove that the edit is right", agent.Token)
	case f.goal != nil:
		return fmt.Errorf("no edit was found that works for %q: in the %s dialect its verdict would be wrong for %q",
			agent.Token, agent.Dialect, f.path)
	default:
		return fmt.Errorf("the edit would also affect %q: in the %s dialect its verdict would change for %q",
			agent.Token, agent.Dialect, f.path)
	}
}
