package audit

import (
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/robots"
)

const fixShell = "Put the content and the links in the HTML, by rendering the pages on the server or in the build."

func (in *input) hasFaultyHome() bool {
	_, x, ok := in.Home()
	return ok && (x.IsShellOfPage() || x.IsMissing())
}

// hasShells reports whether rendering would show more of some page.
func (in *input) hasShells() bool {
	return in.pagesWhere(func(p *view.Page) bool { return p.Visit().Shell && p.Indexing().Reason == view.Shell }) != nil
}

// aboutHome makes a finding about the home page that was read apart from any check.
func aboutHome(url, detail string, f Finding) []Finding {
	f.Examples = []string{url + " (" + detail + ")"}
	f.others = []Evidence{{URL: url, Detail: detail, From: url}}
	return []Finding{f}
}

func pageShell(in *input) []Finding {
	rows := in.pagesWhere(func(p *view.Page) bool { return new(p.Indexing()).IsShellOfPage() })
	if url, x, ok := in.Home(); ok && x.IsShellOfPage() && rows == nil {
		return aboutHome(url, "its HTML is an empty shell", Finding{
			Message: "the home page has no content until scripts run", Fix: fixShell,
			title: "the home page is empty without JavaScript",
		})
	}
	if rows == nil {
		return nil
	}
	f := Finding{
		Message: nowhere.subject(len(rows), "has", "have") + " no content until scripts run",
		Fix:     fixShell,
		detail:  always("its HTML is an empty shell"), from: (*view.Page).URL,
	}
	f.title = nowhere.subject(len(rows), "is", "are") + " empty without JavaScript"
	if crawlers := crawlersWithoutScripts(in, rows); crawlers != nil {
		f.Message += ", so these crawlers get nothing: " + strings.Join(crawlers, ", ")
	}
	f.weigh = func(f *Finding) {
		if !slices.ContainsFunc(f.Rows, func(row store.Row) bool { return !in.Page(row).IsTool() }) {
			f.usual = Note
			f.Fix = "Nothing, if the pages need not be found. Mark them noindex to say so."
		}
	}
	return []Finding{in.ranked(rows, f)}
}

// crawlersWithoutScripts names the crawlers that run no JavaScript, and that may fetch one of some pages.
func crawlersWithoutScripts(in *input, rows []store.Row) (names []string) {
	for _, agent := range robots.Catalogue() {
		if agent.RunsScripts != robots.No {
			continue
		}
		judge := in.Judge.For(agent)
		mayFetch := func(row store.Row) bool {
			p := in.Page(row)
			return judge.Verdict(p.Origin, p.Path).Allowed() != site.No
		}
		if slices.ContainsFunc(rows, mayFetch) {
			names = append(names, agent.Token)
		}
	}
	return names
}
