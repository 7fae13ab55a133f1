package words

import (
	"slices"
	"strings"

	"robotscope/internal/base/diag"
)

// readingCodes only say how a source was read, and ask nothing of the user. They stand in the order of their line.
var readingCodes = []diag.Code{
	diag.SavedOn, diag.MovedToTwin, diag.OriginMapped, diag.StaticHostChosen, diag.RobotsMissing, diag.RobotsEmpty,
	diag.DraftInForce, diag.DraftEdited, diag.DraftWithoutSitemaps, diag.HTMLSitemapUsed, diag.LogsCover,
}

// IsReading reports whether a note belongs in the one line that says how its source was read.
func IsReading(d diag.Diagnostic) bool { return slices.Contains(readingCodes, d.Code) }

// Reading is that line, made of the notes of one source that belong in it. It is "" if there are none.
func Reading(notes diag.List) string {
	line := ""
	for _, code := range readingCodes {
		for _, d := range notes {
			if d.Code != code {
				continue
			}
			separator := "; "
			switch {
			case line == "":
				separator = ""
			case code == diag.StaticHostChosen && strings.HasSuffix(line, d.Subject):
				separator, d.Subject = ", ", "which"
			case code == diag.RobotsMissing, code == diag.RobotsEmpty:
				d.Subject = "robots.txt" // the line has named the source
			}
			line += separator + Diagnostic(d)
		}
	}
	return line
}

// Notes words the notes of one source, with that line first.
func Notes(notes diag.List) []string {
	clauses := Diagnostics(slices.DeleteFunc(slices.Clone(notes), IsReading))
	if line := Reading(notes); line != "" {
		return slices.Insert(clauses, 0, line)
	}
	return clauses
}
