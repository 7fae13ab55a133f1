package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"robotscope/internal/analyse/view"
	"robotscope/internal/analyse/words"
	"robotscope/internal/base/diag"
	"robotscope/internal/gather/traffic"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/report"
	"robotscope/internal/study"
	"robotscope/robots"
)

func logsCommand(a *app) *cobra.Command {
	var flags logFlags
	var grouping string
	cmd := &cobra.Command{
		Use:   "logs SOURCE FILE...",
		Short: "Count what crawlers requested, from access logs",
		Long: `Count what crawlers requested, from access logs.

Each request is judged for the crawler that made it, by the robots.txt of SOURCE
or by the draft of --robots. Visitors are not counted, and no address is shown.

FILE is a log, plain or compressed, a folder of logs, - for standard input, or
demo for a made-up month. A saved site that holds logs needs no FILE.`,
		Example: `  robotscope logs demo demo
  robotscope logs demo demo --by parameter -a Googlebot
  robotscope logs example.com access.log -a ai-training --by day,agent
  robotscope logs robots.txt access.log.gz --by rule --format csv`,
		Args: arguments(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			by, err := traffic.ParseBy(grouping)
			if err != nil {
				return fmt.Errorf("--by: %w", err)
			}
			flags.files = append(flags.files, args[1:]...)
			if err := flags.apply(a, cmd, args[:1]); err != nil {
				return err
			}
			return runLogs(cmd.Context(), a, args[0], by)
		},
	}
	cmd.Flags().StringVar(&grouping, "by", traffic.ByAgent.String(),
		"one row for each `KEY`, or each pair such as day,agent: "+strings.Join(traffic.ByNames(), ", "))
	complete(cmd, "by", traffic.ByNames()...)
	flags.addCompanions(cmd)
	return cmd
}

var errNoLog = errors.New("name an access log after the source, as in: robotscope logs example.com access.log")

func runLogs(ctx context.Context, a *app, name string, by []traffic.By) error {
	s, err := a.open(ctx, name)
	if err != nil {
		return err
	}
	totals, err := countLogs(ctx, a, s)
	if err != nil {
		return err
	}
	whyEmpty := "no crawler's request was read"
	for _, d := range s.Snapshot().Diagnostics {
		if d.Code == diag.LogsHaveNoHits {
			whyEmpty = words.Diagnostic(d)
		}
		if d.IsAboutLogs() && (d.Code != diag.LogsCover || !a.isForPerson()) {
			a.tell(d)
		}
	}
	rules := rulesForLogs(a, s)

	var choice traffic.Choice
	if a.flags.agents != nil {
		choice = view.ChoiceOf(a.agents()...)
	}
	logs := report.LogsOf(view.JudgeTraffic(totals, rules, s.Config.Roster), rules, choice, by...)
	if len(logs.Totals) == 0 && totals.Reading.Hits > 0 {
		whyEmpty = whyNoGroups(totals, by, choice)
		a.note(whyEmpty)
	}
	switch {
	case a.isForPerson():
		return a.show(logs.Screen())
	case a.wantsReport():
		return a.report(ctx, "Crawlers in the logs of "+s.Source.Name, logs.Page(a.agents()[0], whyEmpty))
	}
	return logs.Write(a.result())
}

// rulesForLogs is nil if the rules on the logs' days are unknown, and then tells why.
func rulesForLogs(a *app, s *study.Study) *robots.File {
	a.tell(s.Robots.Gaps()...)
	rules := view.RulesForLogs(s.Robots.File)
	if rules == nil && s.Robots.File != nil {
		a.incomplete(blockedHitsUnknown + "; add --robots FILE")
	}
	return rules
}

const blockedHitsUnknown = "it is not known which requests were blocked, as the rules could not be read"

// countLogs reads the logs, without the cost of putting their URLs in the site's table.
func countLogs(ctx context.Context, a *app, s *study.Study) (*traffic.Totals, error) {
	if !s.Held().Logs {
		return nil, errNoLog
	}
	if !hasLogs(a) { // they came with a saved site
		a.load(ctx, s)
		return s.Logs.Traffic().Totals, nil
	}
	defer a.showProgress(func(p explain.Palette) string { return p.LogProgress(&s.Logs.Progress) })()
	totals := s.Logs.Count(ctx)
	return totals, s.Logs.Err()
}

func whyNoGroups(totals *traffic.Totals, by []traffic.By, choice traffic.Choice) string {
	came := func(name string) bool {
		_, ok := totals.Crawler(name)
		return ok
	}
	if slices.Contains(by, traffic.ByParameter) && (choice.Crawlers == nil || slices.ContainsFunc(choice.Crawlers, came)) {
		return "none of the requests has a query parameter"
	}
	return "no request from the crawlers of --agent is in " + words.TheseLogs(totals)
}
