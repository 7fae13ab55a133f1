package report

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile writes a file atomically: readers see the old content or all of
// the new, and an error from write leaves the old in place.
func WriteFile(name string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	old, err := os.Stat(name)
	if err == nil && !old.Mode().IsRegular() {
		return writeTo(name, name, os.O_WRONLY, write) // a device or a pipe cannot be replaced
	}
	temporary := filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+"."+rand.Text()[:8])
	defer func() { _ = os.Remove(temporary) }()
	if err := writeTo(temporary, name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, func(w io.Writer) error {
		if old != nil {
			if err := os.Chmod(temporary, old.Mode().Perm()); err != nil {
				return err
			}
		}
		return write(w)
	}); err != nil {
		return err
	}
	return os.Rename(temporary, name)
}

func writeTo(path, name string, flags int, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, 0o666)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", name, pathErr.Err)
	}
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && flags&os.O_CREATE != 0 {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}
