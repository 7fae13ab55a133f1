package view

import (
	"slices"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/render"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/robots"
)

// This file alone chooses what an agent has of a visit: its HTML, its rendering, or nothing.
// All else reads the visits that it gives.

// seenResult is what was gathered, as the view's agent has it.
func (v *View) seenResult(result crawl.Result) crawl.Result {
	seesScripts := result.Rendered && render.Runs(&v.Judge.Agent)
	isForOthers := func(visit crawl.Visit) bool { return v.isForOthers(v.URL(visit.Row), &visit) }
	hasOthers := result.Probe.Exists() && slices.ContainsFunc(result.Visits, isForOthers)
	if gathered := result.Visits; seesScripts || hasOthers {
		result.Visits = make([]crawl.Visit, len(gathered))
		for i := range gathered {
			result.Visits[i] = *v.Seen(v.URL(gathered[i].Row), &gathered[i])
		}
	}
	result.Home.Visit = *v.Seen(result.Home.URL, new(result.Home.Visit))
	if seesScripts && result.RenderedMadeUp.URL != "" {
		result.MadeUp = result.RenderedMadeUp
	}
	if hasOthers {
		result.MadeUp = crawl.MadeUp{} // it was asked for in the same name
	}
	return result
}

// Seen is a visit to a URL as the view's agent has it. The visit may be nil.
func (v *View) Seen(url string, visit *crawl.Visit) *crawl.Visit {
	if visit == nil {
		return nil
	}
	if visit = visit.AsServed(); !v.isForOthers(url, visit) {
		return v.withScripts(visit)
	}
	return &crawl.Visit{
		Row: visit.Row, Time: visit.Time, AskedAs: visit.AskedAs, Served: visit,
		Outcome: crawl.NotAsked, Fault: diag.Cause{Kind: diag.AnotherName, Text: visit.Asker()},
	}
}

// withScripts chooses between the HTML and the rendering. A rendering that was made under other verdicts, as before a
// draft or for another crawler, leaves the page unknown if they may matter.
func (v *View) withScripts(visit *crawl.Visit) *crawl.Visit {
	agent := &v.Judge.Agent
	if !visit.IsRenderedBy(agent, v.Now) || visit.PastLimit && StopsEarly(agent) {
		return visit
	}
	if changed := visit.Rendering.Outdated(v.allowsLoad); changed != nil && v.mayDependOn(visit, changed) {
		outdated := *visit
		outdated.Served, outdated.Fault = visit, diag.Cause{Kind: diag.NeedsAnother, Text: changed[0].URL}
		return &outdated
	}
	return new(visit.AsRendered())
}

func (v *View) seenInspection(inspection *crawl.Inspection) *crawl.Inspection {
	seen := &crawl.Inspection{URL: inspection.URL, Visit: *v.Seen(inspection.URL, &inspection.Visit)}
	if seen.Visit.IsRendered() {
		seen.Page = inspection.Rendered
	} else if !seen.Visit.IsForOthers() {
		seen.Page = inspection.Page
	}
	return seen
}

// IsUnrendered reports whether the agent would run the page's scripts, and they were not run.
func (p *Page) IsUnrendered() bool {
	visit, agent := p.Visit(), &p.view.Judge.Agent
	if visit == nil || visit.Rendering != nil || !visit.CanBeRendered() || !render.Runs(agent) {
		return false
	}
	return p.Verdict.Allowed() != site.No && !robots.Applying(visit.Directives, *agent, p.view.Now).NoIndex
}

// IsMadeByScripts reports whether the agent has another page than its HTML is, or may have.
func (p *Page) IsMadeByScripts() bool {
	seen := p.Visit()
	if seen == nil || !seen.UsesRendering() {
		return false
	}
	html := seen.Served
	isSameText := seen.Hash == html.Hash && seen.Title == html.Title && seen.Description == html.Description
	isSameWay := seen.Refresh == "" && len(seen.Links) == len(html.Links) && len(seen.Canonicals) == len(html.Canonicals)
	return seen.Fault.Exists() || !isSameText || !isSameWay || p.view.ScriptChanges(seen) != ScriptChanges{}
}

// mayDependOn reports whether some loads are the site's own data, or belong to a page whose scripts
// bring its content or bear on whether it is indexable.
func (v *View) mayDependOn(visit *crawl.Visit, loads []render.Load) bool {
	rendered := &visit.Rendering.Facts
	if slices.ContainsFunc(loads, func(load render.Load) bool { return load.IsData && v.Address.IsOwn(load.URL) }) {
		return true
	}
	return visit.Shell || rendered.Shell || rendered.Refresh != "" || v.ScriptChanges(visit) != ScriptChanges{}
}

