package eight

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRangesAreFoundAsIfByteByByte(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		first := byte(random.IntN(0x80))
		last := first + byte(random.IntN(0x80-int(first)))
		usual := []byte{first, last, first - 1, last + 1, first | 0x80, 0}[random.IntN(6)]
		text := make([]byte, random.IntN(30))
		for i := range text {
			if text[i] = usual; random.IntN(12) == 0 {
				text[i] = byte(random.IntN(0x100))
			}
		}
		run := func(inRange bool) int {
			at := slices.IndexFunc(text, func(c byte) bool { return (first <= c && c <= last) != inRange })
			return (at + len(text) + 1) % (len(text) + 1)
		}
		within, outside := Within(string(text), first, last), Outside(string(text), first, last)
		if within != run(true) || outside != run(false) {
			t.Fatalf("%q, %q to %q: got %d and %d, want %d and %d", text, first, last, within, outside, run(true), run(false))
		}
	}
}
