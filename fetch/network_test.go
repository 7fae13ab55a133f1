package fetch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/ed25519"
	cryptorand "crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/http2"

	"robotscope/internal/base/urltext"
	"robotscope/robots"
)

// startTLS starts a server, and returns a client for loopback only.
func startTLS(t *testing.T, server *httptest.Server, insecure bool) *world {
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	w := &world{t: t, Client: New(Config{Reach: Local, Insecure: insecure, Backoff: time.Millisecond})}
	t.Cleanup(w.Close)
	return w
}

// refuseStreams speaks just enough HTTP/2 to reset every request with a code.
func refuseStreams(code http2.ErrCode) func(*tls.Conn) {
	return func(conn *tls.Conn) {
		_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
		frames := http2.NewFramer(conn, conn)
		for err := frames.WriteSettings(); err == nil; {
			var frame http2.Frame
			frame, err = frames.ReadFrame()
			if headers, ok := frame.(*http2.HeadersFrame); ok {
				_ = frames.WriteRSTStream(headers.StreamID, code)
			}
		}
	}
}

func TestHTTP1IsUsedWhereHTTP2Fails(t *testing.T) {
	for name, fail := range map[string]func(*tls.Conn){
		"hang-up":        func(*tls.Conn) {},
		"nonsense":       func(conn *tls.Conn) { _, _ = io.WriteString(conn, "HTTP/1.1 400 Bad Request\r\n\r\n") },
		"protocol error": refuseStreams(http2.ErrCodeProtocol),
		"1.1 required":   refuseStreams(http2.ErrCodeHTTP11Required),
		"refused stream": refuseStreams(http2.ErrCodeRefusedStream),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewUnstartedServer(http.NotFoundHandler())
			server.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
			server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){
				"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) { fail(conn) },
			}
			w := startTLS(t, server, true)
			if r := w.get(server.URL); r.Status != http.StatusNotFound {
				t.Fatalf("got %v", r.err)
			}
			if must(w.network.wayTo(t.Context(), must(url.Parse(server.URL)))).http2 {
				t.Error("HTTP/2 would be tried again")
			}
		})
	}
}

func TestABodyThatBreaksInHTTP2ComesInHTTP1NextTime(t *testing.T) {
	w := newWorld(t, Config{Insecure: true}, func(out http.ResponseWriter, r *http.Request) {
		send(out, "text")
		if r.ProtoMajor == 2 {
			panic(http.ErrAbortHandler)
		}
	})
	first, second := w.get("https://a.example"), w.get("https://a.example")
	if !IsRetryable(first.err) || second.err != nil {
		t.Errorf("got %v, and then %v", first.err, second.err)
	}
}

func TestTLSFaultsAreNamed(t *testing.T) {
	public, key, _ := ed25519.GenerateKey(nil)
	now := time.Now()
	issue := func(name, issuer, address string, from time.Time) []byte {
		subject := &x509.Certificate{
			Subject: pkix.Name{CommonName: name}, NotBefore: from, NotAfter: from.AddDate(0, 1, 0),
			IPAddresses: []net.IP{net.ParseIP(address)},
		}
		parent := &x509.Certificate{Subject: pkix.Name{CommonName: issuer}}
		return must(x509.CreateCertificate(cryptorand.Reader, subject, parent, public, key))
	}
	const here = "127.0.0.1"
	yesterday := now.AddDate(0, 0, -1)
	leaf := issue("site", "middle", here, yesterday)
	for kind, chain := range map[FailureKind][][]byte{
		CertificateSelfSigned:   {issue("site", "site", here, yesterday)},
		CertificateChainMissing: {leaf},
		CertificateUntrusted:    {leaf, issue("middle", "root", here, yesterday)},
		CertificateExpired:      {issue("site", "middle", here, now.AddDate(-1, 0, 0))},
		CertificateNotYetValid:  {issue("site", "middle", here, now.AddDate(1, 0, 0))},
		CertificateWrongName:    {issue("site", "middle", "192.0.2.1", yesterday)},
		OldTLS:                  nil,
	} {
		server := httptest.NewUnstartedServer(http.NotFoundHandler())
		server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: chain, PrivateKey: key}}}
		if kind == OldTLS {
			server.TLS = &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11}
		}
		w := startTLS(t, server, false)
		if got := FailureOf(w.get(server.URL).err); got.Kind != kind {
			t.Errorf("kind %d: got %d, %v", kind, got.Kind, got)
		}
	}
}

func TestAddressFamiliesTakeTurns(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	var dead atomic.Int32
	w := newWorld(t, Config{Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		if netip.MustParseAddrPort(address).Addr().Is6() {
			dead.Add(1)
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return net.Dial(network, server.Listener.Addr().String())
	}}, nil)
	w.dns = map[string]string{"a.example": strings.Repeat("2001:db8::1 ", 8) + "192.0.2.1"}
	if r := w.get("http://a.example"); r.err != nil || dead.Load() == 8 {
		t.Errorf("tried %d dead addresses first, %v", dead.Load(), r.err)
	}
}

