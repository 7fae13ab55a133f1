package study

import (
	"context"
	"iter"
	"strings"
	"sync"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/base/diag"
	"robotscope/internal/gather/probe"
	"robotscope/robots"
)

// Pace bounds the work on a list: the sites in progress, which stay below 256 open files, and
// the results that wait in memory for a slow site before them.
type Pace struct{ atOnce, mostWaiting int }

// The paces.
var (
	RobotsPace  = Pace{64, 2048} // where only robots.txt is fetched
	AuditPace   = Pace{8, 32}
	BrowserPace = Pace{2, 32} // where pages are rendered
)

// ForSmallResults lets many results wait, so that a slow site hardly holds up the work on later ones.
func (p Pace) ForSmallResults() Pace { return Pace{p.atOnce, RobotsPace.mostWaiting} }

// SideBySide works on several sites at once, and yields the results in the order of the list.
// Later sites go on while a slow one is awaited. After ctx ends, no further site is begun.
func SideBySide[R any](
	ctx context.Context, sites []string, pace Pace, work func(ctx context.Context, name string) R,
) iter.Seq[R] {
	return func(yield func(R) bool) {
		var workers sync.WaitGroup
		defer workers.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()

		inOrder, jobs := make(chan chan R, pace.mostWaiting), make(chan func())
		for range pace.atOnce {
			workers.Go(func() {
				for job := range jobs {
					job()
				}
			})
		}
		workers.Go(func() {
			defer close(inOrder)
			defer close(jobs)
			for _, name := range sites {
				if ctx.Err() != nil {
					return
				}
				result := make(chan R, 1)
				jobs <- func() { result <- work(ctx, name) }
				select {
				case inOrder <- result:
				case <-ctx.Done():
				}
			}
		})
		for result := range inOrder {
			if !yield(<-result) {
				return
			}
		}
	}
}

// Brief is one site of a list, in short. It holds nothing of the site's study, which can be freed.
type Brief struct {
	Name    string
	Failure error           // why nothing is known; nil if something is
	Gaps    diag.List       // what could not be seen
	Access  []robots.Access // for each agent that was asked about; nil if robots.txt is unknown
	// Refused and Differing are the crawlers whose names a probe has found the server to treat so.
	Refused, Differing []string

	IsAudited bool
	IsChecked bool // its pages were fetched
	URLs      int
	Worst     string         // the title of the worst problem; "" without one
	Severity  audit.Severity // of that problem
	Accepted  int            // findings that the settings accept
}

// Brief says in short how much of the site its robots.txt opens to some agents.
func (s *Study) Brief(agents []robots.Agent) Brief {
	b := Brief{Name: s.Source.Name, Gaps: s.Robots.Gaps()}
	probed := s.Recorder.Result().Probe
	b.Gaps = b.Gaps.With(probed.Gaps()...)
	for _, agent := range agents {
		switch probed.Outcome(agent.Token) {
		case probe.Refuses:
			b.Refused = append(b.Refused, agent.Token)
		case probe.Differs:
			b.Differing = append(b.Differing, agent.Token)
		default:
		}
	}
	if file := s.Robots.File; file != nil && !s.Robots.IsFailing() {
		for _, agent := range agents {
			b.Access = append(b.Access, file.Compile(s.Config.Roster.InDialect(agent)).Access())
		}
	}
	return b
}

// With adds what an audit has found.
func (b Brief) With(audited Answer) Brief {
	b.IsAudited, b.URLs, b.Gaps = true, audited.View.Len, audited.Findings.Gaps
	b.IsChecked, b.Accepted = audited.View.Crawl.Checked, audited.Findings.Accepted
	if problems := audited.Findings.Problems; len(problems) > 0 {
		b.Worst, b.Severity = strings.Clone(problems[0].Title), problems[0].Severity // not a part of the site's memory
	}
	return b
}
