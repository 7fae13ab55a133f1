package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"robotscope/internal/base/text"
	"robotscope/internal/gather/render"
	"robotscope/internal/gather/site"
	"robotscope/internal/input/settings"
	"robotscope/internal/input/source"
	"robotscope/internal/input/statichost"
	"robotscope/internal/present/table"
	"robotscope/internal/study"
	"robotscope/robots"
)

// flags holds the values that need reading before they become site.Config.
type flags struct {
	agents, headers, ignore []string
	dialect, format, output string
	staticHost, baseline    string
	sites, settings         string
	rate                    float64
	saving                  study.Saving
	check, crawl, probe     bool
}

const (
	defaultTimeout  = 20 * time.Second
	mostConnections = 256
)

func (a *app) addSharedFlags(root *cobra.Command) {
	f := root.PersistentFlags()
	o, network, limits := &a.config.Options, &a.config.Network, &a.config.Limits
	f.SortFlags = false
	f.StringArrayVarP(&a.flags.agents, "agent", "a", nil,
		"the crawler's `NAME`, its whole User-Agent header, or a purpose such as ai-training (default Googlebot)")
	f.StringVar(&a.flags.format, "format", "text",
		"`FORMAT`: text, csv, jsonl or xlsx; html or markdown for a report; github in CI; sitemap for urls")
	f.StringVarP(&a.flags.output, "output", "o", "", "write to `FILE`; its ending, such as .csv, chooses the format")
	f.StringVar(&o.Robots, "robots", "", "use `FILE` in place of the site's robots.txt")
	f.BoolVar(&o.NoDraft, "no-draft", false, "judge a saved site by its own robots.txt, not by a draft saved with it")
	f.StringArrayVar(&o.Sitemaps, "sitemap", nil, "read only this sitemap, a `URL` or a file (repeatable)")
	f.StringArrayVar(&o.URLLists, "urls", nil,
		"add the URLs in `FILE`: one a line, or a CSV, TSV or .xlsx export; - is standard input")
	f.StringVar(&o.Origin, "origin", "", "the production `URL` that this folder, local server or staging host stands for")
	f.StringVar(&a.flags.staticHost, "static-host", "", "serve a folder as `HOST` does: "+staticHosts)
	f.StringVar(&a.flags.dialect, "dialect", "", "match every crawler as `DIALECT` google, rfc9309, yandex or bing")
	f.StringArrayVar(&a.flags.headers, "header", nil,
		"send this `HEADER`, as \"Name: value\", to the site itself (repeatable)")
	f.StringVar(&network.UserAgent, "user-agent", "", "send this `TEXT` as User-Agent")
	f.Float64Var(&a.flags.rate, "rate", 0,
		"at most `N` page requests a second, 0 for no limit (default 5, or the Crawl-delay)")
	f.IntVar(&network.Concurrency, "concurrency", 0, "at most `N` connections (default 4; 8 on loopback)")
	f.DurationVar(&network.Timeout, "timeout", defaultTimeout, "give up on a server that is silent for this `TIME`")
	f.IntVar(&limits.MaxPages, "max-pages", 0, "fetch at most `N` pages (default 10,000 for a crawl)")
	f.IntVar(&limits.MaxURLs, "max-urls", 0, "keep at most `N` URLs (default 20 million)")
	f.StringArrayVar(&o.Exclude, "exclude", nil, "request no page that this robots.txt `PATTERN` matches (repeatable)")
	f.BoolVar(&o.IgnoreRobots, "ignore-robots", false,
		"fetch pages that robots.txt closes to robotscope; for a site's owner")
	f.BoolVar(&a.config.Rendering.IsWanted, "render", false, "run each page's JavaScript in an installed browser")
	f.StringVar(&a.config.Rendering.Browser, "browser", "", "the `PATH` of Chrome, Chromium or Edge, for --render")
	f.BoolVar(&o.Insecure, "insecure", false, "accept any TLS certificate; as root, render without a sandbox")
	f.StringVar(&a.flags.settings, "config", "",
		"read settings from `FILE` (default "+settings.FileName+", if it is here)")

	complete(root, "format", table.FormatNames()...)
	complete(root, "dialect", "google", "rfc9309", "yandex", "bing")
	complete(root, "static-host", statichost.Names()...)
	_ = root.RegisterFlagCompletionFunc("agent", completeAgents)
}

func completeAgents(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, agent := range robots.Catalogue() {
		names = append(names, cobra.CompletionWithDesc(agent.Token, agent.Operator+", "+agent.Purpose.String()))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func complete(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) addCheckFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.flags.check, "check", false, "fetch each page, and say whether it is indexable")
	cmd.Flags().BoolVar(&a.flags.crawl, "crawl", false, "as --check, and follow links from the home page")
	checkFirst(cmd, func([]string) error {
		a.flags.check = a.flags.check || a.config.Rendering.IsWanted
		return nil
	})
}

