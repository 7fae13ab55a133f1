package site

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"robotscope/fetch"
	"robotscope/internal/text"
)

// origin is one scheme, host and port, which has one robots.txt.
type origin struct {
	name     string
	id       uint32
	ownRules bool          // the site's own robots.txt, or its draft, governs it
	ready    chan struct{} // closed once robots is set; nil with ownRules
	robots   *Robots
	pacer    *fetch.Pacer // for page requests; made at the first
}

// origins knows which origins are the site itself, and the robots.txt of the others.
type origins struct {
	mu      sync.Mutex
	byName  map[string]*origin
	home    *origin // the site under all its names: served, production, and none
	served  string  // where it is fetched from; "" for a folder or a file
	public  string  // the production origin that is mapped onto it, if any
	base    string  // and that origin's base path
	settled bool    // the production origin is known, or known to be none
	fetched int
}

func (o *origins) init(source Source) {
	o.home = &origin{ownRules: true}
	o.byName = map[string]*origin{"": o.home}
	if source.Kind == Live {
		o.served, o.byName[source.Origin] = source.Origin, o.home
		o.settled = !fetch.IsLoopback(source.Origin)
	}
}

// Origin is the origin that a bare path belongs to, or "" if the source names none.
func (s *Site) Origin() string {
	s.origins.mu.Lock()
	defer s.origins.mu.Unlock()
	if s.origins.served != "" {
		return s.origins.served
	}
	return s.origins.public
}

// Production is the origin that is mapped onto this source and its base path, or "".
func (s *Site) Production() (origin, base string) {
	s.origins.mu.Lock()
	defer s.origins.mu.Unlock()
	return s.origins.public, s.origins.base
}

// MayLearnOrigin reports whether loading the sitemaps could still reveal a production origin.
func (s *Site) MayLearnOrigin() bool {
	s.origins.mu.Lock()
	defer s.origins.mu.Unlock()
	return !s.origins.settled && s.Source.Kind != RobotsFile
}

// Home is the URL of the site's home page.
func (s *Site) Home() string {
	if public, base := s.Production(); public != "" {
		return public + base + "/"
	}
	return s.Origin() + "/"
}

// Published is the address that a URL or path of the site has in production, as far as that is known.
func (s *Site) Published(url string) string {
	if _, path := fetch.Split(url); s.IsOwn(url) {
		return fetch.Origin(s.Home()) + path
	}
	return url
}

// IsOwn reports whether a URL is on the site itself, under any of its names.
func (s *Site) IsOwn(url string) bool {
	prefix, _ := fetch.Split(url)
	name := fetch.Origin(prefix)
	s.origins.mu.Lock()
	defer s.origins.mu.Unlock()
	return s.origins.byName[name] == s.origins.home && (name != "" || prefix == "")
}

// learnOrigin takes the first full URL that a build names as the sign of its
// production origin.
func (s *Site) learnOrigin(url string) {
	name := fetch.Origin(url)
	s.origins.mu.Lock()
	first := !s.origins.settled && name != ""
	s.origins.settled = s.origins.settled || first
	s.origins.mu.Unlock()
	// One loopback server that names another means that other server.
	if first && (s.Source.Kind != Live || !fetch.IsLoopback(name)) && s.Source.Kind != RobotsFile {
		s.adopt(name, "")
	}
}

// adopt makes a production origin another name for the source.
func (s *Site) adopt(name, base string) {
	o := &s.origins
	o.mu.Lock()
	o.public, o.base, o.settled = name, base, true
	served, known := o.served, o.byName[name] == o.home
	o.byName[name] = o.home
	o.mu.Unlock()
	if known || s.IsLoneFile() {
		return
	}
	s.client.Map(name+base, served)
	if s.Source.Kind != Demo {
		s.note("%s%s is read from %s", name, base, s.Source.Name)
	}
}

// moveToTwin makes the twin that robots.txt redirects to the site's origin.
func (s *Site) moveToTwin(twin string) {
	o := &s.origins
	o.mu.Lock()
	old := o.served
	o.served, o.byName[twin] = twin, o.home
	o.byName[old] = &origin{name: old, id: uint32(len(o.byName)), ownRules: true}
	o.mu.Unlock()
	s.note("%s redirects to %s, which is shown", old, twin)
}

// originOf returns the origin of a URL. For a new one it starts to fetch the
// robots.txt; wait before reading that.
func (s *Site) originOf(url string) *origin {
	name := fetch.Origin(url)
	o := &s.origins
	o.mu.Lock()
	defer o.mu.Unlock()
	if known := o.byName[name]; known != nil {
		return known
	}
	added := &origin{name: name, id: uint32(len(o.byName)) + 1, ownRules: s.Source.Kind == RobotsFile}
	o.byName[name] = added
	if added.ownRules {
		return added
	}
	added.ready = make(chan struct{})
	var refusal error
	switch {
	case s.IsLocal() && !fetch.IsLoopback(name):
		refusal = errors.New("a local source makes no request to a public host; if this origin is the site's own, pass --origin")
	case o.fetched == MaxOrigins:
		refusal = fmt.Errorf("past the limit of %s other origins", text.Number(MaxOrigins))
	default:
		refusal = s.life.Err()
	}
	if refusal != nil {
		added.robots = &Robots{URL: name + "/robots.txt", Err: refusal}
		close(added.ready)
		return added
	}
	o.fetched++
	s.fetches.Go(func() {
		added.robots = s.fetchRobots(s.life, name+"/robots.txt")
		close(added.ready)
	})
	return added
}

// peekOrigin returns the origin of a URL if it has been met before.
func (s *Site) peekOrigin(url string) *origin {
	name := fetch.Origin(url)
	s.origins.mu.Lock()
	defer s.origins.mu.Unlock()
	return s.origins.byName[name]
}

func (o *origin) wait(ctx context.Context) error {
	if o.ownRules {
		return nil
	}
	select {
	case <-o.ready:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
