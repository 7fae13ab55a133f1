package learn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"robotscope/fetch"
	"robotscope/internal/site"
	"robotscope/robots"
)

// File is something that a lesson's made-up site serves.
type File struct {
	URL     string
	Status  int
	Content string
}

// Heading names the file, and its status if that is not 200.
func (f File) Heading() string {
	if f.Status != http.StatusOK {
		return f.URL + "\n(answers " + site.StatusText(f.Status) + ")"
	}
	return f.URL
}

// Question asks for a yes or a no about one URL.
type Question struct {
	Remark string // the teacher's word, for after the answer

	kind  questionKind
	agent string
	url   string
}

type questionKind uint8

const (
	mayCrawl questionKind = iota
	mayIndex
	followsLinks
	isListed
	canOpen
)

func (q Question) String() string {
	switch q.kind {
	case mayCrawl:
		return fmt.Sprintf("May %s fetch %s?", q.agent, q.url)
	case mayIndex:
		return fmt.Sprintf("Is %s indexable for %s?", q.url, q.agent)
	case followsLinks:
		return fmt.Sprintf("Does %s follow the links on %s?", q.agent, q.url)
	case isListed:
		return fmt.Sprintf("Does a sitemap lead crawlers to %s?", q.url)
	default:
		return fmt.Sprintf("Can anyone with a browser open %s?", q.url)
	}
}

// Answer is what the engine says to a question.
type Answer struct {
	Yes bool
	Why string
}

// Answers puts each question to the code that judges real sites.
func (l *Lesson) Answers(ctx context.Context) ([]Answer, error) {
	answers := make([]Answer, len(l.Questions))
	for i, q := range l.Questions {
		origin := fetch.Origin(q.url)
		s, err := site.Open(ctx, site.MadeUp(origin, origin, host{origin, l.Files}), site.Options{Backoff: time.Nanosecond})
		if err != nil {
			return nil, err
		}
		answers[i] = q.put(ctx, s)
		s.Close()
	}
	return answers, nil
}

func (q Question) put(ctx context.Context, s *site.Site) Answer {
	if q.kind == isListed {
		s.Load(ctx)
		snapshot := s.Snapshot()
		if row, ok := s.Find(q.url); ok {
			file := snapshot.Sitemap(snapshot.Listings(row)[0])
			return Answer{true, file.URL + " lists it."}
		}
		return Answer{false, "No sitemap that can be found lists it."}
	}
	chain := s.Judge(robots.NewAgent(cmp.Or(q.agent, "*"))).Chain(ctx, s.Inspect(ctx, q.url))
	ruling := chain.Ruling
	crawlable := ruling.Verdict.Allowed() == site.Yes
	switch q.kind {
	case mayCrawl:
		return Answer{crawlable, fmt.Sprintf("It is %s: %s.", ruling.Verdict, ruling.Why())}
	case mayIndex:
		return Answer{chain.Indexing.Indexable == site.Yes, chain.Sentence}
	case followsLinks:
		return Answer{crawlable && chain.Visit.Status == http.StatusOK && !chain.Indexing.Policy.NoFollow, chain.Sentence}
	default:
		return Answer{chain.Visit.Status == http.StatusOK, "The server answers " + site.StatusText(chain.Visit.Status) + "."}
	}
}

// host serves a lesson's files of one origin.
type host struct {
	origin string
	files  []File
}

func (h host) RoundTrip(request *http.Request) (*http.Response, error) {
	file := File{Status: http.StatusNotFound}
	for _, candidate := range h.files {
		if fetch.Origin(candidate.URL) == h.origin && robots.Path(candidate.URL) == request.URL.RequestURI() {
			file = candidate
		}
	}
	header := http.Header{}
	if !strings.HasSuffix(file.URL, ".txt") && !strings.HasSuffix(file.URL, ".xml") {
		header.Set("Content-Type", "text/html; charset=utf-8")
	}
	if rest, ok := strings.CutPrefix(file.Content, "X-Robots-Tag:"); ok {
		value, body, _ := strings.Cut(rest, "\n")
		header.Set("X-Robots-Tag", strings.TrimSpace(value))
		file.Content = body
	}
	return &http.Response{StatusCode: file.Status, Header: header, Body: io.NopCloser(strings.NewReader(file.Content)), Request: request}, nil
}