// allowsLoad remembers its verdicts, as most pages load the same scripts.
func (v *View) allowsLoad(url string) site.Answer {
	answer, isKnown := v.loads.Load(url)
	if !isKnown {
		answer, _ = v.loads.LoadOrStore(url, v.Judge.Allows(url))
	}
	return answer.(site.Answer)
}

// ScriptChanges is what scripts change of all that a page's HTML tells the agent.
type ScriptChanges struct{ AddsNoIndex, DropsNoIndex, ChangesNoFollow, ChangesCanonical bool }

// ScriptChanges compares a visit's HTML with its rendering. To add a canonical where there was none changes nothing.
func (v *View) ScriptChanges(visit *crawl.Visit) ScriptChanges {
	served, r := visit.AsServed(), visit.Rendering
	if r == nil || r.Fault.Exists() || r.Facts.Refresh != "" {
		return ScriptChanges{}
	}
	was := robots.Applying(served.Directives, v.Judge.Agent, v.Now)
	is := robots.Applying(r.Facts.Directives, v.Judge.Agent, v.Now)
	isSame := func(a, b page.Canonical) bool { return v.Address.SameURL(a.URL, b.URL) }
	return ScriptChanges{
		AddsNoIndex: is.NoIndex && !was.NoIndex, DropsNoIndex: was.NoIndex && !is.NoIndex,
		ChangesNoFollow:  was.NoFollow != is.NoFollow,
		ChangesCanonical: served.Canonicals != nil && !slices.EqualFunc(served.Canonicals, r.Facts.Canonicals, isSame),
	}
}

// BlockedLoad is a script or data that a page asks for, and that the agent may not fetch.
type BlockedLoad struct {
	render.Load
	Ruling site.Ruling
	Loss   Loss
}

// Loss is what a blocked load costs a page.
type Loss uint8

// The losses.
const (
	KeepsContent   Loss = iota
	MayLoseContent      // the page was rendered with it, under other verdicts
	LosesContent        // the page was rendered without it, and stayed empty
)

// BlockedLoads lists what a page asks for in vain when the agent renders it. The visit may be nil.
func (v *View) BlockedLoads(visit *crawl.Visit) (blocked []BlockedLoad) {
	if visit == nil || !visit.UsesRendering() {
		return nil
	}
	for _, load := range visit.Rendering.Loads {
		if (load.Lack == diag.None || load.Lack == diag.NeedsBlocked) && v.allowsLoad(load.URL) == site.No {
			blocked = append(blocked, BlockedLoad{Load: load, Ruling: v.Judge.Rule(load.URL)})
		}
	}
	// Another host's rules mostly block what only counts visitors, so the site's own are blamed first.
	hasOwn := slices.ContainsFunc(blocked, func(b BlockedLoad) bool { return v.Address.IsOwn(b.URL) })
	for i := range blocked {
		switch b := &blocked[i]; {
		case hasOwn && !v.Address.IsOwn(b.URL):
		case visit.IsRendered() && visit.Shell:
			b.Loss = LosesContent
		case visit.Fault.Kind == diag.NeedsAnother && b.Lack == diag.None && visit.Shell:
			b.Loss = MayLoseContent
		}
	}
	return blocked
}

// Dependents lists the rendered pages that asked for a script or data of the site's for which a test holds.
func (v *View) Dependents(test func(url string) bool) (rows []store.Row) {
	if !v.Crawl.Rendered {
		return nil
	}
	holds := map[string]bool{}
	isPicked := func(load render.Load) bool {
		if _, isKnown := holds[load.URL]; !isKnown {
			holds[load.URL] = v.Address.IsOwn(load.URL) && test(load.URL)
		}
		return holds[load.URL]
	}
	for _, row := range v.Visited() {
		if r := v.Visit(row).Rendering; r != nil && slices.ContainsFunc(r.Loads, isPicked) {
			rows = append(rows, row)
		}
	}
	return rows
}

// InputFor is what the view was made of, for another judge.
func (v *View) InputFor(judge *site.Judge) Input {
	return Input{Judge: judge, Snapshot: v.Snapshot, Crawl: v.gathered, Traffic: v.Traffic}
}

// LinkedInHTML is the rows to which another page links before any script runs, also by way of redirects.
func (g *Graph) LinkedInHTML() (linked store.RowSet) {
	for _, from := range g.view.Visited() {
		for _, link := range g.view.Visit(from).AsServed().Links {
			for to, goesOn := g.targets.rowOf(link.To); goesOn && to != from && !linked.Has(to); to, goesOn = g.RedirectOf(to) {
				linked.Add(to)
			}
		}
	}
	return linked
}
