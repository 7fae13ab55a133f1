package robots

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed catalogue.txt
var catalogueText string

// Catalogue lists the known crawlers, Googlebot first.
func Catalogue() []Agent { return slices.Clone(catalogue()) }

func lookUp(token string) (Agent, bool) {
	agents := catalogue()
	for i := range agents {
		if sameLetters(agents[i].Token, token) {
			return agents[i], true
		}
	}
	return Agent{}, false
}

var catalogue = sync.OnceValue(func() []Agent {
	agents := make([]Agent, 0, strings.Count(catalogueText, "\n"))
	var operator, docs string
	for line := range strings.Lines(catalogueText) {
		var cells [8]string
		for i := range cells {
			cells[i], line, _ = strings.Cut(line, "|")
			cells[i] = trimSpace(cells[i])
		}
		if heading, ok := strings.CutPrefix(cells[0], "= "); ok {
			operator, docs = heading, cells[1]
		} else if cells[0] != "" && cells[0][0] != '#' {
			agents = append(agents, catalogueEntry(operator, docs, cells))
		}
	}
	return agents
})

func catalogueEntry(operator, docs string, cells [8]string) Agent {
	fact := func(cell string) Fact { return Fact(slices.Index([]string{"?", "yes", "no", "-"}, cell)) }
	agent := Agent{
		Name: cells[0], Token: cells[0], Known: true, Operator: operator, Docs: docs, Note: cells[7],
		FollowsStar: fact(cells[3]), HonoursDelay: fact(cells[4]), MayIgnore: fact(cells[5]),
		Major: cells[6] == "major", Featured: cells[6] != "",
	}
	agent.SkipsStar = agent.FollowsStar == No
	agent.Control = agent.HonoursDelay == NotApplicable // only what never fetches has no pace
	if cells[2] != "" {
		agent.Fallbacks = []string{cells[2]}
	}
	for agent.Purpose.String() != cells[1] {
		agent.Purpose++
	}
	if operator == "Google" {
		agent.Dialect = Google
	}
	return agent
}
