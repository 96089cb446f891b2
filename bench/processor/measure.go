package main

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
	"github.com/cacheusage/cacheusage/processor/cacheusageprocessor"
)

func must[T any](value T, err error) T {
	outcome.Check(err)
	return value
}

// settings is a component's section, as confmap takes it.
type settings = map[string]any

func configure(factory component.Factory, section settings) component.Config {
	config := factory.CreateDefaultConfig()
	outcome.Check(confmap.NewFromStringMap(section).Unmarshal(config))
	return config
}

// running holds the components of the group at hand.
var running []component.Component

func start(c component.Component) {
	outcome.Check(c.Start(context.Background(), componenttest.NewNopHost()))
	running = append(running, c)
}

// stopAll frees what a group's components remember, so that the next group starts with an empty heap.
func stopAll() {
	for _, c := range running {
		outcome.Check(c.Shutdown(context.Background()))
	}
	running = nil
	runtime.GC()
}

func consuming(next consumer.Traces) func(ptrace.Traces) {
	return func(traces ptrace.Traces) { outcome.Check(next.ConsumeTraces(context.Background(), traces)) }
}

func tracesProcessor(factory processor.Factory, section settings) func(ptrace.Traces) {
	p := must(factory.CreateTraces(context.Background(), processortest.NewNopSettings(factory.Type()), configure(factory, section), consumertest.NewNop()))
	start(p)
	return consuming(p)
}

// newProcessor returns ours, with the full catalog and an empty memory.
func newProcessor(section settings) func(ptrace.Traces) {
	return tracesProcessor(cacheusageprocessor.NewFactory(), section)
}

func newLogsProcessor() func(plog.Logs) {
	ctx, factory := context.Background(), cacheusageprocessor.NewFactory()
	p := must(factory.CreateLogs(ctx, processortest.NewNopSettings(factory.Type()), factory.CreateDefaultConfig(), consumertest.NewNop()))
	start(p)
	return func(logs plog.Logs) { outcome.Check(p.ConsumeLogs(ctx, logs)) }
}

// side is one contender. Prepare makes fresh input, untimed, and returns the work and its number of records.
type side func() (work func(), records int)

// decodeBatches returns fresh copies of a batch, with at least 512 spans in all unless those are large.
func decodeBatches(encoded []byte) []ptrace.Traces {
	batches := []ptrace.Traces{decodeTraces(encoded)}
	for len(batches) < min(512/batches[0].SpanCount(), (4<<20)/len(encoded)) {
		batches = append(batches, decodeTraces(encoded))
	}
	return batches
}

// onSpans returns the side that gives freshly decoded batches to process.
func onSpans(encoded []byte, process func(ptrace.Traces)) side {
	return func() (func(), int) {
		batches := decodeBatches(encoded)
		return func() {
			for _, traces := range batches {
				process(traces)
			}
		}, len(batches) * batches[0].SpanCount()
	}
}

// together returns a side that runs several of another at once.
func together(goroutines int, one side) side {
	const turns = 8 // enough work to outweigh starting a goroutine
	return func() (func(), int) {
		works, total := make([]func(), goroutines*turns), 0
		for i := range works {
			var records int
			works[i], records = one()
			total += records
		}
		return func() {
			var all sync.WaitGroup
			for own := range slices.Chunk(works, turns) {
				all.Go(func() {
					for _, work := range own {
						work()
					}
				})
			}
			all.Wait()
		}, total
	}
}

// race runs the sides in turn, and returns each one's nanoseconds a record: the median of 15 rounds,
// each long enough to hold its share of garbage collection.
func race(sides ...side) []float64 {
	const rounds = 15
	samples := make([][]float64, len(sides))
	for round := range rounds + 1 {
		spent, records := make([]time.Duration, len(sides)), make([]int, len(sides))
		for turn, begun := 0, time.Now(); time.Since(begun) < *roundTime || turn == 0; turn++ {
			for j := range sides {
				i := (j + turn + round) % len(sides)
				work, n := sides[i]()
				from := time.Now()
				work()
				spent[i], records[i] = spent[i]+time.Since(from), records[i]+n
			}
		}
		for i := 0; i < len(sides) && round > 0; i++ { // the first round warms up
			samples[i] = append(samples[i], float64(spent[i])/float64(records[i]))
		}
	}
	medians := make([]float64, len(sides))
	for i := range samples {
		medians[i] = median(samples[i])
	}
	return medians
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// allocated returns the fewest allocations and bytes a record that a side makes in a few tries.
func allocated(s side) (objects, bytes float64) {
	var before, after runtime.MemStats
	for try := range 10 {
		work, records := s()
		runtime.ReadMemStats(&before)
		work()
		runtime.ReadMemStats(&after)
		if b := float64(after.TotalAlloc-before.TotalAlloc) / float64(records); try == 0 || b < bytes {
			objects, bytes = float64(after.Mallocs-before.Mallocs)/float64(records), b
		}
	}
	return objects, bytes
}
