package sitemap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
)

const (
	windowSize = 64 << 10
	// maxTokenSize bounds a tag, or a line of a text file. Character data and comments stream.
	maxTokenSize = 4 << 20
)

var errLongToken = errors.New("a single tag or line is longer than the limit of 4 MiB")

// window is the part of a file's text that is in memory.
type window struct {
	text io.Reader
	data []byte
	pos  int   // data[pos:] has not been consumed
	err  error // why there is no more data; io.EOF at the proper end
	// base and cursor are located: data[0], and the last place that was asked for.
	base, cursor mark
	pooled       *windowBuffers
}

type windowBuffers struct {
	data [windowSize]byte
	// lexed is the copy that the XML lexer works on, with room for its final NUL.
	lexed [windowSize + 1]byte
	open  [maxDepth]element
}

var windows sync.Pool

// mark is a place in the text. Its line is 0 until it has been located, which
// must happen before the window moves past it.
type mark struct {
	offset, line, column int
}

func (w *window) attach(text io.Reader) {
	buffers, ok := windows.Get().(*windowBuffers)
	if !ok {
		buffers = new(windowBuffers)
	}
	start := mark{line: 1, column: 1}
	*w = window{text: text, data: buffers.data[:0], pooled: buffers, base: start, cursor: start}
}

func (w *window) release() { windows.Put(w.pooled) }

func (w *window) rest() []byte { return w.data[w.pos:] }

// skipSpace returns the byte that it stopped at, or 0 at the end of the window.
func (w *window) skipSpace() byte {
	for i, c := range w.rest() {
		if !isSpace(c) {
			w.pos += i
			return c
		}
	}
	w.pos = len(w.data)
	return 0
}

func (w *window) here() mark { return mark{offset: w.base.offset + w.pos} }

// failure returns the error that cut the text short, if any.
func (w *window) failure() error {
	if isEOF(w.err) {
		return nil
	}
	return w.err
}

// interruption is failure with the line that was reached.
func (w *window) interruption() error {
	if w.failure() == nil {
		return nil
	}
	return fmt.Errorf("reading stopped at line %d: %w", w.locate(w.here()).line, w.err)
}

// locate fills in a mark's line and column. Marks asked for in order cost one pass over the window.
func (w *window) locate(m mark) mark {
	if m.line > 0 {
		return m
	}
	if m.offset < w.cursor.offset {
		w.cursor = w.base
	}
	between := w.data[w.cursor.offset-w.base.offset : m.offset-w.base.offset]
	m.line, m.column = w.cursor.line, w.cursor.column+len(between)
	if breaks := bytes.Count(between, []byte{'\n'}); breaks > 0 {
		m.line += breaks
		m.column = len(between) - bytes.LastIndexByte(between, '\n')
	}
	w.cursor = m
	return m
}

// more drops what was consumed and reads on. It reports whether the unconsumed part grew.
func (w *window) more() bool {
	if w.err != nil {
		return false
	}
	rest := w.rest()
	if len(rest) >= maxTokenSize {
		w.err = errLongToken
		return false
	}
	w.base = w.locate(w.here())
	if len(rest) > cap(w.data)/2 && cap(w.data) < maxTokenSize {
		w.data = make([]byte, 0, 2*cap(w.data))
	}
	w.data, w.pos = append(w.data[:0], rest...), 0
	// Callers scan the unconsumed part again, so doubling it keeps the work linear.
	for enough := min(2*len(rest)+1, cap(w.data)); len(w.data) < enough && w.err == nil; {
		var n int
		n, w.err = w.text.Read(w.data[len(w.data):cap(w.data)])
		w.data = w.data[:len(w.data)+n]
	}
	return len(w.data) > len(rest)
}

const whiteSpace = " \t\r\n"

func isSpace(c byte) bool { return c == ' ' || c < ' ' && (c == '\n' || c == '\t' || c == '\r') }

// trim removes ASCII white space only: anything else belongs to the value.
func trim(b []byte) []byte {
	for len(b) > 0 && isSpace(b[0]) {
		b = b[1:]
	}
	for len(b) > 0 && isSpace(b[len(b)-1]) {
		b = b[:len(b)-1]
	}
	return b
}
