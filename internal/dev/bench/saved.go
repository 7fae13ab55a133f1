package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"time"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/base/text"
	"robotscope/internal/dev/fixture"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

func (b *bench) savedSites() {
	url, saves := b.large().url, 0
	name := func(n int) string { return fmt.Sprintf("%s/%d.rscope", b.folder, n) }
	save := func() {
		saves++
		command(b.binary, "urls", url, "--save", name(saves))()
	}
	save()
	file, copied := name(1), name(2) // the first turn makes the copy
	t := medians(*runs, command(b.binary, "urls", url), save, command(b.binary, "urls", file),
		command(b.binary, "compare", file, copied))
	row("`urls --save`", t[1], "`urls`", t[0], 1.5)
	row("… the size of the file", megabytes(must(os.Stat(file)).Size())/1e6, "limit", 40, 1)
	row("`urls` from the saved file", t[2], "from the server", t[0], 1)
	row("`compare` of two saved files", t[3], "`urls`", t[0], 3)
	row("… its memory", b.peak("compare", file, copied), "limit", 300, 1)
}

func (b *bench) comparisons() {
	site := b.serve(fixture.Shop{URLs: 3 * *urls / 10})
	rules := string(must(os.ReadFile(site.folder + "/robots.txt")))
	draft := write(b.folder+"/draft.txt", strings.Replace(rules, "Disallow:", "Disallow: /*-77\nDisallow:", 1))
	compare := func(agent string) func() {
		return command(b.binary, "compare", site.url, site.url, "--robots", draft, "-a", agent)
	}
	one, other := b.folder+"/one.rscope", b.folder+"/other.rscope"
	command(b.binary, "urls", b.large().url, "--save", one)()
	command(b.binary, "urls", b.serve(fixture.Shop{URLs: *urls, Seed: 1}).url, "--save", other)()
	t := medians(*runs, compare("Googlebot"), compare("search"),
		command(b.binary, "urls", b.large().url), command(b.binary, "compare", one, other))
	row("`compare -a search`, 300,000 URLs", t[1], "one crawler", t[0], 3)
	row("`compare` of two saved sites with nothing in common", t[3], "`urls`", t[2], 3)
}

// serveLinks serves pages that each link to a hundred others.
func serveLinks(count int) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/p/"))
		if err != nil && r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		random := rand.New(rand.NewPCG(*seed, uint64(n)))
		page := fmt.Appendf(nil, "<!doctype html><title>Page %d</title><p>This is page %[1]d.", n)
		for range 100 {
			page = fmt.Appendf(page, `<a href="/p/%d">Page %[1]d</a>`, 1+random.IntN(count-1))
		}
		_, _ = w.Write(page)
	}))
}

func (b *bench) linkGraph() {
	count := 20 * *pages
	server := serveLinks(count)
	defer server.Close()
	job := "Memory of `audit --crawl`, " + text.Number(count) + " pages of 100 links"
	row(job, b.peak("audit", server.URL, "--crawl", "--max-pages", strconv.Itoa(count)), "limit", 300, 1)

	ctx, agent := context.Background(), robots.NewAgent("Googlebot")
	s := load(server.URL, site.Config{Limits: site.Limits{MaxPages: count}})
	defer s.Close()
	start := time.Now()
	s.Check(ctx, crawl.Plan{Crawl: true, Agent: agent}, nil)
	crawling := time.Since(start)
	must(audit.Run(ctx, must(s.View(ctx, s.Judge(agent), nil))))
	row("… its audit", time.Since(start)-crawling, "its crawl", crawling, 1)
}
