package fetch

import (
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
)

// Folder serves files as a static host does. /a/ is a/index.html. /a is the
// file a, else a.html, else a redirect to /a/ if that exists. The query is
// ignored, letter case counts on any disk, and only regular files are served.
//
// For a folder on disk pass [os.Root.FS], so that no link leads out of it.
func Folder(fsys fs.FS) http.RoundTripper { return &folder{fsys: fsys} }

type folder struct {
	fsys     fs.FS
	listings sync.Map // directory → set of names; filled only on a disk that ignores case
}

func (f *folder) RoundTrip(request *http.Request) (*http.Response, error) {
	url := request.URL
	name := path.Clean(strings.TrimLeft(url.Path, "/"))
	index := path.Join(name, "index.html")
	candidates := []string{name, name + ".html"}
	isDirectory := strings.HasSuffix(url.Path, "/")
	if isDirectory {
		candidates = []string{index}
	}
	for _, candidate := range candidates {
		if info := f.regular(candidate); info != nil {
			return f.serve(candidate, info.Size())
		}
	}
	if isDirectory || f.regular(index) == nil {
		return bare(http.StatusNotFound), nil
	}
	// With two slashes in front, the path would be read as a host.
	location := "/" + strings.TrimLeft(url.EscapedPath()+"/", "/")
	if url.RawQuery != "" {
		location += "?" + url.RawQuery
	}
	answer := bare(http.StatusMovedPermanently)
	answer.Header.Set("Location", location)
	return answer, nil
}

func bare(status int) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: http.NoBody}
}

// regular describes the regular file of exactly that name, or returns nil. It
// opens nothing, since opening a FIFO blocks.
func (f *folder) regular(name string) fs.FileInfo {
	if !fs.ValidPath(name) {
		return nil
	}
	info, err := fs.Stat(f.fsys, name)
	if err != nil || !info.Mode().IsRegular() || !f.hasExactCase(name) {
		return nil
	}
	return info
}

func (f *folder) hasExactCase(name string) bool {
	if _, err := fs.Stat(f.fsys, strings.Map(swapASCIICase, name)); err != nil {
		return true // the disk tells cases apart itself
	}
	for ; name != "."; name = path.Dir(name) {
		if !f.listing(path.Dir(name))[path.Base(name)] {
			return false
		}
	}
	return true
}

func (f *folder) listing(directory string) map[string]bool {
	if names, ok := f.listings.Load(directory); ok {
		return names.(map[string]bool)
	}
	entries, _ := fs.ReadDir(f.fsys, directory)
	names := make(map[string]bool, len(entries))
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	f.listings.Store(directory, names)
	return names
}

func (f *folder) serve(name string, size int64) (*http.Response, error) {
	file, err := f.fsys.Open(name)
	if errors.Is(err, fs.ErrPermission) {
		return nil, explain(err, "%s cannot be read; check its permissions", name)
	} else if err != nil {
		return nil, err
	}
	answer := bare(http.StatusOK)
	answer.Body, answer.ContentLength = file, size
	answer.Header.Set("Content-Length", strconv.FormatInt(size, 10))
	// A charset here would override the one that the file declares.
	if mediaType, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";"); mediaType != "" {
		answer.Header.Set("Content-Type", mediaType)
	}
	return answer, nil
}

func swapASCIICase(r rune) rune {
	if r <= 'z' && isLetter(byte(r)) {
		return r ^ 0x20
	}
	return r
}
