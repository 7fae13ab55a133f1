package explain

import (
	"fmt"
	"strings"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/study"
)

// FilterLack says on a screen why a filter has no answer, and what to do. It is "" for no lack.
func FilterLack(lack study.Lack, v *view.View) string {
	needed := func(what string, why audit.Lack) string {
		if lack.Check != "" {
			return "The check " + lack.Check + " did not run: " + WhyNotRun(why, v) + "."
		}
		return "This filter asks what only " + what + " can tell: " + WhyNotRun(why, v) + "."
	}
	switch lack.Kind {
	case study.NoLack:
	case study.NoBaseline:
		return "This filter needs a saved site to compare with. Start robotscope with --baseline FILE."
	case study.NoSuchCheck:
		return "This filter cannot work: " + audit.ValidateID(lack.Check).Error()
	case study.NoLinks:
		return needed("a crawl", audit.NoCrawl)
	case study.NoPages:
		return needed("a fetched page", audit.NoPages)
	case study.NoLogs:
		return "This filter needs access logs. Start robotscope with --log FILE."
	case study.LogsPending:
		return "This filter needs the access logs, which are still being read."
	case study.AuditPending:
		return "This filter needs the audit, which is still running."
	case study.BaselinePending:
		return "This filter needs the comparison with the baseline, which is still running."
	case study.CheckNotRun:
		return needed("", lack.Why)
	case study.CheckCutShort:
		return "The check " + lack.Check + " did not run to its end: " + WhyNotRun(lack.Why, v) + "."
	case study.FactUnrecorded:
		return Sentence(Unrecorded(lack.Fact))
	}
	return ""
}

// Unrecorded says in a clause why a filter cannot judge some pages.
func Unrecorded(fact *view.Fact) string {
	return "an older version saved some pages without their " + fact.Name + ", so the filter cannot judge them"
}

// WhyNotRun says in a clause what is lacking, and what to press.
func WhyNotRun(lack audit.Lack, v *view.View) string {
	needsPages := lack == audit.NoPages || lack == audit.NoCrawl
	switch {
	case needsPages && v.Site.Source.IsSaved():
		return Lack(lack, Reader) + " before the site was saved"
	case needsPages && !v.Site.Source.CanFetchPages():
		return Lack(lack, Reader) + "; open the site or its folder"
	case needsPages && v.Crawl.Running:
		return "the page check is still running"
	default:
		return Lack(lack, Screen)
	}
}

// Audience is where a message is read, which decides whether it names a flag or a key.
type Audience uint8

// The audiences.
const (
	Command Audience = iota
	Screen
	Reader // of a report, who has neither
)

// Lack says why checks did not run, and how to make them run.
func Lack(lack audit.Lack, audience Audience) string {
	wording := [...]struct{ why, flag, key string }{
		audit.NoRobots:     {why: "there is no robots.txt to judge by", flag: "add --robots FILE"},
		audit.RobotsHidden: {why: "robots.txt could not be read"},
		audit.NotText:      {why: "robots.txt is not text"},
		audit.Loading:      {why: "the sitemaps are still loading"},
		audit.NoSitemaps:   {why: "a lone robots.txt brings no sitemaps", flag: "add --sitemap"},
		audit.NoURLs:       {why: "no URLs are known", flag: "add --sitemap or --urls"},
		audit.NoPages:      {why: "no pages were fetched", flag: "add --check", key: "press c"},
		audit.NoCrawl:      {why: "no links were followed", flag: "add --crawl", key: "press C"},
		audit.PartCrawl:    {why: "the crawl did not see every page"},
		audit.TooIntricate: {why: "the rules are too complex to check to the end"},
		audit.NoLogs:       {why: "no access logs were read", flag: "add --log FILE"},
		audit.NoStatus:     {why: "a log has no status"},
		audit.Ignored:      {why: "left out by --ignore"},
		audit.NoRendering:  {why: "no JavaScript was run", flag: "add --render", key: "press ? and render the pages"},
		audit.NotRecorded:  {why: "the saved site does not hold what they need"},
		audit.NoProbe: {
			why: "the server was not asked in the crawlers' names", flag: "add --probe", key: "press ? and probe it",
		},
		audit.SiteClosed: {why: "robots.txt blocks the whole site"},
	}[lack]
	switch {
	case audience == Screen && wording.key != "":
		return wording.why + "; " + wording.key
	case audience != Reader && wording.flag != "":
		return wording.why + "; " + wording.flag
	default:
		return wording.why
	}
}

// NotRun names some checks that did not run, and says why and which flag would run them.
func NotRun(n audit.NotRun) string {
	return fmt.Sprintf("not run (%s): %s", Lack(n.Lack, Command), strings.Join(n.Checks, ", "))
}

// Summary counts an audit's findings, as "2 errors, 1 warning, 5 notes".
func Summary(r *audit.Report) string {
	return fmt.Sprintf("%s, %s, %s", text.Count(r.Count(audit.Error), "error"),
		text.Count(r.Count(audit.Warning), "warning"), text.Count(r.Count(audit.Note), "note"))
}

// FilterHelp lists the terms of the filter language, each with its meaning.
func FilterHelp() [][2]string {
	help := [][2]string{
		{"boots 中文", "all these words occur, in any letter case"},
		{"-word", "a minus gives the opposite of any term"},
		{"is:allowed", "also is:blocked and is:unknown"},
		{"is:noindex", "also is:indexable and is:checked, after a check"},
		{"under:/shop/", "the path starts with this"},
		{"param:sort", "the query has this parameter"},
		{"line:4", "this line of robots.txt decides"},
		{"status:404", "or status:4xx, after a check"},
		{"reason:loop", "why it is not indexable; also canonical, redirect, status and more"},
		{"type:feed", "also type:page, type:document and type:other, after a check"},
		{"in:SITEMAP", "a sitemap with this in its URL lists it"},
		{"from:sitemap", "also from:link, from:list and from:log"},
		{"differs:CRAWLER", "that crawler gets the other verdict"},
		{"finding:CHECK", "this check of the audit names it"},
		{"hits:0", "the crawler's requests in the logs"},
		{"is:new", "also is:changed, against a baseline"},
	}
	for _, fact := range view.Facts {
		help = append(help, [2]string{fact.Name + ":", "it has the text after the colon or, without text, is missing"})
	}
	return help
}
