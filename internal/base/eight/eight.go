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

// Places gives a set as one bit for each byte.
func Places(set uint64) uint8 { return uint8(set * 0x0002040810204081 >> 56) }

// Count is the number of some places.
func Count(places uint8) int { return plans[places].count }

// Pick moves the bytes at some places to the front, and drops the others.
func Pick(word uint64, places uint8) uint64 {
	plan := &plans[places]
	word &= plan.picked
	word = word&^plan.moves[0] | word&plan.moves[0]>>8
	word = word&^plan.moves[1] | word&plan.moves[1]>>16
	return word&^plan.moves[2] | word&plan.moves[2]>>32
}

// plan says which bytes Pick moves by one place, which then by two, and which then by four.
type plan struct {
	picked uint64
	moves  [3]uint64
	count  int
}

var plans = func() (plans [256]plan) {
	for places := range plans {
		p := &plans[places]
		for at := range 8 {
			if places>>at&1 == 0 {
				continue
			}
			p.picked |= 0xFF << (8 * at)
			distance := at - p.count
			for step := range p.moves {
				if distance>>step&1 == 1 {
					p.moves[step] |= 0xFF << (8 * at)
					at -= 1 << step
				}
			}
			p.count++
		}
	}
	return plans
}()

// AreWithin reports whether all bytes of a text lie in a range of ASCII that does not start at 0.
func AreWithin(text string, first, last byte) bool {
	if len(text) < 8 {
		return Count(Places(Between(First([]byte(text)), first, last))) >= len(text)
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
	for ; len(text) > 8; text = text[min(8, len(text)-8):] {
		inside |= Between(First([]byte(text[:8])), first, last)
	}
	return inside|Between(First([]byte(text)), first, last) != 0
}
