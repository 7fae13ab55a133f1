package urltext

import (
	"strings"

	"robotscope/internal/base/eight"
)

// Path is the path and query that are judged and requested for a URL, or for the
// part of one that follows its authority. It starts with a slash and has no fragment.
// Control bytes, spaces and bytes from 0x7F up are escaped, and escapes are put in
// upper case. All else stays, a stray % too. It allocates only if something changes.
func Path(url string) string { return rewrite(Rest(url), 0) }

// Normal is Path with the escapes of letters, digits and "-._~" decoded. Two
// spellings of one path, such as /%7Ea and /~a, have the same Normal.
func Normal(url string) string { return rewrite(Rest(url), unreserved) }

// rewrite decodes the escapes of bytes in the class decoded, and does all else that Path promises.
func rewrite(rest string, decoded class) string {
	hasSlash := strings.HasPrefix(rest, "/")
	kept := unchanged(rest, decoded)
	if hasSlash && kept == len(rest) {
		return rest
	}
	var room [256]byte
	path := room[:0]
	if !hasSlash {
		path = append(path, '/')
	}
	path = append(path, rest[:kept]...)
	for i := kept; i < len(rest) && rest[i] != '#'; i++ {
		c, isEscape := escapeAt(rest, i)
		switch {
		case isEscape && classes[c]&decoded != 0:
			path = append(path, c)
			i += 2
		case isEscape:
			path = appendEscape(path, c)
			i += 2
		case classes[rest[i]]&unsendable != 0:
			path = appendEscape(path, rest[i])
		default:
			path = append(path, rest[i])
		}
	}
	return string(path)
}

// unchanged counts the bytes at the start of s that rewrite leaves as they are.
func unchanged(s string, decoded class) int {
	if eight.AreWithin(s, '&', '~') {
		return len(s)
	}
	for i := 0; i < len(s); i++ {
		if classes[s[i]]&special == 0 {
			continue
		}
		if s[i] != '%' {
			return i
		}
		c, isEscape := escapeAt(s, i)
		if !isEscape {
			continue
		}
		if classes[c]&decoded != 0 || (classes[s[i+1]]|classes[s[i+2]])&lowerHexDigit != 0 {
			return i
		}
		i += 2
	}
	return len(s)
}

// Unescape decodes every escape, and leaves a stray % as it is.
func Unescape(s string) string {
	if strings.IndexByte(s, '%') < 0 {
		return s
	}
	plain := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c, isEscape := escapeAt(s, i)
		if isEscape {
			i += 2
		} else {
			c = s[i]
		}
		plain = append(plain, c)
	}
	return string(plain)
}
