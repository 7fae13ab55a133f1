package explorer

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/base/output"
	"robotscope/internal/base/text"
	"robotscope/internal/present/term"
	"robotscope/internal/study/draft"
	"robotscope/robots"
	"robotscope/ui/widget"
)

// draftFiles asks the user about the files of a draft: the one that it is saved to, and those in the state folder.
type draftFiles struct {
	draft  *workingDraft
	disk   draft.Disk   // where it was last read or saved; the path is "" if nowhere
	isLive bool         // that is the source's own robots.txt
	base   *robots.File // what the user last saw of that file
	onDisk *robots.File // what it holds now
	saved  *robots.File // what is safe, there or in a patch
	origin *robots.File // what the next run would open, as far as the draft has its changes
	keeper *draft.Keeper

	watching             widget.Watcher
	checking, previewing widget.Task
}

func newDraftFiles(d *workingDraft, keptIn string) draftFiles {
	loaded := d.session.site
	isLive := loaded.Robots == loaded.Served
	return draftFiles{
		draft:  d,
		disk:   draft.Disk{Path: loaded.Robots.Path, Confined: isLive && loaded.Source.Folder != ""},
		isLive: isLive,
		base:   d.current,
		onDisk: d.current,
		saved:  d.current,
		origin: d.current,
		keeper: draft.NewKeeper(keptIn),
	}
}

// keep puts a change into the state folder, in the background.
func (f *draftFiles) keep(current func() *robots.File) {
	f.keeper.Keep(draft.Change{File: current, Saved: f.saved, Base: f.origin, Line: f.draft.editor.Line()})
}

// rescuer returns a function that keeps a file without the help of Update, which may never run again.
func (f *draftFiles) rescuer() func(*robots.File) {
	keeper, saved, origin := f.keeper, f.saved, f.origin
	return func(file *robots.File) {
		keeper.Keep(draft.Change{File: func() *robots.File { return file }, Saved: saved, Base: origin, Line: 1})
	}
}

// checkKept warns if the latest change did not reach the state folder.
func (f *draftFiles) checkKept() tea.Cmd {
	s, keeper := f.draft.session, f.keeper
	return f.checking.Start(f.draft.session.ctx, func(context.Context) widget.Outcome {
		err := keeper.Flush()
		if err == nil {
			return nil
		}
		return s.Saying(term.Doubtful, "The draft has no backup copy, so save it soon: %v", err)
	})
}

// offer asks about the drafts that earlier runs left, one at a time.
func (f *draftFiles) offer(found []*draft.Kept) {
	if len(found) == 0 {
		return
	}
	s, kept := f.draft.session, found[0]
	question := "You did not save a draft for this source on " + kept.Time.Local().Format("2 January at 15:04") + "."
	if !kept.IsBasedOn(f.origin) {
		question += " The robots.txt has changed since then, and the draft does not have those changes."
	}
	restore := func() tea.Cmd {
		if !kept.IsBasedOn(f.origin) {
			f.base = kept.File // so that saving asks before it replaces the newer file
		}
		f.keeper.TakeOver(kept)
		f.keep(func() *robots.File { return kept.File })
		return f.draft.change(kept.File, kept.Line)
	}
	discard := func() tea.Cmd {
		f.offer(found[1:])
		return func() tea.Msg {
			if err := kept.Discard(); err != nil {
				return s.Saying(term.Bad, "%v", err)
			}
			return nil
		}
	}
	s.Choose("A draft was kept", question, "decide later",
		widget.Choice{Keys: "y enter", Label: "restore it", Do: restore},
		widget.Choice{Keys: "d", Label: "delete it", Do: discard})
}

// save shows what the draft changes in its file, and asks for the name. Next may be nil.
func (f *draftFiles) save(next widget.Outcome) tea.Cmd {
	s, finished := f.draft.session, f.draft.editor.Finish()
	path, before, file := f.disk.Path, f.draft.live, f.draft.editor.File
	if path != "" {
		before = f.onDisk
	}
	return tea.Batch(finished, f.previewing.Start(s.ctx, func(context.Context) widget.Outcome {
		patch, build := draft.Patch("", before, file), draft.BuildOf(path)
		return widget.Then(func() { f.ask(next, patchLines(&s.Theme, patch), buildWarning(build)) })
	}))
}

// patchLines paints a unified diff, without its names of files.
func patchLines(t *widget.Theme, patch string) (lines []string) {
	const names = 2
	all := strings.Split(strings.TrimSuffix(patch, "\n"), "\n")
	if len(all) <= names {
		return []string{t.Muted("The file has this text already.")}
	}
	for _, line := range all[names:] {
		paint := t.Muted
		switch {
		case strings.HasPrefix(line, "+"):
			paint = t.Good
		case strings.HasPrefix(line, "-"):
			paint = t.Bad
		}
		lines = append(lines, paint(text.Safe(widget.Clip(strings.TrimSuffix(line, "\r")))))
	}
	return lines
}

