package cli

import (
	"fmt"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/settings"
	"robotscope/internal/present/table"
	"robotscope/internal/study"
	"robotscope/robots"
)

// app is one run of the program.
type app struct {
	env Environment

	commands []command
	can      abilities // of the one that runs

	flags    flags
	settings settings.File
	listed   *listed // nil unless this is the run for one site of a list
	config   site.Config
	format   table.Format
	out      destination

	opened   []*study.Study
	baseline *study.Study // nil without --baseline
	noted    []string
	// reading has the notes on how the sources were read, of which so many are printed.
	reading     diag.List
	readingTold int
	gaps        []string
	negative    bool
	progress    progressLine
}

func newApp(env Environment) *app {
	env = env.withDefaults()
	return &app{env: env, config: site.Config{Now: env.Now}, out: destination{Writer: env.Stdout.Writer}}
}

// agents are those of -a, or Googlebot.
func (a *app) agents() []robots.Agent {
	names := a.flags.agents
	if names == nil {
		names = []string{"Googlebot"}
	}
	var agents []robots.Agent
	for _, name := range names {
		agents = append(agents, a.agentsNamed(name)...)
	}
	return agents
}

// agentsOr is the agents of -a, or else others.
func (a *app) agentsOr(others []robots.Agent) []robots.Agent {
	if a.flags.agents == nil {
		return others
	}
	return a.agents()
}

// agentsNamed gives one agent, or all that have a purpose. Open the sources first, as they may name it.
func (a *app) agentsNamed(name string) []robots.Agent {
	if purpose, ok := parsePurpose(name); ok {
		agents := purpose.Agents()
		for i := range agents {
			agents[i] = a.config.Roster.InDialect(agents[i])
		}
		return agents
	}
	agent := a.config.Roster.Agent(name)
	noteUnknownAgent(a, agent)
	if len(agent.Name) != len(agent.Token) {
		a.note(fmt.Sprintf("the token %s is used for %q", agent.Token, agent.Name))
	}
	return []robots.Agent{agent}
}

// parsePurpose also takes a purpose as the reports write it, such as "AI training".
func parsePurpose(name string) (robots.Purpose, bool) {
	return robots.ParsePurpose(strings.ReplaceAll(name, " ", "-"))
}
