package page

import (
	"math/rand/v2"
	"testing"
)

func TestTextIsGatheredAsIfByteByByte(t *testing.T) {
	const edges = "\x00\t\n   !/09:a\x7f\x80\xa0\xb0\xb9\xe2\xe3\xe9\xea\xff\x63\x69"
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var got, want visibleText
		for range 3 {
			text, hasDigit := make([]byte, random.IntN(30)), false
			for i := range text {
				c := edges[random.IntN(len(edges))]
				text[i], hasDigit = c, hasDigit || isDigit(c)
				if c > ' ' {
					want.letters = append(want.letters, c)
				}
				if c > ' ' && !want.inWord || 0xE3 <= c && c <= 0xE9 {
					want.words++
				}
				want.inWord = c > ' '
			}
			if got.add(text) != hasDigit || string(got.letters) != string(want.letters) || got.words != want.words {
				t.Fatalf("after %q: got %+v, want %+v and a digit: %v", text, got, want, hasDigit)
			}
		}
	}
}
