package main

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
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

// progress shows on standard error how far long work has come.
type progress struct {
	done atomic.Int64
	mu   sync.Mutex
	open bool // a line is shown that the next one overwrites
}

func (p *progress) add(bytes int) { p.done.Add(int64(bytes)) }

// say prints a line of its own.
func (p *progress) say(format string, args ...any) {
	p.print(fmt.Sprintf(format, args...)+"\n", false)
}

func (p *progress) print(text string, open bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open {
		text = "\r\x1b[K" + text
	}
	p.open = open
	fmt.Fprint(os.Stderr, text)
}

// show reports on work of this size, 0 if it is not known, until stop is called. Short work shows nothing.
func (p *progress) show(verb string, size int64) (stop func()) {
	info, err := os.Stderr.Stat()
	terminal, interval, end := err == nil && info.Mode()&os.ModeCharDevice != 0, 2*time.Second, "\n"
	if terminal {
		interval, end = time.Second/2, ""
	}
	p.done.Store(0)
	stopped := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-stopped:
				p.print("", false)
				return
			case <-ticks:
				done := p.done.Load()
				text := verb + " " + humanize.Bytes(uint64(done))
				if done == 0 && size == 0 {
					text = "Waiting for the first data"
				}
				if done <= size && size > 0 {
					text += fmt.Sprintf(" of %s (%d%%)", humanize.Bytes(uint64(size)), 100*done/size)
				}
				p.print(text+end, terminal)
			}
		}
	})
	return func() {
		close(stopped)
		running.Wait()
	}
}
