package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/store"
	"robotscope/robots"
)

// renderChecks look at what the scripts of rendered pages do.
var renderChecks = []Check{
	{
		ID: "render-blocked", Severity: Error, needs: needsRendering, run: renderBlocked, examines: wasRendered,
		keepsOut: true,
		When: "A rule blocks a script or data that a page needs for its content; a warning if the page was rendered " +
			"before that rule, and a note for data without which it still has content",
		Why: "A crawler runs a page without what robots.txt blocks, and indexes what is left.",
	},
	{
		ID: "render-differs", Severity: Warning, needs: needsRendering, run: renderDiffers, examines: wasRendered,
		When: "Scripts change the directives or the canonical, or remove a noindex that Google has already obeyed; " +
			"a note if they only add noindex",
		Why: "Crawlers that run no JavaScript get other instructions, and Google may act on the HTML before it renders.",
	},
	{
		ID: "link-script-only", Severity: Note, needs: needsRendering, run: linkScriptOnly, examines: wasRendered,
		When: "Only scripts link to a page, or it exists only as a `#/` route",
		Why:  "Most AI crawlers never see such a link. To every crawler, all that follows a # is the same page.",
	},
}

func wasRendered(_ *input, p *view.Page) bool {
	return p.Visit() != nil && p.Visit().Rendering != nil && isConclusive(p.Visit())
}

// loadRule is a rule that blocks what pages load, with what that costs them.
type loadRule struct {
	line    int
	rule    string
	foreign string // the robots.txt that it is in, unless that is the site's own
	loss    view.Loss
}

// ruleOfLoad reports false for what costs no content, and is another host's matter or one for assets-blocked.
func ruleOfLoad(load *view.BlockedLoad) (loadRule, bool) {
	key := loadRule{line: load.Ruling.Verdict.Line(), loss: load.Loss}
	if rule, ok := load.Ruling.Rule(); ok {
		key.rule = rule.Pattern
	}
	if load.Ruling.Verdict.Foreign() {
		key.foreign = load.Ruling.Robots.URL
	}
	return key, key.line > 0 && (key.loss != view.KeepsContent || load.IsData && key.foreign == "")
}

func renderBlocked(in *input) (findings []Finding) {
	var rules grouping[loadRule, store.Row]
	var loads grouping[loadRule, string]
	for p := range in.PagesAt(in.pagesWhere(func(p *view.Page) bool { return p.Indexing().Reason != view.Blocked })) {
		for _, load := range in.BlockedLoads(p.Visit()) {
			if key, ok := ruleOfLoad(&load); ok {
				loads.add(key, load.URL)
				rules.add(key, p.Row)
			}
		}
	}
	for key, rows := range rules.all() {
		rows = slices.Compact(rows)
		f := describeLoadRule(key, in.Judge.Agent.Token, len(rows))
		f.aside = func(p *view.Page) string {
			for _, load := range in.BlockedLoads(p.Visit()) {
				if other, _ := ruleOfLoad(&load); other == key {
					return "it asks for " + in.Address.Short(load.URL)
				}
			}
			return ""
		}
		if allows := allowsFor(in, key, loads.lists[key]); allows != nil {
			f.Fix = strings.TrimSuffix(adviceToWrite(allows), ".") + fmt.Sprintf(" above line %d.", key.line)
			f.Edit = in.editing(func() *robots.File { return in.file.Insert(key.line-1, allows...) })
		}
		f.detail = func(p *view.Page) string { return f.aside(p) + ", which is blocked" }
		f.from = always("")
		findings = append(findings, in.ranked(rows, f))
	}
	return findings
}

// allowsFor gives a few lines that let in what pages load, and leave the rest of a rule in force. It may find none.
func allowsFor(in *input, key loadRule, urls []string) []string {
	const mostLines = 3
	if key.foreign != "" || key.loss == view.KeepsContent {
		return nil
	}
	byFile := func(file string) string { return file }
	byFolder := func(file string) string {
		folder, name := path.Split(file)
		if ending := path.Ext(name); ending != "" {
			return folder + "*" + ending
		}
		return folder
	}
	for _, patternOf := range []func(string) string{byFile, byFolder} {
		var lines grouping[string, string]
		cancelsRule := false
		for _, url := range urls {
			file, _ := urltext.CutQuery(robots.Path(url))
			cancelsRule = cancelsRule || strings.HasPrefix(key.rule, patternOf(file))
			lines.add(robots.Rule{Allow: true, Pattern: patternOf(file)}.String(), url)
		}
		if cancelsRule || len(lines.keys) > mostLines {
			continue
		}
		mended := in.file.Insert(key.line-1, lines.keys...).Compile(in.Judge.Agent)
		if !slices.ContainsFunc(urls, func(url string) bool { return !mended.Match(url).Allowed }) {
			return lines.keys
		}
	}
	return nil
}

