package sitemap

import (
	"bytes"
	"unicode/utf8"
)

// The limits of the extensions.
const (
	maxImages           = 1000 // for one page
	maxNews             = 1000 // in one file
	maxVideoTags        = 32
	maxVideoSeconds     = 28_800
	maxVideoDescription = 2048
	maxVideoUploader    = 255
)

// These bound the memory that one entry takes. Extras past them are still counted.
const (
	maxExtras    = 10_000
	maxEntrySize = 8 << 20
)

// extraState is the image, video or news item being read.
type extraState struct {
	url, title []byte
	fields     uint32 // a bit for each role that had a value
	tags       int
	keptBefore int
}

func (e *extraState) has(field role) bool { return e.fields&(1<<(field-firstExtraValue)) != 0 }

func (b *entryBuilder) endExtraValue(field role, value []byte) {
	if len(value) == 0 {
		return
	}
	e := &b.extra
	first := !e.has(field)
	e.fields |= 1 << (field - firstExtraValue)
	switch {
	case !first:
	case field == titleValue:
		e.title = b.keep(value)
	case field == imageLocValue, field == contentLocValue, field == playerLocValue && e.url == nil:
		e.url = b.keep(value)
	}
	if field == tagValue {
		e.tags++
	}
	b.checkField(field, value)
}

func (b *entryBuilder) checkField(field role, value []byte) {
	require := func(ok bool, flaw string) {
		if !ok {
			b.log.report(InvalidExtension, flaw, value)
		}
	}
	switch field {
	case imageLocValue, thumbnailValue, contentLocValue, playerLocValue:
		require(shapeOf(value) == absolute, "an image or video URL is not a full http or https URL")
	case descriptionValue:
		require(utf8.RuneCount(value) <= maxVideoDescription, "a video's description is longer than 2,048 characters")
	case uploaderValue:
		require(utf8.RuneCount(value) <= maxVideoUploader, "a video's uploader is longer than 255 characters")
	case durationValue:
		require(isNumberIn(value, 1, maxVideoSeconds), "a video's duration is not from 1 to 28,800 seconds")
	case ratingValue:
		require(isNumberIn(value, 0, 5), "a video's rating is not from 0.0 to 5.0")
	case yesNoValue:
		require(bytes.EqualFold(value, []byte("yes")) || bytes.EqualFold(value, []byte("no")),
			"a video's family_friendly, live or requires_subscription is not yes or no")
	case dateValue:
		_, ok := ParseDate(value)
		require(ok, "a video or news date is not a W3C date")
	case languageValue:
		require(isNewsLanguage(value), "a news language is not an ISO 639 code, zh-cn or zh-tw")
	default:
	}
}

func isNewsLanguage(code []byte) bool {
	if bytes.EqualFold(code, []byte("zh-cn")) || bytes.EqualFold(code, []byte("zh-tw")) {
		return true
	}
	notALetter := func(c rune) bool { return c > 'z' || !isLetter(byte(c)) }
	return (len(code) == 2 || len(code) == 3) && !bytes.ContainsFunc(code, notALetter)
}

func (b *entryBuilder) checkRelationship() {
	if value := b.attributes.get("relationship"); string(value) != "allow" && string(value) != "deny" {
		b.log.report(InvalidExtension, `a video's restriction or platform lacks relationship="allow" or "deny"`, b.entry.Loc)
	}
}

func (b *entryBuilder) require(ok bool, flaw string) {
	if !ok {
		b.log.report(InvalidExtension, flaw, b.entry.Loc)
	}
}

func (b *entryBuilder) endImage() {
	b.require(b.extra.has(imageLocValue), "an image has no loc")
	b.addExtra(Image)
}

func (b *entryBuilder) endVideo() {
	e := &b.extra
	b.require(e.has(thumbnailValue), "a video has no thumbnail_loc")
	b.require(e.has(titleValue), "a video has no title")
	b.require(e.has(descriptionValue), "a video has no description")
	b.require(e.url != nil, "a video has neither content_loc nor player_loc")
	b.require(e.tags <= maxVideoTags, "a video has more than 32 tags")
	b.addExtra(Video)
}

func (b *entryBuilder) endNews() {
	e := &b.extra
	b.require(e.has(nameValue), "a news item has no publication name")
	b.require(e.has(languageValue), "a news item has no publication language")
	b.require(e.has(dateValue), "a news item has no publication_date")
	b.require(e.has(titleValue), "a news item has no title")
	b.addExtra(News)
}

// addAttributeExtra adds an Extra that a single tag describes.
func (b *entryBuilder) addAttributeExtra(kind ExtraKind, url, label []byte) {
	b.extra = extraState{keptBefore: b.kept}
	b.extra.url, b.extra.title = b.keepCopy(url), b.keepCopy(label)
	b.addExtra(kind)
}

func (b *entryBuilder) addExtra(kind ExtraKind) {
	b.counts[kind]++
	if len(b.entry.Extras) == maxExtras || b.kept > maxEntrySize {
		const flaw = "an entry's extras are past the limit of 10,000 or 8 MiB, and the rest are only counted"
		b.log.report(InvalidExtension, flaw, b.entry.Loc)
		b.kept = b.extra.keptBefore
		return
	}
	b.entry.Extras = append(b.entry.Extras, Extra{Kind: kind, URL: b.extra.url, Label: b.extra.title})
}

// checkExtras counts the extras of a finished entry, and checks them against its page.
func (b *entryBuilder) checkExtras() {
	b.result.Images += b.counts[Image]
	b.result.Videos += b.counts[Video]
	b.result.News += b.counts[News]
	b.result.Alternates += b.counts[Alternate]
	b.require(b.counts[Image] <= maxImages, "a page has more than 1,000 images")
	b.require(b.counts[News] <= 1, "a page has more than one news item")
	if !b.isPage {
		return
	}
	for i := range b.entry.Extras {
		if extra := &b.entry.Extras[i]; extra.Kind == Video {
			b.require(!bytes.Equal(extra.URL, b.entry.Loc), "a video's URL is that of its page")
		}
	}
	if b.counts[Alternate] > 0 && !b.linksToItself() {
		b.log.report(InvalidHreflang, "a page's hreflang links do not include the page itself", b.entry.Loc)
	}
}
