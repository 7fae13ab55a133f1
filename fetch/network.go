package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	// proxiedLookupTime bounds a look-up that only vets a name: behind a proxy there may be no DNS at all.
	proxiedLookupTime = 2 * time.Second
	maxHeaderBytes    = 1 << 20
)

// network is real HTTP. Direct and proxied requests have a transport each,
// because one dials targets, which are guarded, and the other only the proxy.
type network struct {
	dialer
	guard           *guard
	proxy           func(*url.URL) (*url.URL, error)
	direct, proxied *http.Transport
	vetted          sync.Map // hosts that may go to the proxy
}

func newNetwork(life context.Context, config Config) *network {
	n := &network{dialer: newDialer(life, config), guard: newGuard(config), proxy: config.Proxy}
	if n.proxy == nil {
		n.proxy = httpproxy.FromEnvironment().ProxyFunc()
	}
	n.direct, n.proxied = newTransport(config), newTransport(config)
	n.direct.DialContext = n.dialThrough(n.guard)
	n.proxied.DialContext = n.dialThrough(nil)
	n.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return n.proxy(r.URL) }
	n.proxied.OnProxyConnectResponse = func(_ context.Context, _ *url.URL, r *http.Request, answer *http.Response) error {
		if answer.StatusCode == http.StatusOK {
			return nil
		}
		return proxyRefusal(answer.StatusCode, r.Host)
	}
	return n
}

func newTransport(config Config) *http.Transport {
	return &http.Transport{
		TLSClientConfig:        &tls.Config{InsecureSkipVerify: config.Insecure},
		TLSHandshakeTimeout:    config.Timeout,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: config.Timeout}, // or a dead connection is used for ever
		DisableCompression:     true,                                               // body decodes, faster and more tolerantly
		MaxIdleConns:           4 * config.Connections,
		MaxIdleConnsPerHost:    config.Connections,
		IdleConnTimeout:        time.Minute,
		MaxResponseHeaderBytes: maxHeaderBytes,
		ReadBufferSize:         bufferSize,
	}
}

// transportFor returns the way to a target, if the guard leaves one.
func (n *network) transportFor(ctx context.Context, target *url.URL) (http.RoundTripper, error) {
	host := target.Hostname()
	if err := n.guard.checkName(host); err != nil {
		return nil, err
	}
	if isLoopbackHost(host) {
		return n.direct, nil
	}
	proxy, err := n.proxy(target)
	switch {
	case err != nil:
		// The error would quote the setting, password and all.
		return nil, explain(nil, "the proxy setting cannot be used; check HTTPS_PROXY and HTTP_PROXY")
	case proxy == nil:
		return n.direct, nil
	}
	return n.proxied, n.vet(ctx, host)
}

// vet checks the target's own addresses, all of them, since the proxy chooses
// which it dials. A name that does not resolve here is left to the proxy.
func (n *network) vet(ctx context.Context, host string) error {
	if _, ok := n.vetted.Load(host); ok {
		return nil
	}
	brief, cancel := context.WithTimeout(ctx, min(n.timeout, proxiedLookupTime))
	defer cancel()
	addresses, _ := n.addresses(brief, host)
	_, refusal := n.guard.sift(host, addresses)
	if err := cmp.Or(ctx.Err(), refusal); err != nil {
		return err
	}
	n.guard.reached(host, addresses...)
	n.vetted.Store(host, struct{}{})
	return nil
}

// dialThrough returns a transport's dial function. It looks a name up once and
// dials what it checked, so that a second DNS answer cannot differ. g may be nil.
func (n *network) dialThrough(g *guard) func(ctx context.Context, _, address string) (net.Conn, error) {
	return func(ctx context.Context, _, address string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, n.timeout)
		defer cancel()
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			return nil, err
		}
		var addresses []netip.Addr
		if addresses, err = n.addresses(ctx, host); err == nil && g != nil {
			addresses, err = g.sift(host, addresses)
		}
		if len(addresses) == 0 {
			return nil, cmp.Or[error](err, &net.DNSError{Name: host, IsNotFound: true})
		}
		conn, reached, err := n.race(ctx, addresses, port)
		if err == nil && g != nil {
			g.reached(host, reached)
		}
		return conn, err
	}
}

func (n *network) close() {
	n.direct.CloseIdleConnections()
	n.proxied.CloseIdleConnections()
}
