package clickhouse

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
)

// traceMargin is how far outside a period the spans of its traces are looked for.
const traceMargin = 24 * time.Hour

// Reading says what to read.
type Reading struct {
	// Period picks the traces: those with a call that begins in it.
	Period Period
	// Margin, if it is not 0, adds that much time at each end, and all the time to the copies of the period's calls.
	Margin  time.Duration
	Options history.Options
	// Fingerprints has each row named, so that it can be changed.
	Fingerprints bool
}

// reader holds the queries of one reading.
type reader struct {
	Reading
	db      *Database
	sources []*source
	lateIDs map[once.ID]int64
	picked  Period // with any margin
}

// Read returns the history in the database's tables.
func (db *Database) Read(ctx context.Context, e *engine.Engine, reading Reading) (history.Parts, error) {
	tables, err := db.tables(ctx)
	if err != nil {
		return nil, err
	}
	r := &reader{Reading: reading, db: db, lateIDs: map[once.ID]int64{}, picked: reading.Period.widened(reading.Margin)}
	store := history.Store{Traces: r.traces(ctx), LateIDs: r.lateIDs}
	needOf := func(key string) dialect.Need { return reading.Options.NeedOf(e, key) }
	for _, t := range tables {
		s, err := db.findKeys(ctx, t, reading.Period.widened(traceMargin), needOf, e.NeedOfEvent)
		if err != nil {
			return nil, err
		}
		r.sources = append(r.sources, s)
		store.Keys = append(store.Keys, s.keys()...)
	}
	return history.Stream(e, store, reading.Options), nil
}

// union returns the rows that a query gives for each table, in and around the period.
func (r *reader) union(p *params, query func(index int, s *source) (columns, condition string)) string {
	selects := make([]string, len(r.sources))
	for i, s := range r.sources {
		columns, condition := query(i, s)
		selects[i] = fmt.Sprintf("SELECT %s FROM %s WHERE %s AND %s", columns, s.from, p.within(s.time, r.Period.widened(traceMargin)), condition)
	}
	return "(" + strings.Join(selects, "\nUNION ALL\n") + ")"
}

func (t *table) nanoseconds() string { return "toUnixTimestamp64Nano(toDateTime64(" + t.time + ", 9))" }

// traceKey is a hash of a row's trace. The rows that are in none are grouped by their time.
func (t *table) traceKey() string {
	return fmt.Sprintf("if(%[1]s = '', cityHash64(%[2]s), cityHash64(%[1]s))", t.trace, t.nanoseconds())
}

// findLateIDs finds the calls whose copies are too far apart in time to meet by themselves.
func (r *reader) findLateIDs(ctx context.Context) error {
	var p params
	ids := r.union(&p, func(_ int, s *source) (string, string) {
		keys, values := s.own.with(dialect.NamesCall, 0), []string{"''"}
		for _, key := range keys {
			values = append(values, s.attributes.textOf(s.attributes.valueOf(p.text(key))))
		}
		return fmt.Sprintf("[%s] AS call_ids, %s AS row_start", strings.Join(values, ", "), s.nanoseconds()), hasAny(&p, s.attributes.keys, keys)
	})
	query := fmt.Sprintf(`SELECT call_id, min(row_start), max(row_start) FROM %s ARRAY JOIN call_ids AS call_id WHERE length(call_id) >= %d
		GROUP BY call_id HAVING max(row_start) - min(row_start) > %d AND count() <= %d`, ids, once.MinIDLength, history.Reach, history.MaxRecordsOfID)
	type lateID struct {
		id          string
		first, last int64
	}
	for late, err := range each(ctx, r.db, query, p, func(l *lateID) []any { return []any{&l.id, &l.first, &l.last} }) {
		if err != nil {
			return err
		}
		r.lateIDs[once.NewID(late.id)] = late.last
		if copies := (Period{time.Unix(0, late.first), time.Unix(0, late.last+1)}); r.Margin > 0 && r.Period.overlaps(copies) {
			r.picked = r.picked.around(copies)
		}
	}
	return nil
}

// query returns the rows of the traces with calls, a trace at a time and in the order in which their calls begin.
// It leaves out the spans that have no usage and nothing below them, which is most.
func (r *reader) query(p *params) string {
	calls := r.union(p, func(_ int, s *source) (string, string) {
		return fmt.Sprintf("%s AS trace_key, %s AS row_start, %s AS in_period", s.traceKey(), s.nanoseconds(), p.within(s.time, r.picked)), s.mayBeCall(p)
	})
	parents := r.union(p, func(_ int, s *source) (string, string) {
		if s.isLogs {
			return "cityHash64(" + s.span + ")", s.mayBeCall(p)
		}
		return "cityHash64(" + s.parent + ")", "1"
	})
	rows := r.union(p, func(index int, s *source) (string, string) {
		if s.isLogs {
			return r.columns(p, index), s.mayBeCall(p)
		}
		return r.columns(p, index), fmt.Sprintf("(cityHash64(%s) GLOBAL IN %s OR %s OR %s)", s.span, parents, s.mayBeCall(p), r.isTotaled(p, s))
	})
	return fmt.Sprintf(`SELECT %s FROM %s AS stored
		INNER JOIN (SELECT trace_key, min(row_start) AS begins FROM %s GROUP BY trace_key HAVING max(in_period)) AS traces USING trace_key
		ORDER BY begins, trace_key`, rowColumns, rows, calls)
}

