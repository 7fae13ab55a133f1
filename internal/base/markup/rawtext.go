package markup

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// holdsRawText reports whether tags within an element are only text. That is so
// for <noscript> because search engines run scripts.
func holdsRawText(name atom.Atom) bool {
	switch name {
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Iframe, atom.Noscript, atom.Noframes, atom.Noembed,
		atom.Xmp, atom.Plaintext:
		return true
	default:
		return false
	}
}

// scriptState follows the old habit of hiding a script in a comment. A <script>
// that is written within that comment has an end tag of its own.
type scriptState uint8

const (
	outsideComment scriptState = iota
	inComment
	inWrittenScript
)

// rawTextLength finds the end tag of an element whose content starts text.
func rawTextLength(text []byte, element atom.Atom) int {
	if element == atom.Plaintext {
		return len(text)
	}
	name, state := element.String(), outsideComment
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			return len(text)
		}
		if state != outsideComment && bytes.Contains(text[at:at+next], []byte("-->")) {
			state = outsideComment
		}
		at += next
		rest := text[at+1:]
		isEndTag := hasPrefix(rest, "/") && startsWithName(rest[1:], name)
		switch {
		case isEndTag && state != inWrittenScript:
			return at
		case isEndTag, state == outsideComment && element == atom.Script && hasPrefix(rest, "!--"):
			state = inComment
		case state == inComment && startsWithName(rest, name):
			state = inWrittenScript
		}
	}
}

func startsWithName(text []byte, name string) bool {
	return len(text) > len(name) && classes[text[len(name)]]&endsName != 0 &&
		bytes.EqualFold(text[:len(name)], []byte(name))
}
