// Package policy makes the smallest edit to a robots.txt that blocks some
// crawlers or lets them in, and proves that nobody else is affected.
//
// A plan says where each crawler's name goes. It starts empty, and grows only
// for a crawler that the exact comparison shows to be judged wrongly. Nothing is
// returned that the comparison has not accepted in every dialect.
package policy

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"robotscope/robots"
)

// Why a file cannot be edited, whatever the wishes are.
var (
	errUnreachable = errors.New("robots.txt could not be read, so it cannot be edited")
	errMarkup      = errors.New("this is an HTML or XML page, not a robots.txt; start from an empty file")
	errNotUTF8     = errors.New("this file is not UTF-8 text, so crawlers cannot read it; save it as UTF-8 first")
	errTooLarge    = errors.New("the edited file would be too large for crawlers to read all of it; " +
		"shorten the file first")
)

// Apply returns the file with the wishes carried out. It returns the same file
// if they already hold. A nil or missing file is an empty start. The error says
// why no edit is offered, or is the context's.
//
// A blocked crawler may fetch nothing. One that is let in is asked what * is
// asked, or may fetch everything if * is shut out. Every other crawler keeps its
// verdict on every URL, even one that falls back to a crawler that changes.
func Apply(ctx context.Context, file *robots.File, wishes []Wish) (*robots.File, error) {
	if file == nil || file.Availability == robots.Unavailable {
		file = robots.Parse(nil)
	}
	if err := checkEditable(file); err != nil {
		return nil, err
	}
	goals, err := goalsOf(file, wishes)
	if err != nil {
		return nil, err
	}
	source := readSource(file)
	var first error
	for _, layout := range source.layouts() {
		edited, err := search(ctx, source, layout, goals)
		if err == nil || errors.Is(err, ctx.Err()) {
			return edited, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// search grows a plan until its edit is right, or until it can grow no more.
func search(ctx context.Context, source *source, layout layout, goals []goal) (*robots.File, error) {
	var plan plan
	edited := source.file
	for {
		proof := newProof(source.file, edited)
		faults, err := proof.faults(ctx, goals)
		switch {
		case err != nil:
			return nil, err
		case len(faults) == 0 && losesLines(source.file, edited):
			return nil, errTooLarge
		case len(faults) == 0:
			return edited, nil
		case !plan.grow(faults):
			return nil, proof.refusal(faults[0])
		}
		edited = source.rewrite(plan, layout)
	}
}

// checkEditable refuses what is not a robots.txt, since adding lines to it would help nobody.
func checkEditable(file *robots.File) error {
	const head = 1024
	text := file.String()
	start := text[:min(len(text), head)]
	hasGroups := len(file.Groups) > 0
	switch {
	case file.Availability == robots.Unreachable:
		return errUnreachable
	case strings.HasPrefix(start, "\xFF\xFE"), strings.HasPrefix(start, "\xFE\xFF"):
		return errNotUTF8
	case !hasGroups && strings.Contains(start, "\x00"):
		return errNotUTF8
	case !hasGroups && strings.HasPrefix(strings.TrimLeft(start, "\uFEFF \t\r\n"), "<"):
		return errMarkup
	}
	return nil
}

// losesLines reports whether the edit pushes a line that says something past the size limit.
func losesLines(before, after *robots.File) bool { return lostLines(after) > lostLines(before) }

func lostLines(file *robots.File) int {
	lost := 0
	for number := file.Counted() + 1; number <= file.Len(); number++ {
		if kind := file.Line(number).Kind; kind != robots.Blank && kind != robots.Comment {
			lost++
		}
	}
	return lost
}
