package policy

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotscope/internal/dev/corpus"
	"robotscope/robots"
)

var (
	names = []string{
		"*", "*", "GPTBot", "CCBot", "Googlebot", "Googlebot-Image", "Applebot", "AdsBot-Google", "bingbot", "msnbot",
		"Yandex", "YandexBot", "alpha",
	}
	otherLines = []string{
		"Disallow: /", "Disallow: /", "Disallow: /a", "Disallow: /*b$", "Disallow:", "Allow: /", "Allow: /a/b", "Allow:",
		"", "", "# note", "Crawl-delay: 1", "Sitemap: https://a.example/s.xml",
	}
	paths = []string{"/", "/a", "/b", "/a/b", "/a/bc", "/a/c", "/c"}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func randomFile(random *rand.Rand) *robots.File {
	var text []string
	for range random.IntN(14) {
		if random.IntN(5) < 2 {
			text = append(text, agentLine(pick(random, names)))
		} else {
			text = append(text, pick(random, otherLines))
		}
	}
	return robots.Parse([]byte(strings.Join(text, pick(random, []string{"\n", "\r\n", "\r"}))))
}

// This judges by single verdicts, so it does not rest on the comparison that Apply uses.
func TestRandomFilesGetWhatWasAskedAndNothingElse(t *testing.T) {
	const rounds = 500
	random := rand.New(rand.NewPCG(1, 2))
	for range rounds {
		before := randomFile(random)
		wish := Wish{Agents: []robots.Agent{robots.NewAgent(pick(random, names[2:]))}, Allow: random.IntN(2) == 0}
		after, err := Apply(t.Context(), before, []Wish{wish})
		if err != nil {
			t.Fatalf("%s, allow %v, in %q: %v", wish.Agents[0].Token, wish.Allow, before, err)
		}
		for _, name := range append([]string{"unnamed", "Googlebot-News", "YandexImages"}, names...) {
			checkVerdicts(t, before, after, robots.NewAgent(name), wish)
		}
		if len(after.Sitemaps) != len(before.Sitemaps) || comments(after) != comments(before) {
			t.Errorf("%q lost lines: %q", before, after)
		}
		checkUnchangedByRepeating(t, after, []Wish{wish})
	}
}

func comments(file *robots.File) int { return strings.Count(file.String(), "#") }

func checkVerdicts(t *testing.T, before, after *robots.File, agent robots.Agent, wish Wish) {
	t.Helper()
	isNamed := slices.ContainsFunc(wish.Agents, func(named robots.Agent) bool { return named.Token == agent.Token })
	starIsLetIn := slices.ContainsFunc(paths, func(path string) bool {
		return star(before, agent.Dialect).Match(path).Allowed
	})
	dialects := robots.Dialects()
	if isNamed {
		dialects = dialectsNaming(agent)
	}
	for _, dialect := range dialects {
		was, is := before.Compile(inDialect(agent, dialect)), after.Compile(inDialect(agent, dialect))
		for _, path := range paths {
			want := was.Match(path).Allowed
			if isNamed {
				want = wish.Allow && (!starIsLetIn || star(before, dialect).Match(path).Allowed)
			}
			if is.Match(path).Allowed != want {
				t.Fatalf("%s, allow %v: %s is judged wrongly at %s in %s\n%q\n%q",
					wish.Agents[0].Token, wish.Allow, agent.Token, path, dialect, before, after)
			}
		}
	}
}

func TestBlockingAITrainingInRealFiles(t *testing.T) {
	wish := Block("ai-training")
	refused := map[error]int{}
	for _, name := range corpus.Names(t, "robots") {
		before := robots.Parse(corpus.Read(t, "robots", name))
		after, err := Apply(t.Context(), before, []Wish{wish})
		if err != nil {
			refused[err]++
			if !isTrueOf(before, err) {
				t.Errorf("%s: %v", name, err)
			}
			t.Logf("%s: %v", name, err)
			continue
		}
		for _, agent := range []string{"GPTBot", "CCBot", "Google-Extended", "Googlebot", "bingbot", "YandexBot", "*"} {
			checkVerdicts(t, before, after, robots.NewAgent(agent), wish)
		}
		checkUnchangedByRepeating(t, after, []Wish{wish})
	}
	t.Logf("refusals by reason: %v", refused)
}

func isTrueOf(file *robots.File, refusal error) bool {
	text := strings.ToLower(file.String())
	switch {
	case errors.Is(refusal, errMarkup):
		return len(file.Groups) == 0 && strings.Contains(text, "</")
	case errors.Is(refusal, errNotUTF8):
		return strings.Contains(text, "\x00")
	case errors.Is(refusal, errTooLarge):
		return len(text) > robots.MaxSize
	default:
		return false
	}
}
