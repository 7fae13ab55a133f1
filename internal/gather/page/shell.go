package page

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html/atom"

	"robotscope/internal/base/markup"
)

const (
	mostShellWords = 400 // with its menus and its messages
	mostPleaWords  = 60  // in a <noscript>. With more, it is a copy of the content.
	mostNameWords  = 4   // of the site's name, beside a request to wait
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)` + expression) })
}

const waitWords = `(loading|please wait|(one|a) moment|starting|initiali[sz]ing|chargement|cargando|carregando|` +
	`caricamento|(wird )?geladen|laden|lädt|laddar|ładowanie|yükleniyor|загрузка|` +
	`(正在)?加载中?|載入中?|请稍[候等]|読み込み中|로딩 ?중?)`

var (
	// waitText only asks the visitor to wait: "Loading", or "Loading the map…".
	waitText = pattern(`^(\PL*` + waitWords + `)+\PL*$|^.{0,30}` + waitWords + `.{0,30}(\.\.\.|…)$`)
	// standInText may be the content of a page, but in an application it stands in for that.
	standInText = pattern(`^` + waitWords + `.{0,20}$|\{\{.*\}\}|^skip to |` +
		`browser.*(support|outdated|update)|(unsupported|outdated|modern) browser|` +
		`(enabl|requir|need|activ|aktiv|turn on|without|启用|开启).*javascript|javascript.*(enabl|disabl|requir|aktiv|有効)`)
	standInName = pattern(`(^|[^a-z]|pre)(load(ing|er)|spinner|splash|skeleton|logo|icon)`)
	trimName    = pattern(`(^|[^a-z])(header|footer|nav|navbar|navigation|menu|sidebar|topbar|banner|contentinfo|` +
		`dialog|modal|noscript|error-ui)($|[^a-z])|cookie|consent|gdpr|unsupported|outdated`)
	mountName = pattern(`^_|(^|[-_])(app|application|root|mount|spa|svelte|react|vue|ember|outlet)($|[-_])`)
	// Many real pages have an empty element for one of these.
	extraName = pattern(`^(fb-|top$|ads?\b)|portal|toast|overlay|icon|announcer|comment|disqus|particles|background`)
)

// region is an element that is open.
type region struct {
	tag   string
	depth int // of the elements with that tag; 0 if there is no such region
}

// follow reports whether a tag ends the region.
func (r *region) follow(t *markup.Token) (ends bool) {
	if r.depth == 0 || t.TagName() != r.tag {
		return false
	}
	if t.Kind == markup.StartTag {
		r.depth++
		return false
	}
	r.depth--
	return r.depth == 0
}

// shellReader looks for the first content in a body. So it reads very little of most pages.
type shellReader struct {
	words, ownWords int // all, and those that are neither trim nor a message
	hasScript       bool
	asksToWait      bool
	// hasMount says that an element waits for a script to fill it.
	hasMount bool
	// hasTrim says that there is something which is content only if nothing waits to be filled, such as a menu or a logo.
	hasTrim bool

	trim    region // such as a menu or a cookie banner
	standIn region // such as a splash screen
	mount   region // may wait to be filled, and has nothing yet
}

// isShell reports whether a body has no content until scripts run.
func isShell(body []byte, headHasScript bool) bool {
	s := markup.NewScanner(body)
	r := shellReader{hasScript: headHasScript}
	for s.Scan() {
		if r.isContent(&s.Token) || r.words > mostShellWords || r.ownWords > mostNameWords {
			return false
		}
	}
	if r.ownWords > 0 {
		return r.hasScript && r.asksToWait
	}
	return r.hasScript && (r.asksToWait || r.hasMount || r.mount.depth > 0 || !r.hasTrim)
}

func (r *shellReader) isContent(t *markup.Token) bool {
	if t.Kind == markup.Text {
		if text := bytes.TrimSpace(t.Text()); !t.Hidden && bytes.ContainsFunc(text, isLetterOrDigit) {
			r.readText(text)
		}
		return false
	}
	r.hasMount = r.mount.follow(t) || r.hasMount
	r.trim.follow(t)
	r.standIn.follow(t)
	return t.Kind == markup.StartTag && r.isContentTag(t)
}

func isLetterOrDigit(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

func countWords(text []byte) int {
	var v visibleText
	v.add(text)
	return v.words
}

func (r *shellReader) readText(text []byte) {
	const longestMessage = 200
	words := countWords(text)
	r.words += words
	switch isShort := len(text) <= longestMessage; {
	case r.trim.depth > 0:
		r.mount = region{}
	case isShort && waitText().Match(text):
		r.asksToWait = true
	case isShort && standInText().Match(text), r.standIn.depth > 0 && words <= 2*mostNameWords:
	default:
		r.ownWords += words
	}
	r.hasTrim = true
}

func (r *shellReader) isContentTag(t *markup.Token) bool {
	switch t.Name {
	case atom.Script:
		r.hasScript = r.hasScript || isProgram(t)
	case atom.Noscript:
		return wordsIn(t.Content) > mostPleaWords
	case atom.Video, atom.Audio, atom.Embed, atom.Object, atom.Frame, atom.Canvas:
		return r.standIn.depth == 0 && !isInvisible(t)
	case atom.Svg, atom.A:
		r.hasTrim = true
	case atom.Main, atom.Article:
		r.trim = region{} // what has these in it is a wrapper, whatever it is called
		r.readContainer(t)
	default:
		return r.trim.depth == 0 && !t.Foreign && r.isContentElement(t)
	}
	return false
}

func (r *shellReader) isContentElement(t *markup.Token) bool {
	switch t.Name {
	case atom.Nav, atom.Header, atom.Footer, atom.Aside, atom.Dialog:
		r.trim = region{t.TagName(), 1}
	case atom.Img, atom.Iframe:
		if isInvisible(t) {
			return false
		}
		r.hasTrim = true
		source := cmp.Or(t.Value("data-src"), t.Value("src")+" "+t.Value("class")+" "+t.Value("id"))
		return r.standIn.depth == 0 && !standInName().MatchString(source)
	case atom.Textarea, atom.Select, atom.Input:
		return !strings.EqualFold(t.Value("type"), "hidden")
	case atom.Div, atom.Section, atom.Ul:
		r.readContainer(t)
	case 0: // a custom element, such as <app-root> or <model-viewer>
		if t.Value("src")+t.Value("videoid") != "" {
			return true
		}
		r.readContainer(t)
	default:
	}
	return false
}

func (r *shellReader) readContainer(t *markup.Token) {
	id, opened := t.Value("id"), region{t.TagName(), 1}
	if t.Name == 0 {
		id = opened.tag
	}
	names := id + " " + t.Value("class") + " " + t.Value("role")
	isRoot := string(t.Source) == "<main>" || mountName().MatchString(id) && !trimName().MatchString(id) ||
		bytes.Contains(t.Source, []byte("ng-view")) || bytes.Contains(t.Source, []byte("ui-view"))
	switch {
	case extraName().MatchString(id):
	case isRoot:
		r.mount = opened
	case trimName().MatchString(names), isInvisible(t):
		r.trim = opened
	case r.standIn.depth == 0 && standInName().MatchString(names):
		r.standIn = opened
		r.mount = opened
	case id != "":
		r.mount = opened
	}
}

func wordsIn(html []byte) (words int) {
	s := markup.NewScanner(html)
	for s.Scan() {
		if s.Kind == markup.Text {
			words += countWords(s.Text())
		}
	}
	return words
}

// isInvisible reports whether an element is not shown, as an image that only counts visitors.
func isInvisible(t *markup.Token) bool {
	_, isHidden := t.Attribute("hidden")
	style := strings.ReplaceAll(t.Value("style"), " ", "")
	return isHidden || t.Value("width") == "0" || t.Value("width") == "1" || strings.Contains(style, "display:none")
}

// isProgram tells a <script> that runs from one that holds data, such as JSON-LD.
func isProgram(script element) bool {
	kind := strings.ToLower(valueOf(script, "type"))
	return kind == "" || strings.HasSuffix(kind, "module") || strings.HasSuffix(kind, "script") || kind == "text/babel"
}
