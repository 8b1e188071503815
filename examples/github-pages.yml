# Triages incidents/*.csv, and deploys a site that withholds the evidence.
# It commits the private site and the log's head, so that the log grows from run to run.
#
# 1. Copy it to .github/workflows/ in a PRIVATE repository. It stops in a public one.
# 2. Set Pages' source to GitHub Actions. Set the variable EXHIBIT_REPOSITORY to the
#    owner/name of Exhibit's source, and EXHIBIT_REF to a commit that you trust.
# 3. Run "ssh-keygen -t ed25519 -N '' -f key". Put the text of key in the secret
#    EXHIBIT_KEY, and commit key.pub as allowed_signers.
name: Publish cases

on:
  push:
    branches: [main]
    paths: [incidents/**]
  workflow_dispatch:

permissions: {}

# The log is append-only, so runs take turns.
concurrency:
  group: cases
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - name: Refuse to keep evidence in a public repository
        env:
          PRIVATE: ${{ github.event.repository.private }}
        run: test "$PRIVATE" = true

      - uses: actions/checkout@v5
        with:
          # The tip, which has the site of any run that this one waited for.
          ref: ${{ github.ref }}

      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.EXHIBIT_REPOSITORY }}
          ref: ${{ vars.EXHIBIT_REF }}
          path: .exhibit
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
          cache: false

      - name: Build Exhibit
        run: |
          GOWORK=off GOBIN="$RUNNER_TEMP/bin" CGO_ENABLED=0 GOTOOLCHAIN=auto go -C .exhibit install -trimpath -buildvcs=false ./cmd/exhibit
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      - name: Triage and publish
        env:
          EXHIBIT_KEY: ${{ secrets.EXHIBIT_KEY }}
        run: |
          : "${EXHIBIT_KEY:?is not set}"
          exhibit run incidents/*.csv -o site >/dev/null
          exhibit publish site -o public >/dev/null
          chmod -R a+rX public

      - name: Verify before deploying
        uses: ./.exhibit
        with:
          exhibit: exhibit
          paths: public
          trust: allowed_signers
          allow-withheld: true
          # The first run has no head yet.
          since: ${{ hashFiles('head.txt') && 'head.txt' || '' }}
          save-head: head.txt

      - name: Keep the private site and the head
        run: |
          git add --force site head.txt
          git diff --cached --quiet ||
            git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --quiet --message 'Seal cases'
          git push --quiet

      - uses: actions/upload-pages-artifact@v4
        with:
          path: public

      - id: deploy
        uses: actions/deploy-pages@v4

      - name: Verify what the host serves
        uses: ./.exhibit
        with:
          exhibit: exhibit
          paths: ${{ steps.deploy.outputs.page_url }}
          trust: allowed_signers
          allow-withheld: true
          since: head.txt
          engine: wasm
