package store

// Place is where a URL came from: a sitemap, by its position from 0, or one of the constants.
type Place int32

// The places other than a sitemap.
const (
	InList Place = -1 - iota
	InLink
	InLog
)

// Evidence is a kind of place.
type Evidence uint8

// The kinds of place.
const (
	Sitemap Evidence = iota
	List
	Link
	Log
	evidenceCount
)

func (e Evidence) String() string { return [...]string{"sitemap", "list", "link", "log"}[e] }

// Evidence is the kind of the place.
func (p Place) Evidence() Evidence { return Evidence(max(-p, 0)) }

// Repeat is a further place that names a URL which the store already had.
type Repeat struct {
	Row   Row
	Place Place
}

// maxRepeats bounds the memory for sitemaps that list the same URLs again and again.
const maxRepeats = 20_000_000

// repeats notes each row once for each further place that names it.
type repeats struct {
	all  []Repeat
	seen [evidenceCount]RowSet

	// Sitemaps are many, so seen holds only the rows of the latest one.
	sitemap     Place
	sitemapFrom int
	// relisted holds the rows that a sitemap has named once since it was requested again.
	relisted map[relisting]bool
}

type relisting struct {
	row     Row
	attempt int
}

// note records that chunk again names a row that is stored in chunk first.
func (r *repeats) note(row Row, first, again *Chunk) {
	key := relisting{row, again.attempt}
	if first.place == again.place && first.attempt < again.attempt && !r.relisted[key] {
		r.relisted[key] = true
		return
	}
	r.add(row, first.place, again.place)
}

func (r *repeats) add(row Row, first, again Place) {
	evidence := again.Evidence()
	switch {
	case evidence != Sitemap && first == again:
		return
	case evidence == Sitemap && len(r.all) >= maxRepeats:
		return
	case evidence == Sitemap && again != r.sitemap:
		r.turnTo(again)
	}
	if r.seen[evidence].Add(row) {
		r.all = append(r.all, Repeat{row, again})
	}
}

func (r *repeats) turnTo(sitemap Place) {
	for _, earlier := range r.all[r.sitemapFrom:] {
		if earlier.Place == r.sitemap {
			r.seen[Sitemap].remove(earlier.Row)
		}
	}
	r.sitemap = sitemap
	r.sitemapFrom = len(r.all)
}
