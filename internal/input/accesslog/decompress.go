package accesslog

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"

	"robotscope/internal/base/gunzip"
	"robotscope/internal/base/text"
)

const (
	// Real logs shrink to between a tenth and a fiftieth. ErrBomb states these two limits.
	freeExpansion = 256 << 20
	maxRatio      = 150
	maxZstdWindow = 128 << 20

	zstdMagic      = "\x28\xb5\x2f\xfd"
	zstdSkipMagic  = "\x50\x2a\x4d\x18" // parallel zstd begins with a frame to skip
	bzip2Magic     = "BZh"
	sniffedLength  = 64
	firstByteOfBOM = 0xef // that of UTF-8; those of UTF-16 are higher
)

// decompressor gives the lines that a file holds, however it is packed. An error is given again at each Read.
type decompressor struct {
	packed   stickyReader
	lines    io.Reader
	close    func()
	expanded int64
	err      error
}

func newDecompressor(source io.Reader) *decompressor {
	return &decompressor{packed: stickyReader{source: source}, close: func() {}}
}

func (d *decompressor) Read(buffer []byte) (n int, err error) {
	if d.lines == nil && d.err == nil {
		d.lines, d.err = d.open()
	}
	if d.err != nil {
		return 0, d.err
	}
	n, d.err = d.lines.Read(buffer)
	d.expanded += int64(n)
	if d.expanded > freeExpansion && d.expanded > maxRatio*d.packed.count {
		d.err = ErrBomb
	}
	return n, d.err
}

func (d *decompressor) open() (io.Reader, error) {
	source, head := sniff(&d.packed)
	switch {
	case strings.HasPrefix(head, gunzip.Magic):
		inflater := gunzip.NewReader(source)
		d.close = func() { _ = inflater.Close() }
		source, head = sniff(inflater)
	case strings.HasPrefix(head, zstdMagic), strings.HasPrefix(head, zstdSkipMagic):
		decoder, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		d.close = decoder.Close
		source, head = sniff(decoder)
	case strings.HasPrefix(head, bzip2Magic):
		source, head = sniff(bzip2.NewReader(source))
	}
	// Decoding copies every byte twice, so a file that cannot have a byte order mark is spared it.
	if head != "" && head[0] >= firstByteOfBOM {
		source, head = sniff(text.Decode(source))
	}
	if eventList().MatchString(head) {
		return &objectLines{source: source, outer: 1}, nil
	}
	if isJSONDocument([]byte(head)) {
		return &objectLines{source: source}, nil
	}
	return source, nil
}

// sniff returns the first bytes of a source, and a reader that still has them.
func sniff(source io.Reader) (io.Reader, string) {
	buffered := bufio.NewReader(&stickyReader{source: source})
	head, _ := buffered.Peek(sniffedLength)
	return buffered, string(head)
}

// stickyReader repeats its first error, so that none is lost in a Peek. It counts the bytes.
type stickyReader struct {
	source io.Reader
	count  int64
	err    error
}

func (s *stickyReader) Read(buffer []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.source.Read(buffer)
		s.count += int64(n)
	}
	return n, s.err
}

// eventList knows the objects in which CloudWatch hands over many lines at once.
var eventList = lazyPattern(`^\s*\{\s*"(?:events|messageType)"\s*:`)

// isJSONDocument reports whether a file begins with an array of objects, or with an indented object.
func isJSONDocument(head []byte) bool {
	head = bytes.TrimSpace(head)
	if rest, ok := bytes.CutPrefix(head, []byte("[")); ok {
		return bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{"))
	}
	return bytes.HasPrefix(head, []byte("{\n")) || bytes.HasPrefix(head, []byte("{\r\n"))
}

// objectLines puts each outermost object of a JSON text on one line, and drops the arrays around them.
type objectLines struct {
	source            io.Reader
	outer             int // so many objects around them are dropped too
	depth             int
	inString, escaped bool
}

func (o *objectLines) Read(buffer []byte) (int, error) {
	n, err := o.source.Read(buffer)
	for i, c := range buffer[:n] {
		switch {
		case o.inString && c == '\n':
			// No string holds a line end, so this object was cut short.
			*o = objectLines{source: o.source, outer: o.outer}
		case o.escaped:
			o.escaped = false
		case o.inString:
			o.escaped = c == '\\'
			o.inString = c != '"'
		case c == '"':
			o.inString = true
		case c == '{':
			o.depth++
		case c == '}':
			o.depth = max(0, o.depth-1)
		case o.depth <= o.outer && (c == '[' || c == ']' || c == ','):
			buffer[i] = '\n'
		case o.depth > o.outer && (c == '\n' || c == '\r'):
			buffer[i] = ' '
		}
	}
	return n, err
}
