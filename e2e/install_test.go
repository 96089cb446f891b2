package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

func TestArchiveWorksOutsideTheCheckout(t *testing.T) {
	slow(t)
	s := newSite(t)
	version := string(regexp.MustCompile(`(?m)^  version: (.+)`).FindSubmatch(s.read("builder-config.yaml"))[1])
	name := fmt.Sprintf("cacheusage_%s_%s_%s", version, runtime.GOOS, runtime.GOARCH)
	archive := filepath.Join(s.Dir, name+".tar.gz")
	s.run(s.Root, nil, "make", "dist", "DIST="+s.Dir, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	assert.Equal(t, fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(s.read(archive)), name),
		string(s.read(filepath.Join(s.Dir, "checksums.txt"))))

	s.run(s.Dir, nil, "tar", "-xzf", archive)
	unpacked := filepath.Join(s.Dir, name)
	for _, program := range []string{"otelcol-cacheusage", "cacheusage"} {
		assert.Contains(t, s.run(unpacked, nil, filepath.Join(unpacked, program), "--version"), version)
	}
	s.follow(unpacked, "./", blocksOf(string(s.read(filepath.Join(unpacked, "README.md")))))
}

// It follows the steps in the docs, from a clone of the last commit.
func TestOwnManifest(t *testing.T) {
	slow(t)
	needs(t, "git")
	s := newSite(t)
	_, section, _ := strings.Cut(string(s.read("docs/deployment.md")), "\n## Your own collector\n")
	section, _, _ = strings.Cut(section, "\n## ")
	steps := blocksOf(section)
	require.Len(t, steps, 2, "the section has a manifest and the commands that build it")
	require.NoError(t, os.WriteFile(filepath.Join(s.Dir, "manifest.yaml"), []byte(steps[0].text), 0o600))
	s.run(s.Dir, []string{"CACHEUSAGE_URL=file://" + s.Root, "CGO_ENABLED=0"}, "sh", "-ec", steps[1].text)
	s.costsACall(harness.Collector{Binary: filepath.Join(s.Dir, "build", "my-collector"), Configs: []string{example("minimal")}})
}
