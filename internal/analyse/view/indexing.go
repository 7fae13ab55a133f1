package view

import (
	"net/http"
	"slices"

	"robotscope/fetch"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/render"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

// Reason is why a page is, is not or may not be indexable. The first that holds is given.
type Reason uint8

// The reasons.
const (
	Blocked Reason = iota
	NotChecked
	Skipped
	Hidden // by a firewall, or a static host's rule that cannot be judged
	NoAnswer
	Throttled
	Loops
	Redirects
	BadStatus
	NotAPage // a feed, or another file that is no document
	Expired
	NoIndex
	Refreshes
	SoftNotFound
	CanonicalElsewhere
	CutOff
	NotRendered // its scripts failed, or need what could not be had
	Empty       // it has no content for this agent, which runs no scripts or has run them
	Shell       // it has no content until scripts run, and they have not been run
	Refused     // it is indexable for robotscope, but the server refuses the agent's name
	RulesUnknown
	Indexable
	ReasonCount
)

// Answer says whether a page with this reason is indexable.
func (r Reason) Answer() site.Answer {
	switch r {
	case Indexable:
		return site.Yes
	case NotChecked, Skipped, Hidden, NoAnswer, Throttled, CutOff, NotRendered, Shell, Refused, RulesUnknown:
		return site.Unknown
	default:
		return site.No
	}
}

// Indexing says whether a page is indexable for one agent, and why. It is so
// when the page is crawlable, answers 200 with content, has no noindex in force, does not
// refresh to another URL, and names no other URL as canonical.
type Indexing struct {
	Indexable site.Answer
	Reason    Reason
	Verdict   site.Verdict
	Visit     *crawl.Visit // nil if the page has not been fetched
	Policy    robots.Policy
	Canonical string // another URL if the page names one, else its own if it names that
	Elsewhere bool   // Canonical is another URL
	// MayBeOwn says that Canonical could be on the site, whose production origin is not known.
	MayBeOwn bool

	Type         page.Type
	IsShell      bool // it has no content, or none until scripts run, whatever the reason is
	NeedsScripts bool // its HTML is a shell, whatever scripts have made of it
	IsErrorPage  bool // it answers 200 with the site's page for missing URLs, whatever the reason is
}

// FactsFor is what an agent reads of a page. Googlebot stops early in a large one.
func FactsFor(agent *robots.Agent, visit *crawl.Visit) *page.Facts {
	if !visit.PastLimit || !StopsEarly(agent) {
		return &visit.Facts
	}
	return new(visit.WithinLimit())
}

// StopsEarly reports whether an agent reads only page.GooglebotLimit bytes of a page.
func StopsEarly(agent *robots.Agent) bool {
	return agent.Token == "Googlebot" || agent.Operator == "Google" && slices.Contains(agent.Fallbacks, "Googlebot")
}

// IndexingOf judges any page by its ruling and a visit to it.
func IndexingOf(v *View, ruling site.Ruling, visit *crawl.Visit) Indexing {
	return indexingOf(v, ruling.URL, ruling.Verdict, visit)
}

// SaysNoIndex reports whether the agent gets to read a noindex on the page.
func (x *Indexing) SaysNoIndex() site.Answer {
	switch {
	case x.Reason == NoIndex, x.Reason == Expired, x.Reason == NotAPage && x.Policy.NoIndex:
		return site.Yes
	case x.Indexable == site.Unknown, x.Reason == CanonicalElsewhere && x.Visit.Fault.Exists():
		return site.Unknown
	default:
		return site.No
	}
}

// IsShellOfPage reports whether the HTML is an empty shell for a page that the agent reads and keeps.
func (x *Indexing) IsShellOfPage() bool {
	isKept := x.Reason != Blocked && !x.Policy.NoIndex && !x.IsErrorPage
	return x.NeedsScripts && isKept && x.Visit.Status == http.StatusOK && x.Visit.Target() == ""
}

// IsMissing reports whether the site says that there is no such page.
func (x *Indexing) IsMissing() bool { return x.Reason == BadStatus && fetch.IsMissing(x.Visit.Status) }

// RedirectsTo reports whether a page's redirects end at a URL that does not fail.
func RedirectsTo(address *site.Address, visit *crawl.Visit, url string) site.Answer {
	const firstError = 400
	arrives := visit.Target() != "" && !visit.Loops() && address.SameURL(visit.Target(), url)
	switch {
	case arrives:
		return site.AnswerOf(visit.FinalStatus < firstError)
	case visit.Fault.Exists() && !visit.Loops() && (visit.Target() == "" || !visit.Fault.IsOutOfReach()):
		return site.Unknown
	default:
		return site.No
	}
}

func indexingOf(v *View, url string, verdict site.Verdict, visit *crawl.Visit) Indexing {
	x := Indexing{Verdict: verdict, Visit: visit, Type: TypeOf(url, visit)}
	if x.Type == page.WebPage {
		x.IsShell, x.IsErrorPage = isShell(v, visit), isErrorPage(v, url, visit)
		x.NeedsScripts = isShell(v, visit.AsServed())
	}
	refreshes := false
	if visit != nil {
		facts := FactsFor(&v.Judge.Agent, visit)
		x.Policy = robots.Applying(facts.Directives, v.Judge.Agent, v.Now)
		refreshes = facts.Refresh != ""
		for _, canonical := range facts.Canonicals {
			x.Canonical = canonical.URL
			x.Elsewhere = !v.Address.SameURL(canonical.URL, url)
			if x.Elsewhere {
				x.MayBeOwn = v.Address.Open && !v.Address.IsOwn(x.Canonical) && !site.IsPlaceholder(x.Canonical)
				break
			}
		}
	}
	x.Reason = x.decide(&v.Judge.Agent, refreshes)
	if x.Reason == Indexable && v.Refusal(url, visit) != nil {
		x.Reason = Refused
	}
	x.Indexable = x.Reason.Answer()
	return x
}

func (x *Indexing) decide(agent *robots.Agent, refreshes bool) Reason {
	switch visit := x.Visit; {
	case x.Verdict.Allowed() == site.No:
		return Blocked
	case visit == nil, visit.IsForOthers():
		return NotChecked
	case visit.Outcome == crawl.NotAsked:
		return Skipped
	case visit.Outcome == crawl.Hidden:
		return Hidden
	case visit.Outcome == crawl.NoAnswer:
		return NoAnswer
	case visit.Outcome == crawl.Throttled:
		return Throttled
	case visit.Loops():
		return Loops
	case len(visit.Redirects) > 0:
		return Redirects
	case visit.Status != http.StatusOK:
		return BadStatus
	case x.Type == page.FeedFile, x.Type == page.OtherFile && !agent.IndexesMedia:
		return NotAPage
	case x.Policy.NoIndex && x.Policy.Expired && x.Policy.Cause.Value != "":
		return Expired
	case x.Policy.NoIndex:
		return NoIndex
	case refreshes:
		return Refreshes
	case x.IsErrorPage:
		return SoftNotFound
	case x.Elsewhere:
		return CanonicalElsewhere
	case visit.IsScriptFault():
		return NotRendered
	case visit.Fault.Exists():
		return CutOff
	case x.IsShell && (visit.IsRendered() || !render.Runs(agent)):
		return Empty
	case x.IsShell:
		return Shell
	case x.Verdict.Allowed() == site.Unknown:
		return RulesUnknown
	default:
		return Indexable
	}
}
