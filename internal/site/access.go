package site

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"robotscope/robots"
)

// Admission is who is let in, among the crawlers that share a purpose.
type Admission struct {
	Purpose robots.Purpose
	Agents  [3][]robots.Agent // by robots.Access
}

// Admissions sorts the catalogue by purpose, and by how much a file lets each
// crawler fetch. The AI-training token is left out where it has no preference.
func (o Options) Admissions(file *robots.File) []Admission {
	var all []Admission
	agents := robots.Catalogue()
	slices.SortStableFunc(agents, func(a, b robots.Agent) int { return fame(b) - fame(a) })
	for _, purpose := range robots.Purposes() {
		admission := Admission{Purpose: purpose}
		for _, agent := range agents {
			if agent.Purpose != purpose {
				continue
			}
			if m := file.Compile(o.InDialect(agent)); m.Match("/").Reason != robots.NoPreference {
				admission.Agents[m.Access()] = append(admission.Agents[m.Access()], m.Agent)
			}
		}
		if admission.Len() > 0 {
			all = append(all, admission)
		}
	}
	return all
}

// fame puts the names that people know first, where only a few are shown.
func fame(agent robots.Agent) int {
	return 2 - slices.Index([]bool{agent.Major, agent.Featured, true}, true)
}

// Len is the number of crawlers.
func (a Admission) Len() int {
	return len(a.Agents[robots.AccessAll]) + len(a.Agents[robots.AccessPart]) + len(a.Agents[robots.AccessNone])
}

// Agents lists *, the catalogue, and every other agent that the files name, each once.
func (o Options) Agents(files ...*robots.File) []robots.Agent {
	agents := append([]robots.Agent{robots.NewAgent("*")}, robots.Catalogue()...)
	seen := map[string]bool{}
	for _, file := range files {
		if file == nil {
			continue
		}
		for _, agent := range file.NamedAgents() {
			if key := strings.ToLower(agent.Token); !agent.Known && !seen[key] {
				agents, seen[key] = append(agents, agent), true
			}
		}
	}
	for i := range agents {
		agents[i] = o.InDialect(agents[i])
	}
	return agents
}

// CheckAgent refuses a name that is really a list, or has stray punctuation. As
// any name can be an agent, it would otherwise be judged as an unknown crawler.
func CheckAgent(name string) error {
	agent := robots.NewAgent(name)
	isKnown := func(word string) bool { return robots.NewAgent(word).Known }
	switch {
	case agent.Token == "":
		return errors.New("an agent needs a name")
	case !agent.Known && (strings.ContainsAny(agent.Token, ",;:|") || slices.ContainsFunc(strings.Fields(agent.Token), isKnown)):
		return fmt.Errorf("%q is not one agent's name; give each agent on its own", agent.Name)
	default:
		return nil
	}
}
