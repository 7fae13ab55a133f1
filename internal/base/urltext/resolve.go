package urltext

import (
	"bytes"
	"cmp"
	"strings"
)

// Resolve reads a link on the page at base as a browser does. It drops the
// fragment and any userinfo, and neither adds nor changes an escape. If base
// has no origin, neither has the result of a relative link. It reports false
// for a link that is not http or https, or whose host is invalid.
func Resolve(base, ref string) (string, bool) {
	b := NewBase(base)
	var room [256]byte
	url, ok := b.Append(room[:0], ref)
	if string(url) == ref {
		return ref, ok // which saves a copy
	}
	return string(url), ok
}

// Base is the URL of a page, read once for all of its links.
type Base struct {
	scheme  string // "" if it has no origin
	prefix  string // scheme://authority, without userinfo
	invalid bool   // it has a scheme, and is not a web URL
	path    string // without its first slash
	folder  string // the path up to its last slash
	query   string
}

// NewBase reads the URL that links are relative to.
func NewBase(url string) Base {
	prefix, rest := Split(url)
	b := Base{prefix: Redact(prefix)}
	b.scheme, _ = CutScheme(url)
	b.invalid = b.scheme != "" && Origin(prefix) == ""
	rest, _, _ = strings.Cut(Rest(rest), "#")
	b.path, b.query = CutQuery(strings.TrimPrefix(rest, "/"))
	b.folder = b.path[:strings.LastIndexByte(b.path, '/')+1]
	return b
}

// Append adds to a buffer what [Resolve] gives with this base.
func (b *Base) Append(buffer []byte, ref string) ([]byte, bool) {
	if needsCleaning(ref) {
		ref = cleanLink(ref)
	}
	scheme, rest := CutScheme(ref)
	path, query := CutQuery(rest)
	folder := b.folder
	switch {
	case scheme != "" && !isWeb(scheme):
		return buffer, false
	case strings.HasPrefix(path, "//"), scheme != "" && !strings.EqualFold(scheme, b.scheme):
		return b.appendAbsolute(buffer, cmp.Or(scheme, b.scheme, "https"), path, query)
	case b.invalid:
		return buffer, false
	case path == "":
		folder, query = b.path, cmp.Or(query, b.query)
	case path[0] == '/':
		folder, path = "", path[1:]
	}
	buffer = append(buffer, b.prefix...)
	return append(appendPath(buffer, folder, path), query...), true
}

// appendAbsolute adds the URL whose host, after any slashes, starts hostAndPath.
func (b *Base) appendAbsolute(buffer []byte, scheme, hostAndPath, query string) ([]byte, bool) {
	host, path, _ := strings.Cut(strings.TrimLeft(hostAndPath, "/"), "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	url := append(append(append(buffer, strings.ToLower(scheme)...), "://"...), host...)
	prefix := url[len(buffer):]
	if isOwn := string(prefix) == b.prefix && !b.invalid; !isOwn && Origin(string(prefix)) == "" {
		return buffer, false
	}
	return append(appendPath(url, "", path), query...), true
}

func needsCleaning(ref string) bool {
	for i := range len(ref) {
		if c := ref[i]; c <= ' ' || c == '#' || c == '\\' {
			return true
		}
	}
	return false
}

// cleanLink drops the fragment and what a browser ignores, and turns the backslashes of the path into slashes.
func cleanLink(ref string) string {
	ref = strings.TrimFunc(ref, func(r rune) bool { return r <= ' ' })
	ref, _, _ = strings.Cut(ref, "#")
	for _, ignored := range [...]string{"\t", "\n", "\r"} {
		ref = strings.ReplaceAll(ref, ignored, "")
	}
	return WithSlashes(ref)
}

// appendPath adds a slash, a folder and a path below that, and applies their "." and ".." segments.
func appendPath(buffer []byte, folder, path string) []byte {
	root := len(buffer)
	buffer = append(append(append(buffer, '/'), folder...), path...)
	for i := root + 1; i < len(buffer); i++ {
		if buffer[i-1] == '/' && (buffer[i] == '.' || bytes.HasPrefix(buffer[i:], []byte("%2"))) {
			return append(buffer[:root], withoutDots(string(buffer[root:]))...)
		}
	}
	return buffer
}

// withoutDots applies the "." and ".." segments of a path that starts with a slash.
func withoutDots(path string) string {
	segments := strings.Split(path[1:], "/")
	kept := segments[:0]
	for i, segment := range segments {
		switch strings.ToLower(segment) {
		case "..", ".%2e", "%2e.", "%2e%2e":
			kept = kept[:max(len(kept)-1, 0)]
		case ".", "%2e":
		default:
			kept = append(kept, segment)
			continue
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}
