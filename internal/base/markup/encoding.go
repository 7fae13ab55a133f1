package markup

import (
	"bytes"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ContentType is what a Content-Type header says.
type ContentType struct {
	Media   string // in lower case; "" if none is given
	Charset string
}

// ParseContentType reads the lines of a Content-Type header. As in a browser, the
// last of several types counts, and keeps the charset of an equal one before it.
func ParseContentType(lines ...string) ContentType {
	var result ContentType
	for _, line := range lines {
		for value := range strings.SplitSeq(line, ",") {
			media, parameters, _ := strings.Cut(value, ";")
			media, _, err := mime.ParseMediaType(media)
			if err != nil || !strings.Contains(media, "/") || media == "*/*" {
				continue
			}
			if charset := charsetIn(parameters); charset != "" || media != result.Media {
				result = ContentType{media, charset}
			}
		}
	}
	return result
}

// IsHTML reports whether the type is HTML or XHTML.
func (c ContentType) IsHTML() bool {
	return c.Media == "text/html" || c.Media == "application/xhtml+xml"
}

// charsetIn finds "charset=name". Package mime would refuse all parameters for a mistake in any.
func charsetIn(parameters string) string {
	_, rest, _ := strings.Cut(strings.ToLower(parameters), "charset")
	rest, found := strings.CutPrefix(strings.TrimSpace(rest), "=")
	if !found {
		return ""
	}
	name, _, _ := strings.Cut(rest, ";")
	return strings.Trim(name, " \t\"'")
}

// Encoding gives the encoding of a page that has no byte order mark: the HTTP
// charset, or else that of a <meta> tag, or else UTF-8 if the bytes allow it.
// Package charset does the same, but looks at the first 1,024 bytes only.
// It changes content as NewScanner does.
func Encoding(content []byte, httpCharset string) encoding.Encoding {
	if named, err := htmlindex.Get(httpCharset); err == nil {
		return named
	}
	if hasByteOrderMark(content) {
		return unicode.UTF8 // the mark decides, in Decode
	}
	if declared := declaredEncoding(content); declared != nil {
		return declared
	}
	// A page that was cut off may end within a character.
	if utf8.Valid(content[:bytes.LastIndexByte(content, '>')+1]) {
		return unicode.UTF8
	}
	return charmap.Windows1252
}

func hasByteOrderMark(content []byte) bool {
	return hasPrefix(content, "\uFEFF") || hasPrefix(content, "\xFF\xFE") || hasPrefix(content, "\xFE\xFF")
}

func declaredEncoding(content []byte) encoding.Encoding {
	s := NewScanner(content)
	for s.Scan() {
		if s.Kind != StartTag || s.Name != atom.Meta {
			continue
		}
		label := s.Value("charset")
		if label == "" && strings.EqualFold(s.Value("http-equiv"), "content-type") {
			label = charsetIn(s.Value("content"))
		}
		declared, err := htmlindex.Get(label)
		if err != nil {
			continue
		}
		// A tag that could be read byte by byte is not in UTF-16, whatever it says.
		if name, _ := htmlindex.Name(declared); strings.HasPrefix(name, "utf-") {
			return unicode.UTF8
		}
		return declared
	}
	return nil
}

// Decode turns content into UTF-8 with no byte order mark. Such a mark overrules
// the given encoding. If nothing needs to change, the result is content itself.
func Decode(content []byte, from encoding.Encoding) []byte {
	if from == unicode.UTF8 && utf8.Valid(content) {
		return bytes.TrimPrefix(content, []byte("\uFEFF"))
	}
	// Decoders replace what they cannot read, and so do not fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(from.NewDecoder()), content)
	return text
}
