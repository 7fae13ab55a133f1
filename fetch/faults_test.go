package fetch

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestPassingFaultsAreRetried(t *testing.T) {
	for _, origin := range []string{"http://a.example", "https://a.example"} {
		for _, fault := range []int{0, 429, 502, 503, 504} {
			var faults atomic.Int32
			w := newWorld(t, Config{Insecure: true}, func(out http.ResponseWriter, _ *http.Request) {
				if faults.Add(-1) < 0 {
					return
				} else if fault == 0 {
					panic(http.ErrAbortHandler)
				}
				out.Header().Set("Retry-After", "86400")
				http.Error(out, "busy", fault)
			})
			w.maxRetryAfter = time.Millisecond
			faults.Store(1000)
			r := w.do(Request{URL: origin})
			if fault == 0 {
				wantError(t, r.err, nil, "without an answer")
			} else if r.Status != fault || r.body != "busy\n" || w.asked() != attempts {
				t.Errorf("%s, %d: got %+v after %d requests", origin, fault, r, w.asked())
			}
			faults.Store(attempts - 1)
			if r := w.get(origin); r.Status != http.StatusOK {
				t.Errorf("%s, %d: got %+v", origin, fault, r)
			}
		}
	}
}

func TestRetryAfterIsWaitedForAndCanBeCancelled(t *testing.T) {
	w := newWorld(t, Config{}, func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Retry-After", "10")
		out.WriteHeader(http.StatusTooManyRequests)
	})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := w.Get(ctx, Request{URL: "http://a.example"})
	if wantError(t, err, context.DeadlineExceeded, ""); w.asked() > 1 {
		t.Errorf("asked %d times", w.asked())
	}
}

func TestRetryAfterForms(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"": 0, "7": 7 * time.Second, "-1": 0, "soon": 0, "99999999999999999999": time.Hour,
		"Thu, 01 Jan 2026 00:00:09 GMT": 9 * time.Second, "Wed, 01 Jan 2025 00:00:00 GMT": 0,
	} {
		header := http.Header{"Retry-After": {value}, "Date": {"Thu, 01 Jan 2026 00:00:00 GMT"}}
		if got := min(retryAfter(header, time.Now()), time.Hour); got != want {
			t.Errorf("%q: got %v", value, got)
		}
	}
}

