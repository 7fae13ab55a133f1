package robots

import (
	"cmp"
	"slices"
	"strings"
)

// tokenOfHeader finds the crawler's name in a User-Agent header: a known token,
// else the product that is "compatible", else the first that no browser sends.
func tokenOfHeader(header string) string {
	if key, value, ok := strings.Cut(header, ":"); ok && sameLetters(key, UserAgent.Key()) {
		header = value
	}
	var known, compatible, unusual, first string
	previous := ""
	for part := range strings.FieldsFuncSeq(header, func(r rune) bool { return strings.ContainsRune(";(),", r) }) {
		products := productsIn(part)
		if whole := wholeName(part); strings.Contains(whole, " ") {
			if agent, ok := lookUp(whole); ok {
				return agent.Token
			}
		}
		for _, product := range products {
			// Googlebot-Image is more specific than the Googlebot that it may mention.
			if agent, ok := lookUp(product); ok && len(agent.Token) > len(known) {
				known = agent.Token
			}
			first = cmp.Or(first, product)
			if sameLetters(previous, "compatible") && !isBrowserWord(product) {
				compatible = cmp.Or(compatible, product)
			}
			lower := strings.ToLower(product)
			if !isBrowserWord(product) && (strings.Contains(part, product+"/") || strings.Contains(lower, "bot") || strings.Contains(lower, "spider") || product == first) {
				unusual = cmp.Or(unusual, product)
			}
			previous = product
		}
	}
	return cmp.Or(known, compatible, unusual, first, header)
}

// productsIn lists the words of a header's part without their versions, and
// without the addresses that crawlers give for contact.
func productsIn(part string) (products []string) {
	for word := range strings.FieldsSeq(part) {
		if name, _, _ := strings.Cut(word, "/"); name != "" && Token(name, RFC9309) == name && !strings.Contains(word, "@") {
			products = append(products, name)
		}
	}
	return products
}

func isBrowserWord(word string) bool {
	return slices.ContainsFunc([]string{
		"Mozilla", "AppleWebKit", "KHTML", "Gecko", "Chrome", "HeadlessChrome", "Safari", "Version", "Mobile",
		"Firefox", "Edg", "Build", "MSIE", "Trident", "like", "compatible",
	}, func(common string) bool { return sameLetters(word, common) })
}
