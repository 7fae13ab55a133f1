package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// world is a pretend network: whatever address is dialled, one of its own two
// loopback servers answers. It records what the client does.
type world struct {
	*Client
	t   *testing.T
	dns map[string]string // host → addresses; any other host is at 192.0.2.1

	mu             sync.Mutex
	lookups, dials []string
	requests       []*http.Request
}

func noProxy(*url.URL) (*url.URL, error) { return nil, nil }

func newWorld(t *testing.T, config Config, handler http.HandlerFunc) *world {
	if config.Proxy == nil {
		config.Proxy = noProxy
	}
	return newWorldWithEnvironment(t, config, handler)
}

func newWorldWithEnvironment(t *testing.T, config Config, handler http.HandlerFunc) *world {
	w := &world{t: t}
	logged := http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		record(w, &w.requests, r)
		if to := r.URL.Query().Get("to"); to != "" {
			out.Header().Set("Location", to)
			out.WriteHeader(http.StatusFound)
		} else if handler != nil {
			handler(out, r)
		}
	})
	plain, secure := httptest.NewServer(logged), httptest.NewUnstartedServer(logged)
	secure.EnableHTTP2, secure.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	secure.StartTLS()
	config.Backoff, config.Lookup = cmp.Or(config.Backoff, time.Millisecond), w.lookup
	if config.Dial == nil {
		config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			record(w, &w.dials, address)
			server := plain
			if strings.HasSuffix(address, ":443") {
				server = secure
			}
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		}
	}
	w.Client = New(config)
	t.Cleanup(func() {
		if held := len(w.slots); held > 0 {
			t.Errorf("%d connection slots are still held", held)
		}
		w.Close()
		plain.Close()
		secure.Close()
	})
	return w
}

func record[T any](w *world, list *[]T, item T) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, item)
}

func recorded[T any](w *world, list *[]T) []T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(*list)
}

func (w *world) asked() int { return len(recorded(w, &w.requests)) }

func (w *world) last() *http.Request { return recorded(w, &w.requests)[w.asked()-1] }

func (w *world) lookup(_ context.Context, host string) (addresses []netip.Addr, _ error) {
	record(w, &w.lookups, host)
	if strings.HasSuffix(host, ".invalid") {
		return nil, &net.DNSError{Name: host, IsNotFound: true}
	}
	for address := range strings.FieldsSeq(cmp.Or(w.dns[host], "192.0.2.1")) {
		addresses = append(addresses, netip.MustParseAddr(address))
	}
	return addresses, nil
}

// result is a request, read to its end.
type result struct {
	*Response
	body string
	err  error
}

func (w *world) get(url string) result { return w.do(Request{URL: url}) }

func (w *world) do(r Request) result {
	response, err := w.Get(w.t.Context(), r)
	if err != nil {
		return result{response, "", err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return result{response, string(body), err}
}

// wantError fails unless err is of the kind, if one is given, and says the words.
func wantError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want %v, saying %q", err, kind, words)
	}
}

func wantFailure(t *testing.T, err error, kind FailureKind, words string) {
	t.Helper()
	if wantError(t, err, nil, words); FailureOf(err).Kind != kind {
		t.Errorf("got %#v; want the kind %d", err, kind)
	}
}

func via(from, to string) string { return from + "/?to=" + url.QueryEscape(to) }

func send(out http.ResponseWriter, text string) {
	_, _ = io.WriteString(out, text)
	out.(http.Flusher).Flush()
}

// stall goes silent, after the start of a body unless the path is /headers.
func stall(out http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/headers" {
		send(out, "start")
	}
	<-r.Context().Done()
}
