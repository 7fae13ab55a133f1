package explorer

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"robotscope/internal/analyse/words"
	"robotscope/internal/present/explain"
	"robotscope/internal/present/term"
	"robotscope/internal/study"
	"robotscope/ui/widget"
)

// probeState is what a tab knows of the asking in the crawlers' names.
type probeState struct {
	isRunning, isOn bool
	done, total     int
}

func (s *session) probeState() (p probeState) {
	p.done, p.total, p.isRunning = s.site.ProbeProgress()
	p.isRunning, p.isOn = p.isRunning || s.probing.Running(), s.site.IsProbing()
	return p
}

func (s *state) probeKey() widget.Binding {
	b := widget.Offer("probe the server: ask it in the crawlers' names", s.asking(probeServer{}))
	if err := study.CanProbe(s.source, *s.config); err != nil {
		return b.Needs(false, explain.Sentence(words.Error(err)))
	}
	return b.Needs(!s.probe.isRunning && !s.check.isRunning, "Pages are being fetched. Press c to stop that.").
		Needs(s.view.Loaded, "The site is still loading.")
}

// probeServer asks the user first, as a firewall may punish a false crawler.
type probeServer struct{}

func (probeServer) do(s *session) tea.Cmd {
	const question = "robotscope will ask for robots.txt and three pages in the name of each main crawler, with its own " +
		"name added. After that, pages are fetched in the chosen crawler's name. " +
		"A firewall may ban your address for this, so probe only a site that you run."
	agent := s.judge.Agent
	start := func() tea.Cmd {
		work := s.probing.Start(s.ctx, func(ctx context.Context) widget.Outcome {
			err := s.site.Probe(ctx, agent)
			return func() tea.Cmd { return s.finishProbe(err) }
		})
		return tea.Batch(work, s.tick())
	}
	s.Choose("Probe the server", question, "cancel", widget.Choice{Keys: "y", Label: "probe", Do: start})
	return nil
}

func (s *session) finishProbe(err error) tea.Cmd {
	s.refreshNow()
	switch {
	case errors.Is(err, context.Canceled): // the session has ended
		return nil
	case err != nil:
		s.Say(term.Bad, "%s", words.Error(err))
		return nil
	}
	s.Say(term.Good, "The server was probed. The last column has its answers.")
	return s.nav.goTo(s.nav.crawlers, s.nav.crawlers.ClearFilter)
}

type stopProbing struct{}

func (stopProbing) do(s *session) tea.Cmd {
	s.site.StopProbing()
	s.Say(term.Good, "Pages are fetched in robotscope's own name again.")
	return nil
}
