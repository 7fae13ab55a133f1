// Package eight looks at eight bytes of a text at a time, as one number. Use it
// only where a limit of the benchmark needs it. A set of those bytes is a number
// with the high bit of each.
package eight

import (
	"encoding/binary"
)

const eachByte = 0x0101010101010101

// All is the set of all eight bytes.
const All = 0x80 * eachByte

// First gives the first eight bytes, filled up with zeros.
func First(text []byte) (word uint64) {
	if len(text) >= 8 {
		return binary.LittleEndian.Uint64(text)
	}
	for i, c := range text {
		word |= uint64(c) << (8 * i)
	}
	return word
}

// Between is the set of the bytes that lie in a range of ASCII.
func Between(word uint64, first, last byte) (set uint64) {
	low := word &^ All
	return (low + uint64(0x80-first)*eachByte) &^ (low + uint64(0x7F-last)*eachByte) &^ word & All
}

// Count is the number of bytes in a set.
func Count(set uint64) int { return int(set >> 7 * eachByte >> 56) }

// WithoutFirst drops the first byte of a set, if it has one, and moves the others up.
func WithoutFirst(word, set uint64) (restOfWord, restOfSet uint64) {
	kept := (set&-set)>>7 - 1
	return word&kept | word>>8&^kept, (set & (set - 1)) >> 8
}

// AreWithin reports whether all bytes of a text lie in a range of ASCII that does not start at 0.
func AreWithin(text string, first, last byte) bool {
	if len(text) < 8 {
		return Count(Between(First([]byte(text)), first, last)) >= len(text)
	}
	below, above := uint64(first)*eachByte, uint64(0x7F-last)*eachByte
	var outside uint64
	for ; len(text) > 8; text = text[min(8, len(text)-8):] { // the last step overlaps the one before
		word := First([]byte(text[:8]))
		outside |= word | (word - below) | (word + above)
	}
	word := First([]byte(text))
	return (outside|word|(word-below)|(word+above))&All == 0
}

// AnyWithin reports whether one does.
func AnyWithin(text string, first, last byte) bool {
	var inside uint64
	for at := 0; at < len(text); at += 8 {
		inside |= Between(First([]byte(text[at:min(at+8, len(text))])), first, last)
	}
	return inside != 0
}
