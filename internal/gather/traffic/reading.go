package traffic

import (
	"errors"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/input/accesslog"
	"robotscope/internal/input/verify"
)

// Reading says what Totals were counted from, and what they lack.
type Reading struct {
	Period Span // of all lines between Since and Until, visitors' too
	Files  int  // those that were read as logs, in whole or in part
	// Formats names the formats of those files, in the order of the alphabet.
	Formats []string

	Lines       int64 // requests and unreadable lines
	Hits        int64 // crawlers' requests that were counted
	OutsideDays int64 // requests before Since or after Until
	OtherHost   int64 // crawlers' requests for other hosts
	// OtherHosts names up to five of those hosts, the busiest first.
	OtherHosts []string

	Unreadable      int64
	FirstUnreadable BadLine

	Problems []Problem // the first hundred
	// LostFiles counts the files that could not be read to their end, without those that are no access logs.
	LostFiles int
	Stopped   Stop
	// MergedCrawlers says that there were more than MaxCrawlers names, so that some are under OtherCrawlers.
	MergedCrawlers bool
	Checked        bool // senders' addresses were checked
	// Proxied counts the known crawlers' hits that could not be checked, as the log has only a proxy's address.
	Proxied int64

	Copies  Copies
	Pipe    string // the first among several files, which could not be searched for copies
	Guessed Guess  // the first such file
	// WithoutStatus and WithoutBytes name the first file that lacks that field. Sums of it are then unknown.
	WithoutStatus, WithoutBytes string
}

// Copies counts the lines that were left out because another file holds them, and names the first such files.
type Copies struct {
	Lines          int64
	File, Original string
}

// Guess is a file whose format string was worked out from its values.
type Guess struct{ File, Format string }

// HasStatus reports whether the status of the hits is known.
func (r Reading) HasStatus() bool { return r.WithoutStatus == "" }

// HasBytes reports whether the size of their answers is.
func (r Reading) HasBytes() bool { return r.WithoutBytes == "" }

// BadLine is a line that could not be read.
type BadLine struct {
	File   string
	Number int64
	Masked string // as accesslog.Mask gives it
}

// Stop is why reading ended before the last line.
type Stop uint8

// The reasons.
const (
	NotStopped  Stop = iota
	TooManyURLs      // MaxURLs
	TooMuchData      // MaxMemory, or four billion hits
	Cancelled
)

// Problem is a file that gave no lines, or not all of them.
type Problem struct {
	File   string
	Kind   ProblemKind
	Format accesslog.FormatError // for BadFormat
	Detail string                // the system's own words, for ReadFailed
}

// ProblemKind is what went wrong with a file.
type ProblemKind uint8

// The kinds.
const (
	NotALog     ProblemKind = iota // a file in a folder that is something else; nothing is lost by it
	BadFormat                      // see Problem.Format
	EndlessLine                    // accesslog.ErrEndlessLine
	Bomb                           // accesslog.ErrBomb
	ReadFailed                     // it could not be opened, or is cut short or damaged
)

// Error words the problem. Read returns it as an error if no file could be used.
func (p *Problem) Error() string { return p.File + ": " + p.Unwrap().Error() }

// Unwrap gives the error that the problem stands for.
func (p *Problem) Unwrap() error {
	switch p.Kind {
	case NotALog, BadFormat:
		return &p.Format
	case EndlessLine:
		return accesslog.ErrEndlessLine
	case Bomb:
		return accesslog.ErrBomb
	default:
		return errors.New(p.Detail)
	}
}

// TooManyUnreadable reports whether more than one line in a hundred could not be read.
func (r Reading) TooManyUnreadable() bool { return r.Unreadable*100 > r.Lines }

// Incomplete reports whether the logs hold requests that the totals lack, beyond a few unreadable lines.
func (r Reading) Incomplete() bool {
	return r.TooManyUnreadable() || r.LostFiles > 0 || r.Stopped != NotStopped
}

// mostNamedFiles keeps a folder of bad files from burying the other diagnostics.
const mostNamedFiles = 10

