package robots_test

import (
	"fmt"

	"robotscope/robots"
)

func Example() {
	file := robots.Parse([]byte("User-agent: *\nAllow: /shop/\nDisallow: /*?sort=\n"))
	googlebot := file.Compile(robots.NewAgent("Googlebot"))
	for _, url := range []string{"/shop/boots", "https://example.com/shop/boots?sort=price"} {
		verdict := googlebot.Match(url)
		fmt.Println(verdict.Allowed, verdict.Line)
	}
	// Output:
	// true 2
	// false 3
}

func ExampleCompare() {
	agent := robots.NewAgent("bingbot")
	before := robots.Parse([]byte("User-agent: *\nDisallow: /cart\n"))
	after := before.Insert(2, "Disallow: /*.pdf$")
	for _, d := range robots.Compare(before.Compile(agent), after.Compile(agent)).Differences {
		fmt.Printf("%s is now blocked by line %d\n", d.Path, d.After.Line)
	}
	// Output:
	// /page.pdf is now blocked by line 3
}
