package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// body is what the caller reads: an exchange, decoded and limited.
type body struct {
	mu       sync.Mutex // Close may interrupt a Read
	exchange *exchange
	decoded  io.Reader
	limit    int64
	count    int64
	err      error
	closed   bool
}

func newBody(e *exchange, header http.Header, limit int64) *body {
	b := &body{exchange: e, decoded: e, limit: limit}
	// Other labels, such as "utf-8" or "none", are mistakes on a plain body.
	switch coding := strings.ToLower(header.Get("Content-Encoding")); {
	case strings.Contains(coding, "gzip"):
		b.decoded = newInflater(e)
		header.Del("Content-Encoding")
		header.Del("Content-Length")
	case coding == "br", coding == "zstd", coding == "deflate":
		b.err = fmt.Errorf("%s compressed its answer with %s, which was not asked for", e.host, coding)
	}
	return b
}

func (b *body) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.err == nil && b.exchange.ctx.Err() != nil {
		b.err = b.exchange.interruption()
	}
	if b.err != nil {
		return 0, b.err
	}
	var n int
	n, b.err = b.decoded.Read(p)
	if b.count += int64(n); b.limit > 0 && b.count > b.limit {
		n -= int(b.count - b.limit)
		b.err = explain(ErrTooLarge, "it is larger than the limit of %s", size(b.limit))
	}
	return n, b.err
}

func (b *body) Close() error {
	if !b.mu.TryLock() {
		b.exchange.cancel(nil)
		b.mu.Lock()
	}
	defer b.mu.Unlock()
	if b.closed {
		return nil
	}
	b.closed, b.err = true, http.ErrBodyReadAfterClose
	if z, ok := b.decoded.(*inflater); ok {
		z.recycle()
	}
	b.exchange.close()
	return nil
}

func size(bytes int64) string {
	switch {
	case bytes%1e6 == 0:
		return fmt.Sprintf("%d MB", bytes/1e6)
	case bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// inflater decodes a body that is labelled gzip. One that does not start as
// gzip is read as it is, and stray bytes after the last member are ignored.
type inflater struct {
	source *bufio.Reader
	gzip   gzip.Reader
	state  inflaterState
}

type inflaterState uint8

const (
	atStart inflaterState = iota
	inMember
	afterMember
	mislabelled
)

var inflaters sync.Pool

func newInflater(source io.Reader) *inflater {
	z, ok := inflaters.Get().(*inflater)
	if !ok {
		z = &inflater{source: bufio.NewReaderSize(nil, bufferSize)}
	}
	z.source.Reset(source)
	z.state = atStart
	return z
}

func (z *inflater) recycle() {
	z.source.Reset(nil)
	inflaters.Put(z)
}

func (z *inflater) Read(p []byte) (int, error) {
	for {
		switch z.state {
		case mislabelled:
			return z.source.Read(p)
		case atStart, afterMember:
			if err := z.nextMember(); err != nil {
				return 0, err
			}
		case inMember:
			n, err := z.gzip.Read(p)
			if !errors.Is(err, io.EOF) {
				return n, describeGzip(err)
			}
			if z.state = afterMember; n > 0 {
				return n, nil
			}
		}
	}
}

func (z *inflater) nextMember() error {
	magic, err := z.source.Peek(2)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case string(magic) == "\x1f\x8b":
		z.state = inMember
		err = z.gzip.Reset(z.source)
		z.gzip.Multistream(false)
		return describeGzip(err)
	case z.state == atStart:
		z.state = mislabelled
		return nil
	}
	return io.EOF
}

func describeGzip(err error) error {
	if _, ours := errors.AsType[*failure](err); ours || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return explain(errCutOff, "the compressed answer broke off before its end")
	}
	return fmt.Errorf("the compressed answer cannot be read: %w", err)
}
