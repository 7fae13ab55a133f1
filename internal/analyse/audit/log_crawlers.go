package audit

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/input/verify"
	"robotscope/robots"
)

func logRobotsFailing(in *input) []Finding {
	url, ok := in.Traffic.URLs.Find(robotsPath)
	if !ok {
		return nil
	}
	start, end := in.Traffic.RowsOf(url)
	var failed requestSet
	var days traffic.Span
	var affected []robots.Agent
	for _, crawler := range loggedCrawlers(in) {
		before := failed.hits
		isChosen := in.Traffic.Chooser(crawler.choice)
		for i := start; i < end; i++ {
			request := &in.Traffic.Rows[i]
			state := traffic.RobotsAnswer{Status: request.Status}.State()
			if isChosen(request.Crawler, request.Sender) && state == traffic.RobotsFailing {
				failed.add(request, int(request.Hits))
				days.Include(request.Span)
			}
		}
		if failed.hits > before {
			affected = append(affected, crawler.Agent)
		}
	}
	if failed.hits == 0 {
		return nil
	}
	slices.SortStableFunc(affected, func(a, b robots.Agent) int { return site.Prominence(b) - site.Prominence(a) })
	return []Finding{aboutRequests(in, failed, Finding{
		title:   "robots.txt failed for crawlers, by the logs",
		subject: "robots.txt failed",
		Message: fmt.Sprintf("robots.txt answered %s to %s from %s (%s)",
			failed.usualStatus(), text.Count(failed.hits, "request"), words.Agents(affected, 3), words.Days(days)),
		Fix: "Serve robots.txt as a plain file that needs no application, and exempt it from rate limits.",
	})}
}

// fewestTelling is the number of requests below which a share says nothing.
const fewestTelling = 5

// answersTo gives the number of a crawler's allowed requests, and those of them that pick accepts.
func answersTo(in *input, crawler loggedCrawler, pick func(path string, status uint16) bool) (int, requestSet) {
	all := 0
	var picked requestSet
	for path, request := range requestsLetIn(in, crawler) {
		all += int(request.Hits)
		if pick(path, request.Status) {
			picked.add(request, int(request.Hits))
		}
	}
	return all, picked
}

func refusalsOf(in *input, crawler loggedCrawler) (all int, refused requestSet, isMost bool) {
	all, refused = answersTo(in, crawler, func(_ string, status uint16) bool { return traffic.IsRefusal(status) })
	return all, refused, all >= fewestTelling && refused.hits*2 > all
}

func logRefused(in *input) []Finding {
	var findings []Finding
	for _, crawler := range loggedCrawlers(in) {
		all, refused, isMost := refusalsOf(in, crawler)
		if !isMost {
			continue
		}
		findings = append(findings, aboutRequests(in, refused, Finding{
			title:   "the server refuses " + crawler.Token,
			subject: crawler.Token + " was refused",
			Message: fmt.Sprintf("robots.txt lets %s in, but %s of its %s got %s %s", crawler.Token,
				text.Number(refused.hits), text.Count(all, "allowed page request"), refused.usualStatus(), inTheseLogs(in)),
			Fix: "Let it through the firewall or the rate limit. If it is not welcome, block it in robots.txt too.",
		}))
	}
	return findings
}

// isFailure leaves out 410, which is meant, and 499, where the crawler left. It also leaves out the files that
// crawlers look for on every site.
func isFailure(path string, status uint16) bool {
	const clientLeft = 499
	if status < http.StatusBadRequest || status == http.StatusGone || status == clientLeft || isMachinePath(path) {
		return false
	}
	isGuess := strings.HasPrefix(path, "/apple-touch-icon") || slices.Contains([]string{
		"/favicon.ico", "/ads.txt", "/app-ads.txt", "/llms.txt", "/sitemap.xml", "/apple-app-site-association",
	}, path)
	return status != http.StatusNotFound || !isGuess
}

const errorsFix = "Fix the pages, or redirect their URLs. For a page that is gone for good, " +
	"answer 410 and remove its links and sitemap entries."

