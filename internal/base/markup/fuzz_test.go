package markup

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// FuzzTagsAgainstTokenizer holds the tags against those of package html's tokenizer.
func FuzzTagsAgainstTokenizer(f *testing.F) {
	for _, seed := range []string{
		`<a href="x>y"><a href='">'><a b="c=" href=d"><a href=x/><a/href="&amp;&lt=&#38"/>`,
		`<script><!--<script></script>--></script><title></title1></title><!--><p><!-- --!><p href>`,
		`</a b="><p>"><a =href=x href / =y><A HREF = 'z'><!--!><p>--><!---><b><!----!><i><a href="x`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		lower := strings.ToLower(content)
		needsTree := strings.Contains(lower, "<svg") || strings.Contains(lower, "<math") ||
			strings.Contains(lower, "template")
		// The Scanner leaves NUL and CR in a value as they are.
		if needsTree || strings.ContainsAny(content, "\x00\r") {
			t.Skip()
		}
		if got, want := scannedTags(content), tokenizedTags(content); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	})
}

func scannedTags(content string) (tags []string) {
	s := NewScanner([]byte(content))
	for s.Scan() {
		if s.Kind == StartTag {
			tags = append(tags, s.TagName()+" "+s.Value("href"))
		}
	}
	return tags
}

func tokenizedTags(content string) (tags []string) {
	z := html.NewTokenizer(strings.NewReader(content))
	for z.Next() != html.ErrorToken {
		token := z.Token()
		if token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken {
			continue
		}
		href := ""
		if i := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "href" }); i >= 0 {
			href = token.Attr[i].Val
		}
		tags = append(tags, token.Data+" "+href)
	}
	return tags
}
