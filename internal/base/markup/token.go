package markup

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Token is a tag or a run of text. It holds until the next Scan.
type Token struct {
	Kind    Kind
	Name    atom.Atom // 0 for text, and for a name that HTML does not have
	Offset  int       // where it starts in the content
	Source  []byte    // as written
	Content []byte    // of a start tag such as <script> or <title>, the text up to its end tag, as written
	Foreign bool      // the tag is SVG or MathML
	Hidden  bool      // the text is an SVG's style, script or description

	name       []byte
	attributes []attribute
	literal    bool // the text has no character references
}

// TagName is the name of a tag, in lower case.
func (t *Token) TagName() string { return string(t.name) }

// Text is the text of a Text token, with its character references replaced.
func (t *Token) Text() []byte {
	if t.literal {
		return t.Source
	}
	return Unescape(t.Source)
}

// Unescape replaces the character references in text. Without any, it returns text itself.
func Unescape(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 {
		return text
	}
	return []byte(html.UnescapeString(string(text)))
}

// Attribute gives a copy of the value of the first attribute with a lower-case name.
func (t *Token) Attribute(name string) (value string, found bool) {
	value, found = t.Borrow(name)
	return strings.Clone(value), found
}

// Borrow is Attribute without the copy. The value holds only until the content changes.
func (t *Token) Borrow(name string) (value string, found bool) {
	if t.Kind != StartTag {
		return "", false
	}
	for _, attribute := range t.attributes {
		if string(t.part(attribute.name)) == name {
			written := t.part(attribute.value)
			return attributeValue(unsafe.String(unsafe.SliceData(written), len(written))), true
		}
	}
	return "", false
}

func (t *Token) part(s span) []byte { return t.Source[s.start:s.end] }

// AttributeNames yields the names of a start tag's attributes, in lower case.
func (t *Token) AttributeNames() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, attribute := range t.attributes {
			if !yield(t.part(attribute.name)) {
				return
			}
		}
	}
}

// Value is Attribute, with "" for one that is missing.
func (t *Token) Value(name string) string {
	value, _ := t.Attribute(name)
	return value
}

func attributeValue(value string) string {
	if strings.IndexByte(value, '&') < 0 {
		return value
	}
	var out strings.Builder
	out.Grow(len(value))
	for rest := value; rest != ""; {
		start := strings.IndexByte(rest, '&')
		if start < 0 {
			out.WriteString(rest)
			break
		}
		end := start + referenceLength(rest[start:])
		out.WriteString(rest[:start])
		out.WriteString(unescapeInAttribute(rest[start:end], rest[end:]))
		rest = rest[end:]
	}
	return out.String()
}

// referenceLength measures "&name;" or "&#123;", whose semicolon may be missing.
func referenceLength(text string) int {
	end := len("&")
	if strings.HasPrefix(text, "&#") {
		end++
	}
	for end < len(text) && (isLetter(text[end]) || '0' <= text[end] && text[end] <= '9') {
		end++
	}
	if end < len(text) && text[end] == ';' {
		end++
	}
	return end
}

// unescapeInAttribute is stricter than for text, so that "?a&copy=1" and "?a&notes" stay as they are.
func unescapeInAttribute(reference, after string) string {
	switch {
	case reference == "&amp;":
		return "&"
	case strings.HasPrefix(reference, "&#"):
		return html.UnescapeString(reference)
	case strings.HasPrefix(after, "=") && !strings.HasSuffix(reference, ";"):
		return reference
	}
	text := html.UnescapeString(reference)
	_, size := utf8.DecodeRuneInString(text)
	if unread := text[size:]; unread != "" && strings.HasSuffix(reference, unread) {
		return reference
	}
	return text
}