// Diagnostics lists what the user should know about the reading, and what the totals lack.
func (r Reading) Diagnostics() diag.List {
	var all diag.List
	if days := r.Period.Days(); days > 0 {
		first, last := r.Period.First.Day().String(), r.Period.Last.Day().String()
		all = append(all, diag.Diagnostic{Code: diag.LogsCover, Subject: first, Other: last, Count: days})
	}
	all = append(all, r.aboutLines()...)
	if r.OtherHost > 0 {
		hosts := strings.Join(r.OtherHosts, ", ")
		all = append(all, diag.Diagnostic{Code: diag.LogHostsLeftOut, Count: int(r.OtherHost), Other: hosts})
	}
	if r.Hits == 0 && r.Stopped == NotStopped {
		requests := int(r.Lines - r.Unreadable)
		all = append(all, diag.Diagnostic{Code: diag.LogsHaveNoHits, Count: int(r.OutsideDays), Total: requests})
	}
	if r.Unreadable > 0 {
		all = append(all, r.aboutUnreadable())
	}
	if r.MergedCrawlers {
		all = append(all, diag.Diagnostic{Code: diag.LogCrawlersMerged, Count: MaxCrawlers, Other: OtherCrawlers})
	}
	all = append(all, r.aboutFiles()...)
	switch r.Stopped {
	case TooManyURLs:
		all = append(all, diag.Diagnostic{Code: diag.LogURLLimit, Count: MaxURLs})
	case TooMuchData:
		all = append(all, diag.Diagnostic{Code: diag.LogMemoryLimit, Count: MaxMemory >> 20})
	case Cancelled:
		all = append(all, diag.Diagnostic{Code: diag.LogReadInterrupted, Count: int(r.Lines)})
	case NotStopped:
	}
	return all
}

func (r Reading) aboutLines() (notes diag.List) {
	if r.Guessed.File != "" {
		notes = append(notes, diag.Diagnostic{Code: diag.LogFormatGuessed, Subject: r.Guessed.File, Other: r.Guessed.Format})
	}
	if c := r.Copies; c.Lines > 0 {
		notes = append(notes, diag.Diagnostic{Code: diag.LogCopies, Count: int(c.Lines), Subject: c.File, Other: c.Original})
	}
	if r.Pipe != "" {
		notes = append(notes, diag.Diagnostic{Code: diag.LogPipeNotCompared, Subject: r.Pipe})
	}
	if !r.HasStatus() {
		notes = append(notes, diag.Diagnostic{Code: diag.LogLacksStatus, Subject: r.WithoutStatus})
	}
	if !r.HasBytes() {
		notes = append(notes, diag.Diagnostic{Code: diag.LogLacksBytes, Subject: r.WithoutBytes})
	}
	if r.Proxied > 0 {
		notes = append(notes, diag.Diagnostic{Code: diag.LogHasProxies, Count: int(r.Proxied)})
	}
	return notes
}

func (r Reading) aboutUnreadable() diag.Diagnostic {
	code := diag.LogLinesSkipped
	if r.TooManyUnreadable() {
		code = diag.LogLinesLost
	}
	first := r.FirstUnreadable
	return diag.Diagnostic{
		Code: code, Count: int(r.Unreadable), Total: int(r.Lines),
		Subject: first.File, Line: int(first.Number), Other: first.Masked,
	}
}

func (r Reading) aboutFiles() diag.List {
	var skipped, lost diag.List
	for _, problem := range r.Problems {
		switch {
		case problem.Kind == NotALog && len(skipped) < mostNamedFiles:
			skipped = append(skipped, diag.Diagnostic{Code: diag.LogFileSkipped, Subject: problem.File})
		case problem.Kind != NotALog && len(lost) < mostNamedFiles:
			lost = append(lost, problem.Gap())
		}
	}
	if more := r.LostFiles - len(lost); more > 0 {
		lost = append(lost, diag.Diagnostic{Code: diag.MoreLogsUnread, Count: more})
	}
	return append(skipped, lost...)
}

// Gap is the problem as a reason why a result is incomplete.
func (p *Problem) Gap() diag.Diagnostic {
	return diag.Diagnostic{Code: diag.LogUnread, Subject: p.File, Cause: diag.Of(p.Unwrap())}
}

// VerificationGaps says why some senders could not be checked.
func VerificationGaps(gaps verify.Gaps) diag.List {
	var all diag.List
	for _, list := range gaps.Lists {
		all = append(all, diag.Diagnostic{Code: diag.AddressListUnread, Subject: list.URL, Cause: diag.Of(list.Err)})
	}
	if gaps.FailedLookups > 0 {
		all = append(all, diag.Diagnostic{Code: diag.LookupsFailed, Count: gaps.FailedLookups})
	}
	if gaps.TooManyLookups {
		all = append(all, diag.Diagnostic{Code: diag.LookupLimit, Count: verify.MaxLookups})
	}
	return all
}