func buildWarning(build draft.Build) string {
	const warning = "This file is part of a build, so the next build may replace it. "
	switch {
	case !build.IsOutput:
		return ""
	case build.Source != "":
		return warning + "Its source seems to be " + build.Source + "."
	default:
		return warning + "Make the change in its source too."
	}
}

// write saves the draft to the file that it came from.
func (f *draftFiles) write(next widget.Outcome) tea.Cmd {
	s, disk, base, file := f.draft.session, f.disk, f.base, f.draft.editor.File
	written := func(err error) widget.Outcome {
		return func() tea.Cmd {
			if err != nil {
				s.Say(term.Bad, "%v", err)
				return f.watch()
			}
			s.Say(term.Good, "Saved %s", disk.Path)
			return f.savedTo(disk, f.isLive, file, next)
		}
	}
	overwrite := func() tea.Cmd {
		f.watching.Stop()
		return func() tea.Msg { return written(disk.Overwrite(file)) }
	}
	conflict := func() tea.Cmd {
		s.Choose("The file changed on disk",
			"Another program may have changed "+disk.Path+" since you opened it. Saving there loses those changes.",
			"go back",
			widget.Choice{Keys: "y", Label: "overwrite", Do: overwrite},
			widget.Choice{Keys: "w", Label: "see the change", Do: func() tea.Cmd { return f.save(next) }})
		return f.watch()
	}
	f.watching.Stop() // it would take this write for another program's
	return func() tea.Msg {
		err := disk.Save(base, file)
		if errors.Is(err, draft.ErrChanged) {
			return widget.Outcome(conflict)
		}
		return written(err)
	}
}

func (f *draftFiles) ask(next widget.Outcome, preview []string, warning string) {
	d := f.draft
	served := draft.Disk{Path: d.session.site.Served.Path}
	live, file := d.live, d.editor.File
	var isLive bool
	write := func(name string) error {
		if draft.IsPatch(name) {
			return output.WriteString(name, draft.Patch(served.Path, live, file))
		}
		isLive = served.IsAt(name)
		return output.WriteString(name, file.String())
	}
	saved := func(name string) tea.Cmd {
		if draft.IsPatch(name) {
			return f.markSaved(file, next)
		}
		return f.savedTo(draft.Disk{Path: name}, isLive, file, next)
	}
	prompt := widget.SavePrompt{
		Heading: "Save the draft", Name: cmp.Or(f.disk.Path, "robots.txt"),
		Advice: "A name that ends in .patch gets a unified diff.",
		Check:  refusing(d.session.inputs.Except(served.Path, d.session.site.Robots.Path, f.disk.Path)),
		Save:   write, Saved: saved, Preview: preview, Warning: warning,
	}
	if f.disk.Path != "" {
		prompt.InPlace = func() tea.Cmd { return f.write(next) }
	}
	d.session.AskToSave(prompt)
}

func (f *draftFiles) savedTo(disk draft.Disk, isLive bool, file *robots.File, next widget.Outcome) tea.Cmd {
	f.disk, f.isLive = disk, isLive
	f.rebase(file)
	f.noteOnDisk(file)
	return tea.Batch(f.watch(), f.markSaved(file, next))
}

// rebase notes that the draft has all that its file on disk has.
func (f *draftFiles) rebase(file *robots.File) {
	f.base = file
	if loaded := f.draft.session.site; f.disk.Path == loaded.Robots.Path || f.isLive && loaded.Robots == loaded.Served {
		f.origin = file
	}
}

func (f *draftFiles) markSaved(file *robots.File, next widget.Outcome) tea.Cmd {
	f.saved = file
	f.keep(f.draft.editor.Current())
	return next.Run()
}

func (f *draftFiles) noteOnDisk(file *robots.File) {
	f.onDisk = file
	if f.isLive {
		f.draft.live = file
	}
}

// watch reloads the user's file when another program changes it.
func (f *draftFiles) watch() tea.Cmd {
	disk, known := f.disk, f.onDisk
	if disk.Path == "" {
		return nil
	}
	return f.watching.Start(f.draft.session.ctx, func(ctx context.Context) widget.Outcome {
		file, err := disk.Watch(ctx, known)
		if err != nil {
			return nil
		}
		return func() tea.Cmd { return tea.Batch(f.reload(file), f.watch()) }
	})
}

func (f *draftFiles) reload(file *robots.File) tea.Cmd {
	d, s, name := f.draft, f.draft.session, filepath.Base(f.disk.Path)
	f.noteOnDisk(file)
	if d.isUnsaved() || draft.Differ(d.editor.File, f.base) || d.editor.Input != nil {
		s.Say(term.Doubtful, "%s changed on disk; your draft is kept", name)
		return d.use(d.editor.Current())
	}
	s.Say(term.Good, "%s changed on disk, and was read again", name)
	f.rebase(file)
	f.saved = file
	d.editor.Remember(widget.Version{File: d.editor.File, Cursor: d.editor.List.Cursor})
	return d.editor.GoTo(widget.Version{File: file, Cursor: d.editor.List.Cursor})
}
