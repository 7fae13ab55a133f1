package ui

import (
	"bytes"
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"robotscope/fetch"
	"robotscope/internal/site"
	"robotscope/robots"
)

// explorer is the start screen, and then one session at a time.
type explorer struct {
	app     *app
	config  Config
	piped   []byte // standard input, for the options that read it
	session *session
	asking  *startScreen // shown in place of the session, if set
	opening task
}

// patience is how long pages wait on screen for an earlier sitemap that is silent.
const patience = time.Second

func newExplorer(a *app, config Config, piped []byte) *explorer {
	e := &explorer{app: a, config: config, piped: piped}
	e.config.Options.Patience = patience
	e.ask()
	return e
}

func (e *explorer) start() tea.Cmd {
	if source := e.config.Source; source != nil {
		e.asking.address.set(source.Typed())
		return e.open(source.Name, func() (site.Source, error) { return *source, nil }, e.config.Options)
	}
	return nil
}

func (e *explorer) ask() { e.asking = newStartScreen(e) }

func (e *explorer) close() {
	if e.session != nil {
		e.session.close()
	}
}

// openTyped opens what the start screen holds. Headers, drafts and lists were
// meant for the first source, and do not follow to another.
func (e *explorer) openTyped(typed string) tea.Cmd {
	options := e.config.Options
	if first := e.config.Source; first != nil && typed == first.Typed() {
		return e.start()
	} else if first != nil || e.session != nil {
		options.Header, options.Robots, options.Origin, options.Sitemaps, options.URLLists = nil, "", "", nil, nil
		options.IgnoreRobots, options.Insecure = false, false
	}
	return e.open(fetch.Redact(typed), func() (site.Source, error) { return site.ParseSource(typed, nil) }, options)
}

func (e *explorer) open(name string, find func() (site.Source, error), options site.Options) tea.Cmd {
	agent := e.config.Agent
	if e.session != nil {
		agent = e.session.agent
	}
	options.Stdin = bytes.NewReader(e.piped)
	e.asking.opening, e.asking.failure = name, nil
	return e.opening.start(e.app.ctx, func(ctx context.Context) outcome {
		first, err := openSite(ctx, find, options, agent)
		return func() tea.Cmd {
			if e.asking.opening, e.asking.failure = "", err; err != nil {
				return nil
			}
			old := e.session
			e.asking, e.session = nil, newSession(e.app, first)
			if old == nil {
				return e.session.start()
			}
			if old.site.Source.Name == first.site.Source.Name {
				e.session.takePlaceOf(old)
			}
			old.cancel()
			return tea.Batch(e.session.start(), func() tea.Msg {
				old.close()
				return nil
			})
		}
	})
}

func (e *explorer) reload() tea.Cmd {
	s := e.session.site
	e.ask()
	e.asking.address.set(s.Source.Typed())
	return e.open(s.Source.Name, func() (site.Source, error) { return s.Source, nil }, s.Options)
}

func (e *explorer) leave(next func() tea.Cmd) tea.Cmd {
	if e.session == nil || !e.session.draft.isUnsaved() {
		return next()
	}
	e.app.confirm("The draft is not saved", "Leave, and lose your changes? To keep them, go back and press w.", "leave", next)
	return nil
}

func (e *explorer) title() string {
	if e.session == nil {
		return "robotscope"
	}
	return "robotscope " + e.session.site.Source.Name
}

func (e *explorer) pane() pane {
	if e.asking != nil {
		return e.asking
	}
	return e.session.pane()
}

func (e *explorer) bindings() []binding {
	if e.asking != nil {
		return nil
	}
	return append(e.session.bindings(),
		bind("r", "", "load the site again", func() tea.Cmd { return e.leave(e.reload) }),
		bind("S", "", "go to another site", func() tea.Cmd { return e.leave(then(e.ask)) }))
}

// opened is a site with all that its first frame needs.
type opened struct {
	site    *site.Site
	book    *rulebook
	listing *site.Listing
}

func openSite(ctx context.Context, find func() (site.Source, error), options site.Options, agent robots.Agent) (opened, error) {
	source, err := find()
	if err != nil {
		return opened{}, err
	}
	s, err := site.Open(ctx, source, options)
	if err != nil {
		return opened{}, err
	}
	first := opened{site: s, book: newRulebook(s, s.Robots.File)}
	view, err := s.Judge(agent).View(ctx, s.Snapshot(), nil)
	if err == nil {
		first.listing, err = view.List(ctx, site.Filter{}, site.AsListed)
	}
	if err != nil {
		s.Close()
	}
	return first, err
}
