# Watches a deployed site. Set EXHIBIT_REPOSITORY (a git URL), EXHIBIT_REF and
# SITE_URL as CI/CD variables, and commit allowed_signers and head.txt.
# The new head is left as an artifact: commit it to hold the site to its newer cases too.
verify-cases:
  image: golang:1.26
  before_script:
    - tools=$(mktemp -d)
    - git clone --quiet "$EXHIBIT_REPOSITORY" "$tools/source"
    - git -C "$tools/source" checkout --quiet "$EXHIBIT_REF"
    - GOBIN="$tools" CGO_ENABLED=0 GOTOOLCHAIN=auto go -C "$tools/source" install -trimpath -buildvcs=false ./cmd/exhibit
    - export PATH="$tools:$PATH"
  script:
    - exhibit verify "$SITE_URL" --trust allowed_signers --allow-withheld --since head.txt --save-head head.txt --junit exhibit.xml
  artifacts:
    when: always
    paths: [head.txt]
    reports:
      junit: exhibit.xml
