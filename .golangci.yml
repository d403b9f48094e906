version: "2"

run:
  tests: true
  build-tags: [bulk, crossarch, live, realtime, storm]
  allow-parallel-runners: true

linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, unconvert, unparam]
  settings:
    # misspell has no locale here, so British spellings pass.
    unconvert:
      # When on, this reports float64(a*b), which stops a fused multiply-add.
      fast-math: false
    gocritic:
      disabled-checks:
        - ifElseChain
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
