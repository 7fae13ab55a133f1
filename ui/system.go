package ui

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/fetch"
	"robotscope/robots"
)

// copy goes through the terminal, so that it works over SSH.
func (a *app) copy(content, what string) tea.Cmd {
	a.say(a.Good, "Copied %s", what)
	return tea.SetClipboard(content)
}

// browserCommand returns the command that opens a URL, or nil unless it is http
// or https. No shell sees it.
func browserCommand(url string) *exec.Cmd {
	origin := fetch.Origin(url)
	if origin == "" {
		return nil
	}
	url = origin + strings.ReplaceAll(robots.Path(url), `"`, "%22")
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", url)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	default:
		return exec.Command("xdg-open", url)
	}
}

func (a *app) browse(url string) tea.Cmd {
	command := browserCommand(url)
	if command == nil {
		a.say(a.Warning, "Only an http or https URL can be opened")
		return nil
	}
	a.say(a.Good, "Opening %s", url)
	return func() tea.Msg {
		if err := command.Run(); err != nil {
			return then(func() { a.say(a.Bad, "No browser opened (%v); y copies the URL", err) })
		}
		return nil
	}
}

// editorCommand opens a file in the user's editor, at a line if the editor is known to take one.
func editorCommand(path string, line int) *exec.Cmd {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	if editor == "vi" && runtime.GOOS == "windows" {
		editor = "notepad"
	}
	words := strings.Fields(editor)
	if _, err := os.Stat(editor); err == nil {
		words = []string{editor} // a path with spaces in it
	}
	if slices.Contains([]string{"vi", "vim", "nvim", "nano", "emacs", "micro", "kak", "hx"}, filepath.Base(words[0])) {
		words = append(words, fmt.Sprintf("+%d", line))
	}
	return exec.Command(words[0], append(words[1:], path)...)
}

// editOutside hands the terminal to the user's editor with a copy of a file.
func (a *app) editOutside(file *robots.File, line int, edited func(*robots.File) tea.Cmd) tea.Cmd {
	failed := func(err error) outcome {
		return then(func() { a.say(a.Bad, "Your editor did not finish; check $VISUAL and $EDITOR (%v)", err) })
	}
	return func() tea.Msg {
		folder, err := os.MkdirTemp("", "robotscope")
		if err != nil {
			return failed(err)
		}
		path := filepath.Join(folder, "robots.txt")
		if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
			return failed(err)
		}
		return tea.ExecProcess(editorCommand(path, line), func(err error) tea.Msg {
			defer func() { _ = os.RemoveAll(folder) }()
			content, readErr := os.ReadFile(path)
			if err = cmp.Or(err, readErr); err != nil {
				return failed(err)
			}
			return outcome(func() tea.Cmd { return edited(robots.Parse(content)) })
		})()
	}
}
