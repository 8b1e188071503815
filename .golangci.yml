version: "2"
linters:
  default: standard
  enable: [errorlint, nolintlint, unconvert]
  settings:
    staticcheck:
      dot-import-whitelist: [exhibit/internal/guidetest]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
