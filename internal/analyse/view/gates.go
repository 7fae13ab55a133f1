package view

import (
	"net/http"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
)

// Gate is one of the five questions that a URL passes for a crawler.
type Gate uint8

// The gates, in order.
const (
	RobotsGate  Gate = iota // may the crawler fetch it?
	ServerGate              // does it get an answer?
	PageGate                // do its directives and canonical let it be indexed?
	ScriptsGate             // is the content there?
	LogsGate                // did the crawler come?
	GateCount
)

// Decider is the gate at which a page with this reason stops, or becomes unknown. It is GateCount for Indexable.
func (r Reason) Decider() Gate {
	switch r {
	case Indexable:
		return GateCount
	case Blocked, RulesUnknown:
		return RobotsGate
	case NotAPage, Expired, NoIndex, Refreshes, SoftNotFound, CanonicalElsewhere, CutOff:
		return PageGate
	case NotRendered, Empty, Shell:
		return ScriptsGate
	default:
		return ServerGate
	}
}

// Passes says whether the page passes a gate. It is not reached if an earlier gate decides, or it has no evidence.
func (c *Chain) Passes(gate Gate) (answer site.Answer, isReached bool) {
	switch decider := c.Indexing.Reason.Decider(); {
	case gate == RobotsGate:
		return c.Ruling.Verdict.Allowed(), true
	case gate == LogsGate:
		return site.Yes, c.Hits != nil && c.Hits.Count > 0
	case gate == decider:
		return c.Indexing.Indexable, true
	case gate == ServerGate && gate < decider && c.IsRefused:
		return site.Unknown, true
	case gate == ScriptsGate && c.IsRead() && !c.Visit.IsRendered():
		return site.Unknown, false // no script was run
	default:
		return site.Yes, gate < decider || c.Indexing.Reason == RulesUnknown
	}
}

// IsRead reports whether the URL itself answered with a page.
func (c *Chain) IsRead() bool {
	return c.Visit != nil && c.Visit.Outcome == crawl.Answered && c.Visit.Status == http.StatusOK
}

// LacksFetch reports whether the page, the end of its redirects or its canonical has not been fetched.
func (c *Chain) LacksFetch() bool {
	if c.Visit == nil || c.Indexing.Reason == Skipped {
		return true
	}
	lacksEnd := c.End == nil && c.Visit.Target() != "" && !c.Route.Loops
	return lacksEnd || c.Canonical == nil && c.Last().otherCanonical() != ""
}

// AwaitsRendering reports whether only running the page's scripts, under the present rules, can give the answer.
func (x *Indexing) AwaitsRendering() bool {
	return x.Reason == Shell || x.Reason == NotRendered && x.Visit.Fault.Kind == diag.NeedsAnother
}
