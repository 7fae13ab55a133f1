package cli

import (
	"cmp"
	"context"
	"fmt"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/source"
	"robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/report"
	"robotscope/internal/present/table"
	"robotscope/internal/present/term"
	"robotscope/internal/study"
)

// testExpectations checks each expectation for each of its agents. A page is fetched once for all of them.
func testExpectations(
	ctx context.Context, a *app, s *study.Study, expectations []source.Expectation, out *trialWriter,
) error {
	views := map[string][]*view.View{}
	pages := map[string]*crawl.Inspection{}
	// The pages come first, as a view must know the site's answer for a missing one.
	for _, e := range expectations {
		if e.Kind.NeedsPage() && pages[e.Target] == nil && ctx.Err() == nil {
			pages[e.Target] = s.InspectTyped(ctx, e.Target)
		}
		if e.Kind == source.ExpectIndexable && ctx.Err() == nil {
			s.InspectMissing(ctx, pages[e.Target], a.agents()[0])
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, e := range expectations {
		name := cmp.Or(e.Agent, "Googlebot")
		if views[name] == nil {
			for _, agent := range a.agentsNamed(name) {
				v, err := s.View(ctx, s.Judge(agent), nil)
				if err != nil {
					return err
				}
				views[name] = append(views[name], v)
			}
		}
		for _, v := range views[name] {
			t := expectedTrial(v, s.Rule(ctx, v.Judge, e.Target), e, pages[e.Target])
			if err := ctx.Err(); err != nil {
				return err
			}
			out.add(t)
			switch {
			case t.met == site.No:
				if err := tellMissed(a, e, t); err != nil {
					return err
				}
			case t.met == site.Unknown && e.Kind.NeedsPage():
				gap := diag.Diagnostic{Code: diag.PagesAreShells, Count: 1, Subject: e.Target}
				seen := v.Seen(t.ruling.URL, &pages[e.Target].Visit)
				if gap.Cause = cmp.Or(seen.Fault, t.ruling.Robots.Fault); gap.Cause.Exists() {
					gap.Code = diag.PagesUnknown
				}
				a.tell(gap)
			}
		}
	}
	return nil
}

func expectedTrial(v *view.View, ruling site.Ruling, e source.Expectation, fetched *crawl.Inspection) trial {
	t := verdictTrial(&v.Judge.Agent, ruling)
	if !e.Kind.NeedsPage() {
		t.expected = explain.VerdictWord(e.Kind == source.ExpectAllowed)
		if e.Kind == source.ExpectBlocked && t.met != site.Unknown {
			t.met = site.AnswerOf(t.met == site.No)
		}
		return t
	}
	visit := v.Seen(ruling.URL, &fetched.Visit)
	x := view.IndexingOf(v, t.ruling, visit)
	t.found = cmp.Or(words.Reason(x), "it is indexable")
	switch e.Kind {
	case source.ExpectIndexable:
		t.expected = "indexable"
		t.met = x.Indexable
	case source.ExpectNoindex:
		t.expected = "noindex"
		t.met = x.SaysNoIndex()
	default:
		t.expected = "redirect"
		t.met = view.RedirectsTo(v.Address, visit, e.To)
		t.found = whereItLeads(visit)
	}
	return t
}

func whereItLeads(visit *crawl.Visit) string {
	switch {
	case visit.Loops():
		return "its redirects never end"
	case visit.Target() == "" && visit.Outcome == crawl.Answered:
		return "it answers " + words.Status(visit.Status)
	case visit.Target() == "":
		return words.BareCause(visit.Fault)
	case visit.FinalStatus >= 400:
		return fmt.Sprintf("it redirects to %s, which answers %s", visit.Target(), words.Status(visit.FinalStatus))
	default:
		return "it redirects to " + visit.Target()
	}
}

func tellMissed(a *app, e source.Expectation, t trial) error {
	message := missedExpectation(e, t)
	if a.format != table.GitHub {
		a.say(fmt.Sprintf("%s:%d:", e.File, e.Line), message)
		return nil
	}
	missed := document.Annotation{
		Tone: term.Bad, Title: "An expectation is missed", Message: []string{message},
		File: report.InRepository(a.repository(), e.File), Line: e.Line,
	}
	if a.listed != nil {
		missed.Title = a.listed.Name + ": " + missed.Title
	}
	return missed.WriteGitHub(a.result())
}

func missedExpectation(e source.Expectation, t trial) string {
	start := "expected " + e.Target + " to"
	switch e.Kind {
	case source.ExpectRedirect:
		return fmt.Sprintf("%s redirect to %s, but %s", start, e.To, t.found)
	case source.ExpectIndexable, source.ExpectNoindex:
		return fmt.Sprintf("%s be %s for %s, but %s", start, t.expected, t.agent.Token, t.found)
	default:
		return fmt.Sprintf("%s be %s for %s, but it is %s: %s", start, t.expected, t.agent.Token, t.ruling.Verdict, t.why())
	}
}
