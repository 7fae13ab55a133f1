package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"robotscope/internal/base/text"
	"robotscope/internal/input/settings"
)

// readSettings gives the flags that were not typed the values of the settings file.
func (a *app) readSettings(cmd *cobra.Command, _ []string) (err error) {
	switch {
	case a.flags.settings != "":
		a.settings, err = settings.Read(a.flags.settings)
	case !cmd.Flags().Changed("config"):
		a.settings, err = settings.Find()
	}
	if err != nil {
		return err
	}
	var apply []settings.Flag
	for _, flag := range a.settings.Flags {
		takers, err := takersOf(cmd.Root(), flag)
		if err != nil {
			return fmt.Errorf("%s: %w", a.settings.Path, err)
		}
		hasTooManyAgents := flag.Name == "agent" && len(flag.Values) > 1 && !a.abilitiesOf(cmd).severalAgents
		if slices.Contains(takers, cmd) && !isOverridden(cmd, flag.Name) && !hasTooManyAgents {
			apply = append(apply, flag)
		}
	}
	var used []string
	for _, flag := range apply {
		for _, value := range flag.Values {
			if cmd.Flags().Set(flag.Name, value) != nil { // its error would repeat the value, which may be a secret
				return fmt.Errorf("%s: the value of %s is not one that --%[2]s takes", a.settings.Path, flag.Name)
			}
		}
		used = append(used, flag.Name)
	}
	if a.settings.Accepted != nil && (cmd.Flag("ignore") != nil || cmd.Flags().Changed("filter")) {
		used = append(used, "accept")
	}
	if used != nil {
		a.note(a.settings.Path + " sets " + strings.Join(used, ", "))
	}
	return nil
}

// isOverridden reports whether the command line has the flag, or one that it cannot stand beside.
func isOverridden(cmd *cobra.Command, name string) bool {
	isTyped := cmd.Flags().Changed
	return isTyped(name) || name == "crawl" && isTyped("check") ||
		isTyped("sites") && slices.Contains(flagsOfOneSite, name)
}

// takersOf lists the commands that a setting holds for: those that have its flag, and take its value.
// So fail-on = "warning" is for audit, and leaves compare alone.
func takersOf(root *cobra.Command, setting settings.Flag) (takers []*cobra.Command, _ error) {
	var names, choices []string
	for _, cmd := range append(root.Commands(), root) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		flag := cmd.Flag(setting.Name)
		if flag == nil || flag.Hidden || slices.Contains([]string{"config", "help", "version"}, flag.Name) {
			continue
		}
		if _, isList := flag.Value.(pflag.SliceValue); !isList && len(setting.Values) != 1 {
			return nil, fmt.Errorf("%s takes one value", flag.Name)
		}
		own := flag.Annotations[choicesOfCommand]
		if own == nil || slices.Contains(own, strings.ToLower(setting.Values[0])) {
			takers = append(takers, cmd)
		}
		choices = append(choices, own...)
	}
	switch near := text.Nearest(setting.Name, names); {
	case takers != nil:
		return takers, nil
	case choices != nil:
		slices.Sort(choices)
		return nil, fmt.Errorf("%s takes one of %s", setting.Name, strings.Join(slices.Compact(choices), ", "))
	case near != "" && near != setting.Name:
		return nil, fmt.Errorf("there is no setting %q; did you mean %s?", setting.Name, near)
	default:
		return nil, fmt.Errorf("there is no setting %q", setting.Name)
	}
}

// choicesOfCommand annotates a flag whose values differ from command to command.
const choicesOfCommand = "choices"

func addFailOnFlag(cmd *cobra.Command, value *string, usage string, choices ...string) {
	cmd.Flags().StringVar(value, "fail-on", choices[0], usage)
	_ = cmd.Flags().SetAnnotation("fail-on", choicesOfCommand, choices)
	complete(cmd, "fail-on", choices...)
}