func (a *app) addProbeFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.flags.probe, "probe", false, "also ask the server in the crawlers' names; for a site's owner")
	checkFirst(cmd, func([]string) error {
		if a.flags.probe {
			a.config.Options.ProbeAs = a.agents()
		}
		return nil
	})
}

// readFlags checks the shared flags, and turns them into options.
func (a *app) readFlags(cmd *cobra.Command, args []string) (err error) {
	f := &a.flags
	o, network, limits := &a.config.Options, &a.config.Network, &a.config.Limits
	a.can = a.abilitiesOf(cmd)
	o.Stdin = a.env.Stdin
	if f.output == "-" {
		f.output = ""
	}
	if err := a.readFormat(cmd); err != nil {
		return err
	}
	if f.dialect != "" {
		dialect, err := robots.ParseDialect(f.dialect)
		if err != nil {
			return err
		}
		a.config.Roster.Dialect = &dialect
	}
	if f.staticHost != "" {
		host, ok := statichost.ParseHost(f.staticHost)
		if !ok {
			return fmt.Errorf("--static-host takes %s, not %q", staticHosts, f.staticHost)
		}
		o.StaticHost = &host
	}
	if cmd.Flags().Changed("rate") {
		network.Rate = &f.rate
	}
	if o.Header, err = parseHeaders(f.headers); err != nil {
		return err
	}
	if _, err := site.NewExclusion(o.Exclude); err != nil {
		return err
	}
	for _, name := range f.agents {
		if err := source.CheckAgent(name); err != nil {
			return err
		}
		if _, isPurpose := parsePurpose(name); isPurpose && !a.can.severalAgents {
			return fmt.Errorf("%s stands for several crawlers, and %s takes one --agent", name, cmd.Name())
		}
	}
	a.config.Rendering.Agent = renderingAgent(f.agents)
	counts := map[string]int{
		"concurrency": network.Concurrency, "max-pages": limits.MaxPages, "max-urls": limits.MaxURLs,
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if cmd.Flags().Changed(name) && counts[name] < 1 {
			return fmt.Errorf("--%s must be at least 1", name)
		}
	}
	switch {
	case len(f.agents) > 1 && !a.can.severalAgents:
		return fmt.Errorf("%s takes one --agent", cmd.Name())
	case f.rate < 0 || math.IsNaN(f.rate):
		return errors.New("--rate cannot be negative")
	case network.Timeout <= 0:
		return errors.New("--timeout must be a time such as 20s")
	case network.Concurrency > mostConnections:
		return fmt.Errorf("--concurrency can be at most %d", mostConnections)
	case limits.MaxURLs > math.MaxInt32:
		return fmt.Errorf("--max-urls can be at most %s", text.Number(math.MaxInt32))
	case !httpguts.ValidHeaderFieldValue(network.UserAgent):
		return errors.New("--user-agent cannot hold control characters")
	}
	return a.openOutput(cmd, args)
}

// renderingAgent is the first of some names that may run scripts, or else any of them, or "".
func renderingAgent(names []string) (chosen string) {
	for _, name := range slices.Backward(names) {
		_, isPurpose := parsePurpose(name)
		if !isPurpose && (chosen == "" || render.Runs(new(robots.NewAgent(name)))) {
			chosen = name
		}
	}
	return chosen
}

// readFormat goes by the ending of -o, where --format is not given.
func (a *app) readFormat(cmd *cobra.Command) (err error) {
	if cmd.Flags().Changed("format") {
		a.format, err = table.ParseFormat(a.flags.format)
		return cmp.Or(err, a.checkFormat())
	}
	a.format = table.FormatOf(a.flags.output, table.Text)
	if err := a.checkFormat(); err != nil {
		return fmt.Errorf("%w; choose another ending for %s, or add --format text", err, a.flags.output)
	}
	return nil
}

// parseHeaders never quotes a value in its errors, as it may be a secret.
func parseHeaders(typed []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range typed {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New(`--header takes "Name: value" on one line`)
		}
		header.Add(name, value)
	}
	return header, nil
}

// arguments checks the number of arguments, and shows the usage line if it is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("sites") {
			args = append([]string{""}, args...) // the list stands for SOURCE
			if len(args) > most {
				return errSitesAndSource
			}
		}
		if len(args) > most {
			if err := refuseCrawlerNames(args[min(1, most):]); err != nil {
				return err
			}
		}
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s (see %s --help)", strings.TrimSuffix(cmd.UseLine(), " [flags]"), cmd.CommandPath())
		}
		return nil
	}
}

// checkFirst runs a check of some flags before the command, and before the checks that were added earlier.
func checkFirst(cmd *cobra.Command, check func(args []string) error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if err := check(args); err != nil || earlier == nil {
			return err
		}
		return earlier(cmd, args)
	}
}

var staticHosts = text.Series(statichost.Names(), "or")
