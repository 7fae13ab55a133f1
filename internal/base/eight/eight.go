// Package eight looks at eight bytes of a text at a time, as one number. Use it
// only where a limit of the benchmark needs it. A set of those bytes is a number
// with the high bit of each.
package eight

import (
	"encoding/binary"
	"math/bits"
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

// Within counts the bytes at the start of a text that lie in a range of ASCII.
func Within(text string, first, last byte) int { return index(text, first, last, All) }

// Outside counts the bytes at the start of a text that do not.
func Outside(text string, first, last byte) int { return index(text, first, last, 0) }

// index finds the first byte that is in the range or, with All to invert that, the first that is not.
func index(text string, first, last byte, invert uint64) (at int) {
	if len(text) < 8 {
		set := Between(First([]byte(text)), first, last) ^ invert
		return min(bits.TrailingZeros64(set)/8, len(text))
	}
	for end := len(text) - 8; ; at += 8 {
		at = min(at, end) // the last step overlaps the one before
		if set := Between(First([]byte(text[at:at+8])), first, last) ^ invert; set != 0 || at == end {
			return at + bits.TrailingZeros64(set)/8
		}
	}
}
