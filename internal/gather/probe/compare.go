package probe

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/gather/site"
	"robotscope/robots"
)

// IsRefusal reports whether the client was turned away. A 404 or a 500 is an answer about the page.
func (a *Answer) IsRefusal() bool {
	const nginxClosed = 444 // a proxy may pass it on
	switch a.FinalStatus {
	case 0:
		return !a.Fault.IsOwnChoice() && !a.Fault.IsEndlessRedirect()
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusMethodNotAllowed,
		http.StatusNotAcceptable, http.StatusTeapot, http.StatusTooManyRequests, nginxClosed,
		http.StatusUnavailableForLegalReasons, http.StatusServiceUnavailable:
		return true
	default:
		return false
	}
}

// Failure is why the answer brings no page.
func (a *Answer) Failure() diag.Cause {
	return cmp.Or(a.Fault, diag.Cause{Kind: diag.Status, Status: a.FinalStatus})
}

// isCut reports whether the body broke off, so that tags may be missing.
func (a *Answer) isCut() bool {
	return a.FinalStatus/100 == 2 && a.Fault.Exists() && !a.Fault.Is(fetch.ErrTooLarge)
}

// reading is an answer, with what is needed only to compare it.
type reading struct {
	Answer
	rules *robots.File // if it is a robots.txt
}

// judge compares the answers for one URL, as one crawler reads them.
type judge struct {
	address *site.Address
	url     string
	agent   robots.Agent
	now     time.Time
}

func (j judge) differ(a, b *reading, aspect Aspect) bool {
	switch aspect {
	case Status:
		return a.Status != b.Status || a.FinalStatus != b.FinalStatus || a.IsRefusal() != b.IsRefusal()
	case Redirect:
		return a.Target != b.Target
	case Rules:
		return !slices.Equal(j.rules(a), j.rules(b))
	case Directives:
		return !slices.Equal(InForce(&a.Answer, j.agent, j.now), InForce(&b.Answer, j.agent, j.now))
	case Content:
		const fewestInPage, mostInNotice = 50, 20
		return a.Words >= fewestInPage && b.Words <= mostInNotice
	default:
		return !slices.EqualFunc(a.Canonicals, b.Canonicals, j.address.SameURL)
	}
}

func (j judge) rules(a *reading) (rules []string) {
	if a.rules == nil {
		return nil
	}
	for _, rule := range a.rules.Compile(j.agent).Rules() {
		if rule.Pattern != "" {
			rules = append(rules, map[bool]string{true: "+", false: "-"}[rule.Allow]+rule.Pattern)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// InForce lists the directives of an answer that restrict a crawler, in order, wherever each stands.
func InForce(a *Answer, agent robots.Agent, now time.Time) (directives []string) {
	for _, d := range robots.Applying(a.Directives, agent, now).InForce {
		if !slices.Contains([]string{"index", "follow", "all"}, d.Name) {
			directives = append(directives, robots.Directive{Name: d.Name, Value: d.Value}.String())
		}
	}
	slices.Sort(directives)
	return slices.Compact(directives)
}

var aspects = []Aspect{Status, Redirect, Rules, Directives, Canonical, Content}

func (j judge) isSame(a, b *reading) bool {
	return !slices.ContainsFunc(aspects, func(aspect Aspect) bool { return j.differ(a, b, aspect) })
}

// settle gives the reply for two answers to a crawler's name. A difference counts only if both have it, and all
// answers to robotscope agree. So neither chance nor a busy server is taken for a rule.
func (j judge) settle(first, second *reading, controls []reading) Reply {
	control := &controls[0]
	reply := Reply{Agent: j.agent.Token, Outcome: Unknown, Doubt: diag.Cause{Kind: diag.Unsteady}}
	isSteady := func(aspect Aspect) bool {
		return !slices.ContainsFunc(controls, func(again reading) bool { return j.differ(control, &again, aspect) })
	}
	switch {
	case !isSteady(Status):
		return reply
	case control.IsRefusal() && (first.IsRefusal() || second.IsRefusal()):
		reply.Doubt = control.Failure()
		return reply
	case first.IsRefusal() && second.IsRefusal():
		return Reply{Agent: reply.Agent, Outcome: Refuses, Aspect: Status, Answer: second.Answer}
	case j.differ(first, second, Status) && j.differ(control, second, Status):
		return reply
	}
	for _, aspect := range aspects {
		if aspect > Redirect && (control.isCut() || second.isCut()) {
			reply.Doubt = cmp.Or(control.Fault, second.Fault)
			return reply
		}
		if isSteady(aspect) && j.differ(control, first, aspect) && j.differ(control, second, aspect) {
			keepsOut := j.isIndexable(control, control.Target) &&
				(aspect == Content || !j.isIndexable(second, control.Target))
			return Reply{Agent: reply.Agent, Outcome: Differs, Aspect: aspect, KeepsOut: keepsOut, Answer: second.Answer}
		}
	}
	return Reply{Agent: reply.Agent}
}

// isIndexable judges the page that robotscope's redirects end at, if it gets any. For robots.txt, it asks whether
// the file opens the home page.
func (j judge) isIndexable(a *reading, target string) bool {
	switch {
	case a.rules != nil:
		return a.rules.Compile(j.agent).Match(j.address.Home()).Allowed
	case a.FinalStatus != http.StatusOK || a.Target != target:
		return false
	}
	isElsewhere := func(canonical string) bool { return !j.address.SameURL(canonical, cmp.Or(target, j.url)) }
	return !robots.Applying(a.Directives, j.agent, j.now).NoIndex && !slices.ContainsFunc(a.Canonicals, isElsewhere)
}
