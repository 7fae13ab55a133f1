package document

import (
	"html"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"robotscope/internal/base/text"
)

// What a report in Markdown shows at most.
const (
	markdownSize  = 60_000 // bytes; GitHub takes 65,536 characters in a comment
	markdownRows  = 30     // of a list or a table
	markdownOpen  = 6      // entries of a list that is not folded
	markdownWidth = 600    // of one span
)

// markdown writes GitHub's Markdown. Every string of a document goes through words or code.
type markdown struct {
	out      strings.Builder
	reword   func(string) string
	folds    int // that are open
	isCut    bool
	isInList bool // the last line is an entry, which a paragraph would continue
}

// WriteMarkdown writes the report so that it fits in a comment on GitHub. It has no pictures.
func (d Document) WriteMarkdown(w io.Writer) error {
	m := &markdown{reword: d.Reword}
	m.paragraph("## " + m.text(Say(d.Title)))
	m.paragraph(m.text(Say(d.Subtitle)))
	m.blocks(d.Blocks)
	if m.isCut {
		m.out.WriteString("\n**The report is cut here. `--format html` gives all of it.**\n")
	}
	_, err := io.WriteString(w, m.out.String())
	return err
}

func (m *markdown) line(line string) {
	m.isCut = m.isCut || m.out.Len()+len(line) > markdownSize
	if !m.isCut {
		m.out.WriteString(line + "\n")
	}
}

func (m *markdown) paragraph(line string) {
	if m.isInList {
		m.line("")
	}
	if m.isInList = false; line != "" {
		m.line(line + "\n")
	}
}

func (m *markdown) blocks(blocks []Block) {
	for _, block := range blocks {
		if !m.isCut {
			m.block(block)
		}
	}
}

func (m *markdown) block(block Block) {
	switch b := block.(type) {
	case Text:
		m.paragraph(m.text(b))
	case Lead:
		m.paragraph(m.text(Text(b)))
	case Heading:
		m.paragraph("### " + m.text(Say(b.Text)))
	case Caveat:
		m.blocks(b)
	case Item:
		m.paragraph("#### " + m.text(Say(b.Sign+" ").And(b.Title).styled(func(s *Span) { s.IsStrong = false })))
		m.paragraph(m.text(b.Tag))
		m.blocks(b.Blocks)
	case Labelled:
		m.labelled(b)
	case List:
		m.list(b)
	case Fold:
		m.fold(b.Summary, func() { m.blocks(b.Blocks) })
	case Tiles:
		var tiles []string
		for _, tile := range b {
			tiles = append(tiles, m.text(Count(tile.Count).Strong().And(Say(" "+tile.Label))))
		}
		m.paragraph(strings.Join(tiles, " · "))
	case Aligned:
		entries := make([]Text, len(b))
		for i, row := range b {
			for _, cell := range row {
				entries[i] = entries[i].Remark(cell)
			}
		}
		m.list(ListOf(0, entries...))
	case Table:
		m.table(b)
	}
}

// labelled is an entry of a list, so that several of them stand close together.
func (m *markdown) labelled(l Labelled) {
	label := strings.TrimSpace(l.Label)
	if strings.ContainsFunc(label, unicode.IsLetter) {
		label = "**" + m.text(Say(label)) + ":**"
	}
	var texts []string
	var others Blocks
	for _, block := range l.Blocks {
		if text, isText := block.(Text); isText {
			texts = append(texts, m.text(text))
		} else {
			others = append(others, block)
		}
	}
	if len(texts) > 1 {
		texts = append([]string{""}, texts...)
	}
	m.line("- " + label + " " + strings.Join(texts, "\n  - "))
	m.isInList = true
	m.blocks(others)
}

func (m *markdown) fold(summary string, write func()) {
	asCode := func(word string) string { return "<code>" + html.EscapeString(word) + "</code>" }
	if m.paragraph("<details><summary>" + words(m.safe(summary), asCode) + "</summary>"); m.isCut {
		return
	}
	m.folds++
	write()
	m.folds--
	m.out.WriteString("\n</details>\n\n") // also after a cut
}

