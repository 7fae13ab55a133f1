package saved

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/page"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/internal/gather/traffic"
	"robotscope/robots"
	"robotscope/sitemap"
)

// unsaved lists the fields that a file must not hold, or that are always empty.
var unsaved = []string{
	"Source.Handler", "Source.User", "Source.Saved", "File.Path of source", "File.piped", "Robots.Path", "Result.Err",
	"UnreachedPage.Visit", "Home.Visit", // a Visit, which is tested on its own
	"Visit.Served",              // only a view sets it
	"Cause.Limit", "Cause.Line", // only some kinds have them, and those are tested on their own
}

// fill gives every field a value other than zero.
func fill(t *testing.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(1)
	case reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		v.SetUint(1)
	case reflect.String:
		v.SetString("not UTF-8: \xff")
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(t, v.Index(0))
		fill(t, v.Index(1))
	case reflect.Pointer:
		if v.Type() == reflect.TypeFor[*robots.File]() {
			v.Set(reflect.ValueOf(robots.Parse([]byte("\xef\xbb\xbfUser-agent: *\r\nDisallow: /\xff\r"))))
			return
		}
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem())
	case reflect.Struct:
		fillStruct(t, v)
	default:
		t.Errorf("a %s cannot be saved", v.Type())
	}
}

func fillStruct(t *testing.T, v reflect.Value) {
	if v.Type() == reflect.TypeFor[time.Time]() {
		v.Set(reflect.ValueOf(time.Date(2026, 10, 1, 2, 3, 4, 5, time.UTC)))
		return
	}
	for i := range v.NumField() {
		name := v.Type().Name() + "." + v.Type().Field(i).Name
		inPackage := name + " of " + strings.Split(v.Type().String(), ".")[0]
		switch {
		case name == "UnreachedPage.Visit":
			v.Field(i).Set(reflect.ValueOf(crawl.Visit{Status: 200, Time: time.Unix(1, 0).UTC()}))
		case strings.HasSuffix(name, "].IsUnknown"): // then the value is not saved
		case slices.Contains(unsaved, name), slices.Contains(unsaved, inPackage):
		case !v.Field(i).CanSet():
			t.Errorf("%s is not exported, so it cannot be saved", name)
		default:
			fill(t, v.Field(i))
		}
	}
}

func expectSaved[T any](t *testing.T, fields func(*codec, *T)) {
	t.Helper()
	var want, got T
	fill(t, reflect.ValueOf(&want).Elem())
	writing := &codec{}
	fields(writing, &want)
	reading := &codec{reading: true, version: Version, data: writing.data, allowed: freeMemory}
	fields(reading, &got)
	if writing.fault != 0 || reading.fault != 0 || len(reading.data) != 0 || reading.memory != writing.memory {
		t.Errorf("%T: wrote %+v, and read %+v", want, writing, reading)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%T has a field that is not saved; add it in a fields file:\n got %+v\nwant %+v", want, got, want)
	}
}

func TestEveryFieldIsSaved(t *testing.T) {
	expectSaved(t, headFields)
	expectSaved(t, addressFields)
	expectSaved(t, originFields)
	expectSaved(t, sitemapFields)
	expectSaved(t, chunkFields)
	expectSaved(t, repeatFields)
	expectSaved(t, diagnosticFields)
	expectSaved(t, totalsFields)
	expectSaved(t, visitFields)
	expectSaved(t, labelFields)
	expectSaved(t, assetFields)
	expectSaved(t, assetAnswerFields)
	expectSaved(t, extentFields)
}

func TestEachKindOfCauseKeepsItsNumber(t *testing.T) {
	for _, want := range []diag.Cause{
		{Kind: diag.Status, Status: 7}, {Kind: diag.Refused, Status: 7}, {Kind: diag.Throttled, Status: 7},
		{Kind: diag.TooLarge, Limit: 7}, {Kind: diag.IndexTooDeep, Limit: 7}, {Kind: diag.IndexTooLong, Limit: 7},
		{Kind: diag.TooManyOrigins, Limit: 7}, {Kind: diag.ClosedToUs, Line: 7},
	} {
		var writing codec
		var got diag.Cause
		causeFields(&writing, &want)
		causeFields(&codec{reading: true, version: 1, data: writing.data, allowed: freeMemory}, &got)
		if got != want || writing.data[2] != 7 {
			t.Errorf("%+v was written as %v, and read as %+v", want, writing.data, got)
		}
	}
}

