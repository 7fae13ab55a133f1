package saved

import (
	"bytes"
	"math"
	"net/http"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
	"robotscope/internal/input/statichost"
	"robotscope/robots"
	"robotscope/sitemap"
)

func headFields(c *codec, h *site.Head) {
	sourceFields(c, &h.Source)
	list(c, &h.AskedSitemaps, url)
	optional(c, &h.Served, robotsFields)
	optional(c, &h.Draft, robotsFields)
	list(c, &h.Files, fileFields)
	c.require(h.Served != nil && (h.Draft == nil || h.Draft.File != nil))
}

// sourceFields leaves out the login, and the content and path of a file.
func sourceFields(c *codec, s *source.Source) {
	fileName := func(c *codec, file *source.File) { text(c, &file.Name) }
	url(c, &s.Name)
	url(c, &s.Server)
	text(c, &s.Folder)
	optional(c, &s.Rules, fileName)
	optional(c, &s.SitemapFile, fileName)
	url(c, &s.Production)
	url(c, &s.Test)
	url(c, &s.Sitemap)
}

// robotsFields leaves out Path, so that a saved site can never make the explorer write to a file.
func robotsFields(c *codec, r *site.Robots) {
	robotsFile(c, &r.File)
	url(c, &r.URL)
	status(c, &r.Status)
	list(c, &r.Redirects, hopFields)
	causeFields(c, &r.Fault)
	list(c, &r.Misplaced, text)
}

func robotsFile(c *codec, file **robots.File) {
	exists := *file != nil
	flag(c, &exists)
	if !exists {
		return
	}
	var availability robots.Availability
	var content string
	if !c.reading {
		availability = (*file).Availability
		content = (*file).String()
	}
	upTo(c, &availability, robots.Unreachable)
	text(c, &content)
	c.require(len(content) <= site.MaxRobotsSize)
	const memoryPerByteParsed = 8
	if c.spend(memoryPerByteParsed*int64(len(content))) && c.reading {
		answer := [...]int{
			robots.Served: http.StatusOK, robots.Unavailable: http.StatusNotFound,
			robots.Unreachable: http.StatusInternalServerError,
		}[availability]
		*file = robots.FromResponse(answer, []byte(content))
	}
}

func fileFields(c *codec, f *statichost.File) {
	text(c, &f.Name)
	number(c, &f.Kind)
	text(c, &f.Path)
	list(c, &f.Aliases, text)
}

func hopFields(c *codec, h *fetch.Hop) {
	url(c, &h.URL)
	status(c, &h.Status)
	url(c, &h.To)
	flag(c, &h.SetsCookie)
}

func causeFields(c *codec, cause *diag.Cause) {
	exists := *cause != diag.Cause{}
	flag(c, &exists)
	if !exists {
		return
	}
	number(c, &cause.Kind)
	switch cause.Kind { // a cause has at most one number, so they share a place
	case diag.TooLarge, diag.IndexTooDeep, diag.IndexTooLong, diag.TooManyOrigins:
		count(c, &cause.Limit)
	case diag.ClosedToUs:
		count(c, &cause.Line)
	default:
		count(c, &cause.Status)
	}
	url(c, &cause.Text)
	f := &cause.Request
	number(c, &f.Kind)
	text(c, &f.Host)
	url(c, &f.Detail)
	status(c, &f.Status)
	number(c, &f.Vendor)
	number(c, &f.Barrier)
	number(c, &f.Limit)
	signed(c, &f.After)
	count(c, &f.Line)
}

func diagnosticFields(c *codec, d *diag.Diagnostic) {
	number(c, &d.Code)
	url(c, &d.Subject)
	url(c, &d.Other)
	count(c, &d.Line)
	signed(c, &d.Count)
	signed(c, &d.Total)
	causeFields(c, &d.Cause)
	since(c, 2, &d.Column, count)
	since(c, 2, &d.Delay, signed)
	since(c, 2, &d.Form, number)
	since(c, 2, &d.HostFault, number)
	if c.version == 1 {
		splitCount(d)
	}
	c.require(d.Form <= diag.JSON)
}

