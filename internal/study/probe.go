package study

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/probe"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/source"
	"robotscope/robots"
)

// probing is a study's leave to send the names of crawlers.
type probing struct {
	isOn     atomic.Bool
	turn     chan struct{}                  // held while a probe runs
	progress atomic.Pointer[probe.Progress] // nil while none does
}

// CanProbe says why a source's server cannot be asked in the crawlers' names, or is nil. It makes no request.
func CanProbe(src source.Source, config site.Config) error {
	switch {
	case src.IsSaved():
		return errors.New("a saved site makes no request, so its server cannot be probed again")
	case !src.IsOnline() && src.Handler == nil:
		return fmt.Errorf("%s has no server to probe; name the site that serves it", src.Name)
	case config.Options.Header["User-Agent"] != nil:
		return errors.New("a probe sets the User-Agent, so --header cannot; --user-agent changes robotscope's own")
	}
	return nil
}

// Probe asks the server in the names of the main crawlers, and of those that are given. From then on, pages are
// fetched in the name of their crawler, if that is answered. If ctx ends, what has come is kept, and a further
// call asks for the rest.
func (s *Study) Probe(ctx context.Context, agent robots.Agent, more ...robots.Agent) error {
	if err := CanProbe(s.Source, s.Config); err != nil {
		return err
	}
	s.probing.isOn.Store(true)
	s.runProbe(ctx, agent, "", append(s.Config.Roster.MainCrawlers(), more...))
	return ctx.Err()
}

// runProbe asks for one URL or, with "", for those that the probe chooses. It then takes the agent's name.
func (s *Study) runProbe(ctx context.Context, agent robots.Agent, url string, others []robots.Agent) {
	select {
	case s.probing.turn <- struct{}{}:
		defer func() { <-s.probing.turn }()
	case <-ctx.Done():
		return
	}
	progress := new(probe.Progress)
	s.probing.progress.Store(progress)
	defer s.probing.progress.Store(nil)
	earlier := s.Recorder.Result().Probe
	urls := []string{url}
	if url == "" {
		urls = probe.Choose(ctx, s.Site, s.Judge(agent), earlier)
	}
	var agents []robots.Agent
	isTaken := map[string]bool{}
	for _, next := range append([]robots.Agent{agent}, others...) { // the first may be a whole header that was typed
		if !isTaken[next.Token] {
			agents, isTaken[next.Token] = append(agents, next), true
		}
	}
	probe.Run(ctx, s.Site, earlier, urls, agents, progress, s.Recorder.SetProbe)
	s.AskAs(agent)
}

// ProbeProgress counts the answers of the probe that is running.
func (s *Study) ProbeProgress() (done, total int, isRunning bool) {
	if progress := s.probing.progress.Load(); progress != nil {
		return int(progress.Done.Load()), int(progress.Total.Load()), true
	}
	return 0, 0, false
}

// IsProbing reports whether the names of crawlers may be sent.
func (s *Study) IsProbing() bool { return s.probing.isOn.Load() }

// StopProbing has all further requests made in robotscope's own name. What the probe has found is kept.
func (s *Study) StopProbing() {
	s.probing.isOn.Store(false)
	s.Pages.AskAs(nil)
}

// AskAs has pages fetched in a crawler's name, if a probe has shown that the server answers it, and
// otherwise in robotscope's own. It makes no request.
func (s *Study) AskAs(agent robots.Agent) {
	if result := s.Recorder.Result().Probe; s.IsProbing() && result.Answers(agent.Token) {
		s.Pages.AskAs(s.Judge(agent))
	} else {
		s.Pages.AskAs(nil)
	}
}

// takeName is AskAs. It waits for a running probe, and first probes a crawler that none has asked as.
func (s *Study) takeName(ctx context.Context, agent robots.Agent) {
	if !s.IsProbing() {
		return
	}
	result := s.Recorder.Result().Probe
	if _, reply := result.Worst(agent.Token); reply == nil || s.probing.progress.Load() != nil {
		s.runProbe(ctx, agent, "", nil)
	}
	s.AskAs(agent)
}

// probePage adds a page that the user typed to the probe, for one crawler.
func (s *Study) probePage(ctx context.Context, url string, agent robots.Agent) {
	s.takeName(ctx, agent)
	if s.IsProbing() && site.HasName(&agent) && s.Address().IsOwn(url) && s.Pages.MayRequest(ctx, url) {
		s.runProbe(ctx, agent, s.Address().Published(url), nil)
	}
}

// ProbeIfAsked makes the probe that the source's options ask for. Load does so too.
func (s *Study) ProbeIfAsked(ctx context.Context) {
	agents := s.Config.Options.ProbeAs
	if agents == nil || s.replay != nil {
		return
	}
	if !site.HasName(&agents[0]) && len(agents) == 1 {
		s.Report(diag.Diagnostic{Code: diag.NameNotSent, Subject: agents[0].Token})
	}
	_ = s.Probe(ctx, agents[0], agents[1:]...) // opening has checked that it can, and an interruption is a gap
}

// refuseProbe fails before any request, if a probe is asked for that cannot be made.
func refuseProbe(src source.Source, config site.Config) error {
	if config.Options.ProbeAs == nil {
		return nil
	}
	return CanProbe(src, config)
}
