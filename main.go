// Robotscope shows a website as each crawler sees it, and says why.
package main

import (
	"os"

	"robotscope/internal/cli"
)

func main() { os.Exit(cli.Main()) }
