package page

import (
	"cmp"
	"iter"
	"strings"

	"golang.org/x/net/html/atom"

	"robotscope/internal/base/platform"
	"robotscope/robots"
)

// element is a node of the head, a tag of the body, or an entry of a Link header.
type element interface {
	Attribute(name string) (value string, found bool)
}

func valueOf(e element, name string) string {
	value, _ := e.Attribute(name)
	return value
}

// readMetadata reads the elements that may stand in both the head and the body.
func (r *reader) readMetadata(name atom.Atom, e element, where place) {
	switch name {
	case atom.Meta:
		if name, ok := e.Attribute("name"); ok {
			r.addDirectives(robots.ParseMeta(name, valueOf(e, "content"), where == inBody))
			r.readDescription(name, e)
			r.readGenerator(name, e)
		}
		if strings.EqualFold(valueOf(e, "http-equiv"), "refresh") {
			r.addRefresh(valueOf(e, "content"))
		}
	case atom.Link:
		r.readLinkElement(e, where)
	case atom.Script:
		if isProgram(e) {
			r.hasScript = true
			r.addAsset(valueOf(e, "src"), Script)
		}
	default:
	}
}

// readBase takes the first <base> that has an href.
func (r *reader) readBase(e element) {
	href, ok := e.Attribute("href")
	if !ok || r.hasBase {
		return
	}
	r.hasBase = true
	if base, ok := r.resolve(href); ok {
		r.setBase(string(base))
	}
}

func (r *reader) readTitle(text string) {
	if r.Title == "" {
		r.Title = shortened(folded(text), longestText)
	}
}

// readDescription takes the first that says anything.
func (r *reader) readDescription(name string, meta element) {
	if r.Description.Value == "" && strings.EqualFold(strings.TrimSpace(name), "description") {
		r.Description.Value = shortened(folded(valueOf(meta, "content")), longestText)
	}
}

// readGenerator knows better than the URL of a file, which may be borrowed from another site.
func (r *reader) readGenerator(name string, meta element) {
	if r.depth != Directives && strings.EqualFold(name, "generator") {
		r.Platform = cmp.Or(platform.OfGenerator(valueOf(meta, "content")), r.Platform)
	}
}

func (r *reader) readLinkElement(e element, where place) {
	href, ok := e.Attribute("href")
	if !ok {
		return
	}
	r.addRelation(href, e, where)
	rel := valueOf(e, "rel")
	if hasWord(rel, "stylesheet") {
		r.addAsset(href, Style)
	} else if kind, ok := followedKind(rel, e); ok && strings.TrimSpace(href) != "" {
		r.addLink(href, Link{Kind: kind, NoFollow: isNoFollow(rel)})
	}
}

// followedKind tells whether crawlers follow a <link>. Canonicals and hreflang links are in Facts instead.
func followedKind(rel string, e element) (LinkKind, bool) {
	switch {
	case hasWord(rel, "next"), hasWord(rel, "prev"), hasWord(rel, "previous"):
		return Sequence, true
	case hasWord(rel, "amphtml"):
		return Variant, true
	case !hasWord(rel, "alternate"):
		return 0, false
	}
	switch strings.ToLower(strings.TrimSpace(valueOf(e, "type"))) {
	case "application/rss+xml", "application/atom+xml":
		return Feed, true
	default:
		return Variant, valueOf(e, "media") != ""
	}
}

func isNoFollow(rel string) bool {
	return hasWord(rel, "nofollow") || hasWord(rel, "ugc") || hasWord(rel, "sponsored")
}

// sourcesOf yields the URLs of a srcset, such as "a.png 1x, b,c.png 2x". A URL may hold commas, but not end in one.
func sourcesOf(srcset string) iter.Seq[string] {
	const space = " \t\n\f\r"
	return func(yield func(string) bool) {
		for srcset != "" {
			srcset = strings.TrimLeft(srcset, space+",")
			end := strings.IndexAny(srcset, space)
			if end < 0 {
				end = len(srcset)
			}
			url := srcset[:end]
			if url == "" || !yield(strings.TrimRight(url, ",")) {
				return
			}
			srcset = srcset[end:]
			if !strings.HasSuffix(url, ",") {
				_, srcset, _ = strings.Cut(srcset, ",")
			}
		}
	}
}
