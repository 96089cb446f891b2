package backup

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzManifest checks that whatever a manifest says, a restore leaves a file as it is or puts back what was saved.
func FuzzManifest(f *testing.F) {
	path, folder := filepath.Join(f.TempDir(), "file"), f.TempDir()
	manifestPath := filepath.Join(folder, manifestName)
	require.NoError(f, os.WriteFile(path, []byte("old"), 0o600))
	info, err := os.Stat(path)
	require.NoError(f, err)
	require.NoError(f, Replace(f.Context(), []Change{{path, info, func(w io.Writer) error {
		_, err := io.WriteString(w, "newer")
		return err
	}}}, folder, func() {}))
	seed, err := os.ReadFile(manifestPath)
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		require.NoError(t, os.WriteFile(manifestPath, text, 0o600))
		list, err := readManifest(folder)
		if err != nil {
			return
		}
		for i := range list.Files {
			list.Files[i].Path = path // so that nothing outside the test's folders is touched
			list.Files[i].Mode = 0o600
		}
		if text, err = json.Marshal(list); err != nil {
			return // a time that can be read and not written
		}
		require.NoError(t, os.WriteFile(manifestPath, text, 0o600))
		require.NoError(t, os.WriteFile(path, []byte("newer"), 0o600))
		want := "newer"
		if restored, _ := Restore(t.Context(), folder); len(restored) > 0 {
			want = "old"
		}
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, want, string(got))
		left, err := os.ReadDir(filepath.Dir(path))
		require.NoError(t, err)
		require.Len(t, left, 1)
	})
}
