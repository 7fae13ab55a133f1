package robots

import (
	"slices"
	"sort"
	"strings"

	"github.com/dunglas/httpsfv"
)

// statement is a Content-Signal or Content-Usage line.
type statement struct {
	line     Line
	scheme   Scheme
	audience *audience // nil above the first group
	path     string    // "" if it covers the site
	list     string
	pattern  pattern
	consents consents
	fault    listFault
}

func (s *statement) text() string { return s.scheme.String() + ": " + s.line.Value }

// normal is the line's value with its keys in order. A repeated key keeps its own order, as its last value counts.
func (s *statement) normal() string {
	items, _ := splitList(s.scheme, s.list)
	if len(items) == 0 {
		return s.line.Value
	}
	slices.SortStableFunc(items, func(a, b item) int { return strings.Compare(a.key, b.key) })
	var entries []string
	for _, item := range items {
		entries = append(entries, item.key+"="+item.value)
	}
	return trimSpace(s.path + " " + strings.Join(entries, ", "))
}

// audience is the run of User-agent lines that a statement stands under.
type audience struct{ values []string }

func (a *audience) includes(s Selection) bool {
	return a != nil && slices.ContainsFunc(a.values, s.isNamedIn)
}

func (f *File) statements() []statement { return f.stated.get(f.readStatements) }

// statementsIn finds those of one of f.Groups, so that an agent need not read those of all others.
func (f *File) statementsIn(group int) []statement {
	all := f.statements()
	startOf := func(group int) int {
		return sort.Search(len(all), func(i int) bool {
			return group < len(f.Groups) && all[i].line.Number > f.Groups[group].Line()
		})
	}
	return all[startOf(group):startOf(group+1)]
}

// readStatements reads the file's lines of both schemes. Here such a line ends a run
// of User-agent lines, as the IETF's draft says, although for verdicts it does not.
func (f *File) readStatements() []statement {
	var statements []statement
	var current *audience
	ended := true
	for line := range f.Lines() {
		scheme, isStatement := schemeOfKey(line.Key)
		switch {
		case line.Kind == UserAgent:
			if ended {
				current, ended = &audience{}, false
			}
			current.values = append(current.values, line.Value)
		case line.Kind == Allow || line.Kind == Disallow:
			ended = true
		case isStatement:
			ended = true
			statements = append(statements, readStatement(line, scheme, current))
		}
	}
	return statements
}

func schemeOfKey(key string) (Scheme, bool) {
	if sameLetters(key, ContentUsage.String()) {
		return ContentUsage, true
	}
	return ContentSignal, sameLetters(key, ContentSignal.String())
}

func readStatement(line Line, scheme Scheme, audience *audience) statement {
	s := statement{line: line, scheme: scheme, audience: audience, list: line.Value}
	if strings.HasPrefix(line.Value, "/") {
		path, list, _ := strings.Cut(strings.ReplaceAll(line.Value, "\t", " "), " ")
		s.path, s.list = path, trimSpace(list)
	}
	rfc := RFC9309.traits()
	s.pattern = rfc.newPattern(Rule{Pattern: s.path})
	s.consents, s.fault = readList(scheme, s.list)
	return s
}

// consents holds an answer for each Use.
type consents [UseInSearch + 1]Consent

func (c consents) list(scheme Scheme, line int, text string) Preferences {
	var preferences Preferences
	for _, use := range Uses() {
		if c[use] != Unstated {
			preferences = append(preferences, Preference{scheme, use, c[use], line, text})
		}
	}
	return preferences
}

// vocabulary is how a scheme spells the uses and the answers.
type vocabulary struct {
	keys    []string // by Use
	answers []string // by Consent
	retired []string
}

// vocabularies is indexed by Scheme.
var vocabularies = [...]vocabulary{
	ContentSignal: {keys: []string{"ai-train", "ai-input", "search"}, answers: []string{"", "yes", "no"}},
	ContentUsage: {
		keys: []string{"train-ai", "ai-use", "search"}, answers: []string{"", "y", "n"},
		retired: []string{"all", "bots", "train-genai", "ai-output"},
	},
}

func otherScheme(scheme Scheme) Scheme {
	if scheme == ContentSignal {
		return ContentUsage
	}
	return ContentSignal
}

