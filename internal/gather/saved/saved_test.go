package saved_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/dev/fixture"
	"robotscope/internal/dev/studytest"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/saved"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/input/accesslog"
	"robotscope/internal/input/source"
	"robotscope/internal/present/explain"
	"robotscope/internal/study"
)

// smallShop has something of everything that a file holds.
func smallShop() fixture.Files {
	return fixture.Files{
		"/robots.txt": "User-agent: *\r\nDisallow: /cart\r\nSitemap: {origin}/index.xml\r\n",
		"/index.xml":  fixture.Index("/a.xml", "/b.xml", "/gone.xml"),
		"/a.xml": fixture.URLSet("/", "/cart", "/old",
			"<loc>{origin}/boots</loc><lastmod>2026-10-01</lastmod>", "<loc>{origin}/hats</loc><lastmod>soon</lastmod>"),
		"/b.xml": fixture.URLSet("/boots", "/lost", "https://other.example/x"),
		"/":      fixture.HTML(`<link rel=stylesheet href=/a.css>`, "/boots", "/hidden", "/old", "https://other.example/"),
		"/boots": fixture.HTML(`<link rel=canonical href="/hats"><link rel=alternate hreflang=de href=/de>`, "/"),
		"/hats":  "!X-Robots-Tag: noindex\n" + fixture.HTML("", "/cart"),
		"/old":   "!301 /boots",
	}
}

func crawled(tb testing.TB, name string, config site.Config) *study.Study {
	return studytest.Check(tb, studytest.Load(tb, name, config), true).Study
}

func stateOf(s *study.Study) saved.State {
	state := saved.State{Crawl: s.Recorder.Result(), Snapshot: s.Snapshot()}
	if joined := s.Logs.Traffic(); joined != nil {
		state.Logs = joined.Totals
	}
	return state
}

