package site

import (
	"context"
	"sync"
	"time"
)

// Run follows and pauses one call of Check. The zero value is ready to use.
type Run struct {
	mu          sync.Mutex
	done, total int
	worked      time.Duration // before the latest resumption
	since       time.Time
	resumed     chan struct{} // not nil while paused
}

// Progress is how far a run has got.
type Progress struct {
	Done, Total int
	Rate        float64       // pages a second
	Left        time.Duration // 0 if not known yet
	Paused      bool
}

// Progress returns the state of the run.
func (r *Run) Progress() Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := Progress{Done: r.done, Total: r.total, Paused: r.resumed != nil}
	worked := r.worked
	if !p.Paused && !r.since.IsZero() {
		worked += time.Since(r.since)
	}
	if p.Done > 0 && worked > 0 {
		p.Rate = float64(p.Done) / worked.Seconds()
		p.Left = time.Duration(float64(p.Total-p.Done) / p.Rate * float64(time.Second)).Round(time.Second)
	}
	return p
}

// TogglePause holds back further requests, or lets them go on.
func (r *Run) TogglePause() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.resumed != nil {
		close(r.resumed)
		r.resumed, r.since = nil, time.Now()
		return
	}
	if r.resumed = make(chan struct{}); !r.since.IsZero() {
		r.worked += time.Since(r.since)
	}
}

func (r *Run) advance(done, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.since.IsZero() {
		r.since = time.Now()
	}
	r.done, r.total = r.done+done, max(r.total, total)
}

func (r *Run) waitWhilePaused(ctx context.Context) {
	r.mu.Lock()
	resumed := r.resumed
	r.mu.Unlock()
	if resumed != nil {
		select {
		case <-resumed:
		case <-ctx.Done():
		}
	}
}
