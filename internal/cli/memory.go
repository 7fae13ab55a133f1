package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// limitGarbage keeps the heap near what is alive. Go's default lets it double,
// which wastes a hundred megabytes on a large store that holds no pointers and
// so costs nothing to collect around. A small heap gets the same slack, and so
// fewer collections than by default.
var limitGarbage = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		allowGarbage(0)
	}
})

func allowGarbage(live uint64) {
	const slack, leastPercent, mostPercent = 14 << 20, 15, 400
	debug.SetGCPercent(int(min(max(100*slack/(live+1), leastPercent), mostPercent)))
	// A cleanup runs after the next collection. The value is too large to be batched with others.
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		allowGarbage(sample[0].Value.Uint64())
	}, struct{}{})
}
