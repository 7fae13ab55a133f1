package page

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"

	"robotscope/internal/base/markup"
)

// startsItself finds an attribute whose script runs without a visitor's help.
var startsItself = pattern(`\son(load|error|pageshow|focus|toggle|animation\w+)\s*=|javascript:|srcdoc`)

// MayRunScripts reports whether a browser could find anything to run in a page.
func MayRunScripts(html []byte) bool {
	s := markup.NewScanner(html)
	for s.Scan() {
		if s.Kind != markup.StartTag {
			continue
		}
		isActive := slices.Contains([]atom.Atom{atom.Template, atom.Script}, s.Name) && isProgram(&s.Token)
		if isActive || startsItself().Match(s.Source) {
			return true
		}
	}
	return bytes.IndexByte(html, 0) >= 0 // UTF-16, which the scanner cannot read
}

// OwnWords counts the words of a page outside its menus and its requests to wait. It stops at 100, and
// gives as much for a picture, a video or a form.
func OwnWords(html []byte) int {
	const enough = 100
	s := markup.NewScanner(html)
	var r shellReader
	for s.Scan() {
		if r.isContent(&s.Token) || r.ownWords >= enough {
			return enough
		}
	}
	return r.ownWords
}
