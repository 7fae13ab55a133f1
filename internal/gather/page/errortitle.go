package page

import (
	"slices"
	"strings"
)

// errorTitles are what sites call their page for missing URLs, in lower case.
var errorTitles = []string{
	"nothing found", "no such page", "seite nicht gefunden", "page introuvable",
	"page non trouvée", "página no encontrada", "página não encontrada",
	"pagina non trovata", "pagina niet gevonden", "nie znaleziono strony", "sayfa bulunamadı", "страница не найдена",
	"页面未找到", "页面不存在", "找不到页面", "未找到页面", "找不到網頁", "ページが見つかりません", "ページが見つかりませんでした",
	"페이지를 찾을 수 없습니다",
}

var (
	missingInEnglish = pattern(`^((the|this|that) )?(requested )?` +
		`(page|file|product|item|article|post|content|document|resource|url) (you .{0,25} )?` +
		`((was )?not found|(does not|doesn.t|no longer) exists?|(could not|couldn.t|cannot|can.t) be found|` +
		`(is )?no longer available)$|^(we )?(could not|couldn.t|cannot|can.t) find (the|this|that) page`)
	// errorNoise stands around the message.
	errorNoise = pattern(`\b(404|410|error|erreur|fehler|http|w?h?oops|sorry)\b|[!.,()]`)
)

// separatesTitle is true for what stands between the message and the site's name.
func separatesTitle(r rune) bool {
	switch r {
	case '|', '-', '–', '—', '·', '•', ':', '»', '«', '/':
		return true
	default:
		return false
	}
}

// IsErrorTitle reports whether a title says that the page is missing.
// It looks at whole parts of the title, since an article may be about error pages.
func IsErrorTitle(title string) bool {
	title = strings.ToLower(title)
	parts := strings.FieldsFunc(title, separatesTitle)
	for _, part := range parts {
		hasStatus := strings.Contains(part, "404")
		isEnglish := slices.ContainsFunc([]string{"found", "find", "exist", "longer"}, func(word string) bool {
			return strings.Contains(part, word)
		})
		if part = strings.Trim(part, " .!"); hasStatus || isEnglish {
			part = folded(errorNoise().ReplaceAllString(part, " "))
		}
		isBare := part == "" && hasStatus || part == "not found" && (hasStatus || len(parts) == 1)
		if isBare || slices.Contains(errorTitles, part) || isEnglish && missingInEnglish().MatchString(part) {
			return true
		}
	}
	return false
}
