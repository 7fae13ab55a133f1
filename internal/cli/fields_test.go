package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"robotscope/internal/analyse/view"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/report"
	"robotscope/internal/present/rows"
)

func factsManual() string {
	manual := "| Fact | Is | `compare` tells its changes |\n|---|---|---|\n"
	for _, fact := range view.Facts {
		isCompared := map[bool]string{true: "Yes", false: "No"}[fact.IsCompared]
		manual += fmt.Sprintf("| `%s` | %s | %s |\n", fact.Name, explain.Capital(fact.Help), isCompared)
	}
	return manual
}

// A table of the manual that follows such a comment is made from the declaration of its columns.
var madeTable = regexp.MustCompile(`<!-- From the code: (.*) -->\n(\|.*\n)+`)

func TestTheManualHasEveryField(t *testing.T) {
	checked := &traffic.Judged{Totals: &traffic.Totals{Reading: traffic.Reading{Checked: true}}}
	logs := report.LogsOf(checked, nil, traffic.Choice{}, traffic.ByRule).Table()
	logs.Columns = logs.Columns[1:] // the key has a table of its own
	tables := map[string]string{
		"test": trialTable(false, true).Manual(), "groups": groupTable.Manual(), "class": classTable.Manual(),
		"agents": rows.AgentTable.Manual(), "sitemaps": rows.SitemapTable.Manual(), "links": rows.LinkTable.Manual(),
		"urls":  rows.Fields{Checked: true, Clicks: true, Hits: true, Verified: true}.Table().Manual(),
		"audit": report.FindingTable(true).Manual(), "each URL": report.EvidenceTable(true).Manual(),
		"diff": report.DiffTable(true, true).Manual(), "compare": report.ChangeTable.Manual(),
		"migration": report.MoveTable.Manual(), "logs": logs.Manual(), "facts": factsManual(),
	}
	paths, _ := filepath.Glob("../../docs/*.md")
	for _, path := range paths {
		written, _ := os.ReadFile(path)
		made := madeTable.ReplaceAllStringFunc(string(written), func(old string) string {
			name := madeTable.FindStringSubmatch(old)[1]
			defer delete(tables, name)
			return "<!-- From the code: " + name + " -->\n" + tables[name]
		})
		switch {
		case made == string(written):
		case !*update:
			t.Errorf("%s is out of date; run go test ./internal/cli -update", path)
		default:
			if err := os.WriteFile(path, []byte(made), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name := range tables {
		t.Errorf("the manual has no place for the table %q", name)
	}
}
