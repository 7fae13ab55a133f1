// Package page reads what one response says about itself: its directives, its
// canonical, a hash of its text, and if wanted its links and assets.
package page

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"robotscope/internal/base/markup"
)

// MaxSize is the most that is read of a page, as for Google's most patient crawlers.
const MaxSize = 15_000_000

// sniffSize is how much of a body tells its type, if no header does.
const sniffSize = 1024

// ErrTooManyLinks is returned with the first links and assets of a page whose URLs would fill too much memory.
var ErrTooManyLinks = errors.New("its links are together longer than the limit of 64 MB")

// Depth is how much of a page is wanted. Facts is the same at every depth but Directives.
type Depth uint8

// The depths.
const (
	Head   Depth = iota // Facts only
	Assets              // and the style sheets, scripts and images
	Whole               // and the links
	// Targets is Facts and where the links lead, without their text and without assets. It is never saved.
	Targets
	// Directives is Facts without the hashes, Words and Platform, so that most bodies need no reading. It is never saved.
	Directives
)

// Includes reports whether a page that was read at one depth holds all that another would keep.
func (d Depth) Includes(other Depth) bool {
	return d == other || d == Whole || other == Directives || other == Head && d != Directives
}

func (d Depth) hasLinks() bool { return d == Whole || d == Targets }

func (d Depth) hasAssets() bool { return d == Assets || d == Whole }

// scratch is the memory that one Read works in. A Page points only into its texts, which never change.
type scratch struct {
	body   bytes.Buffer
	head   bytes.Buffer
	text   []byte
	spaced []byte
	url    []byte // the latest that was resolved
	texts  strings.Builder
	links  []Link
	assets []Asset
	listed map[string]bool // the URLs of the assets
}

var scratches = sync.Pool{New: func() any { return &scratch{listed: map[string]bool{}} }}

// Read reads a response from url. Of a body that is not HTML, at most the start is read. If
// it breaks off, the page holds what came before, and the error is returned.
func Read(url string, header http.Header, body io.Reader, depth Depth) (Page, error) {
	r := reader{url: url, depth: depth, scratch: scratches.Get().(*scratch)}
	defer r.scratch.release()
	r.setBase(url)
	r.readHeader(header)
	contentType := markup.ParseContentType(header.Values("Content-Type")...)
	if r.Type = typeOfMedia(contentType); r.Type != WebPage && r.Type != UnknownType {
		return r.Page, nil
	}
	content, readErr := r.readContent(body, contentType.Media)
	if r.Type != WebPage {
		return r.Page, readErr
	}
	r.HTML, r.Size = true, len(content)
	err := r.readDocument(decode(content, contentType.Charset))
	if readErr != nil {
		r.Hash, r.Gist, r.Template, r.Shell = 0, 0, 0, false
	}
	return r.Page, cmp.Or(readErr, err)
}

// readContent settles the type, and reads all of a page.
func (r *reader) readContent(body io.Reader, media string) (content []byte, err error) {
	buffer := &r.scratch.body
	buffer.Reset()
	body = io.LimitReader(body, MaxSize+1)
	if r.Type == UnknownType {
		_, err = buffer.ReadFrom(io.LimitReader(body, sniffSize))
		r.Type = typeOfContent(buffer.Bytes(), media)
	}
	if err == nil && r.Type == WebPage {
		_, err = buffer.ReadFrom(body)
	}
	if isFeed(buffer.Bytes()) {
		r.Type = FeedFile
	}
	return buffer.Bytes(), err
}

// keep copies the text of a link or an asset into a shared block, which is much faster than a string of its own.
func (s *scratch) keep(text []byte) string {
	const blockSize = 4 << 10
	if s.texts.Len()+len(text) > s.texts.Cap() {
		s.texts.Reset()
		s.texts.Grow(blockSize)
	}
	s.texts.Write(text)
	return s.texts.String()[s.texts.Len()-len(text):]
}

// release lets go of what a very large page needed, since clearing it would slow down every later page.
func (s *scratch) release() {
	const mostAssetsKept = 2000
	if len(s.listed) > mostAssetsKept {
		s.listed = map[string]bool{}
	}
	if s.body.Len() <= GooglebotLimit {
		scratches.Put(s)
	}
}

// document is a page in UTF-8.
type document struct {
	text  []byte
	limit int // where GooglebotLimit falls in text
}

func decode(content []byte, httpCharset string) document {
	encoding := markup.Encoding(content, httpCharset)
	text := markup.Decode(content, encoding)
	if len(content) <= GooglebotLimit {
		return document{text, len(text)}
	}
	return document{text, len(markup.Decode(content[:GooglebotLimit], encoding))}
}
