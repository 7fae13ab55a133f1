package saved

import (
	"bytes"
	"errors"
	"io"
)

// Frame makes a file of one batch, with right checksums, so that damage to it reaches the records.
func Frame(batch []byte) []byte { return newFramer(position{}).frame(batch) }

func (f *framer) frame(batch []byte) []byte {
	var packed packedBatch
	f.pack(&packed, batch, 0)
	return bytes.Clone(f.frames(&packed))
}

// Records joins the batches of a whole file.
func Records(file []byte) (records []byte, err error) {
	frames := newDeframer(bytes.NewReader(file))
	for err = frames.readStart(); err == nil; {
		var batch []byte
		batch, err = frames.next()
		records = append(records, batch...)
	}
	if errors.Is(err, io.EOF) {
		return records, nil
	}
	return nil, err
}

// NewWriter starts a saved site that is not in a file.
func NewWriter(out io.Writer) *Writer { return newWriter("test", out, position{}) }
