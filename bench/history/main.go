//go:build linux

// Command history measures the commands on generated history, and report beside ccusage.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
)

var (
	cacheusage = flag.String("cacheusage", "", "the built command")
	ccusage    = flag.String("ccusage", "", "ccusage's own binary")
	agentMB    = flag.Int("agent-mb", 1000, "the size of each coding agent's history; 0 leaves them out")
	otlpMB     = flag.Int("otlp-mb", 300, "the size of the larger history of OTLP; 0 leaves it out")
	seed       = flag.Uint64("seed", rand.Uint64N(1e6), "the seed of the inputs; by default a new one")
	keep       = flag.String("keep", "", "a folder to generate into and leave behind")
)

func main() {
	flag.Parse()
	folder := *keep
	if folder == "" {
		var err error
		folder, err = os.MkdirTemp("", "history")
		outcome.Check(err)
		defer func() { outcome.Check(os.RemoveAll(folder)) }()
	}
	fmt.Println("seed", *seed)
	random := rand.New(rand.NewPCG(*seed, 1))
	if *agentMB > 0 {
		for _, a := range agents {
			for i, s := range shapes {
				besideCcusage(a, s, filepath.Join(folder, fmt.Sprint(a.name, i)), random)
			}
		}
	}
	if *otlpMB > 0 {
		scaling(folder, random)
	}
}
