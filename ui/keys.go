package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// binding is one thing that keys do. The same value drives dispatch, the
// footer, the help screen and the test that holds the manual to them.
type binding struct {
	keys     []string // the first is the one shown in the footer
	hint     string   // for the footer; "" keeps it out
	help     string
	do       func() tea.Cmd
	disabled bool
}

func bind(keys, hint, help string, do func() tea.Cmd) binding {
	return binding{keys: strings.Fields(keys), hint: hint, help: help, do: do}
}

// act is bind for what needs no command.
func act(keys, hint, help string, do func()) binding {
	return bind(keys, hint, help, then(do))
}

func (b binding) when(enabled bool) binding {
	b.disabled = b.disabled || !enabled
	return b
}

// onlyWhen disables a set of bindings unless they apply.
func onlyWhen(enabled bool, bindings ...binding) []binding {
	for i := range bindings {
		bindings[i] = bindings[i].when(enabled)
	}
	return bindings
}

// label writes all of a binding's keys for people.
func (b binding) label() string {
	labels := make([]string, len(b.keys))
	for i, key := range b.keys {
		labels[i] = keyLabel(key)
	}
	if len(labels) > 3 {
		return labels[0] + "-" + labels[len(labels)-1]
	}
	return strings.Join(labels, " ")
}

func keyLabel(key string) string {
	if i := slices.Index([]string{"up", "down", "left", "right"}, key); i >= 0 {
		return []string{"↑", "↓", "←", "→"}[i]
	}
	return key
}

// isPrintable reports whether a focused field would take the key as text.
func isPrintable(key string) bool { return len(key) == 1 || key == "space" }

func find(bindings []binding, key string) (binding, bool) {
	i := slices.IndexFunc(bindings, func(b binding) bool { return !b.disabled && slices.Contains(b.keys, key) })
	if i < 0 {
		return binding{}, false
	}
	return bindings[i], true
}

// hints shows as many of the keys that work now as fit, and always the last.
func (t *theme) hints(bindings []binding, typing bool, width int) string {
	var hints, seen []string
	for _, b := range bindings {
		if key := b.keys[0]; !b.disabled && !slices.Contains(seen, key) && (!typing || !isPrintable(key)) {
			if seen = append(seen, key); b.hint != "" {
				if key == "down" {
					key = "↑↓"
				}
				hints = append(hints, t.accent(keyLabel(key))+" "+t.Muted(b.hint))
			}
		}
	}
	if hints == nil {
		return ""
	}
	line, last := " ", hints[len(hints)-1]
	room := width - 2 - ansi.StringWidth(last)
	for _, hint := range hints[:len(hints)-1] {
		if room -= ansi.StringWidth(hint) + 2; room < 0 {
			break
		}
		line += hint + "  "
	}
	return line + last
}
