package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"robotscope/internal/analyse/view"
	"robotscope/internal/base/text"
	"robotscope/internal/gather/site"
	"robotscope/internal/gather/store"
	"robotscope/robots"
)

// disagreement is why some readings of robots.txt give URLs the opposite verdict.
// If no dialect does, it is the order of the rules, which is one cause for all URLs.
type disagreement struct {
	line      int // that decides for the audited agent, or else for the first dialect that disagrees
	isAllowed bool
	dialects  uint8 // a bit for each that disagrees
}

func ruleDialect(in *input) []Finding {
	own := in.Judge.Matcher
	findings := tooManyRulesForYandex(in)
	if own.Match("/").Reason == robots.TooLarge || in.file.Availability != robots.Served {
		return findings
	}
	dissenters := own.Dissenters()
	bindsBaidu := slices.Equal(in.compile("Baiduspider").Groups, own.Groups)
	disagreementOn := func(p *view.Page) (d disagreement, found bool) {
		if p.Verdict.Foreign() || p.IsOnlyLogged() {
			return d, false
		}
		isAllowed := p.Verdict.Allowed() == site.Yes
		for _, dissent := range dissenters.About(p.Path, isAllowed, p.Verdict.Line()) {
			if dissent.FirstMatch {
				found = found || bindsBaidu
				continue
			}
			found = true
			d.isAllowed = isAllowed
			d.dialects |= 1 << dissent.Dialect
			d.line = cmp.Or(d.line, p.Verdict.Line(), dissent.Verdict.Line)
		}
		return d, found
	}
	for d, rows := range gather(in, disagreementOn).all() {
		if d.dialects == 0 {
			findings = append(findings, in.about(rows, describeOrder(in, rows)))
		} else {
			findings = append(findings, in.about(rows, describeDialects(in, d, len(rows))))
		}
	}
	return findings
}

func verdictAndOpposite(isAllowed bool) (verdict, opposite string) {
	if isAllowed {
		return "allowed", "blocked"
	}
	return "blocked", "allowed"
}

func describeDialects(in *input, d disagreement, pages int) Finding {
	var others []string
	for _, dialect := range robots.Dialects() {
		if d.dialects&(1<<dialect) != 0 {
			others = append(others, dialect.String())
		}
	}
	verdict, opposite := verdictAndOpposite(d.isAllowed)
	own := in.Judge.Agent.Dialect
	contrast := fmt.Sprintf("%s in the %s dialect, but %s in %s", verdict, own, opposite, strings.Join(others, " and "))
	if d.line > 0 {
		contrast += ", because of " + ruleAt(in, d.line).String()
	}
	return Finding{
		Line: d.line, Message: countIs(pages, "known URL") + " " + contrast, detail: always(contrast),
		title: "crawlers disagree on " + text.Count(pages, "known URL"),
		Fix:   "Change the rules so that all dialects agree. The trace of one of these URLs shows why they differ.",
	}
}

func describeOrder(in *input, rows []store.Row) Finding {
	firstMatch := in.Judge.Matcher.FirstMatch()
	contrast := func(p *view.Page) string {
		verdict, opposite := verdictAndOpposite(p.Verdict.Allowed() == site.Yes)
		longest, first := p.Verdict.Line(), firstMatch(p.Path).Line
		const format = "%s by line %d, %s, but %s by the earlier line %d, %s"
		return fmt.Sprintf(format, verdict, longest, ruleAt(in, longest), opposite, first, ruleAt(in, first))
	}
	example := in.Page(rows[0])
	line := example.Verdict.Line()
	const format = "the verdict on %s changes if the first matching rule wins, as it may for Baidu"
	const fix = "Put longer rules before shorter ones. For example, move line %d above line %d."
	return Finding{
		Line: line, Message: fmt.Sprintf(format, text.Count(len(rows), "known URL")), detail: contrast,
		title:  "the order of the rules may matter to Baidu",
		Fix:    fmt.Sprintf(fix, line, firstMatch(example.Path).Line),
		lineOf: func(p *view.Page) int { return p.Verdict.Line() },
	}
}

func tooManyRulesForYandex(in *input) []Finding {
	// robots-too-large reports a file that has too many bytes.
	if isCutOff(in) || in.compile("YandexBot").Match("/").Reason != robots.TooLarge {
		return nil
	}
	return []Finding{{
		Message: "robots.txt has 10,000 rules or more for Yandex, which then ignores it and may fetch everything",
		Fix:     "Use fewer rules: block whole folders or use wildcards instead of naming single pages.",
		subject: "too many rules for Yandex",
	}}
}
