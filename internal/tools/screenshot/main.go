// Screenshot runs the program on a terminal, types some keys, and writes the
// screen as an SVG. From the top of the checkout, this makes the README's picture:
//
//	go run ./internal/tools/screenshot -o docs/screenshot.svg demo
package main

import (
	"flag"
	"fmt"
	"html"
	"image/color"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"

	"robotscope/internal/e2e"
)

var (
	width  = flag.Int("width", 120, "columns")
	height = flag.Int("height", 30, "lines")
	light  = flag.Bool("light", false, "use a light terminal")
	keys   = flag.String("keys", `G k k`, `keys to type, in pieces parted by spaces, with Go's escapes: \r is enter`)
	output = flag.String("o", "screenshot.svg", "the file to write")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := os.MkdirTemp("", "screenshot")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary, theme := filepath.Join(folder, "robotscope"), "--theme=dark"
	if *light {
		theme = "--theme=light"
	}
	if told, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, told)
	}
	terminal, err := e2e.Start(exec.Command(binary, append(flag.Args(), theme)...), *width, *height, false)
	if err != nil {
		return err
	}
	defer terminal.Kill()
	if err := terminal.WaitFor("robotscope"); err != nil {
		return err
	}
	for _, piece := range append(strings.Fields(*keys), "") {
		for seen := -1; seen != len(terminal.Output()); time.Sleep(300 * time.Millisecond) {
			seen = len(terminal.Output())
		}
		typed, err := strconv.Unquote(`"` + piece + `"`)
		if err == nil {
			err = terminal.Type(typed)
		}
		if err != nil {
			return fmt.Errorf("typing %s: %w", piece, err)
		}
	}
	var picture string
	terminal.Look(func(screen *vt.Emulator) { picture = draw(screen) })
	return os.WriteFile(*output, []byte(picture), 0o644)
}

// The size of a cell and of the margin, in pixels.
const cellWidth, cellHeight, margin = 9, 19, 14

// look is how a cell is drawn.
type look struct {
	ink, paper string
	bold       bool
}

func draw(screen *vt.Emulator) string {
	plain := look{ink: "#d8dbe3", paper: "#191b23"}
	if *light {
		plain = look{ink: "#22252d", paper: "#ffffff"}
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15" xml:space="preserve">`+"\n",
		*width*cellWidth+2*margin, *height*cellHeight+2*margin)
	fmt.Fprintf(&b, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", plain.paper)
	for y := range *height {
		for x := 0; x < *width; {
			// A run of ASCII, or of one other symbol, is stretched to its cells, so that any font lines up.
			start, first, run := x, screen.CellAt(x, y).Content, ""
			style := lookAt(screen, x, y, plain)
			for x < *width && lookAt(screen, x, y, plain) == style {
				cell := screen.CellAt(x, y)
				if cell.Content != first && (len(cell.Content) > 1 || len(first) > 1 || cell.Content == " " || first == " ") {
					break
				}
				run, x = run+cell.Content, x+max(cell.Width, 1)
			}
			drawRun(&b, margin+start*cellWidth, margin+y*cellHeight, (x-start)*cellWidth, run, style, plain)
		}
		b.WriteString("\n")
	}
	return b.String() + "</svg>\n"
}

func lookAt(screen *vt.Emulator, x, y int, plain look) look {
	const bold, reverse = 1 << 0, 1 << 5
	hex := func(c color.Color, otherwise string) string {
		if c == nil {
			return otherwise
		}
		r, g, b, _ := c.RGBA()
		return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
	}
	style := screen.CellAt(x, y).Style
	l := look{hex(style.Fg, plain.ink), hex(style.Bg, plain.paper), style.Attrs&bold != 0}
	if style.Attrs&reverse != 0 {
		l.ink, l.paper = l.paper, l.ink
	}
	return l
}

func drawRun(b *strings.Builder, x, y, width int, run string, style, plain look) {
	box := func(dx, dy, width, height int, fill, opacity string) {
		fmt.Fprintf(b, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" opacity="%s"/>`, x+dx, y+dy, width, height, fill, opacity)
	}
	if style.paper != plain.paper {
		box(0, 0, width, cellHeight, style.paper, "1")
	}
	switch string([]rune(run + " ")[0]) {
	case " ":
	case "█":
		box(0, 1, width, cellHeight-2, style.ink, "1")
	case "▒":
		box(0, 1, width, cellHeight-2, style.ink, ".6")
	case "─":
		box(0, cellHeight/2, width, 1, style.ink, "1")
	case "│":
		box(cellWidth/2, 0, 1, cellHeight, style.ink, "1")
	default:
		weight := ""
		if style.bold {
			weight = ` font-weight="bold"`
		}
		fmt.Fprintf(b, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, x, y+cellHeight-5, width, style.ink, weight, html.EscapeString(run))
	}
}
