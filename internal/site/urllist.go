package site

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"robotscope/fetch"
	"robotscope/internal/text"
)

// maxListSize bounds a URL list or an expectation file.
const maxListSize = 2 << 30

// readSaved reads a file that a person saved, or stdin for "-", with line feeds
// as its only line ends.
func readSaved(name string, stdin io.Reader) (string, error) {
	r := stdin
	if name != "-" || stdin == nil {
		file, err := Source{Path: name}.open()
		if err != nil {
			return "", err
		}
		defer file.Close()
		r = file
	}
	var b strings.Builder
	n, err := io.Copy(&b, io.LimitReader(text.Decode(r), maxListSize+1))
	content := b.String()
	switch {
	case err != nil:
		return "", fileError(name, err)
	case n > maxListSize:
		return "", fmt.Errorf("%s is larger than the limit of 2 GiB", name)
	case strings.HasPrefix(content, "PK\x03\x04"):
		return "", fmt.Errorf("%s is a workbook or an archive; save it as CSV", name)
	case strings.Contains(content, "\x00"):
		return "", fmt.Errorf("%s is not text, or is UTF-16 without a byte order mark; save it as UTF-8", name)
	}
	return strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n"), nil
}

func newTableReader(content string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(content))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// urlHeadings are what exports call their column of URLs, the surest first.
var urlHeadings = []string{"url", "address", "loc", "page", "page url", "top pages", "landing page", "link", "path"}

var separators = []rune{'\t', ';', ',', '|'}

func isURLHeading(cell string) bool {
	return slices.ContainsFunc(urlHeadings, func(h string) bool { return strings.EqualFold(cell, h) || strings.EqualFold(cell, h+"s") })
}

// isAddress reports whether a cell is plainly a URL or a path.
func isAddress(cell string) bool {
	cell = text.Unquote(cell)
	prefix, _ := fetch.Split(cell)
	return prefix != "" || strings.HasPrefix(cell, "/") || startsWithDomain(cell)
}

// readURLList keeps the URLs of a list, one a line, or of a CSV or TSV export.
func (s *Site) readURLList(name string) error {
	content, err := readSaved(name, s.Options.Stdin)
	if err != nil {
		return err
	}
	switch start := strings.TrimSpace(content) + " "; {
	case start[0] == '<' && !strings.HasPrefix(start, "<http"):
		return fmt.Errorf("%s is XML or HTML, not a list of URLs; a sitemap goes to --sitemap", name)
	case start[0] == '{' || start[0] == '[':
		return fmt.Errorf("%s is JSON, not a list of URLs; save them one a line, or as CSV", name)
	}
	found := 0
	var wordy, unusable []int // the lines that were skipped
	add := func(line int, cell string) {
		cell = text.Unquote(cell)
		// Without a scheme or a leading slash, only one word with a slash in it is an address.
		meant := isAddress(cell) || strings.Contains(cell, "/") && !strings.ContainsAny(cell, " \t<>\"")
		switch {
		case strings.Trim(cell, ",; \t") == "" || cell[0] == '#':
		case meant:
			if url, err := s.Locate(cell); err == nil && utf8.ValidString(url) {
				s.lists, found = append(s.lists, url), found+1
			} else {
				unusable = append(unusable, line)
			}
		case found > 0 || !strings.Contains(cell, " ") && !isURLHeading(cell):
			// A title or a header stands above the first URL; any other word may be a path without its slash.
			wordy = append(wordy, line)
		}
	}
	if t := s.findTable(name, content); t.separator == 0 {
		number := 0
		for line := range strings.Lines(content) {
			number++
			add(number, line)
		}
	} else {
		r := newTableReader(content, t.separator)
		for row, err := r.Read(); err == nil; row, err = r.Read() {
			if line, _ := r.FieldPos(0); line >= t.firstLine && t.column < len(row) {
				add(line, row[t.column])
			}
		}
	}
	if found == 0 {
		return fmt.Errorf("%s holds no URL: expected one a line, or a column of them, in UTF-8", name)
	}
	if wordy != nil {
		s.note("%s: skipped %s without a URL, the first on line %d", name, text.Count(len(wordy), "row"), wordy[0])
	}
	if unusable != nil {
		s.markIncomplete(fmt.Sprintf("%s: skipped %s, not http(s) or not UTF-8, the first on line %d", name, text.Count(len(unusable), "URL"), unusable[0]))
	}
	return nil
}

// table is the layout of an export. Without a separator it is a plain list.
type table struct {
	separator rune
	column    int
	firstLine int
}

// findTable looks at the first row that holds an address. A URL may contain
// commas and semicolons, so it takes more than those to make a table: a header
// of the same width, a cell before the URL, or quotes or a tab after it.
func (s *Site) findTable(name, content string) table {
	const rowsToLookAt = 50
	var best table
	var bestHeader, bestRow []string
	for _, separator := range separators {
		r := newTableReader(content, separator)
		var header []string
		for range rowsToLookAt {
			quoted := strings.HasPrefix(strings.TrimLeft(content[r.InputOffset():], " \n"), `"`)
			row, err := r.Read()
			if err != nil {
				break
			}
			if !slices.ContainsFunc(row, isAddress) {
				if len(row) > 1 && strings.TrimSpace(strings.Join(row[1:], "")) != "" && row[0] != "sep=" {
					header = row
				}
				continue
			}
			if len(header) != len(row) {
				header = nil
			}
			line, _ := r.FieldPos(0)
			plainly := separator == '\t' || quoted || !isAddress(row[0]) || strings.Join(row[1:], "") == ""
			if len(row) > 1 && (header != nil || plainly) &&
				(best.separator == 0 || header != nil && len(header) > len(bestHeader)) {
				best, bestHeader, bestRow = table{separator: separator, firstLine: line}, header, row
			}
			break
		}
	}
	if best.separator == 0 {
		s.noteIfAmbiguous(name, content)
		return best
	}
	best.column = s.chooseColumn(name, bestHeader, bestRow)
	return best
}

func (s *Site) noteIfAmbiguous(name, content string) {
	lines := strings.SplitN(strings.TrimSpace(content), "\n", 20)
	lines = slices.DeleteFunc(lines[:min(len(lines), 19)], func(line string) bool { return !isAddress(line) })
	for _, separator := range separators {
		if len(lines) > 1 && !slices.ContainsFunc(lines, func(line string) bool { return !strings.ContainsRune(line, separator) }) {
			s.note("%s: every line holds %q, and is read as one URL; if it is a table, add a header row", name, separator)
			return
		}
	}
}

func (s *Site) chooseColumn(name string, header, row []string) int {
	var candidates []int
	for i, cell := range row {
		if isAddress(cell) {
			candidates = append(candidates, i)
		}
	}
	for _, wanted := range urlHeadings {
		for i := range header {
			if strings.EqualFold(text.Unquote(header[i]), wanted) && (isAddress(row[i]) || row[i] == "") {
				return i
			}
		}
	}
	if len(candidates) > 1 {
		s.note("%s: several columns hold URLs, and column %d is read; to choose another, head it URL", name, candidates[0]+1)
	}
	return candidates[0]
}
