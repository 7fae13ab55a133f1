package crawl

import (
	"hash/maphash"
	"slices"
	"strings"

	"robotscope/internal/base/hashindex"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
)

// Bounds on the tables, for a site on which every link or asset is different.
const (
	mostLabels = 1 << 20 // past it, links lose their text
	mostAssets = 200_000
)

// tables gives each label, URL and asset of a result one position, which all visits share.
type tables struct {
	result                  *Result
	labelAt, urlAt, assetAt hashindex.Index
	texts                   strings.Builder
	spare                   []Link
	// assetLists holds the latest list of assets of each length, which the pages of one template share.
	assetLists [128][]uint32
}

var hashSeed = maphash.MakeSeed()

func hashOf(text string) uint32 { return uint32(maphash.String(hashSeed, text)) }

func tablesOf(r *Result) *tables {
	return &tables{
		result:  r,
		labelAt: hashindex.Of(len(r.Labels), func(at int) uint32 { return hashOf(r.Labels[at].Text) }),
		urlAt:   hashindex.Of(len(r.URLs), func(at int) uint32 { return hashOf(r.URLs[at]) }),
		assetAt: hashindex.Of(len(r.Assets), func(at int) uint32 { return hashOf(r.Assets[at].URL) }),
	}
}

// links cuts a page's list from a shared block, as a list of its own would waste up to an eighth.
func (t *tables) links(located []locatedLink) []Link {
	const blockSize = 16 << 10
	if len(located) == 0 {
		return nil
	}
	if len(t.spare) < len(located) {
		t.spare = make([]Link, max(blockSize, len(located)))
	}
	links := t.spare[:len(located):len(located)]
	t.spare = t.spare[len(located):]
	t.labelAt.Reserve(len(located), 0)
	t.urlAt.Reserve(len(located), 0)
	for i, link := range located {
		label := Label{Text: link.Text, Kind: link.Kind, NoFollow: link.NoFollow, PastLimit: link.PastLimit}
		links[i] = Link{To: t.target(link), Label: t.label(label)}
	}
	return links
}

func (t *tables) target(link locatedLink) Target {
	if link.hasRow {
		return Target(link.row)
	}
	hash := hashOf(link.URL)
	slot := t.urlAt.Find(hash, func(at uint32) bool { return t.result.URLs[at] == link.URL })
	at, isKnown := slot.Position()
	if !isKnown {
		at = add(&t.result.URLs, t.keep(link.URL))
		t.urlAt.Fill(slot, hash, at)
	}
	return Target(at) | withoutRow
}

func (t *tables) label(label Label) uint32 {
	hash := hashOf(label.Text)
	slot := t.labelAt.Find(hash, func(at uint32) bool { return t.result.Labels[at] == label })
	at, isKnown := slot.Position()
	switch {
	case isKnown:
	case len(t.result.Labels) >= mostLabels && label.Text != "":
		label.Text = ""
		return t.label(label)
	default:
		label.Text = t.keep(label.Text)
		at = add(&t.result.Labels, label)
		t.labelAt.Fill(slot, hash, at)
	}
	return at
}

func (t *tables) assets(address *site.Address, assets []page.Asset) (used []uint32) {
	used = slices.Grow(used, len(assets))
	t.assetAt.Reserve(len(assets), 0)
	for _, asset := range assets {
		hash := hashOf(asset.URL)
		slot := t.assetAt.Find(hash, func(at uint32) bool { return t.result.Assets[at].URL == asset.URL })
		at, isKnown := slot.Position()
		if !isKnown {
			if len(t.result.Assets) >= mostAssets || !address.IsOwn(asset.URL) {
				continue
			}
			at = add(&t.result.Assets, page.Asset{URL: t.keep(asset.URL), Kind: asset.Kind})
			t.assetAt.Fill(slot, hash, at)
		}
		used = append(used, at)
	}
	latest := &t.assetLists[len(used)%len(t.assetLists)]
	if !slices.Equal(*latest, used) {
		*latest = used
	}
	return *latest
}

// keep copies a text into a shared block. The garbage collector would spend a fifth of a crawl on single ones.
func (t *tables) keep(text string) string {
	const blockSize = 32 << 10
	if t.texts.Len()+len(text) > t.texts.Cap() {
		t.texts.Reset()
		t.texts.Grow(blockSize)
	}
	t.texts.WriteString(text)
	return t.texts.String()[t.texts.Len()-len(text):]
}

// add gives the position of the new item.
func add[T any](list *[]T, item T) uint32 {
	at := len(*list)
	if at == cap(*list) {
		*list = slices.Grow(*list, at) // append alone would copy a long list far more often
	}
	*list = append(*list, item)
	return uint32(at)
}
