package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync/atomic"

	"robotscope/internal/base/output"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"
)

// workbook is an .xlsx file in the making.
type workbook struct {
	file          *excelize.File // nil until the first sheet
	removeFolder  func()         // of its temporary files
	bold, wrapped int            // styles
	rowsPerSheet  int
	names         []string
	done, total   atomic.Int64 // rows
}

func (b *workbook) open() error {
	if b.file != nil {
		return nil
	}
	// The standard library's compression would take as long as all the rest.
	var options excelize.Options
	options.TmpDir, b.removeFolder = output.TempFolder()
	b.file = excelize.NewFile(options).SetZipWriter(func(w io.Writer) excelize.ZipWriter { return zip.NewWriter(w) })
	var boldErr, wrappedErr error
	b.bold, boldErr = b.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 11}})
	wrapping := &excelize.Alignment{WrapText: true, Horizontal: "left", Vertical: "top"}
	b.wrapped, wrappedErr = b.file.NewStyle(&excelize.Style{Alignment: wrapping})
	return errors.Join(boldErr, wrappedErr)
}

// add writes a table. Rows past a sheet's limit go on in "name 2".
func (b *workbook) add(s *sheet, rows iter.Seq[[]Value]) error {
	if err := b.open(); err != nil {
		return err
	}
	stream, err := b.startSheet(s, min(s.rows, b.rowsPerSheet))
	if err != nil {
		return err
	}
	b.total.Add(int64(s.rows))
	written := 0
	for values := range rows {
		if written > 0 && written%b.rowsPerSheet == 0 {
			if err := stream.Flush(); err != nil {
				return err
			}
			if stream, err = b.startSheet(s, min(s.rows-written, b.rowsPerSheet)); err != nil {
				return err
			}
		}
		var style excelize.RowOpts
		if s.isProse {
			style = excelize.RowOpts{StyleID: b.wrapped, Height: s.height(values)}
		}
		if err := stream.SetRow(fmt.Sprint("A", written%b.rowsPerSheet+2), s.cells(values), style); err != nil {
			return err
		}
		written++
		b.done.Add(1)
	}
	return stream.Flush()
}

func (b *workbook) startSheet(s *sheet, rows int) (*excelize.StreamWriter, error) {
	name, err := b.addSheet(s.name)
	if err != nil {
		return nil, err
	}
	names, widths := s.headings()
	corner, err := excelize.CoordinatesToCellName(len(names), rows+1)
	if err != nil {
		return nil, err
	}
	if err := b.file.AutoFilter(name, "A1:"+corner, nil); err != nil {
		return nil, err
	}
	if err := b.printOnePageWide(name); err != nil {
		return nil, err
	}
	stream, err := b.file.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	err = stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
	header := make([]any, len(names))
	for i := range slices.Backward(names) { // excelize puts each width before the earlier ones
		header[i] = excelize.Cell{StyleID: b.bold, Value: names[i]}
		err = errors.Join(err, stream.SetColWidth(i+1, i+1, float64(widths[i])))
	}
	return stream, errors.Join(err, stream.SetRow("A1", header))
}

func (b *workbook) printOnePageWide(name string) error {
	layout := &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0)}
	return errors.Join(b.file.SetPageLayout(name, layout),
		b.file.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
}

// addSheet numbers a name that is taken.
func (b *workbook) addSheet(wanted string) (name string, err error) {
	name = wanted
	for number := 2; slices.Contains(b.names, name); number++ {
		name = fmt.Sprint(wanted, " ", number)
	}
	b.names = append(b.names, name)
	if len(b.names) == 1 {
		return name, b.file.SetSheetName(b.file.GetSheetName(0), name)
	}
	_, err = b.file.NewSheet(name)
	return name, err
}
