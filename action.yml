name: Verify Exhibit cases
description: Checks case bundles, pages and sites, on disk or at a URL. Anything but a pass fails the step.

inputs:
  paths:
    description: Files, folders or URLs, one on each line.
    required: true
  trust:
    description: An allowed_signers or .pub file, which pull requests must not be able to change.
    required: true
  require:
    description: Checks that must pass too, with commas, such as "anchor,reviewer".
    default: ""
  allow-withheld:
    description: '"true" excuses the checks that need withheld parts, as a published site needs.'
    default: "false"
  since:
    description: A saved head. The site must only have grown since.
    default: ""
  save-head:
    description: Where to save the site's head if it passes.
    default: ""
  junit:
    description: Where to write a JUnit report.
    default: ""
  policy:
    description: A policy to accept in place of the released one.
    default: ""
  history:
    description: A graded history of your own, which must give the scores that the cases seal.
    default: ""
  replay:
    description: '"true" also runs each case again from its originals, and requires that it comes out the same.'
    default: "false"
  originals:
    description: For a replay, the files or folders with the originals that the bundles do not include, one on each line.
    default: ""
  sigma:
    description: For a replay, the sealer's own Sigma rules, one path on each line.
    default: ""
  intel:
    description: For a replay, the sealer's files of threat intelligence, one on each line.
    default: ""
  tsa-root:
    description: Certificate files of timestamp authorities, one on each line.
    default: ""
  rpc:
    description: >-
      Endpoints to ask, one on each line. Pass a secret if the URL holds a key. A secret that
      is not set counts as no input, so also give "anchor" under require.
    default: ""
  contract:
    description: The one deployment that counts.
    default: ""
  engine:
    description: '"native", or "wasm" for the module that a browser runs.'
    default: native
  exhibit:
    description: An exhibit command to use. Without it, the action builds its own.
    default: ""

outputs:
  result:
    description: '"pass", "fail" or "unknown"; "error" if the check could not run.'
    value: ${{ steps.verify.outputs.result }}

runs:
  using: composite
  steps:
    - if: inputs.exhibit == ''
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        check-latest: true
        # A cache that another job wrote could decide the verdict.
        cache: false

    - name: Build Exhibit
      if: inputs.exhibit == ''
      shell: bash
      # Go would heed a go.work in the repository under test, which could put its own code in the verifier.
      run: GOWORK=off GOBIN="$RUNNER_TEMP/exhibit-bin" CGO_ENABLED=0 GOTOOLCHAIN=auto go -C "$GITHUB_ACTION_PATH" install -trimpath -buildvcs=false ./cmd/exhibit

    - name: Verify
      id: verify
      shell: bash
      # Inputs go through the environment, so that none can become a command.
      env:
        EXHIBIT: ${{ inputs.exhibit }}
        PATHS: ${{ inputs.paths }}
        TRUST: ${{ inputs.trust }}
        REQUIRE: ${{ inputs.require }}
        ALLOW_WITHHELD: ${{ inputs.allow-withheld }}
        SINCE: ${{ inputs.since }}
        SAVE_HEAD: ${{ inputs.save-head }}
        JUNIT: ${{ inputs.junit }}
        POLICY: ${{ inputs.policy }}
        HISTORY: ${{ inputs.history }}
        REPLAY: ${{ inputs.replay }}
        ORIGINALS: ${{ inputs.originals }}
        SIGMA: ${{ inputs.sigma }}
        INTEL: ${{ inputs.intel }}
        TSA_ROOT: ${{ inputs.tsa-root }}
        RPC: ${{ inputs.rpc }}
        CONTRACT: ${{ inputs.contract }}
        ENGINE: ${{ inputs.engine }}
      run: |
        # GitHub does not enforce "required", so an empty trust goes on to be refused.
        args=("--trust=$TRUST" "--allow-withheld=$ALLOW_WITHHELD" "--engine=$ENGINE" "--replay=$REPLAY")
        add() {
          while read -r line; do
            line=${line%$'\r'}
            if [[ -n $line ]]; then args+=("$1$line"); fi
          done <<<"$2"
        }
        add --require= "${REQUIRE// /}"
        add --since= "$SINCE"
        add --save-head= "$SAVE_HEAD"
        add --junit= "$JUNIT"
        add --policy= "$POLICY"
        add --history= "$HISTORY"
        add --original= "$ORIGINALS"
        add --sigma= "$SIGMA"
        add --intel= "$INTEL"
        add --tsa-root= "$TSA_ROOT"
        add --rpc= "$RPC"
        add --contract= "$CONTRACT"
        args+=(--)
        add "" "$PATHS"

        # The report names files, and a name must not be taken for a workflow command.
        token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$token"
        code=0
        "${EXHIBIT:-$RUNNER_TEMP/exhibit-bin/exhibit}" verify "${args[@]}" 2>&1 || code=$?
        echo "::$token::"

        results=([0]=pass [1]=fail [3]=unknown)
        echo "result=${results[code]:-error}" >>"$GITHUB_OUTPUT"
        exit "$code"
