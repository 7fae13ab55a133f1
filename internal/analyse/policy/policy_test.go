package policy

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"robotscope/robots"
)

// lines writes a file on one line, with UA for User-agent and | for a line end.
func lines(text string) string {
	return strings.NewReplacer("UA:", "User-agent:", "|", "\n").Replace(text)
}

func parse(text string) *robots.File { return robots.Parse([]byte(lines(text))) }

// wishes reads words such as "-GPTBot +search".
func wishes(words string) []Wish {
	var all []Wish
	for word := range strings.FieldsSeq(words) {
		if word[0] == '+' {
			all = append(all, Allow(word[1:]))
		} else {
			all = append(all, Block(word[1:]))
		}
	}
	return all
}

func TestTheEditIsSmall(t *testing.T) {
	const star = "UA: *|Disallow: /cart|"
	for _, c := range []struct{ name, before, wishes, after string }{
		{"an empty start", "", "-gptbot -CCBot", "UA: GPTBot|UA: CCBot|Disallow: /|"},
		{"a new group", star, "-GPTBot", star + "|UA: GPTBot|Disallow: /|"},
		{"no final line end", "UA: *|Allow: /", "-a", "UA: *|Allow: /||UA: a|Disallow: /|"},
		{"CRLF and a byte order mark", "\uFEFFUA: *\r|Allow: /\r|", "-a",
			"\uFEFFUA: *\r|Allow: /\r|\r|UA: a\r|Disallow: /\r|"},
		{"already blocked", "UA: *|Disallow: /", "-GPTBot", "UA: *|Disallow: /"},
		{"its own group", "UA: a|Disallow: /x|", "-a", "UA: a|Disallow: /x|Disallow: /|"},
		{"its own Allow", "UA: a|Allow: /x|Disallow: /|", "-a", "UA: a|Disallow: /|"},
		{"an empty Disallow", "UA: YandexBot|Disallow:|", "-YandexBot", "UA: YandexBot|Disallow: /|"},
		{"a shared group", "UA: a|UA: b|Allow: /x|", "-a", "UA: b|Allow: /x||UA: a|Disallow: /|"},
		{"a group of its purpose", "UA: CCBot|Disallow: /|", "-GPTBot", "UA: CCBot|UA: GPTBot|Disallow: /|"},
		{"a last group without rules", star + "|# slow|UA: b|Crawl-delay: 5|", "-a",
			star + "|UA: a|Disallow: /||# slow|UA: b|Crawl-delay: 5|"},
		{"rules before any group", "Allow: /x|UA: *|", "-a", "Allow: /x||UA: a|Disallow: /||UA: *|"},
		{"its own Crawl-delay", star + "UA: a|Crawl-delay: 9|UA: b|Allow: /|", "+a", star + "UA: b|Allow: /|"},
		{"a parent without a group", star, "-GoogleOther",
			"UA: *|UA: GoogleOther-Image|UA: GoogleOther-Video|Disallow: /cart||UA: GoogleOther|Disallow: /|"},
		{"a parent with a group", "UA: GoogleOther|Disallow: /x|", "-GoogleOther",
			"UA: GoogleOther-Image|UA: GoogleOther-Video|Disallow: /x||UA: GoogleOther|Disallow: /|"},
		{"a parent and a child", "", "-GoogleOther -GoogleOther-Image",
			"UA: GoogleOther|Disallow: /||UA: GoogleOther-Video|Allow: /|"},
		{"a misspelt key", "User agent: *|Disallow: /x|", "-GoogleOther -GoogleOther-Image",
			"User agent: *|User agent: GoogleOther-Video|Disallow: /x||UA: GoogleOther|Disallow: /||" +
				"UA: GoogleOther-Video|Allow:|"},
		{"a split group", "UA: a||UA: b|Disallow: /x|", "-b", "UA: a||UA: b|Disallow: /x||UA: b|Disallow: /|"},
		{"a split group that allows", "UA: a||UA: b|Allow: /x|Disallow: /|", "-b",
			"UA: a||UA:|Allow: /x|Disallow: /||UA: b|Disallow: /|"},
		{"a family's name", star, "-Yandex", star + "|UA: Yandex|Disallow: /|"},
		{"let in", star + "|UA: a|Disallow: /|Sitemap: /s|", "+a", star + "|Sitemap: /s|"},
		{"let in, first in the file", "UA: a|Disallow: /||" + star, "+a", star},
		{"let in already", star, "+ai-training", star},
		{"let in where * is shut out", "UA: *|Disallow: /|", "+a", "UA: *|Disallow: /||UA: a|Allow: /|"},
		{"let in by its own group", "UA: *|UA: b|Disallow: /|UA: a|Disallow: /|", "+a",
			"UA: *|UA: b|Disallow: /|UA: a|Allow: /|"},
		{"let in past its parent", star + "UA: Googlebot|Disallow: /|", "+Applebot",
			"UA: *|UA: Applebot|Disallow: /cart|UA: Googlebot|Disallow: /|"},
		{"consent by name", star, "+__usage_ai-training", star + "|UA: __usage_ai-training|Allow: /|"},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := parse(c.before)
			after, err := Apply(t.Context(), before, wishes(c.wishes))
			if err != nil {
				t.Fatal(err)
			}
			if after.String() != lines(c.after) {
				t.Errorf("got\n%s\nwant\n%s", after, lines(c.after))
			}
			checkUnchangedByRepeating(t, after, wishes(c.wishes))
		})
	}
}

