// Command processor measures the processor and the connector beside their floors and peers, and prints
// each goal as met or missed.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime/pprof"
	"time"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
)

var (
	collector = flag.String("collector", "", "the built collector; without it, that group is left out")
	only      = flag.String("only", "", "a pattern for the groups to run")
	profile   = flag.String("cpuprofile", "", "a file for a CPU profile")
	roundTime = flag.Duration("round", 200*time.Millisecond, "the length of one round")
	seed      = flag.Uint64("seed", rand.Uint64N(1e6), "of the counts, models and ids")
)

var groups = []struct {
	name string
	run  func()
}{
	{"ottl", besideOTTL}, {"floor", besideFloor}, {"rules", withRules}, {"backends", withBackends}, {"counting", counting},
	{"unlisted", unlistedEmitter}, {"storage", withStorage}, {"other", otherSpans}, {"connector", besideConnector},
	{"content", overContent}, {"dialects", dialects}, {"goroutines", twoGoroutines}, {"collector", inCollector},
}

func main() {
	flag.Parse()
	if *profile != "" {
		outcome.Check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	fmt.Println("Seed", *seed)
	for _, group := range groups {
		if regexp.MustCompile(*only).MatchString(group.name) {
			group.run()
			stopAll()
		}
	}
}

// show prints a figure, and what is to be said of it.
func show(work string, figure, remark string) { fmt.Printf("%-66s %-18s %s\n", work, figure, remark) }

// slower prints how many times as long as another one side takes. A goal of 0 is none.
func slower(work string, ours, other, atMost float64) {
	show(work, fmt.Sprintf("%.2fx the time", ours/other), verdict(ours, other, "at most", atMost, ours/other <= atMost))
}

// faster prints how many times as fast as another one side is.
func faster(work string, ours, other, atLeast float64) {
	show(work, fmt.Sprintf("%.2fx the speed", other/ours), verdict(ours, other, "at least", atLeast, other/ours >= atLeast))
}

func verdict(ours, other float64, relation string, goal float64, met bool) string {
	times := fmt.Sprintf("%6.0f ns beside %6.0f", ours, other)
	if goal == 0 {
		return times
	}
	return fmt.Sprintf("%s  %s: %s %gx", times, outcome.Verdict(met), relation, goal)
}
