package statichost

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
)

// apacheFile reads the directives that decide an answer. One that it cannot follow becomes an uncertain rule.
type apacheFile struct {
	folder string // that the file is for, with a slash at both ends
	isMap  bool   // it may be any part of a server's configuration, and need not be whole
	found  *problems
	// Apache checks who may enter, applies mod_rewrite and then mod_alias, and only then serves a rewritten path.
	guards, rewrites, aliases, last []redirect
	sections                        []section // the open ones
	allowsAll                       bool      // without that, "Order allow,deny" refuses everybody
	rewriting
}

// section is what a block such as <Files> means for the lines in it.
type section struct {
	files      string // the expression for its paths
	isDoubtful bool
	isUnused   bool // it is for other methods than GET
}

func readApache(lines []line, a apacheFile) redirects {
	a.sections = []section{{}}
	for _, l := range lines {
		a.readSetting(quotedWords(l.text))
		a.allowsAll = a.allowsAll || strings.EqualFold(strings.Join(l.words(), " "), "allow from all")
	}
	for _, l := range lines {
		a.read(l)
	}
	rules := redirectsOf(slices.Concat(a.guards, a.rewrites, a.aliases, a.last))
	rules.hasRewriting = a.isMentioned
	return rules
}

func (a *apacheFile) section() section { return a.sections[len(a.sections)-1] }

func (a *apacheFile) read(l line) {
	words := quotedWords(l.text)
	if len(words) == 0 {
		return
	}
	directive, values := strings.ToLower(words[0]), strings.ToLower(strings.Join(words[1:], " "))
	switch {
	case strings.HasPrefix(directive, "</"):
		a.sections = a.sections[:max(1, len(a.sections)-1)]
	case directive[0] == '<':
		a.sections = append(a.sections, a.section().inner(quotedWords(strings.TrimSuffix(l.text, ">"))))
	}
	if a.section().isUnused {
		return
	}
	switch directive {
	case "redirect", "redirectmatch", "redirectpermanent", "redirecttemp":
		a.readRedirect(l, directive, words[1:])
	case "rewritecond":
		a.conditions = append(a.conditions, readCondition(words[1:]))
	case "rewriterule":
		a.readRewrite(l, words[1:])
		a.conditions = nil
	case "require", "deny", "allow", "order":
		isOpen := values == "all granted" || directive == "allow" && values == "from all" ||
			directive == "order" && (strings.HasPrefix(values, "deny") || a.allowsAll && a.section().files == "")
		if !isOpen && !a.isMap {
			a.guards = append(a.guards, a.found.unread(l, a.section().files, true))
		}
	case "header":
		if crawlerHeader().MatchString(values) {
			a.last = append(a.last, a.found.unread(l, a.section().files, true))
		}
	case "fallbackresource", "checkspelling", "errordocument", "directoryindex":
		isPlain := values == "off" || strings.Contains(values, "index.html") && directive != "fallbackresource" ||
			directive == "errordocument" && !strings.HasPrefix(values, "404 http")
		if !isPlain {
			a.last = append(a.last, a.found.unread(l, "", false))
		}
	}
}

// inner gives the section that some words open inside this one.
func (b section) inner(words []string) section {
	forGET := slices.Contains(words, "GET")
	switch name, values := strings.ToLower(words[0][1:]), words[1:]; {
	case name == "limit", name == "limitexcept":
		b.isUnused = forGET != (name == "limit")
	case strings.HasPrefix(name, "files") && len(values) > 0:
		b.files = filesExpression(values[len(values)-1], name == "filesmatch" || values[0] == "~")
		b.isDoubtful = true
	case name == "virtualhost", name == "ifmodule" && len(values) > 0 && values[0][0] != '!':
	default:
		b.isDoubtful = true
	}
	return b
}

func filesExpression(name string, isExpression bool) string {
	if !isExpression {
		return "/" + strings.NewReplacer(`\*`, "[^/]*", `\?`, "[^/]").Replace(regexp.QuoteMeta(name)) + "$"
	}
	// The name starts after a slash. The replacer keeps the sign that negates a class.
	return strings.NewReplacer("[^", "[^", "^", "/").Replace(name)
}