func describeLoadRule(key loadRule, agent string, count int) Finding {
	f := Finding{Line: key.line, Fix: "Allow the scripts and the data that these pages ask for."}
	blocks, pages := fmt.Sprintf("line %d blocks %s", key.line, key.rule), text.Count(count, "page")
	blocker := fmt.Sprint("line ", key.line)
	if key.foreign != "" {
		blocker = "another host's robots.txt"
		blocks = fmt.Sprintf("line %d of %s blocks %s", key.line, key.foreign, key.rule)
		f.Line, f.Fix = 0, "Allow it on that host, serve it from this site, or put the content in the HTML."
	}
	switch key.loss {
	case view.LosesContent:
		f.title, f.isRoot = blocker+" blocks the content of "+pages, true
		f.Message = fmt.Sprintf("%s, so %s loses the content of %s", blocks, agent, pages)
	case view.MayLoseContent:
		f.Severity, f.title = Warning, blocker+" may block the content of "+pages
		f.Message = fmt.Sprintf("%s, so %s may lose the content of %s, which loaded it when rendered", blocks, agent, pages)
	case view.KeepsContent:
		f.Severity, f.title = Note, blocker+" blocks some data of "+pages
		f.Message = fmt.Sprintf("%s, so %s renders %s without some data", blocks, agent, pages)
		f.Fix = "Allow the data, if it belongs to the content."
	}
	return f
}

// scriptChange is one way in which scripts contradict the HTML.
type scriptChange struct {
	holds            func(view.ScriptChanges) bool
	title, what, fix string // the title goes on with the pages
	severity         Severity
}

var scriptChanges = []scriptChange{
	{
		holds: func(c view.ScriptChanges) bool { return c.DropsNoIndex },
		title: "scripts remove the noindex of ",
		what:  "a script removes the noindex of the HTML, which Google has already obeyed",
		fix:   "Leave noindex out of the HTML of each page that should be indexed.",
	},
	{
		holds: func(c view.ScriptChanges) bool { return c.ChangesCanonical },
		title: "scripts change the canonical of ",
		what:  "a script changes the canonical that the HTML names",
		fix:   "Name the same canonical before and after scripts, or none in the HTML.",
	},
	{
		holds: func(c view.ScriptChanges) bool { return c.ChangesNoFollow },
		title: "scripts change the nofollow of ",
		what:  "a script adds or removes nofollow",
		fix:   "Give the same robots tag before and after scripts.",
	},
	{
		holds: func(c view.ScriptChanges) bool { return c.AddsNoIndex }, severity: Note,
		title: "only scripts say noindex on ",
		what:  "a script adds noindex, which crawlers without JavaScript do not see",
		fix:   "Put the noindex in the HTML or in an X-Robots-Tag header.",
	},
}

func renderDiffers(in *input) (findings []Finding) {
	for _, change := range scriptChanges {
		rows := in.pagesWhere(func(p *view.Page) bool {
			return change.holds(in.ScriptChanges(p.Visit())) && p.Indexing().Reason != view.Blocked
		})
		if rows != nil {
			findings = append(findings, in.ranked(rows, Finding{
				Severity: change.severity, Message: "on " + text.Count(len(rows), "page") + ", " + change.what, Fix: change.fix,
				title:  change.title + text.Count(len(rows), "page"),
				detail: always(change.what), from: (*view.Page).URL,
			}))
		}
	}
	return findings
}

func linkScriptOnly(in *input) (findings []Finding) {
	if rows := linkedByScripts(in); rows != nil {
		f := Finding{
			Message: nowhere.subject(len(rows), "is", "are") + " linked only by scripts",
			Fix:     "Put these links in the HTML, as <a href>.",
			aside:   in.linkedFrom,
		}
		findings = append(findings, in.ranked(rows, onEachLink(in, always("no link to it is in any HTML"), f)))
	}
	hasRoutes := func(p *view.Page) bool { return p.Visit().Rendering != nil && p.Visit().Rendering.Routes != nil }
	if rows := in.pagesWhere(hasRoutes); rows != nil {
		routes := func(p *view.Page) string { return strings.Join(addExamples(nil, p.Visit().Rendering.Routes...), ", ") }
		findings = append(findings, in.ranked(rows, Finding{
			Message: nowhere.subject(len(rows), "links", "link") + " to #/ routes, which are no pages to a crawler",
			Fix:     "Give each route a path of its own, by the router's history mode.",
			title:   nowhere.subject(len(rows), "links", "link") + " to #/ routes",
			aside:   routes,
			detail:  func(p *view.Page) string { return "it links to " + routes(p) }, from: (*view.Page).URL,
		}))
	}
	return findings
}

// linkedByScripts needs a whole crawl, since any page that was not read may have the link in its HTML.
func linkedByScripts(in *input) []store.Row {
	if view.CoverageOf(in.View) != view.Crawled {
		return nil
	}
	inHTML := in.Graph().LinkedInHTML()
	return in.pagesWhere(func(p *view.Page) bool {
		isPage := p.Indexing().Reason == view.Indexable && !in.fetched().isHome(p.Row)
		return isPage && !inHTML.Has(p.Row) && in.isLinked(p.Row)
	})
}
