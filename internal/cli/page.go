package cli

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/rows"
	"robotscope/internal/present/table"
	"robotscope/internal/present/term"
)

func pageCommand(a *app) *cobra.Command {
	var links bool
	cmd := &cobra.Command{
		Use:   "page SOURCE [PATH|URL]",
		Short: "Say why one page is or is not indexable",
		Long: "Say why one page is or is not indexable: it takes the page through five gates, robots.txt,\n" +
			"Server, Page, JavaScript and Logs. It follows redirects to their end. Exits 1 if the page is not indexable.",
		Example: "  robotscope page demo /\n  robotscope page demo / --crawl\n" +
			"  robotscope page https://example.com/shop/boots -a bingbot",
		Args: arguments(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return runPage(cmd.Context(), a, args, links) },
	}
	cmd.Flags().BoolVar(&links, "links", false, "list each link on the page, and each page that links to it")
	cmd.Flags().BoolVar(&a.flags.crawl, "crawl", false, "crawl the site first, to say which pages link to this one")
	a.addProbeFlag(cmd)
	addLogFlags(a, cmd)
	return cmd
}

func runPage(ctx context.Context, a *app, args []string, links bool) error {
	a.config.Options.TrustedURLs = args[1:]
	s, err := a.open(ctx, args[0])
	if err != nil {
		return err
	}
	snapshot := a.load(ctx, s)
	if err := s.Logs.Err(); err != nil {
		return err
	}
	url := cmp.Or(s.Source.Test, snapshot.Address.Home())
	if len(args) > 1 {
		urls, err := locateAll(a, snapshot.Address, args[1:])
		if err != nil {
			return err
		}
		url = urls[0]
	}
	if a.flags.crawl {
		s.Gate.EndStart() // the page is fetched below
		if _, err := a.ask(ctx, s, a.question()); err != nil {
			return err
		}
	}
	v, chain, err := s.Page(ctx, url, a.agents()[0])
	if err != nil {
		return err
	}
	a.tell(v.Diagnostics.Notes()...)
	a.note(words.Diagnostics(snapshot.Missing())...)
	a.tell(chain.Ruling.Robots.Gaps()...)
	a.tell(v.Crawl.Probe.Gaps()...)
	if last := chain.Last(); last.Indexing.Reason == view.Refused {
		a.incomplete(last.Ruling.URL + ": " + words.Reason(last.Indexing))
	}
	a.negative = chain.Indexing.Indexable == site.No
	if fault := chain.Visit.Fault; chain.Indexing.Indexable == site.Unknown && fault.Exists() {
		a.incomplete(url + ": " + words.Cause(fault))
	}
	if last := chain.Last(); last != &chain && last.Indexing.Reason == view.NotRendered {
		a.incomplete(last.Ruling.URL + ": " + words.Reason(last.Indexing))
	} else if last.Indexing.Reason == view.Shell {
		a.tell(diag.Diagnostic{Code: diag.PagesAreShells, Count: 1, Subject: last.Ruling.URL})
	}
	if s.Source.IsSaved() && chain.Visit.Status == http.StatusOK {
		a.note("a saved site holds only the assets on the site itself, so those of other hosts are not counted")
	}
	mostInlinks := 5
	if links {
		mostInlinks = v.Len
	}
	last, preferences := chain.Last(), explain.PreferenceFacts
	if a.isForPerson() {
		preferences = explain.StatedPreferences
	}
	facts := append(explain.InlinkFacts(v, url, mostInlinks), preferences(last.Ruling, last.Visit)...)
	if links {
		facts = append(facts, explain.LinksOf(chain)...)
	}
	return printPage(a, chain, facts)
}

func printPage(a *app, chain view.Chain, facts []explain.Fact) error {
	url := chain.Ruling.URL
	if a.format != table.Text {
		return rows.WriteChain(a.result(), chain)
	}
	if out := a.screen(); a.isForPerson() {
		out.add(out.Strong(text.Shown(url)), "")
		out.add(out.Headline(&chain, out.width)...)
		out.add("")
		for _, line := range out.Gates(&chain, out.width-2, explain.TraceIfItDecides) {
			out.add(strings.TrimRight("  "+line, " "))
		}
		out.add("")
		out.add(term.Hang("  ", out.Facts(append(explain.About(&chain), facts...), out.width-2))...)
		return a.print(out.bytes())
	}
	facts = slices.Concat([]explain.Fact{{Label: "URL", Text: url}}, explain.FactsOf(chain), facts,
		[]explain.Fact{{Label: "Verdict", Text: explain.Conclusion(chain)}})
	for i := 1; i < len(facts); i++ {
		facts[i].Label = cmp.Or(facts[i].Label, facts[i-1].Label)
	}
	return table.New("page",
		table.TextField("label", "", func(f explain.Fact) string { return f.Label }),
		table.TextField("text", "", func(f explain.Fact) string { return f.Text }),
	).WriteAll(a.result(), facts...)
}
