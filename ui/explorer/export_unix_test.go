//go:build unix

package explorer

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A pipe holds the export back until the test reads it.
func TestASlowExportShowsItselfAndIsNotLostWithoutAQuestion(t *testing.T) {
	t.Parallel()
	pipe := filepath.Join(t.TempDir(), "urls.csv")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	d := explore(t, "demo").Press("2 j j d 4 x ctrl+u").Write(pipe).Press("enter").WaitFor("Overwrite")
	d.Tap("y").WaitFor("Writing the export")
	d.Tap("x").WaitFor("Try again when it has ended")
	d.Tap("q").WaitFor("its file is not made").Tap("y").WaitFor("The draft is not saved").Tap("esc")
	read := make(chan []byte, 1)
	go func() {
		rows, _ := os.ReadFile(pipe)
		read <- rows
	}()
	d.WaitFor("Saved").Press("q").Shows("The draft is not saved").Press("y").WaitToQuit()
	if rows := string(<-read); !strings.HasPrefix(rows, "url,allowed") {
		t.Errorf("got %q", rows)
	}
}
