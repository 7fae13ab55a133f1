package crawl

import (
	"context"
	"net/http"

	"robotscope/internal/gather/page"
	"robotscope/robots"
)

// MadeUpName is the last segment of a path that no site has. It is always the same, so that two runs can be compared.
const MadeUpName = "robotscope-no-such-page-4c1f9e"

// MadeUp is how the site answers for a made-up path. It is zero if that is not known.
type MadeUp struct {
	URL         string
	Status      int    // of the path itself
	FinalStatus int    // at the end of any redirects
	Target      string // where those end, or ""
	// Of the page that came, which is the site's error page or its catch-all page.
	Title                string
	Hash, Gist, Template uint64
	NoIndex              bool
}

// Gave reports whether a page is the one that the made-up path got, apart from changing text and its own URL.
func (p *MadeUp) Gave(f *page.Facts) bool {
	isSameText := f.Hash != 0 && f.Hash == p.Hash || f.Gist != 0 && f.Gist == p.Gist
	isCaught := p.FinalStatus == http.StatusOK && f.Template != 0 && f.Template == p.Template
	return isSameText && f.Title == p.Title || isCaught
}

func (p *Plan) needsMadeUp(result *Result) bool {
	return p.Related || p.MadeUp || result.Rendered || hasLookalikes(result.Visits) // all shells look alike
}

// ForgetMadeUp drops the answer for the made-up path, unless a run with this plan would have asked for it.
func (r *Result) ForgetMadeUp(plan Plan) {
	if !plan.needsMadeUp(r) {
		r.MadeUp, r.RenderedMadeUp = MadeUp{}, MadeUp{}
	}
}

// askMadeUp asks for the made-up path, once the site has shown that it answers.
func (r *run) askMadeUp(ctx context.Context) {
	isKnown := r.plan.Resume && r.earlier.MadeUp.URL != "" && !mayPass(r.earlier.MadeUp.FinalStatus) &&
		r.earlier.MadeUp.Target == "" && (r.recorder.Renderer() == nil || r.earlier.RenderedMadeUp.URL != "")
	if r.gaveUp || len(r.health.good)+len(r.reused) == 0 || isKnown {
		return
	}
	if result := r.recorder.Result(); !r.plan.needsMadeUp(&result) {
		return
	}
	r.control.waitWhilePaused(ctx)
	r.recorder.AskMadeUp(ctx, r.plan.Agent)
	r.readLookalikes(ctx)
}

// AskMadeUp asks for the made-up path, so that a page which only repeats its answer is known to be missing.
func (r *Recorder) AskMadeUp(ctx context.Context, agent robots.Agent) {
	s := r.site
	if ctx.Err() != nil || !s.Source.CanFetchPages() {
		return
	}
	url := s.Address().Home() + MadeUpName
	s.Gate.Name(url) // it is no link
	inspection := r.fetch(ctx, url, page.Head)
	if inspection.Visit.Fault.Exists() {
		return
	}
	madeUp, rendered := r.madeUpOf(inspection, agent), r.renderedMadeUp(ctx, inspection, agent)
	r.update(func() { r.result.MadeUp, r.result.RenderedMadeUp = madeUp, rendered })
}

func (r *Recorder) madeUpOf(inspection *Inspection, agent robots.Agent) MadeUp {
	visit := &inspection.Visit
	return MadeUp{
		URL: inspection.URL, Status: visit.Status, FinalStatus: visit.FinalStatus, Target: visit.Target(),
		Title: inspection.Page.Title, Hash: inspection.Page.Hash,
		Gist: inspection.Page.Gist, Template: inspection.Page.Template,
		NoIndex: robots.Applying(inspection.Page.Directives, agent, r.site.Now()).NoIndex,
	}
}
