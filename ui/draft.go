package ui

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/aymanbagabas/go-udiff"

	"robotscope/internal/site"
	"robotscope/robots"
)

// draft is the user's version of robots.txt, and what it would change.
type draft struct {
	session  *session
	editor   editor
	live     *robots.File // what the site serves now
	saved    *robots.File // what the user's file holds
	current  *robots.File // the editor's file, with the line being typed
	path     string       // where it was last read or saved
	conflict bool         // that file changed on disk while the draft was unsaved
	onLive   bool         // every tab shows live for the moment

	impact   *site.Diff
	measured struct {
		live, current *robots.File
		urls          int
	}
	compiling, measuring, polling task
}

func (d *draft) init(s *session) {
	d.session, d.path = s, s.site.Robots.Path
	d.current = cmp.Or(s.site.Robots.File, robots.Parse(nil))
	d.saved, d.live = d.current, cmp.Or(s.site.Served.File, d.current)
	d.editor = editor{app: s.app, file: d.current, changed: d.compile}
}

func differ(a, b *robots.File) bool {
	return a != b && (a.Availability != b.Availability || a.String() != b.String())
}

func (d *draft) exists() bool { return differ(d.current, d.live) }

func (d *draft) isUnsaved() bool {
	return differ(d.editor.file, d.saved) || d.editor.input != nil && d.editor.typed
}

// onView is the file that the Rules tab shows.
func (d *draft) onView() *robots.File {
	if d.onLive {
		return d.live
	}
	return d.editor.file
}

func (d *draft) badge() string {
	switch {
	case !d.exists():
		return ""
	case d.onLive:
		return "LIVE, draft hidden"
	case d.isUnsaved():
		return "DRAFT, unsaved"
	default:
		return "DRAFT"
	}
}

func (d *draft) bindings() []binding {
	hint := "view live"
	if d.onLive {
		hint = "view draft"
	}
	return []binding{
		act("w ctrl+s", "save", "save the draft", d.save).when((d.exists() || d.isUnsaved()) && d.editor.input == nil),
		bind("v", hint, "flip between the draft and the live file", d.flip).when(d.exists()),
		bind("D", "copy diff", "copy the draft as a unified diff", func() tea.Cmd {
			return d.session.app.copy(unifiedDiff(d.session.site.Served.Path, d.live, d.editor.file), "the diff")
		}).when(d.exists()),
	}
}

// compile follows a change in the editor. A newer key cancels the older work.
func (d *draft) compile(current func() *robots.File) tea.Cmd {
	d.onLive = false
	d.measuring.stop()
	d.measured.current = nil
	return d.useFile(func() (onView, draft *robots.File) {
		file := current()
		return file, file
	})
}

func (d *draft) flip() tea.Cmd {
	d.onLive = !d.onLive
	onView, draft := d.onView(), d.editor.file
	return d.useFile(func() (_, _ *robots.File) { return onView, draft })
}

func (d *draft) useFile(files func() (onView, draft *robots.File)) tea.Cmd {
	s, loaded, unedited := d.session, d.session.site, d.live
	s.refreshing.stop()
	s.auditing.stop()
	return d.compiling.start(s.ctx, func(context.Context) outcome {
		onView, draft := files()
		if onView == unedited && loaded.Robots.File == nil {
			onView = nil // a lone sitemap has no rules until some are typed
		}
		book := newRulebook(loaded, onView)
		return func() tea.Cmd {
			s.book, d.current = book, draft
			return s.rejudge()
		}
	})
}

// measure works out what the draft changes, unless that is known.
func (d *draft) measure() tea.Cmd {
	s := d.session
	live, current, view, options := d.live, d.current, s.view, s.site.Options
	if !d.exists() {
		d.impact = nil
		return nil
	}
	if m := d.measured; m.live == live && m.current == current && (m.urls == view.Len || d.measuring.running() && !view.Loaded) {
		return nil
	}
	d.measured.live, d.measured.current, d.measured.urls = live, current, view.Len
	return d.measuring.start(s.ctx, func(ctx context.Context) outcome {
		impact, err := site.Compare(ctx, live, current, options.Agents(live, current), view)
		if err != nil {
			return nil
		}
		return then(func() { d.impact = impact })
	})
}

