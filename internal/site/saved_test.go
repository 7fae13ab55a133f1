package site

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"robotscope/internal/fixture"
)

// asSaved gives a file in the encodings and line ends that editors use.
func asSaved(content string) []string {
	windows := strings.ReplaceAll(content, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	return []string{content, "\uFEFF" + windows, utf16, strings.ReplaceAll(content, "\n", "\r"), "\n" + strings.ReplaceAll(content, "\n", "\n\n")}
}

func TestURLListsAsPeopleSaveThem(t *testing.T) {
	const a, b = "https://a.example/x,y;z", "https://a.example/中文"
	rules := fixture.File(t, "robots.txt", "#")
	for _, content := range []string{
		a + "\n" + b,
		"# top pages\n  " + a + " \n'" + b + "'\n",
		"URL\n\"" + a + "\"\n" + b + "\n",
		"Top pages, 2026\n\nClicks,Address,Referrer\n1,\"" + a + "\",https://b.example/\n,,\n2," + b + ",\n",
		"sep=;\nFrom;Page;Title\nhttps://b.example/;\"" + a + "\";One\nhttps://b.example/;" + b + ";\"Two\nlines\"\n",
		a + "\t200\n" + b + "\t404\n",
		"\"" + a + "\",200\n" + b + ",404\n",
		"7,\"" + a + "\"\n8," + b + "\n",
	} {
		for _, saved := range asSaved(content) {
			view := load(t, rules, Options{URLLists: []string{fixture.File(t, "list", saved)}})
			expect(t, fmt.Sprintf("%q", saved), listed(view)+fmt.Sprint(view.Missing(), view.Site.Notes()), a+" "+b+"[] []")
		}
	}
}

func TestWhatAURLListLeavesInDoubtIsNamed(t *testing.T) {
	rules := fixture.File(t, "robots.txt", "#")
	for content, want := range map[string]string{
		"/a\nnot a URL\n/b": "the first on line 2", "/a,200\n/b,404": "add a header row", "A,B\n/a,/b": "several columns",
		"/a\n/caf\xE9": "not UTF-8, the first on line 2", "/cafe\u0301": "NFD",
		"about\n/b": "the first on line 1", fixture.URLSet("/a"): "--sitemap", `["https://a.example/"]`: "is JSON",
		"name,price\nboots,4": "holds no URL", "PK\x03\x04": "save it as CSV", "/\x00a\x00": "UTF-16",
	} {
		s, err := tryOpen(t, rules, Options{URLLists: []string{fixture.File(t, "list", content)}})
		messages := []string{fmt.Sprint(err)}
		if err == nil {
			snapshot := s.Snapshot()
			messages = append(s.Notes(), snapshot.Missing()...)
		}
		expectMention(t, messages, want)
	}
}

func TestExpectationsAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{
		"allow Googlebot /a,b\nblock Sogou web spider /中文\n",
		"# checked in CI\n  ALLOW\tGooglebot   /a,b # why\nDisallow \"Sogou web spider\" /中文",
		"Our rules\nexpect,agent,path\nallow,Googlebot,\"/a,b\"\n,,\nblocked, Sogou web spider, /中文\n",
		"Path;Agent;Verdict\n/a,b;Googlebot;allowed\n/中文;Sogou web spider;block\n",
		"\"allow Googlebot /a,b\"\nblock Sogou web spider /中文;;\n",
	} {
		for _, saved := range asSaved(content) {
			all, err := ReadExpectations("-", strings.NewReader(saved))
			var got []string
			for _, e := range all {
				got = append(got, fmt.Sprint(e.Allow, " ", e.Agent, " ", e.Target))
			}
			expect(t, fmt.Sprintf("%q", saved), fmt.Sprint(got, err), "[true Googlebot /a,b false Sogou web spider /中文] <nil>")
		}
	}
	for content, want := range map[string]string{
		"alow Googlebot /a\nblock a /": "-:1: expected", "allow a /\nblock /b": "-:2: expected", "allow a /\n\nthe end": "-:3: expected", "": "holds no line",
		"allow a /b /c": "one path", "allow Googlebot,bingbot /a": "not one agent", "allow bingbot Googlebot /a": "not one agent", "allow bingbot: /a": "not one agent",
	} {
		_, err := ReadExpectations("-", strings.NewReader(content))
		expectMention(t, []string{fmt.Sprint(err)}, want)
	}
}

func FuzzTypedText(f *testing.F) {
	f.Add("URL;x\n\"https://a.example/é\";1\n/b")
	f.Add("allow Googlebot /a\n\"block\",b,/c")
	f.Add(`is:blocked -"a b" under:/é line:3`)
	rules := fixture.File(f, "robots.txt", "User-agent: *\nDisallow: /a")
	f.Fuzz(func(t *testing.T, content string) {
		_, _ = ReadExpectations("-", strings.NewReader(content))
		s, err := tryOpen(t, rules, Options{URLLists: []string{"-"}, Stdin: strings.NewReader("/seed\n"[:len(content)%2*6] + content)})
		if err != nil {
			return
		}
		s.Load(t.Context())
		filter, _ := ParseFilter(content)
		listing, err := viewOf(t, s).List(t.Context(), filter, Order(len(content))%orderCount)
		if err != nil || listing.Folder(Root).Total() != listing.Len() {
			t.Fatalf("the tree does not hold the list: %v", err)
		}
	})
}
