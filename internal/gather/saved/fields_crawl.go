package saved

import (
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/render"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

// Version is the format that this program writes, and the newest that it reads. Raise it for the first
// field, or the first constant of a saved list, that is added after a release.
const Version = 2

func visitFields(c *codec, v *crawl.Visit) {
	number(c, &v.Row)
	moment(c, &v.Time)
	upTo(c, &v.Outcome, crawl.Hidden)
	status(c, &v.Status)
	status(c, &v.FinalStatus)
	list(c, &v.Redirects, hopFields)
	causeFields(c, &v.Fault)
	factsFields(c, &v.Facts)
	upTo(c, &v.Depth, page.Whole)
	list(c, &v.Links, linkFields)
	list(c, &v.Assets, number)
	upTo(c, &v.Trap.Kind, crawl.Combines)
	flag(c, &v.Trap.Left)
	since(c, 2, &v.Trap.LosesPages, flag)
	since(c, 2, &v.Trap.Parameter, text)
	since(c, 2, &v.IsUnwritten, flag)
	since(c, 2, &v.AskedAs, text)
	since(c, 2, &v.Rendering, func(c *codec, r **crawl.Rendering) { optional(c, r, renderingFields) })
}

func renderingFields(c *codec, r *crawl.Rendering) {
	causeFields(c, &r.Fault)
	list(c, &r.Loads, func(c *codec, load *render.Load) {
		url(c, &load.URL)
		flag(c, &load.IsData)
		number(c, &load.Lack)
	})
	list(c, &r.Routes, text)
	factsFields(c, &r.Facts)
	list(c, &r.Links, linkFields)
	list(c, &r.Assets, number)
}

// loneVisitFields is for a visit that is in no list of visits, and so may not refer to rows or tables.
func loneVisitFields(c *codec, v *crawl.Visit) {
	visitFields(c, v)
	c.require(len(v.Links) == 0 && len(v.Assets) == 0)
	c.require(v.Rendering == nil || len(v.Rendering.Links) == 0 && len(v.Rendering.Assets) == 0)
}

func linkFields(c *codec, link *crawl.Link) {
	number(c, &link.To)
	number(c, &link.Label)
}

func factsFields(c *codec, f *page.Facts) {
	flag(c, &f.HTML)
	since(c, 2, &f.Type, func(c *codec, t *page.Type) { upTo(c, t, page.OtherFile) })
	since(c, 2, &f.Shell, flag)
	text(c, &f.Title)
	list(c, &f.Directives, directiveFields)
	list(c, &f.Canonicals, func(c *codec, canonical *page.Canonical) {
		url(c, &canonical.URL)
		flag(c, &canonical.FromHeader)
	})
	list(c, &f.Alternates, func(c *codec, alternate *page.Alternate) {
		text(c, &alternate.Lang)
		url(c, &alternate.URL)
		url(c, &alternate.Written)
		flag(c, &alternate.FromHeader)
	})
	url(c, &f.Refresh)
	number(c, &f.RefreshDelay)
	list(c, &f.Usage, text)
	url(c, &f.IgnoredCanonical)
	since(c, 2, &f.IgnoredAlternates, count)
	text(c, &f.HeadEndedBy)
	number(c, &f.Hash)
	since(c, 2, &f.Gist, number)
	since(c, 2, &f.Template, number)
	count(c, &f.Words)
	count(c, &f.Size)
	flag(c, &f.PastLimit)
	upTo(c, &f.Late.Directives, len(f.Directives))
	upTo(c, &f.Late.Canonicals, len(f.Canonicals))
	upTo(c, &f.Late.Alternates, len(f.Alternates))
	flag(c, &f.Late.Refresh)
	factSince(c, 2, &f.Description, text)
	factSince(c, 2, &f.H1, text)
	since(c, 2, (*string)(&f.Platform), text)
}

func directiveFields(c *codec, d *robots.Directive) {
	text(c, &d.Agent)
	text(c, &d.Name)
	text(c, &d.Value)
	upTo(c, &d.Source, robots.FromBodyMeta)
}

// entry is one of a crawl.Table.
type entry[T any] struct {
	Value T
	Text  string
}

func urlFields(c *codec, e *entry[struct{}]) { url(c, &e.Text) }

func labelFields(c *codec, e *entry[crawl.Label]) {
	url(c, &e.Text)
	upTo(c, &e.Value.Kind, page.Action)
	flag(c, &e.Value.NoFollow)
	flag(c, &e.Value.PastLimit)
}

func assetFields(c *codec, e *entry[page.AssetKind]) {
	url(c, &e.Text)
	upTo(c, &e.Value, page.Image)
}

func assetAnswerFields(c *codec, a *crawl.AssetAnswer) {
	number(c, &a.Asset)
	flag(c, &a.IsPage)
	flag(c, &a.LacksBase)
	status(c, &a.Status)
	optional(c, &a.Fault, causeFields)
}

func variantFields(c *codec, v *site.Variant) {
	url(c, &v.Origin)
	url(c, &v.End)
	status(c, &v.Status)
	causeFields(c, &v.Fault)
	flag(c, &v.HasOtherRules)
}

func extentFields(c *codec, e *crawl.Extent) {
	flag(c, &e.Checked)
	flag(c, &e.Crawled)
	flag(c, &e.Running)
	list(c, &e.Frontier, number)
	diagnostics(c, &e.Missed)
	madeUpFields(c, &e.MadeUp)
	unreachedFields(c, &e.Unreached)
	since(c, 2, &e.Home, homeFields)
	since(c, 2, &e.AssetCheck, func(c *codec, s *crawl.Stage) { upTo(c, s, crawl.Ended) })
	since(c, 2, &e.Variants, func(c *codec, all *[]site.Variant) { list(c, all, variantFields) })
	since(c, 2, &e.Rendered, flag)
	since(c, 2, &e.Probe, probeFields)
	since(c, 2, &e.RenderedMadeUp, madeUpFields)
}

func homeFields(c *codec, h *crawl.Home) {
	url(c, &h.URL)
	if h.URL != "" {
		loneVisitFields(c, &h.Visit)
	}
}

func madeUpFields(c *codec, p *crawl.MadeUp) {
	url(c, &p.URL)
	status(c, &p.Status)
	status(c, &p.FinalStatus)
	url(c, &p.Target)
	text(c, &p.Title)
	number(c, &p.Hash)
	since(c, 2, &p.Gist, number)
	since(c, 2, &p.Template, number)
	flag(c, &p.NoIndex)
}

func unreachedFields(c *codec, u *crawl.Unreached) {
	list(c, &u.Pages, func(c *codec, p *crawl.UnreachedPage) {
		text(c, &p.Name)
		url(c, &p.URL)
		loneVisitFields(c, &p.Visit)
	})
	list(c, &u.Sitemaps, func(c *codec, s *crawl.UnnamedSitemap) {
		text(c, &s.Name)
		url(c, &s.URL)
		count(c, &s.Pages)
		count(c, &s.New)
	})
	list(c, &u.Rows, number)
}
