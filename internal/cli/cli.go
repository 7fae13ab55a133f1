// Package cli is the command line: one file for each command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/output"
	"robotscope/internal/base/text"
)

// The exit codes, which scripts rely on.
const (
	exitDone        = 0
	exitNegative    = 1 // blocked, not indexable, findings, different
	exitFailed      = 2
	exitIncomplete  = 3
	exitInterrupted = 130
)

// version is set when a release is built.
var version string

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// Main runs the command that the process was started with, and returns its exit code.
func Main() int {
	defer output.Abandon() // the user may leave the explorer during an export
	limitGarbage()
	ctx, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	// Listening starts two threads, which a quick command should not have to wait for.
	watchSignals(interrupt)
	signal.Ignore(syscall.SIGPIPE) // a closed pipe becomes an error from Write, which is no failure
	return Run(ctx, os.Args[1:], processEnvironment())
}

// Run runs one command line, and returns its exit code.
func Run(ctx context.Context, args []string, env Environment) int { return newApp(env).run(ctx, args) }

func (a *app) run(ctx context.Context, args []string) int {
	err := a.execute(ctx, args)
	switch {
	case errors.Is(err, context.Canceled), err == nil && ctx.Err() != nil:
		a.printGaps()
		return exitInterrupted
	case output.IsClosedPipe(err):
		a.gaps = nil // the reader wanted no more
	case err != nil:
		a.say("robotscope:", words.Error(err))
		if ctx.Err() != nil {
			return exitInterrupted
		}
		return exitFailed
	}
	a.printGaps()
	switch {
	case a.negative:
		return exitNegative
	case a.gaps != nil:
		return exitIncomplete
	default:
		return exitDone
	}
}

func (a *app) execute(ctx context.Context, args []string) error {
	defer a.out.close()
	root := rootCommand(a)
	if err := checkDashes(root, args); err != nil {
		return err
	}
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	err := root.ExecuteContext(ctx)
	a.tellOfReading()
	var saveErr error
	for _, s := range a.opened {
		saveErr = cmp.Or(saveErr, s.Saver.Close())
		s.Close()
	}
	if saveErr != nil && (err == nil || errors.Is(err, errUnknown)) {
		// What was found is still worth printing.
		return errors.Join(saveErr, a.finishOutput(ctx))
	}
	err = cmp.Or(saveErr, err)
	if errors.Is(err, errUnknown) {
		a.out.isWorthless = true
	} else if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return a.finishOutput(ctx)
}

// gapsSoFar is for a file, which has no exit code to tell of an interruption.
func (a *app) gapsSoFar(ctx context.Context) []string {
	if ctx.Err() != nil {
		return append([]string{"the run was interrupted"}, a.gaps...)
	}
	return a.gaps
}

// say writes a line on standard error. GitHub Actions takes "##[" anywhere in such a line for a command,
// whatever the format of the result is, so a site's text must not hold it.
func (a *app) say(label, message string) {
	fmt.Fprintln(a.env.Stderr, strings.ReplaceAll(text.Safe(label+" "+message), "##[", "##%5B"))
}

func (a *app) printGaps() {
	for _, gap := range a.gaps {
		a.say("incomplete:", gap)
	}
}

// tell prints notes at once, and keeps gaps for the end. Those on how a source was read wait for one line.
func (a *app) tell(diagnostics ...diag.Diagnostic) {
	for _, d := range diagnostics {
		switch {
		case d.IsGap():
			a.incomplete(words.Diagnostic(d))
		case !words.IsReading(d):
			a.note(words.Diagnostic(d))
		default:
			a.reading = a.reading.With(d)
		}
	}
}

// tellOfReading prints a line for each source. It comes before any other note, error or output.
func (a *app) tellOfReading() {
	untold := slices.Clone(a.reading[a.readingTold:])
	if len(untold) == 0 {
		return
	}
	a.readingTold = len(a.reading)
	for _, s := range a.opened {
		all := s.Snapshot().Diagnostics.With(s.Robots.Notes()...)
		isOwn := func(d diag.Diagnostic) bool { return slices.Contains(all, d) }
		a.note(words.Reading(slices.DeleteFunc(slices.Clone(untold), func(d diag.Diagnostic) bool { return !isOwn(d) })))
		untold = slices.DeleteFunc(untold, isOwn)
	}
	a.note(words.Reading(untold))
}

// note tells the user something on standard error. Empty notes are passed over.
func (a *app) note(notes ...string) {
	for _, note := range notes {
		if note != "" && !slices.Contains(a.noted, note) {
			a.tellOfReading()
			a.noted = append(a.noted, note)
			a.aboveProgress(func() { a.say("note:", note) })
		}
	}
}

// incomplete records what is missing from the result. Empty reasons are passed over.
func (a *app) incomplete(reasons ...string) {
	const mostNamed = 30
	for _, reason := range reasons {
		if reason != "" && len(a.gaps) < mostNamed && !slices.Contains(a.gaps, reason) {
			a.gaps = append(a.gaps, reason)
		}
	}
}

func init() {
	cobra.MousetrapHelpText = "" // or cobra refuses a double click on Windows, which should open the explorer
	cobra.EnableCommandSorting = false
}
