package source

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseTellsFilesByContent(t *testing.T) {
	const logLine = `203.0.113.7 - - [01/Oct/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "Googlebot"` + "\n"
	for _, c := range []struct{ name, content, want string }{
		{"october", SavedSignature + "rest", "saved"},
		{"robots.txt", SavedSignature, "saved"},
		{"cut", SavedSignature[:3], "saved"},
		{"empty.rscope", "", "saved"},
		{"access.txt", logLine + logLine, "log"},
		{"pages.csv", "Clicks,Page\n3,https://shop.example/a\n", "list"},
		{"pages.csv", "Page,Clicks\nhttps://shop.example/a,3\n", "list"},
		{"pages.xlsx", "PK\x03\x04", "list"},
		{"urls.txt", "https://shop.example/a\n", "sitemap"},
		{"draft.txt", "", "rules"},
		{"draft.txt", "# see\n# https://shop.example/a\n", "rules"},
		{"draft.txt", "Disallow: /a\n", "rules"},
		{"draft.txt", "Sitemap: https://shop.example/s.xml\n", "rules"},
		{"draft.txt", "Host: https://shop.example\nCrawl-delay: 1\n", "rules"},
		{"robots.txt", "/a\n/b\n", "rules"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := kindOf(Parse(path, nil)); got != c.want {
			t.Errorf("%s with %q: got %s, want %s", c.name, c.content, got, c.want)
		}
	}
	if got := kindOf(Parse("-", strings.NewReader("Clicks,Page\n3,/a\n"))); got != "list" {
		t.Errorf("a piped list: got %s", got)
	}
}

func kindOf(s Source, err error) string {
	switch {
	case err != nil && strings.Contains(err.Error(), "is an access log, not a site"):
		return "log"
	case errors.As(err, new(*ListError)):
		return "list"
	case err != nil:
		return err.Error()
	case s.IsSaved():
		return "saved"
	case s.SitemapFile != nil:
		return "sitemap"
	default:
		return "rules"
	}
}
