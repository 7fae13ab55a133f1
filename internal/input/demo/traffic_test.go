package demo_test

import (
	"bytes"
	"io"
	"net/http"
	"testing"
	"time"

	"robotscope/internal/gather/traffic"
	"robotscope/internal/input/accesslog"
	"robotscope/internal/input/demo"
	"robotscope/internal/input/verify"
	"robotscope/robots"
)

func judgedLog(t *testing.T) *traffic.Judged {
	t.Helper()
	log := demo.Log()
	files := []accesslog.File{accesslog.FromReader(demo.LogName, bytes.NewReader(log))}
	options := traffic.Options{Verifier: verify.New(verify.Options{Ranges: demo.Ranges()})}
	totals, err := traffic.Read(t.Context(), files, options)
	if err != nil {
		t.Fatal(err)
	}
	response, err := (&http.Client{Transport: demo.Transport()}).Get(demo.Origin + "/robots.txt")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	robotsTxt, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return totals.Judge(robots.Parse(robotsTxt).Compile)
}

func TestLogHoldsWhatWasPlanted(t *testing.T) {
	log := judgedLog(t)
	if reading := log.Reading; reading.Unreadable > 0 || reading.Period.Days() != 30 {
		t.Errorf("reading = %+v", reading)
	}
	for _, total := range log.Group(traffic.ByAgent, traffic.Choice{}) {
		if hasImpostor := total.Key == "Googlebot"; total.Verified == 0 || (total.Unverified > 0) != hasImpostor {
			t.Errorf("addresses: %+v", total)
		}
	}
	genuine := map[string]traffic.Total{}
	for _, total := range log.Group(traffic.ByAgent, traffic.Choice{WithoutUnverified: true}) {
		genuine[total.Key] = total
		if disobeys := total.Key == "GPTBot"; (total.Blocked > 0) != disobeys {
			t.Errorf("blocked hits: %+v", total)
		}
	}
	if refused := genuine["PerplexityBot"]; refused.Errors*2 < refused.Hits {
		t.Errorf("PerplexityBot is not mostly refused: %+v", refused)
	}
	busiest := log.Group(traffic.ByParameter, traffic.Choice{Crawlers: []string{"Googlebot"}})[0]
	if busiest.Key != "size" || busiest.Hits*4 < genuine["Googlebot"].Hits {
		t.Errorf("Googlebot's busiest parameter: %+v", busiest)
	}
	semrush, _ := log.Crawler("SemrushBot")
	if pace := log.Pace(semrush, 10*time.Second, 0); pace.TooSoon*2 < pace.Hits || pace.Hits == 0 {
		t.Errorf("SemrushBot keeps its delay: %+v", pace)
	}
	if since, _ := log.RobotsHistory(0).BindingSince(); since.Day().String() != "2026-10-05" {
		t.Errorf("robots.txt binds since %v", since.UTC())
	}
}