// splitCount moves what version 1 kept in Count, and is no count.
func splitCount(d *diag.Diagnostic) {
	switch d.Code {
	case diag.ListColumnGuessed:
		d.Column = d.Count
	case diag.RobotsNotText:
		d.Form = diag.Form(d.Count)
	case diag.HostProblem:
		d.HostFault = diag.HostFault(d.Count)
	case diag.LogMemoryLimit:
		d.Count >>= 20
	default:
	}
}

func diagnostics(c *codec, all *diag.List) {
	// A list keeps each diagnostic once, which takes quadratic time.
	const most = 10_000
	list(c, (*[]diag.Diagnostic)(all), diagnosticFields)
	c.require(len(*all) <= most)
}

func addressFields(c *codec, a *site.Address) {
	url(c, &a.Served)
	url(c, &a.Public)
	text(c, &a.Base)
	flag(c, &a.Open)
	list(c, &a.Own, url)
	c.require(len(a.Own) <= site.MaxOrigins)
}

func originFields(c *codec, o *site.Origin) {
	url(c, &o.Name)
	flag(c, &o.OwnRules)
	optional(c, &o.Robots, robotsFields)
}

func sitemapFields(c *codec, s *site.Sitemap) {
	url(c, &s.URL)
	flag(c, &s.OnDisk)
	upTo(c, &s.Via, site.InIndex)
	count(c, &s.Line)
	signed(c, &s.Parent)
	upTo(c, &s.Depth, site.MaxIndexDepth+1)
	upTo(c, &s.State, site.Looped)
	fault := s.Fault()
	if causeFields(c, &fault); c.reading {
		s.End(s.State, fault)
	}
	status(c, &s.Status)
	url(c, &s.FinalURL)
	readingFields(c, &s.Result)
	count(c, &s.Pages)
	count(c, &s.New)
	list(c, &s.Children, count)
}

func readingFields(c *codec, r *sitemap.Result) {
	upTo(c, &r.Format, sitemap.HTML)
	count(c, &r.Entries)
	upTo(c, &r.Size, math.MaxInt64/site.MaxSitemaps)
	flag(c, &r.Gzipped)
	flag(c, &r.Stopped)
	count(c, &r.Images)
	count(c, &r.Videos)
	count(c, &r.News)
	count(c, &r.Alternates)
	url(c, &r.Base)
	text(c, &r.Title)
	list(c, &r.Problems, problemFields)
}

func problemFields(c *codec, p *sitemap.Problem) {
	upTo(c, &p.Kind, sitemap.NonASCIIURL)
	count(c, &p.Line)
	count(c, &p.Column)
	text(c, &p.Message)
	count(c, &p.Count)
	list(c, &p.Examples, url)
	list(c, &p.Corrections, func(c *codec, correction *sitemap.Correction) {
		url(c, &correction.Written)
		url(c, &correction.Meant)
	})
	if !c.reading && bytes.IndexByte(p.Pages, '@') >= 0 {
		p = withoutLogins(p)
	}
	var previous sitemap.Occurrence
	list(c, &p.Occurrences, func(c *codec, at *sitemap.Occurrence) {
		step(c, &at.Line, &previous.Line)
		step(c, &at.End, &previous.End)
	})
	blob(c, &p.Pages)
}

func withoutLogins(p *sitemap.Problem) *sitemap.Problem {
	clean := new(sitemap.Problem)
	for line, page := range p.Places() {
		clean.Pages = append(clean.Pages, urltext.Redact(page)...)
		clean.Occurrences = append(clean.Occurrences, sitemap.Occurrence{Line: uint32(line), End: uint32(len(clean.Pages))})
	}
	return clean
}

func chunkFields(c *codec, p *store.Packed) {
	signed(c, &p.Place)
	list(c, &p.Hosts, func(c *codec, host *store.Host) {
		url(c, &host.Prefix)
		number(c, &host.Origin)
	})
	blob(c, &p.Shapes)
	text(c, &p.Text)
}

func repeatFields(c *codec, r *store.Repeat) {
	number(c, &r.Row)
	signed(c, &r.Place)
}
