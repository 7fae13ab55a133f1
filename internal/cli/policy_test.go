package cli

import (
	"os"
	"slices"
	"strings"
	"testing"

	"robotscope/internal/dev/corpus"
	"robotscope/internal/dev/fixture"
)

func TestPolicyNeverTakesAnUnknownFileForAnEmptyOne(t *testing.T) {
	for answer, code := range map[string]int{
		"!403": exitIncomplete, "!401": exitIncomplete, "!400": exitIncomplete, "!500": exitIncomplete,
		"!301 /robots.txt": exitIncomplete, "!404": exitDone, "!410": exitDone,
	} {
		t.Run(answer, func(t *testing.T) {
			t.Parallel()
			server := fixture.Serve(t, fixture.Files{"/robots.txt": answer})
			target := fixture.File(t, "robots.txt", "# old")
			got := run(t.Context(), "policy", server.URL, "--block", "GPTBot", "-o", target)
			content, _ := os.ReadFile(target)
			if got.code != code || (string(content) == "# old") != (code != exitDone) {
				t.Errorf("got %+v, and the file %q", got, content)
			}
		})
	}
}

func TestPolicyKeepsEveryByteExceptOnATerminal(t *testing.T) {
	const content = "\uFEFF# \x1b[5m\r\nUser-agent:\t*\r\nDisallow: /a\r\n"
	args := []string{"policy", fixture.File(t, "robots.txt", content), "--block", "GPTBot"}
	if got := run(t.Context(), args...); got.stdout != content+"\r\nUser-agent: GPTBot\r\nDisallow: /\r\n" {
		t.Errorf("in a pipe: %q", got.stdout)
	}
	if got := onTerminal(t, 80, nil, args...); strings.Contains(got.stdout, "\x1b") || got.code != exitDone {
		t.Errorf("on a terminal: %+v", got)
	}
}

// The package policy tries every file. This tries some through both commands.
func TestDiffProvesThatAPolicyChangesOnlyItsCrawlersInRealFiles(t *testing.T) {
	t.Parallel()
	blocked := fieldsOf(t, run(t.Context(), "agents", "-a", "ai-training", "--format", "csv"), "agent")
	for some := range slices.Chunk(corpus.Names(t, "robots"), 20) {
		before := fixture.File(t, "robots.txt", string(corpus.Read(t, "robots", some[0])))
		edited := run(t.Context(), "policy", before, "--block", "ai-training")
		expectEnd(t, edited, exitDone, "")
		diff := run(t.Context(), "diff", before, fixture.File(t, "robots.txt", edited.stdout), "--format", "csv")
		expectEnd(t, diff, exitNegative, "")
		for _, agent := range fieldsOf(t, diff, "agent") {
			if !slices.Contains(blocked, agent) {
				t.Errorf("%s: %s is changed too", some[0], agent)
			}
		}
	}
}

func TestPolicyReplacesNoTextThatTheEditLacks(t *testing.T) {
	notes := fixture.File(t, "notes.txt", "Call Ann on Monday\n")
	expectEnd(t, run(t.Context(), "policy", "--block", "CCBot", "-o", notes), exitFailed, "line 1 of")
	expectEnd(t, run(t.Context(), "policy", notes, "--block", "CCBot", "-o", notes), exitDone, "")
}
