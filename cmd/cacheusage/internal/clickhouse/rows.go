package clickhouse

import (
	"encoding/hex"
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/dialect"
)

// Lists come as one text, since the client takes several times as long for an array or a map.
// Their separators are bytes that UTF-8 never has.
const (
	fieldEnd, fieldEndSQL = "\xFF", `'\xFF'`
	eventEnd, eventEndSQL = "\xFE", `'\xFE'`
)

// row is a span or a log record, as the server sends it.
type row struct {
	traceKey      uint64
	begins        int64 // of its trace
	isContext     bool  // likewise
	table         uint8 // its index among the sources
	start         int64
	duration      uint64
	fingerprint   uint64
	names         string
	resource, own string // packed attributes
	evidence      string // likewise, the outlines of its content
	events        string // or the outline of a log record's body
}

const rowColumns = "trace_key, begins, is_context, row_table, row_start, row_duration, row_fingerprint, row_names, row_resource, row_attributes, row_evidence, row_events"

func (r *row) fields() []any {
	return []any{&r.traceKey, &r.begins, &r.isContext, &r.table, &r.start, &r.duration, &r.fingerprint, &r.names, &r.resource, &r.own, &r.evidence, &r.events}
}

func (r *row) size() int {
	return len(r.names) + len(r.resource) + len(r.own) + len(r.evidence) + len(r.events)
}

// rowNames are the texts that every row has.
type rowNames struct{ trace, span, parent, title, scope, partition string }

func (r *row) splitNames() (n rowNames) {
	rest := r.names
	for _, name := range [...]*string{&n.trace, &n.span, &n.parent, &n.title, &n.scope, &n.partition} {
		*name, rest, _ = strings.Cut(rest, fieldEnd)
	}
	return n
}

// trace is the rows of one trace.
type trace struct {
	sources []*source
	rows    []row
}

func (t *trace) Begins() int64 { return t.rows[0].begins }

func (t *trace) IsContext() bool { return t.rows[0].isContext }

// spansPerMessage bounds what is decoded at one time of a very large trace.
const spansPerMessage = 256

// Decode yields the rows in their order: the spans some at a time, and each log record alone.
func (t *trace) Decode() iter.Seq[archive.Content] {
	return func(yield func(archive.Content) bool) {
		for rows := t.rows; len(rows) > 0; {
			var content archive.Content
			n := 1
			if s := t.sources[rows[0].table]; s.isLogs {
				content = archive.Content{Signal: archive.Logs, Logs: s.decodeLog(&rows[0])}
			} else {
				for n < min(len(rows), spansPerMessage) && rows[n].table == rows[0].table {
					n++
				}
				content = archive.Content{Signal: archive.Traces, Traces: s.decodeSpans(rows[:n])}
			}
			if rows = rows[n:]; !yield(content) {
				return
			}
		}
	}
}

// attributesIn returns those of each row, from the messages that Decode gave.
func attributesIn(contents []archive.Content) (all []pcommon.Map) {
	for _, content := range contents {
		if content.Signal == archive.Logs {
			all = append(all, content.Logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0).Attributes())
			continue
		}
		for _, rs := range content.Traces.ResourceSpans().All() {
			for _, span := range rs.ScopeSpans().At(0).Spans().All() {
				all = append(all, span.Attributes())
			}
		}
	}
	return all
}

func (s *source) decodeSpans(rows []row) ptrace.Traces {
	var (
		traces          = ptrace.NewTraces()
		spans           ptrace.SpanSlice
		resource, scope string // of those spans
	)
	for i := range rows {
		r, names := &rows[i], rows[i].splitNames()
		if i == 0 || r.resource != resource || names.scope != scope {
			rs := traces.ResourceSpans().AppendEmpty()
			unpack(r.resource, s.resource.typed, s.ofResource, rs.Resource().Attributes())
			ss := rs.ScopeSpans().AppendEmpty()
			ss.Scope().SetName(names.scope)
			spans, resource, scope = ss.Spans(), r.resource, names.scope
		}
		s.decodeSpan(r, &names, spans.AppendEmpty())
	}
	return traces
}

