package audit

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/settings"
)

// acceptor takes what the user has accepted out of findings.
type acceptor struct {
	list     []settings.Acceptance
	patterns []site.Exclusion
	isNeeded []bool
	checks   map[string]bool // that the list names
	// batches has the patterns of each batchSize entries in one, so that a URL passes over most of a long list.
	batches []site.Exclusion
}

// batchSize keeps the longest patterns together within what is read of a robots.txt.
const batchSize = 25

func newAcceptor(list []settings.Acceptance) (*acceptor, error) {
	a := &acceptor{list: list, patterns: make([]site.Exclusion, len(list)), isNeeded: make([]bool, len(list))}
	a.checks = map[string]bool{}
	for i, accepted := range list {
		a.checks[accepted.Check] = true
		if err := ValidateID(accepted.Check); err != nil {
			return nil, fmt.Errorf("in an accepted finding, %w", err)
		}
		if accepted.URL == "" {
			continue
		}
		var err error
		if a.patterns[i], err = site.NewExclusion([]string{accepted.URL}); err != nil {
			return nil, fmt.Errorf("the url of an accepted finding is a pattern as in robots.txt, such as /old/, not %q",
				accepted.URL)
		}
	}
	for batch := range slices.Chunk(list, batchSize) {
		var patterns []string
		for _, accepted := range batch {
			patterns = append(patterns, cmp.Or(accepted.URL, "*"))
		}
		all, _ := site.NewExclusion(patterns) // each has passed alone
		a.batches = append(a.batches, all)
	}
	return a, nil
}

// matching yields the positions of the entries for a check's finding on a URL, which is "" for robots.txt itself.
func (a *acceptor) matching(check, url string) iter.Seq[int] {
	path := urltext.Normal(cmp.Or(url, "/robots.txt"))
	isRules := path == "/robots.txt" // which no pattern of a robots.txt matches
	return func(yield func(int) bool) {
		for n, batch := range a.batches {
			if !isRules && !batch.Has(path) {
				continue
			}
			for i := n * batchSize; i < min((n+1)*batchSize, len(a.list)); i++ {
				accepted := &a.list[i]
				isNamed := isRules && accepted.URL == path || a.patterns[i].Has(path)
				if accepted.Check == check && (accepted.URL == "" || isNamed) && !yield(i) {
					return
				}
			}
		}
	}
}

// takes reports whether a check's finding on a URL is accepted.
func (a *acceptor) takes(check, url string) (isTaken bool) {
	for i := range a.matching(check, url) {
		a.isNeeded[i], isTaken = true, true
	}
	return isTaken
}

// accept drops the findings whose evidence is all accepted, and notes the acceptances that are needless.
func (r *Report) accept(list []settings.Acceptance, findings []Finding) (open []Finding) {
	a, _ := newAcceptor(list) // Validate has seen its errors
	open = findings[:0]
	for _, f := range findings {
		if a.checks[f.Check.ID] && !f.isOpen(a) {
			r.Accepted++
		} else {
			open = append(open, f)
		}
	}
	for _, f := range r.Repeats { // a fault is still there while another finding tells of it
		for i := 0; a.checks[f.Check.ID] && i < f.EvidenceCount(); i++ {
			a.takes(f.Check.ID, f.SubjectAt(i).URL)
		}
	}
	r.NotFound = r.needless(a)
	return open
}

// needless lists the acceptances that met no finding, though all that they could match was examined.
func (r *Report) needless(a *acceptor) (list []settings.Acceptance) {
	isSearched := map[string]bool{}
	for i, accepted := range a.list {
		check, hasRun := r.ran[accepted.Check]
		isExcluded := accepted.URL != "" && r.in.Site.Excluded.Has(accepted.URL)
		if a.isNeeded[i] || !hasRun || !r.sawAllFor(check) || isExcluded {
			continue
		}
		if !isSearched[check.ID] {
			isSearched[check.ID] = true
			r.keepForUnexamined(a, check)
		}
		if !a.isNeeded[i] {
			list = append(list, accepted)
		}
	}
	return list
}

// sawAllFor reports whether the audit knows every URL that a check could name. For pages, that takes a crawl.
func (r *Report) sawAllFor(check Check) bool {
	readsPages := check.NeedsPages() || check.examines != nil
	return len(r.Gaps) == 0 && (!readsPages || r.in.Crawl.Crawled) && (check.examinesOther == nil || r.Unjudged == nil)
}

// keepForUnexamined marks the entries that match a known URL which a check could not judge.
func (r *Report) keepForUnexamined(a *acceptor, check Check) {
	if check.examinesOther != nil || !check.NeedsPages() && check.needs&(needsSitemaps|needsURLs) == 0 {
		return // its findings are not on pages
	}
	rows, _ := r.in.Select(r.in.ctx, func(p *view.Page) bool {
		return p.IsOwn() && !r.Examined(Key{Check: check.ID, Subject: p.Path, IsURL: true})
	})
	for p := range r.in.PagesAt(rows) {
		for i := range a.matching(check.ID, p.URL()) {
			// Most sites have pages that no crawl reads. They do not keep an entry for the whole check.
			a.isNeeded[i] = a.isNeeded[i] || a.list[i].URL != "" || p.IsExcluded()
		}
	}
}

// isOpen reports whether any evidence is not accepted, and leaves only that in the finding.
func (f *Finding) isOpen(a *acceptor) bool {
	all, taken := f.EvidenceCount(), 0
	var examples []string
	for e := range f.Evidence() {
		if a.takes(f.Check.ID, e.URL) {
			taken++
		} else if e.URL != "" {
			examples = addExamples(examples, e.URL)
		}
	}
	if taken > 0 && taken < all {
		f.drop(a)
		f.settle()
		f.Examples = slices.DeleteFunc(slices.Clone(f.Examples), func(example string) bool {
			url, _, _ := strings.Cut(example, " ")
			return a.takes(f.Check.ID, url)
		})
		if len(f.Examples) == 0 {
			f.Examples = examples
		}
		f.Count = max(f.Count-taken, 1)
		remark := fmt.Sprintf(" (accepted, and not listed: %s)", text.Number(taken))
		f.title, f.Message = cmp.Or(f.title, f.Message)+remark, f.Message+remark
	}
	return taken < all
}

func (f *Finding) drop(a *acceptor) {
	without := func(rows []store.Row) []store.Row {
		isTaken := func(row store.Row) bool { return a.takes(f.Check.ID, f.in.URL(row)) }
		return slices.DeleteFunc(slices.Clone(rows), isTaken)
	}
	f.Rows, f.order = without(f.Rows), without(f.order)
	f.others = slices.DeleteFunc(slices.Clone(f.others), func(e Evidence) bool { return a.takes(f.Check.ID, e.URL) })
}
