package crawl

import (
	"context"
	"net/http"

	"robotscope/internal/gather/page"
)

// hasLookalikes reports whether two pages have the same title and size. If the site has a catch-all page, they may
// both be that. A plain check asks for the made-up path only then.
func hasLookalikes(visits []Visit) bool {
	type look struct {
		title string
		size  int
	}
	seen := map[look]bool{}
	for i := range visits {
		visit := &visits[i]
		if !mayBeErrorPage(visit) {
			continue
		}
		key := look{visit.Title, visit.Size}
		if seen[key] {
			return true
		}
		seen[key] = true
	}
	return false
}

func mayBeErrorPage(visit *Visit) bool {
	return visit.Status == http.StatusOK && visit.HTML && !visit.Shell && visit.Title != ""
}

// readLookalikes fetches again the pages that have the title of the made-up path's page, if their text was not read.
func (r *run) readLookalikes(ctx context.Context) {
	result := r.recorder.Result()
	if r.plan.Depth != page.Directives || result.MadeUp.Hash == 0 {
		return
	}
	snapshot := r.site.Snapshot()
	for i := range result.Visits {
		visit := &result.Visits[i]
		if !mayBeErrorPage(visit) || visit.Hash != 0 || visit.Title != result.MadeUp.Title {
			continue
		}
		inspection := Fetch(ctx, r.site, snapshot.URL(visit.Row), page.Head)
		if ctx.Err() != nil {
			return
		}
		r.recorder.record(visit.Row, inspection, nil)
	}
}