// item is one key=value of a list.
type item struct{ key, value string }

// isReuseLevel is true of Cloudflare's use=, which says how much may be quoted. It is no yes or no.
func (i item) isReuseLevel(scheme Scheme) bool {
	levels := []string{"immediate", "reference", "full"}
	return scheme == ContentSignal && i.key == "use" && slices.Contains(levels, i.value)
}

// listFault is the first thing in a list that cannot be read.
type listFault struct {
	kind FaultKind
	word string
}

// readList gives what a list states, and its first fault. A key that is repeated takes its last value.
func readList(scheme Scheme, list string) (consents, listFault) {
	items, ok := splitList(scheme, list)
	if !ok {
		return consents{}, listFault{kind: BadSyntax}
	}
	if len(items) == 0 {
		return consents{}, listFault{kind: EmptyList}
	}
	var stated consents
	var first listFault
	own := vocabularies[scheme]
	for _, item := range items {
		if use := slices.Index(own.keys, item.key); use >= 0 {
			stated[use] = Consent(max(slices.Index(own.answers, item.value), 0))
		}
		if first.kind == NoFault {
			first = item.fault(scheme)
		}
	}
	return stated, first
}

func (i item) fault(scheme Scheme) listFault {
	own, other := vocabularies[scheme], vocabularies[otherScheme(scheme)]
	known := slices.Contains(own.keys, i.key)
	switch {
	case i.isReuseLevel(scheme), known && slices.Index(own.answers, i.value) > 0:
		return listFault{}
	case known && slices.Index(other.answers, i.value) > 0:
		return listFault{OtherSpelling, i.value}
	case known, scheme == ContentSignal && i.key == "use":
		return listFault{BadValue, i.key}
	case slices.Contains(other.keys, i.key):
		return listFault{OtherSpelling, i.key}
	case slices.Contains(own.retired, i.key):
		return listFault{RetiredKey, i.key}
	}
	return listFault{UnknownKey, i.key}
}

func splitList(scheme Scheme, list string) ([]item, bool) {
	if scheme == ContentUsage {
		return splitDictionary(list)
	}
	// Content-Signal has no grammar, so letter case and spaces are forgiven.
	var items []item
	for entry := range strings.SplitSeq(lowerASCII(list), ",") {
		if trimSpace(entry) == "" {
			continue
		}
		key, value, found := strings.Cut(entry, "=")
		if !found || strings.Contains(value, "=") {
			return nil, false
		}
		items = append(items, item{trimSpace(key), trimSpace(value)})
	}
	return items, true
}

// splitDictionary reads a Structured Field of RFC 9651. Only a bare word counts as a value.
func splitDictionary(list string) ([]item, bool) {
	dictionary, err := httpsfv.UnmarshalDictionary([]string{list})
	if err != nil {
		return nil, false
	}
	var items []item
	for _, key := range dictionary.Names() {
		member, _ := dictionary.Get(key)
		entry, _ := member.(httpsfv.Item)
		token, _ := entry.Value.(httpsfv.Token)
		items = append(items, item{key, string(token)})
	}
	return items, true
}

// respell writes a faulty list as its scheme spells it. It returns false unless
// the meaning of every part is clear.
func respell(scheme Scheme, list string) (string, bool) {
	words := strings.FieldsFunc(lowerASCII(list), func(r rune) bool { return strings.ContainsRune(" \t,;:=\"'", r) })
	if len(words) == 0 || len(words)%2 != 0 {
		return "", false
	}
	own, other := vocabularies[scheme], vocabularies[otherScheme(scheme)]
	var entries []string
	for pair := range slices.Chunk(words, 2) {
		key, value := pair[0], pair[1]
		use := max(slices.Index(own.keys, key), slices.Index(other.keys, key))
		answer := max(slices.Index(own.answers, value), slices.Index(other.answers, value))
		switch {
		case item{key, value}.isReuseLevel(scheme):
		case use >= 0 && answer > 0:
			key, value = own.keys[use], own.answers[answer]
		default:
			return "", false
		}
		entries = append(entries, key+"="+value)
	}
	return strings.Join(entries, ", "), true
}
