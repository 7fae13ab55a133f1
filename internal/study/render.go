package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"robotscope/internal/base/diag"
	"robotscope/internal/gather/crawl"
	"robotscope/internal/gather/render"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/source"
)

// CanRender says why a source's pages cannot be rendered on this machine, or is nil. It starts nothing.
func CanRender(src source.Source, config site.Config) error {
	switch {
	case src.IsSaved():
		return errors.New("a saved site makes no request, so its pages cannot be rendered again")
	case !src.CanFetchPages():
		return fmt.Errorf("%s is one file, and has no pages to render", src.Name)
	}
	_, err := render.Find(src, config)
	return err
}

// StartRendering has Check and Inspect run the scripts of each page from now on, under a judge's verdicts.
// For a crawler that runs no scripts, they are Googlebot's. A further call only changes the judge.
//
// With Plan.Resume, a check then fetches just the pages that are not rendered under those verdicts.
func (s *Study) StartRendering(ctx context.Context, judge *site.Judge) (err error) {
	if err := CanRender(s.Source, s.Config); err != nil {
		return err
	}
	s.rendering.Lock()
	defer s.rendering.Unlock()
	renderer := &render.Renderer{Judge: s.withScripts(judge)}
	if earlier := s.Recorder.Renderer(); earlier != nil {
		renderer.Browser = earlier.Browser
	} else if renderer.Browser, err = render.Start(ctx, s.Site); err != nil {
		return err
	}
	s.Recorder.SetRenderer(renderer)
	return nil
}

// RenderBy changes the judge, as after an edit to the draft. It does nothing unless pages are being rendered.
func (s *Study) RenderBy(judge *site.Judge) {
	s.rendering.Lock()
	defer s.rendering.Unlock()
	if earlier := s.Recorder.Renderer(); earlier != nil {
		s.Recorder.SetRenderer(&render.Renderer{Browser: earlier.Browser, Judge: s.withScripts(judge)})
	}
}

func (s *Study) withScripts(judge *site.Judge) *site.Judge {
	if render.Runs(&judge.Agent) {
		return judge
	}
	other := judge.For(s.Config.Roster.Agent("Googlebot"))
	s.Report(diag.Diagnostic{Code: diag.RenderedAsAnother, Subject: judge.Agent.Token, Other: other.Agent.Token})
	return other
}

// StopRendering ends the browser, and keeps what was rendered. Let a running check end first.
func (s *Study) StopRendering() {
	s.rendering.Lock()
	defer s.rendering.Unlock()
	if renderer := s.Recorder.Renderer(); renderer != nil {
		s.Recorder.SetRenderer(nil)
		renderer.Browser.Close()
	}
}

// IsRendering reports whether the pages that are fetched now get rendered.
func (s *Study) IsRendering() bool { return s.Recorder.Renderer() != nil }

// withRendering opens a study of a live source, and starts its browser if that is wanted.
// Without a browser it fails before any request. A lone file has no pages, and needs none.
func withRendering(
	ctx context.Context, src source.Source, config site.Config, open func() (*Study, error),
) (*Study, error) {
	if !config.Rendering.IsWanted || !src.CanFetchPages() {
		return open()
	}
	if err := CanRender(src, config); err != nil {
		return nil, err
	}
	s, err := open()
	if err != nil {
		return nil, err
	}
	agent := s.Config.Roster.Agent(cmp.Or(config.Rendering.Agent, "Googlebot"))
	if err := s.StartRendering(ctx, s.Judge(agent)); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// hidesRendering is true for a saved site until its rendered pages are asked for. So a command
// gives the same answer for the file as for the site.
func (s *Study) hidesRendering() bool {
	return s.replay != nil && !s.Config.Rendering.IsWanted && !s.showsAll.Load()
}

// result is what has been fetched, as far as it is asked for.
func (s *Study) result() crawl.Result {
	if s.hidesRendering() {
		return s.Recorder.Result().WithoutRendering()
	}
	return s.Recorder.Result()
}

// heldRendering points to the rendered pages of a saved site that a question leaves aside.
func (s *Study) heldRendering() diag.List {
	if s.hidesRendering() && s.replay.Extent().Rendered {
		return diag.List{{Code: diag.SavedHoldsRendering}}
	}
	return nil
}

// refuseUnrendered fails if rendered pages are wanted from a saved site that has none.
func (s *Study) refuseUnrendered() error {
	if s.replay != nil && s.Config.Rendering.IsWanted && !s.replay.Extent().Rendered {
		return fmt.Errorf("%s was saved without --render, so it holds no rendered pages", s.Source.Saved.Name)
	}
	return nil
}
