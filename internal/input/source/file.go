package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/text"
	"robotscope/internal/base/urltext"
	"robotscope/internal/input/accesslog"
)

const (
	// maxPipedSize bounds what is kept of a pipe. A file on disk may have any size.
	maxPipedSize = 2 << 30
	// maxPipedInMemory is where a pipe's content moves to a temporary file.
	maxPipedInMemory = 8 << 20
	// headSize is how much of a file is used to tell its layout.
	headSize = 1 << 20
)

// savedFile is a file that a person saved, which can be read many times.
type savedFile struct {
	name    string
	content io.ReaderAt
	size    int64
	close   func() error
}

// openSaved opens a file, or stdin for "-".
func openSaved(name string, stdin io.Reader) (*savedFile, error) {
	if name == "-" && stdin != nil {
		return keepPipe(name, stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, CannotRead(name, err)
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		return &savedFile{name: name, content: file, size: info.Size(), close: file.Close}, nil
	}
	defer func() { _ = file.Close() }()
	return keepPipe(name, file)
}

func keepPipe(name string, pipe io.Reader) (*savedFile, error) {
	start, err := io.ReadAll(io.LimitReader(pipe, maxPipedInMemory))
	if err != nil {
		return nil, CannotRead(name, err)
	}
	kept := &savedFile{name: name, content: bytes.NewReader(start), size: int64(len(start))}
	kept.close = func() error { return nil }
	if len(start) < maxPipedInMemory {
		return kept, nil
	}

	file, err := os.CreateTemp("", "robotscope-list-")
	if err != nil {
		return nil, fmt.Errorf("cannot keep a copy of %s: %w", name, err)
	}
	kept.content, kept.close = file, file.Close
	// Without a name the file goes away however the program ends. Windows refuses that while it is open.
	if os.Remove(file.Name()) != nil {
		kept.close = func() error { return errors.Join(file.Close(), os.Remove(file.Name())) }
	}
	kept.size, err = io.Copy(file, io.LimitReader(io.MultiReader(bytes.NewReader(start), pipe), maxPipedSize+1))
	if err == nil && kept.size > maxPipedSize {
		err = errors.New("it is larger than the limit of 2 GiB for a pipe; save it as a file")
	}
	if err != nil {
		_ = kept.close()
		return nil, CannotRead(name, err)
	}
	return kept, nil
}

// CannotRead words an error from opening or reading a file that the user named.
func CannotRead(name string, err error) error {
	if prefix, _ := urltext.Split(name); prefix != "" {
		return fmt.Errorf("%s is a URL, where a file is needed", urltext.Redact(name))
	}
	return fmt.Errorf("cannot read %s: %w", name, diag.WithoutPath(err))
}

func (f *savedFile) bytes() io.Reader { return io.NewSectionReader(f.content, 0, f.size) }

// head returns the start of the file as text.
func (f *savedFile) head() (string, error) {
	head, err := io.ReadAll(io.LimitReader(text.Decode(f.bytes()), headSize))
	if err != nil {
		return "", CannotRead(f.name, err)
	}
	return string(head), nil
}

// What a file can turn out to hold in place of a table. Each follows the file's name.
var (
	errBinary  = errors.New("is not text, or is UTF-16 without a byte order mark; save it as UTF-8")
	errArchive = errors.New("is an archive without CSV files, or a workbook other than .xlsx; " +
		"unpack it, or save it as CSV or .xlsx")
	errOldWorkbook = errors.New("is an .xls workbook or has a password; save it as CSV or as a plain .xlsx")
	errMarkup      = errors.New("is XML or HTML, not a list of URLs; a sitemap goes to --sitemap")
	errJSON        = errors.New("is JSON, not a list of URLs; save them one a line, or as CSV")
	errAccessLog   = errors.New("is an access log, not a list of URLs; a log goes to --log, or to robotscope logs")
	errSavedSite   = errors.New("is a saved site, not a list of URLs; give it as the SOURCE")
	errNoURLs      = errors.New("holds no URL: expected one a line, or a column of them, in UTF-8")
)

func (f *savedFile) refusal(content error) error { return fmt.Errorf("%s %w", f.name, content) }
func isZip(head string) bool                     { return strings.HasPrefix(head, "PK\x03\x04") }

// otherContent tells what a file holds that is neither a table as text nor a zip file. It is nil for a table.
func otherContent(head string) error {
	const enough = 2 << 10
	start := strings.TrimSpace(head)
	start = start[:min(len(start), enough)]
	matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(start) }
	switch {
	case strings.Contains(head, SavedSignature[1:]): // decoding changes the first byte
		return errSavedSite
	case accesslog.LooksLikeLog([]byte(head)):
		return errAccessLog
	case strings.HasPrefix(head, "\x1f\x8b"):
		return errArchive
	case strings.HasPrefix(head, "\xd0\xcf\x11\xe0"):
		return errOldWorkbook
	case strings.Contains(head, "\x00"):
		return errBinary
	case strings.HasPrefix(start, "<") && !matches(`^<(?i:https?://|/|www\.)`):
		return errMarkup
	case matches(`^[\[{]\s*["\[\]{}]`):
		return errJSON
	default:
		return nil
	}
}
