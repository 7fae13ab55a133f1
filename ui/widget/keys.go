package widget

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// Binding is one action. The same value drives dispatch, the footer, the palette and the manual.
type Binding struct {
	Keys     []string // the first is the one shown in the footer; a rare action has none
	Hint     string   // for the footer; "" keeps it out
	Help     string   // its name in the palette
	Do       func() tea.Cmd
	Disabled bool
	Refusal  string // why it is disabled, if the user should be told
	IsBasic  bool
	inEmpty  bool
}

// Bind makes a binding for some keys, which are parted by spaces.
func Bind(keys, hint, help string, do func() tea.Cmd) Binding {
	return Binding{Keys: strings.Fields(keys), Hint: hint, Help: help, Do: do}
}

// Act is Bind for what needs no command.
func Act(keys, hint, help string, do func()) Binding {
	return Bind(keys, hint, help, Then(do))
}

// Offer makes an action that only the palette has.
func Offer(help string, do func() tea.Cmd) Binding { return Binding{Help: help, Do: do} }

// When silently disables a binding that has no meaning now.
func (b Binding) When(enabled bool) Binding {
	if !enabled {
		b.Disabled, b.Refusal = true, ""
	}
	return b
}

// Needs disables a binding that cannot work now, and says why if its key is pressed.
// Of several reasons, the first is given.
func (b Binding) Needs(met bool, refusal string) Binding {
	if !met && !b.Disabled {
		b.Disabled, b.Refusal = true, refusal
	}
	return b
}

// AlsoInEmptyField lets a binding work in an empty field that shares its keys.
func (b Binding) AlsoInEmptyField() Binding {
	b.inEmpty = true
	return b
}

// Basic lists a binding among the last in the palette.
func (b Binding) Basic() Binding {
	b.IsBasic = true
	return b
}

// OnlyWhen disables a set of bindings unless they apply.
func OnlyWhen(enabled bool, bindings ...Binding) []Binding {
	for i := range bindings {
		bindings[i] = bindings[i].When(enabled)
	}
	return bindings
}

var arrows = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

func keyLabel(key string) string { return cmp.Or(arrows[key], key) }

// isPrintable reports whether a focused field would take the key as text.
func isPrintable(key string) bool { return utf8.RuneCountInString(key) == 1 || key == "space" }

// beside takes from some bindings the keys that a focused field, if there is one, needs for text.
// It changes them in place.
func beside(f *Field, bindings []Binding) []Binding {
	if f == nil {
		return bindings
	}
	isSharing := f.SharesKeys && (f.Value() == "" || f.isSelected)
	left := bindings[:0]
	for _, b := range bindings {
		if !b.inEmpty || !isSharing {
			b.Keys = slices.DeleteFunc(b.Keys, isPrintable)
		}
		if len(b.Keys) > 0 {
			left = append(left, b)
		}
	}
	return left
}

// offered leaves out the bindings that have no meaning now, and those whose key or name an earlier one has.
func offered(bindings []Binding) []Binding {
	left := make([]Binding, 0, len(bindings))
	for _, b := range bindings {
		isSame := func(earlier Binding) bool {
			return earlier.Help == b.Help || len(b.Keys) > 0 && slices.Contains(earlier.Keys, b.Keys[0])
		}
		if (!b.Disabled || b.Refusal != "") && !slices.ContainsFunc(left, isSame) {
			left = append(left, b)
		}
	}
	return left
}

func find(bindings []Binding, key string) (Binding, bool) {
	for _, b := range offered(bindings) {
		if slices.Contains(b.Keys, key) {
			return b, true
		}
	}
	return Binding{}, false
}

// footerRank says which keys stay where the footer is short.
type footerRank uint8

const (
	pinnedKey footerRank = iota // it is shown even without room
	mainKey
	otherKey
)

func rankOf(key string, isLast bool) footerRank {
	switch {
	case isLast, slices.Contains([]string{"w", "q", "?"}, key):
		return pinnedKey
	case slices.Contains([]string{"enter", "f", "b", "/"}, key):
		return mainKey
	default:
		return otherKey
	}
}

// footer shows the keys that work now, each once. They get the room by rank, and then from the left.
func (f *Frame) footer() string {
	const gap = "  "
	working := slices.DeleteFunc(offered(f.Bindings()), func(b Binding) bool { return b.Disabled || b.Hint == "" })
	hints, room := make([]string, len(working)), f.width+1 // the last needs no gap
	for rank := range otherKey + 1 {
		for i, b := range working {
			if rankOf(b.Keys[0], i == len(working)-1) != rank {
				continue
			}
			key := keyLabel(b.Keys[0])
			if b.Keys[0] == "down" {
				key = "↑↓"
			}
			hint := f.Accent(key) + " " + f.Muted(f.Translate(b.Hint))
			room -= ansi.StringWidth(hint) + len(gap)
			if rank == pinnedKey || room >= 0 {
				hints[i] = hint
			}
		}
	}
	return " " + strings.Join(slices.DeleteFunc(hints, func(hint string) bool { return hint == "" }), gap)
}
