package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"robotscope/internal/analyse/compare"
	"robotscope/internal/present/report"
	"robotscope/internal/study"
)

type compareFlags struct {
	headers sideHeaders
	failOn  string
}

func compareCommand(a *app) *cobra.Command {
	var flags compareFlags
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Say what changed between two versions of a site",
		Long: `Say what changed between two sources, which may be saved, built or live: the pages in
the sitemaps, who may fetch them, and the audit's findings. With --check or --crawl,
also each page's status, indexability, canonical, redirect and hreflang.
Exits 1 if a change is for the worse.`,
		Example: `  robotscope compare example.com ./dist --check
  robotscope compare march.rscope april.rscope --crawl --format html -o changes.html
  robotscope compare example.com staging.example.com -a ai-training --fail-on change`,
		Args: arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return runCompare(cmd.Context(), a, args, flags) },
	}
	addFailOnFlag(cmd, &flags.failOn, "`WHEN` to exit 1: worse, change or never", "worse", "change", "never")
	a.addIgnoreFlag(cmd)
	a.addCheckFlags(cmd)
	flags.headers.add(cmd)
	return cmd
}

var compareGates = map[string]func(*compare.Result) bool{
	"worse":  (*compare.Result).IsWorse,
	"change": (*compare.Result).Differs,
	"never":  func(*compare.Result) bool { return false },
}

func runCompare(ctx context.Context, a *app, names []string, flags compareFlags) error {
	fails, ok := compareGates[strings.ToLower(flags.failOn)]
	if !ok {
		return fmt.Errorf("--fail-on takes worse, change or never, not %q", flags.failOn)
	}
	before, after, err := openCompared(ctx, a, names, flags.headers)
	if err != nil {
		return err
	}
	result, err := compareStudies(ctx, a, before, after)
	if err != nil {
		return err
	}
	a.negative = fails(result)
	a.incomplete(report.ChangeGaps(result)...)
	notes := append(report.NotCompared(result), a.leftOut()...)
	a.note(notes...)
	if a.fetch() == study.NoPage && before.Source.CanFetchPages() && after.Source.CanFetchPages() {
		a.note("--check or --crawl also compares the pages themselves")
	}
	return writeComparison(ctx, a, result, notes)
}

func openCompared(ctx context.Context, a *app, names []string, h sideHeaders) (before, after *study.Study, err error) {
	if a.config.Options.Sitemaps != nil {
		return nil, nil, errors.New("--sitemap would hold for one side only; give the two sitemaps as OLD and NEW")
	}
	oldSide, newSide, err := parsePair(a, names, h, a.parseSource)
	if err != nil {
		return nil, nil, err
	}
	if lists := a.config.Options.URLLists; !slices.Contains(lists, "-") {
		oldSide.config.Options.URLLists = lists
		newSide.config.Options.URLLists = lists
	}
	if before, err = a.openSide(ctx, oldSide); err != nil {
		return nil, nil, err
	}
	after, err = openSuccessor(ctx, a, newSide, before.Site)
	return before, after, err
}

// compareStudies loads, checks and compares. If page checks are interrupted it compares what they brought.
func compareStudies(ctx context.Context, a *app, before, after *study.Study) (*compare.Result, error) {
	for _, s := range []*study.Study{before, after} {
		if err := a.loadOrFail(ctx, s); err != nil {
			return nil, err
		}
	}
	q := a.question()
	q.Audit = a.auditChoice()
	choice := compare.Options{MoreAgents: a.agents()[1:], RuleAgents: a.agentsOr(nil)}
	compared, err := study.Compare(ctx, before, after, q, choice)
	tellOfSide(a, oldLabel, compared.OldDiagnostics)
	tellOfSide(a, newLabel, compared.NewDiagnostics)
	return compared.Result, err
}

func writeComparison(ctx context.Context, a *app, result *compare.Result, notes []string) error {
	comparison := report.ComparisonOf(result, a.gapsSoFar(ctx), notes)
	switch {
	case a.format.IsDocument():
		return a.writeDocument(comparison.Document(a.env.Now()))
	case a.isForPerson():
		return a.show(comparison.Screen())
	default:
		err := report.WriteChanges(a.result(), comparison.Sections)
		a.note(comparison.Verdict())
		return err
	}
}
