package site

import (
	"fmt"
	"net/http"
	"time"

	"robotscope/fetch"
	"robotscope/robots"
)

// Indexing says whether a page is indexable for one agent, and why. It is so
// when the page is crawlable, answers 200, has no noindex in force and names no
// other URL as canonical.
type Indexing struct {
	Indexable Answer
	Label     string // a word or two for a list, such as "noindex" or "404"
	Reason    string // a clause; "" if the page is indexable
	Policy    robots.Policy
	Canonical string // another URL if the page names one, else its own if it names that
	Elsewhere bool   // Canonical is another URL
}

// Indexing judges the page by its verdict and its visit, if it had one.
func (p *Page) Indexing() Indexing { return p.judge.indexing(p.URL(), p.Verdict, p.Visit()) }

// SameURL reports whether two URLs mean one page of this site or another.
func (s *Site) SameURL(a, b string) bool {
	return a == b || robots.Path(a) == robots.Path(b) && (fetch.Origin(a) == fetch.Origin(b) || s.IsOwn(a) && s.IsOwn(b))
}

func (j *Judge) indexing(url string, verdict Verdict, visit *Visit) Indexing {
	var x Indexing
	if visit != nil {
		x.Policy = robots.Applying(visit.Directives, j.Agent, time.Now())
		for _, canonical := range visit.Canonicals {
			if !x.Elsewhere {
				x.Canonical, x.Elsewhere = canonical.URL, !j.Site.SameURL(canonical.URL, url)
			}
		}
	}
	x.Indexable, x.Label, x.Reason = x.decide(verdict, visit)
	if x.Elsewhere && x.Label == "canonical" && j.Site.MayLearnOrigin() && !j.Site.IsOwn(x.Canonical) {
		x.Reason += " (if that is this site, pass --origin)"
	}
	return x
}

func (x *Indexing) decide(verdict Verdict, visit *Visit) (indexable Answer, label, reason string) {
	switch {
	case verdict.Allowed() == No:
		return No, "blocked", fmt.Sprintf("robots.txt blocks it (%s)", verdict.Cause())
	case visit == nil:
		return Unknown, "", "it has not been checked"
	case visit.Outcome == NotAsked:
		return Unknown, "skipped", fmt.Sprintf("it was skipped: %v", visit.Err)
	case visit.Outcome == NoAnswer:
		return Unknown, "no answer", fmt.Sprintf("it did not answer: %v", visit.Err)
	case visit.Outcome == Throttled:
		return Unknown, "throttled", fmt.Sprintf("the server kept answering %s", StatusText(visit.Status))
	case visit.Loops():
		return No, "loop", "its redirects never end"
	case len(visit.Redirects) > 0:
		return No, "redirect", "it redirects to " + visit.Target()
	case visit.Status != http.StatusOK:
		return No, fmt.Sprint(visit.Status), "it answers " + StatusText(visit.Status)
	case x.Policy.Expired && x.Policy.Cause.Value != "":
		return No, "expired", fmt.Sprintf("%s says it is unavailable after %s", speaker(x.Policy.Cause), x.Policy.Cause.Value)
	case x.Policy.NoIndex:
		return No, "noindex", speaker(x.Policy.Cause) + " says noindex"
	case visit.Refresh != "" && visit.RefreshDelay == 0:
		return No, "redirect", "it redirects by meta refresh to " + visit.Refresh
	case x.Elsewhere:
		return No, "canonical", "it names " + x.Canonical + " as canonical"
	case visit.Err != nil:
		return Unknown, "cut off", fmt.Sprintf("it was not read to its end: %v", visit.Err)
	case verdict.Allowed() == Unknown:
		return Unknown, "unknown", "its robots.txt cannot be had"
	default:
		return Yes, "indexable", ""
	}
}

func speaker(d robots.Directive) string {
	if d.Source == robots.FromHeader {
		return "the header"
	}
	return "a meta tag"
}

func (x *Indexing) sentence(verdict Verdict, visit *Visit) string {
	if verdict.Allowed() == No {
		sentence := "Not crawlable, so not indexable: " + x.Reason + "."
		if x.Policy.NoIndex {
			return sentence + " Its noindex is never seen, so the bare URL may still be listed."
		}
		return sentence
	}
	sentence := "Crawlable"
	if verdict.Allowed() == Unknown {
		sentence = "Perhaps crawlable"
	}
	switch x.Indexable {
	case Yes:
		sentence += " and indexable."
	case No:
		sentence += ", not indexable: " + x.Reason + "."
	case Unknown:
		return sentence + ", but it is not known whether indexable: " + x.Reason + "."
	}
	switch {
	case visit.Status != http.StatusOK || !visit.HTML:
		return sentence
	case x.Policy.NoFollow:
		return sentence + " Its links are not followed."
	default:
		return sentence + " Its links are followed."
	}
}
