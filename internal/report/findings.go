package report

import "robotscope/internal/audit"

// Findings is an audit's findings as rows.
func Findings(format Format, findings []audit.Finding) []byte {
	t := NewTable(format, "check severity message line count examples fix file why").Header()
	for _, f := range findings {
		t.Text(f.Check.ID).Text(f.Severity.String()).Text(f.Message).Int(f.Line).Int(f.Count).
			List(f.Examples).Text(f.Fix).Text(f.File).Text(f.Check.Why)
	}
	return t.Take()
}
