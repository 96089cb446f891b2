package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// restoration is one file to put back.
type restoration struct {
	saved
	target string      // where the repriced file is now
	now    fs.FileInfo // nil if it is gone
	staged string
}

// Restore puts back the files of a backup, and returns the paths of those that needed it. It follows a
// file that was rotated, and keeps what was appended to one. It changes nothing if a file has changed in any other way.
func Restore(ctx context.Context, folder string) (restored []string, err error) {
	list, err := readManifest(folder)
	if err != nil {
		return nil, err
	}
	jobs, err := plan(list)
	if err != nil {
		return nil, err
	}
	touched := folders{}
	defer func() {
		for _, j := range jobs {
			_ = os.Remove(j.staged) // gone already, if it was put in place
		}
		err = errors.Join(err, touched.sync())
	}()
	out := newDisk(ctx)
	for i := 0; i < len(jobs) && err == nil; i++ {
		err = jobs[i].stage(out, folder)
	}
	if err = errors.Join(err, out.wait()); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		if err := os.Chtimes(j.staged, j.Modified, j.Modified); err != nil {
			return nil, err
		}
	}
	for _, j := range jobs {
		if j.now != nil {
			if err := checkIdle(j.target, j.now); err != nil {
				return restored, err
			}
		}
		if err := touched.putInPlace(j.staged, j.target); err != nil {
			return restored, err
		}
		restored = append(restored, j.target)
	}
	return restored, nil
}

// plan finds the files that need to be put back, and removes what a killed run staged for any.
func plan(list *manifest) (jobs []restoration, err error) {
	var paths []string
	listings := listings{}
	for _, s := range list.Files {
		paths = append(paths, s.Path)
		target, state := listings.find(&s)
		now, statErr := os.Stat(target)
		switch {
		case state == asSaved:
		case state == repriced && statErr == nil:
			jobs, err = append(jobs, restoration{saved: s, target: target, now: now}), errors.Join(err, checkIdle(target, now))
		case errors.Is(statErr, fs.ErrNotExist):
			jobs = append(jobs, restoration{saved: s, target: target})
		case statErr != nil:
			err = errors.Join(err, statErr)
		default:
			err = errors.Join(err, fmt.Errorf("%s has changed since it was repriced: move it to another folder to have the saved one back", target))
		}
	}
	Sweep(paths)
	return jobs, err
}

func (j *restoration) stage(out *disk, folder string) (err error) {
	preimage := filepath.Join(folder, filepath.Base(j.Preimage))
	if !startsWith(preimage, content{sum: j.Before}) {
		return fmt.Errorf("%s, the saved copy of %s, is missing or damaged", preimage, j.Path)
	}
	grew := j.now != nil && j.SizeAfter > 0 && j.now.Size() > j.SizeAfter
	if grew {
		j.Modified = j.now.ModTime()
	}
	j.staged, _, err = out.stage(j.target, j.Mode, func(w io.Writer) error {
		if err := copyOf(preimage, 0)(w); err != nil || !grew {
			return err
		}
		return copyOf(j.target, j.SizeAfter)(w)
	})
	return err
}
