// Package verify tells whether a request came from the crawler that it names.
//
// It makes no request of its own: lists and DNS come through the functions in Options. Addresses stay in
// memory, and are in no result or error.
package verify

import (
	"cmp"
	"context"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"
)

// Result is what is known about the sender of a request.
type Result uint8

// The results.
const (
	Unchecked  Result = iota // nobody asked, or there is no way to tell
	Verified                 // the address is the crawler's
	Unverified               // the address is outside those that the crawler uses today
)

// Claim is a request's word that an address belongs to a crawler.
type Claim struct {
	Crawler string // its token
	Address netip.Addr
	// Forwarded is the sender according to Address, which may be a proxy that is not known, or may lie.
	Forwarded netip.Addr
}

// Options says what a Verifier may use. Whatever is nil is not used.
type Options struct {
	// Ranges holds local lists by a crawler's token, in any letter case. Such a list alone decides for its crawler.
	Ranges map[string][]netip.Prefix
	// Fetch gets an operator's list. It should follow redirects, and fail unless the status is 200.
	Fetch    func(ctx context.Context, url string) ([]byte, error)
	CacheDir string // where fetched lists are kept for a day; "" for nowhere
	Now      func() time.Time
	Resolver Resolver
}

// Verifier checks claims. It is safe for concurrent use.
type Verifier struct {
	options Options
	local   map[string]addressSet // by token in lower case
	dns     *dnsChecker

	mutex sync.Mutex
	lists map[string]*list // by URL
}

// list is an operator's list, which is loaded when the first claim needs it.
type list struct {
	once   sync.Once
	ranges addressSet
	err    error // guarded by the Verifier's mutex
}

// New returns a Verifier. It fetches nothing yet.
func New(options Options) *Verifier {
	if options.Now == nil {
		options.Now = time.Now
	}
	local := map[string]addressSet{}
	for token, prefixes := range options.Ranges {
		token = strings.ToLower(token)
		local[token] = newAddressSet(slices.Concat(local[token], prefixes))
	}
	return &Verifier{options: options, local: local, dns: newDNSChecker(options.Resolver), lists: map[string]*list{}}
}

// Check gives the result for each claim. Only a claim that none of its addresses supports is Unverified.
func (v *Verifier) Check(ctx context.Context, claims []Claim) []Result {
	results := v.checkAddresses(ctx, claims)
	var forwarded []Claim
	var positions []int
	for i, claim := range claims {
		if results[i] == Unverified && claim.Forwarded.IsValid() {
			forwarded = append(forwarded, Claim{Crawler: claim.Crawler, Address: claim.Forwarded})
			positions = append(positions, i)
		}
	}
	for i, result := range v.checkAddresses(ctx, forwarded) {
		if result != Unverified {
			results[positions[i]] = Unchecked
		}
	}
	return results
}

// checkAddresses asks DNS only about addresses that no list vouches for.
func (v *Verifier) checkAddresses(ctx context.Context, claims []Claim) []Result {
	results := make([]Result, len(claims))
	lookups := make([]func() Result, len(claims))
	known := map[string]*evidence{}
	for i, claim := range claims {
		if !claim.Address.IsValid() {
			continue
		}
		if known[claim.Crawler] == nil {
			known[claim.Crawler] = v.evidenceFor(ctx, claim.Crawler)
		}
		evidence := known[claim.Crawler]
		results[i] = evidence.byLists(claim.Address)
		switch {
		case results[i] == Verified:
		case IsProxy(claim.Address):
			results[i] = Unchecked
		case evidence.domains != "":
			lookups[i] = v.dns.start(ctx, claim.Address, evidence.domains)
		}
	}
	for i, lookup := range lookups {
		if lookup == nil {
			continue
		}
		// If an operator has a list, DNS can only speak for an address. Its lists speak against one.
		result := lookup()
		if result == Verified || len(known[claims[i].Crawler].lists) == 0 {
			results[i] = result
		}
	}
	return results
}

// evidence is what can tell about one crawler.
type evidence struct {
	lists   []addressSet // with an empty one for each that cannot be had
	domains string
}

func (v *Verifier) evidenceFor(ctx context.Context, crawler string) *evidence {
	if local, ok := v.local[strings.ToLower(crawler)]; ok {
		return &evidence{lists: []addressSet{local}}
	}
	published := sourceOf(crawler)
	found := &evidence{domains: published.domains}
	for _, url := range published.lists {
		found.lists = append(found.lists, v.load(ctx, url))
	}
	return found
}

func (e *evidence) byLists(address netip.Addr) Result {
	switch {
	case slices.ContainsFunc(e.lists, func(list addressSet) bool { return list.contains(address) }):
		return Verified
	case len(e.lists) == 0 || slices.ContainsFunc(e.lists, addressSet.isEmpty):
		return Unchecked
	}
	return Unverified
}

func (v *Verifier) load(ctx context.Context, url string) addressSet {
	if v.options.Fetch == nil {
		return nil
	}
	v.mutex.Lock()
	wanted := cmp.Or(v.lists[url], &list{})
	v.lists[url] = wanted
	v.mutex.Unlock()

	wanted.once.Do(func() {
		prefixes, err := fetchThroughCache(ctx, url, v.options)
		v.mutex.Lock()
		defer v.mutex.Unlock()
		wanted.ranges, wanted.err = newAddressSet(prefixes), err
	})
	return wanted.ranges
}

// Gaps says why some claims stayed Unchecked.
type Gaps struct {
	Lists          []MissingList // in the order of their URLs
	FailedLookups  int           // addresses about which DNS gave no answer
	TooManyLookups bool          // MaxLookups was reached
}

// MissingList is an operator's list that could not be had.
type MissingList struct {
	URL string
	Err error
}

// Gaps tells what has gone wrong so far.
func (v *Verifier) Gaps() Gaps {
	gaps := v.dns.gaps()
	v.mutex.Lock()
	defer v.mutex.Unlock()
	for _, url := range slices.Sorted(maps.Keys(v.lists)) {
		if err := v.lists[url].err; err != nil {
			gaps.Lists = append(gaps.Lists, MissingList{URL: url, Err: err})
		}
	}
	return gaps
}
