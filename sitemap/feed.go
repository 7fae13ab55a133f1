package sitemap

import (
	"bytes"
	"net/url"
	"time"
)

// atomLink takes the first link to the entry's own page.
func (b *entryBuilder) atomLink() {
	rel, href := b.attributes.get("rel"), b.attributes.get("href")
	if !b.hasLoc && len(href) > 0 && (len(rel) == 0 || string(rel) == "alternate") {
		b.setLoc(b.keepCopy(b.bases.resolve(href)))
	}
}

func (b *entryBuilder) mediaContent() {
	for _, kind := range [...]ExtraKind{Image, Video} {
		name := kind.String()
		if string(b.attributes.get("medium")) == name || bytes.HasPrefix(b.attributes.get("type"), []byte(name)) {
			b.addAttributeExtra(kind, b.bases.resolve(b.attributes.get("url")), nil)
			return
		}
	}
}

func (b *entryBuilder) endFeedValue(role role, value []byte) {
	switch {
	case role == guidValue && b.guid == nil:
		b.guid = b.keep(value)
	case role == publishedValue && b.published == nil:
		b.published = b.keep(value)
	case role == pubDateValue && len(b.entry.LastMod) == 0:
		if date, ok := parseMailDate(value); ok {
			b.values = date.AppendFormat(b.values[:b.kept], time.RFC3339)
			value = b.values[b.kept:]
		} else if _, ok := ParseDate(value); !ok {
			b.entry.LastMod = b.keep(value)
			b.log.report(InvalidLastMod, "a pubDate is not an RFC 822 date", value)
			return
		}
		b.setLastMod(value)
	}
}

// fillFeedEntry falls back on a permanent link and on the date of publication.
func (b *entryBuilder) fillFeedEntry() {
	if !b.hasLoc && shapeOf(b.guid) == absolute {
		b.setLoc(b.guid)
	}
	if len(b.published) > 0 {
		b.setLastMod(b.published)
	}
}

// xmlBases holds the xml:base of each open element of a feed, resolved against those around it.
type xmlBases struct {
	file string // the URL of the feed
	open []xmlBase
}

type xmlBase struct {
	depth int // the number of elements around its own
	url   *url.URL
}

func (b *xmlBases) enter(depth int, written []byte) {
	if len(written) == 0 {
		return
	}
	base, err := url.Parse(b.file)
	if len(b.open) > 0 {
		base, err = b.open[len(b.open)-1].url, nil
	}
	if err == nil {
		base, err = base.Parse(string(written))
	}
	// The limit keeps a long base from being copied into every entry.
	if err == nil && len(base.String()) < maxProtocolLoc {
		base.User = nil
		b.open = append(b.open, xmlBase{depth: depth, url: base})
	}
}

func (b *xmlBases) leave(depth int) {
	if last := len(b.open) - 1; last >= 0 && b.open[last].depth == depth {
		b.open = b.open[:last]
	}
}

// resolve applies the xml:base in force, if any, to a link that is not a full URL.
func (b *xmlBases) resolve(link []byte) []byte {
	if len(b.open) == 0 || len(link) == 0 || shapeOf(link) == absolute {
		return link
	}
	full, err := b.open[len(b.open)-1].url.Parse(string(link))
	if err != nil {
		return link
	}
	return []byte(full.String())
}

func (r *xmlReader) feedRole(parent role, prefix, local []byte) role {
	inEntry := parent != rssRoot && parent != atomRoot
	native := r.isNative(prefix)
	switch name := string(local); {
	case inEntry && r.lookup(prefix) == mediaSpace:
		return mediaRoles[string(local)]
	case parent == rssEntry && name == "date": // Dublin Core
		return publishedValue
	case !native:
		return ignored
	case parent == rssRoot && name == "channel": // holds the items in RSS 2.0, and precedes them in 1.0
		return rssRoot
	case parent == rssRoot && name == "item":
		return rssEntry
	case parent == atomRoot && name == "entry":
		return atomEntry
	case parent == rssEntry && name == "link":
		return locValue
	case parent == rssEntry && name == "pubDate":
		return pubDateValue
	case parent == rssEntry && name == "guid" && string(r.attributes.get("isPermaLink")) != "false":
		return guidValue
	case parent == atomEntry:
		return atomFieldRoles[string(local)]
	}
	return ignored
}

var atomFieldRoles = map[string]role{
	"link":      atomLink,
	"updated":   lastModValue,
	"modified":  lastModValue,
	"published": publishedValue,
	"issued":    publishedValue,
}

var mediaRoles = map[string]role{
	"group":   mediaGroup,
	"content": mediaContent,
}
