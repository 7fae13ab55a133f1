package robots

import (
	"slices"
	"strings"
)

// DirectiveSource is where a page gave a directive.
type DirectiveSource uint8

// The sources.
const (
	FromHeader DirectiveSource = iota
	FromMeta
	FromBodyMeta
)

// Directive is one instruction of an X-Robots-Tag header or a robots meta tag.
type Directive struct {
	Agent  string // in lower case; "" for every crawler
	Name   string // in lower case, such as "noindex" or "max-snippet"
	Value  string
	Source DirectiveSource
}

// String writes the directive as a header would.
func (d Directive) String() string {
	return strings.Join(slices.DeleteFunc([]string{d.Agent, d.Name, d.Value}, func(part string) bool { return part == "" }), ": ")
}

// takesValue tells "max-snippet: 5" from "googlebot: noindex", which look alike.
func takesValue(name string) bool {
	switch name {
	case "unavailable_after", "max-snippet", "max-image-preview", "max-video-preview", "ai-training", "ai-grounding":
		return true
	default:
		return false
	}
}

func isDirective(name string) bool {
	switch name {
	case "all", "index", "follow", "noindex", "nofollow", "none", "nosnippet", "noimageindex", "notranslate", "indexifembedded",
		"noarchive", "nocache", "nositelinkssearchbox", "noodp", "noydir", "noyaca", "noai", "noimageai":
		return true
	default:
		return takesValue(name)
	}
}

// mostDirectives bounds what is kept of one header line or tag.
const mostDirectives = 64

// ParseRobotsTag reads one X-Robots-Tag line. Never join lines first: an
// agent's name holds only to the end of its own.
func ParseRobotsTag(line string) []Directive { return parseDirectives(line, "", FromHeader) }

// ParseMeta reads a meta tag. It returns nil unless the tag is for all robots,
// or could name a crawler and holds only known directives.
func ParseMeta(name, content string, inBody bool) []Directive {
	agent, source := strings.ToLower(trimSpace(name)), FromMeta
	if inBody {
		source = FromBodyMeta
	}
	if agent == "robots" {
		return parseDirectives(content, "", source)
	}
	if _, known := lookUp(agent); known || agent == "yandex" || agent == "msnbot" {
		return parseDirectives(content, agent, source)
	}
	// name="rating" content="all" and name="referrer" content="none" address nobody.
	if !strings.Contains(agent, "bot") && !strings.Contains(agent, "spider") && !strings.Contains(agent, "crawler") && !strings.Contains(lowerASCII(content), "noindex") ||
		slices.Contains([]string{"", "description", "keywords", "title"}, agent) || Token(agent, RFC9309) != agent {
		return nil
	}
	directives := parseDirectives(content, agent, source)
	if slices.ContainsFunc(directives, func(d Directive) bool { return !isDirective(d.Name) }) {
		return nil
	}
	return directives
}

func parseDirectives(list, agent string, source DirectiveSource) (directives []Directive) {
	add := func(name, value string) {
		d := Directive{agent, strings.Clone(name), strings.Clone(value), source}
		if name != "" && len(directives) < mostDirectives && !slices.Contains(directives, d) {
			directives = append(directives, d)
		}
	}
	for list != "" {
		var item string
		item, list, _ = strings.Cut(list, ",")
		word, value, hasColon := strings.Cut(item, ":")
		word = strings.ToLower(trimSpace(word))
		if hasColon && source == FromHeader && !takesValue(word) && !strings.ContainsAny(word, " \t") || hasColon && strings.HasSuffix(word, " spider") {
			if agent = strings.Clone(word); agent == "*" || agent == "robots" {
				agent = ""
			}
			word, value, _ = strings.Cut(value, ":")
			word = strings.ToLower(trimSpace(word))
		}
		// People part directives with spaces and semicolons too.
		words := strings.FieldsFunc(word, func(r rune) bool { return r == ';' || r < 0x80 && isSpace(byte(r)) })
		for i, name := range words {
			if i < len(words)-1 || !takesValue(name) {
				add(name, "")
				continue
			}
			if name == "unavailable_after" {
				value, list = joinDate(value, list)
			}
			add(name, trimSpace(value))
		}
	}
	return directives
}

// joinDate takes back the pieces of a date that its commas cut off, as in
// "Wed, 03 Dec 2025" and "December 3, 2025": those that start with a digit.
func joinDate(date, list string) (whole, rest string) {
	for range 2 {
		piece, after, _ := strings.Cut(list, ",")
		if bare := trimSpace(piece); bare == "" || !isDigit(bare[0]) || strings.Contains(lowerASCII(bare), "spider") {
			break
		}
		date, list = date+","+piece, after
	}
	return date, list
}
