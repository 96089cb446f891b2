package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

// maxNamedDamage is how many damaged lines are named for one file. All are counted.
const maxNamedDamage = 100

// load reads history for a command, with its progress and its damaged lines on standard error.
func load(cmd *cobra.Command, config *configFlags, paths []string, options history.Options, p *progress) (*history.History, error) {
	// Listing a few thousand files takes as long as loading the prices.
	var (
		listing errgroup.Group
		files   []*archive.File
	)
	listing.Go(func() (err error) {
		files, err = archive.Find(paths)
		return err
	})
	e, err := config.engine(cmd.Context(), !options.Report)
	if err = cmp.Or(err, listing.Wait()); err != nil {
		return nil, err
	}
	var size int64
	for _, file := range files {
		if file.Info != nil {
			size += file.Info.Size()
		}
	}
	named := map[*archive.File]int{}
	options.Progress = p.add
	options.Damaged = func(file *archive.File, line int, cause error) {
		switch named[file]++; {
		case line == 0:
			p.say("%s: damaged: %v", table.Safe(file.Name), cause)
		case named[file] <= maxNamedDamage:
			p.say("%s:%d: damaged: %v", table.Safe(file.Name), line, cause)
		case named[file] == maxNamedDamage+1:
			p.say("%s: more damaged lines are counted but not named", table.Safe(file.Name))
		}
	}
	defer p.show("Reading", size)()
	h, err := history.Load(e, files, options)
	if err == nil && len(h.PassedOver) > 0 {
		p.say("Passed over %s in no known format, such as %s", table.Plural(len(h.PassedOver), "file"), table.Safe(h.PassedOver[0]))
	}
	return h, err
}
