package draft

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"robotscope/internal/base/urltext"
	"robotscope/robots"
)

// formatVersion is that of a kept draft: one line of JSON, then the draft's own bytes.
const formatVersion = 1

const keptEnding = ".draft"

type header struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Base    string    `json:"base_sha256"`  // of the file that the draft was made from
	Saved   string    `json:"saved_sha256"` // of the version that the user saved last
	Line    int       `json:"line"`
	Size    int       `json:"size"`
}

// Kept is a draft from an earlier run.
type Kept struct {
	File *robots.File
	Line int // where the user was
	Time time.Time

	base, saved string
	path        string
}

// IsBasedOn reports whether the draft was made from this file. The user may have published a saved version of it.
func (k *Kept) IsBasedOn(file *robots.File) bool {
	sum := digest(file.String())
	return sum == k.base || sum == k.saved
}

// Discard deletes the kept draft.
func (k *Kept) Discard() error { return remove(k.path) }

func remove(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// Source is what a draft belongs to.
type Source struct {
	Address string // of a site; only its origin counts, so no password does
	Path    string // of a folder or a file
	Robots  string // the file that stands in for the source's own robots.txt
}

// Folder is where the drafts of a source are kept. It is "" if there is no state folder.
func (s Source) Folder(stateDir string) string {
	const keyLength = 24
	if stateDir == "" {
		return ""
	}
	parts := []string{urltext.Origin(s.Address)}
	for _, path := range []string{s.Path, s.Robots} {
		if path != "" && path != "-" {
			path = resolve(path)
		}
		parts = append(parts, path)
	}
	return filepath.Join(stateDir, "drafts", digest(strings.Join(parts, "\x00"))[:keyLength])
}

// Find returns the drafts in a source's folder, newest first. A file that it
// cannot read is named in the error and left as it is; the others are still returned.
// A draft that the present file, which may be nil, already equals is deleted.
func Find(folder string, present *robots.File) ([]*Kept, error) {
	if folder == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var found []*Kept
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != keptEnding {
			continue
		}
		kept, readErr := readKept(filepath.Join(folder, entry.Name()))
		if readErr != nil {
			err = errors.Join(err, readErr)
			continue
		}
		if present != nil && !Differ(kept.File, present) {
			_ = kept.Discard() // it holds nothing new
			continue
		}
		found = append(found, kept)
	}
	slices.SortFunc(found, func(a, b *Kept) int { return b.Time.Compare(a.Time) })
	return found, err
}

func readKept(path string) (*Kept, error) {
	data, err := Disk{Path: path}.readBytes()
	if err != nil {
		return nil, err
	}
	first, text, _ := bytes.Cut(data, []byte("\n"))
	var h header
	err = json.Unmarshal(first, &h)
	if h.Version > formatVersion {
		return nil, fmt.Errorf("a kept draft needs a newer robotscope: %s", path)
	}
	if err != nil || h.Version < 1 || h.Size != len(text) {
		return nil, fmt.Errorf("a kept draft is damaged: %s", path)
	}
	return &Kept{File: robots.Parse(text), Line: h.Line, Time: h.Time, base: h.Base, saved: h.Saved, path: path}, nil
}

// writeKept replaces a kept draft in one step. Only the user may read it.
func writeKept(path string, file *robots.File, change Change) error {
	first, err := json.Marshal(header{
		Version: formatVersion,
		Time:    time.Now(),
		Base:    digest(change.Base.String()),
		Saved:   digest(change.Saved.String()),
		Line:    change.Line,
		Size:    len(file.String()),
	})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temporary := path + ".new"
	out, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s\n%s", first, file.String())
	if err := errors.Join(err, out.Sync(), out.Close()); err != nil {
		_ = os.Remove(temporary)
		return err
	}
	return os.Rename(temporary, path)
}
