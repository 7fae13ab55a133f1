package traffic

import (
	"context"
	"hash/maphash"
	"math"
	"net/http"
	"net/netip"
	"strings"

	"robotscope/internal/input/accesslog"
	"robotscope/internal/input/verify"
	"robotscope/robots"
)

// hit is one request from a crawler.
type hit struct {
	crawler    *crawlerName
	start, end uint32 // of its URL in sifted.urls
	hash       uint32 // of its URL
	time       Time
	status     uint16
	sender     verify.Result
	isHead     bool
	acts       bool
	bytes      int64
	id         uint64 // a hash of the request's own ID, or 0
}

// sifted is what one block holds.
type sifted struct {
	hits       []hit
	urls       []byte
	otherHosts []string // one for each request that was left out

	lines       int // all of them, for numbering
	requests    int
	withAgent   int
	outsideDays int
	withStatus  int // hits
	withBytes   int
	proxied     int
	period      Span

	unreadable      int
	firstUnreadable BadLine // its number counts from the start of the block
}

// crawlerName is a crawler as one sifter knows it.
type crawlerName struct {
	name       string
	isKnown    bool
	needsTimes bool // it may honour Crawl-delay
	// isOnUsersMachine says that the header comes from a person's own program, whose address is in no list.
	isOnUsersMachine bool
	// number is the crawler's position in the counter plus one, or 0. Only the counter's goroutine uses it.
	number uint16
}

const (
	maxCachedHeaders = 20_000
	// maxHeaderLength is how much of a User-Agent is read. Real ones have under 400 bytes.
	maxHeaderLength = 512
	maxNameLength   = 64
)

var hashSeed = maphash.MakeSeed()

// sifter picks the crawlers' requests out of blocks. Each worker has its own.
type sifter struct {
	options  Options
	days     Span
	parser   accesslog.Parser
	crawlers map[uint64]*crawlerName // by a hash of the header as logged; nil for a visitor
	// recent spares the usual headers the look in the map.
	recent [1024]knownHeader
	claims []verify.Claim
	chain  []netip.Addr
}

type knownHeader struct {
	hash    uint64
	crawler *crawlerName
}

func newSifter(options Options) *sifter {
	days := Span{First: TimeOf(options.Since).Day().Start(), Last: math.MaxUint32}
	if !options.Until.IsZero() {
		days.Last = Time(min(int64(TimeOf(options.Until).Day().Start())+secondsPerDay-1, math.MaxUint32))
	}
	return &sifter{options: options, days: days, crawlers: map[uint64]*crawlerName{}}
}

func (s *sifter) sift(ctx context.Context, block accesslog.Block, out *sifted) {
	*out = sifted{hits: out.hits[:0], urls: out.urls[:0], otherHosts: out.otherHosts[:0]}
	switch {
	case block.TooLong:
		out.lines++
		out.addUnreadable(block.Text)
		return
	case block.Format == nil:
		out.lines = strings.Count(block.Text, "\n")
		return
	}
	s.parser.Use(block.Format)
	s.claims = s.claims[:0]
	for line := range strings.Lines(block.Text) {
		line = strings.TrimSuffix(line, "\n")
		out.lines++
		switch s.siftLine(line, out) {
		case accesslog.Readable:
			out.requests++
		case accesslog.Unreadable:
			out.addUnreadable(line)
		case accesslog.NoRequest:
		}
	}
	if len(s.claims) > 0 {
		for i, sender := range s.options.Verifier.Check(ctx, s.claims) {
			out.hits[i].sender = sender
			if sender == verify.Unchecked && out.hits[i].crawler.isKnown && verify.IsProxy(s.claims[i].Address) {
				out.proxied++
			}
		}
	}
}

func (s *sifted) addUnreadable(line string) {
	if s.unreadable == 0 {
		s.firstUnreadable = BadLine{Number: int64(s.lines), Masked: accesslog.Mask(line)}
	}
	s.unreadable++
}

func (s *sifter) siftLine(line string, out *sifted) accesslog.Outcome {
	if outcome := s.parser.Skim(line); outcome != accesslog.Readable {
		return outcome
	}
	header := s.parser.RawAgent()
	if header != "" {
		out.withAgent++
	}
	at := Time(s.parser.Time())
	if at < s.days.First || at > s.days.Last {
		out.outsideDays++
		return accesslog.Readable
	}
	out.period.Include(Span{First: at, Last: at})
	crawler := s.crawlerOf(header)
	if crawler == nil {
		return accesslog.Readable
	}
	request, outcome := s.parser.Request()
	if outcome != accesslog.Readable {
		return outcome
	}
	if request.Host != "" && s.options.IsOwnHost != nil && !s.options.IsOwnHost(request.Host) {
		out.otherHosts = append(out.otherHosts, strings.Clone(request.Host))
		return accesslog.Readable
	}
	out.addHit(crawler, at, request)
	if s.options.Verifier != nil {
		s.chain = s.chain[:0]
		if !crawler.isOnUsersMachine {
			s.chain = s.parser.Addresses(s.chain)
		}
		s.claims = append(s.claims, verify.ClaimOf(crawler.name, s.chain))
	}
	return accesslog.Readable
}

func (s *sifted) addHit(crawler *crawlerName, at Time, request accesslog.Request) {
	path := robots.Path(request.Target)
	added := hit{
		crawler: crawler,
		start:   uint32(len(s.urls)),
		end:     uint32(len(s.urls) + len(path)),
		hash:    uint32(maphash.String(hashSeed, path)),
		time:    at,
		status:  uint16(request.Status),
		isHead:  request.Method == http.MethodHead,
		acts:    request.Method != "" && request.Method != http.MethodGet && request.Method != http.MethodHead,
		bytes:   request.Bytes,
	}
	if !request.LacksStatus {
		s.withStatus++
	}
	if !request.LacksBytes {
		s.withBytes++
	}
	if request.ID != "" {
		added.id = maphash.String(hashSeed, request.ID)
	}
	s.urls = append(s.urls, path...)
	s.hits = append(s.hits, added)
}

// crawlerOf names the sender of the parser's line. Logs repeat a few thousand headers, so each is read once.
func (s *sifter) crawlerOf(logged string) *crawlerName {
	logged = logged[:min(len(logged), maxHeaderLength)]
	hash := maphash.String(hashSeed, logged)
	recent := &s.recent[hash%uint64(len(s.recent))]
	if recent.hash != hash {
		*recent = knownHeader{hash, s.lookUp(hash, logged)}
	}
	return recent.crawler
}

func (s *sifter) lookUp(key uint64, logged string) *crawlerName {
	crawler, isCached := s.crawlers[key]
	if isCached {
		return crawler
	}
	header := s.parser.DecodeAgent(logged)
	if agent, ok := robots.CrawlerOf(header); ok {
		crawler = &crawlerName{
			name:       agent.Token[:min(len(agent.Token), maxNameLength)],
			isKnown:    agent.Known,
			needsTimes: agent.Known && agent.HonoursDelay != robots.No,

			isOnUsersMachine: verify.RunsOnUsersMachine(agent, header),
		}
	}
	if len(s.crawlers) == maxCachedHeaders {
		clear(s.crawlers)
	}
	s.crawlers[key] = crawler
	return crawler
}
