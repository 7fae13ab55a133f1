package accesslog

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
)

// ErrEmptyFolder is the error, inside an *fs.PathError, for a folder without files.
var ErrEmptyFolder = errors.New("the folder holds no files")

// File is one log to read.
type File struct {
	Name string
	Size int64 // 0 if it is not known
	Open func() (io.ReadCloser, error)
	// IsPipe says that it can be read only once.
	IsPipe bool
	// MayBeOther marks a file that was found in a folder and is not named like an access log.
	// Nothing is missing from a result if such a file turns out to be something else.
	MayBeOther bool
}

var errReadAlready = errors.New("it can be read only once; give a file to load it again")

// FromReader makes a File that can be read once. A second reading would take what is left for the whole log.
func FromReader(name string, source io.Reader) File {
	var wasOpened atomic.Bool
	return File{Name: name, IsPipe: true, Open: func() (io.ReadCloser, error) {
		if wasOpened.Swap(true) {
			return nil, errReadAlready
		}
		return io.NopCloser(source), nil
	}}
}

// Find lists the logs that some names stand for: files, folders with all below them, and - for stdin.
// They come in the order of their names, and a file that is named twice comes once.
func Find(names []string, stdin io.Reader) ([]File, error) {
	var files []File
	for _, name := range names {
		found, err := find(name, stdin)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file File) bool {
		path := realPath(file.Name)
		isRepeat := seen[path]
		seen[path] = true
		return isRepeat
	}), nil
}

func find(name string, stdin io.Reader) ([]File, error) {
	if name == "-" {
		return []File{FromReader("standard input", stdin)}, nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []File{onDisk(name, info)}, nil
	}
	var files []File
	// The separator makes the walk follow a link to the folder.
	root := filepath.Clean(name) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		isHidden := err == nil && path != root && strings.HasPrefix(entry.Name(), ".")
		if isHidden && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || isHidden {
			return err
		}
		info, statErr := os.Stat(path)
		if statErr == nil && info.Mode().IsRegular() {
			file := onDisk(path, info)
			file.MayBeOther = !isNamedLikeAccessLog(entry.Name())
			files = append(files, file)
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = &fs.PathError{Op: "read", Path: name, Err: ErrEmptyFolder}
	}
	return files, err
}

func onDisk(path string, info fs.FileInfo) File {
	open := func() (io.ReadCloser, error) { return os.Open(path) }
	return File{Name: path, Size: info.Size(), IsPipe: !info.Mode().IsRegular(), Open: open}
}

func isNamedLikeAccessLog(name string) bool {
	name = strings.ToLower(name)
	has := func(part string) bool { return strings.Contains(name, part) }
	return has("access") || (has(".log") || has("_log") || has(".gz")) && !has("error")
}

func realPath(name string) string {
	path, err := filepath.EvalSymlinks(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return name
	}
	return path
}
