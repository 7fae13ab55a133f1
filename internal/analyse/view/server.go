package view

import (
	"slices"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/probe"
	"robotscope/internal/gather/site"
)

// Refusal is the evidence that the server refuses the view's crawler a page. It is nil if there is none, or if
// the visit shows what that crawler gets.
func (v *View) Refusal(url string, visit *crawl.Visit) *probe.Reply {
	result, token := &v.Crawl.Probe, v.Judge.Agent.Token
	if !result.Exists() || visit == nil || strings.EqualFold(visit.AskedAs, token) || !v.Address.IsOwn(url) {
		return nil
	}
	_, reply := result.At(v.Address.Published(url), token)
	if reply == nil && result.RefusesAll(token) {
		_, reply = result.Worst(token)
	}
	if reply == nil || reply.Outcome != probe.Refuses {
		return nil
	}
	return reply
}

// ProbeNotes says how the server treats the name of the view's crawler, for an answer that has no audit.
func ProbeNotes(v *View) diag.List {
	switch sample, reply := v.Crawl.Probe.Worst(v.Judge.Agent.Token); {
	case reply == nil:
	case reply.Outcome == probe.Refuses:
		return diag.List{{Code: diag.NameRefused, Subject: reply.Agent, Other: sample.URL, Cause: reply.Answer.Failure()}}
	case reply.Outcome == probe.Differs:
		return diag.List{{Code: diag.NameDiffers, Subject: reply.Agent, Other: sample.URL}}
	}
	return nil
}

// isForOthers reports whether a probe has shown that the view's crawler may get another answer than a visit did.
// That a crawler is refused is a matter for Refusal.
func (v *View) isForOthers(url string, visit *crawl.Visit) bool {
	result, token, name := &v.gathered.Probe, v.Judge.Agent.Token, visit.AskedAs
	switch {
	case !result.Exists() || visit.Outcome == crawl.NotAsked || strings.EqualFold(name, token):
		return false
	case name == "": // no crawler's name is sent to other sites, nor for pages that are closed to it
		return result.Got(token, probe.Differs) && v.Address.IsOwn(url) && v.Judge.Allows(url) != site.No
	default:
		return result.Got(token, probe.Differs) || v.TreatsApart(name)
	}
}

// TreatsApart reports whether a probe has shown that the server gives a name other pages than it gives robotscope.
func (v *View) TreatsApart(name string) bool {
	return v.gathered.Probe.Got(name, probe.Differs) || v.gathered.Probe.Got(name, probe.Refuses)
}

// aboutNames counts the pages by the name that they were fetched in. It is a gap if
// the server does not treat that name as it treats the view's crawler.
func aboutNames(v *View) (all diag.List) {
	if !v.Crawl.Probe.Exists() {
		return nil
	}
	token := v.Judge.Agent.Token
	for p := range v.PagesAt(v.Visited()) {
		switch visit := p.Visit(); {
		case visit.IsForOthers():
			all.Count(diag.Diagnostic{Code: diag.AskedAsAnother, Subject: visit.Asker(), Other: token})
		case p.Indexing().Reason == Refused:
			all.Count(diag.Diagnostic{Code: diag.PagesRefused, Subject: p.URL(), Other: token})
		case visit.AskedAs != "":
			all.Count(diag.Diagnostic{Code: diag.AskedInName, Subject: visit.AskedAs})
		}
	}
	return slices.Concat(v.Crawl.Probe.Gaps(), all)
}
