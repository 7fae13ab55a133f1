package site

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"robotscope/internal/text"
	"robotscope/sitemap"
)

// Via is how a sitemap was found.
type Via uint8

// The ways to find a sitemap.
const (
	Declared   Via = iota // on a Sitemap line
	Asked                 // named by the user
	Guessed               // at a usual location
	HomeLinked            // by a link on the home page
	InIndex
)

// String completes "found …".
func (v Via) String() string {
	return [...]string{"in robots.txt", "as given", "at a usual location", "by a link on the home page", "in an index"}[v]
}

// State is how far a sitemap has got.
type State uint8

// The states of a sitemap.
const (
	Waiting  State = iota
	Read           // to its end
	Failed         // wholly or halfway; see Err
	Skipped        // out of a local source's reach, or past a limit; see Err
	Repeated       // it redirects to a file that was read already
	Looped         // an index lists itself or an index above it
)

// Sitemap is one sitemap file, and what reading it gave.
type Sitemap struct {
	URL    string // as listed, or the name of a file
	OnDisk bool   // URL names a file
	Via    Via
	Line   int // of robots.txt, if Declared
	Parent int // the position of its index, or -1
	Depth  int // how many indexes stand above it

	State    State
	Status   int    // the final HTTP status, or 0
	FinalURL string // where redirects led, if any did
	sitemap.Result
	Pages    int   // the pages that it lists, repeats included
	New      int   // those that no earlier sitemap listed
	Children []int // the positions of an index's files
}

// Sitemaps is the number of sitemap files that are known.
func (s *Snapshot) Sitemaps() int { return len(s.sitemaps) }

// Sitemap returns the latest state of the file at a position. Do not change it.
func (s *Snapshot) Sitemap(i int) *Sitemap { return s.sitemaps[i].Load() }

// SitemapTree lists the positions of all files, each index followed by its children.
func (s *Snapshot) SitemapTree() []int {
	order := make([]int, 0, len(s.sitemaps))
	var walk func(int)
	walk = func(i int) {
		if i < len(s.sitemaps) {
			order = append(order, i)
			for _, child := range s.Sitemap(i).Children {
				walk(child)
			}
		}
	}
	for i := range s.sitemaps {
		if s.Sitemap(i).Parent < 0 {
			walk(i)
		}
	}
	return order
}

// Listings returns the positions of the sitemaps that list a row.
func (s *Snapshot) Listings(row Row) []int {
	var listings []int
	if c, _ := s.locate(row); c.sitemap >= 0 {
		listings = append(listings, c.sitemap)
	}
	for _, repeat := range s.Repeats {
		if repeat.Row == row && !slices.Contains(listings, int(repeat.Sitemap)) {
			listings = append(listings, int(repeat.Sitemap))
		}
	}
	return listings
}

func (st *store) addSitemap(file Sitemap) (position int) {
	slot := new(atomic.Pointer[Sitemap])
	slot.Store(&file)
	st.update(func(now *Snapshot) {
		position, now.sitemaps = len(now.sitemaps), append(now.sitemaps, slot)
		if file.State != Waiting {
			now.Settled++
		}
	})
	return position
}

func (st *store) settle(position int, file Sitemap) {
	st.update(func(now *Snapshot) {
		now.sitemaps[position].Store(&file)
		now.Settled++
	})
}

// Missing says what was left unread, so that totals are incomplete.
func (s *Snapshot) Missing() []string {
	const mostNamed = 5
	var missing []string
	unread := 0
	for i := range s.sitemaps {
		file := s.Sitemap(i)
		// A lone robots.txt is opened for its rules; nobody expects its sitemaps too.
		// Why loading stopped is among the gaps.
		if file.State == Failed || file.State == Skipped && s.Site.Source.Kind != RobotsFile && !errors.Is(file.Err, errStopped) {
			if unread++; unread <= mostNamed {
				missing = append(missing, fmt.Sprintf("%s: %v", file.URL, file.Err))
			}
		}
	}
	if unread > mostNamed {
		missing = append(missing, text.Count(unread-mostNamed, "more sitemap")+" could not be read")
	}
	return append(missing, s.gaps...)
}

// Flaws names the faults in sitemaps that change which URLs are listed, or how.
func (s *Snapshot) Flaws() []string {
	const mostNamed = 5
	var flaws []string
	for i := range s.sitemaps {
		file := s.Sitemap(i)
		if file.State == Looped {
			flaws = append(flaws, fmt.Sprintf("%s is in a loop: %v", file.URL, file.Err))
		}
		for _, p := range file.Problems {
			if file.State == Read && file.Format != sitemap.HTML && (p.Kind == sitemap.InvalidURL || p.Kind == sitemap.Malformed) {
				flaws = append(flaws, fmt.Sprintf("%s line %d: %s (%s)", file.URL, p.Line, p.Message, text.Count(p.Count, "time")))
			}
		}
	}
	if len(flaws) > mostNamed {
		flaws = append(flaws[:mostNamed], "the audit lists more faults in the sitemaps")
	}
	return flaws
}

// Unreadable returns an error if the source is one sitemap, and not a byte of it could be read as one.
func (s *Snapshot) Unreadable() error {
	if source := s.Site.Source; source.Kind != SitemapFile && source.Sitemap == "" || len(s.sitemaps) == 0 {
		return nil
	}
	if file := s.Sitemap(0); file.State == Failed && s.Len == 0 && !errors.Is(file.Err, sitemap.ErrTooLarge) &&
		(file.Format == sitemap.Unknown || file.Format == sitemap.HTML) {
		return fmt.Errorf("cannot read %s: %w", file.URL, file.Err)
	}
	return nil
}

// WhyEmpty says why no URL is known.
func (s *Snapshot) WhyEmpty() string {
	var failed, skipped *Sitemap
	entries := 0
	for i := range s.sitemaps {
		switch file := s.Sitemap(i); {
		case file.State == Failed && failed == nil:
			failed = file
		case file.State == Skipped && skipped == nil:
			skipped = file
		case file.Format != sitemap.Index:
			entries += file.Entries
		}
	}
	switch {
	case !s.Loaded:
		return "The sitemaps are still being read."
	case failed != nil:
		return fmt.Sprintf("%s could not be read: %v.", failed.URL, failed.Err)
	case skipped != nil:
		return fmt.Sprintf("%s was not read: %v.", skipped.URL, skipped.Err)
	case entries > 0:
		return fmt.Sprintf("None of the %s listed entries is a full URL of a page.", text.Number(entries))
	case len(s.sitemaps) > 0:
		return "The sitemaps list no pages."
	case s.Site.Source.Kind == RobotsFile:
		return "A lone robots.txt lists no pages. Add some with --urls or --sitemap."
	default:
		return "No sitemap is named in robots.txt, at the usual locations or on the home page."
	}
}

// Gaps is the part of Missing that is not about a sitemap file.
func (s *Snapshot) Gaps() []string { return s.gaps }
