package cli

import (
	"context"

	"github.com/spf13/cobra"

	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/document"
	"robotscope/internal/present/rows"
)

func sitemapsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "sitemaps SOURCE",
		Short:   "List the tree of sitemap files",
		Example: "  robotscope sitemaps demo\n  robotscope sitemaps https://example.com/news.xml --format jsonl",
		Args:    arguments(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runSitemaps(cmd.Context(), a, args[0]) },
	}
}

func runSitemaps(ctx context.Context, a *app, name string) error {
	s, err := a.openAndLoad(ctx, name)
	if err != nil {
		return err
	}
	snapshot := s.Snapshot()
	files := rows.Sitemaps(snapshot)
	for _, file := range files {
		if file.State == site.Skipped && s.Source.Rules != nil {
			a.incomplete(file.URL + ": " + words.Cause(file.Fault()))
		}
	}
	if snapshot.Diagnostics.Has(diag.SitemapLinesUnknown) {
		a.tell(s.Served.Gaps()...)
	}
	a.tellOfURLs(snapshot)
	a.out.isWorthless = snapshot.Len == 0 && a.gaps != nil && s.Source.Rules == nil
	if a.isForPerson() {
		return a.show(document.Blocks{rows.SitemapTree(files)})
	}
	return rows.SitemapTable.WriteAll(a.result(), files...)
}
