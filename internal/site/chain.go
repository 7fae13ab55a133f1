package site

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"robotscope/internal/page"
	"robotscope/internal/text"
	"robotscope/robots"
)

// Tone is how a fact bears on a page.
type Tone uint8

// The tones.
const (
	Neutral Tone = iota
	Good
	Doubtful
	Bad
)

// Fact is one line of a page's chain of reasons.
type Fact struct {
	Label string // "" continues the fact above
	Text  string
	Tone  Tone
}

// Chain is all that bears on whether one page is indexable for one agent.
type Chain struct {
	Ruling   Ruling
	Visit    *Visit // nil if the page has not been fetched
	Listed   *Page  // nil if the store does not know the page
	Indexing Indexing
	Facts    []Fact
	Links    []Fact // each distinct link, labelled "follow" or "nofollow"
	Sentence string // the conclusion
}

func (c *Chain) add(label string, tone Tone, format string, args ...any) {
	if slices.ContainsFunc(c.Facts, func(f Fact) bool { return f.Label == label }) {
		label = ""
	}
	c.Facts = append(c.Facts, Fact{label, fmt.Sprintf(format, args...), tone})
}

// ToneOf is the tone of an answer to "is it crawlable?" or "is it indexable?".
func ToneOf(a Answer) Tone { return [...]Tone{Unknown: Doubtful, Yes: Good, No: Bad}[a] }

// Chain judges an inspected page. It requests no page, so another agent can be
// asked at no cost, but it may fetch the robots.txt of an asset's origin.
func (j *Judge) Chain(ctx context.Context, inspection *Inspection) Chain {
	c := j.chain(j.Rule(ctx, inspection.URL), inspection.Visit)
	if row, ok := j.Site.Find(inspection.URL); ok {
		snapshot := j.Site.Snapshot()
		p := &Page{judge: j, snapshot: &snapshot}
		p.moveTo(snapshot.locate(row))
		c.addListing(p, snapshot.Listings(row))
	} else {
		c.add("Listed in", Neutral, "no sitemap")
	}
	if inspection.Visit.HTML {
		c.addLinks(j, inspection.Page.Links)
		c.addAssets(ctx, j, inspection.Page.Assets)
	}
	return c
}

// Chain tells what is known of a page already, at a cost that does not grow
// with the site. It names only the first sitemap that lists the page.
func (p *Page) Chain() Chain {
	c := p.judge.chain(p.Ruling(), p.Visit())
	var listings []int
	if p.chunk.sitemap >= 0 {
		listings = []int{p.chunk.sitemap}
	}
	c.addListing(p, listings)
	return c
}

func (j *Judge) chain(ruling Ruling, visit *Visit) Chain {
	c := Chain{Ruling: ruling, Visit: visit, Indexing: j.indexing(ruling.URL, ruling.Verdict, visit)}
	c.Sentence = c.Indexing.sentence(ruling.Verdict, visit)
	c.add("robots.txt", ToneOf(ruling.Verdict.Allowed()), "%s for %s: %s", ruling.Verdict, j.Agent.Token, ruling.Why())
	if visit == nil {
		return c
	}
	c.addStatus(visit)
	if visit.Outcome == Answered && len(visit.Redirects) == 0 {
		c.addDirectives(j.Agent, visit)
		c.addHead(j.Site, visit)
	}
	return c
}

func (c *Chain) addStatus(visit *Visit) {
	for _, hop := range visit.Redirects {
		c.add("Status", Bad, "%s, to %s", StatusText(hop.Status), hop.To)
	}
	switch {
	case visit.Outcome == Throttled:
		c.add("Status", Doubtful, "%s, even after retries", StatusText(visit.Status))
	case visit.FinalStatus == http.StatusOK:
		c.add("Status", Good, "%s", StatusText(visit.FinalStatus))
	case visit.FinalStatus != 0:
		c.add("Status", Bad, "%s", StatusText(visit.FinalStatus))
	}
	if visit.Err != nil {
		c.add("Status", Doubtful, "%v", visit.Err)
	}
	if visit.Refresh != "" {
		c.add("Status", Bad, "refreshes after %d s to %s", visit.RefreshDelay, visit.Refresh)
	}
}