func checkUnchangedByRepeating(t *testing.T, file *robots.File, wishes []Wish) {
	t.Helper()
	if again, err := Apply(t.Context(), file, wishes); err != nil || again != file {
		t.Errorf("a second run on\n%s\ngave %v and\n%s", file, err, again)
	}
}

func TestLettingInUndoesBlocking(t *testing.T) {
	before := parse("UA: *|Disallow: /cart||Sitemap: https://a.example/s.xml|")
	blocked, err := Apply(t.Context(), before, wishes("-ai-training"))
	if err != nil {
		t.Fatal(err)
	}
	after, err := Apply(t.Context(), blocked, wishes("+ai-training"))
	if err != nil || after.String() != before.String() {
		t.Errorf("got %v and\n%s", err, after)
	}
}

func TestACrawlerIsAnExceptionToItsPurpose(t *testing.T) {
	after, err := Apply(t.Context(), robots.FromResponse(404, nil), wishes("+CCBot -ai-training"))
	if err != nil {
		t.Fatal(err)
	}
	for _, agent := range robots.AITraining.Agents() {
		if allowed := after.Compile(agent).Match("/").Allowed; allowed != (agent.Token == "CCBot") {
			t.Errorf("%s: allowed is %v", agent.Token, allowed)
		}
	}
}

func TestRefusals(t *testing.T) {
	const badName, contradiction = "cannot be the name of a crawler", "cannot be both blocked and let in"
	const rule = "Disallow: /a-path-that-makes-the-file-long-without-many-rules-in-it\n"
	full := "UA: *|" + strings.Repeat(rule, robots.MaxSize/len(rule)) + "Sitemap: https://a.example/s.xml|"
	for _, c := range []struct {
		file   *robots.File
		wishes []Wish
		want   string
	}{
		{nil, wishes("-*"), badName},
		{nil, []Wish{Block("a\nAllow")}, badName},
		{nil, []Wish{Block("")}, badName},
		{nil, wishes("-a#b"), badName},
		{nil, wishes("-GPTBot +gptbot"), contradiction},
		{nil, wishes("-ads +ads"), contradiction},
		{robots.FromResponse(503, nil), wishes("-a"), errUnreachable.Error()},
		{parse("|<!DOCTYPE html>|<title>Not found</title>"), wishes("-a"), errMarkup.Error()},
		{parse("\xFF\xFEU\x00s\x00"), wishes("-a"), errNotUTF8.Error()},
		{parse("U\x00s\x00e\x00r\x00"), wishes("-a"), errNotUTF8.Error()},
		{parse(full), wishes("-ai-training"), errTooLarge.Error()},
		{parse("UA: Sogou|Disallow: /x"), []Wish{Block("Sogou web spider")}, "the edit would also affect"},
		{parse("UA: Googlebot2|Allow: /x"), wishes("-Googlebot"), `no edit was found that works for "Googlebot"`},
	} {
		_, err := Apply(t.Context(), c.file, c.wishes)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestALongFileIsEditedIfOnlyCommentsAreLost(t *testing.T) {
	before := parse("UA: *|Allow: /|" + strings.Repeat("# a comment|", robots.MaxSize/10))
	after, err := Apply(t.Context(), before, wishes("-GPTBot"))
	if err != nil || after.Compile(robots.NewAgent("GPTBot")).Match("/").Allowed {
		t.Errorf("GPTBot is not blocked: %v", err)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Apply(ctx, nil, wishes("-a")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkThousandsOfGroups(b *testing.B) {
	var text strings.Builder
	for i := range 7500 {
		fmt.Fprintf(&text, "User-agent: bot%c%c%c\nDisallow: /%d/\n\n", 'a'+i%26, 'a'+i/26%26, 'a'+i/676, i)
	}
	for b.Loop() {
		if _, err := Apply(b.Context(), parse(text.String()), wishes("-ai-training")); err != nil {
			b.Fatal(err)
		}
	}
}
