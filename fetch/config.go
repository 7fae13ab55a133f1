package fetch

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

const (
	// Token is the name that robots.txt rules know this program by.
	Token = "robotscope"
	// DefaultUserAgent is sent unless Config.UserAgent says otherwise.
	DefaultUserAgent = "Mozilla/5.0 (compatible; " + Token + "/1.0; a robots.txt and sitemap checker)"
	// DefaultTimeout is how long a server may stay silent.
	DefaultTimeout = 20 * time.Second
	// MaxDownload is how long one body may keep its reader waiting in all, however steadily it comes.
	MaxDownload = 10 * time.Minute
	// MaxRetryAfter is the longest wait that a Retry-After header can ask for.
	MaxRetryAfter = 15 * time.Second

	defaultConnections = 4
	defaultRedirects   = 10
	defaultBackoff     = 250 * time.Millisecond
	attempts           = 3
	bufferSize         = 64 << 10
)

// Reach is which addresses a Client may connect to, beyond the hosts that the user typed.
type Reach uint8

const (
	// Public allows any public address.
	Public Reach = iota
	// Local allows loopback only. Other names are refused before any DNS look-up or proxy.
	Local
)

// Config describes a Client. The zero value reads public sites.
type Config struct {
	// Home is the source's origin. User and Header go only to it, or to the
	// same host over https. If it proves to be at a private address it is an
	// intranet, and other private addresses are allowed too.
	Home      string
	User      *url.Userinfo
	Header    http.Header
	UserAgent string

	// Timeout bounds silence: while connecting, before the headers, and in each read of a body.
	Timeout time.Duration
	// Connections bounds the requests in flight; one counts until its body is closed. 0 means 4.
	Connections int
	// Backoff is the delay before the first retry, and then doubles. 0 means 250 ms.
	Backoff time.Duration
	// Insecure accepts any TLS certificate.
	Insecure bool

	Reach Reach
	// TrustedURLs holds URLs that the user typed. Their hosts are always allowed, as is
	// Home's, and so are the same names with or without "www.".
	TrustedURLs []string
	// Folder serves URLs that have no origin, and those mapped onto "".
	Folder http.RoundTripper

	// Lookup replaces the system's resolver.
	Lookup func(ctx context.Context, host string) ([]netip.Addr, error)
	// Dial replaces the system's dialer. It is given IP addresses only.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Proxy replaces the proxy variables of the environment. A nil URL means no proxy.
	Proxy func(*url.URL) (*url.URL, error)
}
