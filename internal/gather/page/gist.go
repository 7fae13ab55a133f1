package page

import (
	"bytes"
	"path"
	"strings"

	"robotscope/internal/base/urltext"
)

// longestErrorPage is in words.
const longestErrorPage = 600

// numberedText is a text that knows where its words with a digit are, such as times, counters and tokens.
type numberedText struct {
	visibleText
	url     string   // a number that it has too says which page this is, and does not count as one
	numbers [][2]int // where each starts and ends in letters
}

func (t *numberedText) add(text []byte) {
	at := len(t.letters)
	if !t.visibleText.add(text) {
		return
	}
	for len(text) > 0 {
		length, hasDigit := 0, false
		for ; length < len(text) && isInNumber(text[length]); length++ {
			hasDigit = hasDigit || isDigit(text[length])
		}
		if hasDigit && !strings.Contains(t.url, string(bytes.Trim(text[:length], ".:"))) {
			t.numbers = append(t.numbers, [2]int{at, at + length})
		}
		length = max(length, 1)
		if text[0] > ' ' {
			at += length
		}
		text = text[length:]
	}
}

// gist hashes the text without its numbers. There is none if they are much of the text.
func (t *numberedText) gist(hash uint64) uint64 {
	const fewNumbers, largeShare = 12, 4
	switch {
	case len(t.numbers) == 0:
		return hash
	case len(t.numbers) > fewNumbers && largeShare*len(t.numbers) > t.words:
		return 0
	default:
		return t.hashWithoutNumbers()
	}
}

// hashWithoutNumbers cuts them out in place, and so spoils the text.
func (t *numberedText) hashWithoutNumbers() uint64 {
	kept, from := t.letters[:0], 0
	for _, number := range t.numbers {
		kept, from = append(kept, t.letters[from:number[0]]...), number[1]
	}
	t.letters = append(kept, t.letters[from:]...)
	return t.hash()
}

// templateOf hashes a short page's title and text without numbers, and without the URL that the page was asked by.
func templateOf(title string, text []byte, words int, url string) uint64 {
	if words == 0 || words > longestErrorPage {
		return 0
	}
	all := strings.ToLower(title + " " + string(text))
	written := strings.ToLower(urltext.Rest(url))
	plain := strings.ToLower(urltext.Unescape(written))
	bare, _ := urltext.CutQuery(plain)
	name := path.Base(bare)
	spaced := strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimSuffix(name, path.Ext(name)))
	isEchoed := false
	for _, echo := range []string{written, plain, bare, strings.Trim(bare, "/"), name, spaced} {
		// A short name is part of many words, so it counts only if nothing else was repeated.
		const shortestName = 4
		if len(echo) > 1 && (!isEchoed || len(echo) >= shortestName) && strings.Contains(all, echo) {
			all, isEchoed = strings.ReplaceAll(all, echo, " "), true
		}
	}
	var template numberedText
	template.add([]byte(strings.ReplaceAll(all, "/", "")))
	return template.hashWithoutNumbers()
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// isInNumber is true for what times, dates and tokens are made of.
func isInNumber(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == ':' || c == '-' || c == '_' || c == '.'
}
