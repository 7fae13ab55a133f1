package site

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"robotscope/internal/text"
)

// Expectation is one line of an expectation file, such as "block GPTBot /".
type Expectation struct {
	File   string
	Line   int
	Allow  bool
	Agent  string
	Target string // a path or a URL, as typed
}

// ReadExpectations reads a file of expectations, or stdin for "-". The parts of
// a line may also be the cells of a CSV or TSV row.
func ReadExpectations(name string, stdin io.Reader) ([]Expectation, error) {
	content, err := readSaved(name, stdin)
	if err != nil {
		return nil, err
	}
	var all []Expectation
	number := 0
	for line := range strings.Lines(content) {
		number++
		if bare := strings.Trim(text.Unquote(line), "\",;| \t"); bare == "" || bare[0] == '#' {
			continue
		}
		e, ok := parseExpectation(line)
		switch {
		case ok && !utf8.ValidString(line):
			return nil, fmt.Errorf("%s:%d: this line is not UTF-8; save the file as UTF-8", name, number)
		case ok:
			if err := CheckAgent(e.Agent); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, number, err)
			}
			if words := strings.Fields(e.Target); slices.ContainsFunc(words[1:], isAddress) {
				return nil, fmt.Errorf("%s:%d: give one path on each line, or write a space within a path as %%20", name, number)
			}
			e.File, e.Line = name, number
			all = append(all, e)
		case all != nil || looksLikeExpectation(line): // anything else above the first is a title or a header
			return nil, fmt.Errorf("%s:%d: expected \"allow AGENT PATH\" or \"block AGENT PATH\", not %q", name, number, strings.TrimSpace(line))
		}
	}
	if all == nil {
		return nil, fmt.Errorf("%s holds no line such as \"allow Googlebot /shop/\" or \"block GPTBot /\"", name)
	}
	return all, nil
}

func looksLikeExpectation(line string) bool {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n,;|\"", r) })
	_, isVerb := parseVerb(words[0])
	return isVerb && len(words) < 3 || slices.ContainsFunc(words, func(word string) bool {
		return word[0] == '/' || len(words) == 3 && isAddress(word)
	})
}

func parseVerb(word string) (allow, ok bool) {
	switch strings.TrimSuffix(strings.ToLower(text.Unquote(word)), ":") {
	case "allow", "allowed":
		return true, true
	case "block", "blocked", "disallow", "disallowed", "deny":
		return false, true
	default:
		return false, false
	}
}

func parseExpectation(line string) (Expectation, bool) {
	for _, separator := range separators {
		cells, _ := newTableReader(line, separator).Read()
		cells = slices.DeleteFunc(cells, func(cell string) bool { return text.Unquote(cell) == "" })
		if e, ok := fromCells(cells); ok {
			return e, true
		}
		if len(cells) == 1 && strings.HasSuffix(strings.TrimSpace(line), string(separator)) {
			line = cells[0] // a spreadsheet kept the line in one cell, and added empty ones
		}
	}
	line, _, _ = strings.Cut(strings.ReplaceAll(text.Unquote(line), "\t", " "), " #")
	words := splitQuery(line)
	if len(words) < 3 {
		return Expectation{}, false
	}
	// An agent's name and a path may both hold spaces; the path starts where it looks like one.
	start := 2 + slices.IndexFunc(words[2:], isAddress)
	if start < 2 {
		if start = 2; len(words) > 3 {
			return Expectation{}, false
		}
	}
	allow, ok := parseVerb(words[0])
	return Expectation{Allow: allow, Agent: strings.Join(words[1:start], " "), Target: strings.Join(words[start:], " ")}, ok
}

// fromCells takes the verdict, the agent and the path in any order.
func fromCells(cells []string) (e Expectation, ok bool) {
	verb := slices.IndexFunc(cells, func(cell string) bool {
		e.Allow, ok = parseVerb(cell)
		return ok
	})
	if !ok || len(cells) < 3 {
		return e, false
	}
	cells = slices.Delete(cells, verb, verb+1)
	target := slices.IndexFunc(cells, isAddress)
	if target < 0 {
		target = 1
	}
	e.Target = cells[target]
	e.Agent = text.Unquote(slices.Delete(cells, target, target+1)[0])
	return e, true
}
