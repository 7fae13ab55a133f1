package site

import (
	"context"
	"io"
	"io/fs"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"robotscope/fetch"
	"robotscope/internal/base/diag"
	"robotscope/internal/base/urltext"
	"robotscope/internal/input/source"
	"robotscope/robots"
)

// Robots is a robots.txt and how it was got.
type Robots struct {
	File      *robots.File // nil if it could not be had, so that verdicts are unknown
	URL       string       // its address, or the name of its file
	Path      string       // where it lies on disk, if it does
	Status    int          // 0 for a file that the user named
	Redirects []fetch.Hop
	// Fault says why File is nil, or else why the file counts as missing or failing, or was cut short.
	Fault diag.Cause
	// Misplaced lists files of a folder that were probably meant as its robots.txt.
	Misplaced []string
}

// Gaps says why verdicts from this file are unknown, or may not be the whole truth.
func (r *Robots) Gaps() diag.List {
	switch {
	case r.File == nil:
		return diag.List{{Code: diag.RobotsUnknown, Subject: r.URL, Cause: r.Fault}}
	case r.Fault.Exists() && r.File.Availability == robots.Served:
		return diag.List{{Code: diag.RobotsCut, Subject: r.URL, Cause: r.Fault}}
	default:
		return nil
	}
}

// IsFailing reports whether the server fails to give the file, so that crawlers stay out only for now.
func (r *Robots) IsFailing() bool { return r.File != nil && r.File.Availability == robots.Unreachable }

// Notes names what makes crawlers read the file otherwise than a person would.
func (r *Robots) Notes() diag.List {
	switch {
	case r.File == nil:
		return nil
	case r.File.Availability == robots.Unavailable:
		return diag.List{{Code: diag.RobotsMissing, Subject: r.URL, Cause: r.Fault}}
	case r.IsFailing():
		return diag.List{{Code: diag.RobotsFailing, Subject: r.URL, Cause: r.Fault}}
	case FormOf(r.File) != diag.PlainText:
		return diag.List{{Code: diag.RobotsNotText, Subject: r.URL, Form: FormOf(r.File)}}
	case r.File.Len() == 0:
		return diag.List{{Code: diag.RobotsEmpty, Subject: r.URL}}
	}
	notes := r.firstMisreadLine()
	if r.File.Counted() < r.File.Len() {
		notes = append(notes, diag.Diagnostic{Code: diag.RobotsPastLimit, Subject: r.URL, Line: r.File.Counted() + 1})
	}
	return notes
}

func (r *Robots) firstMisreadLine() diag.List {
	for line := range r.File.Lines() {
		if flaw, _ := line.Flaw(); flaw != "" {
			return diag.List{{Code: diag.RobotsLineMisread, Subject: r.URL, Line: line.Number, Other: flaw}}
		}
		if IsDecomposed(line.Value) {
			return diag.List{{Code: diag.RobotsLineDecomposed, Subject: r.URL, Line: line.Number}}
		}
	}
	return nil
}

// IsDecomposed reports whether text writes an accent as a separate mark. That
// cannot be seen, and to a crawler it is another path.
func IsDecomposed(text string) bool { return !norm.NFC.IsNormalString(text) }

// FormOf tells a robots.txt from what is often served or saved in its place.
func FormOf(file *robots.File) diag.Form {
	head := file.String()[:min(len(file.String()), 512)]
	start := strings.ToLower(strings.TrimLeft(head, "\uFEFF \t\r\n"))
	switch {
	case hasPrefix(head, "\xFF\xFE", "\xFE\xFF"), strings.Count(head, "\x00") > len(head)/3:
		return diag.UTF16
	case hasPrefix(head, "\x1F\x8B"):
		return diag.Gzip
	case hasPrefix(start, `{\rtf`):
		return diag.RichText
	case file.Groups != nil && !hasPrefix(start, "<!doctype", "<html"):
		return diag.PlainText
	case hasPrefix(start, "<?xml", "<urlset"):
		return diag.XML
	case hasPrefix(start, "<"):
		return diag.HTML
	case hasPrefix(start, "{", "[{", `["`):
		return diag.JSON
	default:
		return diag.PlainText
	}
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// openRobots sets the site's own robots.txt, and the one in force.
func openRobots(ctx context.Context, s *Site) error {
	var err error
	if s.Served, err = servedRobots(ctx, s); err != nil {
		return err
	}
	s.Robots = s.Served
	if err := openDraft(s); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.Robots.File == nil && !leavesSiteOpen(s.Robots.Fault) {
		return &OpenError{URL: s.Robots.URL, Cause: s.Robots.Fault}
	}
	for _, file := range []*robots.File{s.Robots.File, s.Served.File} {
		if file != nil && s.Source.SitemapFile == nil {
			learnFromSitemapLines(ctx, s, file.Sitemaps)
		}
	}
	learnBasePath(ctx, s)
	return nil
}

// openDraft puts the file of --robots in force, if there is one.
func openDraft(s *Site) error {
	options := s.Config.Options
	if options.Robots == "" {
		return nil
	}
	draft, err := ReadRobots(options.Robots, options.Stdin)
	if err != nil {
		return err
	}
	s.Robots = draft
	if s.Source.CanFetchPages() {
		s.state.report(diag.Diagnostic{Code: diag.DraftInForce, Subject: draft.URL})
	}
	return nil
}

// leavesSiteOpen reports whether a site whose robots.txt is missing for this
// cause is still worth showing, with unknown verdicts.
func leavesSiteOpen(cause diag.Cause) bool {
	return cause.Kind == diag.NoRobotsFile || cause.Kind == diag.Refused || cause.IsFirewall()
}

// OpenError says that a source gives no answer at all.
type OpenError struct {
	URL   string
	Cause diag.Cause
}

func (e *OpenError) Error() string { return e.URL + " cannot be read" }

func servedRobots(ctx context.Context, s *Site) (*Robots, error) {
	switch src := s.Source; {
	case src.Rules != nil:
		return readRobotsFile(src.Rules)
	case src.SitemapFile != nil:
		return &Robots{URL: "robots.txt", Fault: diag.Cause{Kind: diag.NoRobotsFile}}, nil
	case src.Folder != "":
		return folderRobots(ctx, s), nil
	default:
		r := fetchRobots(ctx, s.client, src.Server+src.Production+"/robots.txt")
		if twin, ok := twinOf(src.Server, r); ok {
			s.origins.moveToTwin(twin)
			r.URL = twin + "/robots.txt"
		}
		return r, nil
	}
}

func folderRobots(ctx context.Context, s *Site) *Robots {
	r := fetchRobots(ctx, s.client, "/robots.txt")
	r.Path = filepath.Join(s.Source.Folder, "robots.txt")
	r.URL = r.Path
	if r.Status != http.StatusNotFound {
		return r
	}
	r.Fault = diag.Cause{Kind: diag.Absent}
	r.Misplaced = misplacedRobots(s.client.root.FS())
	if info, err := s.client.root.Lstat("robots.txt"); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		r.File = nil
		r.Fault = diag.Cause{Kind: diag.LinkLeavesFolder}
	}
	return r
}

