package page

import (
	"encoding/binary"
	"strings"

	"robotscope/internal/base/eight"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/html/atom"
)

// visibleText gathers the text of a body without its white space, so that the
// hash does not depend on how the HTML is laid out. Hashes are saved, so what
// goes into them must not change.
type visibleText struct {
	letters []byte
	words   int
	inWord  bool
}

// add reports whether it met a digit.
func (v *visibleText) add(text []byte) (hasDigit bool) {
	if len(text) == 0 {
		return false
	}
	length, words := len(v.letters), v.words
	letters := append(append(v.letters, text...), "        "...) // the spaces fill up the last eight bytes
	var digits uint64
	var before uint8
	if v.inWord {
		before = 1
	}
	v.inWord = text[len(text)-1] > ' '
	for rest := letters[length:]; len(rest) > 8; rest = rest[8:] {
		word := eight.First(rest)
		inWords := ^eight.Places(eight.Between(word, 0, ' '))
		starts := inWords &^ (inWords<<1 | before)
		if word&eight.All != 0 {
			// These bytes start the characters from U+3000 to U+9FFF, which are written without spaces.
			starts |= eight.Places(eight.Between(word^eight.All, 0xE3-0x80, 0xE9-0x80))
		}
		words, before = words+eight.Count(starts), inWords>>7
		digits |= eight.Between(word, '0', '9')
		binary.LittleEndian.PutUint64(letters[length:length+8], eight.Pick(word, inWords))
		length += eight.Count(inWords)
	}
	v.letters, v.words = letters[:length], words
	return digits != 0
}

func (v *visibleText) endWord() { v.inWord = false }

func (v *visibleText) hash() uint64 {
	if len(v.letters) == 0 {
		return 0
	}
	return max(xxhash.Sum64(v.letters), 1)
}

// partsWords reports whether the text on the two sides of a tag is drawn apart.
func partsWords(name atom.Atom) bool {
	switch name {
	case atom.A, atom.Abbr, atom.B, atom.Bdi, atom.Bdo, atom.Big, atom.Cite, atom.Code, atom.Del, atom.Em, atom.Font,
		atom.I, atom.Ins, atom.Kbd, atom.Mark, atom.Q, atom.S, atom.Samp, atom.Small, atom.Span, atom.Strong,
		atom.Sub, atom.Sup, atom.Time, atom.Tt, atom.U, atom.Var, atom.Wbr:
		return false
	default:
		return true
	}
}

// appendFolded adds text with one space for each run of white space, and none at the start, up to limit bytes.
func appendFolded(folded, text []byte, limit int) []byte {
	for _, c := range text {
		switch {
		case len(folded) >= limit:
			return folded
		case c > ' ':
			folded = append(folded, c)
		case len(folded) > 0 && folded[len(folded)-1] != ' ':
			folded = append(folded, ' ')
		}
	}
	return folded
}

func folded(text string) string { return strings.Join(strings.Fields(text), " ") }
