package page

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// sniffSize is how much of a body its type and encoding are told from.
const sniffSize = 1024

// parse builds the tree of as little of a page as the depth allows. If the
// whole is needed and cannot be parsed, it returns the head's with the error.
func parse(content []byte, contentType string, depth Depth) (*html.Node, error) {
	head, rest := cutHead(content)
	if len(rest) > 0 && !holdsWantedTag(rest, depth) {
		if document, ok := parseHead(head, contentType); ok {
			return document, nil
		}
	}
	document, err := goquery.NewDocumentFromReader(decode(bytes.NewReader(content), contentType))
	if err != nil {
		partial, _ := parseHead(head, contentType)
		return partial, fmt.Errorf("its HTML cannot be read to the end: %w", err)
	}
	return document.Get(0), nil
}

// parseHead reports false if the cut fell within a tag, a title or a script, as
// it does where one quotes "</head>". Only outside them does a comment that is
// put at the cut come out as a comment.
func parseHead(head []byte, contentType string) (*html.Node, bool) {
	const mark = "robotscope cut the page here"
	marked := io.MultiReader(bytes.NewReader(head), strings.NewReader("<!--"+mark+"-->"))
	document, err := goquery.NewDocumentFromReader(decode(marked, contentType))
	if err != nil {
		return &html.Node{}, false
	}
	for n := range document.Get(0).Descendants() {
		if n.Type == html.CommentNode && n.Data == mark {
			return document.Get(0), true
		}
	}
	return document.Get(0), false
}

// decode turns bytes into UTF-8 without a byte order mark, which would end the head.
func decode(content io.Reader, contentType string) *bufio.Reader {
	decoded, err := charset.NewReader(content, contentType)
	if err != nil { // there is nothing to read
		decoded = content
	}
	text := bufio.NewReaderSize(decoded, sniffSize)
	if first, _, err := text.ReadRune(); err == nil && first != '\uFEFF' {
		_ = text.UnreadRune()
	}
	return text
}

// cutHead cuts before the first tag that is "</head>" or follows it, and that
// leaves the head enough bytes to be given the same encoding as the whole.
func cutHead(content []byte) (head, rest []byte) {
	ended := false
	for rest = nextTag(content); rest != nil; rest = nextTag(rest[1:]) {
		ended = ended || opens(rest, "/head>")
		if cut := len(content) - len(rest); ended && cut >= sniffSize {
			return content[:cut], rest
		}
	}
	return content, nil
}

func holdsWantedTag(content []byte, depth Depth) bool {
	if depth == Whole {
		return true
	}
	for tag := nextTag(content); tag != nil; tag = nextTag(tag[1:]) {
		// A frameset discards the body before it, with any meta tags there.
		if opens(tag, "meta") || opens(tag, "link") || opens(tag, "title") || opens(tag, "base") || opens(tag, "frameset") ||
			depth == Assets && opens(tag, "script") {
			return true
		}
	}
	return false
}

// nextTag is content from its first "<" on, or nil.
func nextTag(content []byte) []byte {
	if at := bytes.IndexByte(content, '<'); at >= 0 {
		return content[at:]
	}
	return nil
}

func opens(tag []byte, name string) bool {
	return len(tag) > len(name) && tag[1]|0x20 == name[0] && bytes.EqualFold(tag[1:1+len(name)], []byte(name))
}
