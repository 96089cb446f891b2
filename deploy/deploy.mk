# Demos, end-to-end tests and release archives. The top Makefile includes this file.

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
SOAK ?= 10m

.PHONY: demo jaeger e2e e2e-full soak dist

demo: bin/otelcol-cacheusage
	@go -C e2e run ./cmd/demo

# JAEGER names a jaeger-all-in-one to run in place of the one built here, which has no UI.
jaeger: bin/otelcol-cacheusage $(if $(JAEGER),,$(TOOLS)/jaeger)
	@go -C e2e run ./cmd/jaeger $(if $(JAEGER),-jaeger $(abspath $(JAEGER)))

$(TOOLS)/jaeger: e2e/jaeger/go.mod
	CGO_ENABLED=0 go -C e2e/jaeger build -o $(abspath $@) github.com/jaegertracing/jaeger/cmd/all-in-one && touch $@

# The tests run programs that go test cannot see change, so none is taken from its cache.
e2e: build
	go -C e2e test -count=1 -short ./...

e2e-full: build $(TOOLS)/jaeger
	go -C e2e test -count=1 -timeout=30m ./...

soak: bin/otelcol-cacheusage
	go -C e2e test -count=1 -timeout=0 -v -run='^TestSoak$$' . -soak=$(SOAK)

dist: $(TOOLS)/builder
	$(TOOLS)/builder --config builder-config.yaml --skip-compilation
	deploy/dist.sh $(VERSION) $(or $(DIST),dist) $(PLATFORMS)
