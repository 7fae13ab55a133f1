package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"robotscope/fetch"
	"robotscope/internal/analyse/words"
	"robotscope/internal/dev/corpus"
	"robotscope/internal/dev/fixture"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/input/verify"
)

func logLine(agent, target string) string {
	return fmt.Sprintf("192.0.2.1 - - [01/Oct/2026:10:00:00 +0000] \"GET %s HTTP/1.1\" 200 5 \"-\" %q\n", target, agent)
}

func TestLogsFitATerminalAndNameTheirDays(t *testing.T) {
	for _, by := range traffic.ByNames() {
		for _, width := range []int{60, 80, 120} {
			got := onTerminal(t, width, nil, "logs", "demo", "demo", "--by", by)
			shown := ansi.Strip(got.stdout)
			if got.code != exitDone || !strings.Contains(shown, "2026-10-01 to") || strings.Contains(shown, "\t") {
				t.Errorf("--by %s: got %+v", by, got)
			}
			for line := range strings.SplitSeq(shown, "\n") {
				if ansi.StringWidth(line) > width {
					t.Errorf("--by %s is wider than %d: %s", by, width, line)
				}
			}
		}
	}
}

func TestALogsTextStaysText(t *testing.T) {
	log := fixture.File(t, "access.log", logLine("Googlebot/2.1", `/\x1B[2J?=1&@SUM(1)=2`))
	rules := fixture.File(t, "robots.txt", "")
	shown := onTerminal(t, 80, map[string]string{"NO_COLOR": "1"}, "logs", rules, log, "--by", "url").stdout
	if !strings.Contains(shown, "[2J") || strings.Contains(shown, "\x1b") {
		t.Errorf("got %q", shown)
	}
	sheet := run(t.Context(), "logs", rules, log, "--by", "parameter", "--format", "csv").stdout
	if !strings.Contains(sheet, "\n'@SUM") {
		t.Errorf("got %q", sheet)
	}
}

func TestRealLogsGiveTheirKnownCounts(t *testing.T) {
	rules := fixture.File(t, "robots.txt", "")
	for name, hits := range map[string][2]int{
		"blog-2015.log": {509, 58}, "shop-2019.log": {160, 104}, "iis-2015.log": {2, 8},
	} {
		got := run(t.Context(), "logs", rules, corpus.Path(t, filepath.Join("logs", name)))
		for i, agent := range []string{"Googlebot", "bingbot"} {
			if got.code != exitDone || !strings.Contains("\n"+got.stdout, fmt.Sprintf("\n%s\t%d\t", agent, hits[i])) {
				t.Errorf("%s: want %d from %s, got %+v", name, hits[i], agent, got)
			}
		}
	}
}

func TestACheckFetchesLoggedURLsOnlyWhenAsked(t *testing.T) {
	var junk atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/logout" {
			junk.Add(1)
		}
		http.NotFound(w, r)
	}))
	defer server.Close()
	log := fixture.File(t, "access.log", logLine("Googlebot/2.1", "/logout"))
	for _, command := range []string{"urls --check", "urls --crawl", "audit --crawl", "urls --check --filter logout"} {
		got := run(t.Context(), append(strings.Fields(command), server.URL, "--log", log)...)
		if junk.Load() != 0 || !strings.Contains(got.stderr, "did not check 1 URL") {
			t.Errorf("%s: %d requests, and %+v", command, junk.Load(), got)
		}
	}
	if run(t.Context(), "urls", server.URL, "--log", log, "--check", "--filter", "from:log"); junk.Load() != 1 {
		t.Errorf("from:log gave %d requests", junk.Load())
	}
}

type noNames struct{}

func (noNames) LookupAddr(context.Context, string) ([]string, error) {
	return nil, &net.DNSError{IsNotFound: true}
}

func (noNames) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return nil, &net.DNSError{IsNotFound: true}
}

// pretendOperators makes one loopback server stand for every host, except that Anthropic's has a private address.
func pretendOperators(t *testing.T, server *httptest.Server) func(*fetch.Config) {
	const public = "203.0.113.7"
	return func(config *fetch.Config) {
		config.Insecure = true
		config.Proxy = func(*url.URL) (*url.URL, error) { return nil, nil }
		config.Lookup = func(_ context.Context, host string) ([]netip.Addr, error) {
			if host == "claude.com" {
				return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
			}
			return []netip.Addr{netip.MustParseAddr(public)}, nil
		}
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != public+":443" {
				t.Errorf("%s would have been dialled", address)
				return nil, errors.New("not dialled")
			}
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		}
	}
}

func TestVerifyKeepsListsForADayAndAccusesNobodyWithoutOne(t *testing.T) {
	var served atomic.Int32
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Secret") != "" {
			t.Error("the site's header went to an operator")
		}
		if r.URL.Path != "/gptbot.json" {
			http.NotFound(w, r)
			return
		}
		served.Add(1)
		fmt.Fprint(w, `{"prefixes":[{"ipv4Prefix":"192.0.2.0/28"}]}`)
	}))
	defer server.Close()
	a := newApp(Environment{CacheDir: t.TempDir()})
	a.config.Network.Adjust = pretendOperators(t, server)
	a.config.Options.Header = http.Header{"X-Secret": {"1"}}
	inside, outside := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.99")
	claims := []verify.Claim{
		{Crawler: "GPTBot", Address: inside}, {Crawler: "GPTBot", Address: outside},
		{Crawler: "PerplexityBot", Address: inside}, {Crawler: "ClaudeBot", Address: inside},
	}
	want := []verify.Result{verify.Verified, verify.Unverified, verify.Unchecked, verify.Unchecked}
	for range 2 {
		verifier, err := (&logFlags{verify: true}).verifier(a, noNames{})
		if err != nil {
			t.Fatal(err)
		}
		if got := verifier.Check(t.Context(), claims); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		gaps := words.Diagnostics(traffic.VerificationGaps(verifier.Gaps()))
		if len(gaps) != 2 || !strings.Contains(gaps[0], "private") || !strings.Contains(gaps[1], "404") {
			t.Errorf("got %q", gaps)
		}
	}
	if served.Load() != 1 {
		t.Errorf("the list was fetched %d times", served.Load())
	}
}

func TestTheChartOfSectionsCountsNoURLThatOnlyLogsName(t *testing.T) {
	t.Parallel()
	url := fixture.Serve(t, fixture.Files{"/": article("Home", "", "/a/x"), "/a/x": article("X", "")}).URL
	log := fixture.File(t, "access.log", logLine("Googlebot/2.1", "/a/gone")+logLine("Googlebot/2.1", "/a/lost"))
	page := run(t.Context(), "audit", url, "--crawl", "--log", log, "--format", "html").stdout
	count := regexp.MustCompile(`(?s)>/a/</td>.*?"number">(\d+)`).FindStringSubmatch(page)
	if count == nil || count[1] != "1" {
		t.Errorf("got %q, want 1 page under /a/", count)
	}
}
