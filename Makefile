.PHONY: build module demo test lint generate

# bin/exhibit, with the module built again if its source has changed.
build: module
	go build -trimpath -o bin/exhibit ./cmd/exhibit

module:
	go run ./wasm/build

demo:
	go run ./cmd/exhibit demo -o exhibit-demo

# Never from the cache: several tests depend on what other programs read.
test:
	go test -count=1 ./...

# Needs golangci-lint and npm.
lint:
	@unformatted=$$(gofmt -l $$(git ls-files -co --exclude-standard '*.go')) && test -z "$$unformatted" || { echo "gofmt: $$unformatted"; exit 1; }
	go vet ./...
	GOOS=wasip1 GOARCH=wasm go vet ./wasm/module ./wasm/protocol ./site/report ./verifier ./verifier/derive ./bundle
	GOOS=windows go build ./...
	golangci-lint run
	GOOS=wasip1 GOARCH=wasm golangci-lint run ./wasm/module
	npm ci --ignore-scripts --no-audit --no-fund
	npx --no -- tsc
	npx --no -- eslint .

# Everything that is committed and made by a program.
generate: module
	go run ./internal/corpus/generate
	go test ./internal/agent -update
