package main

import (
	"context"

	"go.opentelemetry.io/collector/connector/connectortest"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
	"github.com/cacheusage/cacheusage/connector/spendconnector"
)

// besideConnector gives the connector each batch straight from the processor, as a pipeline does.
func besideConnector() {
	ctx, spend := context.Background(), spendconnector.NewFactory()
	for _, c := range []struct {
		name     string
		size     int
		withLogs bool
		goal     float64
	}{
		{"The connector, beside the processor", 512, false, 1},
		{"  in batches of 8", 8, false, 0},
		{"  with each call as a log record too", 512, true, 0},
	} {
		calls, config, set := batch(c.size, callWithAttributes), spend.CreateDefaultConfig(), connectortest.NewNopSettings(spend.Type())
		priceSpans, priceLogs := newProcessor(nil), newLogsProcessor()
		countSpans := consuming(must(spend.CreateTracesToMetrics(ctx, set, config, consumertest.NewNop())))
		countLogs := must(spend.CreateLogsToMetrics(ctx, set, config, consumertest.NewNop()))
		counting := func() (func(), int) {
			batches, logs, records := decodeBatches(calls), []plog.Logs(nil), 0
			for _, traces := range batches {
				if c.withLogs {
					logs, records = append(logs, logsOf(traces)), records+c.size
					priceLogs(logs[len(logs)-1])
				}
				priceSpans(traces)
			}
			return func() {
				for _, batch := range logs {
					outcome.Check(countLogs.ConsumeLogs(ctx, batch))
				}
				for _, traces := range batches {
					countSpans(traces)
				}
			}, records + len(batches)*c.size
		}
		ns := race(counting, onSpans(calls, newProcessor(nil)))
		slower(c.name, ns[0], ns[1], c.goal)
	}
}

// logsOf returns a log record for each call, written in its span.
func logsOf(traces ptrace.Traces) plog.Logs {
	logs, from := plog.NewLogs(), traces.ResourceSpans().At(0)
	resource := logs.ResourceLogs().AppendEmpty()
	from.Resource().CopyTo(resource.Resource())
	records := resource.ScopeLogs().AppendEmpty().LogRecords()
	for _, span := range from.ScopeSpans().At(0).Spans().All() {
		record := records.AppendEmpty()
		record.SetTimestamp(span.EndTimestamp())
		record.SetTraceID(span.TraceID())
		record.SetSpanID(span.SpanID())
		span.Attributes().CopyTo(record.Attributes())
	}
	return logs
}
