package crawl

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"time"

	"robotscope/internal/gather/page"
	"robotscope/internal/gather/render"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

// Rendering is what a page says after its scripts have run. With a Fault, only the Trace is set.
type Rendering struct {
	render.Trace
	Facts  page.Facts
	Links  []Link // those of the HTML too
	Assets []uint32
}

// AsRendered returns a rendered visit as a crawler has it that runs scripts. If they failed, that is its Fault.
func (v *Visit) AsRendered() Visit {
	seen := *v
	seen.Served = v
	if r := v.Rendering; r.Fault.Exists() {
		seen.Fault = r.Fault
	} else {
		seen.Facts, seen.Links, seen.Assets = r.Facts, r.Links, r.Assets
	}
	return seen
}

// AsServed is the visit with the facts of its HTML.
func (v *Visit) AsServed() *Visit {
	if v.Served != nil {
		return v.Served
	}
	return v
}

// UsesRendering reports whether a crawler has the page by way of its scripts, whether or not they failed.
func (v *Visit) UsesRendering() bool { return v.Served != nil && v.Rendering != nil }

// IsRendered reports whether the visit's facts are those of the rendered page.
func (v *Visit) IsRendered() bool { return v.UsesRendering() && !v.Fault.Exists() }

// IsRenderedBy reports whether the visit has a rendering that counts for an agent. As Google has it,
// a noindex in the HTML ends the matter before any script runs.
func (v *Visit) IsRenderedBy(agent *robots.Agent, now time.Time) bool {
	return v.Rendering != nil && render.Runs(agent) && !robots.Applying(v.AsServed().Directives, *agent, now).NoIndex
}

// WithoutRendering is the result of the same runs, had no script been run.
func (r Result) WithoutRendering() Result {
	if !r.Rendered {
		return r
	}
	r.Rendered, r.RenderedMadeUp, r.Home.Visit.Rendering = false, MadeUp{}, nil
	r.Visits = slices.Clone(r.Visits)
	for i := range r.Visits {
		r.Visits[i].Rendering = nil
	}
	return r
}

// AsRendered is Visit.AsRendered for an inspected page.
func (i *Inspection) AsRendered() *Inspection {
	seen := &Inspection{URL: i.URL, Visit: i.Visit.AsRendered(), Page: i.Page}
	if seen.Visit.IsRendered() {
		seen.Page = i.Rendered
	}
	return seen
}

// SetRenderer has the pages rendered that are fetched from now on. With nil, they no longer are.
func (r *Recorder) SetRenderer(renderer *render.Renderer) { r.renderer.Store(renderer) }

// Renderer is nil while pages are not rendered.
func (r *Recorder) Renderer() *render.Renderer { return r.renderer.Load() }

// fetch is Fetch, and renders the page if that is wanted.
func (r *Recorder) fetch(ctx context.Context, url string, depth page.Depth) *Inspection {
	renderer := r.Renderer()
	if renderer == nil {
		return Fetch(ctx, r.site, url, depth)
	}
	var body bytes.Buffer
	inspection, header := fetchKeeping(ctx, r.site, url, depth, &body)
	if !needsRendering(renderer, url, &inspection.Visit) {
		return inspection
	}
	doc := &render.Document{URL: url, Header: header, Body: body.Bytes(), Page: inspection.Page}
	result := renderer.Render(ctx, doc, depth)
	inspection.Rendered = result.Page
	inspection.Visit.Rendering = &Rendering{Trace: result.Trace, Facts: result.Page.Facts}
	return inspection
}

// fetchSeen is fetch, and gives the page as the crawl follows it.
func (r *Recorder) fetchSeen(ctx context.Context, url string, depth page.Depth) *Inspection {
	return r.followed(r.fetch(ctx, url, depth))
}

// followed is a page as the crawler has it for which it was rendered.
func (r *Recorder) followed(inspection *Inspection) *Inspection {
	if inspection.Visit.Rendering == nil {
		return inspection
	}
	agent := robots.NewAgent("Googlebot") // for a file that is resumed without rendering
	if renderer := r.Renderer(); renderer != nil {
		agent = renderer.Judge.Agent
	}
	if inspection.Visit.IsRenderedBy(&agent, r.site.Now()) {
		return inspection.AsRendered()
	}
	return inspection
}

func needsRendering(renderer *render.Renderer, url string, visit *Visit) bool {
	return visit.CanBeRendered() && renderer.Judge.Allows(url) != site.No
}

// CanBeRendered reports whether a crawler that may fetch the page would get as far as its scripts.
// A page that says noindex is rendered all the same, to see whether a script takes that back.
func (v *Visit) CanBeRendered() bool {
	return v.Status == http.StatusOK && !v.Fault.Exists() && v.HTML && v.Refresh == ""
}

// lacksRendering reports whether a page's scripts have not run to their end under the renderer's rules.
func lacksRendering(renderer *render.Renderer, url string, visit *Visit) bool {
	if r := visit.Rendering; r != nil {
		return r.Fault.Exists() || r.Outdated(renderer.Judge.Allows) != nil
	}
	return needsRendering(renderer, url, visit)
}

// renderedMadeUp is the answer for the made-up path after its scripts, which may send it to a real error page.
func (r *Recorder) renderedMadeUp(ctx context.Context, inspection *Inspection, agent robots.Agent) MadeUp {
	seen := r.followed(inspection)
	if !seen.Visit.IsRendered() {
		return MadeUp{}
	}
	madeUp := r.madeUpOf(seen, agent)
	if madeUp.Target != "" && r.site.Address().IsOwn(madeUp.Target) {
		end := r.fetchSeen(ctx, madeUp.Target, page.Head)
		madeUp = r.madeUpOf(end, agent)
		madeUp.URL, madeUp.Status, madeUp.Target = seen.URL, seen.Visit.Status, end.URL
	}
	return madeUp
}

// IsScriptFault reports whether the page's own answer was whole, and only its rendering is not known.
func (v *Visit) IsScriptFault() bool { return v.UsesRendering() && v.Fault.Exists() }
