package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"robotscope/internal/base/output"
	"robotscope/internal/base/text"
	"robotscope/internal/course/learn"
	"robotscope/internal/course/progress"
	"robotscope/internal/present/table"
)

// exportAnswers writes the student's saved answers as files that --class reads.
func exportAnswers(ctx context.Context, a *app, course *learn.Course, only *learn.Lesson, folder string) error {
	lang := course.Language
	book := progress.NewBook(a.env.StateDir, course.ID())
	if err := book.Sync(); err != nil {
		return err
	}
	noteDamage(a, book, lang)
	var exported []markedWork
	out := a.screen()
	var rows [][]string
	for _, lesson := range course.Lessons {
		entry := book.Entry(lesson.Name)
		if entry.Answer == "" && entry.Passed == "" || only != nil && lesson != only {
			continue
		}
		answer, result, err := bestAnswer(ctx, lesson, entry)
		if err != nil {
			return err
		}
		path := filepath.Join(folder, lesson.Name+".txt")
		if err := a.out.guard.CheckName(path); err != nil {
			return fmt.Errorf("--export %w", err)
		}
		if err := writeAnswer(path, answer); err != nil {
			return err
		}
		exported = append(exported, markedWork{learn.Submission{Lesson: lesson, Path: path}, result, nil})
		rows = append(rows, []string{result.sign(out.Palette), text.Safe(path)})
	}
	if rows == nil {
		return errors.New(lang.Text("There are no answers to export yet. Take a lesson first, with: robotscope learn"))
	}
	if !a.isForPerson() {
		return table.New("learn", lessonColumn, passedColumn, fileColumn).WriteAll(a.result(), exported...)
	}
	out.columns(rows)
	out.add("", lang.Textf("Hand in the folder %s.", text.Safe(folder)))
	return a.print(out.bytes())
}

// bestAnswer is the latest answer, unless that fails and an earlier one passed.
func bestAnswer(ctx context.Context, lesson *learn.Lesson, entry progress.Entry) (string, grade, error) {
	for _, answer := range []string{entry.Answer, entry.Passed} {
		marking, err := lesson.Mark(ctx, answer)
		if err != nil || marking.Passed() && answer != "" {
			return answer, passed, err
		}
	}
	return entry.Answer, failed, nil
}

// writeAnswer keeps a different file of that name as a backup, since it may have been edited by hand.
func writeAnswer(path, answer string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && string(old) != answer {
		if err := output.WriteString(freeBackupName(path), string(old)); err != nil {
			return err
		}
	}
	return output.WriteString(path, answer)
}

// freeBackupName is the first of LESSON.txt.bak, LESSON.txt.2.bak and so on that no earlier backup has.
func freeBackupName(path string) string {
	name := path + learn.BackupSuffix
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.%d%s", path, n, learn.BackupSuffix)
	}
}
