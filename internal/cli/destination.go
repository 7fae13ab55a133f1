package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"robotscope/internal/base/output"
	"robotscope/internal/base/text"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/report"
	"robotscope/internal/present/sitemapfile"
	"robotscope/internal/present/table"
	"robotscope/internal/study/guard"
)

// destination is where a command's result goes: standard output, or the file of -o.
// Files are put in place only when the run has ended, and has something to show.
type destination struct {
	io.Writer
	target *output.Target   // nil for standard output
	parts  []*output.Target // the files of a sitemap index

	guard guard.Guard

	result       *table.Writer // nil until the command comes as far as writing
	stopProgress func()
	// A sitemap is written last, like a workbook, as both say what is missing from them.
	sitemap *sitemapfile.Writer
	// reword, if set, changes the gaps that a workbook names.
	reword func(gaps []string) []string

	isWorthless bool // whatever was written, it must not replace an earlier result
}

// openOutput comes before any work, so that a bad -o costs none.
func (a *app) openOutput(cmd *cobra.Command, args []string) error {
	d := &a.out
	if file, ok := a.env.Stdin.(*os.File); ok {
		d.guard.Stdin, _ = file.Stat() // a closed input has no file to guard
	}
	if a.flags.output == "" {
		if a.format == table.XLSX && a.env.Stdout.IsTerminal {
			return errors.New("a workbook cannot be shown on a terminal; add -o FILE.xlsx")
		}
		return nil
	}
	target, err := output.Open(cmd.Context(), a.flags.output)
	if err != nil {
		return err
	}
	d.Writer, d.target = target, target
	inputs := slices.Concat(a.config.Options.URLLists, a.config.Options.Sitemaps, []string{a.flags.sites, a.settings.Path})
	if !a.can.rewritesRobots {
		inputs = slices.Concat(inputs, args, []string{a.config.Options.Robots})
	}
	return a.protect(inputs...)
}

// protect refuses to write the result over a file that it is made from. "-" is the file behind standard input.
func (a *app) protect(inputs ...string) error {
	a.out.guard = a.out.guard.Reading(inputs...)
	return a.checkTarget(a.out.target)
}

// protectSource is protect for the path of a source, which may be a folder.
func (a *app) protectSource(path string) error {
	d := &a.out
	if d.target == nil {
		return nil
	}
	if a.can.rewritesRobots && (d.target.IsFile(path) || d.target.IsFile(filepath.Join(path, "robots.txt"))) {
		return nil
	}
	d.guard = d.guard.ReadingSource(path)
	return a.checkTarget(d.target)
}

func (a *app) checkTarget(target *output.Target) error {
	if target == nil {
		return nil
	}
	if err := a.out.guard.Check(target); err != nil {
		return fmt.Errorf("-o %w", err)
	}
	return nil
}

// result is where a command writes its result.
func (a *app) result() *table.Writer {
	if a.out.result == nil {
		a.tellOfReading()
		a.out.result = table.NewWriter(a.out.Writer, a.format)
		a.out.stopProgress = a.showWriting(a.out.result)
	}
	return a.out.result
}

// showWriting shows how far a workbook has come. Other formats are written as fast as their rows come.
func (a *app) showWriting(w *table.Writer) (stop func()) {
	if w.Format != table.XLSX {
		return func() {}
	}
	return a.showProgress(func(p explain.Palette) string {
		done, total := w.Progress()
		if total == 0 {
			return ""
		}
		return p.Gauge(done, total, 20) + " writing the workbook: " + text.Count(done, "row")
	})
}

// repository is the folder from which an annotation names files, or "" for the current one.
func (a *app) repository() string { return a.env.Getenv("GITHUB_WORKSPACE") }

func (a *app) print(content []byte) error {
	_, err := a.result().Write(content)
	return err
}

func (d *destination) hasRows() bool {
	if d.sitemap != nil {
		return d.sitemap.Written > 0
	}
	return d.result != nil && (!d.result.IsEmpty() || d.result.Format == table.GitHub) // where gaps are annotations
}

// finishOutput ends a run that did not fail.
func (a *app) finishOutput(ctx context.Context) error {
	d, gaps := &a.out, a.gapsSoFar(ctx)
	isFile := d.target != nil && !d.target.IsStream()
	switch isEmpty := d.isWorthless || len(gaps) > 0 && !d.hasRows(); {
	case d.result == nil:
		return nil
	case isEmpty && isFile && d.target.Exists():
		a.note("there is nothing to show, so " + d.target.Name() + " is kept as it was")
		return nil
	case isEmpty && isFile:
		a.note("there is nothing to show, so " + d.target.Name() + " was not written")
		return nil
	case isEmpty && d.sitemap != nil:
		return nil
	}
	if d.sitemap != nil {
		a.note(d.sitemap.Note())
	}
	if err := d.writeDocument(gaps); err != nil {
		return err
	}
	if a.can.rewritesRobots && d.target != nil {
		return d.target.CommitEdit()
	}
	for _, file := range d.files() {
		if err := file.Commit(); err != nil {
			return err
		}
	}
	if len(d.parts) > 0 {
		a.note(fmt.Sprintf("%s is an index of %d sitemaps beside it; publish them all at the top of the site",
			d.target.Name(), len(d.parts)))
	}
	return nil
}

func (d *destination) writeDocument(gaps []string) error {
	if d.sitemap != nil {
		return d.sitemap.Finish(d, gaps)
	}
	if d.reword != nil {
		gaps = d.reword(gaps)
	}
	if d.result.Format == table.GitHub {
		return report.AnnotateGaps(d.result, gaps)
	}
	return d.result.Finish(gaps)
}

// files lists an index last, so that it never names a file that is not there yet.
func (d *destination) files() []*output.Target {
	if d.target == nil {
		return nil
	}
	return append(slices.Clone(d.parts), d.target)
}

// close drops whatever was not put in place.
func (d *destination) close() {
	if d.result != nil {
		d.stopProgress()
		d.result.Close()
	}
	for _, file := range d.files() {
		file.Close()
	}
}
