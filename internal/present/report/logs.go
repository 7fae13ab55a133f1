package report

import (
	"slices"

	"robotscope/internal/base/text"
	"robotscope/internal/gather/traffic"
	doc "robotscope/internal/present/document"
	"robotscope/internal/present/table"
	"robotscope/robots"
)

// Logs is the totals of access logs by one key or two.
type Logs struct {
	Totals []traffic.Total

	judged *traffic.Judged
	file   *robots.File // the one that judged the requests, or nil if it is unknown
	keys   []traffic.By
	choice traffic.Choice
}

// LogsOf adds up the requests of some crawlers. The file is the one that judged them, or nil if that is unknown.
func LogsOf(judged *traffic.Judged, file *robots.File, choice traffic.Choice, keys ...traffic.By) Logs {
	l := Logs{judged: judged, file: file, keys: keys, choice: choice}
	if len(keys) == 1 {
		l.Totals = judged.Group(keys[0], choice)
	} else {
		l.Totals = judged.GroupWithin(keys[0], keys[1], choice)
	}
	return l
}

func (l Logs) isBy(by traffic.By) bool { return slices.Contains(l.keys, by) }

func (l Logs) isByAgentAlone() bool { return len(l.keys) == 1 && l.isBy(traffic.ByAgent) }

// logColumn is a column of numbers, as a field and as people see it.
type logColumn struct {
	field   table.Column[*traffic.Total]
	heading doc.Column                    // without a name, people are not shown the column
	cell    func(*traffic.Total) doc.Cell // nil to show the field's number
	isAlarm bool                          // any number in it deserves a look
}

func (l Logs) columns() []logColumn {
	reading := l.judged.Reading
	hasBytes := func(t *traffic.Total) bool { return reading.HasBytes() && !t.HasOnlyHits }
	count := func(name, help string, value func(*traffic.Total) int64) table.Column[*traffic.Total] {
		return table.Field(name, help, func(t *traffic.Total) table.Value { return table.Int(value(t)) })
	}
	urls := doc.Column{Name: "URLs", IsMinor: true}
	if l.isBy(traffic.ByURL) {
		urls = doc.Column{}
	}
	columns := []logColumn{
		{
			field:   count("hits", "Requests", func(t *traffic.Total) int64 { return t.Hits }),
			heading: doc.Column{Name: "Requests", Short: "hits"},
		}, {
			field: table.Field("bytes", "The size of their answers. It has no value if a log lacks it.",
				func(t *traffic.Total) table.Value { return table.IntIf(t.Bytes, hasBytes(t)) }),
			heading: doc.Column{Name: "Size", Short: "bytes", IsMinor: true},
			cell: func(t *traffic.Total) doc.Cell {
				return doc.Cell{Text: doc.Say(text.Size(t.Bytes)), IsUnknown: !hasBytes(t)}
			},
		}, {
			field:   count("urls", "Distinct paths with their query", func(t *traffic.Total) int64 { return t.URLs }),
			heading: urls,
		}, {
			field: table.Field("blocked", "Hits that robots.txt blocks for the crawler that made them. "+
				"It has no value if robots.txt is unknown, or answers 429 or 5xx.",
				func(t *traffic.Total) table.Value { return table.IntIf(t.Blocked, l.file != nil) }),
			heading: doc.Column{Name: "Blocked", Short: "blocked"}, isAlarm: true,
		}, {
			field: table.Field("errors", "Hits with a 4xx or 5xx status. It has no value if a log lacks the status.",
				func(t *traffic.Total) table.Value { return table.IntIf(t.Errors, reading.HasStatus()) }),
			heading: doc.Column{Name: "Errors", Short: "errors"}, isAlarm: true,
		},
		{field: table.Field("first", "The time of the first hit, in UTC",
			func(t *traffic.Total) table.Value { return table.TimeIf(t.First.UTC(), !t.HasOnlyHits) })},
		{field: table.Field("last", "The time of the last hit",
			func(t *traffic.Total) table.Value { return table.TimeIf(t.Last.UTC(), !t.HasOnlyHits) })},
	}
	if !reading.Checked {
		return columns
	}
	const when = "If [addresses are checked](#checking-addresses): hits from "
	return append(columns,
		logColumn{field: count("verified", when+"the crawler's own", func(t *traffic.Total) int64 { return t.Verified })},
		logColumn{
			field:   count("unverified", when+"others", func(t *traffic.Total) int64 { return t.Unverified }),
			heading: doc.Column{Name: "Unverified", Short: "unverified"},
			cell: func(t *traffic.Total) doc.Cell {
				return countCell(table.IntIf(t.Unverified, t.Verified+t.Unverified > 0), true)
			},
		})
}

// keyOf is a total's value for one of the keys.
func (l Logs) keyOf(t *traffic.Total, by traffic.By) traffic.Key {
	if by != l.keys[0] {
		return *t.Inner
	}
	return traffic.Key{Text: t.Key, Number: t.Number}
}

func (l Logs) keyField(by traffic.By) table.Column[*traffic.Total] {
	switch by {
	case traffic.ByRule:
		return table.Field("line", "", func(t *traffic.Total) table.Value {
			return table.IntIf(l.keyOf(t, by).Number, l.file != nil)
		})
	case traffic.ByStatus:
		return table.Field(by.String(), "", func(t *traffic.Total) table.Value {
			return table.IntIf(l.keyOf(t, by).Number, l.keyOf(t, by).Number != 0 || l.judged.Reading.HasStatus())
		})
	default:
		return table.TextField(by.String(), "", func(t *traffic.Total) string { return l.keyOf(t, by).Text })
	}
}

// Table is the table of the command logs.
func (l Logs) Table() table.Table[*traffic.Total] {
	totals := table.New[*traffic.Total]("logs")
	for _, by := range l.keys {
		totals.Columns = append(totals.Columns, l.keyField(by))
	}
	for _, column := range l.columns() {
		totals.Columns = append(totals.Columns, column.field)
	}
	return totals.With(l.isBy(traffic.ByRule), table.Field("rule", "With `--by rule`: the text of the line",
		func(t *traffic.Total) table.Value {
			rule := l.ruleAt(l.keyOf(t, traffic.ByRule).Number)
			return table.StringIf(rule, rule != "")
		}))
}

// Write writes a row for each total.
func (l Logs) Write(w *table.Writer) error {
	return l.Table().Write(w, func(yield func(*traffic.Total) bool) {
		for i := 0; i < len(l.Totals) && yield(&l.Totals[i]); {
			i++
		}
	})
}

func (l Logs) ruleAt(line int) string {
	if l.file == nil {
		return ""
	}
	if rule, ok := l.file.RuleAt(line); ok {
		return rule.String()
	}
	return ""
}
