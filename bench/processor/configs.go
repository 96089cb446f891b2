package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/extension/extensiontest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
	"github.com/cacheusage/cacheusage/processor/cacheusageprocessor"
)

// rules returns settings with rules on the resource and on the span. The last gives every call a discount.
func rules(n int) settings {
	var list []settings
	for i := range n - 1 {
		match := []settings{
			{"service.name": fmt.Sprintf("team-%d-*", i)},
			{"cloud.account.id": fmt.Sprint(123456789000 + i)},
			{"http.route": fmt.Sprintf("/v%d/chat", i), "service.name": "a*"},
		}[i%3]
		list = append(list, settings{"match": match, "ttl": "1h"})
	}
	return settings{"rules": append(list, settings{"match": settings{"service.name": "app"}, "multiplier": 0.85})}
}

func withRules() {
	calls := batch(512, callWithAttributes)
	ns := race(onSpans(calls, newProcessor(nil)), onSpans(calls, newProcessor(rules(50))), onSpans(calls, newProcessor(rules(1000))))
	slower("50 rules, beside none", ns[1], ns[0], 1.15)
	slower("  1,000 rules", ns[2], ns[0], 0)
}

func withBackends() {
	all := []string{"datadog", "langfuse", "logfire", "mlflow", "openinference", "opik", "phoenix", "sentry", "signoz"}
	calls, langfuse, every := batch(512, callWithAttributes), newProcessor(settings{"backends": []string{"langfuse"}}), newProcessor(settings{"backends": all})
	ns := race(onSpans(calls, langfuse), onSpans(calls, floor(calls, langfuse)), onSpans(calls, every), onSpans(calls, floor(calls, every)))
	slower("Langfuse, beside its own floor", ns[0], ns[1], 2)
	slower("All backends, beside their own floor", ns[2], ns[3], 2)
}

// host gives a processor its extensions.
type host map[component.ID]component.Component

func (h host) GetExtensions() map[component.ID]component.Component { return h }

// storing returns a processor that saves its memory in contrib's file_storage, and what saves the rest and stops it.
func storing() (process func(ptrace.Traces), stop func()) {
	ctx, files, pricing := context.Background(), filestorage.NewFactory(), cacheusageprocessor.NewFactory()
	folder := must(os.MkdirTemp("", "cacheusage-bench"))
	storage := must(files.Create(ctx, extensiontest.NewNopSettings(files.Type()), configure(files, settings{"directory": folder})))
	config := configure(pricing, settings{"storage": files.Type().String()})
	p := must(pricing.CreateTraces(ctx, processortest.NewNopSettings(pricing.Type()), config, consumertest.NewNop()))
	outcome.Check(storage.Start(ctx, host{}))
	outcome.Check(p.Start(ctx, host{component.NewID(files.Type()): storage}))
	return consuming(p), func() {
		outcome.Check(p.Shutdown(ctx))
		outcome.Check(storage.Shutdown(ctx))
		outcome.Check(os.RemoveAll(folder))
	}
}

// withStorage measures the time in the pipeline, and then the CPU time of all threads, since saving has its own.
func withStorage() {
	calls := batch(512, callWithAttributes)
	on, stop := storing()
	ns := race(onSpans(calls, on), onSpans(calls, newProcessor(nil)))
	stop()
	slower("storage: on, beside off", ns[0], ns[1], 1.1)

	var with, without []float64
	for range 5 {
		decoding := processCPU(calls, func(ptrace.Traces) {}, func() {})
		on, stop = storing()
		with, without = append(with, processCPU(calls, on, stop)-decoding), append(without, processCPU(calls, newProcessor(nil), func() {})-decoding)
	}
	slower("  in CPU time, with the saving and garbage collection", median(with), median(without), 0)
}

// processCPU returns the whole program's CPU nanoseconds for each of 200,000 calls, with their decoding.
func processCPU(calls []byte, process func(ptrace.Traces), stop func()) float64 {
	used := func() time.Duration {
		var usage syscall.Rusage
		outcome.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	// Garbage is collected about as often on every side, however much that side remembers.
	ballast := make([]byte, 400<<20)
	runtime.GC()
	before, spans := used(), 0
	for spans < 200_000 {
		traces := decodeTraces(calls)
		process(traces)
		spans += traces.SpanCount()
	}
	stop()
	runtime.KeepAlive(ballast)
	return float64(used()-before) / float64(spans)
}
