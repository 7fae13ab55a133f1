// Package learn is the course: lessons as plain text, and their marking, which
// goes by what an answer does and never by how it is written.
package learn

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"robotscope/fetch"
	"robotscope/internal/text"
	"robotscope/robots"
)

// Lesson asks either for a robots.txt or, if it has questions, for predictions.
type Lesson struct {
	Name  string
	Title string
	Text  string
	Task  string
	Hint  string

	Start    string // the robots.txt that the student is given
	Solution string
	Trials   []Trial

	Files     []File // what the lesson's made-up sites serve
	Questions []Question
}

// Trial is a row of the table that the student watches.
type Trial struct {
	Agent robots.Agent
	Path  string
}

// IsQuiz reports whether the lesson asks for predictions.
func (l *Lesson) IsQuiz() bool { return l.Questions != nil }

//go:embed lessons/*.txt
var lessonFiles embed.FS

// Course lists the built-in lessons in order.
func Course() []*Lesson { return course() }

var course = sync.OnceValue(func() []*Lesson {
	names, _ := fs.Glob(lessonFiles, "lessons/*.txt")
	lessons := make([]*Lesson, len(names))
	for i, name := range names {
		content, _ := lessonFiles.ReadFile(name)
		_, short, _ := strings.Cut(name, "-") // the number in front only gives the order
		var err error
		if lessons[i], err = parse(short, string(content)); err != nil {
			panic(err)
		}
	}
	return lessons
})

// Find returns a built-in lesson by name or number, or reads a lesson file.
func Find(name string) (*Lesson, error) {
	for i, lesson := range Course() {
		if strings.EqualFold(name, lesson.Name) || name == strconv.Itoa(i+1) {
			return lesson, nil
		}
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a lesson nor a file; robotscope learn lists the lessons", fetch.Redact(name))
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	const mostBytes = 1 << 20
	content, err := io.ReadAll(io.LimitReader(text.Decode(file), mostBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > mostBytes {
		return nil, fmt.Errorf("%s is larger than a lesson's limit of 1 MiB", name)
	}
	return parse(name, string(content))
}

func nameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Handout is the lesson as plain text, without its answers.
func (l *Lesson) Handout() string {
	parts := []string{l.Title, l.Text, "Task: " + l.Task}
	if l.Start != "" {
		parts = append(parts, "Start from:\n"+l.Start)
	}
	for _, file := range l.Files {
		parts = append(parts, file.Heading()+"\n"+file.Content)
	}
	for i, question := range l.Questions {
		parts = append(parts, fmt.Sprintf("%d. %s", i+1, question))
	}
	var b strings.Builder
	for i, part := range parts {
		if i > 0 {
			b.WriteString("\n")
		}
		for line := range strings.SplitSeq(strings.TrimSpace(part), "\n") {
			b.WriteString(text.Safe(line) + "\n")
		}
	}
	return b.String()
}
