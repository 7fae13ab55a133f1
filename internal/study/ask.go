package study

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/view"
	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/saved"
	"robotscope/robots"
)

// Question is what a command asks of a loaded study.
type Question struct {
	Agent  robots.Agent
	Fetch  Fetch
	Filter view.Filter // chooses the pages to fetch. If it names checks, they are run.
	// IsList says that only a list of URLs is wanted, so that less need be kept of each page.
	IsList     bool
	HasFolders bool           // the answer will be shown by folder, so those are made beside the audit
	Audit      *audit.Options // nil for no audit
	Baseline   *Baseline      // for the audit, or nil
}

// Fetch is which pages a question requests.
type Fetch uint8

// The choices.
const (
	NoPage     Fetch = iota
	KnownPages       // --check
	AllPages         // --crawl
)

// Ask fetches what a question needs, and answers it. If fetching is interrupted, the answer is about what has come.
func (s *Study) Ask(ctx context.Context, q Question) (Answer, error) {
	if err := s.refuseUnrendered(); err != nil {
		return Answer{}, err
	}
	lasting := context.WithoutCancel(ctx)
	plan := crawl.Plan{Lean: q.IsList}
	if q.needsAudit() {
		plan = audit.Plan()
		plan.Assets = q.runs(audit.AssetsID)
	}
	plan.Crawl, plan.Agent = q.Fetch == AllPages, q.Agent
	v, err := s.View(lasting, s.Judge(q.Agent), nil)
	if err != nil {
		return Answer{}, err
	}
	a := Answer{View: v, Baseline: q.Baseline}
	if q.Fetch == NoPage {
		a.Diagnostics = s.heldPages()
	} else if a.Diagnostics, err = s.fetch(ctx, v, q.Filter, plan); err != nil {
		return a, err
	}
	if err := s.RefuseFinished(ctx); err != nil {
		return a, err
	}
	if q.needsAudit() {
		s.readForAudit(ctx)
	}
	if q.runs(audit.VariantsID) {
		s.readVariants(ctx)
	}
	if a.View, err = view.New(lasting, s.inputOf(v, plan), v); err != nil {
		return a, err
	}
	if q.Fetch != NoPage {
		ctx = lasting
		a.Diagnostics = a.Diagnostics.With(slices.Concat(s.heldRendering(), view.PageNotes(a.View), view.PageGaps(a.View))...)
	}
	if !q.needsAudit() {
		a.Diagnostics = a.Diagnostics.With(view.ProbeNotes(a.View)...).With(a.View.Crawl.Probe.Gaps()...)
		return a, nil
	}
	var beside sync.WaitGroup
	defer beside.Wait()
	if audited := a.View; q.HasFolders {
		beside.Go(func() { audited.PrepareFolders(ctx) })
	}
	if a, err = a.Finished(ctx, *cmp.Or(q.Audit, new(audit.Options))); err == nil {
		a.Diagnostics = a.Diagnostics.With(slices.Concat(view.Notes(a.View), a.Findings.Unjudged, a.Findings.Gaps)...)
	}
	return a, err
}

func (q Question) needsAudit() bool { return q.Audit != nil || q.Filter.Checks() != nil }

// runs reports whether the findings of a check are wanted. If not, the requests that only it needs are spared.
func (q Question) runs(check string) bool {
	if named := q.Filter.Checks(); named != nil {
		return slices.Contains(named, check)
	}
	return q.Audit != nil && !slices.Contains(q.Audit.Ignore, check)
}

// fetch checks the pages that pass a filter, and says how many it left out because only logs name them.
func (s *Study) fetch(ctx context.Context, v *view.View, filter view.Filter, plan crawl.Plan) (diag.List, error) {
	rows, err := v.Filter(context.WithoutCancel(ctx), filter.BeforeCheck())
	if err != nil {
		return nil, err
	}
	plan.Rows = view.RowsToCheck(v, filter, rows)
	s.checkWatched(ctx, plan)
	if leftOut := len(rows) - len(plan.Rows); leftOut > 0 {
		return diag.List{{Code: diag.LoggedURLsNotAsked, Count: leftOut}}, nil
	}
	return nil, nil
}

// checkWatched is Check, with OnCheck told of it.
func (s *Study) checkWatched(ctx context.Context, plan crawl.Plan) {
	control := new(crawl.Control)
	if s.OnCheck != nil {
		s.Pages.PlanPace(ctx)
		defer s.OnCheck(control)()
	}
	s.Check(ctx, plan, control)
}

// inputOf leaves out what was kept only for the file. So a command prints the same whether or not it saves.
func (s *Study) inputOf(earlier *view.View, plan crawl.Plan) view.Input {
	in := s.Input(earlier.Judge)
	if s.Saver.Path() != "" && !in.Crawl.Crawled {
		visits := make([]crawl.Visit, len(in.Crawl.Visits))
		for i, visit := range in.Crawl.Visits {
			visits[i] = saved.AtDepth(visit, plan.Depth)
		}
		in.Crawl.Visits = visits
		in.Crawl.ForgetMadeUp(plan)
	}
	return in
}

// heldPages points to the pages of a saved site that a question leaves aside.
func (s *Study) heldPages() diag.List {
	switch held := s.Held(); {
	case held.Links:
		return diag.List{{Code: diag.SavedHoldsCrawl, Count: s.replay.Pages()}}
	case held.Pages:
		return diag.List{{Code: diag.SavedHoldsCheck, Count: s.replay.Pages()}}
	default:
		return nil
	}
}

// Held is the evidence that needs no request: the logs, and what a saved site holds.
func (s *Study) Held() Evidence {
	held := Evidence{Logs: s.heldLogs != nil || s.Config.Options.Logs.Files != nil}
	if s.replay != nil {
		held.Pages, held.Links = s.replay.Extent().Checked, s.replay.Extent().Crawled
	}
	return held
}

// WithHeldPages has a question show the check or the crawl that a saved site holds, if its filter needs them.
func (s *Study) WithHeldPages(q Question) Question {
	asked := Evidence{Pages: q.Fetch != NoPage, Links: q.Fetch == AllPages, Logs: true, Baseline: true}
	switch {
	case !asked.Lack(q.Filter).Exists():
	case s.Held().Links:
		q.Fetch = AllPages
	case s.Held().Pages:
		q.Fetch = KnownPages
	}
	return q
}
