package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/input/source"
	"robotscope/internal/study"
)

func (a *app) addBaselineFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.flags.baseline, "baseline", "", "mark what is new since the saved site in `FILE`")
}

// openBaseline comes before any request, so that a bad baseline costs none.
func (a *app) openBaseline(ctx context.Context) error {
	if a.flags.baseline == "" {
		return nil
	}
	src, err := source.Parse(a.flags.baseline, nil)
	if err != nil {
		return fmt.Errorf("--baseline: %w", err)
	}
	if !src.IsSaved() {
		return fmt.Errorf("--baseline takes a saved site, and %s is not one; make one with --save FILE", src.Name)
	}
	if saving := a.flags.saving.Path; saving != "" && isSameFile(saving, src.Path()) {
		return fmt.Errorf("%s would be its own baseline, so nothing could be new; give --save another file", saving)
	}
	if err := a.protect(src.Path()); err != nil {
		return err
	}
	if a.baseline, err = study.Open(ctx, src, a.config.WithoutSource()); err != nil {
		return err
	}
	a.opened = append(a.opened, a.baseline)
	return nil
}

// tellOfBaseline says what the baseline is, and what it cannot decide.
func tellOfBaseline(a *app, news *study.News, threshold audit.Severity) {
	saved, now := news.Before.View, news.Of.View
	a.note("the baseline is " + saved.Site.Source.Name + " as it was on " + saved.Now.Format("2 January 2006"))
	switch {
	case now.Crawl.Checked && !saved.Crawl.Checked:
		a.note("the baseline was saved without --check or --crawl, so it knows nothing of the pages")
	case now.Crawl.Crawled && !saved.Crawl.Crawled:
		a.note("the baseline was saved without --crawl, so it knows nothing of the links")
	case saved.Crawl.Checked && !now.Crawl.Checked:
		a.note("the baseline holds checked pages, but this run checks none; add --check or --crawl")
	case saved.Crawl.Crawled && !now.Crawl.Crawled:
		a.note("the baseline holds a crawl, but this run follows no link; add --crawl")
	}
	for _, gap := range news.Before.Audit.Gaps {
		a.note("the baseline is incomplete: " + words.Diagnostic(gap))
	}
	// What an older program did not record is no gap, unless it could fail the run.
	harmless := 0
	for _, count := range news.Findings.Unrecorded[:threshold] {
		harmless += count
	}
	if harmless > 0 {
		a.note("the baseline is too old to tell whether a finding is new, in " + text.Count(harmless, "case") +
			" below --fail-on; save a new baseline")
	}
	if unknown := news.Findings.MayBeNew - harmless; unknown > 0 {
		a.incomplete("the baseline did not see enough to tell whether a finding is new, in " +
			text.Count(unknown, "case") + "; save a new baseline with the same flags")
	}
}