// isTotaled returns the condition that a span has the totals of a subtree, which a reprice may have to take off.
func (r *reader) isTotaled(p *params, s *source) string {
	keys := slices.DeleteFunc(s.own.with(dialect.Wanted, 0), func(key string) bool { return r.Options.Report || !attrs.IsOfSubtree(key) })
	return hasAny(p, s.attributes.keys, keys)
}

// columns returns the columns of a row, for one of the tables.
func (r *reader) columns(p *params, index int) string {
	s := r.sources[index]
	// A priced row has all that pricing needs in its own attributes.
	needsEvidence := fmt.Sprintf("(%s AND %s != 'priced')", s.shows(p, dialect.ShowsUsage), s.attributes.textOf(s.attributes.valueOf(p.text(attrs.StatusKey))))
	evidence, events := "''", "''"
	if keys := s.own.with(dialect.InContent, 0); len(keys) > 0 {
		evidence = fmt.Sprintf("if(%s, %s, '')", needsEvidence, pack(p, &s.attributes, keys, keys))
	}
	if keys := s.ofEvents.with(dialect.Wanted, 0); len(s.ofEvents.with(dialect.ShowsUsage, 0)) > 0 {
		ofEvent, frames := s.eventAttributes, s.ofEvents.with(dialect.InContent, 0)
		if ofEvent.keepingWhole != nil && len(frames) > 0 {
			ofEvent.entries = ofEvent.keepingWhole(p.list(frames))
		}
		packed := pack(p, &ofEvent, keys, frames)
		// An event's name can be a log message, so only those of a stream's frames are sent.
		events = fmt.Sprintf(`if(%s, arrayStringConcat(arrayMap((event, event_name) -> concat(if(startsWith(event_name, 'message_'), toValidUTF8(event_name), ''), %s, %s), %s, %s), %s), '')`,
			needsEvidence, fieldEndSQL, packed, s.events, s.eventNames, eventEndSQL)
	}
	if s.events != "" {
		events = fmt.Sprintf("concat(%s, if(has(%s, %s), concat(%s, %[3]s), ''))", events, s.eventNames, p.text(dialect.FailureEvent), eventEndSQL)
	}
	if s.isLogs {
		events = fmt.Sprintf("if(%s AND %s, %s, '')", needsEvidence, s.bodyMayMatter(), outline(p, s.body))
	}
	fingerprint, partition := "toUInt64(0)", "''"
	if r.Fingerprints {
		fingerprint, partition = s.fingerprint(s.attributes.entries), "_partition_id"
	}
	return fmt.Sprintf(`%s AS trace_key, toUInt8(%d) AS row_table, %s AS row_start, toUInt64(%s) AS row_duration, %s AS row_fingerprint,
		arrayStringConcat([%s, %s, %s, toValidUTF8(%s), toValidUTF8(%s), %s], %s) AS row_names,
		%s AS row_resource, %s AS row_attributes, %s AS row_evidence, %s AS row_events`,
		s.traceKey(), index, s.nanoseconds(), s.duration, fingerprint,
		s.trace, s.span, s.parent, s.title, s.scope, partition, fieldEndSQL,
		pack(p, &s.resource, s.ofResource.with(dialect.Wanted, dialect.InContent), nil),
		pack(p, &s.attributes, s.own.with(dialect.Wanted, dialect.InContent), nil), evidence, events)
}

// pack returns some attributes as one text, with all their keys and then all their values.
// Those among them that are content are cut down to their outline.
func pack(p *params, a *attributes, keys, content []string) string {
	if len(keys) == 0 {
		return "''"
	}
	picked, value := fmt.Sprintf("mapFilter((key, value) -> key IN %s, %s)", p.list(keys), a.entries), "value"
	if len(content) > 0 {
		outlined := outline(p, a.textOf("value"))
		if a.typed {
			outlined = "toJSONString(" + outlined + ")"
		}
		value = fmt.Sprintf("if(key IN %s, %s, value)", p.list(content), outlined)
	}
	return fmt.Sprintf("concat(arrayStringConcat(mapKeys(%[1]s), %[2]s), %[2]s, arrayStringConcat(arrayMap((key, value) -> toValidUTF8(%[3]s), mapKeys(%[1]s), mapValues(%[1]s)), %[2]s))",
		picked, fieldEndSQL, value)
}

// traces yields the rows, a trace at a time.
func (r *reader) traces(ctx context.Context) iter.Seq2[history.Trace, error] {
	return func(yield func(history.Trace, error) bool) {
		if err := r.findLateIDs(ctx); err != nil {
			yield(nil, err)
			return
		}
		var (
			p       params
			current *trace
		)
		query := r.query(&p)
		for row, err := range each(r.db.inSmallBlocks(ctx), r.db, query, p, (*row).fields) {
			if err != nil {
				yield(nil, err)
				return
			}
			if current == nil || row.traceKey != current.rows[0].traceKey {
				if current != nil && !yield(current, nil) {
					return
				}
				current = &trace{sources: r.sources}
			}
			current.rows = append(current.rows, row)
			r.Options.Progress(row.size())
		}
		if current != nil {
			yield(current, nil)
		}
	}
}
