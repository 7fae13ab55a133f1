package learn

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"robotscope/fetch"
	"robotscope/robots"
)

// section is a line such as "== task", and the lines below it.
type section struct {
	line  int
	name  string
	rest  string // of the heading
	lines []string
}

func parse(path, content string) (*Lesson, error) {
	var sections []section
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	for i, line := range strings.Split(content, "\n") {
		if heading, ok := strings.CutPrefix(strings.TrimSpace(line), "=="); ok {
			name, rest, _ := strings.Cut(strings.TrimSpace(heading), " ")
			sections = append(sections, section{line: i + 1, name: strings.ToLower(name), rest: strings.TrimSpace(rest)})
		} else if sections != nil {
			last := &sections[len(sections)-1]
			last.lines = append(last.lines, strings.TrimRight(line, " \t"))
		}
	}
	l := &Lesson{Name: nameOf(path)}
	for _, s := range sections {
		if err := l.add(s); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, s.line, err)
		}
	}
	switch {
	case l.Title == "" || l.Task == "":
		return nil, fmt.Errorf(`%s: a lesson needs "== lesson TITLE" and "== task"`, path)
	case l.IsQuiz() == (l.Solution != ""):
		return nil, fmt.Errorf(`%s: a lesson needs either "== solution" or some "== ask"`, path)
	}
	return l, nil
}

// verbatim is the section's lines as a file.
func (s section) verbatim() string {
	if body := strings.Trim(strings.Join(s.lines, "\n"), "\n"); body != "" {
		return body + "\n"
	}
	return ""
}

// prose joins the lines of each paragraph, so that the screen can wrap them.
// Indented lines stay as they are.
func (s section) prose() string {
	var b strings.Builder
	flowing := false
	for line := range strings.SplitSeq(s.verbatim(), "\n") {
		plain := line != "" && line[0] != ' '
		if flowing && plain {
			b.WriteString(" " + line)
		} else {
			b.WriteString("\n" + line)
		}
		flowing = plain
	}
	return strings.Trim(b.String(), "\n")
}

func (l *Lesson) add(s section) error {
	words := strings.Fields(s.rest)
	switch s.name {
	case "lesson":
		l.Title, l.Text = s.rest, s.prose()
	case "task":
		l.Task = s.prose()
	case "hint":
		l.Hint = s.prose()
	case "start":
		l.Start = s.verbatim()
	case "solution":
		l.Solution = s.verbatim()
	case "try":
		return l.addTrials(s)
	case "file":
		file := File{Status: http.StatusOK, Content: s.verbatim()}
		if len(words) == 2 {
			file.Status, _ = strconv.Atoi(words[1])
		}
		if len(words) == 0 || len(words) > 2 || fetch.Origin(words[0]) == "" || http.StatusText(file.Status) == "" {
			return errors.New(`expected "== file URL" or "== file URL STATUS"`)
		}
		file.URL = words[0]
		l.Files = append(l.Files, file)
	case "ask":
		question, err := parseQuestion(words)
		question.Remark = s.prose()
		l.Questions = append(l.Questions, question)
		return err
	default:
		return fmt.Errorf("%q is not lesson, task, hint, start, solution, try, file or ask", s.name)
	}
	return nil
}

func (l *Lesson) addTrials(s section) error {
	for _, line := range s.lines {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		last := len(words) - 1
		if last == 0 || words[last][0] != '/' {
			return fmt.Errorf(`expected an agent and a path, as in "Googlebot /shop/", not %q`, line)
		}
		l.Trials = append(l.Trials, Trial{robots.NewAgent(strings.Join(words[:last], " ")), words[last]})
	}
	return nil
}

func parseQuestion(words []string) (Question, error) {
	if last := len(words) - 1; last >= 1 && fetch.Origin(words[last]) != "" {
		for kind, name := range [...]string{mayCrawl: "crawl", mayIndex: "index", followsLinks: "follow", isListed: "listed", canOpen: "open"} {
			if needsAgent := kind <= int(followsLinks); strings.EqualFold(name, words[0]) && needsAgent == (last > 1) {
				return Question{kind: questionKind(kind), agent: strings.Join(words[1:last], " "), url: words[last]}, nil
			}
		}
	}
	return Question{}, errors.New(`expected "== ask crawl|index|follow AGENT URL" or "== ask listed|open URL"`)
}
