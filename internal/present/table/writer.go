package table

import (
	"errors"
	"io"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/xuri/excelize/v2"
)

// ErrNoTable refuses to put anything but a table in a workbook.
var ErrNoTable = errors.New("this result is not a table, so it cannot be a workbook")

// Writer takes one result. In a workbook each table that is written becomes a sheet.
// In the other formats, later rows continue the first table.
type Writer struct {
	Format Format

	out       io.Writer
	book      workbook
	hasHeader bool
	hasRows   bool
	appended  spool // the rows of parts, for a workbook
	part      *part // nil unless it is one of another writer
}

// NewWriter starts a result. End it with Finish, or drop it with Close.
func NewWriter(out io.Writer, format Format) *Writer {
	return &Writer{Format: format, out: out, book: workbook{rowsPerSheet: excelize.TotalRows - 1}}
}

// Write adds what is not a table, such as a screen or an HTML page.
func (w *Writer) Write(content []byte) (int, error) {
	if w.Format == XLSX {
		return 0, ErrNoTable
	}
	w.hasRows = w.hasRows || len(content) > 0
	return w.out.Write(content)
}

// IsEmpty reports whether nothing but a header was written.
func (w *Writer) IsEmpty() bool { return !w.hasRows }

// Progress counts the rows of a workbook, which is slow to write. Any goroutine may ask.
func (w *Writer) Progress() (done, total int) {
	return int(w.book.done.Load()), int(w.book.total.Load())
}

// Finish writes a workbook, with a last sheet for the gaps: the reasons why rows may be missing.
func (w *Writer) Finish(gaps []string) error {
	defer w.Close()
	if err := w.appended.writeTo(w); err != nil {
		return err
	}
	if w.book.file == nil {
		return nil
	}
	if len(gaps) > 0 {
		incomplete := New("incomplete", TextField("reason", "", func(gap string) string { return gap }))
		incomplete.IsProse = true
		if err := incomplete.Write(w, slices.Values(gaps)); err != nil {
			return err
		}
	}
	return w.book.file.Write(w.out)
}

// Close removes the temporary files of a workbook.
func (w *Writer) Close() {
	w.appended.close()
	if w.book.file != nil {
		_ = w.book.file.Close()
		w.book.removeFolder()
		w.book.file = nil
	}
}

// Write writes rows. For a workbook it reads them twice, first to lay out the columns.
func (t Table[R]) Write(w *Writer, rows iter.Seq[R]) error {
	const enough = 64 << 10
	if w.part != nil {
		t = t.With(true, TextField(w.part.column, "", func(R) string { return w.part.value }))
		if w.part.take(t.Name, t.names(), t.IsProse, w.Format, t.values(rows)) {
			return nil
		}
	}
	if w.Format == XLSX {
		s := measure(t.Name, t.names(), t.IsProse, t.values(rows))
		w.hasRows = w.hasRows || s.rows > 0
		return w.book.add(s, t.values(rows))
	}
	if err := w.writeHeader(t.names()); err != nil {
		return err
	}
	e := newEncoder(w.Format, t.names())
	for values := range t.values(rows) {
		if e.addRow(values); len(e.buffer) < enough {
			continue
		}
		if _, err := w.Write(e.take()); err != nil {
			return err
		}
	}
	_, err := w.Write(e.take())
	return err
}

// WriteAll is Write for rows that are in a slice.
func (t Table[R]) WriteAll(w *Writer, rows ...R) error { return t.Write(w, slices.Values(rows)) }

// WriteCells writes one row that has only some texts, by the names of their columns.
func (t Table[R]) WriteCells(w *Writer, cells map[string]string) error {
	sparse := Table[map[string]string]{Name: t.Name, IsProse: t.IsProse}
	for _, name := range t.names() {
		sparse.Columns = append(sparse.Columns, Field(name, "", func(row map[string]string) Value {
			cell, isKnown := row[name]
			return String(cell).ifKnown(isKnown)
		}))
	}
	return sparse.WriteAll(w, cells)
}

// WriteParts is Write for many rows. It encodes the parts on all cores, so each must have rows of its own.
func (t Table[R]) WriteParts(w *Writer, parts iter.Seq[iter.Seq[R]]) error {
	if w.Format == XLSX {
		return t.Write(w, joined(parts))
	}
	if err := w.writeHeader(t.names()); err != nil {
		return err
	}
	return InOrder(w, parts, func() func(iter.Seq[R]) []byte {
		e := newEncoder(w.Format, t.names())
		return func(rows iter.Seq[R]) []byte {
			for values := range t.values(rows) {
				e.addRow(values)
			}
			return e.take()
		}
	})
}

func joined[R any](parts iter.Seq[iter.Seq[R]]) iter.Seq[R] {
	return func(yield func(R) bool) {
		for part := range parts {
			for row := range part {
				if !yield(row) {
					return
				}
			}
		}
	}
}

func (w *Writer) writeHeader(names []string) (err error) {
	if w.Format == CSV && !w.hasHeader {
		_, err = io.WriteString(w.out, strings.Join(names, ",")+"\n")
	}
	w.hasHeader = true
	return err
}

// InOrder encodes parts on all cores and writes the results in order, each as
// soon as it can. An encoder may reuse the bytes that it returned before.
func InOrder[P any](w io.Writer, parts iter.Seq[P], newEncoder func() func(P) []byte) error {
	idle := make(chan func(P) []byte, 2*runtime.GOMAXPROCS(0))
	for range cap(idle) {
		idle <- newEncoder()
	}
	// Each part waits for the result of the write before it, and passes on its own.
	turn := make(chan error, 1)
	turn <- nil
	var failed atomic.Bool
	for part := range parts {
		encode, before, after := <-idle, turn, make(chan error, 1)
		if failed.Load() {
			break
		}
		turn = after
		go func() {
			rows := encode(part)
			err := <-before
			if err == nil && len(rows) > 0 {
				_, err = w.Write(rows)
			}
			if err != nil {
				failed.Store(true)
			}
			after <- err
			idle <- encode
		}()
	}
	return <-turn
}
