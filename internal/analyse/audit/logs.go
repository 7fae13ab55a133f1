package audit

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/traffic"
	"robotscope/robots"
)

// logChecks look at what crawlers did.
var logChecks = []Check{
	{
		ID: "log-disobeyed", Severity: Warning, needs: needsLogs | needsFile,
		When: "A crawler that says it obeys robots.txt requested blocked URLs, or broke its Crawl-delay. " +
			"Only requests from a day after the file last changed in the logs count, and never against a draft",
		Why: "robots.txt only asks. If a crawler ignores it, only the server or a firewall can refuse that crawler.",
		run: logDisobeyed,
	},
	{
		ID: "log-robots-failing", Severity: Error, isSiteWide: true, needs: needsLogs | needsStatus,
		When: "Crawlers got 5xx or 429 for robots.txt",
		Why:  "While robots.txt fails, search engines stop crawling the whole site.",
		run:  logRobotsFailing,
	},
	{
		ID: "log-refused", Severity: Warning, needs: needsLogs | needsStatus | needsFile,
		When: "A crawler that robots.txt lets in got 401, 403, 429 or nginx's 444 for most of at least 5 requests",
		Why:  "A firewall that refuses a crawler overrules robots.txt, often without the owner knowing.",
		run:  logRefused,
	},
	{
		ID: "log-errors", Severity: Warning, needs: needsLogs | needsStatus,
		When: "A search crawler got errors for at least 5 requests and 5% of them, " +
			"or a listed or linked page failed 3 times and still fails",
		Why: "Search engines drop pages that keep failing, and crawl a failing server more slowly.",
		run: logErrors,
	},
	{
		ID: "log-not-fetched", Severity: Note, needs: needsLogs | needsFile | needsURLs,
		When: "The agent did not request a listed, crawlable page in these logs, or not since its lastmod",
		Why:  "A search engine can show a page, or a change to it, only after it has fetched the page.",
		run:  logNotFetched,
	},
	{
		ID: "log-not-listed", Severity: Note, needs: needsLogs | needsStatus | needsURLs,
		When: "The agent got 200 for a page that is neither listed nor, as far as a crawl shows, linked",
		Why:  "Such pages are often old or private ones that can still appear in results.",
		run:  logNotListed,
	},
	{
		ID: "log-waste", Severity: Warning, needs: needsLogs | needsFile | needsURLs,
		When: "A quarter or more of a search or AI crawler's requests (at least 20) went to unlisted URLs with " +
			"parameters, to unlisted paths that combine filters, to redirects, or to checked pages that are not indexable",
		Why: "A crawler spends limited time on a site, so new and changed pages wait longer.",
		run: logWaste,
	},
	{
		ID: "log-unverified", Severity: Note, needs: needsLogs,
		When: "With `--verify` or `--ranges`: requests name a crawler, and come from outside its addresses",
		Why:  "Anybody can send a crawler's User-Agent, and such requests say nothing about the real crawler.",
		run:  logUnverified,
	},
}

const robotsPath = "/robots.txt"

// loggedCrawler is a crawler of the catalogue that is in the logs.
type loggedCrawler struct {
	robots.Agent
	position int // in Totals.Crawlers
	choice   traffic.Choice
}

// loggedCrawlers lists them. Other programs promise nothing, and what they get is seldom the site's fault.
func loggedCrawlers(in *input) []loggedCrawler {
	withoutUnverified := !sendersOf(in).areProxies()
	var crawlers []loggedCrawler
	for position, name := range in.Traffic.Crawlers {
		agent := in.Site.Config.Roster.Agent(name)
		if agent.Known {
			choice := traffic.Choice{Crawlers: []string{name}, WithoutUnverified: withoutUnverified}
			crawlers = append(crawlers, loggedCrawler{Agent: agent, position: position, choice: choice})
		}
	}
	return crawlers
}

func searchCrawlers(in *input) []loggedCrawler {
	return slices.DeleteFunc(loggedCrawlers(in), func(c loggedCrawler) bool { return c.Purpose != robots.Search })
}

