package main

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
)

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
