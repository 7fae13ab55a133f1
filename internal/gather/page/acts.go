package page

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"robotscope/internal/base/markup"
	"robotscope/internal/gather/action"
)

// kindOfAnchor tells a link from an <a> whose attributes say that a script sends a command in its place.
func kindOfAnchor(t *markup.Token) LinkKind {
	for name := range t.AttributeNames() {
		mayAct := slices.Contains(name, '-') || slices.Contains(name, ':') || string(name) == "onclick"
		if mayAct && isCommand(string(name), t) {
			return Action
		}
	}
	return Anchor
}

func isCommand(attribute string, t *markup.Token) bool {
	isWriting := func(method string) bool { return slices.Contains([]string{"post", "put", "patch", "delete"}, method) }
	prefix, last := "", attribute
	if dash := strings.LastIndexByte(attribute, '-'); dash >= 0 {
		prefix, last = attribute[:dash], attribute[dash+1:]
	}
	switch {
	case last == "method":
		return isWriting(strings.ToLower(strings.TrimSpace(t.Value(attribute))))
	case strings.Contains(attribute, "confirm"):
		return true
	case last == "onclick":
		script := t.Value(attribute)
		return strings.Contains(script, "confirm") || strings.Contains(script, ".submit(")
	case isWriting(last): // data-post may also hold the number of an article
		return prefix != "data" || strings.HasPrefix(t.Value(attribute), "{")
	default:
		return false
	}
}

// OnlyActions lists the URLs to which some links lead that act, and none that only shows a page.
func OnlyActions(links []Link) map[string]bool {
	actions := map[string]bool{}
	for _, link := range links {
		if link.Kind == Action {
			actions[link.URL] = true
		}
	}
	for _, link := range links {
		if link.Kind != Action {
			delete(actions, link.URL)
		}
	}
	return actions
}

// OffersLogout reports whether a page has a link, a form or a button to log out, or holds one for its scripts to show.
// If so, the site sees a user.
func OffersLogout(content []byte, contentType string) bool {
	html := decode(content, markup.ParseContentType(contentType).Charset).text
	// The scanner leaves out what a template holds.
	return offersLogout(bytes.ReplaceAll(html, []byte("<template"), []byte("<div")), false)
}

var codeEscapes = pattern(`\\+(u[0-9a-f]{4}|x[0-9a-f]{2}|.)`)

// codeOffersLogout looks for the label or the URL of a logout among the strings of a script, or of its data.
func codeOffersLogout(code string) bool {
	code = codeEscapes().ReplaceAllStringFunc(code, func(escape string) string {
		escape = strings.TrimLeft(escape, `\`)
		if text, err := strconv.Unquote(`"\` + escape + `"`); err == nil {
			return text
		}
		return escape
	})
	seen := map[string]bool{}
	for part := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune("\"'`<>", r) }) {
		if part = strings.TrimSpace(part); len(part) > longestLabel || seen[part] {
			continue
		}
		seen[part] = true
		isURL := strings.ContainsAny(part, "/?") && !strings.Contains(part, " ")
		isLabel := !strings.ContainsAny(part, "{};=./_")
		if isURL && action.IsLogoutURL(part) || isLabel && action.IsLogoutLabel(part) || logoutSetting().MatchString(part) {
			return true
		}
	}
	return false
}

var logoutSetting = pattern(`(log|sign)_?out_?(url|link|path|href)`)

const longestLabel = 200

// control is a link or a button whose end has not come yet.
type control struct {
	tag     string
	label   []byte
	hasIcon bool // a class in it names a logout, which counts where there is no label
}

func (c *control) logsOut() bool {
	return action.IsLogoutLabel(string(c.label)) || c.hasIcon && len(bytes.TrimSpace(c.label)) == 0
}

func offersLogout(html []byte, isFallback bool) bool {
	s := markup.NewScanner(html)
	var open control
	for s.Scan() {
		switch {
		case s.Kind == markup.Text:
			if open.tag == "" || len(open.label) > longestLabel {
				continue
			}
			open.label = append(open.label, s.Text()...)
			if action.IsLogoutLabel(string(s.Text())) || open.logsOut() && len(bytes.TrimSpace(open.label)) > 0 {
				return true
			}
		case s.Kind == markup.EndTag:
			if s.TagName() == open.tag {
				if open.logsOut() {
					return true
				}
				open = control{}
			}
		case s.Name == atom.Noscript:
			if !isFallback && offersLogout(s.Content, true) {
				return true
			}
		case s.Name == atom.Script:
			if s.Value("type") != "application/ld+json" && codeOffersLogout(string(s.Content)) {
				return true
			}
		case carriesLogout(&s.Token):
			return true
		case open.tag != "" || isControl(&s.Token):
			if namesLogout(&s.Token) {
				return true
			}
			if isControl(&s.Token) && !slices.Contains([]atom.Atom{atom.Form, atom.Input, atom.Area}, s.Name) {
				open = control{tag: s.TagName()}
			}
			open.hasIcon = open.hasIcon || action.NamesLogout(s.Value("class"))
		}
	}
	return false
}

// carriesLogout reports whether an element is a component for logging out, or hands one its data.
func carriesLogout(t *markup.Token) bool {
	for name := range t.AttributeNames() {
		value := t.Value(string(name))
		isData := strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[") || strings.HasPrefix(value, "<")
		if isData && codeOffersLogout(value) || logoutSetting().Match(bytes.ReplaceAll(name, []byte("-"), nil)) {
			return true
		}
	}
	return t.Name == 0 && action.NamesLogout(t.TagName())
}

// isReference reports whether a link leads to a part of a text, as those of a manual about logging out do.
func isReference(t *markup.Token) bool {
	url, part, _ := strings.Cut(t.Value("href"), "#")
	isScripted := strings.HasPrefix(part, "/") || t.Value("onclick") != ""
	return part != "" && !isScripted && !action.IsLogoutURL(url) && (url != "" || !action.IsLogoutLabel(part))
}

// isControl reports whether a visitor can press an element.
func isControl(t *markup.Token) bool {
	if slices.Contains([]atom.Atom{atom.A, atom.Area, atom.Button, atom.Form, atom.Input, atom.Option}, t.Name) {
		return !isReference(t)
	}
	for name := range t.AttributeNames() {
		if bytes.Contains(name, []byte("click")) || bytes.Contains(name, []byte("hx-")) {
			return true
		}
	}
	return t.Value("role") == "button" || t.Value("role") == "menuitem"
}

func namesLogout(t *markup.Token) bool {
	for name := range t.AttributeNames() {
		var isOne bool
		switch value := t.Value(string(name)); string(name) {
		case "title", "aria-label", "alt", "value":
			isOne = action.IsLogoutLabel(value)
		case "id", "name", "onclick", "@click", "wire:click":
			isOne = action.NamesLogout(value)
		case "src", "srcset", "style", "placeholder":
		default:
			isOne = action.IsLogoutURL(value)
		}
		if isOne {
			return true
		}
	}
	return false
}