func TestTheTwinsOfATypedHostAreTrusted(t *testing.T) {
	directAndProxied(t, func(t *testing.T, config Config) {
		config.TrustedURLs = []string{"http://www.maps.example", "http://odd.example"}
		w := newWorld(t, config, nil)
		w.dns = map[string]string{
			"www.home.example": "127.0.0.1", "maps.example": "10.0.0.1", "www.odd.example": "169.254.1.1",
			"cdn.home.example": "10.0.0.1", "www.www.home.example": "10.0.0.1", "wwwhome.example": "10.0.0.1",
		}
		for host := range w.dns {
			failure := FailureOf(w.get(via(config.Home, "http://"+host)).err)
			if host == "www.home.example" || host == "maps.example" {
				if failure.Kind != NoFailure {
					t.Errorf("%s: %v", host, failure)
				}
			} else if failure.Kind != PrivateAddress {
				t.Errorf("%s: %+v", host, failure)
			}
		}
	})
}

func TestAllProxyServesWhereNoOtherIsSet(t *testing.T) {
	for name, value := range map[string]string{
		"ALL_PROXY": "socks5h://all.example:1080", "HTTP_PROXY": "", "HTTPS_PROXY": "own.example", "NO_PROXY": "b.example",
	} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
	for target, want := range map[string]string{
		"http://a.example": "all.example:1080", "https://a.example": "own.example", "http://b.example": "",
	} {
		if got := must(proxyFromEnvironment()(must(url.Parse(target)))); cmp.Or(got, &url.URL{}).Host != want {
			t.Errorf("%s goes through %v", target, got)
		}
	}
}

func TestEachKindOfFileHasItsAcceptHeader(t *testing.T) {
	w := newWorld(t, Config{}, nil)
	for accept, want := range map[Accept]string{
		"": "*/*", AcceptPage: "text/html,", AcceptText: "text/plain,", AcceptSitemap: "application/xml,",
	} {
		w.do(Request{URL: via("http://a.example", "/next"), Accept: accept})
		header := w.last().Header
		if !strings.HasPrefix(header.Get("Accept"), want) || header.Get("Accept-Encoding") != "gzip, deflate, br" {
			t.Errorf("%s: sent %v", want, header)
		}
	}
}

func TestADrippingPageEndsAtItsDeadline(t *testing.T) {
	w := newWorld(t, Config{Insecure: true}, func(out http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			send(out, "<p>")
			time.Sleep(time.Millisecond)
		}
	})
	for _, origin := range []string{"http://a.example", "https://a.example"} {
		r := w.do(Request{URL: origin, Deadline: 50 * time.Millisecond})
		if wantFailure(t, r.err, TooSlow, "not complete after 50ms"); IsRetryable(r.err) {
			t.Error("it would be retried")
		}
	}
}

// rawServer answers every request with its request target, which a net/http server would parse or refuse.
func rawServer(t *testing.T) (address string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	var all sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		all.Wait()
	})
	all.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			all.Go(func() {
				for lines := bufio.NewScanner(conn); lines.Scan(); {
					if target, ok := strings.CutPrefix(lines.Text(), "GET "); ok {
						target = strings.TrimSuffix(target, " HTTP/1.1")
						answer := http.Response{
							StatusCode: http.StatusOK, ProtoMajor: 1, ProtoMinor: 1,
							ContentLength: int64(len(target)), Body: io.NopCloser(strings.NewReader(target)),
						}
						_ = answer.Write(conn)
					}
				}
				_ = conn.Close()
			})
		}
	})
	return listener.Addr().String()
}

func TestThePathJudgedIsThePathRequested(t *testing.T) {
	address := rawServer(t)
	dial := func(_ context.Context, network, _ string) (net.Conn, error) { return net.Dial(network, address) }
	rules := robots.Parse([]byte("User-agent: *\nDisallow: /private/\nDisallow: /*|\nAllow: /*%7E"))
	matcher := rules.Compile(robots.NewAgent("Googlebot"))
	pieces := strings.Fields(`/ / // \ private private/ ? # | " ' % %7e %2F %zz é .. @ : ; * [ ^ {`)
	pieces = append(pieces, " ", "\t", "\xff")
	random := rand.New(rand.NewPCG(1, 2))
	directAndProxied(t, func(t *testing.T, config Config) {
		config.Dial = dial
		w := newWorld(t, config, nil)
		for range 1000 {
			listed := "http://" + []string{"", "u:p@"}[random.IntN(2)] + "a.example" + string(`/\?#`[random.IntN(4)])
			for range random.IntN(6) {
				listed += pieces[random.IntN(len(pieces))]
			}
			r := w.get(listed)
			received := strings.TrimPrefix(r.body, "http://a.example")
			_, rest := urltext.Split(listed)
			trace := matcher.Explain(listed, "")
			if r.err != nil || received != robots.Path(listed) || received != robots.Path(rest) || received != trace.Path {
				t.Fatalf("%q was judged as %q and sent as %q, %v", listed, trace.Path, r.body, r.err)
			}
			if verdict := matcher.Match(received); verdict != matcher.Match(listed) || verdict != matcher.Match(rest) {
				t.Fatalf("%q has two verdicts", listed)
			}
		}
	})
}

func TestAnOddPathIsKeptInHTTP2(t *testing.T) {
	w := newWorld(t, Config{Insecure: true}, nil)
	for _, path := range []string{`/a|"%2F?b`, "//a|b"} {
		if r := w.get("https://a.example" + path); r.err != nil || w.last().RequestURI != path || w.last().ProtoMajor != 2 {
			t.Errorf("%s was sent as %s, %v", path, w.last().RequestURI, r.err)
		}
	}
}
