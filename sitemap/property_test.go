package sitemap

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

// choppy gives its bytes in reads of random size.
type choppy struct {
	io.Reader
	random  *rand.Rand
	longest int
}

func (c choppy) Read(p []byte) (int, error) {
	return c.Reader.Read(p[:min(len(p), 1+c.random.IntN(c.longest))])
}

func outcome(r io.Reader) string {
	entries, result := readAll(r)
	if result.Err != nil {
		result.Size = 0 // it includes what was read ahead
	}
	return fmt.Sprintf("%q %+v", entries, result)
}

func checkSplits(t *testing.T, file []byte, random *rand.Rand) {
	t.Helper()
	want := outcome(bytes.NewReader(file))
	for _, longest := range []int{1, 7, 300} {
		if got := outcome(choppy{bytes.NewReader(file), random, longest}); got != want {
			t.Fatalf("%q\nin reads of up to %d bytes gives\n%s\nand whole\n%s", bytes.ReplaceAll(file, []byte(padding), nil), longest, got, want)
		}
	}
}

// padding moves what follows out of the head, which is always read whole.
var padding = "<!--" + strings.Repeat("x", headSize) + "-->"

func samples() (files []string) {
	for _, c := range forms() {
		files = append(files, c.file)
	}
	for _, c := range flawedFiles() {
		if len(c.file) < headSize {
			files = append(files, c.file)
		}
	}
	return files
}

func TestAnySplitGivesTheSameResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"<", ">", "&", "&amp;", "&#x41;", "\"", "\n", "\r", "\x00", "<!--", "-->", "<![CDATA[", "]]>", "</", "/>", "<?", "<!DOCTYPE a [<b>]>"}
	urls := strings.Repeat(pageA+"\r\n", headSize/len(pageA))
	for _, file := range samples() {
		for range 10 {
			for _, start := range []string{"", padding, urls} {
				checkSplits(t, []byte(start+file), random)
			}
			at := random.IntN(len(file))
			file = file[:at] + pieces[random.IntN(len(pieces))] + file[at:]
		}
	}
	checkSplits(t, generated(500, true), random)
}

func TestTruncationGivesAPrefixAndAnError(t *testing.T) {
	file := strings.TrimSpace(string(generated(3, true)))
	all, _ := readString(file)
	for end := range len(file) {
		entries, result := readString(file[:end])
		wantEntries(t, entries, all[:strings.Count(file[:end], "</url>")]...)
		if result.Err == nil {
			t.Fatalf("no error for %q", file[:end])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range samples() {
		f.Add([]byte(file))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		visits := 0
		result := Read(bytes.NewReader(file), func(e *Entry) bool {
			visits++
			if e.Format != HTML && (!shapeOf(e.Loc).isPage() || len(e.Loc) > maxLocSize) {
				t.Errorf("visited %q", e.Loc)
			}
			return true
		})
		if sniffed := Sniff(file); visits > result.Entries || sniffed != result.Format {
			t.Errorf("%d visits, Sniff = %q, result = %+v", visits, sniffed, result)
		}
		if visits == 0 && result.Err == nil && len(result.Problems) == 0 && result.Format != HTML && !bytes.Contains(file, []byte("news")) && !result.Gzipped {
			t.Errorf("no entries and no reason: %+v", result)
		}
		checkSplits(t, append([]byte(padding), file...), rand.New(rand.NewPCG(1, 2)))
	})
}
