package source

import (
	"errors"
	"io"
	"slices"
	"strings"

	"robotscope/internal/base/urltext"
)

// tableFile is a text file, a workbook or a zip file of tables, seen as sheets of rows. Text has one sheet, named "".
type tableFile struct {
	saved               *savedFile
	book                sheetSet // nil for text
	separator, doubtful byte
}

// sheetSet is a file of several tables.
type sheetSet interface {
	sheets() []string
	rows(sheet string) rowReader
	close() error
}

func openTableFile(name string, stdin io.Reader) (*tableFile, error) {
	saved, err := openSaved(name, stdin)
	if err != nil {
		return nil, err
	}
	f := &tableFile{saved: saved}
	if err := f.findLayout(); err != nil {
		_ = saved.close()
		return nil, err
	}
	return f, nil
}

func (f *tableFile) findLayout() error {
	head, err := f.saved.head()
	if err != nil {
		return err
	}
	if isZip(head) {
		f.book, err = openZip(f.saved)
		return err
	}
	if content := otherContent(head); content != nil {
		return f.saved.refusal(content)
	}
	f.separator, f.doubtful = findSeparator(head)
	return nil
}

func (f *tableFile) rows(sheet string) rowReader {
	if f.book != nil {
		return f.book.rows(sheet)
	}
	return f.saved.textRows(f.separator)
}

// sheetStart is a sheet and its first table.
type sheetStart struct {
	name string
	table
}

// sheets lists the sheets that hold an address.
func (f *tableFile) sheets() ([]sheetStart, error) {
	names := []string{""}
	if f.book != nil {
		names = f.book.sheets()
	}
	var sheets []sheetStart
	for _, name := range names {
		tables := tableReader{rows: f.rows(name)}
		first, found := tables.nextTable()
		if err := tables.rows.close(); err != nil {
			return nil, err
		}
		if found {
			sheets = append(sheets, sheetStart{name, first})
		}
	}
	if sheets == nil {
		return nil, f.saved.refusal(errNoURLs)
	}
	return sheets, nil
}

func (f *tableFile) close() error {
	if f.book != nil {
		return errors.Join(f.book.close(), f.saved.close())
	}
	return f.saved.close()
}

const separators = "\t;,|"

// findSeparator tells how the start of a file is divided into cells. A URL may
// hold commas and semicolons, so those alone do not make a table. If every line
// has one and nothing else speaks for a table, it is returned as doubtful.
func findSeparator(head string) (separator, doubtful byte) {
	if declared, ok := strings.CutPrefix(strings.TrimLeft(head, `"`), "sep="); ok && declared != "" {
		if strings.Contains(separators, declared[:1]) {
			return declared[0], 0
		}
	}
	separator = noSeparator
	var best []int
	for _, candidate := range []byte(separators) {
		if evidence := evidenceFor(candidate, firstTable(head, candidate)); slices.Compare(evidence, best) > 0 {
			separator, best = candidate, evidence
		}
	}
	if separator != noSeparator {
		return separator, 0
	}
	lines := firstTable(head, noSeparator).sample
	lines = slices.DeleteFunc(lines, func(r row) bool { return !isAddress(r.cell(0)) })
	for _, candidate := range separators + " " {
		lacksIt := func(r row) bool { return !strings.ContainsRune(r.cell(0), candidate) }
		if len(lines) > 1 && !slices.ContainsFunc(lines, lacksIt) {
			return noSeparator, byte(candidate)
		}
	}
	return noSeparator, 0
}

func firstTable(head string, separator byte) table {
	tables := tableReader{rows: newTextRows("", strings.NewReader(head), separator)}
	first, _ := tables.nextTable()
	return first
}

// evidenceFor is nil if a separator does not make a table. Otherwise it is for slices.Compare.
func evidenceFor(separator byte, t table) []int {
	var rows, divided, asHeader, plainly int
	isCertain := false
	for _, r := range t.sample {
		if !slices.ContainsFunc(r.cells, mayBeAddress) {
			continue
		}
		rows++
		if len(r.cells) < 2 {
			continue
		}
		divided++
		isCertain = isCertain || separator == '\t' || r.quoted
		if len(r.cells) == len(t.header) {
			asHeader++
		}
		if isPlainlyDivided(r) {
			plainly++
		}
	}
	isMost := func(count int) bool { return 2*count > rows }
	header := row{cells: t.header}
	isNamed := len(t.header) > 1 && namesURLs(header) && (isMost(divided) || looksLikeHeader(header))
	switch {
	case isNamed:
		return []int{3, len(t.header), asHeader}
	case isMost(asHeader):
		return []int{2, len(t.header), asHeader}
	case isCertain, isMost(plainly):
		return []int{1, divided}
	default:
		return nil
	}
}

// isPlainlyDivided reports whether a row's cells cannot well be parts of one URL.
func isPlainlyDivided(r row) bool {
	if r.width() <= 1 || !isAddress(r.cells[0]) {
		return true
	}
	return slices.ContainsFunc(r.cells[1:], func(cell string) bool {
		prefix, _ := urltext.Split(cell)
		return prefix != "" || strings.HasPrefix(cell, "/")
	})
}
