package site

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"robotscope/internal/text"
	"robotscope/robots"
)

// Tally counts verdicts.
type Tally struct{ Allowed, Blocked, Unknown int }

// Total is the number of URLs counted.
func (t Tally) Total() int { return t.Allowed + t.Blocked + t.Unknown }

func (t *Tally) add(a Answer, n int) {
	switch a {
	case Yes:
		t.Allowed += n
	case No:
		t.Blocked += n
	case Unknown:
		t.Unknown += n
	}
}

// View is a snapshot with one judge's verdict on every row. It is immutable.
type View struct {
	Snapshot
	Judge *Judge
	Tally

	verdicts [][]Verdict // by chunk
	decided  []int       // by line of the site's robots.txt
}

// View judges a snapshot. If earlier is an older view by the same judge, only
// the rows since then are judged.
func (j *Judge) View(ctx context.Context, snapshot Snapshot, earlier *View) (*View, error) {
	v := &View{Snapshot: snapshot, Judge: j, verdicts: make([][]Verdict, len(snapshot.chunks)), decided: []int{0}}
	done := 0
	if earlier != nil && earlier.Judge == j && earlier.Len <= snapshot.Len {
		done, v.Tally, v.decided = copy(v.verdicts, earlier.verdicts), earlier.Tally, slices.Clone(earlier.decided)
	} else if file := j.File(); file != nil {
		v.decided = make([]int, file.Counted()+1)
	}
	err := inParallel(ctx, len(v.chunks)-done, func() func(int) {
		return func(i int) {
			c := v.chunks[done+i]
			verdicts := make([]Verdict, len(c.entries))
			for k, e := range c.entries {
				verdicts[k] = j.verdict(c.hosts[e.host].origin, c.path(k))
			}
			v.verdicts[done+i] = verdicts
		}
	})
	if err != nil {
		return nil, err
	}
	var counts [1 << answerBits]int
	for _, verdicts := range v.verdicts[done:] {
		for _, verdict := range verdicts {
			counts[verdict.Allowed()]++
			v.decided[verdict.OwnLine()]++
		}
	}
	for _, a := range []Answer{Unknown, Yes, No} {
		v.add(a, counts[a])
	}
	return v, nil
}

// inParallel runs steps 0 to n-1 on all cores, and looks for cancellation
// between them. Each worker gets its own step function, with its own scratch.
func inParallel(ctx context.Context, n int, newStep func() func(i int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) {
		workers.Go(func() {
			step := newStep()
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				step(i)
				runtime.Gosched() // a key press must not wait out a time slice
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// Decides is the number of URLs that a line of the site's robots.txt decides.
func (v *View) Decides(line int) int {
	if line < 1 || line >= len(v.decided) {
		return 0
	}
	return v.decided[line]
}

// Blockers lists the Disallow rules that decide the most URLs.
func (v *View) Blockers(most int) []robots.Rule {
	if v.Judge.Matcher == nil {
		return nil
	}
	rules := slices.DeleteFunc(v.Judge.Matcher.Rules(), func(r robots.Rule) bool { return r.Allow || v.Decides(r.Line) == 0 })
	slices.SortStableFunc(rules, func(a, b robots.Rule) int { return v.Decides(b.Line) - v.Decides(a.Line) })
	return rules[:min(len(rules), most)]
}

// Page returns one row.
func (v *View) Page(row Row) *Page {
	p := new(Page)
	v.read(p, row)
	return p
}

func (v *View) read(p *Page, row Row) {
	// Rows mostly come in order, so the last one's chunk is worth a try.
	if c := p.chunk; c == nil || row < c.first || int(row-c.first) >= len(c.entries) {
		i := v.chunkOf(row)
		p.judge, p.snapshot, p.chunk, p.verdicts = v.Judge, &v.Snapshot, v.chunks[i], v.verdicts[i]
	}
	p.moveTo(p.chunk, int(row-p.chunk.first))
	p.Verdict = p.verdicts[p.at]
}

func (v *View) pagesOf(i int, p *Page, visit func(*Page) bool) bool {
	p.judge, p.snapshot = v.Judge, &v.Snapshot
	for k, verdict := range v.verdicts[i] {
		p.moveTo(v.chunks[i], k)
		if p.Verdict = verdict; !visit(p) {
			return false
		}
	}
	return true
}

// Pages yields every row in order.
func (v *View) Pages() iter.Seq[*Page] {
	return func(yield func(*Page) bool) {
		var p Page
		for i := range v.chunks {
			if !v.pagesOf(i, &p, yield) {
				return
			}
		}
	}
}

// Select returns, in order, the rows that keep accepts. It calls keep on all cores.
func (v *View) Select(ctx context.Context, keep func(*Page) bool) ([]Row, error) {
	return v.selectBy(ctx, func() func(*Page) bool { return keep })
}

func (v *View) selectBy(ctx context.Context, newTest func() func(*Page) bool) ([]Row, error) {
	parts := make([][]Row, len(v.chunks))
	err := inParallel(ctx, len(v.chunks), func() func(int) {
		var p Page
		var rows []Row
		keep := newTest()
		return func(i int) {
			rows = rows[:0]
			v.pagesOf(i, &p, func(p *Page) bool {
				if keep(p) {
					rows = append(rows, p.Row)
				}
				return true
			})
			parts[i] = slices.Clone(rows)
		}
	})
	return slices.Concat(parts...), err
}

// Doubts says which verdicts are unknown or may be wrong, and why.
func (s *Snapshot) Doubts() []string {
	const mostNamed = 5
	var doubts []string
	seen := map[*origin]bool{}
	if doubt := s.Site.Robots.Doubt(); doubt != "" {
		doubts = append(doubts, doubt)
	}
	for _, c := range s.chunks {
		for _, h := range c.hosts {
			if !h.origin.ownRules && !seen[h.origin] {
				seen[h.origin] = true
				if doubt := h.origin.robots.Doubt(); doubt != "" {
					doubts = append(doubts, doubt)
				}
			}
		}
	}
	if len(doubts) > mostNamed {
		// The last is kept, as it is the one that names a limit if any was reached.
		last := doubts[len(doubts)-1]
		doubts = append(doubts[:mostNamed-1], last, "and so for "+text.Count(len(doubts)-mostNamed, "more origin"))
	}
	return doubts
}

// PagesAt yields the given rows.
func (v *View) PagesAt(rows []Row) iter.Seq[*Page] {
	return func(yield func(*Page) bool) {
		p := new(Page)
		for _, row := range rows {
			if v.read(p, row); !yield(p) {
				return
			}
		}
	}
}

// Checked counts the pages that have been fetched, and those of them that are indexable.
func (v *View) Checked() (checked, indexable int) {
	var p Page
	for i, c := range v.chunks {
		if c.visits.Load() == nil {
			continue
		}
		v.pagesOf(i, &p, func(p *Page) bool {
			if p.Visit() != nil {
				if checked++; p.Indexing().Indexable == Yes {
					indexable++
				}
			}
			return true
		})
	}
	return checked, indexable
}
