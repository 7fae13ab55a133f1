package page

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAQuotedEndOfTheHeadCutsNothing(t *testing.T) {
	for body, want := range map[string]string{
		`<title>Why </head> matters</title></head><p>`:                                   "Why </head> matters",
		`<meta data-a="<i></head>" name=robots content=noindex></head>`:                  "noindex@meta tag; ",
		`<link title="a > b </head>" rel=canonical href=/c></head><p>`:                   "canonical /c; ",
		`<head><!-- <b></head> --><script>"<b></head>"</script></head><p>`:               "",
		`<head></head><svg><base href=/b/></svg><meta http-equiv=refresh content="0;c">`: "refresh 0 /d/c; ",
	} {
		for _, depth := range []Depth{Head, Assets, Whole} {
			if got := summary(read(t, padding+body, depth).Facts); got != want {
				t.Errorf("%s at depth %d: got %q, want %q", body, depth, got, want)
			}
		}
	}
}

func TestAShortBodyThatBreaksOffKeepsItsHeadAndItsError(t *testing.T) {
	for _, broken := range []error{errors.New("reset"), io.ErrUnexpectedEOF} {
		body := io.MultiReader(strings.NewReader("<title>T</title>"), iotest.ErrReader(broken))
		if page, err := Read(here, http.Header{"Content-Type": {"text/html"}}, body, Head); page.Title != "T" || !errors.Is(err, broken) {
			t.Errorf("%v: got %+v, %v", broken, page, err)
		}
	}
}

func TestABodyTooDeepToParseKeepsItsHead(t *testing.T) {
	body := padding + `<meta name=robots content=noindex></head>` + strings.Repeat("<div>", 1000)
	page, err := Read(here, http.Header{"Content-Type": {"text/html"}}, strings.NewReader(body), Whole)
	if len(page.Directives) != 1 || err == nil {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestABodyThatIsNotHTMLIsLeftUnread(t *testing.T) {
	const size = 1 << 20
	for contentType, most := range map[string]int{"application/pdf": 0, "": 8192} {
		body := strings.NewReader("%PDF-" + strings.Repeat("x", size-len("%PDF-")))
		page, err := Read(here, http.Header{"Content-Type": {contentType}}, body, Whole)
		if page.HTML || err != nil || size-body.Len() > most {
			t.Errorf("%q: read %d bytes, and got %+v, %v", contentType, size-body.Len(), page, err)
		}
	}
}

func TestAnAssetIsListedOnceHoweverItIsWritten(t *testing.T) {
	if page := read(t, `<script src=j.js></script><script src=./j.js></script><script src=/d/j.js#a></script><script src=" "></script>`, Assets); len(page.Assets) != 1 {
		t.Errorf("got %v", page.Assets)
	}
}

func TestAnEscapedQuoteEndsNoLinkParameter(t *testing.T) {
	got := summary(read(t, "", Head, `Link: </c>; title="5\" nails, tacks"; rel=canonical, </de>; rel=alternate; hreflang=de`).Facts)
	if want := "canonical /c; de /de; "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