func (s *source) decodeSpan(r *row, names *rowNames, span ptrace.Span) {
	span.SetTraceID(traceID(names.trace))
	span.SetSpanID(spanID(names.span))
	span.SetParentSpanID(spanID(names.parent))
	span.SetName(names.title)
	span.SetStartTimestamp(pcommon.Timestamp(r.start))
	span.SetEndTimestamp(pcommon.Timestamp(uint64(r.start) + r.duration))
	s.decodeAttributes(r, span.Attributes())
	if r.events == "" {
		return
	}
	for text := range strings.SplitSeq(r.events, eventEnd) {
		name, packed, _ := strings.Cut(text, fieldEnd)
		event := span.Events().AppendEmpty()
		event.SetName(name)
		unpack(packed, s.eventAttributes.typed, s.ofEvents, event.Attributes())
	}
}

func (s *source) decodeLog(r *row) plog.Logs {
	logs, names := plog.NewLogs(), r.splitNames()
	rl := logs.ResourceLogs().AppendEmpty()
	unpack(r.resource, s.resource.typed, s.ofResource, rl.Resource().Attributes())
	sl := rl.ScopeLogs().AppendEmpty()
	sl.Scope().SetName(names.scope)
	record := sl.LogRecords().AppendEmpty()
	record.SetTraceID(traceID(names.trace))
	record.SetSpanID(spanID(names.span))
	record.SetEventName(names.title)
	record.SetTimestamp(pcommon.Timestamp(r.start))
	record.Body().SetStr(r.events)
	s.decodeAttributes(r, record.Attributes())
	return logs
}

func (s *source) decodeAttributes(r *row, into pcommon.Map) {
	unpack(r.own, s.attributes.typed, s.own, into)
	unpack(r.evidence, s.attributes.typed, s.own, into)
}

// An id that is not one is as good as none.
func traceID(text string) (id pcommon.TraceID) {
	if decoded, err := hex.AppendDecode(make([]byte, 0, len(id)), []byte(text)); err == nil && len(decoded) == len(id) {
		copy(id[:], decoded)
	}
	return id
}

func spanID(text string) (id pcommon.SpanID) {
	if decoded, err := hex.AppendDecode(make([]byte, 0, len(id)), []byte(text)); err == nil && len(decoded) == len(id) {
		copy(id[:], decoded)
	}
	return id
}

// unpack adds packed attributes to a map.
func unpack(packed string, typed bool, needs needs, into pcommon.Map) {
	if len(packed) <= len(fieldEnd) {
		return
	}
	fields := strings.Split(packed, fieldEnd)
	keys, values := fields[:len(fields)/2], fields[len(fields)/2:]
	into.EnsureCapacity(into.Len() + len(keys))
	for i, key := range keys {
		// The exporter does not keep the order of a key that is there twice. Codex has one as a number and then as a text.
		if value, repeated := into.GetOrPutEmpty(key); !repeated || strings.Trim(values[i], "0123456789") != "" {
			decodeValue(values[i], typed, needs[key], value)
		}
	}
}

// decodeValue gives a value its type: the one that its JSON has, or else the one that its key needs.
// A list stays JSON text, which is read as well.
func decodeValue(text string, typed bool, need dialect.Need, into pcommon.Value) {
	switch {
	case typed && strings.HasPrefix(text, `"`):
		into.SetStr(gjson.Parse(text).Str)
	case typed && (text == "true" || text == "false"):
		into.SetBool(text == "true")
	case (typed || need.Has(dialect.Numeric)) && decodeNumber(text, need.Has(dialect.Numeric) && !need.Has(dialect.ShowsUsage), into):
	default:
		into.SetStr(text)
	}
}

// decodeNumber reports whether a text is a number. An amount is a double even if it is whole.
func decodeNumber(text string, isAmount bool, into pcommon.Value) bool {
	if !isAmount {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			into.SetInt(n)
			return true
		}
	}
	amount, err := strconv.ParseFloat(text, 64)
	if err == nil {
		into.SetDouble(amount)
	}
	return err == nil
}
