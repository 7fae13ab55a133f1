package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"robotscope/internal/course/language"
	"robotscope/internal/course/learn"
	"robotscope/internal/course/progress"
	"robotscope/internal/present/table"
	uicourse "robotscope/ui/course"
)

// learnOptions are the flags of learn.
type learnOptions struct {
	look   lookFlags
	lang   string
	class  string
	export string
	source bool
}

func learnCommand(a *app) *cobra.Command {
	var options learnOptions
	cmd := &cobra.Command{
		Use:   "learn [LESSON|FOLDER [FILE...]]",
		Short: "Take a course in robots rules, or mark answers",
		Long: `Take a course in robots.txt, robots meta tags and sitemaps. Your answers are
saved as you type, so you can stop at any time and continue later. Hand them
in with --export.

LESSON is a lesson's name or number, or the path of a lesson file. FOLDER is a
folder of lesson files, which is a course of your own. When the output is not a
terminal, learn lists the lessons, or prints LESSON as a handout.

With FILE or --class, learn marks answers. The exit code is 0 if all of them
pass, and 1 if not.`,
		Example: `  robotscope learn
  robotscope learn longest-match --lang zh
  robotscope learn block-all answer.txt
  robotscope learn --class handed-in
  robotscope learn prefix --source -o adapted.txt`,
		Args:              arguments(0, math.MaxInt),
		ValidArgsFunction: completeLesson,
		RunE:              func(cmd *cobra.Command, args []string) error { return runLearn(cmd.Context(), a, args, options) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.lang, "lang", "",
		"the `LANGUAGE` of the course: "+strings.Join(language.Codes(), " or ")+" (default: that of your locale)")
	flags.StringVar(&options.class, "class", "", "mark the files `DIR`/STUDENT/LESSON.txt of a whole class")
	flags.StringVar(&options.export, "export", "", "write your answers as `DIR`/LESSON.txt, to hand them in")
	flags.BoolVar(&options.source, "source", false, "print the lesson's own file, with its solution, to adapt it")
	options.look.add(cmd)
	complete(cmd, "lang", language.Codes()...)
	_ = cmd.MarkFlagDirname("class")
	_ = cmd.MarkFlagDirname("export")
	return cmd
}

func completeLesson(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if len(args) == 0 {
		for _, lesson := range learn.BuiltIn(language.Language{}).Lessons {
			names = append(names, cobra.CompletionWithDesc(lesson.Name, lesson.Title))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

func (o learnOptions) language(getenv func(string) string) (language.Language, error) {
	if o.lang == "" {
		return language.OfLocale(getenv), nil
	}
	lang, known := language.Find(o.lang)
	if !known {
		return lang, fmt.Errorf("--lang is %s, not %q", strings.Join(language.Codes(), " or "), o.lang)
	}
	return lang, nil
}

func (o learnOptions) checkOneJob(files []string) error {
	jobs := 0
	for _, asked := range []bool{o.class != "", o.export != "", o.source, len(files) > 0} {
		if asked {
			jobs++
		}
	}
	if jobs > 1 {
		return errors.New("give only one of --class, --export, --source and answer files")
	}
	return nil
}

func runLearn(ctx context.Context, a *app, args []string, options learnOptions) error {
	var name string
	var files []string
	if len(args) > 0 {
		name, files = args[0], args[1:]
	}
	if err := options.checkOneJob(files); err != nil {
		return err
	}
	look, err := options.look.look()
	if err != nil {
		return err
	}
	lang, err := options.language(a.env.Getenv)
	if err != nil {
		return err
	}
	course, lesson, err := learn.Open(ctx, name, lang)
	if err != nil {
		return err
	}
	if err := a.protect(course.Files...); err != nil {
		return err
	}
	for _, path := range course.Skipped {
		a.note(lang.Textf("%s is left out, because it has no line that starts with ==.", path))
	}
	switch {
	case options.class != "":
		return markFolder(ctx, a, course, lesson, options.class)
	case options.export != "":
		return exportAnswers(ctx, a, course, lesson, options.export)
	case options.source && lesson == nil:
		return errors.New("--source needs a lesson, as in: robotscope learn prefix --source")
	case options.source:
		a.note(course.Notice())
		return a.print([]byte(lesson.SafeSource()))
	case len(files) > 0:
		return markFiles(ctx, a, course, lesson, files)
	case a.isForPerson():
		return teach(ctx, a, uicourse.Config{Course: course, First: lesson, Look: look})
	case lesson != nil:
		a.note(course.Notice())
		return a.print([]byte(lesson.Handout()))
	default:
		a.note(course.Notice())
		return listLessons(a, course)
	}
}

func listLessons(a *app, course *learn.Course) error {
	return table.New("learn",
		table.TextField("lesson", "", func(l *learn.Lesson) string { return l.Name }),
		table.TextField("title", "", func(l *learn.Lesson) string { return l.Title }),
	).WriteAll(a.result(), course.Lessons...)
}

func teach(ctx context.Context, a *app, config uicourse.Config) error {
	lang := config.Course.Language
	config.Progress = progress.NewBook(a.env.StateDir, config.Course.ID())
	err := uicourse.Run(ctx, config)
	// The last keys may have come after the screen's last save.
	if syncErr := config.Progress.Sync(); syncErr != nil {
		a.note(lang.Textf("Your answers are not saved: %v", syncErr))
	}
	noteDamage(a, config.Progress, lang)
	return err
}

func noteDamage(a *app, book *progress.Book, lang language.Language) {
	if aside := book.SetAside(); aside != "" {
		a.note(lang.Textf("The progress file was damaged. It is kept as %s", aside))
	}
}
