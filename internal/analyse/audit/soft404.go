package audit

import (
	"net/http"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
)

func softNotFound(in *input) []Finding {
	madeUp := in.Crawl.MadeUp
	if madeUp.URL == "" && in.fetched().contents > 0 && !in.Crawl.Running {
		in.unjudged = append(in.unjudged, diag.Diagnostic{Code: diag.MadeUpUnknown})
	}
	isCatchAll := madeUp.FinalStatus == http.StatusOK && (madeUp.Target == "" || isOwnOrTwin(in, madeUp.Target))
	// Only its script can tell whether a shell shows a page or an error.
	isCatchAll = isCatchAll && in.pagesWhere(func(p *view.Page) bool {
		return p.Visit().Hash == madeUp.Hash && p.Visit().Title == madeUp.Title && p.Indexing().IsShell
	}) == nil
	rows := in.pagesWhere(func(p *view.Page) bool {
		if !p.Indexing().IsErrorPage || p.Verdict.Allowed() == site.No {
			return false
		}
		isHarmless := saysNoIndex(p) || isErrorFile(p.Path) && !p.IsListed()
		return isCatchAll || !isHarmless
	})
	if rows == nil && !isCatchAll {
		return nil
	}
	f := Finding{
		Message: nowhere.subject(len(rows), "answers", "answer") + " 200 with the site's error page",
		Fix:     "Answer 404 for them, and remove the links and the sitemap entries that name them.",
		aside:   in.linkedFrom,
		weigh:   wideOnMost,
	}
	f = in.ranked(rows, onEachLink(in, always("answers 200 with the page for missing URLs"), f))
	if isCatchAll {
		f = aboutCatchAll(in, f)
	}
	return []Finding{f}
}

// isErrorFile reports whether a path is the error page's own, such as /404.html. It answers 200 on every static host.
func isErrorFile(path string) bool { return strings.HasSuffix(urltext.VariantKey(path), "/404") }

func aboutCatchAll(in *input, f Finding) Finding {
	madeUp := in.Crawl.MadeUp
	answer := "answers 200"
	if madeUp.Target != "" {
		answer = "redirects to " + in.Address.Short(madeUp.Target) + ", which answers 200"
	}
	f.Message = "a made-up path " + answer
	if len(f.Rows) > 0 {
		f.Message += ", and " + countDoes(len(f.Rows), "known URL", "gives", "give") + " the same page"
	}
	f.Fix = "Answer 404 for a path that has no page. On a static host, add a 404.html and remove any catch-all rule."
	f.isRoot = !madeUp.NoIndex
	if madeUp.NoIndex {
		f.Severity = Note
	}
	f.Count++
	f.Examples = addExamples([]string{madeUp.URL}, f.Examples...)
	f.others = []Evidence{{URL: madeUp.URL, Detail: "this made-up path " + answer, Key: Key{Subject: "a made-up path"}}}
	return f
}
