package traffic

import (
	"hash/maphash"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"robotscope/internal/base/secret"
	"robotscope/robots"
)

// private is a counted URL that holds secrets.
type private struct {
	position uint32
	url      string
	secrets  []secret.Span
	// shown marks the bytes of secrets that a rule spells out. They are public, and the verdict needs them.
	shown []bool
}

// masked writes the URL without its secrets. The tag goes after the first mask.
func (p *private) masked(tag string) string {
	var b strings.Builder
	at := 0
	for _, span := range p.secrets {
		b.WriteString(p.url[at:span.Start])
		for at = span.Start; at < span.End; at++ {
			switch {
			case p.isShown(at):
				b.WriteByte(p.url[at])
			case at == span.Start || p.isShown(at-1):
				b.WriteString(secret.Mask + tag)
				tag = ""
			}
		}
	}
	return b.String() + p.url[at:]
}

func (p *private) isShown(at int) bool { return p.shown != nil && p.shown[at] }

// keepVerdict shows as much of the secrets as the deciding rule needs to match.
func (p *private) keepVerdict(matcher *robots.Matcher) {
	if matcher.Match(p.url) == matcher.Match(p.masked("")) {
		return
	}
	if p.shown == nil {
		p.shown = make([]bool, len(p.url))
	}
	trace := matcher.Explain(p.url, "")
	for _, step := range trace.Steps {
		for at, mark := range step.Marks {
			if step.Wins && mark == '^' && trace.Path == p.url {
				p.shown[at] = true
			}
		}
	}
}

// maskSecrets rewrites the URLs that hold any. URLs that differ stay different, so that no count changes.
func (t *counter) maskSecrets(options Options) {
	found := t.privateURLs(options.IsPublic)
	if len(found) == 0 {
		return
	}
	for _, file := range options.Rules {
		t.keepVerdicts(found, file)
	}
	slices.SortFunc(found, func(a, b *private) int { return strings.Compare(a.url, b.url) })
	uses := map[string]int{}
	for _, p := range found {
		plain := p.masked("")
		url := plain
		for url != p.url && (uses[url] > 0 || t.hasURL(url)) {
			uses[plain] = max(uses[plain], 1) + 1
			url = p.masked(strconv.Itoa(uses[plain]))
		}
		uses[url] = max(uses[url], 1)
		t.urls.replace(p.position, []byte(url))
	}
}

func (t *counter) hasURL(url string) bool {
	_, isKnown := t.urls.find(uint32(maphash.String(hashSeed, url)), []byte(url)).Position()
	return isKnown
}

// privateURLs searches on all cores, and gives them in the order of position.
func (t *counter) privateURLs(isPublic func(path string) bool) []*private {
	parts := make([][]*private, runtime.GOMAXPROCS(0))
	share := t.urls.places.length/uint32(len(parts)) + 1
	var workers sync.WaitGroup
	for i := range uint32(len(parts)) {
		workers.Go(func() {
			for position := i * share; position < min((i+1)*share, t.urls.places.length); position++ {
				text := t.urls.at(position)
				url := unsafe.String(unsafe.SliceData(text), len(text)) // the set never changes its bytes
				if secrets := secret.Find(url); secrets != nil {
					parts[i] = append(parts[i], &private{position: position, url: url, secrets: secrets})
				}
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(slices.Concat(parts...), func(p *private) bool { return isPublic != nil && isPublic(p.url) })
}

// keepVerdicts asks the file about each URL for the crawlers that requested it. The URLs are in the order of position.
func (t *counter) keepVerdicts(found []*private, file *robots.File) {
	matchers := make([]*robots.Matcher, len(t.crawlers))
	for position := range t.rows.length {
		row := t.rows.at(position)
		at, ok := slices.BinarySearchFunc(found, row.URL, func(p *private, url uint32) int {
			return int(p.position) - int(url)
		})
		if !ok {
			continue
		}
		if matchers[row.Crawler] == nil {
			matchers[row.Crawler] = file.Compile(robots.NewAgent(t.crawlers[row.Crawler].name))
		}
		found[at].keepVerdict(matchers[row.Crawler])
	}
}
