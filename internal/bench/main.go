// Bench times robotscope beside its peers in one run, and prints the ratios as a
// Markdown table. It is a module of its own, so that no peer enters the product.
//
//	go -C internal/bench run . [-seed N] [-urls N] [-only NAME] [-corpus DIR]
//
// It needs Linux, and from Debian: apt-get install nginx-light libxml2-utils fzf time
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the generated sites")
	urls    = flag.Int("urls", 1_000_000, "the size of the large site; one ten times as large is made too")
	pages   = flag.Int("pages", 5000, "the size of the site whose pages are fetched")
	runs    = flag.Int("runs", 7, "how often each command runs; the median counts")
	only    = flag.String("only", "", "run only these jobs, such as urls,pages")
	corpus  = flag.String("corpus", "", "a folder with real files in robots/ and verdicts in robots-verdicts.tsv")
	asColly = flag.String("colly", "", "be the colly peer: check or crawl")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); *asColly != "" {
		runColly(*asColly == "crawl", flag.Arg(0))
		return
	}
	for _, tool := range []string{"nginx", "xmllint", "fzf", "time"} {
		if _, err := exec.LookPath(tool); err != nil {
			log.Fatalf("%s is missing; on Debian: apt-get install nginx-light libxml2-utils fzf time", tool)
		}
	}
	b := newBench()
	defer b.close()
	fmt.Println("| Job | robotscope | Measured against | Ratio | Goal | |\n|---|---|---|---|---|---|")
	for _, job := range []struct {
		name string
		run  func()
	}{
		{"urls", b.listURLs}, {"scale", b.scale}, {"verdicts", b.verdicts}, {"corpus", b.realFiles}, {"pages", b.checkPages},
		{"frames", b.frames}, {"filter", b.filterAndRejudge}, {"explorer", b.explorer}, {"start", b.startUp}, {"slow", b.slowServer},
	} {
		if *only == "" || strings.Contains(*only, job.name) {
			job.run()
		}
	}
}

// row prints one comparison, which is met if ours/theirs is at most the goal.
func row[T ~int64 | ~float64](job string, ours T, against string, theirs T, goal float64) {
	ratio, outcome := float64(ours)/float64(theirs), "met"
	if ratio > goal {
		outcome = "**missed**"
	}
	fmt.Printf("| %s | %s | %s: %s | %.3g | %.3g | %s |\n", job, rounded(ours), against, rounded(theirs), ratio, goal, outcome)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// check panics, so that the servers and files are still cleaned up.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func progress(what string) { fmt.Fprintln(os.Stderr, what+"…") }
