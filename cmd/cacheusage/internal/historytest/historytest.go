// Package historytest loads telemetry for the tests of the packages that read a history.
package historytest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/engine"
)

// Load reads the content of one file as a report does, with the default settings.
func Load(t testing.TB, content []byte) *history.History {
	t.Helper()
	path := filepath.Join(t.TempDir(), "traces.jsonl")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	files, err := archive.Find([]string{path})
	require.NoError(t, err)
	e, err := engine.New(engine.DefaultConfig())
	require.NoError(t, err)
	h, err := history.Load(e, files, history.Options{Report: true, Progress: func(int) {}})
	require.NoError(t, err)
	return h
}
