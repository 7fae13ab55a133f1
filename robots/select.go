package robots

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Choice is how an agent came by its groups.
type Choice uint8

// The ways of choosing.
const (
	NoGroup     Choice = iota // nothing names the agent, and there is no * group
	Named                     // by its own token
	ByFallback                // by a parent's token
	ByStar                    // by *
	StarSkipped               // nothing names the agent, and it ignores *
)

// Selection is the part of a file that one agent obeys.
type Selection struct {
	File   *File
	Agent  Agent
	Choice Choice
	Token  string // the token that was found
	Groups []int  // positions in File.Groups, to be merged
}

// Select finds the groups that an agent obeys: those of the first token in its
// chain that has any.
func (f *File) Select(agent Agent) Selection {
	s := Selection{File: f, Agent: agent}
	try := func(token string, choice Choice) bool {
		if s.Groups = f.groupsByName(agent.Dialect)[lowerASCII(token)]; s.Groups != nil {
			s.Token, s.Choice = token, choice
		}
		return s.Groups != nil
	}
	switch {
	case agent.Token != "*" && try(agent.Token, Named):
	case slices.ContainsFunc(agent.Fallbacks, func(token string) bool { return try(token, ByFallback) }):
	case agent.SkipsStar:
		s.Choice = StarSkipped
	default:
		try("*", ByStar)
	}
	return s
}

// namesIn gives the names that a User-agent value answers to; either may be "".
func namesIn(value string, dialect Dialect) [2]string {
	if dialect == Google {
		return [2]string{Token(value, dialect)}
	}
	return [2]string{Token(value, dialect), wholeName(value)}
}

// groupsByName lists the groups for each name in lower case.
func (f *File) groupsByName(dialect Dialect) map[string][]int {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.named[dialect] == nil {
		named := map[string][]int{}
		for i, group := range f.Groups {
			for _, agent := range group.Agents {
				for _, name := range namesIn(lowerASCII(agent.Value), dialect) {
					if groups := named[name]; name != "" && (groups == nil || groups[len(groups)-1] != i) {
						named[name] = append(named[name], i)
					}
				}
			}
		}
		f.named[dialect] = named
	}
	return f.named[dialect]
}

// naming returns the first of the group's lines that names a token, or 0.
func (g *Group) naming(token string, dialect Dialect) int {
	for _, agent := range g.Agents {
		if names := namesIn(agent.Value, dialect); sameLetters(names[0], token) || sameLetters(names[1], token) {
			return agent.Line
		}
	}
	return 0
}

// Token is the name that crawlers read in a User-agent value: "*", a leading
// run of letters, hyphens and underscores, or "". Outside Google digits count
// too, since crawlers such as MJ12bot go by them.
func Token(value string, dialect Dialect) string {
	if strings.HasPrefix(value, "*") && (len(value) == 1 || isSpace(value[1])) {
		return "*"
	}
	for i := range len(value) {
		if c := value[i]; !isLetter(c) && c != '-' && c != '_' && (dialect == Google || !isDigit(c)) {
			return value[:i]
		}
	}
	return value
}

func wholeName(value string) string {
	name, _, _ := strings.Cut(value, "/")
	return trimSpace(name)
}

// NamedAgents lists each agent that the file names, once, in order and without *.
func (f *File) NamedAgents() []Agent {
	var agents []Agent
	seen := map[string]bool{"": true, "*": true}
	for _, group := range f.Groups {
		for _, record := range group.Agents {
			name := wholeName(record.Value)
			if token := Token(name, RFC9309); !isPlainName(name) || token == "*" ||
				token != name && NewAgent(token).Known {
				name = token
			}
			if key := strings.ToLower(name); !seen[key] {
				seen[key] = true
				agents = append(agents, NewAgent(name))
			}
		}
	}
	return agents
}

// isPlainName reports whether a value could be one crawler's whole name.
func isPlainName(name string) bool { return !strings.ContainsAny(name, `*,;:()"'`) }

// Rules lists the merged rules in file order.
func (s Selection) Rules() []Rule {
	var rules []Rule
	for _, i := range s.Groups {
		rules = append(rules, s.File.Groups[i].Rules...)
	}
	return rules
}

