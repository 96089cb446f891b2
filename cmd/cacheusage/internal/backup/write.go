package backup

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// content identifies what a file holds.
type content struct {
	sum  string // SHA-256
	size int64
}

// interruptible counts what is written, and fails once its context has ended.
type interruptible struct {
	ctx  context.Context
	out  io.Writer
	size int64
}

func (w *interruptible) Write(p []byte) (int, error) {
	if err := context.Cause(w.ctx); err != nil {
		return 0, err
	}
	w.size += int64(len(p))
	return w.out.Write(p)
}

// disk writes new files all the way to disk. It waits for the disk in the background, while the next file is written.
type disk struct {
	ctx     context.Context
	syncing errgroup.Group
}

// maxSyncing bounds the files that are open while they wait for the disk.
const maxSyncing = 16

func newDisk(ctx context.Context) *disk {
	d := &disk{ctx: ctx}
	d.syncing.SetLimit(maxSyncing)
	return d
}

// wait returns once every file that was created is on disk, or has failed to get there.
func (d *disk) wait() error { return d.syncing.Wait() }

// create writes a new private file.
func (d *disk) create(path string, write func(io.Writer) error) (content, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return content{}, err
	}
	sum := sha256.New()
	counted := &interruptible{ctx: d.ctx, out: io.MultiWriter(file, sum)}
	out := bufio.NewWriterSize(counted, 64<<10)
	if err = write(out); err == nil {
		err = out.Flush()
	}
	if err != nil {
		return content{}, errors.Join(err, file.Close())
	}
	d.syncing.Go(func() error { return errors.Join(file.Sync(), file.Close()) })
	return content{hex.EncodeToString(sum.Sum(nil)), counted.size}, nil
}

// copyOf returns a function that writes a file from this offset on.
func copyOf(path string, offset int64) func(io.Writer) error {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		if _, err = file.Seek(offset, io.SeekStart); err == nil {
			_, err = io.Copy(w, file)
		}
		return errors.Join(err, file.Close())
	}
}

// stagedPrefix starts the names of the staged files of the file with this name.
func stagedPrefix(name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf(".%x-", sum[:8])
}

// stage writes a file's next content beside it, with this mode and the file's owner.
func (d *disk) stage(path string, mode fs.FileMode, write func(io.Writer) error) (name string, written content, err error) {
	name = filepath.Join(filepath.Dir(path), stagedPrefix(filepath.Base(path))+rand.Text()+stagedSuffix)
	if written, err = d.create(name, write); err != nil {
		return name, written, fmt.Errorf("%s: %w", path, err)
	}
	if info, err := os.Stat(path); err == nil {
		if err := copyOwner(name, info); err != nil {
			return name, written, fmt.Errorf("%s: cannot keep its owner: %w", path, err)
		}
	}
	return name, written, os.Chmod(name, mode)
}

// Sweep removes what a killed run staged for these files, or for files that are gone from their folders.
// What is staged for the other files there may be another run's, so it stays.
func Sweep(paths []string) {
	ours, within := map[string]bool{}, folders{}
	for _, path := range paths {
		ours[path], within[filepath.Dir(path)] = true, true
	}
	for folder := range within {
		entries, _ := os.ReadDir(folder) // what is left only takes up room
		others := map[string]bool{}
		for _, entry := range entries {
			others[stagedPrefix(entry.Name())] = !ours[filepath.Join(folder, entry.Name())]
		}
		for _, entry := range entries {
			if prefix, _, _ := strings.Cut(entry.Name(), "-"); strings.HasSuffix(entry.Name(), stagedSuffix) && !others[prefix+"-"] {
				_ = os.Remove(filepath.Join(folder, entry.Name()))
			}
		}
	}
}

// folders is a set of folders, so that each is synced once however many of its files are replaced.
type folders map[string]bool

func (f folders) putInPlace(staged, path string) error {
	f[filepath.Dir(path)] = true
	return os.Rename(staged, path)
}

func (f folders) sync() (err error) {
	for folder := range f {
		err = errors.Join(err, syncFolder(folder))
	}
	return err
}

// syncFolder makes new names in a folder survive a crash. Windows has no such call.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
