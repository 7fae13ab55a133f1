// Package site opens a source: it gets the robots.txt of each origin, loads the
// sitemaps and lists into the store, and gives verdicts.
//
// [Open] gets robots.txt. [Site.Load] then fills the store, which can be read
// meanwhile through a [Snapshot]. A [Judge] gives verdicts for one agent.
package site

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
)

// Site is an opened source. It is safe for concurrent use.
type Site struct {
	*Info
	// Pages requests pages as a polite crawler does.
	Pages *Pages
	Gate  *Gate

	client *client
	state  *state
	lists  []*source.List

	recordShown sync.Once
}

// Open reads a source's robots.txt. Close the site when done with it.
func Open(ctx context.Context, src source.Source, config Config) (*Site, error) {
	s, err := newSite(ctx, src, config)
	if err != nil {
		return nil, err
	}
	if err := s.open(ctx); err != nil {
		s.Close()
		return nil, err
	}
	s.Pages = newPages(s, s.Served)
	return s, nil
}

func newSite(ctx context.Context, src source.Source, config Config) (*Site, error) {
	s := &Site{Info: &Info{Source: src, Config: config}, state: newState(cmp.Or(config.Limits.MaxURLs, DefaultMaxURLs))}
	var err error
	if s.Excluded, err = NewExclusion(config.Options.Exclude); err != nil {
		return nil, err
	}
	client, err := newClient(src, config, s.Address, s.state.report)
	if err != nil {
		return nil, err
	}
	s.client = client
	s.Gate = newGate(s)
	client.mayRedirect = s.Gate.mayRedirectFile
	s.origins = newOrigins(ctx, src, client, s.state.report)
	return s, nil
}

func (s *Site) open(ctx context.Context) error {
	options := s.Config.Options
	if s.Source.Production != "" {
		s.origins.adopt(s.Source.Production, "")
	}
	if named := text.Unquote(options.Origin); named != "" {
		address := source.WithScheme(named)
		if urltext.Origin(address) == "" {
			return fmt.Errorf("--origin %q is not an http(s) address", urltext.Redact(address))
		}
		_, base := urltext.Split(address)
		s.origins.adopt(urltext.Origin(address), strings.TrimRight(base, "/"))
	}
	if err := s.openLists(); err != nil {
		return err
	}
	for _, name := range options.Sitemaps {
		if _, err := askedSitemap(s, name); err != nil {
			return err
		}
	}
	return openRobots(ctx, s)
}

func (s *Site) openLists() error {
	options := s.Config.Options
	for _, name := range options.URLLists {
		list, err := source.OpenList(name, options.Stdin)
		if err != nil {
			return err
		}
		s.lists = append(s.lists, list)
	}
	return nil
}

// Close stops what the site still has running.
func (s *Site) Close() {
	s.origins.close()
	s.client.close()
	for _, list := range s.lists {
		_ = list.Close()
	}
}

// Address says under which names the site is known now. Loading can add one.
func (s *Site) Address() *Address { return s.origins.address.Load() }

// Snapshot returns what is known now.
func (s *Site) Snapshot() Snapshot {
	snapshot, _ := s.Watch()
	return snapshot
}

// Watch returns what is known now, and a channel that is closed when that changes.
func (s *Site) Watch() (Snapshot, <-chan struct{}) {
	snapshot, changed := s.state.watch()
	snapshot.Site = s.Info
	snapshot.Address = s.Address()
	return snapshot, changed
}

// Load reads the sitemaps and URL lists into the store. Call it once. What goes
// wrong with a file is kept with that file; see Snapshot.Missing. The site
// counts as loaded only after any further steps have run.
func (s *Site) Load(ctx context.Context, further ...func(context.Context)) {
	if hasRoom := s.LoadSitemaps(ctx); hasRoom {
		loadLists(ctx, s)
	}
	for _, step := range further {
		step(ctx)
	}
	if ctx.Err() != nil {
		s.state.report(diag.Diagnostic{Code: diag.LoadInterrupted})
	}
	store.ReleaseGarbage(s.Snapshot().Len)
	s.state.update(func(now *Snapshot) { now.Loaded = true })
}

// LoadSitemaps is Load for a caller that reads the URL lists itself, with EachListed.
// It reports whether the store still has room.
func (s *Site) LoadSitemaps(ctx context.Context) bool {
	if s.record == nil {
		return newLoader(s).run(ctx)
	}
	s.showRecord()
	return true
}

// Add puts full URLs in the store, and reports whether all had room.
func (s *Site) Add(ctx context.Context, place store.Place, urls []string) bool {
	adder := s.NewAdder(ctx, place)
	for _, url := range urls {
		if !adder.Add(url) {
			break
		}
	}
	return adder.Flush()
}

// Note records a further place for rows that the store has.
func (s *Site) Note(place store.Place, rows []store.Row) {
	repeats := make([]store.Repeat, len(rows))
	for i, row := range rows {
		repeats[i] = store.Repeat{Row: row, Place: place}
	}
	s.state.store.Note(repeats...)
	s.state.publish()
}

// Report adds notes and gaps about other evidence, such as logs, to the site's own.
func (s *Site) Report(diagnostics ...diag.Diagnostic) { s.state.report(diagnostics...) }

// Adder puts many URLs of one place in a site's store.
type Adder struct {
	packer  *store.Packer
	hasRoom bool
}

// NewAdder returns an Adder, which must be flushed.
func (s *Site) NewAdder(ctx context.Context, place store.Place) *Adder {
	a := &Adder{packer: s.state.store.NewPacker(), hasRoom: true}
	a.packer.Start(place, 0, "", func(c *store.Chunk) { _, a.hasRoom = commit(ctx, s, c) })
	return a
}

// Add takes a full URL or a path, and reports whether more may follow.
func (a *Adder) Add(url string) bool {
	a.packer.AddURL(url)
	return a.hasRoom
}

// Flush stores what is still waiting, and reports whether all had room.
func (a *Adder) Flush() bool {
	if a.hasRoom {
		a.packer.Flush()
	}
	return a.hasRoom
}

// commit adds a chunk's new URLs to the store, once the robots.txt of each of
// their origins is in. It returns how many were new, and whether more may follow.
func commit(ctx context.Context, s *Site, c *store.Chunk) (added int, hasRoom bool) {
	hosts := c.Hosts()
	origins := make([]*origin, len(hosts))
	for i, host := range hosts {
		if c.Place().Evidence() == store.Sitemap || s.Source.Server == "" {
			s.origins.learn(host.Prefix)
		}
		origins[i] = s.origins.of(host.Prefix)
		hosts[i].Origin = origins[i].id
	}
	for _, o := range origins {
		if o.wait(ctx) != nil {
			return 0, false
		}
	}
	added, full := s.state.store.Commit(c)
	s.state.publish()
	if full {
		s.state.report(diag.Diagnostic{Code: diag.URLLimit, Count: s.state.maxURLs})
	}
	return added, !full
}
