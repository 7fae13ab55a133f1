//go:build unix

package fetch

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFIFOIsNotOpened(t *testing.T) {
	w, site := onDisk(t)
	if err := syscall.Mkfifo(filepath.Join(site, "pipe"), 0o600); err != nil {
		t.Skip("no FIFOs here:", err)
	}
	w.wantFiles(map[string]string{"/pipe": "", "/pipe/": "", "/pipe/a": ""})
}
