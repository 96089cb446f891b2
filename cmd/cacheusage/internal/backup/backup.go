// Package backup replaces files so that nothing is ever lost, and puts them back byte for byte.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	manifestName   = "cacheusage-backup.json"
	preimageSuffix = ".cacheusage-preimage"
	stagedSuffix   = ".cacheusage-staged"
)

// IsOwn reports whether a file is part of a backup or of an unfinished change, and so is not history.
func IsOwn(path string) bool {
	return strings.HasSuffix(path, preimageSuffix) || strings.HasSuffix(path, stagedSuffix) || filepath.Base(path) == manifestName
}

// Change is a file to replace.
type Change struct {
	Path  string
	Info  fs.FileInfo // from before the file was read
	Write func(io.Writer) error
}

// Replace makes the changes, after it has saved the files in a new folder. It calls ready once the
// backup is on disk and before the first file is replaced. Until then, an error changes nothing, and nor does the end of ctx.
func Replace(ctx context.Context, changes []Change, folder string, ready func()) (err error) {
	if err := checkAll(changes); err != nil {
		return err
	}
	if err := makeFolder(folder); err != nil {
		return err
	}
	staged, replacing := make([]string, len(changes)), false
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // gone already, if it was put in place
		}
		if !replacing {
			err = errors.Join(err, os.RemoveAll(folder))
		}
	}()
	list, err := saveAndStage(ctx, changes, folder, staged)
	if err != nil {
		return err
	}
	if err := list.write(ctx, folder); err != nil {
		return err
	}
	if err := errors.Join(syncFolder(folder), syncFolder(filepath.Dir(folder)), checkAll(changes)); err != nil {
		return err
	}
	replacing = true
	ready()
	// From here it runs to the end, since a history that is half repriced helps nobody.
	touched := folders{}
	defer func() { err = errors.Join(err, touched.sync()) }()
	for i, c := range changes {
		if err := checkIdle(c.Path, c.Info); err != nil {
			return err
		}
		if err := touched.putInPlace(staged[i], c.Path); err != nil {
			return err
		}
	}
	return nil
}

// saveAndStage copies each file into the folder, and meanwhile writes its next content beside it. It puts the names
// of those files in staged, also if it fails. On success, all of them are on disk.
func saveAndStage(ctx context.Context, changes []Change, folder string, staged []string) (*manifest, error) {
	list := &manifest{Version: FormatVersion, Files: make([]saved, len(changes))}
	for i, c := range changes {
		list.Files[i] = saved{Path: c.Path, Preimage: fmt.Sprintf("%d%s", i+1, preimageSuffix), Mode: c.Info.Mode(), Modified: c.Info.ModTime()}
	}
	both, ctx := errgroup.WithContext(ctx)
	out := newDisk(ctx)
	both.Go(func() error {
		for i := range list.Files {
			s := &list.Files[i]
			before, err := out.create(filepath.Join(folder, s.Preimage), copyOf(s.Path, 0))
			if err != nil {
				return err
			}
			s.Before, s.SizeBefore = before.sum, before.size
		}
		return nil
	})
	both.Go(func() error {
		for i, c := range changes {
			name, after, err := out.stage(c.Path, c.Info.Mode(), c.Write)
			if staged[i] = name; err != nil {
				return err
			}
			list.Files[i].After, list.Files[i].SizeAfter = after.sum, after.size
		}
		return nil
	})
	return list, errors.Join(both.Wait(), out.wait())
}

func checkAll(changes []Change) error {
	var errs []error
	for _, c := range changes {
		errs = append(errs, checkIdle(c.Path, c.Info))
	}
	return errors.Join(errs...)
}

// makeFolder makes a private folder, since history can hold prompts. An empty one may be there already.
func makeFolder(folder string) error {
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		return fmt.Errorf("the backup folder %s is not empty", folder)
	}
	return os.MkdirAll(folder, 0o700)
}

// checkIdle refuses a file that has changed, or that is open for writing: a writer would go on
// writing to the file that was replaced.
func checkIdle(path string, was fs.FileInfo) error {
	now, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !now.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case hasOtherNames(path, now):
		return fmt.Errorf("%s has a hard link, which would keep the old content: copy the file, or leave it out", path)
	case openForWriting(path, now):
		return fmt.Errorf("%s is still being written: stop its writer, or leave the file out", path)
	case !os.SameFile(was, now) || now.Size() != was.Size() || !now.ModTime().Equal(was.ModTime()):
		return fmt.Errorf("%s has changed since it was read", path)
	}
	return nil
}
