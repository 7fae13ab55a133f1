package cli

import (
	"strings"
	"testing"

	"robotscope/internal/dev/fixture"
)

func TestPageRequestsASourceThatActsOnce(t *testing.T) {
	const path = "/cart?add-to-cart=7"
	server := serveAnything(t, fixture.Files{"/": withBody("Home", path)})
	run(t.Context(), "page", server.URL+path, "--crawl")
	if n := strings.Count(strings.Join(server.Paths(), " "), path); n != 1 {
		t.Errorf("it was requested %d times", n)
	}
}
