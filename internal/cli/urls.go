package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/rows"
	"robotscope/internal/present/table"
	"robotscope/internal/present/term"
	"robotscope/internal/study"
	"robotscope/robots"
)

func urlsCommand(a *app) *cobra.Command {
	var query string
	long := []string{
		"List each known URL once, with its verdict.", "", "A filter is made of these terms, all of which must hold:",
	}
	for _, entry := range explain.FilterHelp() {
		long = append(long, "  "+term.Pad(entry[0], 17)+entry[1])
	}
	cmd := &cobra.Command{
		Use: "urls SOURCE", Short: "List each known URL once, with its verdict", Long: strings.Join(long, "\n"),
		Example: `  robotscope urls demo --filter 'is:blocked under:/shop/'
  robotscope urls demo --check --filter -is:indexable --format csv
  robotscope urls demo --crawl --filter finding:link-broken
  robotscope urls localhost:3000 --crawl
  robotscope urls demo --check --filter is:indexable --format sitemap -o indexable.xml`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return runURLs(cmd.Context(), a, args[0], query) },
	}
	cmd.Flags().StringVar(&query, "filter", "", "keep only the URLs that match `QUERY`")
	a.addCheckFlags(cmd)
	a.addProbeFlag(cmd)
	addSaveFlags(a, cmd)
	addLogFlags(a, cmd)
	return cmd
}

func runURLs(ctx context.Context, a *app, name, query string) error {
	filter, err := view.ParseFilter(query)
	if err != nil {
		return err
	}
	// Whatever the source holds, a filter must not ask for a baseline, or name a check that does not exist.
	if err := refusalOf(study.Evidence{Pages: true, Links: true, Logs: true}.Lack(filter), false); err != nil {
		return err
	}
	src, err := a.parseSource(name)
	if err != nil {
		return err
	}
	asked := study.Evidence{Pages: a.fetch() != study.NoPage, Links: a.flags.crawl, Logs: hasLogs(a)}
	if err := refusalOf(asked.Lack(filter), false); err != nil && !src.IsSaved() {
		return err
	}
	s, err := openSaving(ctx, a, src)
	if err != nil {
		return err
	}
	q := a.question()
	q.Filter, q.IsList = filter, true
	for _, name := range filter.Agents() {
		noteUnknownAgent(a, a.config.Roster.Agent(name))
	}
	// A list may bring clicks, and a saved site hits too; the header cannot be written before that is known.
	mayGetFields := a.config.Options.URLLists != nil || src.IsSaved() || a.flags.saving.Resume
	if asked == (study.Evidence{}) && filter.Checks() == nil && !mayGetFields && !a.flags.probe {
		err = streamURLs(ctx, a, s, s.Judge(q.Agent), filter)
	} else {
		err = gatherURLs(ctx, a, s, q)
	}
	if err != nil {
		return err
	}
	snapshot := s.Snapshot()
	a.tellOfURLs(snapshot)
	for _, name := range filter.MissingSitemaps(&snapshot) {
		a.note("in:" + name + " names no sitemap of this site; robotscope sitemaps lists them")
	}
	a.tell(s.Robots.Gaps()...)
	a.tell(snapshot.UnknownOrigins()...)
	if snapshot.Len == 0 && snapshot.Sitemaps() > 0 && snapshot.Sitemap(0).State == site.Skipped {
		a.incomplete("the sitemaps were not read")
	} else if snapshot.Len == 0 && s.Source.CanFetchPages() && !a.flags.crawl {
		a.note("--crawl finds pages by their links")
	}
	return nil
}

// gatherURLs prints URLs once all that bears on them is known.
func gatherURLs(ctx context.Context, a *app, s *study.Study, q study.Question) error {
	if s.Source.IsSaved() {
		if err := refusalOf(s.Held().Lack(q.Filter), true); err != nil {
			return err
		}
		q = s.WithHeldPages(q)
	}
	if q.Filter.Checks() != nil {
		q.Audit = a.auditChoice()
		if err := q.Audit.Validate(); err != nil {
			return err
		}
	}
	if err := a.loadOrFail(ctx, s); err != nil {
		return err
	}
	answer, err := a.ask(ctx, s, q)
	if err != nil {
		return err
	}
	tellOfChecks(a, answer, q.Filter)
	picked, err := answer.Rows(context.WithoutCancel(ctx), q.Filter)
	if err != nil {
		return err
	}
	v := answer.View
	return writePages(ctx, a, s.Site, rows.FieldsOf(v), view.Batches(v, picked))
}

