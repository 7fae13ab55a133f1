package demo

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"robotscope/robots"
)

// LogName is what to call the result of Log in messages.
const LogName = "shop.example-access.log"

// Log returns the shop's access log for October 2026, in the combined format. It is made up, and the same each
// time. The crawlers have real names, but nothing here says how those crawlers really behave.
//
//	Googlebot      spends about a third of its hits on ?size=, ?colour= and ?packsize=, skips /guides/trails/,
//	               and still fetches /lookbook/ pages that are neither listed nor linked
//	an impostor    says that it is Googlebot, comes from outside Ranges, and tries what robots.txt blocks
//	bingbot        keeps getting 404 for the pages of an old catalogue
//	GPTBot         is blocked from everything, and fetches the guides from the 12th on
//	SemrushBot     does not keep its Crawl-delay
//	PerplexityBot  is let in by robots.txt, and gets 403 from a firewall
//	robots.txt     answers 503 on the 3rd
//
// The caller must not change the bytes.
func Log() []byte { return accessLog() }

// Ranges gives the addresses of the log's crawlers, by token. They lie in the blocks kept for documentation.
func Ranges() map[string][]netip.Prefix {
	ranges := map[string][]netip.Prefix{}
	for _, client := range clients() {
		if client.token != "" {
			ranges[client.token] = append(ranges[client.token], netip.MustParsePrefix(client.network))
		}
	}
	return ranges
}

const (
	logDays   = 30
	outageDay = 3
)

var accessLog = sync.OnceValue(func() []byte {
	month := newMonth()
	for _, client := range clients() {
		month.addClient(client)
	}
	slices.SortStableFunc(month.lines, func(a, b logLine) int { return a.time.Compare(b.time) })
	var log bytes.Buffer
	for _, line := range month.lines {
		log.WriteString(line.text)
	}
	return log.Bytes()
})

// month makes the log's lines.
type month struct {
	random    *rand.Rand
	robotsTxt []byte
	pages     []string // paths, as they are sent
	products  []string
	statuses  map[string]int // of the paths without a query that the shop knows
	lines     []logLine
}

type logLine struct {
	time time.Time
	text string
}

func newMonth() *month {
	m := &month{random: rand.New(rand.NewPCG(2026, 10)), statuses: map[string]int{"/robots.txt": http.StatusOK}}
	for _, p := range newShop().pages {
		if p.isAfterLog {
			continue
		}
		path := strings.TrimPrefix(p.URL(), Origin)
		m.pages = append(m.pages, path)
		if p.Price > 0 {
			m.products = append(m.products, path)
		}
		if !p.fileless {
			m.statuses[path] = http.StatusOK
		}
	}
	m.statuses[movedPath] = http.StatusMovedPermanently
	for _, path := range forgottenPages() {
		m.statuses[path] = http.StatusOK
	}
	m.robotsTxt = read("data/files/robots.txt")
	return m
}

func (m *month) addClient(c client) {
	rules := robots.Parse(m.robotsTxt).Compile(robots.NewAgent(cmp.Or(c.token, "*")))
	for day := 1; day <= logDays; day++ {
		at := time.Date(2026, time.October, day, m.random.IntN(6), m.random.IntN(60), 0, 0, time.UTC)
		if c.token != "" {
			m.addLine(c, at, "/robots.txt")
		}
		mayDisobey := c.token == "" || c.disobeysFrom > 0 && day >= c.disobeysFrom
		for range c.hitsADay/2 + m.random.IntN(c.hitsADay) {
			at = at.Add(c.pause/2 + time.Duration(m.random.Int64N(int64(c.pause))))
			path := c.choose(m)
			if mayDisobey || rules.Match(path).Allowed {
				m.addLine(c, at, path)
			}
		}
	}
}

func (m *month) addLine(c client, at time.Time, target string) {
	path, _, _ := strings.Cut(target, "?")
	status := cmp.Or(m.statuses[path], http.StatusNotFound)
	size := 14_000 + 40*vary(path, 900)
	switch {
	case path == "/robots.txt" && at.Day() == outageDay:
		status = http.StatusServiceUnavailable
	case path == "/robots.txt":
		size = len(m.robotsTxt)
	case c.isRefused:
		status = http.StatusForbidden
	}
	if status != http.StatusOK {
		size = 162
	}
	address := netip.MustParsePrefix(c.network).Addr().As4()
	address[3] += byte(1 + m.random.IntN(14))
	text := fmt.Sprintf("%s - - [%s] \"GET %s HTTP/1.1\" %d %d \"-\" %q\n",
		netip.AddrFrom4(address), at.Format("02/Jan/2006:15:04:05 -0700"), target, status, size, c.header)
	m.lines = append(m.lines, logLine{time: at, text: text})
}

func (m *month) oneOf(choices ...string) string { return choices[m.random.IntN(len(choices))] }
