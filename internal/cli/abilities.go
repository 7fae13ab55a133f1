package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"robotscope/internal/base/text"
	"robotscope/internal/present/table"
)

// abilities is what a command can do beyond what all can.
type abilities struct {
	reads         reach
	severalAgents bool
	formats       []table.Format // beside those of a table
	listFormats   []table.Format // and beside those, with --sites
	// rewritesRobots says that the result is a new version of the robots.txt that was read, so -o may name that file.
	rewritesRobots bool
	unused         []string // shared flags that have no effect on it, beside those past its reach
}

// reach is how much of a site a command can read.
type reach uint8

const (
	readsPages reach = iota
	readsURLs
	readsRules
	readsNoSite
)

// flagsFor has the shared flags that a command needs for each reach, and for none after it.
var flagsFor = [readsNoSite][]string{
	readsPages: {"rate", "max-pages", "exclude", "ignore-robots", "render", "browser"},
	readsURLs:  {"sitemap", "urls", "max-urls", "concurrency"},
	readsRules: {
		"agent", "dialect", "robots", "no-draft", "origin", "static-host", "header", "user-agent", "timeout", "insecure",
	},
}

// command is one of the program's commands.
type command struct {
	*cobra.Command
	abilities
}

// question is the commands that answer one, as the help groups them.
type question struct {
	title    string
	commands []command
}

func allQuestions(a *app) []question {
	reports := []table.Format{table.HTML, table.Markdown}
	return []question{
		{"Who may crawl?", []command{
			{testCommand(a), abilities{severalAgents: true, formats: []table.Format{table.GitHub}}},
			{agentsCommand(a), abilities{reads: readsURLs, severalAgents: true, listFormats: reports}},
			{groupsCommand(a), abilities{reads: readsRules, severalAgents: true}},
			{policyCommand(a), abilities{reads: readsRules, rewritesRobots: true, unused: []string{"agent", "format"}}},
		}},
		{"What is wrong, and why?", []command{
			{auditCommand(a), abilities{formats: append([]table.Format{table.GitHub}, reports...)}},
			{pageCommand(a), abilities{}},
		}},
		{"What does the site have?", []command{
			{urlsCommand(a), abilities{formats: []table.Format{table.Sitemap}}},
			{sitemapsCommand(a), abilities{reads: readsURLs, unused: []string{"agent", "dialect"}}},
			{linksCommand(a), abilities{}},
		}},
		{"What has changed?", []command{
			{diffCommand(a), abilities{reads: readsURLs, severalAgents: true, formats: reports}},
			{compareCommand(a), abilities{severalAgents: true, formats: reports, unused: []string{"sitemap"}}},
			{migrationCommand(a), abilities{formats: reports}},
		}},
		{"What did crawlers request?", []command{
			{logsCommand(a), abilities{reads: readsRules, severalAgents: true, formats: reports}},
		}},
		{"How do the rules work?", []command{{learnCommand(a), abilities{reads: readsNoSite}}}},
	}
}

func (a *app) addCommands(root *cobra.Command) {
	for _, q := range allQuestions(a) {
		root.AddGroup(&cobra.Group{ID: q.title, Title: q.title})
		for _, c := range q.commands {
			c.GroupID, c.Args = q.title, cobra.MatchAll(a.readSettings, c.Args)
			c.hideUnusedFlags(root)
			root.AddCommand(c.Command)
		}
		a.commands = append(a.commands, q.commands...)
	}
}

// hideUnusedFlags keeps shared flags out of a command's help. It still takes them, as scripts pass them to all.
func (c command) hideUnusedFlags(root *cobra.Command) {
	for _, name := range append(slices.Concat(flagsFor[:c.reads]...), c.unused...) {
		hidden := *root.PersistentFlags().Lookup(name)
		hidden.Hidden = true
		c.Flags().AddFlag(&hidden)
	}
}

// abilitiesOf gives none for the explorer, and for the commands that cobra adds.
func (a *app) abilitiesOf(cmd *cobra.Command) abilities {
	if at := slices.IndexFunc(a.commands, func(c command) bool { return c.Command == cmd }); at >= 0 {
		return a.commands[at].abilities
	}
	return abilities{}
}

// checkFormat refuses a format that only other commands declare.
func (a *app) checkFormat() error {
	var owners []string
	for _, c := range a.commands {
		if slices.Contains(c.formats, a.format) {
			owners = append(owners, c.Name())
		} else if slices.Contains(c.listFormats, a.format) {
			owners = append(owners, c.Name()+" --sites")
		}
	}
	switch {
	case owners == nil || slices.Contains(a.can.formats, a.format):
		return nil
	case a.flags.sites != "" && slices.Contains(a.can.listFormats, a.format):
		return nil
	case len(owners) == 1:
		return fmt.Errorf("only %s has --format %s", owners[0], a.format)
	default:
		return fmt.Errorf("only %s have --format %s", text.List(owners), a.format)
	}
}
