package draft

import (
	"crypto/rand"
	"path/filepath"
	"sync"

	"robotscope/robots"
)

// Change is one state of a draft.
type Change struct {
	// File makes the draft. It is called in the background, and only for the latest change.
	File func() *robots.File
	// Saved is what the user has safe elsewhere. A draft that equals it is not kept.
	Saved *robots.File
	// Base is the source's robots.txt as the draft knows it.
	Base *robots.File
	Line int
}

// Keeper writes a draft to the state folder as it changes. Each keeper has a file
// of its own, so two windows on one source do not replace each other's work.
// It is safe for concurrent use, and only Flush and Close wait for the disk.
type Keeper struct {
	path string // "" keeps nothing

	writing sync.Mutex // held for a whole write, so that the writes keep their order

	mu       sync.Mutex
	next     func() error // the latest work that has not started
	latest   func() error // the same, even after it is done
	replaced []*Kept      // to delete after the next write
	err      error
}

// NewKeeper keeps drafts in a source's folder, or nowhere if that is "".
func NewKeeper(folder string) *Keeper {
	k := new(Keeper)
	if folder != "" {
		k.path = filepath.Join(folder, rand.Text()+keptEnding)
	}
	return k
}

// Keep notes a change, and returns at once.
func (k *Keeper) Keep(change Change) {
	k.queue(func() error {
		file := change.File()
		if !Differ(file, change.Saved) {
			return remove(k.path)
		}
		return writeKept(k.path, file, change)
	})
}

// Discard deletes what this keeper has kept.
func (k *Keeper) Discard() { k.queue(func() error { return remove(k.path) }) }

// TakeOver deletes an earlier draft once the next change is safely written.
func (k *Keeper) TakeOver(kept *Kept) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.replaced = append(k.replaced, kept)
}

func (k *Keeper) queue(work func() error) {
	if k.path == "" {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	replaced := k.replaced
	k.latest = work
	k.next = func() error {
		if err := work(); err != nil {
			return err
		}
		for _, kept := range replaced {
			_ = kept.Discard() // at worst it is offered once more
		}
		return nil
	}
	go func() { _ = k.Flush() }() // the error is kept
}

// IsWorking reports whether there is a state folder, and the latest write to it succeeded.
func (k *Keeper) IsWorking() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.path != "" && k.err == nil
}

// Flush waits until the latest change is written, and returns the error of that write.
func (k *Keeper) Flush() error {
	k.writing.Lock()
	defer k.writing.Unlock()
	k.mu.Lock()
	work, err := k.next, k.err
	k.next = nil
	k.mu.Unlock()
	if work != nil {
		err = work()
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.err = err
	return err
}

// Close is Flush for the end of the program. It writes the draft again, as
// another window may have restored or deleted it since the last change.
func (k *Keeper) Close() error {
	k.mu.Lock()
	latest := k.latest
	k.mu.Unlock()
	if latest != nil {
		k.queue(latest)
	}
	return k.Flush()
}
