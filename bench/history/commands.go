//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
)

const dryRun, apply = "reprice", "reprice --apply"

// commands run in this order, so that each finds the history as it was generated.
var commands = []string{"report", "check", "reconcile", dryRun, apply, "restore"}

// timeCommands runs every command on a history of OTLP, and returns their runs and the number of calls.
func timeCommands(folder string, mb int, random *rand.Rand) (all map[string]*runs, calls int) {
	data, backup, billFile := filepath.Join(folder, "data"), filepath.Join(folder, "backup"), filepath.Join(folder, "bill.json")
	outcome.Check(generate(data, mb*1e6, random, archive))
	outcome.Check(os.WriteFile(billFile, bill(random), 0o600))
	args := map[string][]string{
		"report":    {"report", data},
		"check":     {"check", data},
		"reconcile": {"reconcile", "--bill", billFile, data},
		dryRun:      {"reprice", data},
		apply:       {"reprice", data, "--apply", "--backup", backup, "--format", "json"},
		"restore":   {"restore", backup},
	}
	all = map[string]*runs{}
	for _, name := range commands {
		all[name] = &runs{}
	}
	for range 3 {
		for _, name := range commands {
			all[name].add(nil, *cacheusage, args[name]...)
		}
		outcome.Check(os.RemoveAll(backup))
	}
	var repriced struct{ Calls, Changed int }
	if outcome.Check(json.Unmarshal(all[apply].out, &repriced)); repriced.Changed < repriced.Calls || repriced.Calls == 0 {
		log.Fatalf("every call must be rewritten, and %d of %d were", repriced.Changed, repriced.Calls)
	}
	return all, repriced.Calls
}

// scaling compares each command on a history with itself on a tenth of that, and applying a reprice with its dry run.
func scaling(folder string, random *rand.Rand) {
	small, _ := timeCommands(filepath.Join(folder, "small"), *otlpMB/10, random)
	large, calls := timeCommands(filepath.Join(folder, "large"), *otlpMB, random)
	fmt.Printf("OTLP JSON with no content, %d MB and %d MB (%d calls):\n", *otlpMB/10, *otlpMB, calls)
	for _, name := range commands {
		a, b := small[name].median(), large[name].median()
		fmt.Printf("  %-16s %v; %v; %.1fx the time (CPU %.1fx), goal <= 12 %s\n",
			name, a, b, b.seconds/a.seconds, b.cpuSeconds/a.cpuSeconds, outcome.Verdict(b.seconds <= 12*a.seconds))
	}
	dry, applied := large[dryRun].median(), large[apply].median()
	fmt.Printf("%s: %.2fx the time of the dry run (CPU %.2fx), goal <= 2 %s\n",
		apply, applied.seconds/dry.seconds, applied.cpuSeconds/dry.cpuSeconds, outcome.Verdict(applied.seconds <= 2*dry.seconds))
}
