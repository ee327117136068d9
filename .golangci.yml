version: "2"
run:
  build-tags: [emterp_lint]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, unconvert, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocritic:
      disabled-checks: [argOrder, exitAfterDefer]
  exclusions:
    rules:
      # What only the generated loops use looks unused without them.
      - {path: ^vm/, linters: [unused]}
formatters:
  enable: [gofmt]
