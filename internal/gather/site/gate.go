package site

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/secret"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/action"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
	"robotscope/robots"
	"robotscope/sitemap"
)

// Gate decides whether a URL may be requested, so that a crawl only reads. Every request for a page passes it.
type Gate struct {
	site *Site
	// HasCredentials says that the site may take the requests for those of a user.
	HasCredentials bool
	sendsCookie    bool

	isLoggedIn atomic.Bool // a page has offered to log out
	hasStarted atomic.Bool // the source's own URL has had its turn
	named      sync.Map    // by urlKey
}

func newGate(s *Site) *Gate {
	g := &Gate{site: s}
	if !s.Source.IsOnline() {
		return g
	}
	g.HasCredentials = s.Source.User != nil
	for name := range s.Config.Options.Header {
		g.HasCredentials = g.HasCredentials || mayBeCredential(name)
		g.sendsCookie = g.sendsCookie || strings.EqualFold(name, "Cookie")
	}
	return g
}

// mayBeCredential is true for every header but those that are known to name nobody.
func mayBeCredential(header string) bool {
	return !slices.Contains([]string{
		"Accept", "Accept-Charset", "Accept-Encoding", "Accept-Language", "Cache-Control", "Connection", "Dnt", "From",
		"Host", "Origin", "Pragma", "Referer", "User-Agent", "X-Forwarded-Host", "X-Forwarded-Proto",
	}, http.CanonicalHeaderKey(header))
}

// Lead is what leads to a URL.
type Lead uint8

// The leads.
const (
	AnyLead    Lead = iota // a link, a redirect, a list or a log
	ActionLead             // only links whose attributes say that they act
)

// Name records for good that a URL is no link. Only --exclude then keeps it from being requested.
func (g *Gate) Name(url string) { g.named.Store(g.keyOf(url), true) }

// typedKey marks a context with the key of a URL.
type typedKey string

// Typed names a URL that the user typed, but only for the requests that are made with the returned context.
// A check that runs later, or beside them, must not repeat what the URL does.
func (g *Gate) Typed(ctx context.Context, url string) context.Context {
	return context.WithValue(ctx, typedKey(g.keyOf(url)), true)
}

func (g *Gate) isTyped(ctx context.Context, url string) bool {
	return ctx.Value(typedKey(g.keyOf(url))) != nil
}

// EndStart says that the source's URL has had its request. If it acts, it is only a link from now on.
func (g *Gate) EndStart() { g.hasStarted.Store(true) }

// RefusalIn is Refusal for a request that is made with a context.
func (g *Gate) RefusalIn(ctx context.Context, url string, lead Lead) diag.Cause {
	if cause := g.Refusal(url, lead); cause.Kind == diag.Excluded || cause.Exists() && !g.isTyped(ctx, url) {
		return cause
	}
	return diag.Cause{}
}

func (g *Gate) keyOf(url string) string {
	if g.site.Address().IsOwn(url) {
		return urltext.Normal(url)
	}
	return urltext.Origin(url) + urltext.Normal(url)
}

// Refusal says why a URL must not be requested, if it must not. It makes no request.
func (g *Gate) Refusal(url string, lead Lead) diag.Cause {
	if g.site.Excluded.Has(url) {
		return diag.Cause{Kind: diag.Excluded}
	}
	kind := g.risk(url, lead)
	if kind == diag.None || g.site.isReadLocally(url) || g.IsNamed(url) {
		return diag.Cause{}
	}
	return diag.Cause{Kind: kind}
}

// risk judges a URL as a link on a server.
func (g *Gate) risk(url string, lead Lead) diag.Kind {
	switch {
	case lead == ActionLead, action.InQuery(url), strings.Contains(url, secret.Mask):
		return diag.Acts
	case !g.HasCredentials || !g.getsCredentials(url):
		return diag.None
	case g.isLoggedIn.Load():
		return diag.LoggedIn
	case action.OnObject(url),
		g.sendsCookie && (g.pathActs(url) || !action.OnlyTurnsPage(url)):
		return diag.CookieSent
	default:
		return diag.None
	}
}

// pathActs leaves the site's base path aside, which may be any word.
func (g *Gate) pathActs(url string) bool { return action.InPath(g.site.Address().belowBase(url)) }

func (g *Gate) getsCredentials(url string) bool {
	return g.site.Address().IsOwn(url) || urltext.Twins(url, g.site.Source.Server)
}

// IsNamed reports whether a URL is a start or has been named, or an XML sitemap or one of the user's lists has it.
func (g *Gate) IsNamed(url string) bool {
	snapshot := g.site.Snapshot()
	key := g.keyOf(url)
	start := g.site.Source.Test
	isStart := start != "" && key == g.keyOf(start) && (!g.hasStarted.Load() || !action.InQuery(url))
	if _, isNamed := g.named.Load(key); isNamed || isStart || key == g.keyOf(snapshot.Address.Home()) {
		return true
	}
	row, isKnown := snapshot.Find(url)
	if !isKnown {
		return false
	}
	names := func(place store.Place) bool {
		return place == store.InList ||
			place.Evidence() == store.Sitemap && snapshot.Sitemap(int(place)).listsByName()
	}
	// Sitemaps and lists are read first, so only an HTML sitemap can stand before a place that names the URL.
	chunk, _ := snapshot.Locate(row)
	first := chunk.Place()
	return names(first) || first.Evidence() == store.Sitemap && slices.ContainsFunc(snapshot.Places(row), names)
}

// listsByName is false for an HTML sitemap, whose links are only links, and while the format is not known.
func (f *Sitemap) listsByName() bool { return f.Format != sitemap.HTML && f.Format != sitemap.Unknown }

// mayRedirectFile judges where a robots.txt or a sitemap redirects to. Another such file is no link.
func (g *Gate) mayRedirectFile(url string) error {
	path, _ := urltext.CutQuery(url)
	if !g.site.Address().IsOwn(url) || source.HasEnding(path, ".xml", ".gz", ".txt") {
		return nil
	}
	return errorOf(g.Refusal(url, AnyLead))
}

func errorOf(cause diag.Cause) error {
	if cause.Exists() {
		return diag.Error{Cause: cause}
	}
	return nil
}

// Exclusion is the URLs that the user wants left alone. The zero value has none.
type Exclusion struct{ matcher *robots.Matcher }

// NewExclusion takes patterns as robots.txt writes them.
func NewExclusion(patterns []string) (Exclusion, error) {
	if len(patterns) == 0 {
		return Exclusion{}, nil
	}
	rules := []byte("User-agent: *\n")
	for _, pattern := range patterns {
		isPattern := strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "*")
		if !isPattern || strings.ContainsFunc(pattern, func(r rune) bool { return r == '#' || unicode.IsControl(r) }) {
			return Exclusion{}, fmt.Errorf("--exclude takes a pattern as in robots.txt, such as /cart/ or '/*?sort=', "+
				"not %q", urltext.Redact(pattern))
		}
		rules = fmt.Appendf(rules, "Disallow: %s\n", urltext.Normal(pattern))
	}
	return Exclusion{robots.Parse(rules).Compile(robots.NewAgent(fetch.Token))}, nil
}

// Has reports whether a pattern matches a URL or a path, however its letters are escaped.
func (e Exclusion) Has(url string) bool {
	return e.matcher != nil && !e.matcher.Match(urltext.Normal(url)).Allowed
}
