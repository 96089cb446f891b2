package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// FormatVersion is the version of a backup folder's layout.
const FormatVersion = 1

// manifest lists what a backup folder holds.
type manifest struct {
	Version int     `json:"version"`
	Files   []saved `json:"files"`
}

type saved struct {
	Path     string `json:"path"`
	Preimage string `json:"preimage"` // its name in the backup folder
	Before   string `json:"sha256_before"`
	After    string `json:"sha256_after"`
	// The sizes let a file be found after more was appended to it. Older backups lack them.
	SizeBefore int64       `json:"size_before,omitempty"`
	SizeAfter  int64       `json:"size_after,omitempty"`
	Mode       fs.FileMode `json:"mode"`
	Modified   time.Time   `json:"modified"`
}

// write puts the manifest on disk, which makes the folder a finished backup.
func (m *manifest) write(ctx context.Context, folder string) error {
	out := newDisk(ctx)
	_, err := out.create(filepath.Join(folder, manifestName), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(m)
	})
	return errors.Join(err, out.wait())
}

func readManifest(folder string) (*manifest, error) {
	var list manifest
	text, err := os.ReadFile(filepath.Join(folder, manifestName))
	if err == nil {
		err = json.Unmarshal(text, &list)
	}
	if err == nil && list.Version < 1 {
		err = errors.New(manifestName + " has no version")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a finished backup, so no file was replaced on its account: %w", folder, err)
	}
	if list.Version > FormatVersion {
		return nil, fmt.Errorf("%s has format %d, and this build reads up to %d", folder, list.Version, FormatVersion)
	}
	return &list, nil
}
