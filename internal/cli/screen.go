package cli

import (
	"context"
	"strings"

	"robotscope/internal/present/document"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/report"
	"robotscope/internal/present/table"
	"robotscope/internal/present/term"
)

// pipedWidth is wide enough that sentences stay on one line for grep.
const pipedWidth = 1000

func (a *app) palette() explain.Palette {
	if a.env.Getenv("NO_COLOR") != "" || a.env.Getenv("TERM") == "dumb" {
		return explain.NoColour()
	}
	return explain.Palette{Palette: term.BasicColours()}
}

// screen collects text that is laid out for a person.
type screen struct {
	explain.Palette
	width int
	lines []string
}

// isForPerson reports whether the output is text on a terminal.
func (a *app) isForPerson() bool {
	return a.env.Stdout.IsTerminal && a.flags.output == "" && a.format == table.Text
}

// screen has no colour unless it is for a person. A few outputs are prose even in a pipe.
func (a *app) screen() *screen {
	if !a.isForPerson() {
		return &screen{Palette: explain.NoColour(), width: pipedWidth}
	}
	return &screen{Palette: a.palette(), width: min(a.env.Stdout.columns(), 120)}
}

func (s *screen) add(lines ...string) { s.lines = append(s.lines, lines...) }

// show writes a report for a person.
func (a *app) show(blocks document.Blocks) error {
	out := a.screen()
	return document.WriteTerminal(a.result(), out.Palette.Palette, out.width, blocks...)
}

// wantsReport reports whether the result is for reading, and not rows.
func (a *app) wantsReport() bool { return a.isForPerson() || a.format.IsDocument() }

// report writes a result as a document. A file has no exit code, so it names the gaps itself.
func (a *app) report(ctx context.Context, title string, blocks document.Blocks) error {
	return a.writeDocument(report.Titled(title, a.env.Now(), a.gapsSoFar(ctx), blocks))
}

func (a *app) writeDocument(d document.Document) error {
	if a.format == table.Markdown {
		return d.WriteMarkdown(a.result())
	}
	return d.WriteHTML(a.result())
}

// columns adds rows with their cells aligned.
func (s *screen) columns(rows [][]string) { s.add(term.Align(rows)...) }

func (s *screen) bytes() []byte {
	if s.lines == nil {
		return nil
	}
	return []byte(strings.Join(s.lines, "\n") + "\n")
}
