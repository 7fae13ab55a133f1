package markup

import "bytes"

// mostAttributes bounds what is kept of one tag, far above what real ones have.
const mostAttributes = 4096

// span is a part of a tag's source.
type span struct{ start, end int }

// attribute is as written, but without the quotes.
type attribute struct{ name, value span }

// readAttributes reads from the end of a tag's name through its ">", by the HTML standard's rules.
// It gives where the tag ends, or 0 if the text ends within it.
func (t *Token) readAttributes(text []byte, at int) (end int, closesItself bool) {
	t.attributes = t.attributes[:0]
	for at < len(text) {
		c := text[at]
		closesItself = closesItself && c == '>' || c == '/'
		switch {
		case c == '>':
			return at + 1, closesItself
		case classes[c]&endsName != 0:
			at++
			continue
		case c == '=': // it may start a name
			end = readName(text, at+1, endsName|equals)
		default:
			end = readName(text, at, endsName|equals)
		}
		read := attribute{name: span{at, end}}
		if at = afterSpace(text, end); at < len(text) && text[at] == '=' {
			read.value, at = readValue(text, afterSpace(text, at+1))
		}
		if len(t.attributes) < mostAttributes {
			t.attributes = append(t.attributes, read)
		}
	}
	return 0, false
}

// readName puts a name in lower case, and gives where it ends.
func readName(text []byte, at int, end class) int {
	for ; at < len(text); at++ {
		switch class := classes[text[at]]; {
		case class&end != 0:
			return at
		case class&capital != 0:
			text[at] += 'a' - 'A'
		}
	}
	return at
}

func readValue(text []byte, start int) (value span, end int) {
	if start < len(text) && (text[start] == '"' || text[start] == '\'') {
		length := bytes.IndexByte(text[start+1:], text[start])
		if length < 0 {
			return span{}, len(text)
		}
		end = start + 1 + length
		return span{start + 1, end}, end + 1
	}
	end = start
	for end < len(text) && text[end] != '>' && classes[text[end]]&space == 0 {
		end++
	}
	return span{start, end}, end
}

func afterSpace(text []byte, at int) int {
	for at < len(text) && classes[text[at]]&space != 0 {
		at++
	}
	return at
}

// class is a set of facts about one byte of a tag.
type class uint8

const (
	space class = 1 << iota
	endsName
	equals
	capital
)

var classes = func() (table [256]class) {
	for _, c := range " \t\n\f\r" {
		table[c] = space | endsName
	}
	for c := 'A'; c <= 'Z'; c++ {
		table[c] = capital
	}
	table['/'], table['>'], table['='] = endsName, endsName, equals
	return table
}()
