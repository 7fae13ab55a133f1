package document

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"robotscope/internal/base/text"
	"robotscope/internal/present/term"
)

// Annotation is a remark that GitHub Actions shows beside a line of a file, or above the run.
type Annotation struct {
	Tone    term.Tone // Bad for an error, and Doubtful for a warning; any other makes a notice
	File    string    // "" for none
	Line    int       // 0 for none
	Title   string
	Message []string // its lines
}

var commands = map[term.Tone]string{term.Bad: "error", term.Doubtful: "warning"}

// The runner undoes these escapes. All other control characters are made visible first.
var (
	inMessage  = strings.NewReplacer("%", "%25")
	inProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// WriteGitHub writes the annotation as one workflow command.
func (a Annotation) WriteGitHub(w io.Writer) error {
	command := cmp.Or(commands[a.Tone], "notice")
	var properties, lines []string
	add := func(name, value string) {
		properties = append(properties, name+"="+inProperty.Replace(text.Safe(value)))
	}
	if a.File != "" {
		add("file", filepath.ToSlash(filepath.Clean(a.File)))
	}
	if a.File != "" && a.Line > 0 {
		add("line", strconv.Itoa(a.Line))
	}
	add("title", a.Title)
	for _, line := range a.Message {
		lines = append(lines, inMessage.Replace(text.Safe(line)))
	}
	_, err := fmt.Fprintf(w, "::%s %s::%s\n", command, strings.Join(properties, ","), strings.Join(lines, "%0A"))
	return err
}
