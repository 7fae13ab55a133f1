package cli

import (
	"cmp"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/adrg/xdg"
	"github.com/charmbracelet/x/term"

	"robotscope/internal/base/output"
	"robotscope/internal/gather/render"
)

// Environment is all that a run takes from its process. Tests pass their own.
// The zero value reads nothing, prints nothing and keeps nothing.
type Environment struct {
	Stdin          io.Reader
	Stdout, Stderr Stream
	Getenv         func(name string) string
	Now            func() time.Time

	// StateDir holds drafts and course progress, and CacheDir what can be
	// downloaded again. They may not exist yet. If one is empty, nothing is kept.
	StateDir, CacheDir string
}

// Stream is standard output or standard error.
type Stream struct {
	io.Writer
	IsTerminal bool
	Width      int // of the terminal, in cells
}

func processEnvironment() Environment {
	return Environment{
		Stdin:    os.Stdin,
		Stdout:   streamOf(os.Stdout),
		Stderr:   streamOf(os.Stderr),
		Getenv:   os.Getenv,
		Now:      time.Now,
		StateDir: ownFolder(xdg.StateHome),
		CacheDir: ownFolder(xdg.CacheHome),
	}
}

func ownFolder(parent string) string {
	if !filepath.IsAbs(parent) {
		return ""
	}
	return filepath.Join(parent, "robotscope")
}

func streamOf(file *os.File) Stream {
	if !term.IsTerminal(file.Fd()) {
		return Stream{Writer: file}
	}
	width, _, _ := term.GetSize(file.Fd())
	return Stream{Writer: file, IsTerminal: true, Width: width}
}

// columns is the width to lay text out in. Some terminals report none.
func (s Stream) columns() int {
	const narrowest, usual = 20, 80
	if s.Width < narrowest {
		return usual
	}
	return s.Width
}

func (e Environment) withDefaults() Environment {
	e.Stdin = cmp.Or[io.Reader](e.Stdin, strings.NewReader(""))
	e.Stdout.Writer = cmp.Or(e.Stdout.Writer, io.Discard)
	e.Stderr.Writer = cmp.Or(e.Stderr.Writer, io.Discard)
	if e.Getenv == nil {
		e.Getenv = func(string) string { return "" }
	}
	if e.Now == nil {
		e.Now = time.Now
	}
	return e
}

// limitGarbage keeps the heap near what is alive. Go's default lets it double,
// which wastes a hundred megabytes on a large store that holds no pointers and
// so costs almost nothing to collect around.
func limitGarbage() {
	const percent = 7
	if os.Getenv("GOGC") == "" {
		headroom = make([]byte, 96<<20)
		debug.SetGCPercent(percent)
	}
}

// headroom counts as alive, so that a small heap is not collected all the time.
// Nothing touches it, so the system never gives it any memory. That holds only
// if it is made first: Go clears a whole block if a part of it was in use before.
var headroom []byte //nolint:unused // only its size matters

// watchSignals calls interrupt on ctrl+c, SIGTERM or a closed terminal. A second request ends the process at once.
func watchSignals(interrupt func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		interrupt()
		for second := range signals {
			if second != syscall.SIGHUP { // a closing terminal and its shell each send one
				output.Abandon()
				render.Abandon()
				os.Exit(exitInterrupted)
			}
		}
	}()
}
