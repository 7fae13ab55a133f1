package site

import "slices"

// A W3C date is written in sixteen symbols, so two fit in a byte, and the date
// still reads back exactly as it was listed.
const stampSymbols = "0123456789-:.+TZ"

// stampSize is the length of a stored lastmod, in symbols.
type stampSize uint8

// unpacked marks a lastmod with other symbols, which is stored as it is.
const unpacked stampSize = 1 << 7

func (s stampSize) bytes() int {
	if s&unpacked != 0 {
		return int(s &^ unpacked)
	}
	return int(s+1) / 2
}

const notASymbol = 0x10

var stampCodes = func() (codes [256]byte) {
	for c := range codes {
		codes[c] = notASymbol
	}
	for code := range len(stampSymbols) {
		codes[stampSymbols[code]] = byte(code)
	}
	return codes
}()

func appendStamp(dst, lastmod []byte) ([]byte, stampSize) {
	lastmod = lastmod[:min(len(lastmod), int(unpacked)-1)]
	start, size := len(dst), stampSize(len(lastmod)).bytes()
	dst = slices.Grow(dst, size)[:start+size]
	packed, rest := dst[start:], lastmod
	var all byte
	for ; len(rest) >= 2 && len(packed) > 0; packed, rest = packed[1:], rest[2:] {
		high, low := stampCodes[rest[0]], stampCodes[rest[1]]
		packed[0], all = high<<4|low, all|high|low
	}
	if len(rest) == 1 {
		packed[0], all = stampCodes[rest[0]]<<4, all|stampCodes[rest[0]]
	}
	if all&notASymbol != 0 {
		return append(dst[:start], lastmod...), stampSize(len(lastmod)) | unpacked
	}
	return dst, stampSize(len(lastmod))
}

func appendUnpacked(dst []byte, stored string, size stampSize) []byte {
	stored = stored[:size.bytes()]
	if size&unpacked != 0 {
		return append(dst, stored...)
	}
	start, end := len(dst), len(dst)+int(size)
	dst = slices.Grow(dst, 2*len(stored))
	for symbols := dst[start : start+2*len(stored)]; len(symbols) >= 2 && stored != ""; symbols, stored = symbols[2:], stored[1:] {
		symbols[0], symbols[1] = stampSymbols[stored[0]>>4], stampSymbols[stored[0]&15]
	}
	return dst[:end]
}