func (m *markdown) list(list List) {
	var entries []string
	count := 0
	for entry := range list.Entries {
		if count++; count <= markdownRows {
			entries = append(entries, m.text(entry))
		}
	}
	if count > markdownRows {
		entries = append(entries, m.text(AndMore(count-markdownRows)))
	}
	write := func() {
		for _, entry := range entries {
			m.line("- " + entry)
		}
		m.line("")
	}
	if count > markdownOpen && m.folds == 0 {
		m.fold(text.Count(count, "line"), write)
	} else if count > 0 {
		write()
	}
}

func (m *markdown) table(t Table) {
	m.paragraph("")
	row := func(cell func(at int) string) {
		var cells []string
		for at := range t.Columns {
			if !t.hasPictures(at) {
				cells = append(cells, strings.ReplaceAll(cell(at), "|", `\|`))
			}
		}
		m.line("| " + strings.Join(cells, " | ") + " |")
	}
	row(func(at int) string { return m.text(Say(t.Columns[at].Name)) })
	row(func(at int) string {
		if t.Columns[at].IsNumber {
			return "--:"
		}
		return "---"
	})
	shown := len(t.Rows)
	if !t.IsWhole {
		shown = min(shown, markdownRows)
	}
	for _, r := range t.Rows[:shown] {
		row(func(at int) string {
			if r.Cells[at].IsUnknown {
				return "unknown"
			}
			return m.text(r.Cells[at].Text)
		})
	}
	m.line("")
	if shown < len(t.Rows) {
		m.paragraph(m.text(AndMore(len(t.Rows) - shown)))
	}
}

func (m *markdown) safe(s string) string {
	if m.reword != nil {
		s = m.reword(s)
	}
	return ansi.Truncate(text.Safe(s), markdownWidth, "…")
}

func (m *markdown) text(t Text) string {
	var line strings.Builder
	for _, span := range merged(t) {
		part := words(m.safe(span.Text), code)
		if span.IsCode {
			part = code(m.safe(span.Text))
		}
		if core := strings.TrimSpace(part); span.IsStrong && core != "" {
			part = strings.Replace(part, core, "**"+core+"**", 1)
		}
		switch {
		case span.IsApart:
			line.WriteString(" — ")
		case strings.HasSuffix(line.String(), "`") && strings.HasPrefix(part, "`"):
			line.WriteByte(' ') // or the two would be read as one fence
		}
		line.WriteString(part)
	}
	return strings.TrimSpace(line.String())
}

// merged joins the spans that Markdown shows alike, so that a word in two tones is judged whole.
func merged(t Text) (spans Text) {
	for _, span := range t {
		last := len(spans) - 1
		if last >= 0 && !span.IsApart && span.IsCode == spans[last].IsCode && span.IsStrong == spans[last].IsStrong {
			spans[last].Text += span.Text
		} else {
			spans = append(spans, span)
		}
	}
	return slices.DeleteFunc(spans, func(span Span) bool { return span.Text == "" })
}

// words shows all but plain words as code. A backslash would not stop GitHub from making a mention or a link.
func words(s string, asCode func(string) string) string {
	parts := strings.Split(s, " ")
	for i, part := range parts {
		word := strings.TrimRight(strings.TrimLeft(part, `("`), `.,;:)"`)
		if !isPlain(word) {
			parts[i] = strings.Replace(part, word, asCode(word), 1)
		}
	}
	return strings.Join(parts, " ")
}

func isPlain(word string) bool {
	isMark := func(r rune) bool {
		return r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-',.%?", r)
	}
	if word != "" && strings.Trim(word, "0123456789:") == "" && word[0] != ':' {
		return true // a time
	}
	lower := strings.ToLower(word)
	isLinked := strings.Contains(lower, "www.") || strings.Contains(lower, "gh-")
	return !strings.ContainsFunc(word, isMark) && !strings.HasPrefix(word, "-") && !isLinked
}

// code fences a text with more backticks than it has in a row.
func code(s string) string {
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}
