package page

import (
	"slices"
	"strconv"
	"strings"

	"robotscope/internal/base/markup"
	"robotscope/internal/base/platform"
	"robotscope/internal/base/urltext"
	"robotscope/robots"
)

// Bounds on what is kept of one page, far above what real ones have.
const (
	mostOfAKind  = 500
	longestText  = 2048
	longestURL   = 8192
	mostURLBytes = 64_000_000
)

// reader gathers a Page from the header, the head and the body.
type reader struct {
	Page
	url     string
	depth   Depth
	scratch *scratch

	base      urltext.Base
	baseURL   string
	hasBase   bool // a <base> has been met
	hasScript bool // one that runs has been met
	late      bool // what is being read lies past GooglebotLimit
	urlBytes  int  // spent on resolving, against mostURLBytes
}

func (r *reader) readDocument(d document) error {
	fromHeader := *r
	changedBase, err := r.readOnce(d)
	if changedBase {
		// A <base> in the body holds for the URLs above it too.
		fromHeader.setBase(r.baseURL)
		fromHeader.hasBase = true
		*r = fromHeader
		_, err = r.readOnce(d)
	}
	r.readStub(d.text)
	r.Links = append(r.Links, r.scratch.links...)
	r.Assets = append(r.Assets, r.scratch.assets...)
	if r.urlBytes > mostURLBytes {
		return ErrTooManyLinks
	}
	return err
}

func (r *reader) readOnce(d document) (bodyChangedBase bool, err error) {
	r.scratch.links, r.scratch.assets = r.scratch.links[:0], r.scratch.assets[:0]
	clear(r.scratch.listed)
	scanner := markup.NewScanner(d.text)
	hasBody := copyHead(&r.scratch.head, scanner, d.limit)
	endedBy, err := r.readHead(r.scratch.head.Bytes())
	baseOfHead := r.baseURL
	var body []byte
	if hasBody {
		body = d.text[scanner.Offset:]
		if endedBy == "" {
			endedBy = describe(&scanner.Token)
		}
		if r.mustRead(d, scanner.Offset) {
			readBody(r, scanner, d)
		}
	}
	r.Shell = r.Words <= mostShellWords && isShell(body, r.hasScript)
	if r.IgnoredCanonical != "" || r.IgnoredAlternates > 0 {
		r.HeadEndedBy = endedBy
	}
	return r.baseURL != baseOfHead, err
}

// wantsText is true at every depth for what may be an error page, since its words decide that.
func (r *reader) wantsText() bool { return r.depth != Directives || IsErrorTitle(r.Title) }

func (r *reader) setBase(url string) { r.base, r.baseURL = urltext.NewBase(url), url }

// resolve gives a URL that holds until its next call.
func (r *reader) resolve(reference string) (url []byte, ok bool) {
	r.urlBytes += len(r.baseURL) + len(reference)
	if r.urlBytes > mostURLBytes {
		return nil, false
	}
	r.scratch.url, ok = r.base.Append(r.scratch.url[:0], reference)
	return r.scratch.url, ok
}

// countLate adds to one of the counts of Late, if the reader is past the limit.
func (r *reader) countLate(count *int) {
	if r.late {
		*count++
		r.PastLimit = true
	}
}

func (r *reader) addDirectives(directives []robots.Directive) {
	for _, d := range directives {
		if len(r.Directives) < mostOfAKind && !slices.Contains(r.Directives, d) {
			r.Directives = append(r.Directives, d)
			r.countLate(&r.Late.Directives)
		}
	}
}

// place is where a relation was given.
type place uint8

const (
	inHeader place = iota
	inHead
	inBody
)

