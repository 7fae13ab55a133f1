package site

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/action"
	"robotscope/internal/gather/page"
	"robotscope/robots"
)

// Variant is how another form of a public site's address answers: with the other scheme, or with or without "www.".
type Variant struct {
	Origin string
	// End is the URL that its home page leads to. Redirects are followed only among the variants.
	End    string
	Status int        // of End; 0 if End is no variant, or gave no answer
	Fault  diag.Cause // why End gave no answer
	// HasOtherRules says that it serves a robots.txt whose rules are not those of the site's.
	HasOtherRules bool
}

// VariantOrigins lists the other forms of the site's address. Only a public site under its own name has any.
func (s *Info) VariantOrigins() (origins []string) {
	address := s.origins.address.Load()
	served, host := address.Served, urltext.Hostname(address.Served)
	_, authority, _ := strings.Cut(served, "://")
	_, notIP := netip.ParseAddr(host)
	isStandIn := address.Public != "" && address.Public != served || s.Config.Options.Header.Get("Host") != ""
	if authority != host || !strings.Contains(host, ".") || notIP == nil || urltext.IsLoopbackHost(host) || isStandIn {
		return nil
	}
	hosts := []string{host}
	if bare := strings.TrimPrefix(host, "www."); isRegistered(bare) {
		hosts = []string{bare, "www." + bare}
	}
	for _, name := range hosts {
		origins = append(origins, "https://"+name, "http://"+name)
	}
	return slices.DeleteFunc(origins, func(origin string) bool { return origin == served })
}

// isRegistered is true for example.com. Nobody types "www." before docs.example.com or example.github.io.
func isRegistered(host string) bool {
	suffix, isOfRegistry := publicsuffix.PublicSuffix(host)
	_, parent, _ := strings.Cut(host, ".")
	return parent == suffix && (isOfRegistry || !strings.Contains(suffix, "."))
}

// variantsDeadline keeps a port that never answers from holding up the audit.
const variantsDeadline = 8 * time.Second

// errLeft ends a request whose redirects leave the variants.
var errLeft = errors.New("no variant")

// variantAsker has a client of its own, which knows no credentials and trusts no host with a private address.
type variantAsker struct {
	site    *Site
	fetcher *fetch.Client
	pace    *fetch.Pacer
	rules   map[string]func() *robots.File // by origin; nil if the variant serves none
}

// AskVariants requests the robots.txt and the home page of each variant.
func (s *Site) AskVariants(ctx context.Context) []Variant {
	origins := s.VariantOrigins()
	if origins == nil || !s.Source.IsOnline() {
		return nil
	}
	rate, deadline := s.Pages.rate(origins[0], 0), variantsDeadline
	if rate > 0 {
		deadline += time.Duration(float64(3*len(origins)) / rate * float64(time.Second))
	}
	ctx, stop := context.WithTimeout(ctx, deadline)
	defer stop()
	client := s.Config.Network.NewClient(fetch.Config{Insecure: s.Config.Options.Insecure})
	a := variantAsker{s, client, fetch.NewPacer(rate), map[string]func() *robots.File{}}
	defer a.fetcher.Close()
	for _, origin := range origins {
		a.rules[origin] = sync.OnceValue(func() *robots.File { return a.readRules(ctx, origin) })
	}
	variants := make([]Variant, len(origins))
	var asking sync.WaitGroup
	for i, origin := range origins {
		asking.Go(func() { variants[i] = a.ask(ctx, origin) })
	}
	asking.Wait()
	return variants
}

func (a *variantAsker) mayFollow(url string) error {
	if a.rules[urltext.Origin(url)] == nil {
		return errLeft
	}
	return nil
}

func (a *variantAsker) readRules(ctx context.Context, origin string) *robots.File {
	response, err := a.fetcher.Get(ctx, fetch.Request{
		URL: origin + "/robots.txt", Accept: fetch.AcceptText, Pace: a.pace,
		May: func(url string) error {
			if robots.Path(url) != "/robots.txt" {
				return errLeft
			}
			return a.mayFollow(url)
		},
	})
	if errors.Is(err, errLeft) && response.URL == a.site.Address().Served+"/robots.txt" {
		return a.site.Served.File
	}
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	var read Robots
	if response.Status != http.StatusOK || read.read(response.Body) != nil || FormOf(read.File) != diag.PlainText {
		return nil
	}
	return read.File
}

func (a *variantAsker) mayRequest(url string) error {
	if err := a.mayFollow(url); err != nil {
		return err
	}
	if rules := a.rules[urltext.Origin(url)](); rules != nil && !a.site.Config.Options.IgnoreRobots {
		if verdict := rules.Compile(robots.NewAgent(fetch.Token)).Match(robots.Path(url)); !verdict.Allowed {
			return errorOf(diag.Cause{Kind: diag.ClosedToUs, Line: verdict.Line})
		}
	}
	if a.site.Excluded.Has(url) {
		return errorOf(diag.Cause{Kind: diag.Excluded})
	}
	if action.InQuery(url) {
		return errorOf(diag.Cause{Kind: diag.Acts})
	}
	return nil
}

func (a *variantAsker) ask(ctx context.Context, origin string) Variant {
	theirs, ours := a.rules[origin](), a.site.Served.File
	v := Variant{Origin: origin}
	v.HasOtherRules = theirs != nil && ours != nil && !slices.Equal(rulesOf(theirs), rulesOf(ours))
	response, err := a.fetcher.Get(ctx, fetch.Request{
		URL: origin + a.site.Address().Base + "/", Accept: fetch.AcceptPage, Limit: page.MaxSize,
		Pace: a.pace, May: a.mayRequest,
	})
	v.End = response.URL
	switch {
	case errors.Is(err, errLeft):
	case errors.Is(err, context.DeadlineExceeded):
		v.Fault = diag.Of(fetch.Failure{Kind: fetch.TooSlow, Host: urltext.Hostname(v.End), After: variantsDeadline})
	case err != nil:
		v.Fault = diag.Of(err)
	default:
		defer response.Body.Close()
		v.Status = response.Status
		read, _ := page.Read(v.End, response.Header, response.Body, page.Directives)
		if read.Refresh != "" && urltext.Origin(read.Refresh) != urltext.Origin(v.End) {
			v.End, v.Status = read.Refresh, 0
		}
	}
	return v
}

// rulesOf lists each rule with the names of its group, whatever the order, the comments and the Sitemap lines are.
func rulesOf(file *robots.File) (rules []string) {
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			for _, agent := range group.Agents {
				if rule.Pattern != "" {
					rules = append(rules, strings.ToLower(agent.Value)+" "+rule.String())
				}
			}
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}
