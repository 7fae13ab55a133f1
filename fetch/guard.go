package fetch

import (
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"robotscope/internal/base/urltext"
)

// scope is how far from this machine an address lies.
type scope uint8

const (
	internet scope = iota
	private
	loopback
	reserved // link-local, where cloud metadata is; unspecified; multicast
)

func scopeOf(address netip.Addr) scope {
	address = unwrap(address.WithZone(""))
	b := address.AsSlice()
	switch {
	case address.IsLoopback():
		return loopback
	case !address.IsGlobalUnicast(), address.Is4() && (b[0] == 0 || b[0] >= 240):
		return reserved
	case address.IsPrivate(),
		address.Is4() && b[0] == 100 && b[1]&0xc0 == 64,    // 100.64.0.0/10, carrier-grade NAT
		address.Is6() && b[0] == 0xfe && b[1]&0xc0 == 0xc0, // fec0::/10, site-local
		strings.HasPrefix(string(b), nat64+"\x00\x01"):     // 64:ff9b:1::/48, a network's own NAT64
		return private
	}
	return internet
}

const nat64 = "\x00\x64\xff\x9b"

// unwrap returns the IPv4 address that an IPv6 one stands for, if any.
func unwrap(address netip.Addr) netip.Addr {
	if address = address.Unmap(); address.Is4() || address.IsLoopback() {
		return address
	}
	b := address.As16()
	switch {
	case [8]byte(b[4:]) == [8]byte{} && (string(b[:4]) == nat64 || [4]byte(b[:]) == [4]byte{}):
		return netip.AddrFrom4([4]byte(b[12:]))
	case b[0] == 0x20 && b[1] == 0x02: // 6to4
		return netip.AddrFrom4([4]byte(b[2:]))
	}
	return address
}

// guard decides which hosts and addresses may be requested.
type guard struct {
	reach    Reach
	home     string
	trusted  []string
	homeOnce sync.Once
	intranet atomic.Bool
}

func newGuard(config Config) *guard {
	g := &guard{reach: config.Reach, home: urltext.Hostname(config.Home)}
	g.trusted = []string{g.home}
	for _, url := range config.TrustedURLs {
		g.trusted = append(g.trusted, urltext.Hostname(url))
	}
	return g
}

func (g *guard) trusts(host string) bool { return slices.Contains(g.trusted, host) }

// isTwin reports whether host is a trusted name with or without "www.".
func (g *guard) isTwin(host string) bool {
	if isNumber(strings.TrimPrefix(host, "www.")) {
		return false
	}
	bare, hasWWW := strings.CutPrefix(host, "www.")
	return g.trusts("www."+host) || hasWWW && g.trusts(bare)
}

// checkName refuses what needs no look-up to be refused.
func (g *guard) checkName(host string) error {
	switch {
	case g.trusts(host), g.isTwin(host):
	case g.reach == Local && !urltext.IsLoopbackHost(host):
		return Failure{Kind: OutsideSource, Host: host}
	case isOddNumber(host):
		return Failure{Kind: OddAddress, Host: host}
	}
	return nil
}

// isOddNumber reports whether some resolvers would read host as an IPv4
// address that is not written as one: 2130706433, 0x7f.1, 127.1 or 0177.0.0.1.
func isOddNumber(host string) bool {
	_, err := netip.ParseAddr(host)
	return err != nil && isNumber(host)
}

// isNumber reports whether the last label of host is a number.
func isNumber(host string) bool {
	host = strings.TrimRight(host, ".")
	last := host[strings.LastIndexByte(host, '.')+1:]
	if digits, ok := strings.CutPrefix(last, "0x"); ok {
		return strings.Trim(digits, "0123456789abcdef") == ""
	}
	return strings.Trim(last, "0123456789") == ""
}

// sift returns the addresses of host that are allowed, and why the first of the others is not.
func (g *guard) sift(host string, addresses []netip.Addr) (allowed []netip.Addr, refusal error) {
	for _, address := range addresses {
		if g.allows(host, scopeOf(address)) {
			allowed = append(allowed, address)
		} else if refusal == nil {
			refusal = Failure{Kind: PrivateAddress, Host: host, Detail: address.Unmap().String()}
		}
	}
	return allowed, refusal
}

func (g *guard) allows(host string, s scope) bool {
	switch {
	case g.trusts(host):
		return true
	case g.isTwin(host):
		return s != reserved // no site is served from there
	case g.reach == Local:
		return s == loopback
	}
	return s == internet || s == private && g.intranet.Load()
}

// reached notes where a host was found. Only the first news of Home counts, so
// that a public site cannot turn itself into an intranet by changing its DNS.
func (g *guard) reached(host string, addresses ...netip.Addr) {
	if host == g.home {
		g.homeOnce.Do(func() {
			elsewhere := func(a netip.Addr) bool { return scopeOf(a) != private }
			g.intranet.Store(len(addresses) > 0 && !slices.ContainsFunc(addresses, elsewhere))
		})
	}
}
