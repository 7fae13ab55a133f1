package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/input/source"
	"robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/report"
	"robotscope/internal/present/table"
	"robotscope/internal/study"
)

// flagsOfOneSite would be wrong, or leak a secret, if they held for many sites.
var flagsOfOneSite = []string{"header", "robots", "sitemap", "urls", "origin", "log", "save", "baseline"}

var errSitesAndSource = errors.New("--sites stands in the place of SOURCE; give only one of them")

func addSitesFlag(a *app, cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.flags.sites, "sites", "",
		"in place of SOURCE, take each site in `FILE`: one a line, or a table with a column of them")
	checkFirst(cmd, func([]string) error {
		if !cmd.Flags().Changed("sites") {
			return nil
		}
		if a.flags.sites == "" {
			return errors.New("--sites takes the name of a file")
		}
		for _, name := range flagsOfOneSite {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s is for one site, and with --sites it would go to all of them", name)
			}
		}
		return nil
	})
}

// readSites reads the list of --sites, and keeps the result from replacing any of them.
func (a *app) readSites() ([]string, error) {
	list, err := source.ReadSites(a.flags.sites, a.env.Stdin)
	if err != nil {
		return nil, err
	}
	if list.Title > 0 {
		a.note(fmt.Sprintf("line %d of %s names no site, and was taken for a title", list.Title, a.flags.sites))
	}
	if list.AmbiguousColumn > 0 {
		a.note(fmt.Sprintf("several columns of %s hold sites, and column %d was read; to choose another, head it \"site\"",
			a.flags.sites, list.AmbiguousColumn))
	}
	if a.out.target == nil {
		return list.Sites, nil
	}
	for _, name := range list.Sites {
		if err := a.out.guard.ReadingSource(text.ExpandHome(name)).Check(a.out.target); err != nil {
			return nil, fmt.Errorf("-o %w", err)
		}
	}
	return list.Sites, nil
}

// siteWork is what a command does with each site of a list. Run and fail get an app of that site's own.
type siteWork struct {
	pace   study.Pace
	run    func(ctx context.Context, a *app, name string) error
	fail   func(a *app, why string) error // writes the rows that say unknown
	briefs *report.Briefs                 // if set, a report has one row for each site, and run gives its brief
	title  string                         // of that report; "" for one that counts the sites
}

// listed is one site of a list.
type listed struct {
	study.Brief
	widest int // the width of the longest name in the list
}

// urlWidth lines up the URLs of sites that are laid out apart. It is 0 without a list.
func (l *listed) urlWidth(t *trial) int {
	if l == nil {
		return 0
	}
	if t.failure != "" {
		return l.widest + 1
	}
	return l.widest + ansi.StringWidth(urltext.Rest(t.ruling.URL))
}

// siteResult is what is kept of a site until its turn comes.
type siteResult struct {
	brief    study.Brief
	rows     *table.Writer
	gap      string
	negative bool
}

// forEachSite does a command's work for the sites of --sites, and writes each result when those before it are written.
func (a *app) forEachSite(ctx context.Context, work siteWork) error {
	sites, err := a.readSites()
	if err != nil {
		return err
	}
	a.agents() // so that an unknown name is noted once
	widest := report.WidestName(sites)
	out, hasBriefs := a.result(), work.briefs != nil && a.wantsReport()
	var done atomic.Int64
	defer a.showProgress(func(p explain.Palette) string {
		done := int(done.Load())
		return fmt.Sprintf("%s %s of %s", p.Gauge(done, len(sites), 20), text.Number(done), text.Count(len(sites), "site"))
	})()
	results := study.SideBySide(ctx, sites, work.pace, func(ctx context.Context, name string) siteResult {
		defer done.Add(1)
		return a.forSite(out, name, widest).runListed(ctx, name, work, hasBriefs)
	})

	var briefs []study.Brief
	incomplete, unreached, firstGap, screen := 0, len(sites), "", a.screen()
	for result := range results {
		unreached--
		a.negative = a.negative || result.negative
		if result.gap != "" {
			incomplete++
			firstGap = cmp.Or(firstGap, result.brief.Name+": "+result.gap)
		}
		if hasBriefs {
			briefs = append(briefs, result.brief)
		}
		a.aboveProgress(func() {
			if hasBriefs && a.isForPerson() {
				screen.lines = work.briefs.Lines(screen.Palette.Palette, screen.width, widest, result.brief, len(briefs) == 1)
				err = a.print(screen.bytes())
			} else if !hasBriefs {
				err = out.Append(result.rows)
			}
		})
		if err != nil {
			return err
		}
	}
	if incomplete > 0 {
		a.incomplete(fmt.Sprintf("%s of %s could not be seen whole, such as %s",
			text.Number(incomplete), text.Count(len(sites), "site"), firstGap))
	}
	if unreached > 0 {
		a.incomplete("the run ended before the last " + text.Count(unreached, "site"))
	}
	switch {
	case !hasBriefs:
		return nil
	case a.isForPerson():
		return a.show(append(document.Blocks{document.Text{}}, work.briefs.Summary(briefs)...))
	default:
		if a.format == table.Markdown { // a long table is cut
			slices.SortStableFunc(briefs, func(a, b study.Brief) int { return report.WorstFirst(&a, &b) })
		}
		return a.report(ctx, cmp.Or(work.title, work.briefs.Title(len(sites))), work.briefs.Blocks(briefs))
	}
}

// forSite is an app for one site of a list. Its notes are dropped, since those of many sites would bury the result.
func (a *app) forSite(out *table.Writer, name string, widest int) *app {
	name = source.Redacted(name)
	own := &app{env: a.env, can: a.can, flags: a.flags, settings: a.settings, config: a.config, format: a.format}
	own.env.Stdin, own.env.Stderr = nil, Stream{Writer: io.Discard}
	own.listed = &listed{Brief: study.Brief{Name: name}, widest: widest + len("https://")}
	own.out.result = out.Part("site", name)
	return own
}

func (a *app) runListed(ctx context.Context, name string, work siteWork, hasBriefs bool) siteResult {
	shown := a.listed.Name
	err := work.run(ctx, a, name)
	for _, s := range a.opened {
		s.Close()
	}
	if ctx.Err() != nil {
		err, a.negative = errors.New("the run was interrupted"), false
	}
	if err != nil && !errors.Is(err, errUnknown) {
		a.gaps = []string{words.Error(err)}
	}
	result := siteResult{brief: a.listed.Brief, rows: a.out.result, negative: a.negative}
	result.brief.Name, result.gap = shown, cmp.Or(a.gaps...)
	if err != nil {
		result.brief.Failure = errors.New(result.gap)
	}
	if err != nil && !hasBriefs {
		_ = work.fail(a, result.gap) // a part is kept in memory
	}
	return result
}