var statusWords = map[string]int{
	"permanent": http.StatusMovedPermanently, "temp": http.StatusFound, "redirect": http.StatusFound,
	"seeother": http.StatusSeeOther, "gone": http.StatusGone,
}

// statusOf is 0 for a word that is no status.
func statusOf(word string) int {
	number, _ := strconv.Atoi(word)
	return cmp.Or(number, statusWords[strings.ToLower(word)])
}

// readRedirect reads "[status] from [to]".
func (a *apacheFile) readRedirect(l line, directive string, words []string) {
	status := cmp.Or(statusOf(strings.TrimPrefix(directive, "redirect")), http.StatusFound)
	if len(words) > 0 && statusOf(words[0]) != 0 {
		status, words = statusOf(words[0]), words[1:]
	}
	isPrefix := directive != "redirectmatch"
	if len(words) == 0 || fetch.IsRedirect(status) && len(words) < 2 || isPrefix && words[0][0] != '/' {
		a.found.add(diag.HostMalformed, l)
		return
	}
	from, to := words[0], ""
	if fetch.IsRedirect(status) {
		to = words[1]
	}
	expression := from
	if isPrefix {
		// It matches whole segments, and passes the rest of the path on.
		expression = "^" + regexp.QuoteMeta(from) + "(/.*)?$"
		if strings.HasSuffix(from, "/") {
			expression = "^" + regexp.QuoteMeta(from) + "(.*)$"
		}
		to = strings.ReplaceAll(to, "$", "%24") + "$1"
	}
	rule, ok := expressionRule(l, expression, to, status)
	if !ok || a.section().isDoubtful {
		rule = a.found.unread(l, expression, true)
	}
	if isPrefix {
		rule.source = from
	}
	a.aliases = append(a.aliases, rule)
}

// apacheRules gives the rules of the .htaccess file in a folder, such as "/docs/". It reads each file once.
func (s *Server) apacheRules(folder string, found *problems) *redirects {
	name := folder[1:] + apacheRulesFile
	if !s.files.Has(name) {
		return &redirects{}
	}
	if rules, ok := s.htaccess.Load(folder); ok {
		return rules.(*redirects)
	}
	rules := readApache(readFile(s.fsys, name, name, found), apacheFile{folder: folder, found: found})
	s.htaccess.Store(folder, &rules)
	return &rules
}

func (s *Server) answerAsApache(v visit) (reply, error) {
	own := findAsGitHub(s.files, v)
	// The server's own settings say whether /a gives a.html, and what a folder without an index gives.
	isOpen := own.status == http.StatusOK && own.file == fileName(v.decoded)+".html" ||
		own.status == http.StatusNotFound && s.files.hasFolder(v.decoded)
	if isOpen {
		own = reply{status: http.StatusNotFound}
	}
	answer, err := s.byHtaccess(v, own)
	switch {
	case err != nil, answer != own:
		return answer, err
	case isOpen:
		return reply{}, unknownRule("Apache's configuration", 0)
	case own.status == http.StatusOK && strings.HasSuffix(v.decoded, "/"):
		// Apache asks itself for the folder's index, so the rules for that file count too.
		v.decoded, v.path, v.isForIndex = "/"+own.file, pathOf(own.file), true
		return s.byHtaccess(v, own)
	}
	return own, nil
}

// byHtaccess asks the deepest folder's rules first.
func (s *Server) byHtaccess(v visit, own reply) (reply, error) {
	for end := strings.LastIndexByte(v.decoded, '/'); end >= 0; end = strings.LastIndexByte(v.decoded[:end], '/') {
		rules := s.apacheRules(v.decoded[:end+1], new(problems))
		answer, err := applyRules(s.files, rules, v, own)
		if err != nil || answer != own {
			return answer, err
		}
		v.isPastRewrites = v.isPastRewrites || rules.hasRewriting
	}
	return own, nil
}