func logErrors(in *input) []Finding {
	const leastPercent = 5
	var findings []Finding
	var told []requestSet
	others := traffic.Choice{Crawlers: []string{}}
	for _, crawler := range searchCrawlers(in) {
		_, _, isRefused := refusalsOf(in, crawler)
		all, failed := answersTo(in, crawler, func(path string, status uint16) bool {
			return isFailure(path, status) && (!isRefused || !traffic.IsRefusal(status))
		})
		switch {
		case failed.hits >= fewestTelling && failed.hits*100 >= all*leastPercent:
			told = append(told, failed)
			findings = append(findings, aboutRequests(in, failed, Finding{
				title:   crawler.Token + " gets many errors",
				subject: crawler.Token + " got errors",
				Message: fmt.Sprintf("%s got an error for %s of its %s (%s) %s", crawler.Token,
					text.Percent(failed.hits, all), text.Count(all, "allowed page request"), failed.usualStatus(), inTheseLogs(in)),
				Fix: errorsFix,
			}))
		case !isRefused:
			others.Crawlers = append(others.Crawlers, crawler.Token)
			others.WithoutUnverified = crawler.choice.WithoutUnverified
		}
	}
	if failing := pagesStillFailing(in, others, told); failing.hits > 0 {
		findings = append(findings, aboutRequests(in, failing, Finding{
			title:   "search crawlers keep getting errors",
			subject: "search crawlers got errors",
			Message: fmt.Sprintf("search crawlers kept getting %s for %s %s", failing.usualStatus(),
				text.Count(len(failing.urls), "listed or linked page"), inTheseLogs(in)),
			Fix: errorsFix,
		}))
	}
	return findings
}

// pagesStillFailing finds the site's own pages that failed several times, and at their last request.
// It passes over those that another finding has.
func pagesStillFailing(in *input, choice traffic.Choice, told []requestSet) requestSet {
	const fewestFailures = 3
	var failing requestSet
	for path, requests := range in.Traffic.ByURL(choice) {
		failures := 0
		for _, request := range requests {
			if isFailure(path, request.Status) {
				failures += int(request.Hits)
			}
		}
		isTold := func(set requestSet) bool { return set.hitsOn(requests[0].URL) > 0 }
		if failures < fewestFailures || !isFailure(path, latest(requests).Status) || slices.ContainsFunc(told, isTold) {
			continue
		}
		if row, ok := in.Traffic.RowOf(requests[0].URL); !ok || !isOffered(in, row) {
			continue
		}
		for _, request := range requests {
			if isFailure(path, request.Status) {
				failing.add(request, int(request.Hits))
			}
		}
	}
	return failing
}

func latest(requests []*traffic.Row) *traffic.Row {
	return slices.MaxFunc(requests, func(a, b *traffic.Row) int { return int(a.Last) - int(b.Last) })
}

// logDisobeyed judges by the file that the site serves, since no crawler has seen a draft.
func logDisobeyed(in *input) []Finding {
	served := in.Site.Served.File
	if served == nil || served.Availability != robots.Served {
		return nil
	}
	var findings []Finding
	for _, crawler := range loggedCrawlers(in) {
		since, isBinding := in.Traffic.RobotsHistory(crawler.position).BindingSince()
		if isBinding && crawler.MayIgnore == robots.No {
			findings = append(findings, blockedRequests(in, served, crawler, since)...)
			findings = append(findings, hastyRequests(in, served, crawler, since)...)
		}
	}
	return findings
}

func blockedRequests(in *input, served *robots.File, crawler loggedCrawler, since traffic.Time) []Finding {
	judged := in.Traffic.Under(served)
	var blocked requestSet
	byLine := map[int]int{}
	allVerified := true
	for i, request := range judged.Chosen(crawler.choice) {
		if !judged.IsBlocked(i) || request.Sender == verify.Unverified || request.Last < since {
			continue
		}
		hits := judged.HitsSince(i, since)
		blocked.add(request, hits)
		byLine[int(judged.Verdicts[i].Line)] += hits
		allVerified = allVerified && request.Sender == verify.Verified
	}
	if blocked.hits == 0 {
		return nil
	}
	f := Finding{
		title:   crawler.Token + " requests blocked URLs",
		subject: crawler.Token + " is blocked",
		Message: fmt.Sprintf("%s made %s for %s %s", crawler.Token, text.Count(blocked.hits, "request"),
			text.Count(len(blocked.urls), "blocked URL"), bindingDays(in, since)),
		Fix: "If the rule is older than these logs, refuse the crawler in the server or a firewall.",
	}
	if !allVerified {
		f.Fix = "Check the sender with --verify, since anybody can use a crawler's name. " + f.Fix
	}
	if served == in.file {
		f.Line = commonest(byLine)
	}
	return []Finding{aboutRequests(in, blocked, f)}
}

