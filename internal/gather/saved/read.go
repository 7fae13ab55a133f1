package saved

import (
	"errors"
	"io"

	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
)

// Read reads a saved site. If it refuses the file, the error is a *FormatError.
func Read(file *source.File) (*Contents, error) {
	in, err := file.Open()
	if err != nil {
		return nil, source.CannotRead(file.Name, err)
	}
	defer in.Close()
	contents, _, err := read(file.Name, in)
	return contents, err
}

// read also returns where the last whole batch ends.
func read(name string, in io.Reader) (*Contents, position, error) {
	r := &reader{frames: newDeframer(in)}
	defer r.frames.decoder.Close()
	r.Site.Origins = []site.Origin{{OwnRules: true}}
	r.Cut = true
	err := r.readBatches()
	switch {
	case err != nil:
	case r.Site.Served == nil:
		err = &FormatError{Fault: Empty}
	case !isConsistent(&r.Contents):
		err = &FormatError{Fault: Damaged}
	default:
		return &r.Contents, r.whole, nil
	}
	if refusal, ok := errors.AsType[*FormatError](err); ok {
		refusal.Name = name
		return nil, position{}, refusal
	}
	return nil, position{}, source.CannotRead(name, err)
}

type reader struct {
	Contents
	frames *deframer
	whole  position
}

func (r *reader) readBatches() error {
	err := r.frames.readStart()
	for err == nil {
		err = r.readBatch()
	}
	if errors.Is(err, errCut) {
		r.Cut = true
		return nil
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (r *reader) readBatch() error {
	batch, err := r.frames.next()
	if err != nil {
		return err
	}
	c := &codec{reading: true, version: 1, data: batch, memory: r.frames.memory, allowed: allowedMemory(r.frames.size)}
	for len(c.data) > 0 {
		r.readRecord(c)
	}
	if c.fault != 0 {
		return &FormatError{Fault: c.fault}
	}
	r.frames.memory = c.memory
	r.whole = r.frames.position
	return nil
}

func (r *reader) readRecord(c *codec) {
	var kind recordKind
	number(c, &kind)
	r.Cut = kind != endRecord
	switch kind {
	case headRecord:
		moment(c, &r.Opened)
		headFields(c, &r.Site.Head)
	case timeRecord:
		moment(c, &r.Site.Time)
	case addressRecord:
		addressFields(c, &r.Site.Address)
	case originRecord:
		readNumbered(c, &r.Site.Origins, originFields)
	case sitemapRecord:
		readNumbered(c, &r.Site.Sitemaps, sitemapFields)
	case chunkRecord:
		r.readChunk(c)
	case repeatsRecord:
		readMore(c, &r.Site.Rows.Repeats, repeatFields)
	case clicksRecord:
		list(c, &r.Site.Clicks, number)
	case loadingRecord:
		diagnostics(c, &r.Site.Diagnostics)
		flag(c, &r.Site.Loaded)
	case logsRecord:
		optional(c, &r.Logs, totalsFields)
	case labelsRecord:
		readTable(c, &r.Crawl.Labels, labelFields)
	case urlsRecord:
		readTable(c, &r.Crawl.URLs, urlFields)
	case assetsRecord:
		readTable(c, &r.Crawl.Assets, assetFields)
	case assetAnswersRecord:
		readMore(c, &r.Crawl.AssetAnswers, assetAnswerFields)
	case visitsRecord:
		readMore(c, &r.Crawl.Visits, visitFields)
	case extentRecord:
		extentFields(c, &r.Crawl.Extent)
	case versionRecord:
		upTo(c, &c.version, Version)
	case endRecord:
	default:
		c.fail(Damaged)
	}
}

func (r *reader) readChunk(c *codec) {
	var packed store.Packed
	chunkFields(c, &packed)
	rows := &r.Site.Rows
	chunk, err := store.Unpack(packed, store.Row(rows.Len()))
	if err != nil || rows.Len()+chunk.Len() > maxRows {
		c.fail(Damaged)
		return
	}
	rows.Chunks = append(rows.Chunks, chunk)
}

// maxRows is the highest value of --max-urls.
const maxRows = 1<<31 - 1

func readMore[T any](c *codec, all *[]T, each func(*codec, *T)) {
	var more []T
	list(c, &more, each)
	*all = append(*all, more...)
}

func readTable[T comparable](c *codec, table *crawl.Table[T], each func(*codec, *entry[T])) {
	var more []entry[T]
	list(c, &more, each)
	for _, e := range more {
		table.Add(e.Text, e.Value)
	}
}

func readNumbered[T any](c *codec, all *[]T, each func(*codec, *T)) {
	var at int
	var item T
	upTo(c, &at, len(*all))
	one(c, &item, each)
	if at == len(*all) {
		*all = append(*all, item)
	} else {
		(*all)[at] = item
	}
}
