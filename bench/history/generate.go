//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/cacheusage/cacheusage/bench/internal/prose"
)

const days = 30

var (
	start  = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	models = []string{"claude-sonnet-4-6", "claude-opus-4-6", "claude-haiku-4-5-20251001"}
)

// shape is how a coding agent was used.
type shape struct {
	name           string
	turns          int // at most, in a session
	result, answer int // their median bytes
	// full is set if the lines have all that the agent writes, and not only what a report needs.
	full bool
}

var shapes = []shape{
	{name: "short turns", turns: 150, result: 700, answer: 300},
	{name: "long sessions", turns: 600, result: 1800, answer: 500, full: true},
}

// filler writes the nth file.
type filler func(n int, w *bufio.Writer, random *rand.Rand) error

// generate writes files, each by one call of fill, until they hold this many bytes.
func generate(folder string, size int, random *rand.Rand, fill filler) error {
	for n, written := 0, 0; written < size; n++ {
		path := filepath.Join(folder, fmt.Sprint("project-", n%20), fmt.Sprintf("%08d.jsonl", n))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		w := bufio.NewWriterSize(file, 64<<10)
		err = errors.Join(fill(n, w, random), w.Flush())
		info, statErr := file.Stat()
		if err := errors.Join(err, statErr, file.Close()); err != nil {
			return err
		}
		written += int(info.Size())
	}
	syscall.Sync() // or writing them back would slow what is measured
	return nil
}

func someTime(random *rand.Rand) time.Time {
	return start.Add(time.Duration(random.Int64N(int64(days * 24 * time.Hour))))
}

const maxTextBytes = 200_000

// allText is cut into prompts and answers, since making each anew would take most of the benchmark's time.
var allText = sync.OnceValue(func() string { return prose.JSON(10*maxTextBytes, rand.New(rand.NewPCG(*seed, 0))) })

// text returns whole words for a JSON string, of a size with a long tail.
func text(medianBytes int, random *rand.Rand) string {
	size := min(int(float64(medianBytes)*math.Exp(1.3*random.NormFloat64())), maxTextBytes)
	_, words, _ := strings.Cut(allText()[random.IntN(8*maxTextBytes):], " ")
	return words[:size+strings.IndexByte(words[size:], ' ')+1]
}