// isMeasuring reports whether the impact on show is still that of an earlier draft.
func (d *draft) isMeasuring() bool {
	return d.compiling.running() || d.measuring.running() || d.measured.current != d.current
}

// change applies an edit from another tab, and shows it among the rules.
func (d *draft) change(file *robots.File, line int) tea.Cmd {
	return tea.Batch(d.editor.apply(file, line), d.session.showLine(max(line, 1)))
}

// draftRule adds a rule that gives a URL, or all that starts with it, the other verdict.
func (d *draft) draftRule(url string, allow, exact bool) tea.Cmd {
	s := d.session
	matcher := d.editor.file.Compile(s.agent)
	rule := matcher.RuleFor(url, allow, exact)
	cmd := d.change(d.editor.file.AddRule(s.agent, rule))
	if exception, ok := matcher.ExceptionTo(rule); ok {
		s.app.say(s.app.Warning, "Drafted %s, but line %d, %s, is longer and still wins", rule, exception.Line, exception)
	} else {
		s.app.say(s.app.Good, "Drafted %s; u takes it back", rule)
	}
	return cmd
}

func unifiedDiff(path string, live, edited *robots.File) string {
	name := "robots.txt"
	if filepath.IsLocal(path) {
		name = filepath.ToSlash(filepath.Clean(path)) // so that patch -p1 works where robotscope was started
	}
	return udiff.Unified("a/"+name, "b/"+name, live.String(), edited.String())
}

func isPatch(name string) bool {
	return filepath.Ext(name) == ".patch" || filepath.Ext(name) == ".diff"
}

func (d *draft) save() {
	livePath, live, file := d.session.site.Served.Path, d.live, d.editor.file
	advice := "A name that ends in .patch gets a unified diff."
	if d.conflict {
		advice = "It changed on disk since; saving there loses those changes."
	}
	d.session.app.askToSave("Save the draft", advice, cmp.Or(d.path, "robots.txt"),
		func(name string, w io.Writer) error {
			content := file.String()
			if isPatch(name) {
				content = unifiedDiff(livePath, live, file)
			}
			_, err := io.WriteString(w, content)
			return err
		},
		func(name string) tea.Cmd {
			if d.saved = file; isPatch(name) {
				return nil
			}
			if d.path, d.conflict = name, false; d.isLivePath() {
				d.live = file
			}
			return tea.Batch(d.measure(), d.watchDisk())
		})
}

// isLivePath reports whether the user's file is the source's own robots.txt.
func (d *draft) isLivePath() bool {
	return d.path != "" && filepath.Clean(d.path) == filepath.Clean(d.session.site.Served.Path)
}

// pollTime is how often a local robots.txt is looked at. Looking sends no message.
const pollTime = 500 * time.Millisecond

// watchDisk reloads the user's file when another program changes it.
func (d *draft) watchDisk() tea.Cmd {
	path, known := d.path, d.saved
	if path == "" {
		return nil
	}
	return d.polling.start(d.session.ctx, func(ctx context.Context) outcome {
		var seen os.FileInfo
		for {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(pollTime):
			}
			// A link in a folder might lead out of it, so that is left to a full reload.
			info, err := os.Lstat(path)
			if err != nil || !info.Mode().IsRegular() || seen != nil && info.ModTime().Equal(seen.ModTime()) && info.Size() == seen.Size() {
				continue
			}
			seen = info
			if read, err := site.ReadRobots(path, nil); err == nil && differ(read.File, known) {
				return func() tea.Cmd { return tea.Batch(d.reload(read.File), d.watchDisk()) }
			}
		}
	})
}

func (d *draft) reload(file *robots.File) tea.Cmd {
	a, busy := d.session.app, d.isUnsaved() || d.editor.input != nil
	if d.saved = file; d.isLivePath() {
		d.live = file
	}
	if d.conflict = busy; busy {
		a.say(a.Warning, "%s changed on disk; your draft is kept", filepath.Base(d.path))
		return d.measure()
	}
	a.say(a.Good, "%s changed on disk, and was read again", filepath.Base(d.path))
	d.editor.remember(d.editor.now())
	return d.editor.goTo(version{file, d.editor.list.cursor})
}
