package site

import (
	"context"
	"fmt"
	"sync"

	"robotscope/fetch"
	"robotscope/robots"
)

// Judge gives one agent's verdicts, each from the robots.txt of the URL's origin.
type Judge struct {
	Site  *Site
	Agent robots.Agent
	// Matcher judges the site's own URLs. It is nil if there is no robots.txt to go by.
	Matcher *robots.Matcher
	others  sync.Map // *origin to *robots.Matcher
}

// Judge prepares verdicts for an agent under the robots.txt in force.
func (s *Site) Judge(agent robots.Agent) *Judge { return s.JudgeBy(s.Robots.File, agent) }

// JudgeBy is Judge with another file, such as a draft, as the site's robots.txt.
func (s *Site) JudgeBy(file *robots.File, agent robots.Agent) *Judge {
	j := &Judge{Site: s, Agent: agent}
	if file != nil {
		j.Matcher = file.Compile(agent)
	}
	return j
}

// File is the site's robots.txt as this judge has it, or nil.
func (j *Judge) File() *robots.File {
	if j.Matcher == nil {
		return nil
	}
	return j.Matcher.File
}

// matcher needs the origin to be ready.
func (j *Judge) matcher(o *origin) *robots.Matcher {
	if o.ownRules {
		return j.Matcher
	}
	if o.robots.File == nil {
		return nil
	}
	m, ok := j.others.Load(o)
	if !ok {
		m, _ = j.others.LoadOrStore(o, o.robots.File.Compile(j.Agent))
	}
	return m.(*robots.Matcher)
}

func (j *Judge) verdict(o *origin, path string) (v Verdict) {
	if m := j.matcher(o); m != nil {
		v = pack(m.Match(path))
	}
	if !o.ownRules {
		v |= foreignBit
	}
	return v
}

// Ruling is a verdict on one URL, with where it came from.
type Ruling struct {
	URL     string
	Verdict Verdict
	Robots  *Robots         // the governing robots.txt
	Matcher *robots.Matcher // nil if the verdict is unknown
}

// Rule judges any URL. For an origin that is new it fetches the robots.txt.
func (j *Judge) Rule(ctx context.Context, url string) Ruling {
	o := j.Site.originOf(url)
	if err := o.wait(ctx); err != nil {
		return Ruling{URL: url, Verdict: foreignBit, Robots: &Robots{URL: o.name + "/robots.txt", Err: err}}
	}
	return j.ruling(o, url)
}

// RuleNow is Rule if that needs no request and no waiting.
func (j *Judge) RuleNow(url string) (Ruling, bool) {
	o := j.Site.peekOrigin(url)
	if o == nil && j.Site.Source.Kind == RobotsFile {
		o = j.Site.origins.home
	}
	if o == nil {
		return Ruling{}, false
	}
	if !o.ownRules {
		select {
		case <-o.ready:
		default:
			return Ruling{}, false
		}
	}
	return j.ruling(o, url), true
}

func (j *Judge) ruling(o *origin, url string) Ruling {
	_, path := fetch.Split(url)
	r := Ruling{URL: url, Verdict: j.verdict(o, path), Robots: o.robots, Matcher: j.matcher(o)}
	if o.ownRules {
		r.Robots = j.Site.Robots
	}
	return r
}

// Rule is the deciding rule, such as "Disallow: /a", or "".
func (r Ruling) Rule() string {
	if r.Matcher != nil {
		if rule, ok := r.Matcher.File.RuleAt(r.Verdict.Line()); ok {
			return rule.String()
		}
	}
	return ""
}

// Why says in one clause what decided.
func (r Ruling) Why() string {
	switch {
	case r.Matcher == nil:
		return fmt.Sprintf("%s cannot be had: %v", r.Robots.URL, r.Robots.Err)
	case r.Verdict.Reason() == robots.NoFile, r.Verdict.Reason() == robots.ServerFailed:
		return "robots.txt " + r.Robots.Summary()
	case r.Verdict.Reason() == robots.ByRule && r.Verdict.Foreign():
		return fmt.Sprintf("line %d of %s, %s", r.Verdict.Line(), r.Robots.URL, r.Rule())
	case r.Verdict.Reason() == robots.ByRule:
		return fmt.Sprintf("line %d, %s", r.Verdict.Line(), r.Rule())
	}
	token := r.Matcher.Agent.Token
	switch r.Verdict.Reason() {
	case robots.Ungrouped:
		return "no group applies to " + token
	case robots.IgnoresStar:
		return token + " is not named, and ignores *"
	case robots.NoPreference:
		return "the file states no preference on AI training"
	case robots.OwnAddress:
		return "/robots.txt itself is always allowed"
	default:
		return "no rule matches"
	}
}

// Explain tells each step of the verdict.
func (r Ruling) Explain() robots.Trace {
	if r.Matcher == nil {
		return robots.Trace{Path: robots.Path(r.URL), Steps: []robots.Step{
			{Kind: robots.StepFile, Section: "2.3", Text: r.Robots.URL + " governs this URL."},
			{Kind: robots.StepDecision, Text: fmt.Sprintf("That file cannot be had, so the verdict is unknown: %v.", r.Robots.Err)},
		}}
	}
	return r.Matcher.Explain(r.URL, r.Robots.URL)
}