// streamURLs prints URLs while later sitemaps are still being read.
func streamURLs(ctx context.Context, a *app, s *study.Study, judge *site.Judge, filter view.Filter) error {
	loading, stop := context.WithCancel(ctx)
	loaded := make(chan struct{})
	go func() {
		defer close(loaded)
		if a.isForPerson() || a.flags.output == "" {
			s.Load(loading) // a progress line would garble the rows, or a pager
		} else {
			a.load(loading, s)
		}
	}()
	defer func() {
		stop()
		<-loaded
	}()
	err := writePages(ctx, a, s.Site, rows.Fields{}, view.Stream(ctx, s.Watch, judge, filter))
	// A run that was cut short must not replace the file of an earlier one.
	return cmp.Or(err, ctx.Err(), unreadableError(s.Snapshot()))
}

func writePages(ctx context.Context, a *app, s *site.Site, fields rows.Fields, batches iter.Seq[view.Batch]) error {
	w := a.result()
	if a.format == table.Sitemap {
		return writeSitemap(ctx, a, s, batches)
	}
	if !a.isForPerson() {
		return rows.WritePages(w, fields, batches)
	}
	paint := a.palette()
	return table.InOrder(w, batches, func() func(view.Batch) []byte {
		return func(batch view.Batch) (lines []byte) {
			for p := range batch {
				lines = append(lines, pageLine(paint, p, fields)+"\n"...)
			}
			return lines
		}
	})
}

func pageLine(paint explain.Palette, p *view.Page, fields rows.Fields) string {
	answer, remark := p.Verdict.Allowed(), ""
	switch {
	case fields.Checked:
		indexing := p.Indexing()
		answer, remark = indexing.Indexable, words.Reason(indexing)
	case p.Verdict.Reason() == robots.NoPreference:
		answer, remark = site.Unknown, p.Verdict.String()
	case answer != site.Yes:
		remark = p.Verdict.String() + ", " + words.Decider(p.Verdict)
	}
	line := paint.Sign(answer) + " " + text.Safe(p.URL())
	if remark != "" {
		line += "  " + paint.Answer(answer)(text.Safe(remark))
	}
	if clicks, known := p.View().Clicks(p.Row); known && fields.Clicks {
		line += "  " + paint.Muted(text.Count(clicks, "click"))
	}
	if fields.Hits {
		line += "  " + paint.Muted(text.Count(p.Hits().Count, "hit"))
	}
	return line
}

// refusalOf words what a filter lacks before any work is done. It is nil if nothing is lacking.
func refusalOf(lack study.Lack, isSaved bool) error {
	var what, flag string
	switch lack.Kind {
	case study.NoBaseline:
		return errors.New("this filter needs a baseline, which only the explorer has; or use robotscope compare")
	case study.NoSuchCheck:
		return audit.ValidateID(lack.Check)
	case study.NoLinks:
		what, flag = "links", "--crawl"
	case study.NoPages:
		what, flag = "a fetched page", "--check"
	case study.NoLogs:
		what, flag = "access logs", "--log FILE"
	default:
		return nil
	}
	if isSaved {
		return fmt.Errorf("this filter asks what only %s can tell, and the site was saved without %s", what, flag)
	}
	return fmt.Errorf("this filter asks what only %s can tell; add %s", what, flag)
}

// tellOfChecks says what the checks that a filter names could not do, and what a list cannot show of them.
func tellOfChecks(a *app, answer study.Answer, filter view.Filter) {
	if lack := answer.Lack(filter); lack.Kind == study.CheckNotRun || lack.Kind == study.CheckCutShort {
		a.incomplete(explain.NotRun(audit.NotRun{Lack: lack.Why, Checks: []string{lack.Check}}))
	} else if lack.Kind == study.FactUnrecorded {
		a.incomplete(explain.Unrecorded(lack.Fact))
	}
	for _, id := range filter.Checks() {
		findings := answer.Findings.Findings
		namesNoPage := func(f audit.Finding) bool { return f.Check.ID == id && f.EvidenceCount() > len(f.Rows) }
		if at := slices.IndexFunc(findings, namesNoPage); at >= 0 {
			a.note(fmt.Sprintf("%s also finds faults that are not pages of this list, in %s; audit --each-url shows them",
				id, cmp.Or(findings[at].Place(), "the site")))
		}
	}
}
