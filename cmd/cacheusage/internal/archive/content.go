package archive

import (
	"iter"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Signal is what a message holds.
type Signal uint8

// The signals.
const (
	Other Signal = iota // nothing, or metrics
	Traces
	Logs
	Transcript // JSON that is not telemetry, and so may be from a coding agent's history
)

// Content is a decoded message.
type Content struct {
	Signal Signal
	Traces ptrace.Traces
	Logs   plog.Logs
	Raw    []byte // as it stands in the file
	Text   []byte // the same without its framing
	// Exported is set if it is in a trace store's own format, which AppendTo cannot write.
	Exported bool

	framing           Framing
	proto, compressed bool
}

// TraceIDs yields the trace id of each span or log record that has one.
func (c *Content) TraceIDs() iter.Seq[pcommon.TraceID] {
	return func(yield func(pcommon.TraceID) bool) {
		if c.Signal == Logs {
			for _, resource := range c.Logs.ResourceLogs().All() {
				for _, scope := range resource.ScopeLogs().All() {
					for _, record := range scope.LogRecords().All() {
						if id := record.TraceID(); !id.IsEmpty() && !yield(id) {
							return
						}
					}
				}
			}
			return
		}
		for _, resource := range c.Traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					if id := span.TraceID(); !id.IsEmpty() && !yield(id) {
						return
					}
				}
			}
		}
	}
}
