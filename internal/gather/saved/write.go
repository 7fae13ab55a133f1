package saved

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/traffic"
)

// A cut file loses the batch that the cut falls in, so batches are kept small.
const (
	batchSize      = 512 << 10
	visitsPerBatch = 64
	itemsPerRecord = 4096
)

// State is what is known of a site at one moment. The snapshot must not be older than the rest.
type State struct {
	Snapshot site.Snapshot
	Crawl    crawl.Result
	Logs     *traffic.Totals
}

// Writer appends to a saved site what is new in each state. After an error it writes no more.
type Writer struct {
	out   output
	batch codec

	opened  time.Time
	now     time.Time // the time of the data
	resumes bool
	written written
}

// written is what the file has already.
type written struct {
	head     bool
	origins  []site.Origin
	sitemaps []*site.Sitemap
	clicks   []uint32
	logs     *traffic.Totals
	latest   map[recordKind][]byte // of the small records that replace each other

	chunks, repeats              int
	labels, urls, assets, visits int
	assetAnswers                 int
}

func newWriter(name string, out io.Writer, at position) *Writer {
	w := &Writer{out: output{name: name, to: out, frames: newFramer(at)}}
	w.written.origins = []site.Origin{{OwnRules: true}}
	w.written.latest = map[recordKind][]byte{}
	return w
}

// skip takes the lists of a resumed file as written. The small rest is written again.
func (w *Writer) skip(held *Contents) {
	w.opened, w.now, w.resumes = held.Opened, held.Site.Time, true
	done := &w.written
	done.origins = slices.Clone(held.Site.Origins)
	done.clicks = held.Site.Clicks
	done.logs = held.Logs
	done.chunks = len(held.Site.Rows.Chunks)
	done.repeats = len(held.Site.Rows.Repeats)
	done.labels = held.Crawl.Labels.Len()
	done.urls = held.Crawl.URLs.Len()
	done.assets = held.Crawl.Assets.Len()
	done.assetAnswers = len(held.Crawl.AssetAnswers)
	done.visits = len(held.Crawl.Visits)
}

// Write adds what is new. Nothing is written before what it refers to, so the file can be cut after any batch.
func (w *Writer) Write(state State) error {
	// A resumed file keeps its time until a page has answered.
	isSettled := func(visit crawl.Visit) bool { return visit.IsFinal() }
	if !w.resumes || slices.ContainsFunc(state.Crawl.Visits[w.written.visits:], isSettled) {
		w.now = state.Snapshot.Site.Now()
	}
	w.writeSite(&state.Snapshot)
	w.writeRows(&state.Snapshot)
	if state.Logs != w.written.logs {
		optional(w.record(logsRecord), &state.Logs, totalsFields)
		w.written.logs = state.Logs
	}
	w.replace(loadingRecord, func(c *codec) {
		diagnostics(c, &state.Snapshot.Diagnostics)
		flag(c, &state.Snapshot.Loaded)
	})
	w.flush()
	w.writeCrawl(&state.Crawl)
	w.flush()
	return w.out.drain()
}

// End marks the file as whole.
func (w *Writer) End() error {
	w.batch.data = append(w.batch.data, byte(endRecord))
	w.flush()
	return w.out.drain()
}

func (w *Writer) writeSite(snapshot *site.Snapshot) {
	s, done := snapshot.Site, &w.written
	if !done.head {
		if w.opened.IsZero() {
			w.opened = w.now
		}
		h := site.Head{Source: s.Source, AskedSitemaps: s.Config.Options.Sitemaps, Served: s.Served, Files: s.Files()}
		if s.Robots != s.Served {
			h.Draft = s.Robots
		}
		moment(w.record(headRecord), &w.opened)
		headFields(&w.batch, &h)
		done.head = true
	}
	w.replace(addressRecord, func(c *codec) { addressFields(c, snapshot.Address) })
	for id, origin := range s.Origins() {
		if isNews(&done.origins, id, origin) {
			number(w.record(originRecord), &id)
			one(&w.batch, &origin, originFields)
		}
	}
	for i := range snapshot.Sitemaps() {
		if file := snapshot.Sitemap(i); isNews(&done.sitemaps, i, file) {
			number(w.record(sitemapRecord), &i)
			one(&w.batch, file, sitemapFields)
		}
	}
	w.flush()
}

// isNews reports whether an item differs from the one that was written under its number, and notes it as written.
func isNews[T comparable](written *[]T, at int, item T) bool {
	if at == len(*written) {
		*written = append(*written, item)
		return true
	}
	differs := (*written)[at] != item
	(*written)[at] = item
	return differs
}

func (w *Writer) writeRows(snapshot *site.Snapshot) {
	done := &w.written
	for _, chunk := range snapshot.Chunks()[done.chunks:] {
		packed := chunk.Pack()
		chunkFields(w.record(chunkRecord), &packed)
		w.flushIfFull()
	}
	done.chunks = len(snapshot.Chunks())
	writeMore(w, repeatsRecord, snapshot.Repeats, &done.repeats, repeatFields)
	// Clicks are counted once, so a list that starts at the same place is the same.
	if clicks := snapshot.ClickCounts(); len(clicks) > 0 && (len(done.clicks) == 0 || &clicks[0] != &done.clicks[0]) {
		list(w.record(clicksRecord), &clicks, number)
		done.clicks = clicks
	}
}

