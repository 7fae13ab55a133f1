package study

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"robotscope/internal/gather/saved"
)

const (
	// Sitemaps bring much at once. To write often lets compression work beside loading, and not after it.
	loadingInterval = 20 * time.Millisecond
	writeInterval   = time.Second
)

// Saver keeps a study in a file, which it brings up to date each second. It is safe for concurrent use.
type Saver struct {
	study *Study

	mu        sync.Mutex
	path      string
	stop      func() // returns when the latest file has ended
	err       error
	isWriting bool
	failed    chan struct{} // closed and replaced when a write fails

	reverts atomic.Bool // Close is to leave a resumed file as it was
}

// ErrSaving refuses a second file for one study.
var ErrSaving = errors.New("the site is being saved already")

// Start writes all that is known to a new file, and goes on writing as the work
// goes. For a file that exists, the error is fs.ErrExist.
func (s *Saver) Start(path string) error {
	if src := s.study.Source; src.IsSaved() {
		return errSavedAlready(src)
	}
	file, err := saved.Create(path)
	if err != nil {
		return err
	}
	return s.follow(file)
}

// follow takes the file over, and closes it in the end.
func (s *Saver) follow(file *saved.File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isWriting {
		_ = file.Close()
		return ErrSaving
	}
	writer, err := file.Writer()
	if err == nil {
		err = writer.Write(s.state())
	}
	if err != nil {
		_ = file.Close()
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var writing sync.WaitGroup
	s.path, s.err, s.isWriting = file.Name(), nil, true
	s.stop = func() {
		cancel()
		writing.Wait()
	}
	writing.Go(func() {
		err := s.keepWriting(ctx, file, writer)
		if s.reverts.Load() {
			err = file.Revert()
		}
		s.end(cmp.Or(err, file.Close()))
	})
	return nil
}

func (s *Saver) keepWriting(ctx context.Context, file *saved.File, writer *saved.Writer) error {
	// The file goes to the disk beside the writing, so that little is left to wait for at the end.
	disk, ctx := errgroup.WithContext(ctx)
	disk.SetLimit(1)
	for ctx.Err() == nil {
		interval := writeInterval
		if !s.study.Snapshot().Loaded {
			interval = loadingInterval
		}
		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
		if err := writer.Write(s.state()); err != nil {
			return cmp.Or(err, disk.Wait())
		}
		disk.TryGo(file.Sync)
	}
	// More may have come since the last write began.
	return cmp.Or(writer.Write(s.state()), writer.End(), disk.Wait(), file.Sync())
}

func (s *Saver) state() saved.State {
	state := saved.State{Logs: s.study.heldLogs}
	if joined := s.study.Logs.Traffic(); joined != nil {
		state.Logs = joined.Totals
	}
	state.Crawl = s.study.Recorder.Result()
	state.Snapshot = s.study.Snapshot() // last, so that it has every row of the rest
	// The file of a resumed study must not say that its sitemaps are still being read.
	state.Snapshot.Loaded = state.Snapshot.Loaded || s.study.resumed != nil
	return state
}

func (s *Saver) end(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err, s.isWriting = err, false
	if err != nil {
		close(s.failed)
		s.failed = make(chan struct{})
	}
}

// watch reports whether a file is being written, and returns a channel that is closed when that fails.
func (s *Saver) watch() (isWriting bool, failed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.isWriting, s.failed
}

// Path is the latest file that saving was started to, or "".
func (s *Saver) Path() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.path
}

// Err says why saving has stopped, if it has. Start may then be called again.
func (s *Saver) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// Close writes the rest and ends the file. It may be called again, or without a file.
func (s *Saver) Close() error {
	s.mu.Lock()
	stop := s.stop
	s.mu.Unlock()
	stop()
	return s.Err()
}
