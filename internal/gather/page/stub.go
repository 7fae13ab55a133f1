package page

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"robotscope/internal/base/markup"
)

// A stub is a page that only sends its visitors on, by a script. Static sites have them in place of redirects.
const (
	largestStub   = 16 << 10
	mostStubWords = 60
)

var (
	// navigates finds where a script goes: to a text, to which it may add the query and the fragment, or to a variable.
	navigates = pattern(`\blocation(?:\.replace\(|\.assign\(|(?:\.href)?\s*=)\s*` +
		`(?:(?:` + quoted + `|(\w+))(?:\s*\+\s*[\w.]*\.(?:search|hash))*\s*(?:[);},\n]|$)|[^=])`)
	assigns     = pattern(`(\w+)\s*=\s*` + quoted + `\s*(?:[;,\n]|$)`)
	noCondition = pattern(quoted + `|onload\s*=`)
	// mayStay matches code that navigates only in some cases.
	mayStay = pattern(`\b(if|switch|catch|then|function\s+\w+)\b|\?|&&|\|\||=\s*(async|function|\([\w, ]*\)\s*=>)`)
)

const quoted = `["']([^"'\\]+)["']`

// stub is what a small page holds that can make it one.
type stub struct {
	script      string // the first that navigates
	fallback    string // the refresh for visitors without scripts
	loadsScript bool
	hasControl  bool
	words       int
}

// readStub takes a stub for a refresh without delay, which is how Google follows it.
func (r *reader) readStub(html []byte) {
	if r.Refresh != "" || len(html) > largestStub || !bytes.Contains(html, []byte("location")) {
		return
	}
	var s stub
	s.scan(html, false)
	if target := s.target(); target != "" {
		r.addRefresh("0;url=" + target)
	}
}

func (s *stub) scan(html []byte, isFallback bool) {
	scanner := markup.NewScanner(html)
	for scanner.Scan() && s.words <= mostStubWords {
		switch t := &scanner.Token; {
		case t.Kind == markup.Text && !isFallback:
			s.words += len(bytes.Fields(t.Text()))
		case t.Kind != markup.StartTag:
		case t.Name == atom.Noscript && !isFallback:
			s.scan(t.Content, true)
		case t.Name == atom.Meta && strings.EqualFold(t.Value("http-equiv"), "refresh"):
			s.fallback = t.Value("content")
		case t.Name == atom.Body && navigates().MatchString(t.Value("onload")):
			s.script = t.Value("onload")
		case t.Name == atom.Button, t.Name == atom.Input:
			s.hasControl = true
		case t.Name == atom.Script && t.Value("src") != "":
			s.loadsScript = true
		case t.Name == atom.Script && s.script == "" && navigates().Match(t.Content):
			s.script = strings.ReplaceAll(string(t.Content), `\/`, "/")
		}
	}
}

// target is where the page leads, or "" if it is no stub.
func (s *stub) target() string {
	if s.script == "" || s.words > mostStubWords {
		return ""
	}
	if target := s.certainTarget(); target != "" && target[0] != '#' {
		return target
	}
	// An application also has a refresh for visitors without scripts, but its scripts do not go there.
	_, target := splitRefresh(s.fallback)
	if s.loadsScript && !strings.Contains(s.script, target) {
		return ""
	}
	return target
}

// certainTarget is where the script goes whatever the visitor does, at once or after a wait.
func (s *stub) certainTarget() string {
	found := navigates().FindStringSubmatch(s.script)
	if found == nil || s.hasControl || strings.Contains(s.script, "click") ||
		mayStay().MatchString(noCondition().ReplaceAllString(s.script, "")) {
		return ""
	}
	for _, assigned := range assigns().FindAllStringSubmatch(s.script, -1) {
		if assigned[1] == found[2] {
			return assigned[2]
		}
	}
	return found[1]
}
