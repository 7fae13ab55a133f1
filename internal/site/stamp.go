package site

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
	start, rest := len(dst), lastmod
	var all byte
	for ; len(rest) >= 2; rest = rest[2:] {
		high, low := stampCodes[rest[0]], stampCodes[rest[1]]
		dst, all = append(dst, high<<4|low), all|high|low
	}
	if len(rest) == 1 {
		dst, all = append(dst, stampCodes[rest[0]]<<4), all|stampCodes[rest[0]]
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
	end := len(dst) + int(size)
	for i := range len(stored) {
		dst = append(dst, stampSymbols[stored[i]>>4], stampSymbols[stored[i]&15])
	}
	return dst[:end]
}
