package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// limitGarbage keeps the heap near what is alive. Go's default lets it double,
// which wastes a hundred megabytes on a large store that holds no pointers and
// so costs nothing to collect around. A small heap gets the same slack, and so
// fewer collections than by default.
func limitGarbage() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// A cleanup runs after each collection. The value is too large to be batched with others.
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		const slack, leastPercent, mostPercent = 14 << 20, 15, 400
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(min(max(int(100*slack/(live[0].Value.Uint64()+1)), leastPercent), mostPercent))
		limitGarbage()
	}, struct{}{})
}
