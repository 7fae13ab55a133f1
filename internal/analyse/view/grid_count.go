package view

import (
	"context"
	"hash/maphash"
	"strings"
	"sync"

	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/robots"
)

// ruleTexts holds the rules of each set as one text, by which equal groups in different places are recognised.
type ruleTexts map[robots.RuleSet]string

func (texts ruleTexts) of(m *robots.Matcher) string {
	text, found := texts[m.RuleSet()]
	if !found {
		var all strings.Builder
		for _, rule := range m.Rules() {
			all.WriteString(rule.String() + "\n")
		}
		text = all.String()
		texts[m.RuleSet()] = text
	}
	return text
}

// gridRules is one robots.txt, compiled for the crawlers of a grid.
type gridRules struct {
	crowd *robots.Crowd // nil if the file is unknown
	sets  int           // the number of matchers in the crowd
	setOf []int         // by crawler: its position in the crowd
}

func compileForGrid(file *robots.File, crawlers []*Crawler, texts ruleTexts) *gridRules {
	if file == nil {
		return &gridRules{}
	}
	type behaviour struct {
		dialect robots.Dialect
		access  robots.Access
		rules   string
	}
	var matchers []*robots.Matcher
	positions := map[behaviour]int{}
	setOf := make([]int, len(crawlers))
	for i, c := range crawlers {
		m := c.Matcher
		if m == nil || m.File != file {
			m = file.Compile(c.Agent)
		}
		key := behaviour{c.Agent.Dialect, m.Access(), texts.of(m)}
		if _, found := positions[key]; !found {
			positions[key] = len(matchers)
			matchers = append(matchers, m)
		}
		setOf[i] = positions[key]
	}
	return &gridRules{crowd: robots.NewCrowd(matchers), sets: len(matchers), setOf: setOf}
}

// gridCounts is what one worker has counted under one robots.txt.
type gridCounts struct {
	urls      []int    // by column
	blocked   []int32  // by set, and within that by column
	blockSums []uint64 // by set
	blocking  []int    // scratch
}

func newCounts(j *gridRules, columns int) *gridCounts {
	return &gridCounts{
		urls: make([]int, columns), blocked: make([]int32, j.sets*columns), blockSums: make([]uint64, j.sets),
	}
}

// judge counts a path in one column. The hash stands for the path.
func (l *gridCounts) judge(j *gridRules, path string, column int, hash uint64) {
	l.urls[column]++
	if j.crowd == nil {
		return
	}
	l.blocking = j.crowd.AppendBlocking(l.blocking[:0], path)
	for _, set := range l.blocking {
		l.blocked[set*len(l.urls)+column]++
		l.blockSums[set] += hash
	}
}

// count fills in the cells.
func (g *Grid) count(ctx context.Context, texts ruleTexts) error {
	seed := maphash.MakeSeed()
	if !g.HasURLs() {
		j := compileForGrid(g.View.Judge.File(), g.Crawlers, texts)
		l := newCounts(j, len(g.Columns))
		for column := 1; column < len(g.Columns); column++ {
			l.judge(j, g.Columns[column].Example, column, maphash.Comparable(seed, column))
		}
		g.enter(j, l)
		return ctx.Err()
	}
	chunks, byOrigin := g.View.Chunks(), g.rulesByOrigin(ctx, texts)
	var mu sync.Mutex
	var workers []map[*gridRules]*gridCounts
	err := InParallel(ctx, len(chunks), func() func(int) {
		counts := map[*gridRules]*gridCounts{}
		mu.Lock()
		defer mu.Unlock()
		workers = append(workers, counts)
		return func(n int) {
			c := chunks[n]
			for i := range c.Len() {
				j, row := byOrigin[c.Host(i).Origin], int(c.First())+i
				l := counts[j]
				if l == nil {
					l = newCounts(j, len(g.Columns))
					counts[j] = l
				}
				l.judge(j, c.Path(i), int(g.columnOf[row]), maphash.Comparable(seed, row))
			}
		}
	})
	for _, counts := range workers {
		for j, l := range counts {
			g.enter(j, l)
		}
	}
	return err
}

// rulesByOrigin finds the robots.txt of each origin that has a known URL. It stops early if ctx ends.
func (g *Grid) rulesByOrigin(ctx context.Context, texts ruleTexts) map[store.OriginID]*gridRules {
	byOrigin := map[store.OriginID]*gridRules{}
	byFile := map[*robots.File]*gridRules{}
	for _, c := range g.View.Chunks() {
		for i := range c.Len() {
			origin := c.Host(i).Origin
			if byOrigin[origin] != nil || ctx.Err() != nil {
				continue
			}
			g.HasOtherOrigins = g.HasOtherOrigins || origin != site.Home
			file := g.View.Judge.RuleAt(origin, "/").Robots.File
			if byFile[file] == nil {
				byFile[file] = compileForGrid(file, g.Crawlers, texts)
			}
			byOrigin[origin] = byFile[file]
		}
	}
	return byOrigin
}

// enter adds a worker's counts to the cells. The first column gets all URLs, in a section or not.
func (g *Grid) enter(j *gridRules, l *gridCounts) {
	for i, c := range g.Crawlers {
		for column, urls := range l.urls {
			tally := site.Tally{Unknown: urls}
			if j.crowd != nil {
				blocked := int(l.blocked[j.setOf[i]*len(l.urls)+column])
				tally = site.Tally{Allowed: urls - blocked, Blocked: blocked}
			}
			if column > 0 {
				c.Cells[column].Merge(tally)
			}
			if g.HasURLs() {
				c.Cells[0].Merge(tally)
			}
		}
		if j.crowd != nil {
			c.likeness.blockSum += l.blockSums[j.setOf[i]]
		}
	}
}
