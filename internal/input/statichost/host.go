// Package statichost serves a site's folder as GitHub Pages, Netlify, Cloudflare Pages or Apache would
// serve it. Its readers of redirect rules also read the map of a migration.
package statichost

import (
	"bufio"
	"io"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
)

// Host is a service that serves folders.
type Host uint8

// The hosts.
const (
	GitHub Host = iota
	Netlify
	Cloudflare
	Apache
)

// The files that hold a host's rules.
const (
	RedirectsFile = "_redirects"
	HeadersFile   = "_headers"

	netlifyFile     = "netlify.toml"
	apacheRulesFile = ".htaccess"
)

// Names lists what ParseHost accepts, in the order of the hosts.
func Names() []string { return []string{"github", "netlify", "cloudflare", "apache"} }

// String is the name that ParseHost takes.
func (h Host) String() string { return Names()[h] }

// Title is the service's own name.
func (h Host) Title() string {
	return [...]string{"GitHub Pages", "Netlify", "Cloudflare Pages", "Apache"}[h]
}

// ParseHost finds a host by its name, in any letter case.
func ParseHost(name string) (host Host, ok bool) {
	i := slices.Index(Names(), strings.ToLower(name))
	if i < 0 {
		return GitHub, false
	}
	return Host(i), true
}

// Problem is a line or a file of the folder that has no effect on what a Server answers.
type Problem struct {
	Kind diag.HostFault
	File string
	Line int    // 0 for a whole file
	Text string // the line as written; clean it before it is shown
}

// maxLine is far beyond any real rule.
const maxLine = 1 << 20

// line is one line of a file of rules, without the space around it.
type line struct {
	file   string
	number int
	text   string
}

// problems collects what is wrong while the files are read.
type problems []Problem

func (p *problems) add(kind diag.HostFault, l line) {
	*p = append(*p, Problem{Kind: kind, File: l.file, Line: l.number, Text: l.text})
}

// readFile gives the lines of a file, which messages call by another name.
func readFile(fsys fs.FS, name, shown string, found *problems) []line {
	file, err := fsys.Open(name)
	if err != nil {
		found.add(diag.HostUnreadable, line{file: shown, number: 1})
		return nil
	}
	defer file.Close() //nolint:errcheck // it is only read
	return slices.Collect(linesOf(shown, file, path.Base(name) == apacheRulesFile, found))
}

// linesOf yields the lines that are neither empty nor comments. For Apache, a backslash at the end
// continues a line, even a comment.
func linesOf(name string, file io.Reader, isApache bool, found *problems) iter.Seq[line] {
	return func(yield func(line) bool) {
		scanner := bufio.NewScanner(text.Decode(file))
		scanner.Buffer(nil, maxLine)
		number := 1
		for ; scanner.Scan(); number++ {
			l := line{name, number, scanner.Text()}
			for isApache && strings.HasSuffix(l.text, `\`) && len(l.text) < maxLine && scanner.Scan() {
				l.text = strings.TrimSuffix(l.text, `\`) + scanner.Text()
				number++
			}
			if l.text = strings.TrimSpace(l.text); l.text == "" || l.text[0] == '#' {
				continue
			}
			if !yield(l) {
				return
			}
		}
		if scanner.Err() != nil {
			found.add(diag.HostUnreadable, line{file: name, number: number})
		}
	}
}

// words cuts a line at its spaces, up to any comment.
func (l line) words() []string {
	words := strings.Fields(l.text)
	for i, word := range words {
		if word[0] == '#' {
			return words[:i]
		}
	}
	return words
}
