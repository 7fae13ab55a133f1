package learn

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Submission is the file that one student handed in for one lesson.
type Submission struct {
	Student string
	Lesson  *Lesson
	Path    string // "" if none was handed in
}

// Class is the work of several students.
type Class struct {
	Students    []string
	Lessons     []*Lesson    // those that are marked, in the course's order
	Submissions []Submission // for each student, one for each lesson
	Strays      []Stray
}

// Stray is a file that is not marked.
type Stray struct {
	Path    string
	Nearest string // the lesson that its name may mean
	Instead string // the file that is marked in its place
}

// LessonOf returns the lesson that an answer file is named for, or nil. It
// accepts what people and editors add: a number in front, and any endings. The lesson's number will do too.
func (c *Course) LessonOf(path string) *Lesson {
	hyphens := strings.NewReplacer("_", "-", " ", "-")
	exactly := func(name string) string { return name }
	loosely := func(name string) string { return hyphens.Replace(unnumbered(name)) }
	for _, spell := range []func(string) string{exactly, loosely} {
		file := strings.ToLower(spell(filepath.Base(path)))
		for _, lesson := range c.Lessons {
			if strings.HasPrefix(file+".", strings.ToLower(spell(lesson.Name))+".") {
				return lesson
			}
		}
	}
	if found := lessonNumber().FindStringSubmatch(stem(path)); found != nil {
		return c.numbered(found[1])
	}
	return nil
}

var lessonNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:lesson|l|第|课)?[-_ ]*(\d+) *课?(?:\.\w+)?$`)
})

// BackupSuffix ends the name of an answer that a later export replaced.
const BackupSuffix = ".bak"

// ReadClass finds the files FOLDER/STUDENT/LESSON.txt. It marks one lesson if one
// is given, and otherwise each that any student handed in. Even with an error
// the class names its strays, which may explain it.
func (c *Course) ReadClass(folder string, only *Lesson) (*Class, error) {
	class := &Class{}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return class, err
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNumbered(a.Name(), b.Name()) })
	var work []map[*Lesson]string
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if isHidden(entry.Name()) {
			continue
		}
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			class.Strays = append(class.Strays, Stray{Path: path})
			continue
		}
		files, strays, err := c.readStudent(path)
		if err != nil {
			return class, err
		}
		class.Students = append(class.Students, entry.Name())
		class.Strays = append(class.Strays, strays...)
		work = append(work, files)
	}
	for _, lesson := range c.Lessons {
		handedIn := slices.ContainsFunc(work, func(files map[*Lesson]string) bool { return files[lesson] != "" })
		if lesson == only || only == nil && handedIn {
			class.Lessons = append(class.Lessons, lesson)
		}
	}
	if class.Students == nil || class.Lessons == nil {
		return class, fmt.Errorf("%s holds no answers; it needs a folder for each student, as in %s",
			folder, filepath.Join(folder, "ann", c.Lessons[0].Name+".txt"))
	}
	for i, student := range class.Students {
		for _, lesson := range class.Lessons {
			class.Submissions = append(class.Submissions, Submission{student, lesson, work[i][lesson]})
		}
	}
	return class, nil
}

// readStudent also looks in the folders below, which unpacking an archive adds.
func (c *Course) readStudent(folder string) (files map[*Lesson]string, strays []Stray, err error) {
	var paths []string
	// The separator makes the walk enter a folder that is a symbolic link.
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isHidden(entry.Name()):
			return fs.SkipDir
		case entry.IsDir(), isHidden(entry.Name()), strings.HasSuffix(path, BackupSuffix):
		default:
			paths = append(paths, path)
		}
		return nil
	})
	// Of two files for one lesson, the one with the usual name and place is marked.
	slices.SortStableFunc(paths, func(a, b string) int { return slices.Compare(c.oddness(a), c.oddness(b)) })
	files = map[*Lesson]string{}
	for _, path := range paths {
		lesson := c.LessonOf(path)
		switch info, err := os.Stat(path); {
		case err == nil && !info.Mode().IsRegular():
			strays = append(strays, Stray{Path: path})
		case lesson == nil:
			strays = append(strays, Stray{Path: path, Nearest: c.Nearest(unnumbered(stem(path)))})
		case files[lesson] != "":
			strays = append(strays, Stray{Path: path, Instead: files[lesson]})
		default:
			files[lesson] = path
		}
	}
	return files, strays, err
}

// oddness ranks a file by its ending, then by its depth, and then by how far its name is from its lesson's.
func (c *Course) oddness(path string) []int {
	ending, name := 0, len(path)
	if filepath.Ext(path) != ".txt" {
		ending = 1
	}
	if lesson := c.LessonOf(path); lesson != nil && strings.EqualFold(stem(path), lesson.Name) {
		name = 0
	}
	return []int{ending, strings.Count(path, string(filepath.Separator)), name}
}

// ClassOfFiles takes each file as one student's answer. Without a lesson, each file's name gives its lesson.
func (c *Course) ClassOfFiles(paths []string, only *Lesson) (*Class, error) {
	class := &Class{}
	for _, path := range paths {
		submission := Submission{Student: c.studentOf(path), Lesson: only, Path: path}
		if only == nil {
			submission.Lesson = c.LessonOf(path)
		}
		if submission.Lesson == nil {
			return nil, fmt.Errorf("%s is named for no lesson of this course; name the lesson before the files", path)
		}
		isSameWork := func(s Submission) bool { return s.Student == submission.Student && s.Lesson == submission.Lesson }
		if slices.ContainsFunc(class.Submissions, isSameWork) {
			submission.Student = path
		}
		if !slices.Contains(class.Students, submission.Student) {
			class.Students = append(class.Students, submission.Student)
		}
		class.Submissions = append(class.Submissions, submission)
	}
	for _, lesson := range c.Lessons {
		if slices.ContainsFunc(class.Submissions, func(s Submission) bool { return s.Lesson == lesson }) {
			class.Lessons = append(class.Lessons, lesson)
		}
	}
	return class, nil
}

// studentOf is the name of a file such as ann.txt, or the folder of one such as ann/robots.txt.
func (c *Course) studentOf(path string) string {
	name := stem(path)
	_, notNumber := strconv.Atoi(name) // a bare number may be the student's
	namesLesson := c.LessonOf(path) != nil && notNumber != nil
	isImpersonal := namesLesson || slices.Contains([]string{"robots", "answer"}, strings.ToLower(name))
	if absolute, err := filepath.Abs(path); err == nil && isImpersonal {
		return filepath.Base(filepath.Dir(absolute))
	}
	return name
}

// Mark reads and marks the file.
func (s Submission) Mark(ctx context.Context) (Marking, error) {
	if s.Path == "" {
		return failed(s.Lesson.Language.Text("No answer was handed in.")), nil
	}
	answer, err := ReadFile(s.Path)
	if err != nil {
		return Marking{}, err
	}
	return s.Lesson.Mark(ctx, answer)
}
