//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
)

// agent is a coding agent whose history ccusage reads too.
type agent struct {
	name     string // as ccusage has it
	variable string // names its home
	folder   string // of its history, in its home
	history  func(shape) filler
}

var agents = []agent{{"claude", "CLAUDE_CONFIG_DIR", "projects", transcripts}, {"codex", "CODEX_HOME", "sessions", rollouts}}

// besideCcusage compares the two programs' reports on one history. They take turns.
func besideCcusage(a agent, s shape, home string, random *rand.Rand) {
	folder := filepath.Join(home, a.folder)
	outcome.Check(generate(folder, *agentMB*1e6, random, a.history(s)))
	var ours, theirs runs
	for range 5 {
		ours.add(nil, *cacheusage, "report", folder, "--by", "day", "--format", "json")
		theirs.add([]string{a.variable + "=" + home, "HOME=" + home}, *ccusage, a.name, "daily", "--offline", "--json", "--timezone", "UTC")
	}
	calls, us, them := sameTotals(ours.out, theirs.out), ours.median(), theirs.median()
	fmt.Printf("report on %d MB of %s history, %s (%d calls): %v; ccusage: %v\n", *agentMB, a.name, s.name, calls, us, them)
	fmt.Printf("  %.2fx its speed (CPU %.2fx), goal >= 2 %s; %.2f of its memory, goal <= 0.5 %s\n",
		them.seconds/us.seconds, them.cpuSeconds/us.cpuSeconds, outcome.Verdict(them.seconds >= 2*us.seconds),
		us.peakMB/them.peakMB, outcome.Verdict(2*us.peakMB <= them.peakMB))
	if *keep == "" {
		outcome.Check(os.RemoveAll(home))
	}
}

// sameTotals ends the benchmark unless the two reports have the same token totals.
func sameTotals(ourReport, theirReport []byte) (calls int) {
	var ours struct {
		Calls  int
		Tokens map[string]int64
	}
	var theirs struct {
		Totals struct{ InputTokens, CacheReadTokens, CacheCreationTokens, OutputTokens int64 }
	}
	outcome.Check(errors.Join(json.Unmarshal(ourReport, &ours), json.Unmarshal(theirReport, &theirs)))
	tokens := [...]int64{ours.Tokens["uncached"], ours.Tokens["cache_read"], ours.Tokens["cache_write_5m"] + ours.Tokens["cache_write_1h"], ours.Tokens["output"]}
	if t := theirs.Totals; tokens != [...]int64{t.InputTokens, t.CacheReadTokens, t.CacheCreationTokens, t.OutputTokens} || ours.Calls == 0 {
		log.Fatalf("the token totals differ: %v beside %+v", tokens, t)
	}
	return ours.Calls
}
