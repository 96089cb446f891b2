package cacheusageprocessor

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pipeline"
	"go.opentelemetry.io/collector/processor"

	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/memory"
)

// costProcessor serves one pipeline. Each has a memory of its own, so each is whole in its own backend.
type costProcessor struct {
	engine    *engine.Engine
	memory    *memory.Memory
	saver     *saver
	watcher   *priceWatcher
	telemetry *telemetry

	unknownModels      *unknownModels
	unknownKeys        *unknownKeys
	scopesWithoutUsage *scopesWithoutUsage
}

func newProcessor(set processor.Settings, config component.Config, signal pipeline.Signal) (*costProcessor, error) {
	own, ok := config.(*Config)
	if !ok {
		return nil, fmt.Errorf("the configuration is a %T", config)
	}
	e, err := own.engine()
	if err != nil {
		return nil, err
	}
	p := &costProcessor{
		engine:             e,
		memory:             memory.New(own.MemoryMiB << 20),
		watcher:            newPriceWatcher(e, set.Logger),
		unknownModels:      newUnknownModels(set.Logger),
		unknownKeys:        newUnknownKeys(set.Logger),
		scopesWithoutUsage: newScopesWithoutUsage(set.Logger),
	}
	p.saver = &saver{memory: p.memory, extension: own.Storage, processor: set.ID, signal: signal, logger: set.Logger}
	p.telemetry, err = newTelemetry(set, signal, p)
	return p, err
}

func (p *costProcessor) start(ctx context.Context, host component.Host) error {
	if err := p.saver.start(ctx, host); err != nil {
		return err
	}
	return p.watcher.start(ctx, p.saver.client)
}

func (p *costProcessor) shutdown(ctx context.Context) error {
	p.watcher.stop()
	p.saver.stop(ctx)
	p.telemetry.Shutdown()
	return nil
}

func (p *costProcessor) processTraces(ctx context.Context, traces ptrace.Traces) (ptrace.Traces, error) {
	batch := p.engine.NewBatch()
	batch.ReadTraces(traces)
	p.finish(ctx, batch)
	return traces, nil
}

func (p *costProcessor) processLogs(ctx context.Context, logs plog.Logs) (plog.Logs, error) {
	batch := p.engine.NewBatch()
	batch.ReadLogs(logs)
	p.finish(ctx, batch)
	return logs, nil
}

func (p *costProcessor) finish(ctx context.Context, batch *engine.Batch) {
	batch.Finish(p.memory)
	p.telemetry.record(ctx, batch)
	p.unknownModels.log(batch.Items)
	p.unknownKeys.log(batch.UnknownKeys)
	p.scopesWithoutUsage.log(batch.ScopesWithoutUsage())
	batch.Release()
}
