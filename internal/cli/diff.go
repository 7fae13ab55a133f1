package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"robotscope/internal/analyse/compare"
	"robotscope/internal/analyse/words"
	"robotscope/internal/present/report"
	"robotscope/internal/study"
)

func diffCommand(a *app) *cobra.Command {
	var headers sideHeaders
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what a change to robots.txt does, over all possible URLs",
		Long: `Say what changes, and for whom, between two sources' robots.txt: an example of each
change, and the known URLs that flip. With --log it counts the requests that would
stop, and with a Clicks column in --urls the clicks of the blocked pages. Exits 1 if
they differ, and 0 only if they are proven to behave the same. Pages are not compared.`,
		Example: "  robotscope diff example.com ./public/robots.txt\n" +
			"  robotscope diff old.txt new.txt --urls top-pages.csv -a Googlebot\n" +
			"  robotscope diff example.com new.txt --log access.log",
		Args: arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return runDiff(cmd.Context(), a, args, headers) },
	}
	headers.add(cmd)
	addLogFlags(a, cmd)
	return cmd
}

func runDiff(ctx context.Context, a *app, names []string, headers sideHeaders) error {
	oldSide, newSide, err := parsePair(a, names, headers, a.parseSource)
	if err != nil {
		return err
	}
	before, err := a.openSide(ctx, oldSide)
	if err != nil {
		return err
	}
	after, err := a.openSide(ctx, newSide)
	if err != nil {
		return err
	}
	if err := cmp.Or(a.needRules(before), a.needRules(after)); err != nil {
		return err
	}
	agents := a.agentsOr(a.config.Roster.Agents(before.Robots.File, after.Robots.File))
	d, err := study.Diff(ctx, before, after, agents, func(s *study.Study) error {
		a.tell(a.load(ctx, s).Diagnostics.Notes()...)
		return s.Logs.Err()
	})
	if err != nil {
		return err
	}
	d.Only = a.agentsOr(nil)
	return writeDiff(ctx, a, report.FromTo("robots.txt", before.Source.Name, after.Source.Name), d)
}

func writeDiff(ctx context.Context, a *app, title string, d compare.SiteDiff) error {
	a.tell(d.Gaps...)
	a.incomplete(report.DiffGaps(d.Diff)...)
	if d.ServerFailed && d.Known != nil && d.Known.Traffic != nil {
		a.incomplete(blockedHitsUnknown)
	}
	a.negative = d.Differs()
	switch {
	case a.isForPerson():
		return a.show(report.DiffScreen(d))
	case a.wantsReport():
		return a.report(ctx, title, report.DiffPage(d))
	}
	if d.Same() {
		a.note("the two " + report.ProvenSame(d.Diff) + "; " + report.OnlyRobots)
	}
	for _, change := range d.Changes {
		if clicks := report.ClicksAtStake(change); clicks != "" {
			a.note("for " + words.Agents(change.Agents, 3) + ", the change " + clicks)
		}
	}
	return report.WriteDiff(a.result(), d)
}
