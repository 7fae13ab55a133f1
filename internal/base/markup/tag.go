package markup

import "bytes"

// mostAttributes bounds what is kept of one tag, far above what real ones have.
const mostAttributes = 4096

// attribute is as written, but with its name in lower case and without the quotes.
type attribute struct{ name, value []byte }

// readAttributes reads from the end of a tag's name through its ">", by the HTML standard's rules.
// It gives where the tag ends, or 0 if the text ends within it.
func (t *Token) readAttributes(text []byte, at int) (end int, closesItself bool) {
	t.attributes = t.attributes[:0]
	for at < len(text) {
		switch c := text[at]; {
		case c == '>':
			return at + 1, closesItself
		case c == '/' || isSpace(c):
			at, closesItself = at+1, c == '/'
		default:
			var read attribute
			read, at = readAttribute(text, at)
			closesItself = false
			if len(t.attributes) < mostAttributes {
				t.attributes = append(t.attributes, read)
			}
		}
	}
	return 0, false
}

func readAttribute(text []byte, start int) (read attribute, end int) {
	end = start + 1 // a name may start with "="
	for end < len(text) && !endsName(text[end]) && text[end] != '=' {
		end++
	}
	read.name = lowered(text[start:end])
	equals := afterSpace(text, end)
	if equals == len(text) || text[equals] != '=' {
		return read, end
	}
	read.value, end = readValue(text, afterSpace(text, equals+1))
	return read, end
}

func readValue(text []byte, start int) (value []byte, end int) {
	if start < len(text) && (text[start] == '"' || text[start] == '\'') {
		length := bytes.IndexByte(text[start+1:], text[start])
		if length < 0 {
			return nil, len(text)
		}
		return text[start+1:][:length], start + length + len(`""`)
	}
	end = start
	for end < len(text) && text[end] != '>' && !isSpace(text[end]) {
		end++
	}
	return text[start:end], end
}

func afterSpace(text []byte, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	return at
}

// lowered changes a name in place.
func lowered(name []byte) []byte {
	for i, c := range name {
		if 'A' <= c && c <= 'Z' {
			name[i] = c + 'a' - 'A'
		}
	}
	return name
}
