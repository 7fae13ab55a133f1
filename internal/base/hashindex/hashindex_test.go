package hashindex

import (
	"math/rand/v2"
	"testing"
)

// Few hashes, at both ends of their range, make long runs of slots that go round the end of the table.
func TestAnIndexAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, hashes := range []uint32{3, 200, 1 << 31} {
		var x Index
		var items []uint32
		want := map[uint32]uint32{}
		for range 5000 {
			item := random.Uint32N(2000)
			hash := item*2654435761%hashes - hashes/2
			x.Reserve(1, 0)
			slot := x.Find(hash, func(position uint32) bool { return items[position] == item })
			position, isFound := slot.Position()
			if wanted, isKnown := want[item]; isFound != isKnown || isFound && position != wanted {
				t.Fatalf("%d is at %d (%v), want %d (%v)", item, position, isFound, wanted, isKnown)
			}
			if !isFound {
				want[item] = uint32(len(items))
				x.Fill(slot, hash, want[item])
				items = append(items, item)
			}
		}
	}
}
