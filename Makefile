.PHONY: build install module worker replay-page dist dist-check contracts demo demo-chain test fuzz bench lint generate

export CGO_ENABLED = 0
# The Go that is installed may lack security mends, and each version gives other bytes.
export GOTOOLCHAIN := $(shell sed -n 's/^toolchain //p' go.mod)

TARGETS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST = dist
WORKER = wasm/worker/build

# bin/exhibit, with the module built again if its source has changed.
build: module
	go build -trimpath -o bin/exhibit ./cmd/exhibit

install:
	go install -trimpath ./cmd/exhibit

module:
	go run ./wasm/build

# What Wrangler deploys. Go's loader must be the one of the compiler's version.
worker:
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags='-s -w -buildid=' -o "$(WORKER)/worker.wasm" ./wasm/worker/main
	install -m 644 wasm/worker/index.mjs "$$(go env GOROOT)/lib/wasm/wasm_exec.js" "$(WORKER)"

# The page that runs a case again. It is too large to commit, or to put in the program.
replay-page:
	go run ./wasm/replay/build -o "$(DIST)"

dist:
	go run ./wasm/build -check
	go run ./scripts/dist -o "$(DIST)" $(TARGETS)

# Minutes for each target, so "make test" leaves it out. TARGETS must have this machine's.
dist-check:
	sh scripts/check-dist.sh $(TARGETS)

# Needs npm.
contracts: node_modules
	go run ./contracts/generate

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

demo:
	go run ./cmd/exhibit demo -o exhibit-demo

# Seals, anchors, reviews and verifies on a local chain, which then stays up for the page to ask.
demo-chain:
	go build -trimpath -o bin/ ./cmd/exhibit ./cmd/devnet
	PATH="$(CURDIR)/bin:$$PATH" sh scripts/demo-chain.sh exhibit-demo-chain

# Never from the cache: several tests depend on what other programs read.
test:
	go test -count=1 -timeout 40m ./...

# Hours. FUZZTIME is for each target, and FUZZ picks some: make fuzz FUZZ=bundle FUZZTIME=30s
fuzz:
	sh scripts/fuzz.sh

# ROWS=run,verify chooses rows, and SCALE=0.1 shrinks the inputs.
bench: build
	go run ./scripts/bench -rows "$(ROWS)" -scale "$(or $(SCALE),1)"

# Needs golangci-lint, npm, ruff and mypy.
lint: node_modules
	@unformatted=$$(gofmt -l $$(git ls-files -co --exclude-standard '*.go')) && test -z "$$unformatted" || { echo "gofmt: $$unformatted"; exit 1; }
	go vet ./...
	GOOS=wasip1 GOARCH=wasm go vet ./wasm/module ./wasm/replay/module ./wasm/protocol ./site/document ./site/report ./verifier/... ./bundle
	GOOS=js GOARCH=wasm go vet ./wasm/worker/main
	GOOS=windows go build ./...
	golangci-lint run
	GOOS=wasip1 GOARCH=wasm golangci-lint run ./wasm/module ./wasm/replay/module
	GOOS=js GOARCH=wasm golangci-lint run ./wasm/worker/main
	go run ./contracts/generate -check
	npx --no -- tsc
	npx --no -- eslint .
	cd second-opinion && ruff check && ruff format --check && mypy

# Everything that is committed and made by a program.
generate: contracts module
	go run ./internal/testkit/corpus/generate
	go test ./internal/triage/agent -update
