package site

import (
	"io"
	"net/http"
	"time"

	"robotscope/fetch"
	"robotscope/robots"
)

// Limits and defaults. Each limit sits above what real sites bring.
const (
	MaxRobotsSize    = 16 << 20
	MaxIndexDepth    = 8
	MaxSitemaps      = 100_000
	MaxOrigins       = 1000
	DefaultMaxURLs   = 20_000_000
	DefaultCrawlSize = 10_000

	robotsRedirects     = 5
	publicConnections   = 4
	loopbackConnections = 8
	publicRate          = 5
	// readAhead bounds the bytes of URLs that wait for an earlier sitemap to finish.
	readAhead = 64 << 20
)

// Options are the user's choices. The zero value gives the defaults.
type Options struct {
	Sitemaps []string // URLs or files to read in place of the site's own
	Robots   string   // a file to use in place of the site's robots.txt
	URLLists []string // files of URLs to add; "-" is Stdin
	Origin   string   // the production origin, with an optional base path
	Dialect  *robots.Dialect
	Stdin    io.Reader

	Header       http.Header
	UserAgent    string
	Rate         *float64 // page requests a second; 0 for no limit
	Concurrency  int
	Timeout      time.Duration
	MaxPages     int
	MaxURLs      int
	IgnoreRobots bool
	Insecure     bool
	Typed        []string // further URLs that the user typed, whose hosts may be private

	// ReadOnce promises that the URLs are read by one Stream and nothing else. It
	// frees each as it goes, keeping only enough to know it again.
	ReadOnce bool
	// Patience is how long later sitemaps wait for a silent earlier one. With 0
	// they always wait, which keeps the order of URLs stable.
	Patience time.Duration
	Backoff  time.Duration // the first delay before a retry

	network func(*fetch.Config) // lets tests put in a pretend resolver and dialer
}

// Agent is the agent of that name, in the dialect that the user chose, if any.
func (o Options) Agent(name string) robots.Agent { return o.InDialect(robots.NewAgent(name)) }

// InDialect gives an agent the dialect that the user chose, if any.
func (o Options) InDialect(agent robots.Agent) robots.Agent {
	if o.Dialect != nil {
		agent.Dialect = *o.Dialect
	}
	return agent
}
