package site

import (
	"robotscope/internal/base/diag"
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

// State is how far a sitemap has got.
type State uint8

// The states of a sitemap.
const (
	Waiting  State = iota
	Read           // to its end
	Failed         // wholly or halfway; see Fault
	Skipped        // out of a local source's reach, or past a limit; see Fault
	Repeated       // it redirects to a file that was read already
	Looped         // an index lists itself or an index above it
)

// Sitemap is one sitemap file, and what reading it gave. It is plain data:
// Result.Err is always nil, and Fault stands in its place.
type Sitemap struct {
	URL    string // as listed, or the name of a file
	OnDisk bool   // URL names a file
	Via    Via
	State  State
	Line   int // of robots.txt, if Declared
	Parent int // the position of its index, or -1
	Depth  int // how many indexes stand above it

	Failure  *diag.Cause // see Fault; a site may have 50,000 files, and few have one
	Status   int         // the final HTTP status, or 0
	FinalURL string      // where redirects led, if any did
	sitemap.Result
	Pages    int   // the pages that it lists, repeats included
	New      int   // those that no earlier sitemap listed
	Children []int // the positions of an index's files
}

// Fault says why the file was not read whole, if it was not.
func (s *Sitemap) Fault() (cause diag.Cause) {
	if s.Failure != nil {
		cause = *s.Failure
	}
	return cause
}

// End gives the file its last state, and the reason for that if there is one.
func (s *Sitemap) End(state State, cause diag.Cause) {
	s.State, s.Failure = state, nil
	if cause.Exists() {
		s.Failure = new(cause)
	}
}
