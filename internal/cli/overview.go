package cli

import (
	"context"
	"strings"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/report"
	"robotscope/internal/present/table"
)

// printOverview prints what the explorer's first tab shows.
func printOverview(ctx context.Context, a *app, name string) error {
	s, err := a.openAndLoad(ctx, name)
	if err != nil {
		return err
	}
	q := a.question()
	q.Audit, q.HasFolders = a.auditChoice(), true
	answer, err := a.ask(ctx, s, q)
	if err != nil {
		return err
	}
	v, result := answer.View, answer.Findings.Report
	listing, err := view.List(ctx, v, view.Filter{}, view.AsListed)
	if err != nil {
		return err
	}
	a.tell(s.Robots.Gaps()...)
	var all []overviewRow
	add := func(topic, item, value string) { all = append(all, overviewRow{topic, item, value}) }
	add("site", s.Source.Name, "as "+v.Judge.Agent.Token)
	add("robots.txt", s.Robots.URL, words.Robots(s.Robots))
	if s.Source.Test != "" {
		ruling := s.Rule(ctx, v.Judge, s.Source.Test)
		add("test", ruling.URL, ruling.Verdict.String()+": "+words.Why(ruling))
	}
	if v.Len == 0 {
		add("pages", "none", words.Diagnostic(v.WhyEmpty()))
	} else {
		add("pages", text.Count(v.Len, "URL")+" in "+text.Count(v.Sitemaps(), "sitemap"), explain.Totals(v.Tally))
		for _, step := range explain.FunnelOf(v).Steps {
			add("funnel", step.Stage.String(), strings.TrimSuffix(step.Number()+" ("+step.Remark()+")", " ()"))
		}
	}
	if empty := explain.FunnelOf(v).EmptyPages(); empty != "" {
		add("javascript", "", empty)
	}
	if unseen := explain.NotLookedAt(v, explain.Reader); unseen != "" {
		add("not examined", "", unseen)
	}
	for _, clause := range a.leftOut() {
		add("not examined", "", clause)
	}
	if file := v.Judge.File(); file != nil {
		for _, admission := range s.Config.Roster.Admissions(file) {
			add("access", admission.Purpose.String(), explain.Admitted(admission))
		}
	}
	for _, section := range listing.Sections(8) {
		add("section", section.Origin+section.Path, explain.Totals(section.Tally))
	}
	add("findings", text.Number(len(result.Problems)), report.AuditOf(answer, a.env.Now()).Summary())
	for _, p := range result.Problems[:min(len(result.Problems), audit.Headline)] {
		add(p.Severity.String(), p.Lead.Check.ID, p.Title)
	}
	return overviewTable.WriteAll(a.result(), all...)
}

type overviewRow struct{ topic, item, value string }

var overviewTable = table.New("robotscope",
	table.TextField("topic", "", func(r overviewRow) string { return r.topic }),
	table.TextField("item", "", func(r overviewRow) string { return r.item }),
	table.TextField("value", "", func(r overviewRow) string { return r.value }),
)
