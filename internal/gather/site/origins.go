package site

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
)

// Home is the number of the site itself, under all its names.
const Home store.OriginID = 0

// origin is one scheme, host and port, which has one robots.txt.
type origin struct {
	name     string
	id       store.OriginID
	ownRules bool          // the site's own robots.txt, or its draft, governs it
	ready    chan struct{} // closed once robots is set; nil with ownRules
	robots   *Robots
}

func (o *origin) wait(ctx context.Context) error {
	if o.isReady() {
		return nil
	}
	select {
	case <-o.ready:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (o *origin) isReady() bool {
	if o.ownRules {
		return true
	}
	select {
	case <-o.ready:
		return true
	default:
		return false
	}
}

// origins knows which origins are the site itself, and the robots.txt of the others.
type origins struct {
	source source.Source
	client *client
	report func(...diag.Diagnostic)

	address atomic.Pointer[Address]
	byID    atomic.Pointer[[]*origin]

	mu      sync.RWMutex
	byName  map[string]*origin
	fetched int
	life    context.Context
	end     context.CancelFunc
	fetches sync.WaitGroup
}

func newOrigins(ctx context.Context, src source.Source, c *client, report func(...diag.Diagnostic)) *origins {
	home := &origin{id: Home, ownRules: true}
	o := &origins{source: src, client: c, report: report, byName: map[string]*origin{"": home}}
	o.life, o.end = context.WithCancel(context.WithoutCancel(ctx))
	o.byID.Store(&[]*origin{home})
	address := &Address{Served: src.Server, Open: !src.CanReachPublic() && !src.JudgesAnyOrigin()}
	if src.IsOnline() {
		address.Own = []string{src.Server}
		o.byName[src.Server] = home
	}
	o.address.Store(address)
	return o
}

func (o *origins) close() {
	o.mu.Lock()
	o.end()
	o.mu.Unlock()
	o.fetches.Wait()
}

func (o *origins) get(id store.OriginID) *origin { return (*o.byID.Load())[id] }

// peek returns the origin of a URL if it has been met before.
func (o *origins) peek(url string) *origin {
	name := urltext.Origin(url)
	o.mu.RLock()
	defer o.mu.RUnlock()
	return o.byName[name]
}

// of returns the origin of a URL. For a new one it starts to fetch the
// robots.txt; wait before reading that.
func (o *origins) of(url string) *origin {
	if known := o.peek(url); known != nil {
		return known
	}
	name := urltext.Origin(url)
	o.mu.Lock()
	defer o.mu.Unlock()
	if known := o.byName[name]; known != nil {
		return known
	}
	if o.source.JudgesAnyOrigin() {
		return o.add(&origin{name: name, ownRules: true})
	}
	return o.add(o.fetch(name))
}

// fetch returns an origin whose robots.txt is on its way. It needs mu.
func (o *origins) fetch(name string) *origin {
	added := &origin{name: name, ready: make(chan struct{})}
	if refusal := o.refusal(name); refusal.Exists() {
		added.robots = &Robots{URL: name + "/robots.txt", Fault: refusal}
		close(added.ready)
		return added
	}
	o.fetched++
	o.fetches.Go(func() {
		added.robots = fetchRobots(o.life, o.client, name+"/robots.txt")
		close(added.ready)
	})
	return added
}

// refusal says why an origin's robots.txt is not asked for. It needs mu.
func (o *origins) refusal(name string) diag.Cause {
	wasPublic := o.source.Server != "" && !urltext.IsLoopback(o.source.Server)
	switch {
	case o.source.IsSaved() && (wasPublic || urltext.IsLoopback(name)):
		return diag.Cause{Kind: diag.NotSaved}
	case !o.source.CanReachPublic() && !urltext.IsLoopback(name):
		return diag.Cause{Kind: diag.PublicHost}
	case o.fetched == MaxOrigins:
		return diag.Cause{Kind: diag.TooManyOrigins, Limit: MaxOrigins}
	case o.life.Err() != nil:
		return diag.Cause{Kind: diag.LoadStopped}
	default:
		return diag.Cause{}
	}
}

// add needs mu.
func (o *origins) add(added *origin) *origin {
	all := *o.byID.Load()
	added.id = store.OriginID(len(all))
	all = append(all, added)
	o.byID.Store(&all)
	o.byName[added.name] = added
	return added
}

// learn takes the first full URL that a build names as the sign of its production origin.
func (o *origins) learn(url string) {
	if !o.address.Load().Open {
		return
	}
	name := urltext.Origin(url)
	if name == "" || IsPlaceholder(name) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	address := *o.address.Load()
	switch {
	case !address.Open:
	case o.source.IsOnline() && urltext.IsLoopback(name):
		// If localhost:3000 lists URLs of localhost:4000, those are requested from port 4000.
		address.Open = false
		o.address.Store(&address)
	default:
		o.rename(name, "")
	}
}

// adopt makes a production origin another name for the source.
func (o *origins) adopt(name, base string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.rename(name, base)
}

// rename needs mu.
func (o *origins) rename(name, base string) {
	address := *o.address.Load()
	address.Public = name
	address.Base = base
	address.Open = false
	if !slices.Contains(address.Own, name) {
		address.Own = append(slices.Clip(address.Own), name)
		o.byName[name] = o.get(Home)
		o.mapOntoSource(&address)
	}
	o.address.Store(&address)
}

func (o *origins) mapOntoSource(address *Address) {
	if !o.source.CanFetchPages() {
		return
	}
	published := address.Public + address.Base
	o.client.fetcher.Map(published, address.Served)
	if address.Public != o.source.Production {
		o.report(diag.Diagnostic{Code: diag.OriginMapped, Subject: published, Other: o.source.Name})
	}
}

// moveToTwin makes the twin that robots.txt redirects to the site's origin.
func (o *origins) moveToTwin(twin string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	address := *o.address.Load()
	old := address.Served
	address.Served = twin
	others := slices.DeleteFunc(slices.Clone(address.Own), func(name string) bool { return name == old })
	address.Own = append(others, twin) //nolint:gocritic // others is a copy
	o.address.Store(&address)
	o.byName[twin] = o.get(Home)
	o.add(&origin{name: old, ownRules: true})
	o.report(diag.Diagnostic{Code: diag.MovedToTwin, Subject: old, Other: twin})
}

// Origin is an origin as plain data.
type Origin struct {
	Name     string
	OwnRules bool    // the site's own robots.txt governs it
	Robots   *Robots // otherwise its own, or nil while that is on its way
}

// Origins lists the origins that have been met, by store.OriginID.
func (s *Info) Origins() []Origin {
	known := *s.origins.byID.Load()
	all := make([]Origin, len(known))
	for i, o := range known {
		all[i] = Origin{Name: o.name, OwnRules: o.ownRules}
		if o.isReady() {
			all[i].Robots = o.robots
		}
	}
	return all
}

// restore brings back saved origins under their numbers. The first is the site itself.
func (o *origins) restore(saved []Origin, address Address) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.address.Store(&address)
	for _, known := range saved[1:] {
		if known.Robots == nil && !known.OwnRules {
			o.add(o.fetch(known.Name))
			continue
		}
		ready := make(chan struct{})
		close(ready)
		o.add(&origin{name: known.Name, ownRules: known.OwnRules, ready: ready, robots: known.Robots})
	}
	o.byName[""] = o.get(Home)
	for _, name := range address.Own {
		o.byName[name] = o.get(Home)
	}
	if address.Public != "" && address.Public != address.Served && o.source.CanFetchPages() {
		o.client.fetcher.Map(address.Public+address.Base, address.Served)
	}
}
