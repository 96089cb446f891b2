package backup_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/backup"
)

// files is a folder of files that hold "old", and the changes that make them "new".
type files struct {
	*testing.T
	data, saved string
	changes     []backup.Change
}

// count is more files than may wait for the disk at once.
const count = 40

func newFiles(t *testing.T) *files {
	f := &files{T: t, data: t.TempDir(), saved: filepath.Join(t.TempDir(), "saved")}
	for i := range count {
		path := filepath.Join(f.data, fmt.Sprint(i))
		require.NoError(t, os.WriteFile(path, fmt.Append(nil, "old", i), 0o640))
		info, err := os.Stat(path)
		require.NoError(t, err)
		f.changes = append(f.changes, backup.Change{Path: path, Info: info, Write: func(w io.Writer) error {
			_, err := fmt.Fprint(w, "new", i)
			return err
		}})
	}
	return f
}

// holding returns how many files hold their own text of this kind. There must be no other files.
func (f *files) holding(kind string) (n int) {
	entries, err := os.ReadDir(f.data)
	require.NoError(f, err)
	require.Len(f, entries, count)
	for i, c := range f.changes {
		text, err := os.ReadFile(c.Path)
		require.NoError(f, err)
		if string(text) == fmt.Sprint(kind, i) {
			n++
		}
	}
	return n
}

func TestReplaceAndRestore(t *testing.T) {
	f := newFiles(t)
	require.NoError(t, backup.Replace(t.Context(), f.changes, f.saved, func() {
		restored, err := os.ReadDir(f.saved)
		require.NoError(t, err)
		assert.Len(t, restored, count+1, "the backup is whole before a file is replaced")
	}))
	assert.Equal(t, count, f.holding("new"))
	restored, err := backup.Restore(t.Context(), f.saved)
	require.NoError(t, err)
	assert.Equal(t, [2]int{count, count}, [2]int{len(restored), f.holding("old")})
	for _, c := range f.changes {
		info, err := os.Stat(c.Path)
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprint(c.Info.Mode(), c.Info.ModTime()), fmt.Sprint(info.Mode(), info.ModTime()))
	}
}

func TestAFailureOnTheWayChangesNothing(t *testing.T) {
	for want, midway := range map[string]func(f *files, cancel func()) error{
		"no room":  func(*files, func()) error { return errors.New("no room") },
		"canceled": func(_ *files, cancel func()) error { cancel(); return nil },
		"has changed since it was read": func(f *files, _ func()) error {
			return os.Chtimes(f.changes[0].Path, f.changes[0].Info.ModTime(), f.changes[0].Info.ModTime().AddDate(0, 0, 1))
		},
	} {
		f := newFiles(t)
		ctx, cancel := context.WithCancel(t.Context())
		f.changes[count/2].Write = func(io.Writer) error { return midway(f, cancel) }
		require.ErrorContains(t, backup.Replace(ctx, f.changes, f.saved, func() { t.Error("the backup was called ready") }), want)
		cancel()
		assert.Equal(t, count, f.holding("old"))
		assert.NoDirExists(t, f.saved)
	}
}

func TestADamagedBackupRestoresNothing(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"30.cacheusage-preimage", "other", "is missing or damaged"},
		{"cacheusage-backup.json", `{"version":1,"fi`, "is not a finished backup"},
		{"cacheusage-backup.json", "{}", "has no version"},
		{"cacheusage-backup.json", `{"version":2}`, "has format 2"},
	} {
		f := newFiles(t)
		require.NoError(t, backup.Replace(t.Context(), f.changes, f.saved, func() {}))
		require.NoError(t, os.WriteFile(filepath.Join(f.saved, c.name), []byte(c.text), 0o600))
		_, err := backup.Restore(t.Context(), f.saved)
		require.ErrorContains(t, err, c.want)
		assert.Equal(t, count, f.holding("new"))
	}
}
