package render

import (
	"slices"
	"strings"

	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

// An application that lacks its data often shows a message. So few words are no content, and some more may be none.
const (
	mostInMessage, mostInLongMessage = 20, 50
	mostInMenus, mostInLargeMenus    = 50, 400
)

// outcome is a page before and after its scripts, with what they asked for.
type outcome struct {
	served, rendered *page.Facts
	ownWords         int // of the rendered page, outside its menus
	loads            []Load
	address          *site.Address
}

// judge reports whether the crawler is left with an empty page, or why that is not known.
// What only robotscope could not get, or did not wait for, must not decide a verdict.
func (o outcome) judge(stillWaits bool) (isEmpty bool, doubt diag.Cause) {
	isLeftToScripts := o.served.Shell || 2*o.rendered.Words < o.served.Words
	mayBeMessage := isLeftToScripts && o.ownWords <= mostInLongMessage && o.rendered.Words <= mostInLargeMenus
	isMessage := mayBeMessage && o.ownWords <= mostInMessage
	needed := o.mostNeeded(isMessage)
	lack := diag.Cause{Kind: needed.Lack, Text: needed.URL}
	switch {
	case needed.Lack == diag.NeedsBlocked && isMessage:
		return true, diag.Cause{}
	case needed.Lack != diag.None && (isMessage || mayBeMessage && needed.IsData && needed.Lack != diag.NeedsUnsafe):
		return false, lack
	case needed.Lack != diag.None && needed.Lack != diag.NeedsBlocked && o.changesVerdict():
		return false, lack
	}
	isEmpty = isMessage && o.ownWords == 0 && o.rendered.Words <= mostInMenus
	if isEmpty && stillWaits && o.rendered.Refresh == "" {
		return false, diag.Cause{Kind: diag.ScriptEndless}
	}
	return isEmpty, diag.Cause{}
}

// changesVerdict reports whether scripts redirect or add noindex, as they may do when a request fails.
func (o outcome) changesVerdict() bool {
	return o.rendered.Refresh != "" || saysNoIndex(o.rendered) && !saysNoIndex(o.served)
}

// saysNoIndex counts a noindex for any crawler, since all those that run scripts share one rendering.
func saysNoIndex(facts *page.Facts) bool {
	return slices.ContainsFunc(facts.Directives, robots.Directive.IsNoIndex)
}

// mostNeeded picks among the loads that the page did not get. It gives the zero value if none seems to matter.
func (o outcome) mostNeeded(isMessage bool) Load {
	// What is blocked comes first, as the crawler would lack it whatever else we could not get.
	suspects := []func(Load) bool{
		func(l Load) bool { return o.address.IsOwn(l.URL) && l.Lack == diag.NeedsBlocked },
		func(l Load) bool { return o.address.IsOwn(l.URL) },
		// The scripts of other hosts, and what they send, mostly only count visitors.
		func(l Load) bool { return isMessage && (o.ownWords == 0 || l.IsData && l.Lack != diag.NeedsUnsafe) },
	}
	for _, isSuspect := range suspects {
		for _, load := range o.loads {
			if load.Lack != diag.None && isSuspect(load) && (o.ownWords == 0 || !countsVisitors(load.URL)) {
				return load
			}
		}
	}
	return Load{}
}

// countsVisitors tells a tracker by the last word of its path.
func countsVisitors(url string) bool {
	path, _ := urltext.CutQuery(urltext.Path(url))
	words := urltext.Words(strings.TrimSuffix(path, ".js"))
	trackers := []string{"track", "tracking", "analytics", "collect", "beacon", "telemetry", "pageview", "ping"}
	return len(words) > 0 && slices.Contains(trackers, words[len(words)-1])
}
