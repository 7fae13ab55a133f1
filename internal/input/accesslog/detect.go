package accesslog

import (
	"cmp"
	"slices"
	"strings"
)

const (
	sampleLines = 200
	// A format must read one in this many of the first lines. A container's log can begin with other messages.
	leastShare = 10
)

// detect finds the format of a file from its first lines.
func detect(head string) (*Format, *FormatError) {
	if format := detectColumns(firstLines(head, nil)); format != nil {
		return format, nil
	}
	lines := sample(head)
	best := bestFit(lines, knownFormats())
	if best.findsAgents() {
		return best.format, nil
	}
	guess := bestGuess(lines)
	switch {
	case guess.isSure && guess.fit.agents > 2*best.agents && guess.fit.readsEnoughOf(lines):
		return guess.fit.format, nil
	case guess.fit.agents <= 2*best.agents && best.readsEnoughOf(lines):
		return best.format, nil
	}
	return nil, &FormatError{Problem: NoFormat, Suggestion: guess.text, Month: unknownMonth(lines)}
}

// formatOf finds the lines of a format that the user gave, inside whatever wraps them. With none, it detects one.
func formatOf(head string, given *Format) (*Format, *FormatError) {
	if given == nil {
		return detect(head)
	}
	if best := bestFit(sample(head), []*Format{given}); best.readable > 0 {
		return best.format, nil
	}
	refusal := &FormatError{Problem: WrongFormat}
	found, failure := detect(head)
	switch {
	case failure != nil:
		refusal.Suggestion, refusal.Month = failure.Suggestion, failure.Month
	case found.guessed != "":
		refusal.Suggestion = found.guessed
	case slices.Contains(FormatNames(), found.name):
		refusal.Suggestion = found.name
	}
	return nil, refusal
}

// sample returns the lines that decide the format. Where other programs' messages come first, it passes over them.
func sample(head string) []string {
	lines := firstLines(head, nil)
	if countOf(lines, namesMethod)*leastShare < len(lines) {
		if requests := firstLines(head, namesMethod); len(requests) >= leastShare {
			return requests
		}
	}
	return lines
}

// firstLines leaves out the empty lines, and those that keep refuses. Keep may be nil.
func firstLines(head string, keep func(string) bool) []string {
	var lines []string
	for line := range strings.Lines(head) {
		line = strings.TrimSpace(line)
		if line != "" && (keep == nil || keep(line)) {
			lines = append(lines, line)
		}
		if len(lines) == sampleLines {
			break
		}
	}
	return lines
}

func countOf(values []string, holds func(string) bool) (count int) {
	for _, value := range values {
		if holds(value) {
			count++
		}
	}
	return count
}

// fit is how well a format reads some lines.
type fit struct {
	format                    *Format
	readable, agents, clients int // lines: all, those with a real User-Agent, and those with an address
}

func (f fit) isBetterThan(other fit) bool {
	return cmp.Or(f.agents-other.agents, f.readable-other.readable, f.clients-other.clients) > 0
}

func (f fit) findsAgents() bool { return f.agents*2 > f.readable }

func (f fit) readsEnoughOf(lines []string) bool { return f.readable >= max(1, len(lines)/leastShare) }

// bestFit tries each format inside each wrapping. Of those that fit equally well, it gives the simplest.
func bestFit(lines []string, formats []*Format) (best fit) {
	for wrappers, inner := range unwrappings(lines) {
		for _, format := range formats {
			// A user's name may hold spaces, so a format string can also swallow a wrapper that has an address.
			isCustom := format.name == customName
			tried := format.try(wrappers, inner)
			if tried.isBetterThan(best) || isCustom && tried.clients > 0 && !best.isBetterThan(tried) {
				best = tried
			}
			if !isCustom && best.findsAgents() && best.clients*2 > len(lines) {
				return best
			}
		}
	}
	if !best.readsEnoughOf(lines) && len(formats) > 1 {
		return fit{}
	}
	return best
}

// try reads the lines that are left once some wrappers are taken off.
func (f *Format) try(wrappers []wrapper, lines []string) fit {
	var parser Parser
	parser.Use(f)
	wrapped := *f
	wrapped.wrappers = wrappers
	result := fit{format: &wrapped}
	for _, line := range lines {
		if parser.Skim(line) != Readable {
			continue
		}
		if _, outcome := parser.Request(); outcome == Unreadable {
			continue
		}
		result.readable++
		wrapped.hasLongFront = wrapped.hasLongFront || splitFront(parser.fields[frontField]).isWrapped
		if agentLikeness(parser.RawAgent()) > 0 {
			result.agents++
		}
		if parser.Addresses(nil) != nil {
			result.clients++
		}
	}
	if f.template == nil && result.readable > 0 {
		wrapped.markers = parser.json.markersFor(lines)
	}
	return result
}
