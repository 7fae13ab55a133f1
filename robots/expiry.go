package robots

import (
	"slices"
	"strings"
	"time"
)

// parseExpiry reads the date of unavailable_after: RFC 822, RFC 850, ISO 8601
// and their common variants. A date without a zone is in UTC.
func parseExpiry(value string) (time.Time, bool) {
	const longest = 64
	if len(value) > longest {
		return time.Time{}, false
	}
	words := strings.Fields(strings.ToUpper(strings.ReplaceAll(value, ",", " ")))
	words = slices.DeleteFunc(words, isWeekday)
	if len(words) == 0 {
		return time.Time{}, false
	}
	words[len(words)-1] = numericZone(words[len(words)-1])
	value = strings.Join(words, " ")

	for _, day := range [...]string{
		"2006-01-02", "2 Jan 2006", "2-Jan-2006", "2 Jan 06", "2-Jan-06", "2 January 2006", "2-January-2006",
		"Jan 2 2006", "January 2 2006", "2006/01/02", "20060102",
	} {
		if when, ok := parseWithClock(day, value); ok {
			return when, true
		}
	}
	when, err := time.Parse("Jan 2 15:04:05 2006", value)
	return when, err == nil
}

// parseWithClock reads a day in the given layout, with any time and zone after it.
func parseWithClock(day, value string) (time.Time, bool) {
	for _, clock := range [...]string{"", " 15:04:05", "T15:04:05", " 15:04", "T15:04", "T150405", " 3:04:05 PM", " 3:04 PM"} {
		for _, zone := range [...]string{"", " Z0700", "Z07:00", "Z0700", " Z07:00", "Z07"} {
			if when, err := time.Parse(day+clock+zone, value); err == nil {
				return when, true
			}
		}
	}
	return time.Time{}, false
}

// numericZone replaces a zone's name by its offset. Package time would read the
// name by the zone of the machine it runs on.
func numericZone(word string) string {
	switch word {
	case "GMT", "UT", "UTC":
		return "+0000"
	case "CET":
		return "+0100"
	case "CEST":
		return "+0200"
	case "JST":
		return "+0900"
	case "EDT":
		return "-0400"
	case "EST", "CDT":
		return "-0500"
	case "CST", "MDT":
		return "-0600"
	case "MST", "PDT":
		return "-0700"
	case "PST":
		return "-0800"
	}
	return word
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(word) >= len("Sun") && strings.HasPrefix(strings.ToUpper(day.String()), word) {
			return true
		}
	}
	return false
}
