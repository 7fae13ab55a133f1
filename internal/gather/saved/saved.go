// Package saved keeps a site in one file, which docs/formats.md describes.
//
// All that is known of a site only grows, so a [Writer] appends what is new, in
// checksummed batches of records. [Read] adds the whole batches up again, and
// checks every index, since a file is as little trusted as a site. A [Replay]
// then stands in for fetching pages.
//
// The fields files list what is saved of each type. To save a new field, add a
// line there that names the [Version] in which it came. Each batch says its own
// version, so a resumed file keeps its old batches as they are.
package saved

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/traffic"
)

// Contents is what a file holds.
type Contents struct {
	Site   site.Record
	Crawl  crawl.Result
	Logs   *traffic.Totals // nil without logs
	Opened time.Time       // when robots.txt was read
	// Cut says that the file lacks its end, so that it may hold only a part of the work.
	Cut bool
}

// recordKind is the first byte of a record. The numbers are saved, so add new ones at the end.
type recordKind uint8

// A record replaces the earlier one of its kind, unless its comment says otherwise.
const (
	headRecord recordKind = iota + 1
	timeRecord
	addressRecord
	originRecord  // adds or replaces the one of its number
	sitemapRecord // likewise
	chunkRecord   // adds
	repeatsRecord // adds
	clicksRecord
	loadingRecord // the diagnostics, and whether loading has ended
	logsRecord
	labelsRecord // adds
	urlsRecord   // adds
	assetsRecord // adds
	visitsRecord // adds
	extentRecord
	endRecord          // a file is whole if this is its last
	versionRecord      // of the rest of its batch; a batch without one is of version 1
	assetAnswersRecord // adds
)

// Fault is why a file cannot be opened as a saved site.
type Fault uint8

// The faults.
const (
	NotASavedSite Fault = iota + 1
	Damaged
	TooNew
	TooLarge
	Empty // it is cut before the site's robots.txt
)

// FormatError refuses a file.
type FormatError struct {
	Name    string
	Fault   Fault
	Version int // for TooNew
}

func (e *FormatError) Error() string {
	switch e.Fault {
	case NotASavedSite:
		return e.Name + " is not a saved site, or its start is damaged"
	case TooNew:
		return fmt.Sprintf("%s was saved by a newer version of robotscope (format %d; this version reads up to %d); "+
			"update robotscope", e.Name, e.Version, Version)
	case TooLarge:
		return e.Name + " claims sizes that are too large for a saved site, so it is not read"
	case Empty:
		return e.Name + " is cut short at its start, and holds nothing of the site; save the site again"
	default:
		return e.Name + " is a damaged saved site; use another copy, or save the site again"
	}
}

// ExistsError refuses to write over a file.
type ExistsError struct{ Name string }

func (e *ExistsError) Error() string { return e.Name + " exists already" }

func (e *ExistsError) Unwrap() error { return fs.ErrExist }

// ErrBusy says that another process is writing the file.
var ErrBusy = errors.New("another robotscope is writing it")

// cannotSave is nil for nil.
func cannotSave(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot save to %s: %w", name, diag.WithoutPath(err))
}
