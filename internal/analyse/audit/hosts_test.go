package audit_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"robotscope/fetch"
	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/words"
	st "robotscope/internal/dev/studytest"
	"robotscope/internal/gather/site"
	"robotscope/internal/study"
)

// pretendHosts serves each origin as its value says: "site", "other rules", "blocks all", "moved" or a status.
// Other names do not exist, and other ports are closed. Only the two servers of the test are dialled.
func pretendHosts(t *testing.T, main string, origins map[string]string) site.Config {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := map[bool]string{true: "https://", false: "http://"}[r.TLS != nil] + r.Host
		if _, _, hasLogin := r.BasicAuth(); origin != main && (hasLogin || r.Header.Get("X-Secret") != "") {
			t.Errorf("%s got the credentials", origin)
		}
		switch does := origins[origin]; {
		case does == "other rules" && r.URL.Path == "/robots.txt":
			fmt.Fprint(w, "User-agent: Googlebot\nDisallow: /")
		case does == "blocks all":
			fmt.Fprint(w, "User-agent: *\nDisallow: /")
		case does == "moved", does == "other rules":
			http.Redirect(w, r, main+r.URL.Path, http.StatusMovedPermanently)
		case does == "404":
			http.NotFound(w, r)
		case does == "403":
			w.WriteHeader(http.StatusForbidden)
		case r.URL.Path == "/robots.txt":
			fmt.Fprintf(w, "# %s\nUser-agent: *\nDisallow: /cart/", origin)
		case r.URL.Path == "/":
			fmt.Fprint(w, article("Home", ""))
		default:
			http.NotFound(w, r)
		}
	})
	servers := map[string]*httptest.Server{"80": httptest.NewServer(handler), "443": httptest.NewTLSServer(handler)}
	for _, server := range servers {
		t.Cleanup(server.Close)
	}
	config := site.Config{}
	config.Options.Insecure, config.Options.Header = true, http.Header{"X-Secret": {"1"}}
	config.Network.Rate, config.Network.Backoff = new(0.0), 1
	config.Network.Adjust = func(c *fetch.Config) {
		c.Proxy = func(*url.URL) (*url.URL, error) { return nil, nil }
		c.Lookup = func(_ context.Context, host string) ([]netip.Addr, error) {
			switch origins["https://"+host] {
			case "private":
				return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
			case "closed":
				return []netip.Addr{netip.MustParseAddr("203.0.113.9")}, nil
			case "":
				return nil, &net.DNSError{Name: host, IsNotFound: true}
			}
			return []netip.Addr{netip.MustParseAddr("203.0.113.7")}, nil
		}
		c.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			ip, port, _ := net.SplitHostPort(address)
			if ip == "10.0.0.1" {
				t.Errorf("%s would have been dialled", address)
			}
			if ip != "203.0.113.7" {
				return nil, &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
			}
			return new(net.Dialer).DialContext(ctx, network, servers[port].Listener.Addr().String())
		}
	}
	return config
}

func TestTheFormsOfAnAddress(t *testing.T) {
	for name, c := range map[string]struct{ host, http, www, want string }{
		"all lead to one":      {"shop.example", "moved", "moved", ""},
		"no such name":         {"shop.example", "moved", "", ""},
		"a private address":    {"shop.example", "moved", "private", ""},
		"a refusal is unknown": {"shop.example", "403", "moved", ""},
		"a subdomain":          {"docs.shop.example", "moved", "site", ""},
		"http stands alone":    {"shop.example", "site", "moved", "http://shop.example/"},
		"www fails":            {"shop.example", "moved", "404", "https://www.shop.example/ http://www.shop.example/"},
		"www is closed":        {"shop.example", "moved", "closed", "https://www.shop.example/ http://www.shop.example/"},
		"other rules":          {"shop.example", "other rules", "moved", "http://shop.example/robots.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			main := "https://" + c.host
			s := st.Open(t, "https://ann:hunter2@"+c.host, pretendHosts(t, main, map[string]string{
				main: "site", "http://" + c.host: c.http, "https://www." + c.host: c.www, "http://www." + c.host: c.www,
			}))
			s.Load(t.Context())
			answer, err := s.Ask(t.Context(), study.Question{Agent: st.Look(t, s).Judge.Agent, Audit: &audit.Options{}})
			if err != nil {
				t.Fatal(err)
			}
			var urls []string
			for _, f := range answer.Findings.Findings {
				for e := range f.Evidence() {
					if f.Check.ID == audit.VariantsID {
						urls = append(urls, e.URL)
					}
				}
			}
			st.Expect(t, "faulted", strings.Join(urls, " "), c.want)
			st.Expect(t, "gaps", len(answer.Findings.Gaps), 0)
			st.Expect(t, "says what is unknown", len(answer.Findings.Unjudged) > 0, c.http == "403")
		})
	}
}

func TestAFormThatBlocksRobotscopeNamesItsLine(t *testing.T) {
	const main = "https://shop.example"
	s := st.Open(t, main, pretendHosts(t, main, map[string]string{main: "site", "http://shop.example": "blocks all"}))
	s.Load(t.Context())
	answer, err := s.Ask(t.Context(), study.Question{Agent: st.Look(t, s).Judge.Agent, Audit: &audit.Options{}})
	if err != nil {
		t.Fatal(err)
	}
	st.Expect(t, "the note", strings.Join(words.Diagnostics(answer.Findings.Unjudged), "\n"),
		"it is not known where http://shop.example leads: robots.txt blocks robotscope (line 2); "+
			"a site's owner may pass --ignore-robots")
}