func write(tb testing.TB, state saved.State) []byte {
	var file bytes.Buffer
	w := saved.NewWriter(&file)
	if err := errors.Join(w.Write(state), w.End()); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func open(tb testing.TB, file []byte) (*study.Study, error) {
	src, err := source.Parse("-", bytes.NewReader(file))
	if err != nil || !src.IsSaved() {
		return nil, &saved.FormatError{Fault: saved.NotASavedSite}
	}
	return study.Open(tb.Context(), src, site.Config{})
}

// useAll does with a saved site what the commands do.
func useAll(tb testing.TB, s *study.Study) *audit.Report {
	defer s.Close()
	s.Load(tb.Context())
	loaded := studytest.Look(tb, s)
	plan := loaded.Plan(tb, false)
	plan.Depth = page.Assets
	plan.Related = true
	s.Check(tb.Context(), plan, nil)
	v := studytest.Check(tb, studytest.Look(tb, s), true)
	for p := range v.Pages() {
		chain := view.Inspected(v.View, s.Inspect(tb.Context(), p.URL()))
		_ = explain.FactsOf(chain)
		_ = explain.FactsOf(view.ChainOf(p))
		_ = p.LastMod()
	}
	for _, i := range v.SitemapTree() {
		_, _ = explain.SitemapState(v.Sitemap(i))
	}
	if v.Traffic != nil {
		v.Traffic.HitsByDay(traffic.Choice{})
	}
	words.Diagnostics(v.Diagnostics.With(view.Gaps(v.View)...))
	result, err := audit.Run(tb.Context(), v.View)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func TestACutFileOpensWithWhatIsWhole(t *testing.T) {
	file := write(t, stateOf(crawled(t, fixture.Serve(t, smallShop()).URL, site.Config{})))
	hasOpened := false
	for size := 1; size < len(file); size += 1 + size%7 {
		s, err := open(t, file[:size])
		if refusal, ok := errors.AsType[*saved.FormatError](err); ok && refusal.Fault == saved.Empty && !hasOpened {
			continue
		}
		if err != nil {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
		hasOpened = true
		if gaps := useAll(t, s).Gaps; !gaps.Has(diag.SavedCut) {
			t.Fatalf("cut to %d bytes, it has the gaps %v", size, gaps)
		}
	}
}

func TestAPowerCutLeavesTheWholeBatches(t *testing.T) {
	file := write(t, stateOf(crawled(t, source.Demo, site.Config{})))
	zeroed := func(from, to int) []byte { return slices.Concat(file[:from], make([]byte, to-from), file[to:]) }
	cuts := [][]byte{append(bytes.Clone(file), make([]byte, 4096)...), zeroed(len(file)-2000, len(file)-1488)}
	for _, lost := range []int{1, 7, 20, 40, 500, 513, 3000} {
		cuts = append(cuts, zeroed(len(file)-lost, len(file)))
	}
	for i, cut := range cuts {
		held, err := saved.Read(&source.File{Path: fixture.File(t, "cut.rscope", string(cut))})
		if err != nil || !held.Cut || len(held.Crawl.Visits) == 0 {
			t.Errorf("cut %d: %v", i, err)
		}
	}
}

func TestAnyChangedByteIsRefused(t *testing.T) {
	file := write(t, stateOf(crawled(t, fixture.Serve(t, smallShop()).URL, site.Config{})))
	for at := range file {
		damaged := bytes.Clone(file)
		damaged[at] ^= 1 << (at % 8)
		if damaged[len(file)-1] == 0 {
			continue // a power cut leaves that
		}
		if _, err := open(t, damaged); !errors.As(err, new(*saved.FormatError)) {
			t.Fatalf("byte %d was changed, and the error is %v", at, err)
		}
	}
}

func seedRecords(tb testing.TB) []byte {
	line := `203.0.113.7 - - [0%d/Oct/2026:10:00:00 +0000] "GET %s HTTP/1.1" 200 5 "-" "bingbot/2.0"` + "\n"
	log := fmt.Sprintf(line+line+line, 1, "/cart", 3, "/cart", 2, "/robots.txt")
	var config site.Config
	config.Options.URLLists = []string{fixture.File(tb, "clicks.csv", "Page,Clicks\n/boots,7\n/listed,2\n")}
	config.Options.Logs.Files = []accesslog.File{accesslog.FromReader("access.log", strings.NewReader(log))}
	records, err := saved.Records(write(tb, stateOf(crawled(tb, fixture.Serve(tb, smallShop()).URL, config))))
	if err != nil {
		tb.Fatal(err)
	}
	return records
}

func openAndUse(tb testing.TB, records []byte) (opened bool) {
	s, err := open(tb, saved.Frame(records))
	if err == nil {
		useAll(tb, s)
	} else if !errors.As(err, new(*saved.FormatError)) {
		tb.Fatal(err)
	}
	return err == nil
}

// FuzzRecords changes the records, and not the file, as its checksums would stop almost every change.
func FuzzRecords(f *testing.F) {
	f.Add(seedRecords(f))
	f.Fuzz(func(t *testing.T, records []byte) { openAndUse(t, records) })
}

func FuzzFile(f *testing.F) {
	f.Add(saved.Frame(seedRecords(f)))
	f.Fuzz(func(t *testing.T, file []byte) {
		if s, err := open(t, file); err == nil {
			useAll(t, s)
		}
	})
}

func TestChangedRecordsCauseNoPanic(t *testing.T) {
	records := seedRecords(t)
	random := rand.New(rand.NewPCG(1, 2))
	opened := 0
	for range 600 {
		changed := bytes.Clone(records)
		at := random.IntN(len(changed))
		for changed[at] >= ' ' && random.IntN(10) > 0 { // numbers and flags matter more than text
			at = random.IntN(len(changed))
		}
		changed[at] = []byte{0, 1, 2, changed[at] + 1, changed[at] - 1, 9, 127, 255}[random.IntN(8)]
		if openAndUse(t, changed) {
			opened++
		}
	}
	if opened < 100 {
		t.Errorf("only %d changed files opened, so the test shows little", opened)
	}
}

// fullDisk takes some bytes, and then no more.
type fullDisk struct {
	bytes.Buffer
	room int
}

func (d *fullDisk) Write(p []byte) (int, error) {
	n, _ := d.Buffer.Write(p[:min(len(p), d.room-d.Len())])
	if n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func TestAFullDiskKeepsWhatWasWritten(t *testing.T) {
	state := stateOf(crawled(t, source.Demo, site.Config{}))
	disk := &fullDisk{room: len(write(t, state)) * 9 / 10}
	w := saved.NewWriter(disk)
	if err := w.Write(state); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v", err)
	}
	disk.room *= 2
	if err := w.End(); err == nil {
		t.Error("a file with a hole was marked as whole")
	}
	s, err := open(t, disk.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	s.LoadWithRendering(t.Context())
	result := s.Recorder.Result()
	if n := len(result.Visits); n < len(state.Crawl.Visits)/2 || !result.Missed.Has(diag.SavedWhileFetching) {
		t.Errorf("%d of %d visits, with the gaps %v", n, len(state.Crawl.Visits), result.Missed)
	}
}

func TestSavingCanStartInMidSession(t *testing.T) {
	server := fixture.Serve(t, smallShop())
	path := filepath.Join(t.TempDir(), "shop.rscope")
	checked := studytest.Check(t, studytest.Load(t, server.URL, site.Config{}), false)
	saver := checked.Study.Saver
	if err := saver.Start(path); err != nil {
		t.Fatal(err)
	}
	if err := saver.Start(path); !errors.Is(err, os.ErrExist) {
		t.Errorf("a second start: %v", err)
	}
	if _, err := saved.Continue(path); !errors.Is(err, saved.ErrBusy) {
		t.Errorf("a second writer: %v", err)
	}
	want := studytest.Check(t, checked, true)
	if err := saver.Close(); err != nil {
		t.Fatal(err)
	}
	requests := len(server.Paths())

	s := studytest.Open(t, path, site.Config{})
	s.LoadWithRendering(t.Context())
	got := studytest.Look(t, s)
	studytest.Expect(t, "pages", studytest.Labels(got), studytest.Labels(want))
	studytest.Expect(t, "robots.txt", s.Served.File.String(), want.Study.Served.File.String())
	studytest.Expect(t, "requests", len(server.Paths()), requests)
	for i, visit := range want.Crawl.Visits {
		visit.Time = visit.Time.Round(0).UTC()
		if fmt.Sprintf("%+v", got.Crawl.Visits[i]) != fmt.Sprintf("%+v", visit) {
			t.Errorf("got %+v\nwant %+v", got.Crawl.Visits[i], visit)
		}
	}
	for row := range store.Row(want.Len) {
		if !reflect.DeepEqual(got.Places(row), want.Places(row)) {
			t.Errorf("%s came from %v, want %v", want.URL(row), got.Places(row), want.Places(row))
		}
	}
}

func TestNoSecretIsSaved(t *testing.T) {
	files := smallShop()
	files["/"] = "!Set-Cookie: session=hunter1\n" +
		fixture.HTML(`<link rel=canonical href="https://ann:hunter2@other.example/">`, "https://ann:hunter3@other.example/") +
		"<p>hunter4"
	files["/old"] = "!301 https://ann:hunter5@other.example/"
	files["/b.xml"] = fixture.URLSet("<loc>https://ann:hunter6@other.example/a b</loc>")
	server := fixture.Serve(t, files)
	withLogin := func(password string) string { return strings.Replace(server.URL, "://", "://ann:"+password+"@", 1) }
	var config site.Config
	config.Options.Header = map[string][]string{"X-Token": {"hunter7"}}
	config.Options.Sitemaps = []string{withLogin("hunter8") + "/index.xml"}
	config.Options.URLLists = []string{fixture.File(t, "urls.txt", withLogin("hunter9")+"/listed")}
	records, err := saved.Records(write(t, stateOf(crawled(t, withLogin("hunter0")+"/boots", config))))
	if err != nil || !bytes.Contains(records, []byte("/listed")) {
		t.Fatal(err)
	}
	if at := bytes.Index(records, []byte("hunter")); at >= 0 {
		t.Errorf("the file holds %q", records[max(at-40, 0):at+7])
	}
}

// largeCrawl has 100,000 visits with 100 links each.
func largeCrawl(b *testing.B) saved.State {
	const pages, links = 100_000, 100
	files, _ := fixture.Shop{Origin: "https://shop.example", Seed: 1, URLs: pages}.Files()
	state := stateOf(studytest.Load(b, fixture.Folder(b, files), site.Config{}).Study)
	random := rand.New(rand.NewPCG(1, 2))
	result := &state.Crawl
	result.Extent = crawl.Extent{Checked: true, Crawled: true}
	for row := range store.Row(state.Snapshot.Len) {
		visit := crawl.Visit{Row: row, Time: state.Snapshot.Site.Now(), Status: 200, FinalStatus: 200, Depth: page.Whole}
		visit.Facts = page.Facts{HTML: true, Title: fmt.Sprint("Boots ", row), Hash: random.Uint64()}
		visit.Canonicals = []page.Canonical{{URL: state.Snapshot.URL(row)}}
		for i := range links {
			to := i // half are the menu
			if i >= links/2 {
				to = random.IntN(state.Snapshot.Len)
			}
			visit.Links = append(visit.Links, crawl.Link{To: crawl.Target(to), Label: uint32(to)})
		}
		result.Visits = append(result.Visits, visit)
		result.Labels.Add(visit.Title, crawl.Label{})
	}
	return state
}

func BenchmarkLargeCrawl(b *testing.B) {
	state := largeCrawl(b)
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			_ = saved.NewWriter(io.Discard).Write(state)
		}
	})
	file := write(b, state)
	path := fixture.File(b, "shop.rscope", string(file))
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			studytest.Open(b, path, site.Config{}).LoadWithRendering(b.Context())
		}
		b.ReportMetric(float64(len(file))/1e6, "MB")
	})
}

func TestAnInterruptedResumeLosesNothing(t *testing.T) {
	server := fixture.Serve(t, fixture.Files{"/sitemap.xml": fixture.URLSet("/"), "/": fixture.HTML("")})
	path := fixture.File(t, "shop.rscope", string(write(t, stateOf(crawled(t, server.URL, site.Config{})))))
	src, _ := source.Parse(server.URL, nil)
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	for range 2 {
		s, err := study.OpenSaving(t.Context(), src, site.Config{}, study.Saving{Path: path, Resume: true})
		if err != nil {
			t.Fatal(err)
		}
		s.Load(interrupted)
		s.Close()
	}
	s := studytest.Open(t, path, site.Config{})
	s.LoadWithRendering(t.Context())
	if v := studytest.Look(t, s); len(v.Crawl.Visits) != 1 || len(view.Gaps(v.View)) > 0 {
		t.Errorf("%d visits, and the gaps %v", len(v.Crawl.Visits), view.Gaps(v.View))
	}
}
