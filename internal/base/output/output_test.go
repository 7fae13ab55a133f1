package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func oldFile(t *testing.T, mode os.FileMode) string {
	name := filepath.Join(t.TempDir(), "out.csv")
	if err := os.WriteFile(name, []byte("old"), mode); err != nil {
		t.Fatal(err)
	}
	return name
}

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func expectFolder(t *testing.T, name, content string, files int) {
	t.Helper()
	got, _ := os.ReadFile(name)
	entries, _ := os.ReadDir(filepath.Dir(name))
	if string(got) != content || len(entries) != files {
		t.Errorf("got %q among %v, want %q among %d files", got, entries, content, files)
	}
}

func TestAFileChangesOnlyWhenAllIsWritten(t *testing.T) {
	name := oldFile(t, 0o600)
	failure := errors.New("failed")
	if err := WriteFile(name, func(w io.Writer) error { return errors.Join(writeNew(w), failure) }); err == nil {
		t.Error("the failure was lost")
	}
	expectFolder(t, name, "old", 1)
	if err := WriteFile(name, writeNew); err != nil {
		t.Fatal(err)
	}
	expectFolder(t, name, "new", 1)
	if info, _ := os.Stat(name); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the private file became %v", info.Mode())
	}
}

func TestAProgramThatEndsAtOnceLeavesNothing(t *testing.T) {
	name := oldFile(t, 0o600)
	target, err := Open(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	if _, err := target.Write(make([]byte, 1<<20)); err != nil {
		t.Fatal(err)
	}
	if target.staged.isNamed {
		Abandon()
	}
	expectFolder(t, name, "old", 1)
}

func TestWhatCannotBeWrittenIsRefusedAtOnce(t *testing.T) {
	readOnly := oldFile(t, 0o400)
	for name, want := range map[string]error{
		readOnly:                              ErrReadOnly,
		t.TempDir():                           ErrFolder,
		t.TempDir() + "/new/":                 ErrFolder,
		filepath.Join(t.TempDir(), "no", "x"): ErrNoFolder,
	} {
		if _, err := Open(t.Context(), name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
	expectFolder(t, readOnly, "old", 1)
}

func TestAbandonRemovesTheTemporaryFilesOfALibrary(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	folder, _ := TempFolder()
	if err := os.WriteFile(filepath.Join(folder, "rows"), nil, 0o600); err != nil || folder == "" {
		t.Fatalf("cannot write in %q: %v", folder, err)
	}
	Abandon()
	if _, err := os.Stat(folder); !os.IsNotExist(err) {
		t.Errorf("the folder is still there: %v", err)
	}
}
