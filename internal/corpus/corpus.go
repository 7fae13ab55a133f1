// Package corpus finds the real-world files that tests read. They belong to
// other people, so they live beside the checkout and not in it.
package corpus

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Path returns the location of a corpus file or folder. Without the corpus the
// test is skipped, or fails when CI is set.
func Path(tb testing.TB, name ...string) string {
	tb.Helper()
	_, here, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "corpus")
	if _, err := os.Stat(root); err != nil {
		if os.Getenv("CI") != "" {
			tb.Fatalf("CI needs the corpus: %v", err)
		}
		tb.Skip("no corpus beside the checkout")
	}
	return filepath.Join(append([]string{root}, name...)...)
}

// Read returns the bytes of a corpus file.
func Read(tb testing.TB, name ...string) []byte {
	tb.Helper()
	data, err := os.ReadFile(Path(tb, name...))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// Table returns the rows of a tab-separated corpus file, without its header.
func Table(tb testing.TB, name string) [][]string {
	tb.Helper()
	var rows [][]string
	for line := range strings.Lines(string(Read(tb, name))) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows[1:]
}

// Names lists the files of a corpus folder.
func Names(tb testing.TB, folder string) []string {
	tb.Helper()
	entries, err := os.ReadDir(Path(tb, folder))
	if err != nil {
		tb.Fatal(err)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
