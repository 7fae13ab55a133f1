package site

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"
	"sync"
	"time"

	"robotscope/fetch"
	"robotscope/internal/page"
	"robotscope/internal/text"
	"robotscope/robots"
)

// Plan says which pages Check fetches.
type Plan struct {
	Rows   []Row
	Crawl  bool         // first walk the links from the home page, breadth first
	Agent  robots.Agent // whose nofollow a crawl honours
	Assets bool         // note the style sheets and scripts, which the audit needs
}

// lookAhead is how many pages may be fetched before an earlier one has answered.
// Results are taken in order, so a crawl finds the same pages each time.
const lookAhead = 256

// Check fetches pages and keeps a few facts of each, until all are done, the
// page limit is reached or ctx ends. Run may be nil.
func (s *Site) Check(ctx context.Context, plan Plan, run *Run) {
	if run == nil {
		run = new(Run)
	}
	c := &checker{Site: s, plan: plan, run: run, limit: cmp.Or(s.Options.MaxPages, math.MaxInt), depth: page.Head}
	if plan.Assets {
		c.depth = page.Assets
	}
	if plan.Crawl {
		c.depth, c.limit = page.Whole, cmp.Or(s.Options.MaxPages, DefaultCrawlSize)
		c.start(ctx)
	}
	requests := make(chan request, lookAhead)
	var workers sync.WaitGroup
	for range s.concurrency() {
		workers.Go(func() { c.work(ctx, requests) })
	}
	c.walk(ctx, requests)
	c.enqueueListed()
	c.walk(ctx, requests)
	close(requests)
	workers.Wait()

	coverage := Checked
	if plan.Crawl && !c.cut && !c.holes && ctx.Err() == nil {
		coverage = Crawled
	} else if plan.Crawl {
		coverage = PartlyCrawled
	}
	s.pages.mu.Lock()
	s.pages.coverage = max(s.pages.coverage, coverage)
	s.pages.mu.Unlock()
	if c.cut {
		s.markIncomplete("stopped at the limit of " + text.Count(c.limit, "page") + " (--max-pages)")
	}
}

type checker struct {
	*Site
	plan  Plan
	run   *Run
	depth page.Depth
	limit int

	queue  []Row
	queued rowSet
	taken  int  // pages ever queued
	cut    bool // the limit left some out
	holes  bool // some pages' links could not be read

	ownPrefix string
}

type request struct {
	row    Row
	result chan *Inspection
}

func (c *checker) work(ctx context.Context, requests <-chan request) {
	for r := range requests {
		c.run.waitWhilePaused(ctx)
		snapshot := c.Snapshot()
		inspection := c.fetchPage(ctx, snapshot.URL(r.row), c.depth)
		if ctx.Err() == nil {
			c.keepVisit(r.row, inspection.Visit)
			c.keepAssets(r.row, inspection.Page.Assets)
			c.run.advance(1, 0)
		}
		inspection.Page.Assets = nil
		r.result <- inspection
	}
}

func (c *checker) enqueue(row Row) {
	if c.queued.has(row) {
		return
	}
	if c.taken == c.limit {
		c.cut = true
		return
	}
	c.queued.add(row)
	c.queue, c.taken = append(c.queue, row), c.taken+1
}

func (c *checker) enqueueListed() {
	for _, row := range c.plan.Rows {
		c.enqueue(row)
	}
}

// walk fetches the queue, to which a crawl adds as it goes.
func (c *checker) walk(ctx context.Context, requests chan<- request) {
	var sent []request
	for ctx.Err() == nil && len(c.queue)+len(sent) > 0 {
		c.run.advance(0, max(c.taken, min(len(c.plan.Rows), c.limit)))
		for ; len(c.queue) > 0 && len(sent) < lookAhead; c.queue = c.queue[1:] {
			sent = append(sent, request{c.queue[0], make(chan *Inspection, 1)})
			requests <- sent[len(sent)-1]
		}
		if inspection := <-sent[0].result; c.plan.Crawl && ctx.Err() == nil {
			c.follow(ctx, sent[0].row, inspection)
		}
		sent[0], sent = request{}, sent[1:]
	}
}

func (c *checker) start(ctx context.Context) {
	c.pages.mu.Lock()
	c.pages.arrivals = map[Row]Arrival{}
	c.pages.mu.Unlock()
	for _, url := range []string{c.Home(), c.Source.Test} {
		if url != "" {
			c.reach(ctx, []page.Link{{URL: url}}, Arrival{})
		}
	}
}

func (c *checker) follow(ctx context.Context, from Row, inspection *Inspection) {
	visit := inspection.Visit
	if !c.IsOwn(inspection.URL) {
		return
	}
	c.holes = c.holes || visit.Outcome == NoAnswer || visit.Outcome == Throttled || visit.Status >= http.StatusInternalServerError
	if visit.FinalStatus/100 != 2 && c.SameURL(inspection.URL, c.Home()) {
		c.holes = true
		c.markIncomplete("the crawl could not start from the home page: " + visit.failure())
	}
	way := Arrival{From: from, Linked: true, Depth: -1}
	if here, ok := c.arrival(from); ok {
		way.Depth = here.Depth
	}
	if target := visit.Target(); target != "" && !visit.Loops() {
		c.reach(ctx, []page.Link{{URL: target}}, way) // a redirect is no click
	}
	if visit.Status/100 != 2 {
		return
	}
	if way.Depth >= 0 {
		way.Depth++
	}
	if robots.Applying(visit.Directives, c.plan.Agent, time.Now()).NoFollow {
		for i := range inspection.Page.Links {
			inspection.Page.Links[i].NoFollow = true
		}
	}
	c.reach(ctx, inspection.Page.Links, way)
}

// reach notes how the crawl came to the site's own pages among some links, and
// queues those that it may follow.
func (c *checker) reach(ctx context.Context, links []page.Link, way Arrival) {
	var fresh []string
	for _, link := range links {
		row, known := c.findOwn(link.URL)
		switch {
		case known:
			c.arrive(row, way, !link.NoFollow)
		case !link.NoFollow && c.IsOwn(link.URL):
			fresh = append(fresh, link.URL)
		}
	}
	// Pages past the limit are not stored, or endless facets would fill the list.
	for len(fresh) > 0 && ctx.Err() == nil {
		room := min(c.limit-c.taken, len(fresh))
		if room == 0 || !c.addURLs(ctx, fresh[:room], fromLink) {
			c.cut = true
			return
		}
		for _, url := range fresh[:room] {
			if row, ok := c.Find(url); ok {
				c.arrive(row, way, true)
			}
		}
		fresh = slices.DeleteFunc(fresh[room:], func(url string) bool {
			_, known := c.Find(url)
			return known
		})
	}
}

func (c *checker) arrive(row Row, way Arrival, followed bool) {
	if way.Linked && row == way.From {
		return
	}
	if !followed {
		way.Depth = -1
	}
	if earlier, known := c.arrival(row); !known || earlier.Depth < 0 && way.Depth >= 0 {
		c.pages.mu.Lock()
		c.pages.arrivals[row] = way
		c.pages.mu.Unlock()
	}
	if followed {
		c.enqueue(row)
	}
}

// findOwn is Find for the site's own URLs. It remembers the last origin, since
// a crawl asks about every link of every page.
func (c *checker) findOwn(url string) (Row, bool) {
	prefix, path := fetch.Split(url)
	if prefix != c.ownPrefix {
		if !c.IsOwn(prefix) {
			return 0, false
		}
		c.ownPrefix = prefix
	}
	return c.store.find(c.origins.home, robots.Path(path))
}