func TestAnOlderBatchLacksALaterField(t *testing.T) {
	type record struct {
		before, after string
		plain         int
		fact          page.Recorded[string]
	}
	first := func(c *codec, r *record) {
		text(c, &r.before)
		text(c, &r.after)
	}
	second := func(c *codec, r *record) {
		text(c, &r.before)
		since(c, 2, &r.plain, count)
		factSince(c, 2, &r.fact, text)
		text(c, &r.after)
	}
	reread := func(r record, version int, fields func(*codec, *record)) (got record) {
		var writing codec
		fields(&writing, &r)
		second(&codec{reading: true, version: version, data: writing.data, allowed: freeMemory}, &got)
		return got
	}
	full := record{"a", "z", 7, page.Recorded[string]{}}
	old := record{before: "a", after: "z", fact: page.Recorded[string]{IsUnknown: true}}
	for name, pair := range map[string][2]record{
		"an old batch":       {reread(full, 1, first), old},
		"an empty fact":      {reread(full, 2, second), full},
		"an old value again": {reread(old, 2, second), old},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %+v, want %+v", name, pair[0], pair[1])
		}
	}
}

// Each field of these types has a record of its own.
func TestEveryListHasARecord(t *testing.T) {
	for kind, want := range map[reflect.Type]string{
		reflect.TypeFor[crawl.Result](): "Visits Labels URLs Assets AssetAnswers Extent",
		reflect.TypeFor[store.Table]():  "Chunks Repeats",
		reflect.TypeFor[site.Snapshot](): "Snapshot Site Address Loaded Settled Diagnostics " +
			"sitemaps clicks",
	} {
		var names []string
		for field := range kind.Fields() {
			names = append(names, field.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s now has the fields %s; give a new one a record in write.go and read.go", kind, got)
		}
	}
}

// The fields files refuse a constant after these, so a new one must raise their limit.
func TestLimitsAreTheLastConstants(t *testing.T) {
	for _, next := range []fmt.Stringer{
		sitemap.HTML + 1, sitemap.NonASCIIURL + 1, sitemap.Alternate + 1,
		robots.FromBodyMeta + 1, page.Action + 1, page.Image + 1,
	} {
		if name := fmt.Sprint(next); !strings.Contains(name, "PANIC") {
			t.Errorf("the %T %s cannot be saved yet", next, name)
		}
	}
}

// Files hold these numbers, so a constant may be added only at the end of its list.
func TestSavedNumbersStay(t *testing.T) {
	got := fmt.Sprint(
		int(diag.MoreSitemapProblems), int(diag.NoSitemapKnown), int(diag.PagesUnknown), int(diag.NotSaved),
		int(sitemap.NonASCIIURL), int(site.Looped), int(site.InIndex), int(crawl.Hidden), int(crawl.AddsParameters),
		int(traffic.ReadFailed), int(traffic.Cancelled), int(versionRecord),
	)
	if want := "28 107 1016 21 12 5 4 4 3 4 3 17"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLoginsAreNotSaved(t *testing.T) {
	const secret = "https://ann:hunter2@shop.example/a"
	problem := sitemap.Problem{
		Examples: []string{secret}, Pages: []byte(secret + secret),
		Occurrences: []sitemap.Occurrence{{Line: 1, End: uint32(len(secret))}, {Line: 2, End: uint32(2 * len(secret))}},
	}
	c := &codec{}
	problemFields(c, &problem)
	if strings.Contains(string(c.data), "hunter2") || !strings.Contains(string(problem.Pages), "hunter2") {
		t.Errorf("wrote %q, and left %q", c.data, problem.Pages)
	}
}
