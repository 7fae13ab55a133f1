package page

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"

	"robotscope/internal/base/markup"
	"robotscope/internal/base/urltext"
)

// body reads what follows the head, in one pass and with no tree.
type body struct {
	*reader
	limit  int
	text   numberedText
	spaced []byte // the start of the same text, with its spaces
	anchor anchor
	h1     heading

	hasBodyTag  bool
	hasFrameset bool
}

// anchor is the <a> that is open, if any.
type anchor struct {
	isOpen bool
	index  int // among the links
	text   []byte
	alt    string // borrowed
}

// readBody starts with the token that the scanner stands at.
func readBody(r *reader, s *markup.Scanner, d document) {
	b := body{reader: r, limit: d.limit, spaced: r.scratch.spaced[:0]}
	b.text.letters, b.text.url = r.scratch.text[:0], urltext.Rest(r.url)
	for more := true; more; more = s.Scan() {
		wasInHeading := b.h1.isOpen
		b.readToken(&s.Token)
		if wasInHeading && r.H1.Value != "" && !r.mustRead(d, s.Offset) {
			break
		}
	}
	b.closeAnchor()
	b.closeHeading()
	if r.wantsText() {
		r.Hash, r.Words = b.text.hash(), b.text.words
		r.Template = templateOf(r.Title, b.spaced, r.Words, r.url)
		r.Gist = b.text.gist(r.Hash)
	}
	r.scratch.text, r.scratch.spaced = b.text.letters, b.spaced
}

// mustRead reports whether the rest of a document may add to what is wanted of it.
func (r *reader) mustRead(d document, from int) bool {
	return r.wantsText() || d.limit < len(d.text) || mayHoldMetadata(d.text[from:], r.H1.Value == "")
}

// mayHoldMetadata reports whether some markup may have an element that belongs in the head, or else an <h1>.
func mayHoldMetadata(html []byte, orH1 bool) bool {
	for {
		at := bytes.IndexByte(html, '<')
		if at < 0 || len(html) < at+len("<meta") {
			return false
		}
		html = html[at+1:]
		if orH1 && html[0]|0x20 == 'h' && html[1] == '1' {
			return true
		}
		switch string([]byte{html[0] | 0x20, html[1] | 0x20, html[2] | 0x20, html[3] | 0x20}) {
		case "meta", "link", "base", "titl":
			return true
		}
	}
}

func (b *body) readToken(t *markup.Token) {
	if t.Kind == markup.Text {
		if !t.Hidden && !b.hasFrameset {
			b.addText(t.Text())
		}
		return
	}
	if partsWords(t.Name) {
		if b.text.inWord && b.text.words <= longestErrorPage {
			b.spaced = append(b.spaced, ' ')
		}
		b.text.endWord()
		b.addAnchorText([]byte{' '})
		b.readHeadingTag(t)
	}
	// An <a> that is left open goes on into the next paragraph, but not into the next cell.
	if t.Name == atom.A || t.Name == atom.Td || t.Name == atom.Th {
		b.closeAnchor()
	}
	if t.Kind == markup.StartTag {
		b.late = endsPast(t, b.limit)
		b.readStartTag(t)
	}
}

func (b *body) readStartTag(t *markup.Token) {
	switch {
	case t.Foreign && t.Name != atom.A:
	case t.Name == atom.Noscript, t.Name == atom.Noframes:
		readFallback(b.reader, t.Content, b.limit-t.Offset-len(t.Source))
	case t.Name == atom.Frameset:
		b.hasFrameset = b.hasFrameset || !b.hasBodyTag && b.text.words == 0
	case t.Name == atom.Frame && b.hasFrameset, t.Name == atom.Iframe && !b.hasFrameset:
		if source := t.Value("src"); strings.TrimSpace(source) != "" {
			b.addLink(source, Link{Kind: Frame})
		}
	case !b.hasFrameset:
		b.readElement(t)
	}
}

func (b *body) readElement(t *markup.Token) {
	switch t.Name {
	case atom.A:
		b.openAnchor(t)
	case atom.Area:
		if href, ok := t.Attribute("href"); ok {
			b.addLink(href, Link{Kind: Area, Text: linkText(t.Value("alt")), NoFollow: isNoFollow(t.Value("rel"))})
		}
	case atom.Img, atom.Image:
		b.readImage(t)
	case atom.Source:
		b.readSourceSet(t)
	case atom.Meta, atom.Link, atom.Script:
		b.readMetadata(t.Name, t, inBody)
	case atom.Base:
		b.readBase(t)
	case atom.Title:
		b.readTitle(string(markup.Unescape(t.Content)))
	case atom.Textarea:
		b.addText(markup.Unescape(t.Content))
	case atom.Xmp, atom.Plaintext:
		b.addText(t.Content)
	case atom.Body:
		b.hasBodyTag = true
	default:
	}
}

// readFallback reads what is meant for visitors without scripts or frames.
// Crawlers follow its links. Nothing else in it counts.
func readFallback(r *reader, content []byte, limit int) {
	if !r.depth.hasLinks() && limit >= len(content) {
		return
	}
	s := markup.NewScanner(content)
	inner := body{reader: r, limit: limit}
	for s.Scan() {
		switch {
		case s.Kind == markup.Text:
			inner.addAnchorText(s.Text())
		case s.Name == atom.A:
			inner.readToken(&s.Token)
		}
	}
	inner.closeAnchor()
}

func (b *body) readImage(t *markup.Token) {
	if b.anchor.isOpen && strings.TrimSpace(b.anchor.alt) == "" {
		b.anchor.alt, _ = t.Borrow("alt")
	}
	if b.h1.isOpen && b.h1.alt == "" {
		b.h1.alt = linkText(t.Value("alt"))
	}
	if b.depth.hasAssets() {
		source, _ := t.Borrow("src")
		b.addAsset(source, Image)
		b.readSourceSet(t)
	}
}

func (b *body) readSourceSet(t *markup.Token) {
	if !b.depth.hasAssets() {
		return
	}
	sources, _ := t.Borrow("srcset")
	for source := range sourcesOf(sources) {
		b.addAsset(source, Image)
	}
}

func (b *body) addText(text []byte) {
	if b.text.words <= longestErrorPage {
		b.spaced = append(b.spaced, text...)
	}
	b.text.add(text)
	b.addAnchorText(text)
	b.addHeadingText(text)
}

func (b *body) addAnchorText(text []byte) {
	if b.anchor.isOpen {
		b.anchor.text = appendFolded(b.anchor.text, text, MaxLinkText+1)
	}
}

func (b *body) openAnchor(t *markup.Token) {
	if !b.wantsLinks() {
		return
	}
	href, ok := t.Borrow("href")
	if !ok && t.Foreign {
		href, ok = t.Borrow("xlink:href")
	}
	rel, _ := t.Borrow("rel")
	if ok && b.addLink(href, Link{Kind: kindOfAnchor(t), NoFollow: isNoFollow(rel)}) && b.depth != Targets {
		b.anchor = anchor{isOpen: true, index: len(b.scratch.links) - 1, text: b.anchor.text[:0]}
	}
}

func (b *body) closeAnchor() {
	if !b.anchor.isOpen {
		return
	}
	text := strings.TrimSpace(shortened(b.scratch.keep(b.anchor.text), MaxLinkText))
	if text == "" {
		text = strings.Clone(linkText(b.anchor.alt))
	}
	b.scratch.links[b.anchor.index].Text = text
	b.anchor.isOpen = false
}

func linkText(text string) string { return strings.TrimSpace(shortened(folded(text), MaxLinkText)) }