// twinOf returns the www or https twin whose /robots.txt an origin's own redirects to.
func twinOf(origin string, r *Robots) (string, bool) {
	if len(r.Redirects) == 0 || r.Status == 0 {
		return "", false
	}
	final := r.Redirects[len(r.Redirects)-1].To
	twin := urltext.Origin(final)
	downgrade := strings.HasPrefix(origin, "https:") && strings.HasPrefix(twin, "http:")
	return twin, robots.Path(final) == "/robots.txt" && urltext.Twins(origin, twin) && !downgrade
}

// ReadRobots reads a file, or stdin for "-", as a robots.txt.
func ReadRobots(name string, stdin io.Reader) (*Robots, error) {
	file, err := source.OpenDraft(name, stdin)
	if err != nil {
		return nil, err
	}
	return readRobotsFile(file)
}

func readRobotsFile(file *source.File) (*Robots, error) {
	content, err := file.Open()
	if err != nil {
		return nil, source.CannotRead(file.Name, err)
	}
	defer content.Close()
	r := &Robots{URL: file.Name, Path: file.Path}
	if err := r.read(content); r.File == nil {
		return nil, source.CannotRead(file.Name, err)
	}
	return r, nil
}

func (r *Robots) read(body io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(body, MaxRobotsSize+1))
	r.Fault = diag.Of(err)
	if len(data) > MaxRobotsSize {
		data = data[:MaxRobotsSize]
		r.Fault = diag.Cause{Kind: diag.TooLarge, Limit: MaxRobotsSize}
	}
	// A file that breaks off late has still given all that crawlers read.
	if err == nil || len(data) > robots.MaxSize {
		r.File = robots.Parse(data)
	}
	return err
}

func fetchRobots(ctx context.Context, c *client, url string) *Robots {
	for attempt := 1; ; attempt++ {
		r, err := requestRobots(ctx, c, url)
		if r.File != nil || !fetch.IsRetryable(err) || attempt == Attempts {
			return r
		}
	}
}

// requestRobots makes one attempt. Its error is that of reading the body.
func requestRobots(ctx context.Context, c *client, url string) (*Robots, error) {
	response, err := c.get(ctx, fetch.Request{URL: url, Accept: fetch.AcceptText, MaxRedirects: robotsRedirects})
	r := &Robots{URL: url, Status: response.Status, Redirects: response.Redirects, Fault: diag.Of(err)}
	if r.Fault.IsEndlessRedirect() {
		r.File = robots.FromResponse(http.StatusNotFound, nil)
	}
	if r.Fault.Exists() {
		return r, nil
	}
	defer response.Body.Close()
	// Challenges come as 202, or as a redirect that leads nowhere. No server sends a robots.txt in that way.
	if r.Status == http.StatusAccepted || r.Status/100 == 3 {
		r.Fault = diag.Cause{Kind: diag.Refused, Status: r.Status}
		return r, nil
	}
	if r.Status/100 == 2 {
		return r, r.read(response.Body)
	}
	// A refusal may be meant for this tool alone, so it says nothing of what crawlers get.
	r.Fault = diag.OfStatus(r.Status)
	if r.Fault.Kind != diag.Refused {
		r.File = robots.FromResponse(r.Status, nil)
	}
	return r, nil
}

func misplacedRobots(folder fs.FS) []string {
	var found []string
	for _, pattern := range []string{"[Rr][Oo][Bb][Oo][Tt]*", "*/robots.txt", "*/*/robots.txt"} {
		names, _ := fs.Glob(folder, pattern)
		for _, name := range names {
			switch strings.ToLower(path.Base(name)) {
			case "robots.txt", "robot.txt", "robots.txt.txt", "robots.text":
				found = append(found, name)
			}
		}
	}
	return found
}
