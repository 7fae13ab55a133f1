package crawl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/action"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
)

// sessionFinder finds the parameters that carry a session's id, whatever they
// are called: a page that is asked for twice gives its links another value.
type sessionFinder struct {
	site     *site.Site
	recorder *Recorder
	isID     map[string]bool   // by name, for those that have been tried
	firstOn  map[string]string // by name: the first link that had it, without it
	kept     map[string]string // by name: the one value that all links get for an id in the path
	plain    store.RowSet      // those whose URL has no place for an id
}

func newSessionFinder(r *Recorder) *sessionFinder {
	return &sessionFinder{
		site: r.site, recorder: r, isID: map[string]bool{}, firstOn: map[string]string{}, kept: map[string]string{},
	}
}

// mayHoldID looks at each plain page only once, since most links are the same on every page.
func (f *sessionFinder) mayHoldID(link locatedLink) bool {
	if link.hasRow && f.plain.Has(link.row) {
		return false
	}
	isPlain := placesIn(link.URL) == nil
	if isPlain && link.hasRow {
		f.plain.Add(link.row)
	}
	return !isPlain
}

// clean takes the ids out of a page's links, so that each page is fetched once. It returns the name of one of them.
func (f *sessionFinder) clean(ctx context.Context, url string, links []page.Link) (name string) {
	for i := range links {
		link := &links[i]
		for _, p := range placesIn(link.URL) {
			if f.needsTrial(link, p) {
				f.isID[strings.Clone(p.Name)] = f.changes(ctx, url, p.Name, links)
				if f.isID[p.Name] {
					return cmp.Or(f.clean(ctx, url, links), name) // the links above have it too
				}
			}
			if f.isID[p.Name] && f.isFollowed(link) {
				link.URL, name = f.without(link.URL), strings.Clone(p.Name)
				break
			}
		}
	}
	return name
}

// isFollowed keeps a link that acts whole. Without its token it would look harmless.
func (f *sessionFinder) isFollowed(link *page.Link) bool {
	return !link.NoFollow && link.Kind != page.Action && f.site.Address().IsOwn(link.URL) &&
		!f.site.Gate.Refusal(link.URL, site.AnyLead).Exists()
}

// needsTrial picks a parameter that may be an id, once links to two different pages have had it.
func (f *sessionFinder) needsTrial(link *page.Link, p urltext.Parameter) bool {
	const mostNames = 200
	first, isKnown := f.firstOn[p.Name]
	if _, isTried := f.isID[p.Name]; isTried || !isKnown && len(f.firstOn) == mostNames || !f.site.Source.IsOnline() {
		return false
	}
	if !mayBeID(p) || first == p.Without(link.URL) || !f.isFollowed(link) {
		return false
	}
	if !isKnown {
		f.firstOn[strings.Clone(p.Name)] = p.Without(link.URL)
	}
	return isKnown
}

// mayBeID passes over words, paths and the numbers of pages.
func mayBeID(p urltext.Parameter) bool {
	const longestWord = 15
	if strings.ContainsAny(p.Value, "/%") || len(p.Value) <= longestWord && !strings.ContainsAny(p.Value, "0123456789") {
		return false
	}
	return len(p.Value) > longestWord || !action.OnlyTurnsPage("?"+p.Name+"="+p.Value)
}

// changes asks for a page again, and reports whether its links are the same but for the value of a parameter.
func (f *sessionFinder) changes(ctx context.Context, url, name string, links []page.Link) bool {
	before := valuesOf(name, links)
	again := valuesOf(name, f.recorder.fetchSeen(ctx, url, page.Targets).Page.Links)
	changed := 0
	for target, values := range again {
		if slices.ContainsFunc(values, func(value string) bool { return slices.Contains(before[target], value) }) {
			return false
		}
		if before[target] != nil {
			changed++
		}
	}
	return 2*changed > len(before)
}

// valuesOf gives the values that some links have for a parameter, by the link without it.
func valuesOf(name string, links []page.Link) map[string][]string {
	values := map[string][]string{}
	for _, link := range links {
		for _, p := range placesIn(link.URL) {
			if p.Name == name {
				values[p.Without(link.URL)] = append(values[p.Without(link.URL)], p.Value)
			}
		}
	}
	return values
}

// without returns a URL without the ids that are known. A path may need its segment, so that gets one value for good.
func (f *sessionFinder) without(url string) string {
	for _, p := range slices.Backward(placesIn(url)) {
		switch {
		case !f.isID[p.Name]:
		case url[p.Start] == '/':
			f.kept[p.Name] = cmp.Or(f.kept[p.Name], p.Value)
			url = url[:p.Start+1] + f.kept[p.Name] + url[p.End:]
		default:
			url = p.Without(url)
		}
	}
	return url
}

// placesIn lists where a URL may have an id: the first segment of its path that looks like one, and its parameters.
func placesIn(url string) (places []urltext.Parameter) {
	const shortestID, fewestDigits = 8, 2
	prefix, rest := urltext.Split(url)
	rest, _ = urltext.CutQuery(rest)
	rest, _, _ = strings.Cut(rest, ";")
	start := len(prefix) - 1
	for segment := range strings.SplitSeq(rest, "/") {
		end := start + 1 + len(segment)
		if len(segment) >= shortestID && !strings.Contains(segment, ".") && !strings.Contains(segment, "%") &&
			mostDigitsInAWord(segment) >= fewestDigits {
			name := "the path after " + url[len(prefix):start+1]
			places = append(places, urltext.Parameter{Name: name, Value: segment, Start: start, End: end})
			break
		}
		start = end
	}
	if strings.Contains(url, "=") {
		places = append(places, urltext.Parameters(url)...)
	}
	return places
}

// mostDigitsInAWord passes over short words, such as the year in a title.
func mostDigitsInAWord(segment string) (most int) {
	const shortestWord = 8
	for word := range strings.SplitSeq(segment, "-") {
		if len(word) >= shortestWord {
			most = max(most, len(keeping("/"+word, true)))
		}
	}
	return most
}

func (f *sessionFinder) holdsID(link page.Link) bool { return f.without(link.URL) != link.URL }
