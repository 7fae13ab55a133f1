package sitemap_test

import (
	"fmt"
	"strings"

	"robotscope/sitemap"
)

func ExampleRead() {
	const file = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://example.com/</loc><lastmod>2024-05-06</lastmod></url>
  <url><loc>https://example.com/shop</loc><lastmod>soon</lastmod></url>
</urlset>`
	result := sitemap.Read(strings.NewReader(file), func(e *sitemap.Entry) bool {
		fmt.Printf("%s %s\n", e.Loc, e.LastMod)
		return true
	})
	fmt.Println(result.Format, result.Entries, result.Err)
	for _, p := range result.Problems {
		fmt.Printf("line %d: %s %q\n", p.Line, p.Message, p.Examples)
	}
	// Output:
	// https://example.com/ 2024-05-06
	// https://example.com/shop soon
	// urlset 2 <nil>
	// line 3: a lastmod is not a W3C date ["soon"]
}
