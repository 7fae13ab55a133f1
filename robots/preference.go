package robots

import (
	"slices"
	"strings"

	"robotscope/internal/base/urltext"
)

// Use is something that a site can permit or refuse once its content is fetched.
type Use uint8

// The uses.
const (
	UseInTraining Use = iota // training an AI model
	UseInAnswers             // giving the content to a model while it answers
	UseInSearch              // listing it in search results
)

// Uses lists them all.
func Uses() []Use { return []Use{UseInTraining, UseInAnswers, UseInSearch} }

func (u Use) String() string { return [...]string{"AI training", "AI answers", "search"}[u] }

// Consent is what is stated about a use. Unstated is not consent.
type Consent uint8

// The answers. Where several are combined, the greatest wins.
const (
	Unstated Consent = iota
	Consents
	Objects
)

func (c Consent) String() string { return [...]string{"no preference", "consents", "objects"}[c] }

// Scheme is a way of stating a preference. No specification ranks one above another.
type Scheme uint8

// The schemes.
const (
	ContentSignal Scheme = iota // Cloudflare's line in robots.txt
	ContentUsage                // the IETF's draft, as a line in robots.txt or as a header
	TrainingToken               // the group for AITrainingToken
	NoAI                        // a page's noai
	NoImageAI                   // a page's noimageai, which covers its images only
	BingDirective               // a page's ai-training and ai-grounding
)

func (s Scheme) String() string {
	return [...]string{"Content-Signal", "Content-Usage", AITrainingToken, "noai", "noimageai", "Bing's directives"}[s]
}

// ObeyedBy lists the operators that are reported to obey the scheme today.
// Promises for a later date do not count.
func (s Scheme) ObeyedBy() []string {
	if s == TrainingToken {
		return []string{"Anthropic"}
	}
	return nil
}

// Preference is what one statement says about one use.
type Preference struct {
	Scheme  Scheme
	Use     Use
	Consent Consent // never Unstated
	Line    int     // in robots.txt; 0 if the page states it
	Text    string  // the statement, for showing
}

// Preferences holds all that is stated for one URL.
type Preferences []Preference

// deciding is the first statement that gives a scheme's answer, or the zero value.
// Within a scheme, any objection wins.
func (ps Preferences) deciding(scheme Scheme, use Use) Preference {
	var deciding Preference
	for _, p := range ps {
		if p.Scheme == scheme && p.Use == use && p.Consent > deciding.Consent {
			deciding = p
		}
	}
	return deciding
}

// Disagreement returns two statements that give opposite answers on a use.
// An objection that covers only images disagrees with nothing.
func (ps Preferences) Disagreement(use Use) (consenting, objecting Preference, found bool) {
	first := func(consent Consent) int {
		return slices.IndexFunc(ps, func(p Preference) bool {
			return p.Use == use && p.Consent == consent && p.Scheme != NoImageAI
		})
	}
	yes, no := first(Consents), first(Objects)
	if yes < 0 || no < 0 {
		return Preference{}, Preference{}, false
	}
	return ps[yes], ps[no], true
}

// HasNoPreference reports whether a verdict of this matcher is for
// AITrainingToken and states nothing. Only an Allow rule is consent, and only a
// Disallow rule objects. An unmatched path, a missing file and a failing file
// are neither.
func (m *Matcher) HasNoPreference(v Verdict) bool {
	if m.Agent.Token != AITrainingToken {
		return false
	}
	rule, found := m.File.RuleAt(v.Line)
	return !found || rule.Pattern == ""
}

// PageSignals is what a page's response says. The zero value suits a path that was not fetched.
type PageSignals struct {
	ContentUsage []string // the values of its Content-Usage headers
	Directives   []Directive
}

// PreferenceReader finds the preferences that address one agent. It is
// immutable and safe for concurrent use.
type PreferenceReader struct {
	matcher    *Matcher
	training   *Matcher
	statements []statement
}

// PreferenceReader reads the file once, for any number of URLs.
func (m *Matcher) PreferenceReader() *PreferenceReader {
	r := &PreferenceReader{matcher: m, training: m.File.Compile(agentFor(AITrainingToken))}
	var last *audience // neighbours share one, so it is searched once
	addressed := false
	for _, group := range m.Groups {
		for _, s := range m.File.statementsIn(group) {
			if s.audience != last {
				last, addressed = s.audience, s.audience.includes(m.Selection)
			}
			if addressed {
				r.statements = append(r.statements, s)
			}
		}
	}
	return r
}

// Lines lists the values of the agent's lines of a scheme, in one spelling and order, so that files can be compared.
func (r *PreferenceReader) Lines(scheme Scheme) (values []string) {
	for i := range r.statements {
		if s := &r.statements[i]; s.scheme == scheme {
			values = append(values, s.normal())
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// For lists what the file and the page state about a URL or path, by scheme.
func (r *PreferenceReader) For(url string, page PageSignals) Preferences {
	preferences := r.fromLines(ContentSignal, url)
	// The draft gives no preference to what may not be fetched.
	if r.matcher.Match(url).Allowed {
		preferences = append(preferences, r.fromLines(ContentUsage, url)...)
		preferences = append(preferences, fromUsageHeader(page.ContentUsage)...)
	}
	preferences = append(preferences, r.fromToken(url)...)
	return append(preferences, r.fromDirectives(page.Directives)...)
}

// fromLines lets the longest matching path win whole. Paths of equal length add up.
func (r *PreferenceReader) fromLines(scheme Scheme, url string) Preferences {
	var preferences Preferences
	path := string(appendPath(nil, urltext.Rest(url), RFC9309.traits().escapes))
	longest := 0
	for i := range r.statements {
		s := &r.statements[i]
		length := s.pattern.rank.length()
		if s.scheme != scheme || length < longest || !s.pattern.matches(path) {
			continue
		}
		if length > longest {
			preferences, longest = nil, length
		}
		preferences = append(preferences, s.consents.list(scheme, s.line.Number, s.text())...)
	}
	return preferences
}

func fromUsageHeader(values []string) Preferences {
	if len(values) == 0 {
		return nil
	}
	list := strings.Join(values, ", ")
	stated, _ := readList(ContentUsage, list)
	return stated.list(ContentUsage, 0, ContentUsage.String()+": "+list)
}

func (r *PreferenceReader) fromToken(url string) Preferences {
	verdict := r.training.Match(url)
	if r.training.HasNoPreference(verdict) {
		return nil
	}
	consent := Objects
	if verdict.Allowed {
		consent = Consents
	}
	rule, _ := r.training.File.RuleAt(verdict.Line)
	return Preferences{{TrainingToken, UseInTraining, consent, verdict.Line, rule.String()}}
}

func (r *PreferenceReader) fromDirectives(directives []Directive) Preferences {
	var preferences Preferences
	for _, d := range directives {
		scheme, use, objects := d.objection()
		preference := Preference{Scheme: scheme, Use: use, Consent: Objects, Text: d.String()}
		if objects && r.matcher.Agent.isAddressedBy(d) && !slices.Contains(preferences, preference) {
			preferences = append(preferences, preference)
		}
	}
	return preferences
}

// objection tells which use a directive objects to, if any.
func (d Directive) objection() (Scheme, Use, bool) {
	_, readable := d.allowance()
	switch d.Name {
	case "noai":
		return NoAI, UseInTraining, true
	case "noimageai":
		return NoImageAI, UseInTraining, true
	case "ai-training":
		return BingDirective, UseInTraining, readable
	case "ai-grounding":
		return BingDirective, UseInAnswers, readable
	}
	return 0, 0, false
}
