package accesslog

import (
	"bytes"
	"errors"
	"io"
)

const (
	// BlockSize is the size of the buffer that Next needs. A longer line is unreadable.
	BlockSize = 256 << 10
	// maxSkipped is how far a Stream looks for the end of such a line.
	maxSkipped = 64 << 20
)

// Block is a run of whole lines. Blocks can be parsed side by side.
type Block struct {
	Text   string  // it lies in the buffer that was given to Next
	Format *Format // of its first line; nil if the file has had only empty or too long lines so far
	// TooLong says that Text is only the start of one line, which is longer than the buffer.
	TooLong bool
}

// Stream cuts one file into blocks.
type Stream struct {
	source     *decompressor
	format     *Format
	started    bool   // the format has been found or checked
	carried    []byte // the start of the line that the last block did not hold
	skipping   bool   // the rest of a line that is too long comes next
	endsWithCR bool   // its lines end with a carriage return alone
}

// NewStream reads a log that is plain, or compressed with gzip, zstd or bzip2. If format is nil, it is detected.
func NewStream(source io.Reader, format *Format) *Stream {
	return &Stream{source: newDecompressor(source), format: format}
}

// Close frees the decompressor. It does not close the source.
func (s *Stream) Close() { s.source.close() }

// Next returns the next block, which may be empty. Like Read, it can return a block together with an error:
// io.EOF, a *FormatError, ErrEndlessLine, ErrBomb or the source's own. Do not call it again after an error.
func (s *Stream) Next(buffer []byte) (Block, error) {
	if s.skipping {
		if err := s.skipLine(buffer); err != nil {
			return Block{}, err
		}
	}
	n := copy(buffer, s.carried)
	read, err := fill(s.source, buffer[n:])
	n += read
	s.unifyLineEnds(buffer[:n])

	end := bytes.LastIndexByte(buffer[:n], '\n') + 1
	s.skipping = end == 0 && err == nil
	if s.skipping || errors.Is(err, io.EOF) {
		end = n
	}
	s.carried = append(s.carried[:0], buffer[end:n]...)
	block := Block{Text: asString(buffer[:end]), TooLong: s.skipping}

	if !s.started && !block.TooLong {
		if len(bytes.TrimSpace(buffer[:end])) == 0 {
			return block, err
		}
		var refusal *FormatError
		if s.format, refusal = formatOf(block.Text, s.format); refusal != nil {
			return Block{}, refusal
		}
		s.started = true
	}
	block.Format = s.format
	if s.started && !block.TooLong {
		s.format = s.format.after(block.Text)
	}
	return block, err
}

// unifyLineEnds turns carriage returns into line feeds, if the file's first line ends with one alone.
func (s *Stream) unifyLineEnds(text []byte) {
	if !s.started {
		at := bytes.IndexAny(text, "\r\n")
		s.endsWithCR = at >= 0 && text[at] == '\r' && !bytes.HasPrefix(bytes.TrimLeft(text[at:], "\r"), []byte("\n"))
	}
	for i := 0; s.endsWithCR && i < len(text); i++ {
		if text[i] == '\r' {
			text[i] = '\n'
		}
	}
}

// skipLine reads to the end of the line, and carries what follows it.
func (s *Stream) skipLine(buffer []byte) error {
	for skipped := len(buffer); skipped <= maxSkipped; {
		n, err := fill(s.source, buffer)
		skipped += n
		_, rest, found := bytes.Cut(buffer[:n], []byte("\n"))
		if found {
			// The source gives its error again at the next read.
			s.carried = append(s.carried[:0], rest...)
			return nil
		}
		if err != nil {
			return err
		}
	}
	return ErrEndlessLine
}

// fill is io.ReadFull, except that it keeps the source's error: only a cut file gives io.ErrUnexpectedEOF.
func fill(source io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var read int
		read, err = source.Read(buffer[n:])
		n += read
	}
	return n, err
}

// Consumed is how many bytes have been taken from the source, before decompression.
func (s *Stream) Consumed() int64 { return s.source.packed.count }
