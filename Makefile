SOURCES := go.mod go.sum $(shell find cmd connector internal processor -type f ! -name '*_test.go' ! -path '*/testdata/*')
VERSION := $(shell sed -n 's/^  version: //p' builder-config.yaml)
TOOLS := bin/tools
MODULES := $(patsubst %/go.mod,%,$(shell find . -name go.mod ! -path './_build/*' ! -path './bin/*' ! -path '*/node_modules/*'))
PROCESSOR := processor/cacheusageprocessor
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build run test lint generate record support fuzz limits bench bench-processor bench-history

build: bin/otelcol-cacheusage bin/cacheusage

run: bin/otelcol-cacheusage
	bin/otelcol-cacheusage --config config.yaml

test: build
	go test ./...
	go -C cmd/cacheusage test ./...
	go -C tools test ./...
	go -C examples/taps/go test .
	$(MAKE) e2e

lint: $(TOOLS)/golangci-lint
	for module in $(MODULES); do \
	  [ -z "$$(go -C $$module list ./... 2>/dev/null)" ] || \
	  (cd $$module && go vet ./... && $(CURDIR)/$< run ./...) || exit 1; \
	done
	cd cmd/cacheusage && GOOS=darwin go vet ./internal/backup && GOOS=windows go vet ./internal/backup

# metadata.yaml at the root is the source. mdatagen needs it beside the package.
generate: $(TOOLS)/mdatagen
	cp metadata.yaml $(PROCESSOR)/metadata.yaml
	cd $(PROCESSOR) && $(CURDIR)/$< metadata.yaml
	cd connector/spendconnector && $(CURDIR)/$< metadata.yaml

record:
	cd tools/record && npm ci && npm run install-emitters -- $(EMITTERS) && npm run record -- $(EMITTERS)

support:
	go test ./$(PROCESSOR) -run TestTheSupportTableIsCurrent -update

FUZZTIME ?= 5m
fuzz:
	grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' cmd connector internal processor | while IFS=: read -r file name; do \
	  go -C $$(dirname $$file) test -run '^$$' -fuzz "^$${name#func }$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit 1; \
	done

# The limits at full size: millions of events, spans, models and traces.
limits:
	go test ./$(PROCESSOR) -run 'TestLimit' -count=1 -v -timeout 20m -args -full
	go -C cmd/cacheusage test ./internal/history -run 'TestLimit' -count=1 -v -timeout 20m -args -full

# One after the other, even with -j, since each wants the cores to itself.
bench:
	$(MAKE) bench-processor
	$(MAKE) bench-history

bench-processor: bin/otelcol-cacheusage
	go -C bench run ./processor -collector $(abspath $<)

bench-history: bin/cacheusage
	cd bench/history && npm install --no-package-lock && chmod +x node_modules/@ccusage/*/bin/ccusage
	go -C bench run ./history -cacheusage $(abspath $<) -ccusage "$$(ls $(CURDIR)/bench/history/node_modules/@ccusage/*/bin/ccusage)"

bin/cacheusage: $(SOURCES) builder-config.yaml
	CGO_ENABLED=0 go -C cmd/cacheusage build -trimpath -ldflags '-X main.version=$(VERSION)' -o $(abspath $@)

bin/otelcol-cacheusage: $(SOURCES) builder-config.yaml $(TOOLS)/builder
	CGO_ENABLED=0 $(TOOLS)/builder --config builder-config.yaml
	mv _build/otelcol-cacheusage $@

$(TOOLS)/builder $(TOOLS)/mdatagen: tools/go.mod
	go -C tools build -o ../$@ go.opentelemetry.io/collector/cmd/$(@F) && touch $@

$(TOOLS)/golangci-lint:
	GOBIN=$(abspath $(TOOLS)) go install $(GOLANGCI_LINT)

include deploy/deploy.mk
include examples/taps/taps.mk
include e2e/backends/backends.mk
include tools/prices/prices.mk
include e2e/clickhouse/clickhouse.mk