func hastyRequests(in *input, served *robots.File, crawler loggedCrawler, since traffic.Time) []Finding {
	// A few close requests can come from a redirect, a retry or a slow answer.
	const fewestTooSoon, leastPercent = 3, 5
	delay, hasDelay := served.Select(crawler.Agent).CrawlDelay()
	if !hasDelay || crawler.HonoursDelay != robots.Yes {
		return nil
	}
	pace := in.Traffic.Pace(crawler.position, delay, since)
	return when(pace.TooSoon >= fewestTooSoon && pace.TooSoon*100 >= pace.Hits*leastPercent, Finding{
		title:   crawler.Token + " ignores its Crawl-delay",
		subject: crawler.Token + " Crawl-delay",
		Count:   pace.TooSoon,
		Message: fmt.Sprintf("%s did not wait for its Crawl-delay of %s before %s of %s %s", crawler.Token, delay,
			text.Number(pace.TooSoon), text.Count(pace.Hits, "request"), bindingDays(in, since)),
		Fix: "If the Crawl-delay is older than these logs, limit the crawler's rate in the server or a firewall.",
	})
}

func bindingDays(in *input, since traffic.Time) string {
	if since == 0 {
		return inTheseLogs(in)
	}
	return fmt.Sprintf("%s, counted from %s, a day after robots.txt last changed in status or size",
		inTheseLogs(in), since.Day())
}

// senders counts the requests by what their address says.
type senders struct{ verified, unverified, proxied int }

func sendersOf(in *input) senders {
	counted := senders{proxied: int(in.Traffic.Reading.Proxied)}
	for _, day := range in.Traffic.Daily {
		switch day.Sender {
		case verify.Verified:
			counted.verified += int(day.Hits)
		case verify.Unverified:
			counted.unverified += int(day.Hits)
		case verify.Unchecked:
		}
	}
	return counted
}

// areProxies reports whether almost none verify. Behind a proxy, every real crawler looks false.
func (s senders) areProxies() bool {
	const mostPercent = 5
	return s.verified*100 < s.all()*mostPercent
}

func (s senders) all() int { return s.verified + s.unverified + s.proxied }

func logUnverified(in *input) []Finding {
	counted := sendersOf(in)
	if counted.areProxies() {
		return []Finding{{
			subject: "proxy",
			Count:   counted.unverified + counted.proxied,
			Message: fmt.Sprintf("%s of %s came from the crawlers' own addresses, "+
				"so the log probably holds the addresses of a proxy or a CDN",
				text.Number(counted.verified), text.Count(counted.all(), "checked request")),
			Fix: "Have the server log the client's real address, or use the logs of the proxy or CDN.",
		}}
	}
	outside := make([]requestSet, len(in.Traffic.Crawlers))
	for _, request := range in.Traffic.Chosen(traffic.Choice{}) {
		if request.Sender == verify.Unverified {
			outside[request.Crawler].add(request, int(request.Hits))
		}
	}
	var findings []Finding
	for position, set := range outside {
		if set.hits == 0 {
			continue
		}
		name := in.Traffic.Crawlers[position]
		findings = append(findings, aboutRequests(in, set, Finding{
			title:   "false crawlers use the name " + name,
			subject: "unverified " + name,
			Message: fmt.Sprintf("%s named %s, but came from outside the addresses that it uses today",
				text.Count(set.hits, "request"), name),
			Fix: "If the logs are recent, a firewall can refuse such requests. Do not block the name in robots.txt.",
		}))
	}
	return findings
}
