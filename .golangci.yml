version: "2"
linters:
  default: standard
  enable: [errorlint, nolintlint, unconvert]
  settings:
    staticcheck:
      dot-import-whitelist: [exhibit/internal/testkit/guidetest]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # The linter does not know that go:wasmexport uses a function.
      - path: wasm/(replay/)?module/
        linters: [unused]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
