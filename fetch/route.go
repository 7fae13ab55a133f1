package fetch

import (
	"fmt"
	neturl "net/url"
	"strings"
)

// mapping says where the URLs of one origin are really read from.
type mapping struct {
	base string // escaped, with no final slash
	to   string // an origin, or "" for the folder
}

// Map has the URLs of an origin requested from the origin to, or from the
// folder if to is "". from may carry a base path: a folder holds only what lies
// under it, while a server is asked for every path unchanged. Responses show
// URLs as listed. Map is safe to call while requests run.
func (c *Client) Map(from, to string) {
	_, rest := Split(from)
	base, _ := wireForm(rest)
	c.mappings.Store(Origin(from), mapping{base: strings.TrimRight(base, "/"), to: Origin(to)})
}

// route is where one listed URL is really requested.
type route struct {
	listed string
	origin string // "" for the folder
	base   string // cut from the path for the folder
	url    *neturl.URL
}

func (c *Client) route(listed string) (route, error) {
	prefix, rest := Split(listed)
	r := route{listed: listed, origin: Origin(prefix)}
	if r.origin == "" && !strings.HasPrefix(listed, "/") {
		return r, explain(ErrOutOfReach, "%q is not an http(s) URL", listed)
	}
	path, query := wireForm(rest)
	if found, ok := c.mappings.Load(r.origin); ok && r.origin != "" {
		m := found.(mapping)
		if r.origin = m.to; m.to == "" {
			r.base = m.base
			if path, ok = strings.CutPrefix(path, m.base); !ok || path != "" && path[0] != '/' {
				return r, explain(ErrOutOfReach, "%s is outside %s/, which is all that the folder holds", listed, m.base)
			}
		}
	}
	if r.origin == "" && c.config.Folder == nil {
		return r, explain(ErrOutOfReach, "%s names no host, and there is no folder to read it from", listed)
	}
	decoded, _ := neturl.PathUnescape(path) // wireForm leaves no bad escape
	r.url = &neturl.URL{Path: decoded, RawPath: path, RawQuery: strings.TrimPrefix(query, "?"), ForceQuery: query == "?"}
	r.url.Scheme, r.url.Host, _ = strings.Cut(r.origin, "://")
	return r, nil
}

// follow turns a Location header into a URL as the site would list it.
func (r route) follow(location string) (string, error) {
	if strings.HasPrefix(location, "/") && !strings.HasPrefix(location, "//") {
		location = r.base + location
	}
	to, ok := Resolve(r.listed, location)
	if !ok {
		to = Redact(location)
		return to, explain(ErrOutOfReach, "it redirects to %q, which is not an http(s) URL", to)
	}
	// A server that stands in for another origin names itself in its redirects.
	if r.origin != "" && Origin(to) == r.origin && Origin(r.listed) != r.origin {
		prefix, _ := Split(r.listed)
		_, rest := Split(to)
		to = prefix + rest
	}
	return to, nil
}

// wireForm gives the path and "?query" that are sent for what follows a URL's origin.
func wireForm(rest string) (path, query string) {
	rest, _, _ = strings.Cut(rest, "#")
	path, query = cutQuery(rest)
	if !strings.HasPrefix(path, "/") {
		path = "/" + strings.TrimPrefix(path, `\`)
	}
	// Left raw, any of these makes net/url encode the whole path afresh, and lose a %2F.
	return escape(path, "\"<>\\^`{|}"), escape(query, "")
}

// escape encodes controls, spaces, non-ASCII bytes, a stray % and the bytes in also.
func escape(s, also string) string {
	var escaped []byte
	done := 0
	for i := range len(s) {
		c := s[i]
		stray := c == '%' && (i+2 >= len(s) || !isHex(s[i+1]) || !isHex(s[i+2]))
		if c <= ' ' || c > '~' || stray || strings.IndexByte(also, c) >= 0 {
			escaped, done = fmt.Appendf(append(escaped, s[done:i]...), "%%%02X", c), i+1
		}
	}
	return string(escaped) + s[done:]
}
