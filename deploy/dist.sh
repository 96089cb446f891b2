#!/bin/sh
# Builds one archive for each platform, and their checksums. `make dist` runs it from the top of
# the checkout, after ocb has written the collector's source to _build.
#
#   deploy/dist.sh VERSION DIRECTORY OS/ARCH...
set -eu

version=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
shift 2

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -f "$out"/cacheusage_*.tar.gz "$out/checksums.txt"

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=cacheusage_${version}_${os}_$arch
	suffix=$(GOOS=$os GOARCH=$arch go env GOEXE)
	echo "$name"
	mkdir -p "$stage/$name/examples"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go -C _build build -trimpath -ldflags "-s -w" \
		-o "$stage/$name/otelcol-cacheusage$suffix" .
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go -C cmd/cacheusage build -trimpath -ldflags "-s -w -X main.version=$version" \
		-o "$stage/$name/cacheusage$suffix" .
	cp -R LICENSE internal/pricing/LICENSE.* README.md CHANGELOG.md config.yaml docs "$stage/$name"
	cp -R examples/configs examples/sample "$stage/$name/examples"
	tar -C "$stage" -czf "$out/$name.tar.gz" "$name"
done

cd "$out"
if command -v sha256sum >/dev/null; then
	sha256sum cacheusage_*.tar.gz >checksums.txt
else
	shasum -a 256 cacheusage_*.tar.gz >checksums.txt
fi
