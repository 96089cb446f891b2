//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
)

// cost is what a run of a program took.
type cost struct{ seconds, cpuSeconds, peakMB float64 }

func (c cost) String() string {
	return fmt.Sprintf("%.2f s (CPU %.2f s), %.0f MB", c.seconds, c.cpuSeconds, c.peakMB)
}

// runs gathers the costs of one command, and its last output.
type runs struct {
	costs []cost
	out   []byte
}

func (r *runs) add(env []string, program string, args ...string) {
	cmd := exec.Command(program, args...)
	cmd.Env = env
	begun := time.Now()
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		log.Fatalf("%s %v: %v: %s", program, args, err, failed.Stderr)
	}
	outcome.Check(err)
	seconds, state := time.Since(begun).Seconds(), cmd.ProcessState
	resources, _ := state.SysUsage().(*syscall.Rusage)
	r.out, r.costs = out, append(r.costs, cost{seconds, (state.UserTime() + state.SystemTime()).Seconds(), float64(resources.Maxrss) * 1024 / 1e6})
}

// median returns the run with the middle time.
func (r *runs) median() cost {
	return slices.SortedFunc(slices.Values(r.costs), func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })[len(r.costs)/2]
}
