package audit_test

import (
	"slices"
	"testing"

	"robotscope/internal/analyse/audit"
	"robotscope/internal/dev/corpus"
	"robotscope/internal/dev/fixture"
	"robotscope/internal/dev/studytest"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/demo"
)

// keysOf counts the pieces of evidence with each key.
func keysOf(report *audit.Report) map[audit.Key]int {
	keys := map[audit.Key]int{}
	for i := range report.Findings {
		for e := range report.Findings[i].Evidence() {
			keys[e.Key]++
		}
	}
	return keys
}

// expectEditsToWork applies each edit of a report, up to a number for each check, and returns how many it tried.
func expectEditsToWork(
	t *testing.T, name string, v studytest.Loaded, report *audit.Report, mostOfACheck int,
) (edits int) {
	t.Helper()
	before := keysOf(report)
	tried := map[string]int{}
	for _, f := range report.Findings {
		if f.Edit == nil || tried[f.Check.ID] == mostOfACheck {
			continue
		}
		tried[f.Check.ID]++
		edits++
		_, edited := auditBy(t, v.Study, f.Edit())
		after := keysOf(edited)
		if key := f.EvidenceAt(0).Key; after[key] >= before[key] {
			t.Errorf("%s: %s stays after its fix: %s", name, f.Check.ID, f.Message)
		}
		for _, left := range edited.Findings {
			isNew := func(e audit.Evidence) bool {
				// A page that was blocked may have faults of its own, which count only now.
				p, isKnown := v.Lookup(e.URL)
				return before[e.Key] == 0 && (!isKnown || !left.Check.NeedsPages() || p.Verdict.Allowed() != site.No)
			}
			// A group that starts to work, and is there to let a crawler in, gets a note that asks for no change.
			asksForNothing := left.Check.ID == "group-leak" && left.Severity == Note
			if !asksForNothing && slices.ContainsFunc(slices.Collect(left.Evidence()), isNew) {
				t.Errorf("%s: the fix of %s (%s) adds %s (%s)", name, f.Check.ID, f.Message, left.Check.ID, left.Message)
			}
		}
	}
	return edits
}

func TestEachEditRemovesItsFindingAndAddsNone(t *testing.T) {
	const all = -1
	edits := 0
	for _, c := range slices.Concat(cases, moreCases) {
		if _, changesRules := c.fires["/robots.txt"]; changesRules {
			v, report := audited(t, fixture.Serve(t, healthy(c.fires)).URL, false)
			edits += expectEditsToWork(t, c.id, v, report, all)
		}
	}
	for _, c := range folderCases {
		v, report := c.build.audit(t)
		edits += expectEditsToWork(t, c.name, v, report, all)
	}
	v, report := audited(t, "demo", true)
	edits += expectEditsToWork(t, "demo", v, report, all)
	v = studytest.Load(t, "demo", withLog(demo.Log(), demo.Ranges()))
	_, report = auditBy(t, v.Study, v.Site.Robots.File)
	edits += expectEditsToWork(t, "demo with its log", v, report, all)
	if edits < 30 {
		t.Errorf("only %d edits were tried", edits)
	}
}

func TestEditsWorkOnRealFiles(t *testing.T) {
	edits := 0
	for _, name := range corpus.Names(t, "robots") {
		v, report := audited(t, corpus.Path(t, "robots", name), false)
		edits += expectEditsToWork(t, name, v, report, 2)
		if slices.ContainsFunc(report.NotRun, func(n audit.NotRun) bool { return n.Lack == audit.TooIntricate }) {
			t.Errorf("%s was not audited to its end: %v", name, report.NotRun)
		}
	}
	t.Logf("%d edits", edits)
}
