package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"robotscope/internal/learn"
	"robotscope/internal/report"
	"robotscope/internal/site"
	"robotscope/internal/text"
	"robotscope/ui"
)

func (a *app) learnCommand() *cobra.Command {
	var look lookFlags
	cmd := &cobra.Command{
		Use:   "learn [LESSON [FILE]]",
		Short: "Take a course in robots rules, or mark an answer",
		Long: `Take a course in robots rules. LESSON is a lesson's name or number, or the path of a
lesson file. With FILE, mark that answer without the screen: exit 0 if it is
right, 1 if not.`,
		Example: "  robotscope learn\n  robotscope learn longest-match\n  robotscope learn block-all answer.txt",
		Args:    arguments(0, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			for _, lesson := range learn.Course() {
				if len(args) == 0 {
					names = append(names, cobra.CompletionWithDesc(lesson.Name, lesson.Title))
				}
			}
			return names, cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.learn(cmd.Context(), args, look) },
	}
	look.add(cmd)
	return cmd
}

func (a *app) learn(ctx context.Context, args []string, flags lookFlags) error {
	look, err := flags.look()
	if err != nil {
		return err
	}
	var lesson *learn.Lesson
	if len(args) > 0 {
		if lesson, err = learn.Find(args[0]); err != nil {
			return err
		}
	}
	out, forPerson := a.screen()
	switch {
	case len(args) == 2:
		return a.mark(ctx, lesson, args[1], out)
	case forPerson:
		return ui.Teach(ctx, lesson, look)
	case lesson != nil:
		return a.print([]byte(lesson.Handout()))
	}
	table := report.NewTable(a.format, "lesson title").Header()
	for _, lesson := range learn.Course() {
		table.Text(lesson.Name).Text(lesson.Title)
	}
	return a.print(table.Take())
}

func (a *app) mark(ctx context.Context, lesson *learn.Lesson, name string, out *screen) error {
	answer, err := site.ReadRobots(name, a.stdin)
	if err != nil {
		return err
	}
	if !lesson.IsQuiz() {
		a.note(answer.Warnings()...)
		slips := learn.Slips(answer.File)
		for _, slip := range slips[:min(len(slips), 10)] {
			a.note(slip.Value)
		}
	}
	faults, err := lesson.Mark(ctx, answer.File.String())
	if err != nil {
		return err
	}
	a.negative = faults != nil
	passed := site.Yes
	if a.negative {
		passed = site.No
	}
	if a.format != report.Text {
		return a.print(report.NewTable(a.format, "lesson passed faults").Header().Text(lesson.Name).Answer(passed, "").List(faults).Take())
	}
	for _, fault := range faults {
		out.add(fmt.Sprintf("%s\t%s", out.Bad("fail"), text.Safe(fault)))
	}
	if !a.negative {
		out.add(fmt.Sprintf("%s\t%s", out.Good("pass"), text.Safe(lesson.Name)))
	}
	return a.print(out.bytes())
}