func (c *Chain) addDirectives(agent robots.Agent, visit *Visit) {
	for _, label := range []string{"X-Robots-Tag", "Meta robots"} {
		inHeader, before := label == "X-Robots-Tag", len(c.Facts)
		for _, d := range visit.Directives {
			if (d.Source == robots.FromHeader) != inHeader {
				continue
			}
			tone, remark := Neutral, ""
			if d.Source == robots.FromBodyMeta {
				remark = " (in the body)"
			}
			switch policy := c.Indexing.Policy; {
			case d == policy.Cause:
				tone = Bad
			case !slices.Contains(policy.InForce, d):
				remark += " (not in force for " + agent.Token + ")"
			case d.Name == "nofollow":
				tone = Doubtful
			}
			c.add(label, tone, "%s%s", d, remark)
		}
		if len(c.Facts) == before && (inHeader || visit.HTML) {
			c.add(label, Neutral, "none")
		}
	}
}

func (c *Chain) addHead(s *Site, visit *Visit) {
	for _, canonical := range visit.Canonicals {
		where := ""
		if canonical.FromHeader {
			where = " (Link header)"
		}
		if s.SameURL(canonical.URL, c.Ruling.URL) {
			c.add("Canonical", Good, "this page%s", where)
		} else {
			c.add("Canonical", Bad, "%s%s", canonical.URL, where)
		}
	}
	if visit.Canonicals == nil {
		c.add("Canonical", Neutral, "none")
	}
	for _, alternate := range visit.Alternates {
		c.add("hreflang", Neutral, "%s  %s", alternate.Lang, alternate.URL)
	}
	if visit.Title != "" {
		c.add("Title", Neutral, "%s", visit.Title)
	}
}

func (c *Chain) addListing(p *Page, listings []int) {
	c.Listed = p
	for _, i := range listings {
		c.add("Listed in", Neutral, "%s", p.snapshot.Sitemap(i).URL)
	}
	if listings == nil {
		c.add("Listed in", Neutral, "no sitemap")
	}
	if lastmod := p.LastMod(); lastmod != "" {
		c.add("Last change", Neutral, "%s", lastmod)
	}
	for extra := range p.Extras() {
		c.add("Listed with", Neutral, "%s", strings.Join(strings.Fields(extra.Kind.String()+" "+extra.Label+" "+extra.URL), " "))
	}
	if arrival, ok := p.Arrival(); ok && arrival.Linked {
		c.add("Linked from", Neutral, "%s", p.LinkedFrom())
		if arrival.Depth >= 0 {
			c.add("Depth", Neutral, "%s from the home page", text.Count(arrival.Depth, "click"))
		}
	}
}

func (c *Chain) addLinks(j *Judge, links []page.Link) {
	followed, outside, at := 0, 0, map[string]int{}
	for _, link := range links {
		i, known := at[link.URL]
		if !known {
			i, at[link.URL] = len(c.Links), len(c.Links)
			c.Links = append(c.Links, Fact{"nofollow", link.URL, Doubtful})
			if !j.Site.IsOwn(link.URL) {
				outside++
			}
		}
		if !link.NoFollow && !c.Indexing.Policy.NoFollow && c.Links[i].Tone != Neutral {
			c.Links[i].Label, c.Links[i].Tone = "follow", Neutral
			followed++
		}
	}
	c.add("Links", Neutral, "%s: %s followed, %s not; %s to other sites", text.Number(len(c.Links)),
		text.Number(followed), text.Number(len(c.Links)-followed), text.Number(outside))
}

func (c *Chain) addAssets(ctx context.Context, j *Judge, assets []page.Asset) {
	for _, asset := range assets {
		j.Site.originOf(asset.URL) // so that the robots.txt files are fetched together
	}
	var blocked []Fact
	unknown := ""
	var tally Tally
	for _, asset := range assets {
		verdict := j.Rule(ctx, asset.URL).Verdict
		if tally.add(verdict.Allowed(), 1); verdict.Allowed() == No {
			blocked = append(blocked, Fact{"", fmt.Sprintf("%s %s is blocked (%s)", asset.Kind, asset.URL, verdict.Cause()), Bad})
		}
	}
	if tally.Unknown > 0 {
		unknown = ", " + text.Number(tally.Unknown) + " unknown"
	}
	c.add("Assets", Neutral, "%s: %s blocked%s", text.Number(len(assets)), text.Number(tally.Blocked), unknown)
	c.Facts = append(c.Facts, blocked...)
}
