package markup

import (
	"strings"
	"testing"
)

// The tests of package page hold the Scanner against a whole tree.

func TestTokens(t *testing.T) {
	s := NewScanner([]byte(`<!doctype html><P Id='&lt;'>a&amp;b<!-- c --><script>"<p>"</script ><svg><title/>`))
	var got []string
	for s.Scan() {
		switch {
		case s.Kind == Text:
			got = append(got, string(s.Text()))
		case s.Kind == EndTag:
			got = append(got, "/"+s.TagName())
		case s.Foreign:
			got = append(got, "foreign "+s.TagName())
		default:
			got = append(got, s.TagName()+s.Value("id")+string(s.Content))
		}
	}
	if want := `p<, a&b, script"<p>", /script, foreign svg, foreign title`; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestParseContentType(t *testing.T) {
	for header, want := range map[string]ContentType{
		"":                                   {},
		"html":                               {},
		`Text/HTML;;Charset="GBK"; x`:        {"text/html", "gbk"},
		"text/html;charset=gbk, text/html":   {"text/html", "gbk"},
		"text/plain;charset=gbk\ntext/html":  {"text/html", ""},
		"text/html\ntext/html; charset=big5": {"text/html", "big5"},
		"text/html, */*":                     {"text/html", ""},
	} {
		if got := ParseContentType(strings.Split(header, "\n")...); got != want {
			t.Errorf("%q: got %+v", header, got)
		}
	}
}

func TestWhichEncodingCounts(t *testing.T) {
	for _, c := range []struct{ content, httpCharset string }{
		{"<p>é<p>", ""},
		{"<p>\xE9<p>", ""},
		{"<p>\xE9<p>", "unknown"},
		{"<meta charset=gbk><p>\xE9<p>", "latin1"},
		{"\uFEFF<meta charset=gbk><p>é<p>", "latin1"},
		{"<meta charset=utf-16><p>é<p>", ""},
		{"<!-- <meta charset=gbk> --><meta charset=unknown><p>é<p>", ""},
		{"<meta http-equiv=Content-Type content='text/html; charset=macintosh'><p>\x8E<p>", ""},
		{"<p>é<p>\xC3", ""},
	} {
		content := []byte(c.content)
		if got := string(Decode(content, Encoding(content, c.httpCharset))); !strings.Contains(got, "<p>é<p>") {
			t.Errorf("%q as %q: got %q", c.content, c.httpCharset, got)
		}
	}
}
