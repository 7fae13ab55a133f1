package crawl

import (
	"context"
	"sync"
	"time"
)

// Control follows and pauses one run. The zero value is ready to use.
type Control struct {
	mu      sync.Mutex
	counts  Progress      // without what follows from the times
	worked  time.Duration // before the latest resumption
	since   time.Time
	resumed chan struct{} // not nil while paused
}

// Progress is how far a run has got.
type Progress struct {
	Done, Total int
	Rate        float64       // pages a second
	Left        time.Duration // 0 if not known yet
	// Assets is how many are requested after the pages, and AssetsDone how many of them have answered.
	Assets, AssetsDone int
	Paused             bool
	Held               int // requests that the pause holds back
}

// Progress returns the state of the run.
func (c *Control) Progress() Progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.counts
	p.Paused = c.resumed != nil
	worked := c.worked
	if !p.Paused && !c.since.IsZero() {
		worked += time.Since(c.since)
	}
	if p.Done > 0 && worked > 0 {
		p.Rate = float64(p.Done) / worked.Seconds()
		p.Left = time.Duration(float64(p.Total-p.Done) / p.Rate * float64(time.Second)).Round(time.Second)
	}
	return p
}

// TogglePause holds back further requests, or lets them go on.
func (c *Control) TogglePause() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.resumed != nil {
		close(c.resumed)
		c.resumed = nil
		c.since = time.Now()
		return
	}
	c.resumed = make(chan struct{})
	if !c.since.IsZero() {
		c.worked += time.Since(c.since)
	}
}

func (c *Control) advance(done, total int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.since.IsZero() {
		c.since = time.Now()
	}
	c.counts.Done = done
	c.counts.Total = total
}

func (c *Control) count(change func(*Progress)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.counts)
}

func (c *Control) waitWhilePaused(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	resumed := c.resumed
	if resumed == nil {
		return
	}
	c.counts.Held++
	c.mu.Unlock()
	select {
	case <-resumed:
	case <-ctx.Done():
	}
	c.mu.Lock()
	c.counts.Held--
}
