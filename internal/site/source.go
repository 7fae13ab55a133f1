package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"robotscope/fetch"
	"robotscope/internal/demo"
	"robotscope/internal/text"
	"robotscope/sitemap"
)

// Kind is what sort of thing a source is.
type Kind uint8

// The kinds of source.
const (
	Live Kind = iota
	Folder
	Demo
	RobotsFile
	SitemapFile
)

// Source is what the user asked to open.
type Source struct {
	Kind    Kind
	Name    string // for people; never holds a password
	Path    string // of a folder or a file; "" for standard input
	Origin  string // of a live site
	Test    string // the URL under test, if one was given
	Sitemap string // the only sitemap to read, if one was given

	user  *url.Userinfo
	piped []byte
	host  http.RoundTripper // serves a Demo
}

// MadeUp is a site that exists only in this program, such as a lesson's.
func MadeUp(name, origin string, host http.RoundTripper) Source {
	return Source{Kind: Demo, Name: name, Origin: origin, host: host}
}

// ParseSource tells what a typed source is. It reads stdin only for "-".
func ParseSource(typed string, stdin io.Reader) (Source, error) {
	name := typed
	info, err := os.Stat(name)
	if err != nil {
		name = text.ExpandHome(text.Unquote(typed))
		info, err = os.Stat(name)
	}
	switch {
	case name == "":
		return Source{}, errors.New("name a site, a folder or a file, or try: demo")
	case name == "demo":
		return MadeUp("shop.example (demo)", demo.Origin, demo.Transport()), nil
	case name == "-":
		return pipedSource("standard input", stdin)
	case err == nil && info.IsDir():
		return Source{Kind: Folder, Name: name, Path: name}, nil
	case err == nil:
		return fileSource(name, info)
	case isPathOnly(name):
		return Source{}, fileError(name, err)
	default:
		return liveSource(name)
	}
}

func isPathOnly(name string) bool {
	if strings.Contains(name, "://") {
		return false
	}
	if name[0] == '.' || name[0] == '/' || strings.Contains(name, `\`) || filepath.IsAbs(name) {
		return true
	}
	// example.com/sitemap.xml is a site's; sitemap.xml and public/robots.txt are files.
	first, _, nested := strings.Cut(name, "/")
	return hasSuffix(name, ".txt", ".xml", ".gz") && (!nested || !looksLikeHost(first))
}

func looksLikeHost(name string) bool {
	return strings.ContainsAny(name, ".:") || strings.EqualFold(name, "localhost")
}

func hasSuffix(name string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(strings.ToLower(name), suffix) {
			return true
		}
	}
	return false
}

func fileError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if prefix, _ := fetch.Split(name); prefix != "" {
		return fmt.Errorf("%s is a URL, where a file is needed", fetch.Redact(name))
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

func fileSource(name string, info fs.FileInfo) (Source, error) {
	file, err := os.Open(name)
	if err != nil {
		return Source{}, fileError(name, err)
	}
	defer func() { _ = file.Close() }()
	if !info.Mode().IsRegular() {
		return pipedSource(name, file) // such as <(git show main:robots.txt), which can be read only once
	}
	const enoughToTell = 64 << 10
	head := make([]byte, min(info.Size(), enoughToTell))
	if _, err := io.ReadFull(file, head); err != nil {
		return Source{}, fileError(name, err)
	}
	return Source{Kind: kindOfFile(name, head), Name: name, Path: name}, nil
}

func pipedSource(name string, r io.Reader) (Source, error) {
	if r == nil {
		return Source{}, errors.New("standard input cannot be a source here")
	}
	data, err := io.ReadAll(io.LimitReader(r, sitemap.MaxSize+1))
	if err != nil {
		return Source{}, fileError(name, err)
	}
	return Source{Kind: kindOfFile(name, data), Name: name, piped: data}, nil
}

func kindOfFile(name string, head []byte) Kind {
	if strings.EqualFold(filepath.Base(name), "robots.txt") {
		return RobotsFile
	}
	// An HTML page or a broken file is what its name says it was meant to be.
	if format := sitemap.Sniff(head); format != sitemap.Unknown && format != sitemap.HTML ||
		hasSuffix(name, ".xml", ".gz", ".html", ".htm") {
		return SitemapFile
	}
	return RobotsFile
}

func (s Source) open() (io.ReadCloser, error) {
	if s.Path == "" {
		return io.NopCloser(bytes.NewReader(s.piped)), nil
	}
	file, err := os.Open(s.Path)
	if err != nil {
		return nil, fileError(s.Path, err)
	}
	return file, nil
}

// withScheme gives a bare host https, or http on loopback.
func withScheme(address string) string {
	if prefix, _ := fetch.Split(address); prefix != "" {
		return address
	}
	if fetch.IsLoopback("http://" + address) {
		return "http://" + address
	}
	return "https://" + address
}

func liveSource(name string) (Source, error) {
	address := withScheme(name)
	s := Source{Kind: Live, Origin: fetch.Origin(address)}
	if s.Origin == "" {
		return Source{}, fmt.Errorf("%q is not a folder, a file or an http(s) address", fetch.Redact(address))
	}
	s.Name = strings.TrimPrefix(s.Origin, "https://")
	prefix, rest := fetch.Split(address)
	if at := strings.LastIndexByte(prefix, '@'); at >= 0 {
		_, login, _ := strings.Cut(prefix[:at], "://")
		user, password, _ := strings.Cut(login, ":")
		s.user = url.UserPassword(unescape(user), unescape(password))
	}
	rest, _, _ = strings.Cut(rest, "#")
	switch path, _, _ := strings.Cut(rest, "?"); {
	case rest == "" || rest == "/" || rest == "/robots.txt":
	case hasSuffix(path, ".xml", ".xml.gz"):
		s.Sitemap = s.Origin + rest
	default:
		s.Test = s.Origin + rest
	}
	return s, nil
}

// unescape leaves a password with a plain % in it as it was typed.
func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// Typed is the source as a person could type it again, without its password.
func (s Source) Typed() string {
	if s.Kind == Demo {
		return "demo"
	}
	return cmp.Or(s.Test, s.Sitemap, s.Name)
}
