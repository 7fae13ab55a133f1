// Package text makes numbers and untrusted text fit for people to read.
package text

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"robotscope/internal/base/eight"
)

// Safe shows what a terminal would otherwise obey or hide: control bytes,
// bidirectional overrides, invisible marks and broken UTF-8 become \x1b or
// \u202e. All text from a site or a file goes through it before it is shown.
func Safe(s string) string {
	if IsPrintableASCII(s) {
		return s
	}
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case size == 1 && (r == utf8.RuneError || unicode.IsControl(r)):
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case isHidden(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

func isHidden(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) ||
		r == '\uFEFF' || r == '\u200B'
}

// IsPrintableASCII reports whether every byte lies from space to tilde.
func IsPrintableASCII(s string) bool { return eight.AreWithin(s, ' ', '~') }

// Readable writes a URL as people read it: escapes that spell letters outside
// ASCII are decoded, and all others stay. The result still needs Safe.
func Readable(url string) string {
	if !strings.Contains(url, "%") {
		return url
	}
	return string(AppendReadable(nil, url))
}

// Shown is text with URLs in it, as people read them and safe for a terminal.
func Shown(s string) string { return Safe(Readable(s)) }

// AppendReadable appends what Readable returns.
func AppendReadable(dst []byte, url string) []byte {
	for {
		percent := strings.IndexByte(url, '%')
		if percent < 0 {
			return append(dst, url...)
		}
		dst, url = append(dst, url[:percent]...), url[percent:]
		var letter [utf8.UTFMax]byte
		n := 0
		for ; n < len(letter) && len(url) >= 3*n+3 && url[3*n] == '%' && !utf8.FullRune(letter[:n]); n++ {
			c, err := strconv.ParseUint(url[3*n+1:3*n+3], 16, 8)
			if err != nil {
				break
			}
			letter[n] = byte(c)
		}
		if r, size := utf8.DecodeRune(letter[:n]); size > 1 && unicode.IsPrint(r) {
			dst, url = append(dst, letter[:size]...), url[3*size:]
		} else {
			dst, url = append(dst, '%'), url[1:]
		}
	}
}

// Unquote drops the white space and quotes that come along when text is pasted.
func Unquote(s string) string {
	s = strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' })
	for _, pair := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"<", ">"}} {
		if inner, ok := strings.CutPrefix(s, pair[0]); ok && strings.HasSuffix(inner, pair[1]) {
			return strings.TrimSpace(strings.TrimSuffix(inner, pair[1]))
		}
	}
	return s
}

// ExpandHome does for a typed "~/" what a shell would.
func ExpandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return name
}

// Number writes 48210 as 48,210.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Agree picks the form of a word that goes with a count.
func Agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Count writes "1 URL" or "1,204 URLs", for a noun whose plural adds an s.
func Count(n int, noun string) string { return Number(n) + " " + noun + Agree(n, "", "s") }

// List writes "a", "a and b" or "a, b and c".
func List(items []string) string { return Series(items, "and") }

// Series is List with another conjunction.
func Series(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// Some writes "a, b", or "a, b and 3 more" if there are more than so many.
func Some(items []string, most int) string {
	if len(items) > most {
		return strings.Join(items[:most], ", ") + " and " + Number(len(items)-most) + " more"
	}
	return strings.Join(items, ", ")
}

// Size writes a number of bytes as "512 B", "1.5 KB" or "8.9 MB".
func Size(bytes int64) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	size, units := float64(bytes)/1000, []string{"KB", "MB", "GB", "TB"}
	for size >= 999.95 && len(units) > 1 {
		size /= 1000
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %s", size, units[0])
}

// Percent writes a share, never rounding a part to none or to all.
func Percent(part, whole int) string {
	if part == 0 {
		return "0%"
	}
	switch percent := (part*200/whole + 1) / 2; {
	case percent == 0:
		return "<1%"
	case percent == 100 && part < whole:
		return ">99%"
	default:
		return strconv.Itoa(percent) + "%"
	}
}

// SplitWords splits at white space outside double quotes, and drops the quotes.
func SplitWords(line string) []string {
	inQuotes := false
	words := strings.FieldsFunc(line, func(r rune) bool {
		if r == '"' {
			inQuotes = !inQuotes
		}
		return !inQuotes && unicode.IsSpace(r)
	})
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], `"`, "")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}
