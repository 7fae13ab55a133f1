package source

import (
	"archive/zip"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"robotscope/internal/base/text"
)

// openZip opens a workbook, or the tables that a tool such as Search Console packs into one file.
func openZip(saved *savedFile) (sheetSet, error) {
	archive, err := zip.NewReader(saved.content, saved.size)
	if err != nil {
		return nil, saved.refusal(errArchive)
	}
	if slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasPrefix(part.Name, "xl/") }) {
		return openWorkbook(saved, archive)
	}
	tables := &zippedTables{name: saved.name, parts: map[string]*zip.File{}}
	var size uint64
	for _, part := range archive.File {
		if HasEnding(part.Name, ".csv", ".tsv") && !strings.HasPrefix(path.Base(part.Name), ".") {
			tables.names, tables.parts[part.Name] = append(tables.names, part.Name), part
			size += min(part.UncompressedSize64, maxUnpackedSize+1)
		}
	}
	switch {
	case tables.names == nil:
		return nil, saved.refusal(errArchive)
	case size > maxUnpackedSize:
		return nil, fmt.Errorf("%s is too large when unpacked (the limit is 1 GiB); unpack it first", saved.name)
	}
	return tables, nil
}

// zippedTables has a sheet for each CSV file.
type zippedTables struct {
	name  string
	names []string
	parts map[string]*zip.File
}

func (z *zippedTables) sheets() []string { return z.names }

func (z *zippedTables) close() error { return nil }

// rows leaves the part open, since it holds nothing but memory.
func (z *zippedTables) rows(sheet string) rowReader {
	name := z.name + ": " + sheet
	part, err := z.parts[sheet].Open()
	var head []byte
	if err == nil {
		part = io.NopCloser(text.Decode(part))
		head, err = io.ReadAll(io.LimitReader(part, headSize))
	}
	if err != nil {
		return &textRows{err: CannotRead(name, err)}
	}
	separator, _ := findSeparator(string(head))
	return newTextRows(name, io.MultiReader(strings.NewReader(string(head)), part), separator)
}
