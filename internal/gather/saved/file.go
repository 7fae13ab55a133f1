package saved

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/action"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/source"
)

// File is a saved site on disk, which only this process may write.
type File struct {
	// Held is what an earlier run left in the file, or nil.
	Held *Contents

	name  string
	file  *os.File
	isNew bool
	whole position // where Held ends
}

// Create makes a new file. If there is one, the error is an *ExistsError.
func Create(name string) (*File, error) {
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, &ExistsError{Name: name}
	}
	if err == nil {
		err = lockOrClose(file)
	}
	if err != nil {
		return nil, cannotSave(name, err)
	}
	return &File{name: name, file: file, isNew: true}, nil
}

// Continue opens a file that an earlier run wrote, or else makes a new one. It changes nothing yet.
func Continue(name string) (*File, error) {
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return Create(name)
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, &FormatError{Name: name, Fault: NotASavedSite}
	}
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err == nil {
		err = lockOrClose(file)
	}
	if err != nil {
		return nil, cannotSave(name, err)
	}
	f := &File{name: name, file: file}
	f.Held, f.whole, err = read(name, file)
	if refusal, ok := errors.AsType[*FormatError](err); err == nil || ok && refusal.Fault == Empty {
		return f, nil
	}
	_ = file.Close()
	return nil, err
}

func lockOrClose(file *os.File) error {
	if tryLock(file) {
		return nil
	}
	_ = file.Close()
	return ErrBusy
}

// Name is the file's name as it was given.
func (f *File) Name() string { return f.name }

// CheckSite fails unless what the file holds was saved from this source.
func (f *File) CheckSite(src source.Source, options source.Options) error {
	if f.Held == nil {
		return nil
	}
	held := &f.Held.Site
	isSameSitemap := func(typed, saved string) bool { return urltext.Redact(typed) == saved }
	var difference string
	switch {
	case !isSameSource(src, held):
		difference = "holds another site, " + held.Source.AsTyped()
	case options.Origin != "" && !held.IsForOrigin(options.Origin):
		difference = "was saved with another --origin"
	case options.Sitemaps != nil && !slices.EqualFunc(options.Sitemaps, held.AskedSitemaps, isSameSitemap):
		difference = "was saved with another --sitemap"
	default:
		return nil
	}
	return fmt.Errorf("%s %s, so it cannot be resumed; save to a new file", f.name, difference)
}

func isSameSource(src source.Source, held *site.Record) bool {
	old := held.Source
	return src.Server == old.Server && src.Production == old.Production && src.Sitemap == old.Sitemap &&
		isSamePath(src.Folder, old.Folder) &&
		isSamePath(nameOf(src.Rules), nameOf(old.Rules)) && isSamePath(nameOf(src.SitemapFile), nameOf(old.SitemapFile))
}

func nameOf(file *source.File) string {
	if file == nil {
		return ""
	}
	return file.Name
}

func isSamePath(one, other string) bool {
	if one == "" || other == "" {
		return one == other
	}
	one, _ = filepath.Abs(one)
	other, _ = filepath.Abs(other)
	return one == other
}

// CanResume reports whether the file holds a whole loading, or else fetched pages, which must never be lost.
func (f *File) CanResume() bool {
	if f.Held == nil || f.sawOnlyLogin() {
		return false
	}
	isSettled := func(visit crawl.Visit) bool { return visit.IsSettled() }
	if f.Held.Crawl.Checked && slices.ContainsFunc(f.Held.Crawl.Visits, isSettled) {
		return true
	}
	held := &f.Held.Site
	// Without a second try, a robots.txt or a sitemap that failed once would hide its pages for good.
	return held.Loaded && !held.Diagnostics.Has(diag.LoadInterrupted) && !held.LacksFiles()
}

// sawOnlyLogin reports whether the site sent the requests for its robots.txt and for its first page to a login page.
func (f *File) sawOnlyLogin() bool {
	isLogin := func(hop fetch.Hop) bool { return action.IsLoginURL(hop.To) }
	visits := f.Held.Crawl.Visits
	return slices.ContainsFunc(f.Held.Site.Served.Redirects, isLogin) &&
		(len(visits) == 0 || slices.ContainsFunc(visits[0].Redirects, isLogin))
}

// Writer returns what goes on after the file's last whole batch or, unless CanResume, starts the file afresh.
func (f *File) Writer() (*Writer, error) {
	var from position
	if f.CanResume() {
		from = f.whole
		// The file gets batches of this version, so an older program must refuse it as too new.
		if _, err := f.file.WriteAt(fileStart(Version), 0); err != nil {
			return nil, cannotSave(f.name, err)
		}
	}
	if err := f.file.Truncate(from.size); err != nil {
		return nil, cannotSave(f.name, err)
	}
	w := newWriter(f.name, io.NewOffsetWriter(f.file, from.size), from)
	if f.CanResume() {
		w.skip(f.Held)
	}
	return w, nil
}

// Revert takes back all that a resumed file was given.
func (f *File) Revert() error {
	err := f.file.Truncate(f.whole.size)
	if err == nil {
		_, err = f.file.WriteAt(fileStart(f.whole.version), 0)
	}
	return cannotSave(f.name, err)
}

// Sync makes what is written outlast a power cut.
func (f *File) Sync() error {
	if err := f.file.Sync(); !errors.Is(err, errors.ErrUnsupported) {
		return cannotSave(f.name, err)
	}
	return nil
}

// Close frees the file for other processes. A new file that nothing was written to is removed.
func (f *File) Close() error {
	info, err := f.file.Stat()
	isUnused := f.isNew && err == nil && info.Size() == 0
	if err := f.file.Close(); err != nil {
		return cannotSave(f.name, err)
	}
	if isUnused {
		_ = os.Remove(f.name)
	}
	return nil
}