// addRelation takes a canonical or an hreflang link.
func (r *reader) addRelation(target string, link element, where place) {
	rel, lang := valueOf(link, "rel"), strings.TrimSpace(valueOf(link, "hreflang"))
	// Google disregards a canonical that claims to be a variant.
	isCanonical := hasWord(rel, "canonical") &&
		lang+valueOf(link, "lang")+valueOf(link, "media")+valueOf(link, "type") == ""
	isAlternate := hasWord(rel, "alternate") && lang != ""
	if !isCanonical && !isAlternate {
		return
	}
	resolved, ok := r.resolve(target)
	switch url := string(resolved); {
	case !ok || len(url) > longestURL:
	case isCanonical:
		r.addCanonical(url, where)
	case where == inBody:
		if !slices.ContainsFunc(r.Alternates, func(a Alternate) bool { return a.URL == url && a.Lang == lang }) {
			r.IgnoredAlternates++
		}
	case len(r.Alternates) < mostOfAKind:
		alternate := Alternate{Lang: shortened(lang, longestText), URL: url, FromHeader: where == inHeader}
		target = strings.TrimSpace(target)
		if prefix, _ := urltext.Split(target); prefix == "" {
			alternate.Written = shortened(target, longestText)
		}
		r.Alternates = append(r.Alternates, alternate)
		r.countLate(&r.Late.Alternates)
	}
}

func (r *reader) addCanonical(url string, where place) {
	switch {
	case slices.ContainsFunc(r.Canonicals, func(c Canonical) bool { return c.URL == url }):
	case where == inBody && r.IgnoredCanonical == "":
		r.IgnoredCanonical = url
	case where != inBody && len(r.Canonicals) < mostOfAKind:
		r.Canonicals = append(r.Canonicals, Canonical{URL: url, FromHeader: where == inHeader})
		r.countLate(&r.Late.Canonicals)
	}
}

// splitRefresh reads "5; url=/next". The target is "" if there is none, or no delay.
func splitRefresh(content string) (delay float64, target string) {
	content = strings.TrimSpace(content)
	rest := strings.TrimLeft(content, "0123456789.")
	if rest == content {
		return 0, ""
	}
	delay, err := strconv.ParseFloat(strings.TrimSuffix(content, rest), 32)
	if err != nil {
		return 0, ""
	}
	target = strings.TrimLeft(rest, ";, \t")
	if key, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		target = value
	}
	return delay, strings.Trim(target, ` '"`)
}

// addRefresh takes the first refresh. One that only reloads the page is no redirect.
func (r *reader) addRefresh(content string) {
	delay, target := splitRefresh(content)
	if r.Refresh != "" || target == "" {
		return
	}
	if url, ok := r.resolve(target); ok && string(url) != r.url {
		r.Refresh, r.RefreshDelay = shortened(string(url), longestText), int(min(delay, 1<<30))
		r.Late.Refresh = r.late
		r.PastLimit = r.PastLimit || r.late
	}
}

// addLink reports whether the link was kept.
func (r *reader) addLink(reference string, link Link) bool {
	if !r.wantsLinks() {
		return false
	}
	url, ok := r.resolve(reference)
	if !ok {
		return false
	}
	r.PastLimit = r.PastLimit || r.late
	if !r.depth.hasLinks() {
		return false
	}
	link.URL, link.PastLimit = r.scratch.keep(url), r.late
	r.scratch.links = append(r.scratch.links, link)
	return true
}

// wantsLinks is true at every depth until one link is known to lie past the limit.
func (r *reader) wantsLinks() bool { return r.depth.hasLinks() || r.late && !r.PastLimit }

func (r *reader) addAsset(source string, kind AssetKind) {
	if r.Platform == "" && kind != Image && r.depth != Directives {
		r.Platform = platform.OfFile(source)
	}
	// "#" and a template's "{{ name }}" stand in for an image that a script loads later.
	source = strings.TrimSpace(source)
	if !r.depth.hasAssets() || source == "" || source[0] == '#' || strings.Contains(source, "{{") {
		return
	}
	resolved, ok := r.resolve(source)
	if !ok {
		return
	}
	url := r.scratch.keep(resolved)
	if r.scratch.listed[url] = true; len(r.scratch.listed) > len(r.scratch.assets) {
		r.scratch.assets = append(r.scratch.assets, Asset{url, kind})
	}
}

func hasWord(list, word string) bool {
	if len(list) < len(word) {
		return false
	}
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r <= ' ' || r == ',' }) {
		if strings.EqualFold(item, word) {
			return true
		}
	}
	return false
}

// shortened cuts s to at most limit bytes, between two characters.
func shortened(s string, limit int) string {
	if len(s) > limit {
		return strings.Clone(strings.ToValidUTF8(s[:limit], ""))
	}
	return s
}
