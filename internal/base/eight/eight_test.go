package eight

import (
	"math/rand/v2"
	"testing"
)

func TestRangesAreFoundAsIfByteByByte(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		first := byte(1 + random.IntN(0x7F))
		last := first + byte(random.IntN(0x80-int(first)))
		usual := []byte{first, last, first - 1, last + 1, first | 0x80, 0}[random.IntN(6)]
		text := make([]byte, random.IntN(30))
		for i := range text {
			if text[i] = usual; random.IntN(12) == 0 {
				text[i] = byte(random.IntN(0x100))
			}
		}
		inside := 0
		for _, c := range text {
			if first <= c && c <= last {
				inside++
			}
		}
		all, some := AreWithin(string(text), first, last), AnyWithin(string(text), first, last)
		if all != (inside == len(text)) || some != (inside > 0) {
			t.Fatalf("%q has %d from %q to %q; got all %v, any %v", text, inside, first, last, all, some)
		}
	}
}
