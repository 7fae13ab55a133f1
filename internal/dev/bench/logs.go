package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"time"

	"robotscope/internal/base/text"
	"robotscope/internal/dev/fixture"
)

// hit is one line of a made-up log.
type hit struct {
	time         time.Time
	path, agent  string
	status, size int
}

// A third of the requests come from crawlers.
var userAgents = []string{
	"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
	"Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
	"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2; +https://openai.com/gptbot)",
	"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36",
	"Mozilla/5.0 (iPhone; CPU iPhone OS 18_%d like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Safari/604.1",
	"Mozilla/5.0 (X11; Linux x86_64; rv:%d.0) Gecko/20100101 Firefox/140.0",
}

// writeLog writes a month of requests for 200,000 URLs, of which a few get most.
func (b *bench) writeLog(name string, count int, format func(*bufio.Writer, hit)) string {
	const month, distinct = 30 * 24 * time.Hour, 200_000
	r, words := rand.New(rand.NewPCG(*seed, 3)), newVocabulary(fixture.Word)
	start := time.Date(2026, time.October, 1, 0, 0, 0, 0, time.UTC)
	return b.writeLines(name, count, func(w *bufio.Writer, n int) {
		agent := userAgents[r.IntN(3)]
		if r.IntN(3) > 0 {
			agent = fmt.Sprintf(userAgents[3+r.IntN(3)], 100+r.IntN(40))
		}
		page := r.IntN(1 + r.IntN(distinct))
		status := 200
		if page%25 == 0 {
			status = 404
		}
		at := start.Add(month / time.Duration(count) * time.Duration(n))
		format(w, hit{at, plainPath(words, page), agent, status, page})
	})
}

func (h hit) String() string {
	return fmt.Sprintf("192.0.2.%d - - [%s] \"GET %s HTTP/1.1\" %d %d \"-\" %q\n",
		h.size%250, h.time.Format("02/Jan/2006:15:04:05 -0700"), h.path, h.status, h.size, h.agent)
}

func combined(w *bufio.Writer, h hit) { fmt.Fprint(w, h) }

func inSyslog(w *bufio.Writer, h hit) {
	fmt.Fprintf(w, "%s web1 nginx[712]: %s", h.time.Format(time.Stamp), h)
}

func inDocker(w *bufio.Writer, h hit) {
	fmt.Fprintf(w, `{"log":%q,"stream":"stdout","time":%q}`+"\n", h, h.time.Format(time.RFC3339Nano))
}

func nginxJSON(w *bufio.Writer, h hit) {
	fmt.Fprintf(w, `{"time_iso8601":%q,"remote_addr":"192.0.2.%d","request_method":"GET","request_uri":%q,`+
		`"status":%d,"body_bytes_sent":%d,"http_referer":"","http_user_agent":%q}`+"\n",
		h.time.Format(time.RFC3339), h.size%250, h.path, h.status, h.size, h.agent)
}

func (b *bench) logs() {
	progress("generating logs")
	count, site := 2**urls, b.large().url
	plain, json := b.writeLog("access.log", count, combined), b.writeLog("json.log", count, nginxJSON)
	syslog, docker := b.writeLog("syslog.log", count, inSyslog), b.writeLog("docker.log", count, inDocker)
	check(exec.Command("gzip", "--keep", plain).Run())
	read := func(file string) func() { return command(b.binary, "logs", site, file) }
	mawk := command("mawk", "-F", `"`, "{ n[$6]++ } END { for (agent in n) print n[agent], agent }", plain)
	t := medians(*runs, mawk, read(plain), read(plain+".gz"), read(json), read(syslog), read(docker))
	row("`logs`, "+text.Number(count)+" combined lines", t[1], "mawk", t[0], 0.7)
	row("… its memory", b.peak("logs", site, plain), "limit", 128, 1)
	row("… from gzip", t[2], "`logs`", t[1], 2.5)
	row("… as JSON", t[3], "`logs`", t[1], 2.5)
	row("… wrapped by syslog", t[4], "`logs`", t[1], 1.3)
	row("… wrapped by Docker", t[5], "`logs`", t[1], 1.3)
	tenfold := b.writeLog("tenfold.log", 10*count, combined)
	alone := b.peak("logs", site, tenfold)
	row("… its memory at ten times the lines", alone, "limit", 256, 1)
	check(os.Link(tenfold, tenfold+".copy"))
	row("… and beside a copy of that log", b.peak("logs", site, tenfold, tenfold+".copy"), "without it", alone, 1.2)
	check(os.Remove(tenfold + ".copy"))
	check(os.Remove(tenfold))
}