// Reads reports whether a line lies in one of the chosen groups.
func (s Selection) Reads(line int) bool {
	group, ok := s.File.GroupAt(line)
	_, chosen := slices.BinarySearch(s.Groups, group)
	return ok && chosen
}

// CrawlDelay is the first readable Crawl-delay below the agent's own
// User-agent line: the crawlers that honour it do not look above that line.
func (s Selection) CrawlDelay() (time.Duration, bool) {
	for _, i := range s.Groups {
		group := &s.File.Groups[i]
		named := group.naming(s.Token, s.Agent.Dialect)
		for _, record := range group.Delays {
			if delay, ok := ParseDelay(record.Value); ok && record.Line > named {
				return delay, true
			}
		}
	}
	return 0, false
}

// ParseDelay reads the seconds of a Crawl-delay value.
func ParseDelay(value string) (time.Duration, bool) {
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(seconds) || seconds < 0 || seconds > math.MaxInt32 {
		return 0, false
	}
	return time.Duration(math.Round(seconds * float64(time.Second))), true
}

// Why says in a sentence or two how the groups were chosen.
func (s Selection) Why() string {
	token := s.Agent.Token
	switch s.File.Availability {
	case Unavailable:
		return "There is no robots.txt, so no group applies."
	case Unreachable:
		return "robots.txt cannot be read, so crawlers stay out."
	case Served:
	}
	switch {
	case s.Choice == Named:
		return fmt.Sprintf("%s is named on %s, and reads no other group.%s", token, s.lines(), s.merged())
	case s.Choice == ByFallback:
		return fmt.Sprintf("%s has no group, so it falls back to %s on %s.%s", token, s.Token, s.lines(), s.merged())
	case s.Choice == ByStar && token == "*":
		return fmt.Sprintf("Crawlers without a group of their own read * on %s.%s", s.lines(), s.merged())
	case s.Choice == ByStar:
		return fmt.Sprintf("%s has no group, so * on %s applies.%s", token, s.lines(), s.merged())
	case s.Choice == StarSkipped && token == AITrainingToken:
		return token + " has no group, and * never speaks for it."
	case s.Choice == StarSkipped:
		return token + " has no group, and it ignores *."
	case token == "*":
		return "There is no * group."
	default:
		return token + " has no group, and there is no * group."
	}
}

func (s Selection) lines() string {
	const most = 4
	var numbers []string
	for _, i := range s.Groups[:min(len(s.Groups), most)] {
		numbers = append(numbers, strconv.Itoa(s.File.Groups[i].naming(s.Token, s.Agent.Dialect)))
	}
	if len(s.Groups) > most {
		numbers = append(numbers, fmt.Sprintf("%d more", len(s.Groups)-most))
	}
	last := len(numbers) - 1
	if last == 0 {
		return "line " + numbers[0]
	}
	return "lines " + strings.Join(numbers[:last], ", ") + " and " + numbers[last]
}

func (s Selection) merged() string {
	if len(s.Groups) == 1 {
		return ""
	}
	return fmt.Sprintf(" Those %d groups are merged.", len(s.Groups))
}

// Splits finds the lines after which a group's author probably thought that it
// had ended, such as a Crawl-delay between two User-agent lines. Above counts
// the agents before the last of them.
func (f *File) Splits(group Group) (splits []int, above int) {
	for i := 1; i < len(group.Agents); i++ {
		for n := group.Agents[i].Line - 1; n > group.Agents[i-1].Line; n-- {
			if kind := f.Line(n).Kind; kind == Sitemap || kind == Extension {
				splits, above = append(splits, n), i
				break
			}
		}
	}
	return splits, above
}

// IsJoinedTo reports whether the agent gets a line only across such a split.
func (s Selection) IsJoinedTo(line int) bool {
	i, ok := s.File.GroupAt(line)
	if !ok {
		return false
	}
	_, above := s.File.Splits(s.File.Groups[i])
	below := Group{Agents: s.File.Groups[i].Agents[above:]}
	return above > 0 && below.naming(s.Token, s.Agent.Dialect) == 0
}
