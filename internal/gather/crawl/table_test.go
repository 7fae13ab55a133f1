package crawl

import (
	"strconv"
	"sync"
	"testing"
)

func TestACopyOfATableIsApartFromItAtAnyLength(t *testing.T) {
	addUpTo := func(table *Table[int], length int, prefix string) {
		for n := table.Len(); n < length; n++ {
			table.Add(prefix+strconv.Itoa(n), n)
		}
	}
	const length = 2*partSize + 1
	for _, shared := range []int{0, 1, partSize - 1, partSize, partSize + 1} {
		var original Table[int]
		addUpTo(&original, shared, "a")
		copied := original
		copied.clip()
		var both sync.WaitGroup
		both.Go(func() { addUpTo(&original, length, "a") })
		addUpTo(&copied, length, "b")
		both.Wait()
		for n := range length {
			at, inCopy := uint32(n), "a"
			if n >= shared {
				inCopy = "b"
			}
			number := strconv.Itoa(n)
			if original.Text(at) != "a"+number || copied.Text(at) != inCopy+number || copied.Value(at) != n {
				t.Fatalf("with %d shared, entry %d is %q and %q", shared, n, original.Text(at), copied.Text(at))
			}
		}
	}
}
