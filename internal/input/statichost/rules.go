package statichost

import (
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
)

// Rules is a file of redirects, read apart from any folder.
type Rules struct {
	redirects redirects
	Problems  []Problem // the lines that say nothing certain
}

var (
	tomlSign   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*\[\[\s*redirects\s*\]\]`) })
	apacheSign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^\s*(?:Redirect(?:Match|Permanent|Temp)?\s+(?:\w+\s+)?["/^(\\]|RewriteRule\s)`)
	})
	nginxSign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:(?:["'/~]|[\w.:-]+/)[^\s;]*[ \t]+["']?(?:/|http)[^\s;]*|` +
			`(?:.*\s)?(?:rewrite|return)\s[^;\n]*);[\s}]*(?:#.*)?$`)
	})
	// A status, a wildcard or a condition is needed. Plain pairs of URLs are a table.
	netlifySign = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:/|http)[^\s,;]*(?:(?:\*|/:\w+/?) +/| +\S+ +(?:\d{3}!|200|404)(?:\s|$)|` +
			` +\w+=:| +\S+ +\d{3} +\w+=)`)
	})
)

// ReadRules reads _redirects, netlify.toml, Apache's directives or nginx's. It gives nil for any other text.
func ReadRules(name, text string) *Rules {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	var found problems
	isApache := apacheSign().MatchString(text)
	lines := linesOf(name, strings.NewReader(text), isApache, &found)
	var read redirects
	switch {
	case tomlSign().MatchString(text):
		read = readNetlifyRedirects(slices.Values(readNetlifyConfig(lines, &found).redirects), &found)
	case isApache:
		read = readApache(slices.Collect(lines), apacheFile{folder: "/", isMap: true, found: &found})
	case nginxSign().MatchString(text):
		read = readNginx(lines, &found)
	case filepath.Base(name) == RedirectsFile, netlifySign().MatchString(text):
		read = readNetlifyRedirects(lines, &found)
	default:
		return nil
	}
	for _, rule := range read.rules {
		if rule.uncertain && (fetch.IsRedirect(rule.status) || rule.status == http.StatusGone) {
			found.add(diag.HostNotModelled, line{file: name, number: rule.line})
		}
	}
	// A reader may have named the line already.
	slices.SortStableFunc(found, func(a, b Problem) int { return a.Line - b.Line })
	found = slices.CompactFunc(found, func(a, b Problem) bool { return a.Line == b.Line })
	return &Rules{redirects: read, Problems: found}
}

// Sources gives, for each rule, the one path that it redirects. It is "" for a rule with a pattern, and for one that
// is no redirect.
func (r *Rules) Sources() []string {
	sources := make([]string, len(r.redirects.rules))
	for i, rule := range r.redirects.rules {
		if fetch.IsRedirect(rule.status) && strings.HasPrefix(rule.source, "/") {
			sources[i] = rule.source
		}
	}
	return sources
}

// Gone stands for the target of a URL that is removed on purpose.
const Gone = "410"

// Target gives where the rules send a URL in the end, or Gone, and the positions of all rules that match the URL.
// The target is "" if no rule redirects the URL for certain.
func (r *Rules) Target(address string) (target string, positions []int) {
	const mostHops = 10
	first, positions := r.next(address)
	target = first
	for range mostHops {
		switch {
		case strings.HasPrefix(target, "/"):
			address = urltext.Origin(address) + target
		case isAbsolute(target) && siteOf(target) == siteOf(address):
			address = target
		default:
			return target, positions
		}
		next, _ := r.next(address)
		if next == "" || next == target {
			return target, positions
		}
		target = next
	}
	return first, positions // a file at the target must be what ends this
}

// siteOf is alike for the origins that one file of rules usually serves.
func siteOf(address string) string {
	_, host, _ := strings.Cut(urltext.Origin(address), "://")
	return strings.TrimPrefix(host, "www.")
}

func (r *Rules) next(address string) (target string, positions []int) {
	path, query := urltext.CutQuery(urltext.Normal(address))
	decoded, _ := url.PathUnescape(path)
	v := visit{origin: urltext.Origin(address), path: path, query: query, decoded: decoded}
	for rule := range r.redirects.matching(v) {
		switch {
		case positions != nil, rule.unsure:
		case fetch.IsRedirect(rule.status):
			target = rule.target
		case rule.status == http.StatusGone && (rule.force || rule.source != ""): // a pattern may leave files alone
			target = Gone
		}
		positions = append(positions, rule.position)
	}
	return target, positions
}
