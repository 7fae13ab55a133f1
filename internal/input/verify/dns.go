package verify

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"
)

// Resolver asks DNS. A *net.Resolver is one.
type Resolver interface {
	LookupAddr(ctx context.Context, address string) ([]string, error)
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

const (
	// MaxLookups is how many addresses one Verifier asks DNS about.
	MaxLookups      = 10_000
	parallelLookups = 32
	lookupTimeout   = 5 * time.Second
	maxNames        = 4 // of one address
	// After this many failures with no answer between them, DNS is taken to be out of reach.
	maxFailuresInARow = 2 * parallelLookups
)

// dnsChecker confirms names in both directions, once for each address.
type dnsChecker struct {
	resolver Resolver
	slots    chan struct{}

	mutex          sync.Mutex
	lookups        map[question]func() Result
	failures       int
	failuresInARow int
	isFull         bool
}

type question struct {
	address netip.Addr
	domains string
}

func newDNSChecker(resolver Resolver) *dnsChecker {
	return &dnsChecker{
		resolver: resolver, slots: make(chan struct{}, parallelLookups), lookups: map[question]func() Result{},
	}
}

// start begins to check an address, and returns what waits for the result. That is nil if DNS will not be asked.
func (d *dnsChecker) start(ctx context.Context, address netip.Addr, domains string) func() Result {
	if d.resolver == nil {
		return nil
	}
	asked := question{address: address, domains: domains}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if earlier := d.lookups[asked]; earlier != nil {
		return earlier
	}
	if len(d.lookups) == MaxLookups {
		d.isFull = true
		return nil
	}
	d.lookups[asked] = sync.OnceValue(func() Result { return d.answer(ctx, asked) })
	go d.lookups[asked]()
	return d.lookups[asked]
}

func (d *dnsChecker) answer(ctx context.Context, asked question) Result {
	d.slots <- struct{}{}
	defer func() { <-d.slots }()

	d.mutex.Lock()
	isReachable := d.failuresInARow < maxFailuresInARow
	d.mutex.Unlock()
	result := Unchecked
	if isReachable && ctx.Err() == nil {
		result = d.confirm(ctx, asked)
	}

	d.mutex.Lock()
	defer d.mutex.Unlock()
	if result == Unchecked {
		d.failures++
		d.failuresInARow++
	} else {
		d.failuresInARow = 0
	}
	return result
}

// confirm finds the address's name, and makes sure that the name leads back to it: anybody can choose the first.
func (d *dnsChecker) confirm(ctx context.Context, asked question) Result {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	names, err := d.resolver.LookupAddr(ctx, asked.address.String())
	if isFailure(err) {
		return Unchecked
	}
	result := Unverified
	for _, name := range names[:min(len(names), maxNames)] {
		name = strings.TrimSuffix(name, ".")
		if !matchesAny(asked.domains, name) {
			continue
		}
		// The final dot keeps the resolver from trying the local search domains.
		addresses, err := d.resolver.LookupNetIP(ctx, "ip", name+".")
		if slices.ContainsFunc(addresses, func(found netip.Addr) bool { return found.Unmap() == asked.address }) {
			return Verified
		}
		if isFailure(err) {
			result = Unchecked
		}
	}
	return result
}

// isFailure tells the lack of an answer from the answer that there is no such name.
func isFailure(err error) bool {
	dnsError, ok := errors.AsType[*net.DNSError](err)
	return err != nil && (!ok || !dnsError.IsNotFound)
}

func (d *dnsChecker) gaps() Gaps {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return Gaps{FailedLookups: d.failures, TooManyLookups: d.isFull}
}
