module robotscope/internal/bench

go 1.26.0

require (
	github.com/gocolly/colly/v2 v2.3.0
	github.com/temoto/robotstxt v1.1.2
	robotscope v0.0.0
)

replace robotscope => ../..