func TestSilenceTimesOutOnce(t *testing.T) {
	for _, url := range []string{"http://a.example/headers", "http://a.example/body", "https://a.example/body"} {
		w := newWorld(t, Config{Insecure: true, Timeout: 50 * time.Millisecond}, stall)
		r := w.get(url)
		if wantFailure(t, r.err, Silence, "timed out"); w.asked() > 1 || IsRetryable(r.err) {
			t.Errorf("%s was asked for %d times", url, w.asked())
		}
	}
	hang := func(ctx context.Context, _, _ string) (net.Conn, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	w := newWorld(t, Config{Timeout: 10 * time.Millisecond, Dial: hang}, nil)
	// The dialer and the watchdog have the same time, so either may be the first.
	err := w.get("http://a.example").err
	if wantError(t, err, nil, "timed out"); FailureOf(err).Kind != ConnectTimeout && FailureOf(err).Kind != Silence {
		t.Errorf("got %#v", err)
	}
}

func TestOurOwnPausesAreNotSilence(t *testing.T) {
	w := newWorld(t, Config{}, stall)
	stream := must(w.Get(t.Context(), Request{URL: "http://a.example"})).Body
	defer stream.Close()
	if must(stream.Read(make([]byte, 1))); stream.(*body).exchange.watchdog.Stop() {
		t.Error("the watchdog runs between reads")
	}
}

func TestEndlessBodies(t *testing.T) {
	w := newWorld(t, Config{}, func(out http.ResponseWriter, r *http.Request) {
		var sink io.Writer = out
		if r.URL.Path == "/gzip" {
			out.Header().Set("Content-Encoding", "gzip")
			sink = gzip.NewWriter(out)
		}
		for r.Context().Err() == nil {
			_, _ = sink.Write(make([]byte, 1<<16))
			send(out, "")
		}
	})
	for _, path := range []string{"/plain", "/gzip"} {
		r := w.do(Request{URL: "http://a.example" + path, Limit: 1 << 20})
		if wantError(t, r.err, ErrTooLarge, "1 MiB"); len(r.body) != 1<<20 {
			t.Errorf("%s: kept %d bytes", path, len(r.body))
		}
	}
	w.maxDownload = time.Millisecond
	wantFailure(t, w.get("http://a.example/plain").err, TooSlow, "not complete after 1ms")
}

func TestBodies(t *testing.T) {
	text := packed("text", "gzip")
	for name, c := range map[string]struct {
		coding, sent string
		missing      int
		want, fault  string
		passing      bool
	}{
		"gzip":           {coding: "gzip", sent: text, want: "text"},
		"old label":      {coding: "X-GZIP", sent: text, want: "text"},
		"two members":    {coding: "gzip", sent: packed("te", "gzip") + packed("xt", "gzip"), want: "text"},
		"stray end":      {coding: "gzip", sent: text + "\n", want: "text"},
		"mislabelled":    {coding: "gzip", sent: "text", want: "text"},
		"empty":          {coding: "gzip"},
		"gzip file":      {sent: text, want: text},
		"nonsense label": {coding: "utf-8", sent: "text", want: "text"},
		"brotli":         {coding: "br", sent: "<html>not Brotli</html>", fault: "cannot be read"},
		"bad checksum":   {coding: "gzip", sent: text[:len(text)-1] + "x", want: "text", fault: "cannot be read"},
		"short gzip":     {coding: "gzip", sent: text[:len(text)-4], want: "text", fault: "broke off", passing: true},
		"cut off":        {sent: "te", missing: 2, want: "te", fault: "broke off", passing: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{}, func(out http.ResponseWriter, _ *http.Request) {
				out.Header().Set("Content-Encoding", c.coding)
				out.Header().Set("Content-Length", strconv.Itoa(len(c.sent)+c.missing))
				send(out, c.sent)
			})
			r := w.do(Request{URL: "http://a.example", Limit: int64(len(c.want) + c.missing)})
			if r.body != c.want || (r.err != nil) != (c.fault != "") || IsRetryable(r.err) != c.passing {
				t.Errorf("got %q, %v", r.body, r.err)
			} else if c.fault != "" {
				wantError(t, r.err, nil, c.fault)
			}
		})
	}
}

func TestFailuresInPlainWords(t *testing.T) {
	w := newWorld(t, Config{}, func(out http.ResponseWriter, _ *http.Request) {
		conn, _, _ := out.(http.Hijacker).Hijack()
		must(io.WriteString(conn, "220 mail ready\r\n\r\n"))
		_ = conn.Close()
	})
	for url, words := range map[string]string{
		"https://u:secret@typo.invalid": "no host named typo.invalid",
		"https://u:secret@a.example":    "certificate of a.example is for another name",
		"https://u:secret@a.example:81": "a.example:81 does not serve https",
		"http://u:secret@a.example":     "did not answer in HTTP",
	} {
		err := w.get(url).err
		if wantError(t, err, nil, words); err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("the password shows in %q", err)
		}
	}
}

func TestTheSystemDialerAndARefusal(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	w := &world{t: t, Client: New(Config{Reach: Local})}
	defer w.Close()
	if r := w.get(server.URL); r.Status != http.StatusNotFound {
		t.Errorf("got %+v", r)
	}
	server.Close()
	err := w.get(server.URL).err
	if wantError(t, err, nil, "refused the connection"); FailureOf(err).Kind != Refused {
		t.Error("a refusal would be retried")
	}
}

func TestADeadAddressIsPassedOver(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	w := newWorld(t, Config{Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		switch address {
		case "192.0.2.1:80":
			<-ctx.Done()
		case "192.0.2.3:80":
			return net.Dial(network, server.Listener.Addr().String())
		}
		return nil, errors.New("no route")
	}}, nil)
	w.dns = map[string]string{"a.example": "192.0.2.1 192.0.2.2 192.0.2.3"}
	if r := w.get("http://a.example"); r.Status != http.StatusNotFound {
		t.Errorf("got %+v", r)
	}
}
