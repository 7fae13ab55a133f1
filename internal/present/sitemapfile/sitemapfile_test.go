package sitemapfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

type writtenSitemap struct {
	XMLName xml.Name
	Entries []struct {
		Loc     string `xml:"loc"`
		LastMod string `xml:"lastmod"`
	} `xml:",any"`
}

func parseSitemap(t *testing.T, content *bytes.Buffer) (parsed writtenSitemap) {
	t.Helper()
	if err := xml.Unmarshal(content.Bytes(), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestASitemapHoldsOnlyWhatTheProtocolAllows(t *testing.T) {
	var s Writer
	for _, entry := range [][2]string{
		{"https://ann:pw@a.example/a?x=1&y=<2>#top", "2026-01-02"},
		{"https://bücher.example/café 100%/%2F", "2026-01-02T10:30+01:00"},
		{"https://a.example", "2026-01-02 10:30:00"},
		{"https://a.example/\x0b'", "yesterday"},
		{"/relative", ""},
		{"https://a.example/" + strings.Repeat("x", longestLoc), ""},
	} {
		if err := s.Add(entry[0], entry[1]); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	if err := s.Finish(&out, []string{"try --max-urls --->\x00", "/a-\uFFFF-b"}); err != nil {
		t.Fatal(err)
	}
	want := "[{https://a.example/a?x=1&y=%3C2%3E 2026-01-02} " +
		"{https://xn--bcher-kva.example/caf%C3%A9%20100%25/%2F 2026-01-02T10:30:00+01:00} " +
		"{https://a.example/ 2026-01-02} {https://a.example/%0B' }]"
	got := parseSitemap(t, &out)
	if fmt.Sprint(got.Entries) != want || s.LeftOut != 2 || !strings.Contains(out.String(), "list is incomplete") {
		t.Errorf("%d left out of %s", s.LeftOut, &out)
	}
}

func TestASitemapPastALimitBecomesAnIndex(t *testing.T) {
	for _, c := range []struct{ urls, length, parts int }{
		{mostSitemapURLs, 1, 0},
		{mostSitemapURLs + 1, 1, 2},
		{25_000, 2000, 2},
	} {
		var parts []*bytes.Buffer
		s := Writer{NewPart: func(number int) (io.Writer, string, error) {
			parts = append(parts, new(bytes.Buffer))
			return parts[number-1], fmt.Sprintf("https://a.example/map %d.xml", number), nil
		}}
		url := "https://a.example/" + strings.Repeat("x", c.length)
		var err error
		for range c.urls {
			err = errors.Join(err, s.Add(url, ""))
		}
		var out bytes.Buffer
		if err := errors.Join(err, s.Finish(&out, nil)); err != nil || len(parts) != c.parts {
			t.Fatalf("%+v: %d parts, %v", c, len(parts), err)
		}
		total := bytes.Count(out.Bytes(), []byte("<url>"))
		for _, part := range parts {
			total += bytes.Count(part.Bytes(), []byte("<url>"))
			if part.Len() > mostSitemapBytes || !bytes.HasSuffix(part.Bytes(), []byte("</urlset>\n")) {
				t.Errorf("%+v: a part of %d bytes", c, part.Len())
			}
		}
		if total != c.urls || c.parts > 0 && parseSitemap(t, &out).Entries[1].Loc != "https://a.example/map%202.xml" {
			t.Errorf("%+v: %d URLs", c, total)
		}
	}
}
