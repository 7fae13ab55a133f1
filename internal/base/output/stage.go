package output

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
)

// stagedFile holds new content in the folder of the file that it will replace.
// Where the system allows it, it has no name until it is whole, so that not
// even a killed program leaves it behind.
type stagedFile struct {
	*os.File
	hidden  string // its name before the rename
	isNamed bool
}

// unfinished holds each staged file that has a name, for Abandon.
var unfinished sync.Map

func stage(folder string) (*stagedFile, error) {
	s := &stagedFile{hidden: filepath.Join(folder, ".robotscope-"+rand.Text()[:10])}
	s.File = createUnnamed(folder)
	if s.File != nil {
		return s, nil
	}
	file, err := os.OpenFile(s.hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	s.File, s.isNamed = file, true
	unfinished.Store(s, true)
	return s, nil
}

func (s *stagedFile) moveTo(path string) error {
	if err := s.Sync(); err != nil {
		return err
	}
	if !s.isNamed {
		unfinished.Store(s, true)
		if err := giveName(s.File, s.hidden); err != nil {
			return err
		}
	}
	if err := s.Close(); err != nil {
		return err
	}
	return os.Rename(s.hidden, path)
}

func (s *stagedFile) discard() {
	_ = s.Close()
	if _, isNamed := unfinished.LoadAndDelete(s); isNamed {
		_ = os.Remove(s.hidden)
	}
}

// folders holds each of TempFolder's, for Abandon.
var folders sync.Map

// TempFolder makes a folder for the temporary files of a library.
// If that fails, the name is "", so that a library which needs none can go on.
func TempFolder() (name string, remove func()) {
	name, _ = os.MkdirTemp("", "robotscope-")
	folders.Store(name, true)
	return name, func() {
		folders.Delete(name)
		_ = os.RemoveAll(name)
	}
}

// Abandon removes every unfinished file. It is for a program that must end at once.
func Abandon() {
	for staged := range unfinished.Range {
		staged.(*stagedFile).discard()
	}
	for name := range folders.Range {
		_ = os.RemoveAll(name.(string))
	}
}
