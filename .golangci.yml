version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
    # Data flows one way; docs/architecture.md draws it.
    depguard:
      rules:
        start-up:
          deny:
            - pkg: charm.land/lipgloss/v2/compat
              desc: it queries the terminal at import, which stalls for seconds on a silent one
            - pkg: github.com/charmbracelet/bubbletea
              desc: v1 queries the terminal at import; use charm.land/bubbletea/v2
        foundations:
          files: ["**/robots/*.go", "**/sitemap/*.go", "**/fetch/*.go", "**/internal/text/*.go", "!$test"]
          deny:
            - {pkg: robotscope, desc: these packages stand alone}
        readers:
          list-mode: lax
          files: ["**/internal/page/*.go", "**/internal/demo/*.go", "!$test"]
          allow: [robotscope/fetch, robotscope/robots, robotscope/sitemap, robotscope/internal/text]
          deny:
            - {pkg: robotscope, desc: readers come before site}
        site:
          files: ["**/internal/site/*.go", "!$test"]
          deny:
            - {pkg: robotscope/internal/audit, desc: site comes before audit}
            - {pkg: robotscope/internal/report, desc: site comes before report}
            - {pkg: robotscope/internal/learn, desc: only ui and cli use the lessons}
        audit:
          files: ["**/internal/audit/*.go", "**/internal/learn/*.go", "!$test"]
          deny:
            - {pkg: robotscope/internal/report, desc: audit and learn come before report}
            - {pkg: robotscope/internal/learn, desc: only ui and cli use the lessons}
        front-ends:
          files: ["!**/internal/cli/*.go", "!**/main.go", "!$test"]
          deny:
            - {pkg: robotscope/ui, desc: only cli starts the explorer}
            - {pkg: robotscope/internal/cli, desc: only main starts the command line}

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [robotscope]
