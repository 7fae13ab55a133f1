package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"robotscope/internal/base/text"
	"robotscope/internal/dev/fixture"
)

// shape is a site that is unusual in one way.
type shape struct {
	name    string
	urls    int // at the usual size of the large site
	perFile int
	path    func(w vocabulary, n int) string
	rules   func(w vocabulary) string // more lines of robots.txt, below the * group's
	// entry writes a sitemap's entry, if that is more than a URL and a date.
	entry func(w vocabulary, origin string, n int) string
}

// vocabulary is made-up words.
type vocabulary []string

func newVocabulary(word func(*rand.Rand) string) vocabulary {
	r := rand.New(rand.NewPCG(*seed, 2))
	words := make(vocabulary, 1009)
	for i := range words {
		words[i] = word(r)
	}
	return words
}

func (w vocabulary) at(n int) string { return w[n%len(w)] }

func (w vocabulary) slug(n int) string { return fmt.Sprintf("%s-%s-%d", w.at(n), w.at(n*17/3), n) }

func plainPath(w vocabulary, n int) string { return "/" + w[n%37] + "/" + w[n*5%311] + "/" + w.slug(n) }

var languages = strings.Fields("ar bg bn ca cs da de el en es et fa fi fr he hi hr hu id it " +
	"ja ko lt lv ms nl no pl pt ro ru sk sl sr sv th tr uk vi zh")

var (
	deep = shape{name: "32 folders deep", urls: 200_000, path: func(w vocabulary, n int) string {
		return fmt.Sprintf("/%s/%d/%s", w[n%31], n, strings.Join(w[n%950:][:30], "/"))
	}}
	wildcards = shape{name: "14,000 wildcard rules", urls: 400_000, path: plainPath, rules: func(w vocabulary) string {
		return lines(14_000, func(n int) string { return fmt.Sprintf("Disallow: /*%s*%s*%d$", w.at(n), w[n/len(w)], n) })
	}}
	translated = shape{name: "40 languages", urls: 30_000, perFile: 5000, entry: translatedEntry}
	chinese    = shape{name: "escaped Chinese", urls: 400_000, path: func(_ vocabulary, n int) string {
		return plainPath(chineseWords(), n)
	}}
	tiny   = shape{name: "sitemaps of 20 URLs", urls: 1_000_000, perFile: 20, path: plainPath}
	groups = shape{name: "7,500 groups", urls: 400_000, path: plainPath, rules: func(w vocabulary) string {
		return lines(7500, func(n int) string {
			return fmt.Sprintf("\nUser-agent: %s%s\nDisallow: /%s/%d", w.at(n), w[n/len(w)], w[n%37], n)
		})
	}}
)

var chineseWords = sync.OnceValue(func() vocabulary {
	return newVocabulary(func(r *rand.Rand) string {
		const first, common = 0x4E00, 3000
		return url.PathEscape(string([]rune{first + r.Int32N(common), first + r.Int32N(common), first + r.Int32N(common)}))
	})
})

func translatedEntry(w vocabulary, origin string, n int) string {
	path := plainPath(w, n/len(languages))
	var entry strings.Builder
	fmt.Fprintf(&entry, "<loc>%s/%s%s</loc>", origin, languages[n%len(languages)], path)
	for _, language := range languages {
		fmt.Fprintf(&entry, `<x:link rel="alternate" hreflang="%s" href="%s/%[1]s%[3]s"/>`, language, origin, path)
	}
	return entry.String()
}

func lines(count int, line func(n int) string) string {
	var all strings.Builder
	for n := range count {
		all.WriteString(line(n) + "\n")
	}
	return all.String()
}

func (s shape) size() int { return int(int64(s.urls) * int64(*urls) / 1_000_000) }

func (s shape) generate(origin string, write func(path, content string)) {
	w := newVocabulary(fixture.Word)
	rules := lines(60, func(n int) string { return "Disallow: /" + w[35+n] + "/" }) + "Disallow: /*?*sort=\n"
	if s.rules != nil {
		rules += s.rules(w)
	}
	write("/robots.txt", "Sitemap: "+origin+"/sitemap.xml\nUser-agent: *\n"+rules)
	perFile := cmp.Or(s.perFile, 50_000)
	var files []string
	for first := 0; first < s.size(); first += perFile {
		var entries []string
		for n := first; n < min(first+perFile, s.size()); n++ {
			if s.entry != nil {
				entries = append(entries, s.entry(w, origin, n))
			} else {
				const dated = "<loc>%s%s</loc><lastmod>2026-02-%02d</lastmod>"
				entries = append(entries, fmt.Sprintf(dated, origin, s.path(w, n), 1+n%28))
			}
		}
		name := fmt.Sprintf("/sitemaps/%d.xml", len(files))
		write(name, fixture.URLSet(entries...))
		files = append(files, origin+name)
	}
	write("/sitemap.xml", fixture.Index(files...))
}

// overviews times what the explorer does on opening: load, judge, build folders and audit.
func (b *bench) overviews() {
	for _, c := range []struct {
		shape
		goal float64
	}{{deep, 3}, {wildcards, 10}, {translated, 3}, {chinese, 3}, {groups, 10}} {
		site := b.serveShape(c.shape)
		t := medians(*runs, xmllint(site), command(b.binary, site.url))
		row(fmt.Sprintf("Overview, %s, %s URLs", c.name, text.Number(c.size())), t[1], "xmllint", t[0], c.goal)
		if c.name == deep.name {
			row("… its memory", b.peak(site.url), "limit", 150, 1)
		}
		if c.name == groups.name {
			row("… `agents` for all of them", medians(*runs, command(b.binary, "agents", site.url))[0], "the overview", t[1], 5)
		}
		loading, editing := timeAnEdit(site.url)
		row("… one edit to the draft", editing, "loading", loading, 0.25)
	}
	row("Overview's memory, 50,000 "+tiny.name, b.peak(b.serveShape(tiny).url), "limit", 150, 1)
}

// hostileFiles shows that time grows no faster than the input.
func (b *bench) hostileFiles() {
	ampersands := func(size int) func() {
		file := write(fmt.Sprint(b.folder, "/amp", size, ".xml"), fixture.URLSet("<loc>"+strings.Repeat("&", size)))
		return answering([]int{2, 3}, b.binary, "urls", file)
	}
	diff := func(count int) func() {
		file := func(name, rule string) string {
			return write(fmt.Sprint(b.folder, "/", name, count), lines(count, func(n int) string {
				return fmt.Sprintf("User-agent: a%s\nDisallow: /%s%d", letters(n), rule, n)
			}))
		}
		return command(b.binary, "diff", file("old", "a"), file("new", "b"))
	}
	t := medians(*runs, ampersands(5<<20), ampersands(50<<20), diff(1400), diff(14_000))
	row("A sitemap of 50 MB of `&`", t[1], "a tenth of it", t[0], 11)
	row("`diff` of 14,000 changed groups", t[3], "a tenth of them", t[2], 11)
}

// letters spells a number, as Google reads no digit in a crawler's name.
func letters(n int) string {
	return strings.Map(func(digit rune) rune { return 'a' + digit - '0' }, strconv.Itoa(n))
}
