// Package markup reads HTML as a stream of tags and text, with no tree, and
// finds the media type and character encoding of a page.
package markup

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// Kind is what a token is.
type Kind uint8

// The kinds of token.
const (
	Text Kind = iota
	StartTag
	EndTag
)

// Scanner yields the tokens that a browser would put in the document. It leaves
// out comments and what is inside a <template>.
//
// A lexer alone cannot do that, since the elements around a token decide where
// raw text ends, and what is SVG or MathML.
type Scanner struct {
	Token
	content   []byte
	next      int // the offset of the next token
	foreign   foreignElements
	templates int // how many are open
}

// NewScanner reads UTF-8, or any encoding that keeps ASCII. It changes the names in content to lower case.
func NewScanner(content []byte) *Scanner { return &Scanner{content: content} }

// Scan moves to the next token, and reports whether there is one.
func (s *Scanner) Scan() bool {
	for s.next < len(s.content) {
		if s.scanAny() && !s.isInTemplate() {
			return true
		}
	}
	return false
}

// scanAny reports false for markup that makes no token.
func (s *Scanner) scanAny() bool {
	s.Offset = s.next
	s.Name, s.Foreign, s.Content = 0, false, nil
	rest := s.content[s.Offset:]
	switch {
	case !startsMarkup(rest):
		s.takeText(rest[:textLength(rest)], false)
		return true
	case isLetter(rest[1]):
		return s.scanTag(StartTag, rest, len("<"))
	case rest[1] == '/' && isLetter(rest[2]):
		return s.scanTag(EndTag, rest, len("</"))
	}
	return s.scanComment(rest)
}

// take makes a token of source, and moves past it.
func (s *Scanner) take(kind Kind, source []byte) {
	s.Kind, s.Source = kind, source
	s.next += len(source)
}

func (s *Scanner) takeText(text []byte, literal bool) {
	s.take(Text, text)
	s.literal, s.Hidden = literal, s.foreign.hidesText()
}

func startsMarkup(text []byte) bool {
	if len(text) < 2 || text[0] != '<' {
		return false
	}
	return isLetter(text[1]) || text[1] == '!' || text[1] == '?' || text[1] == '/' && len(text) > 2
}

func textLength(text []byte) int {
	for length := 0; ; length++ {
		next := bytes.IndexByte(text[length:], '<')
		if next < 0 {
			return len(text)
		}
		length += next
		if startsMarkup(text[length:]) {
			return length
		}
	}
}

// scanComment passes over a comment or doctype. Only CDATA in SVG or MathML makes a token.
func (s *Scanner) scanComment(rest []byte) bool {
	const cdata = "<![CDATA["
	switch {
	case hasPrefix(rest, cdata) && len(s.foreign) > 0:
		text, after, _ := bytes.Cut(rest[len(cdata):], []byte("]]>"))
		s.takeText(text, true)
		s.next = len(s.content) - len(after)
		return true
	case hasPrefix(rest, "<!--"):
		s.next += len("<!") + commentLength(rest[len("<!"):])
	default:
		_, after, _ := bytes.Cut(rest, []byte(">"))
		s.next = len(s.content) - len(after)
	}
	return false
}

// commentLength measures what follows "<!". The two dashes that start a comment may also end it.
func commentLength(text []byte) int {
	for end := 0; ; {
		next := bytes.IndexByte(text[end:], '>')
		if next < 0 {
			return len(text)
		}
		end += next + 1
		if bytes.HasSuffix(text[:end], []byte("-->")) || bytes.HasSuffix(text[len("--"):end], []byte("--!>")) {
			return end
		}
	}
}

// scanTag takes the tag whose name starts at a position in rest. It reports false if the content ends within it.
func (s *Scanner) scanTag(kind Kind, rest []byte, at int) bool {
	s.name = rest[at:readName(rest, at, endsName)]
	s.Name = atom.Lookup(s.name)
	length, closesItself := s.readAttributes(rest, at+len(s.name))
	if length == 0 {
		s.next = len(s.content)
		return false
	}
	s.take(kind, rest[:length])
	if kind == EndTag {
		s.Foreign = len(s.foreign) > 0 && s.foreign.close(&s.Token)
		return true
	}
	if len(s.foreign) > 0 || s.Name == atom.Svg || s.Name == atom.Math {
		s.Foreign = s.foreign.open(&s.Token, closesItself)
	}
	if !s.Foreign && holdsRawText(s.Name) {
		rest = rest[length:]
		s.Content = rest[:rawTextLength(rest, s.Name)]
		s.next += len(s.Content)
	}
	return true
}

// isInTemplate counts the token if it is a template's own tag.
func (s *Scanner) isInTemplate() bool {
	if s.Name != atom.Template || s.Foreign {
		return s.templates > 0
	}
	if s.Kind == EndTag {
		s.templates = max(s.templates-1, 0)
	} else if s.templates > 0 || s.Value("shadowrootmode") == "" { // a shadow root is drawn without a script
		s.templates++
	}
	return true
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