// requestsLetIn yields a crawler's requests, less those that are blocked and those for robots.txt.
func requestsLetIn(in *input, crawler loggedCrawler) iter.Seq2[string, *traffic.Row] {
	judged := in.Traffic.Under(in.file)
	return func(yield func(string, *traffic.Row) bool) {
		for i, request := range judged.Chosen(crawler.choice) {
			path := judged.URLs.At(int(request.URL))
			if !judged.IsBlocked(i) && path != robotsPath && !yield(path, request) {
				return
			}
		}
	}
}

// requestSet collects the requests that a finding is about. They must come in the order of their URLs.
type requestSet struct {
	hits     int
	urls     []urlHits
	statuses map[int]int // hits
}

type urlHits struct {
	url  uint32 // a position in Totals.URLs
	hits int
}

func (s *requestSet) add(request *traffic.Row, hits int) {
	if hits == 0 {
		return
	}
	if len(s.urls) == 0 || s.urls[len(s.urls)-1].url != request.URL {
		s.urls = append(s.urls, urlHits{url: request.URL})
	}
	if s.statuses == nil {
		s.statuses = map[int]int{}
	}
	s.hits += hits
	s.urls[len(s.urls)-1].hits += hits
	s.statuses[int(request.Status)] += hits
}

func (s *requestSet) hitsOn(url uint32) int {
	at, found := slices.BinarySearchFunc(s.urls, url, func(u urlHits, url uint32) int { return cmp.Compare(u.url, url) })
	if !found {
		return 0
	}
	return s.urls[at].hits
}

// usualStatus is the status with the most hits, with "mostly" if there are others.
func (s *requestSet) usualStatus() string {
	usual := commonest(s.statuses)
	if len(s.statuses) > 1 {
		return "mostly " + words.Status(usual)
	}
	return words.Status(usual)
}

// commonest is the key with the highest count, and the lowest of several.
func commonest[K cmp.Ordered](counts map[K]int) K {
	var best K
	for key, count := range counts {
		if count > counts[best] || count == counts[best] && key < best {
			best = key
		}
	}
	return best
}

// aboutRequests gives a finding the URLs of some requests, with the most requested ones as its examples.
func aboutRequests(in *input, set requestSet, f Finding) Finding {
	busiestFirst := func(a, b urlHits) int { return b.hits - a.hits }
	for _, url := range slices.SortedStableFunc(slices.Values(set.urls), busiestFirst) {
		if row, ok := in.Traffic.RowOf(url.url); ok {
			f.order = append(f.order, row)
		}
	}
	f = in.about(f.order, f)
	f.Rows = slices.Sorted(slices.Values(f.order))
	f.detail = func(p *view.Page) string {
		return f.subject + ": " + text.Count(set.hitsOn(p.Requests()[0].URL), "request")
	}
	return f
}

// isPagePath tells pages from other files by the ending of the path, since logs give no content type.
func isPagePath(url string) bool {
	file, _, _ := strings.Cut(url, "?")
	if isMachinePath(file) {
		return false
	}
	switch strings.ToLower(path.Ext(file)) {
	case ".css", ".js", ".mjs", ".map", ".json", ".webmanifest", ".wasm", ".txt", ".xml", ".xsl", ".gz", ".rss", ".atom",
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".ico", ".bmp", ".tif", ".tiff",
		".woff", ".woff2", ".ttf", ".otf", ".eot", ".mp3", ".mp4", ".webm", ".ogg", ".mov", ".zip", ".tar", ".tgz":
		return false
	default:
		return true
	}
}

// isMachinePath reports whether a path belongs to a CDN, a framework or a protocol, and not to the site's content.
func isMachinePath(path string) bool {
	return isHostPath(path) || strings.HasPrefix(path, "/.well-known/") || strings.HasPrefix(path, "/_next/")
}

// inTheseLogs ends a sentence about the logs, and names their days.
func inTheseLogs(in *input) string {
	if in.Traffic.Reading.Incomplete() {
		return "in the part that was read of " + words.TheseLogs(in.Traffic.Totals)
	}
	return "in " + words.TheseLogs(in.Traffic.Totals)
}
