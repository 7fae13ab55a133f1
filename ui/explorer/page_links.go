package explorer

import (
	"cmp"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/store"
	"robotscope/internal/input/source"
)

// pageLinks is the pages that link to one page, and then the places that it leads to.
type pageLinks struct {
	view *view.View
	row  store.Row // of the page, if it has inlinks
	in   []store.Row
	out  []pageLink
	// isUnread says that the page may have links that were not seen.
	isUnread bool
}

// pageLink is the other end of a link.
type pageLink struct {
	isInlink   bool
	url, text  string
	page       *view.Page // nil if the URL is not a known one
	isOwn      bool
	isNoFollow bool
}

func linksOf(v *view.View, chain *view.Chain, inspection *crawl.Inspection) pageLinks {
	visit := &inspection.Visit
	links := pageLinks{view: v, isUnread: visit.Outcome == crawl.NotAsked || visit.MayHideLinks() || visit.Shell}
	if chain.Known != nil {
		links.row = chain.Known.Row
		links.in = v.Graph().Inlinks(links.row)
	}
	texts := map[string]string{}
	for _, link := range inspection.Page.Links {
		texts[link.URL] = cmp.Or(texts[link.URL], link.Text)
	}
	add := func(link pageLink) {
		link.isOwn = v.Address.IsOwn(link.url)
		if link.isOwn {
			link.page, _ = v.Lookup(link.url)
		}
		links.out = append(links.out, link)
	}
	if target := visit.Target(); target != "" && !visit.Loops() {
		add(pageLink{url: target, text: "redirect"})
	}
	for _, link := range chain.Links {
		add(pageLink{url: link.URL, text: texts[link.URL], isNoFollow: !link.Follow})
	}
	return links
}

func (l *pageLinks) len() int { return len(l.in) + len(l.out) }

// at works an inlink out only when it is on screen, as every page of a site may link to one.
func (l *pageLinks) at(i int) pageLink {
	if i >= len(l.in) {
		return l.out[i-len(l.in)]
	}
	from := l.view.Page(l.in[i])
	link := pageLink{isInlink: true, url: from.URL(), page: from, isOwn: true, isNoFollow: true}
	for edge := range l.view.Graph().Edges(from.Row) {
		if !edge.HasRow || edge.To != l.row {
			continue
		}
		if link.text == "" {
			link.text = l.view.Graph().TextOf(edge)
		}
		if edge.Follow {
			link.isNoFollow = false
			break
		}
	}
	return link
}

// summary counts both kinds. Only a whole crawl can tell that there are no more inlinks.
func (l *pageLinks) summary(t screen, source source.Source) string {
	in := text.Count(len(l.in), "inlink")
	switch {
	case view.CoverageOf(l.view) == view.Crawled:
		if len(l.in) == 0 {
			in = "no inlinks"
		}
	case len(l.in) > 0:
		in += " so far"
	case l.view.Crawl.Crawled || source.IsSaved() || !source.CanFetchPages():
		in = "no inlink is known"
	default:
		in = "inlinks need a crawl (C)"
	}
	out := text.Count(len(l.out), "link")
	switch {
	case len(l.out) > 0:
	case l.isUnread:
		out = "its links are not known"
	default:
		out = "no links"
	}
	return t.Muted("←") + " " + in + "   " + t.Muted("→") + " " + out
}
