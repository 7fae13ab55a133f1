package explorer

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/base/text"
	"robotscope/ui/widget"
)

// longCheck is the time after which a finished check is too much work to lose without a question.
const longCheck = time.Minute

// leave runs next at once, or after asking in turn if an export, a draft or a page check would be lost.
func (s *session) leave(next widget.Outcome) tea.Cmd {
	if s.exporting.Load() == nil {
		return s.leaveDraft(next)
	}
	leave := widget.Choice{Keys: "y", Label: "leave", Do: func() tea.Cmd { return s.leaveDraft(next) }}
	s.AskToLeave("An export is being written", "If you leave now, its file is not made.", leave)
	return nil
}

func (s *session) leaveDraft(next widget.Outcome) tea.Cmd {
	if !s.draft.isUnsaved() {
		return s.leaveCheck(next)
	}
	files := &s.draft.files
	goOn := func() tea.Cmd { return s.leaveCheck(next) }
	keepCopy := func() tea.Cmd {
		files.keep(s.draft.editor.Current()) // another window may have taken the copy
		return goOn()
	}
	discard := func() tea.Cmd {
		return s.leaveCheck(func() tea.Cmd {
			files.keeper.Discard()
			return next()
		})
	}
	question := "If you leave without saving, your changes are lost."
	choices := []widget.Choice{
		{Keys: "w", Label: "save, then leave", Do: func() tea.Cmd { return files.save(goOn) }},
		{Keys: "y", Label: "leave", Do: keepCopy},
	}
	if files.keeper.IsWorking() {
		question = "A copy of the draft is kept, and is offered when you open this source again."
		choices = append(choices, widget.Choice{Keys: "d", Label: "delete the draft and leave", Do: discard})
	}
	s.AskToLeave("The draft is not saved", question, choices...)
	return nil
}

func (s *session) leaveCheck(next widget.Outcome) tea.Cmd {
	leave := widget.Choice{Keys: "y", Label: "leave", Do: next}
	save := widget.Choice{Keys: "w", Label: "save the site, then leave", Do: widget.Then(func() { s.saveSite(next) })}
	switch {
	case s.check.run != nil && s.saver.isSaving():
		question := "Leaving stops the page check. What it has found is saved in " + s.saver.path +
			". To go on later, start robotscope with --save and --resume."
		s.AskToLeave("A check is running", question, leave)
	case s.check.run != nil:
		done := text.Count(s.check.run.Progress().Done, "page")
		question := "Leaving stops the page check, and loses its results for " + done + ", unless you save the site."
		s.AskToLeave("A check is running", question, save, leave)
	case s.check.spent >= longCheck && !s.saver.isSaving():
		pages := text.Count(s.refreshing.Result.funnel.Fetched, "page")
		question := "Leaving loses the results for " + pages + ", unless you save the site."
		s.AskToLeave("The site is not saved", question, save, leave)
	default:
		return next()
	}
	return nil
}