func (w *Writer) writeCrawl(result *crawl.Result) {
	done := &w.written
	extent := result.Extent
	if done.visits < len(result.Visits) && extent.Checked {
		// A file that is cut among the visits must not claim that their run has ended.
		running := crawl.Extent{
			Checked: true, Crawled: extent.Crawled, Running: true, MadeUp: extent.MadeUp,
			Rendered: extent.Rendered, RenderedMadeUp: extent.RenderedMadeUp, Probe: extent.Probe,
			AssetCheck: min(extent.AssetCheck, crawl.Begun),
		}
		w.replace(extentRecord, func(c *codec) { extentFields(c, &running) })
		if extent.Running {
			extent = running
		}
	}
	writeTable(w, labelsRecord, &result.Labels, &done.labels, labelFields)
	writeTable(w, urlsRecord, &result.URLs, &done.urls, urlFields)
	writeTable(w, assetsRecord, &result.Assets, &done.assets, assetFields)
	for visits := range slices.Chunk(result.Visits[done.visits:], visitsPerBatch) {
		list(w.record(visitsRecord), &visits, visitFields)
		w.flush()
	}
	done.visits = len(result.Visits)
	writeMore(w, assetAnswersRecord, result.AssetAnswers, &done.assetAnswers, assetAnswerFields)
	w.replace(extentRecord, func(c *codec) { extentFields(c, &extent) })
}

func writeMore[T any](w *Writer, kind recordKind, all []T, done *int, each func(*codec, *T)) {
	for part := range slices.Chunk(all[*done:], itemsPerRecord) {
		list(w.record(kind), &part, each)
		w.flushIfFull()
	}
	*done = len(all)
}

func writeTable[T comparable](
	w *Writer, kind recordKind, table *crawl.Table[T], done *int, each func(*codec, *entry[T]),
) {
	var more []entry[T]
	for ; *done < table.Len(); *done++ {
		more = append(more, entry[T]{table.Value(uint32(*done)), table.Text(uint32(*done))})
	}
	writeMore(w, kind, more, new(0), each)
}

// record starts a record. Each batch starts with the version and the time.
func (w *Writer) record(kind recordKind) *codec {
	c := &w.batch
	if len(c.data) == 0 {
		c.data = append(c.data, byte(versionRecord))
		number(c, new(Version))
		c.data = append(c.data, byte(timeRecord))
		moment(c, &w.now)
	}
	c.data = append(c.data, byte(kind))
	return c
}

// replace writes a record unless it equals the latest of its kind.
func (w *Writer) replace(kind recordKind, fields func(*codec)) {
	var trial codec
	fields(&trial)
	if !bytes.Equal(trial.data, w.written.latest[kind]) {
		w.written.latest[kind] = trial.data
		fields(w.record(kind))
	}
}

func (w *Writer) flushIfFull() {
	if len(w.batch.data) >= batchSize {
		w.flush()
	}
}

var errUnfit = errors.New("a value is outside the limits of the format, which is a bug in robotscope")

func (w *Writer) flush() {
	c := &w.batch
	switch {
	case w.out.err != nil, len(c.data) == 0:
	case c.fault != 0:
		w.out.err = cmp.Or(w.out.drain(), errUnfit)
	default:
		c.data = w.out.send(c.data, c.memory)
	}
	w.batch = codec{data: c.data[:0]}
}

// packers is how many batches are compressed at once. One alone falls behind the reading of sitemaps.
const packers = 3

// output compresses batches side by side, and writes them in order. After an error it writes no more.
type output struct {
	name   string
	to     io.Writer
	frames *framer
	err    error

	ring [packers]packing
	next int // the oldest, which is the next to be used
}

// packing is one batch on its way to the file.
type packing struct {
	batch  []byte
	packed packedBatch
	busy   bool
	done   sync.WaitGroup
}

// send takes a batch over, and returns an empty buffer for the next one.
func (o *output) send(batch []byte, memory int64) []byte {
	p := o.writeOldest()
	spare := p.batch[:0]
	p.batch, p.busy = batch, true
	p.done.Go(func() { o.frames.pack(&p.packed, batch, memory) })
	return spare
}

// drain writes all that was sent.
func (o *output) drain() error {
	for range packers {
		o.writeOldest()
	}
	return o.err
}

func (o *output) writeOldest() *packing {
	p := &o.ring[o.next]
	o.next = (o.next + 1) % packers
	p.done.Wait()
	if p.busy && o.err == nil {
		_, err := o.to.Write(o.frames.frames(&p.packed))
		o.err = cannotSave(o.name, err)
	}
	p.busy = false
	return p
}
