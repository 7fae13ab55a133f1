package cli

import (
	"context"

	"github.com/spf13/cobra"

	"robotscope/internal/report"
	"robotscope/internal/text"
	"robotscope/robots"
)

func (a *app) agentsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "agents [SOURCE]",
		Short:   "List the known crawlers, and how much of a site each may fetch",
		Example: "  robotscope agents\n  robotscope agents demo --format csv",
		Args:    arguments(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.listAgents(cmd.Context(), args) },
	}
}

func (a *app) listAgents(ctx context.Context, args []string) error {
	var file *robots.File
	if len(args) > 0 {
		s, err := a.open(ctx, args[0])
		if err != nil {
			return err
		}
		if file, err = a.rulesOf(s); err != nil {
			return err
		}
	}
	agents := a.options.Agents(file)
	if a.flags.agents != nil {
		agents = a.agents()
	} else if file == nil {
		agents = agents[1:] // * is no crawler
	}
	out, forPerson := a.screen()
	rows := [][]string{{out.Muted("AGENT"), out.Muted("OPERATOR"), out.Muted("PURPOSE"), out.Muted("READS")}}
	if file != nil {
		rows[0] = append(rows[0][:3], out.Muted("ACCESS"), out.Muted("GROUP"))
	}
	table := report.NewTable(a.format, "agent operator purpose access group fallbacks follows_star honours_delay may_ignore dialect docs note").Header()
	for _, agent := range agents {
		row := []string{text.Safe(agent.Name), agent.Operator, agent.Purpose.String()}
		table.Text(agent.Name).Text(agent.Operator).Text(agent.Purpose.String())
		if file == nil {
			table.Null().Null()
			row = append(row, out.Muted(report.TokenChain(agent)))
		} else {
			m := file.Compile(agent)
			table.Text(report.AccessWord(m)).Text(m.Token)
			row = append(row, out.Access(m.Access())(report.AccessWord(m)), out.Muted(text.Safe(m.Token)))
		}
		rows = append(rows, row)
		table.List(agent.Fallbacks).Text(agent.FollowsStar.String()).Text(agent.HonoursDelay.String()).
			Text(agent.MayIgnore.String()).Text(agent.Dialect.String()).Text(agent.Docs).Text(agent.Note)
	}
	if !forPerson {
		return a.print(table.Take())
	}
	out.columns(rows)
	if file != nil {
		out.add("", out.Muted("robots.txt is a request, not a lock: it binds only those who obey it."))
	}
	return a.print(out.bytes())
}
