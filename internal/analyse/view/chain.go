package view

import (
	"cmp"
	"net/http"
	"sync"

	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/probe"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

// Chain is all that bears on whether one page is indexable for one agent.
type Chain struct {
	Agent    robots.Agent
	Address  *site.Address
	Ruling   site.Ruling
	Indexing Indexing
	Visit    *crawl.Visit // nil if the page has not been fetched
	Route    Route
	Known    *Page           // nil if the store does not know the page
	Sitemaps []*site.Sitemap // that list it

	// MayBeListed says that no sitemap that was read lists it, but not all of them were.
	MayBeListed bool
	// End is the page where its redirects end, and Canonical the other page that it, or its End, names as canonical.
	// Each is nil if there is none, or it was not fetched.
	End, Canonical *Chain
	// Steps are the pages on the way, End included.
	Steps []*Chain

	BlockedLoads []BlockedLoad
	// Hits are the agent's requests for the page. It is nil without logs.
	Hits *Hits
	// Reply is what a probe got in the agent's name: for this page, or else the gravest. Both are nil without one.
	Probed *probe.Sample
	Reply  *probe.Reply
	// IsRefused says that the visit got what the agent's name does not.
	IsRefused bool

	// The rest is set for an HTML page that was inspected.
	Inspected     bool
	Links         []ChainLink
	Assets        site.Tally
	BlockedAssets []BlockedAsset
	// How many URLs it links to, before and after its scripts.
	ServedLinks, RenderedLinks int
}

// ChainLink is a URL that a page links to, however often.
type ChainLink struct {
	URL    string
	Follow bool // some link to it is followed
	IsOwn  bool
}

// BlockedAsset is a file that a page needs, and that the agent may not fetch.
type BlockedAsset struct {
	page.Asset
	Verdict site.Verdict
}

// ChainOf is ChainAt for a page of a view, by what that view holds.
func ChainOf(p *Page) Chain { return ChainAt(p.view, p.view.Judge, p.URL(), nil) }

func lacksSitemaps(v *View) bool { return !v.Loaded || len(v.Missing()) > 0 }

// Last is the page that a visitor arrives at, as far as that is known.
func (c *Chain) Last() *Chain { return cmp.Or(c.End, c) }

// otherCanonical is the URL that the page asks to have listed in its place, or "".
func (c *Chain) otherCanonical() string {
	if !c.Indexing.Elsewhere || c.Visit.Status != http.StatusOK || c.Visit.Target() != "" {
		return ""
	}
	return c.Indexing.Canonical
}

// Fetched is one page that was fetched whole, and the visits to those that it leads to, by URL.
type Fetched struct {
	*crawl.Inspection
	Further map[string]*crawl.Visit
}

// ChainAt judges any URL for any judge, by what was fetched for it and otherwise by what the view holds.
// Fetched may be nil. It makes no request, and its cost does not grow with the site.
func ChainAt(v *View, judge *site.Judge, url string, fetched *Fetched) Chain {
	v = v.by(judge)
	var c Chain
	var further map[string]*crawl.Visit
	if fetched != nil {
		c, further = Inspected(v, fetched.Inspection), fetched.Further
	} else {
		visit := v.visitTo(url)
		if home := &v.Crawl.Home; visit == nil && home.URL != "" && v.Address.SameURL(home.URL, url) {
			visit = &home.Visit
		}
		c = newChain(v, judge.Rule(url), v.Seen(url, visit))
		// To name every sitemap that lists the page would take longer on a larger site.
		if c.Known, _ = v.Lookup(url); c.Known != nil && c.Known.Sitemap() != nil {
			c.Sitemaps = []*site.Sitemap{c.Known.Sitemap()}
		}
		c.MayBeListed = c.Sitemaps == nil && lacksSitemaps(v)
	}
	c.Follow(v, func(url string) *crawl.Visit { return cmp.Or(further[url], v.visitTo(url)) })
	return c
}

// IndexingBy judges a visit for a judge that may not be the view's.
func IndexingBy(v *View, judge *site.Judge, ruling site.Ruling, visit *crawl.Visit) Indexing {
	v = v.by(judge)
	return IndexingOf(v, ruling, v.Seen(ruling.URL, visit))
}

// by is the view for judging single pages with another judge. Its rows keep their verdicts.
func (v *View) by(judge *site.Judge) *View {
	if judge == v.Judge {
		return v
	}
	other := *v
	other.Judge, other.loads = judge, new(sync.Map)
	return &other
}

// Follow asks for the pages that the redirects lead to, by HTTP and by meta refresh, and then for the page that is
// named as canonical. It asks another site only for what a redirect has asked it for already. Fetch may give nil.
func (c *Chain) Follow(v *View, fetch func(url string) *crawl.Visit) {
	fetched := func(url string) *Chain {
		visit := fetch(url)
		if visit == nil {
			return nil
		}
		return new(newChain(v, v.Judge.Rule(url), v.Seen(url, visit)))
	}
	c.Route = walk(c.Address, c.Ruling.URL, c.Visit, func(url string) *crawl.Visit {
		from := c.Last().Visit
		c.End = nil
		if isRefresh := len(from.Redirects) == 0; isRefresh && !c.Address.IsOwn(url) || !isRefresh && from.FinalStatus == 0 {
			return nil
		}
		if c.End = fetched(url); c.End == nil {
			return nil
		}
		c.Steps = append(c.Steps, c.End)
		return c.End.Visit
	})
	if c.Route.Loops {
		c.End = nil
	} else if canonical := c.Last().otherCanonical(); canonical != "" && c.Address.IsOwn(canonical) {
		c.Canonical = fetched(canonical)
	}
}

// Inspected judges a page that was fetched whole. It makes no request, so another agent can be asked at no cost.
func Inspected(v *View, inspection *crawl.Inspection) Chain {
	servedLinks, renderedLinks := inspection.Page.Links, inspection.Rendered.Links
	inspection = v.seenInspection(inspection)
	c := newChain(v, v.Judge.Rule(inspection.URL), &inspection.Visit)
	if p, ok := v.Lookup(inspection.URL); ok {
		c.Known = p
		for _, position := range v.Listings(p.Row) {
			c.Sitemaps = append(c.Sitemaps, v.Sitemap(position))
		}
	}
	c.MayBeListed = c.Sitemaps == nil && lacksSitemaps(v)
	if inspection.Visit.HTML {
		c.Inspected = true
		c.addLinks(inspection.Page.Links)
		c.ServedLinks, c.RenderedLinks = countTargets(servedLinks), countTargets(renderedLinks)
		c.addAssets(v.Judge, inspection.Page.Assets)
	}
	return c
}

func newChain(v *View, ruling site.Ruling, visit *crawl.Visit) Chain {
	sample, reply := v.Crawl.Probe.At(v.Address.Published(ruling.URL), v.Judge.Agent.Token)
	if reply == nil && v.Address.IsOwn(ruling.URL) {
		sample, reply = v.Crawl.Probe.Worst(v.Judge.Agent.Token)
	}
	return Chain{
		Hits: hitsOn(v, ruling.URL), Probed: sample, Reply: reply, IsRefused: v.Refusal(ruling.URL, visit) != nil,
		Agent: v.Judge.Agent, Address: v.Address, Ruling: ruling, Visit: visit, Route: RouteOf(v, ruling.URL, visit),
		Indexing: indexingOf(v, ruling.URL, ruling.Verdict, visit), BlockedLoads: v.BlockedLoads(visit),
	}
}

func hitsOn(v *View, url string) *Hits {
	if v.Traffic == nil {
		return nil
	}
	if p, isKnown := v.Lookup(url); isKnown {
		return new(p.Hits())
	}
	return new(Hits)
}

func countTargets(links []page.Link) int {
	targets := map[string]bool{}
	for _, link := range links {
		targets[link.URL] = true
	}
	return len(targets)
}

func (c *Chain) addLinks(links []page.Link) {
	position := map[string]int{}
	for _, link := range links {
		at, known := position[link.URL]
		if !known {
			at = len(c.Links)
			position[link.URL] = at
			c.Links = append(c.Links, ChainLink{URL: link.URL, IsOwn: c.Address.IsOwn(link.URL)})
		}
		if !link.NoFollow && !c.Indexing.Policy.NoFollow {
			c.Links[at].Follow = true
		}
	}
}

func (c *Chain) addAssets(judge *site.Judge, assets []page.Asset) {
	for _, asset := range assets {
		verdict := judge.Rule(asset.URL).Verdict
		c.Assets.Add(verdict.Allowed(), 1)
		if verdict.Allowed() == site.No {
			c.BlockedAssets = append(c.BlockedAssets, BlockedAsset{asset, verdict})
		}
	}
}
