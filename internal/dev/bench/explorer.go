package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/dev/e2e"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
	"robotscope/internal/study"
	"robotscope/robots"
)

// frames runs the explorer's own benchmark, which can reach its model.
func (b *bench) frames() {
	run := exec.Command("go", "test", "./ui/explorer", "-run", "^$",
		"-bench", "KeyAndFrame", "-benchtime", "300ms", "-count", "3")
	run.Dir, run.Stderr = checkout, os.Stderr
	run.Env = append(os.Environ(), "ROBOTSCOPE_CORPUS="+*corpus)
	costs := map[string]map[string]nanoseconds{}
	result := regexp.MustCompile(`KeyAndFrame/(\w+)/(\w+)\S*\s+\d+\s+(\d+) ns`)
	for _, m := range result.FindAllStringSubmatch(string(must(run.Output())), -1) {
		if costs[m[1]] == nil {
			costs[m[1]] = map[string]nanoseconds{}
		}
		if cost, best := nanoseconds(must(strconv.Atoi(m[3]))), costs[m[1]][m[2]]; best == 0 || cost < best {
			costs[m[1]][m[2]] = cost
		}
	}
	for _, c := range [][3]string{
		{"million", "a million URLs", "thousand"},
		{"one_folder", "100,000 in one folder", "small_folder"},
		{"largest_rules", "the largest real robots.txt", "thousand"},
	} {
		worst, large, small := "", costs[c[0]], costs[c[2]]
		for tab := range large {
			if worst == "" || large[tab]/small[tab] > large[worst]/small[worst] {
				worst = tab
			}
		}
		if worst != "" {
			job := fmt.Sprintf("A key and its frame, %s; worst tab, %s", c[1], worst)
			row(job, large[worst], "a thousand URLs", small[worst], 1.5)
		}
	}
}

func load(url string, config site.Config) *study.Study {
	s := must(study.Open(context.Background(), must(source.Parse(url, nil)), config))
	s.Load(context.Background())
	return s
}

// show does what the explorer does for a new agent or draft: every verdict, and the counts of every folder.
func show(s *study.Study, file *robots.File, agent string, earlier *view.View) *view.View {
	ctx := context.Background()
	v := must(s.View(ctx, s.JudgeBy(file, robots.NewAgent(agent)), earlier))
	must(view.List(ctx, v, view.Filter{}, view.AsListed))
	return v
}

// timeLoading returns a loaded site, with the time that loading and showing it takes.
func timeLoading(url string) (s *study.Study, v *view.View, loading time.Duration) {
	loading = medians(3, func() {
		s = load(url, site.Config{})
		defer s.Close()
		v = show(s, s.Robots.File, "Googlebot", nil)
	})[0]
	return s, v, loading
}

// edit adds a rule for a word that some of the site's URLs hold.
func edit(s *study.Study, v *view.View) func() {
	return func() {
		file := s.Robots.File
		show(s, file.Insert(file.Groups[0].Line(), "Disallow: /*"+someWord(v)), "Googlebot", v)
	}
}

func someWord(v *view.View) string {
	path := v.Page(store.Row(v.Len / 2)).Path
	word, _, _ := strings.Cut(path[strings.LastIndexByte(path, '/')+1:], "-")
	return word
}

func timeAnEdit(url string) (loading, editing time.Duration) {
	s, v, loading := timeLoading(url)
	return loading, medians(*runs, edit(s, v))[0]
}

// filterAndRejudge times the work that the explorer does behind a key.
func (b *bench) filterAndRejudge() {
	ctx := context.Background()
	s, v, loading := timeLoading(b.large().url)
	var all strings.Builder
	for p := range v.Pages() {
		all.WriteString(p.URL() + "\n")
	}
	list := write(b.folder+"/urls.txt", all.String())
	word := someWord(v)
	t := medians(*runs, func() {
		fzf, file := exec.Command("fzf", "-e", "+s", "-f", word), must(os.Open(list))
		fzf.Stdin = file
		check(fzf.Run())
		check(file.Close())
	}, func() { must(view.List(ctx, v, must(view.ParseFilter(word)), view.AsListed)) },
		func() { show(s, s.Robots.File, "bingbot", v) }, edit(s, v))
	row("Filtering, with tree counts", t[1], "fzf", t[0], 0.25)
	row("Changing agent, with tree counts", t[2], "loading", loading, 0.25)
	row("One edit to the draft, with tree counts", t[3], "loading", loading, 0.25)
}

// crawlInExplorer starts the explorer, and presses the key for a crawl. It ends when the crawl has.
func (b *bench) crawlInExplorer(args ...string) func() {
	return func() {
		terminal := must(e2e.Start(exec.Command(b.binary, args...), 100, 30, false))
		defer terminal.Wait()
		defer terminal.Kill()
		check(terminal.WaitFor("C crawl"))
		check(terminal.Type("C"))
		check(terminal.WaitFor("Checked " + text.Count(*pages+1, "page")))
	}
}

// explorer runs the real program on a terminal until it has audited the site and sorted
// its URLs, and then watches it idle.
func (b *bench) explorer() {
	const idle = 5 * time.Second
	program := exec.Command(b.binary, b.large().url)
	terminal := must(e2e.Start(program, 160, 45, false))
	defer terminal.Wait()
	defer terminal.Kill()
	check(terminal.WaitFor(" listed pages"))
	check(terminal.Type("4?sort by url\r"))
	check(terminal.WaitFor("by URL"))
	time.Sleep(2 * time.Second)
	process := fmt.Sprintf("/proc/%d/", program.Process.Pid)
	worked := func() time.Duration {
		const user, system, tick = 13, 14, 10 * time.Millisecond
		stat := strings.Fields(string(must(os.ReadFile(process + "stat"))))
		return time.Duration(must(strconv.Atoi(stat[user]))+must(strconv.Atoi(stat[system]))) * tick
	}
	before := worked()
	time.Sleep(idle)
	spent, status := worked()-before, strings.Fields(string(must(os.ReadFile(process+"status"))))
	peak := megabytes(must(strconv.Atoi(status[slices.Index(status, "VmHWM:")+1]))) * 1024 / 1e6
	row("Memory at its peak, with a sort", peak, "limit", 150, 1)
	row("… its CPU time when idle", spent, "the time that passed", idle, 0.005)
}
