package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"

	"robotscope/internal/dev/fixture"
)

// writeLines writes a large file without holding it.
func (b *bench) writeLines(name string, count int, line func(w *bufio.Writer, n int)) string {
	path := filepath.Join(b.folder, name)
	file := must(os.Create(path))
	w := bufio.NewWriterSize(file, 1<<20)
	for n := range count {
		line(w, n)
	}
	check(w.Flush())
	check(file.Sync())
	check(file.Close())
	return path
}

func (b *bench) lists() {
	words := newVocabulary(fixture.Word)
	rules := write(b.folder+"/list-rules.txt", "User-agent: *\nDisallow: /"+words[0]+"/\n")
	list := b.writeLines("list.csv", 2**urls+1, func(w *bufio.Writer, n int) {
		if n == 0 {
			fmt.Fprintln(w, "Top pages,Clicks,Impressions,CTR,Position")
		} else {
			fmt.Fprintf(w, "https://shop.example%s,%d,%d,2.5%%,7.1\n", plainPath(words, n), n%900, n%7000)
		}
	})
	threeAgents := []string{"-a", "Googlebot", "-a", "bingbot", "-a", "GPTBot"}
	memory := b.peak(append([]string{"test", rules, "--urls", list}, threeAgents...)...)
	row("Memory of `test --urls`, 2 million rows, 3 agents", memory, "limit", 150, 1)
	row("Memory of `urls --urls`, 2 million rows", b.peak("urls", rules, "--urls", list), "limit", 300, 1)
}
