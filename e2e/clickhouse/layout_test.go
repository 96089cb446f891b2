package clickhouse

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

const halfPrice = "processors: {cache_usage: {rules: [{multiplier: 0.5}]}}"

// remake puts the spans in a table with some columns changed and another engine, as with create_schema: false.
func (s *store) remake(changes, engine string) {
	s.sql("CREATE TABLE draft ENGINE = MergeTree ORDER BY () AS SELECT * FROM otel_traces LIMIT 0")
	s.sql("ALTER TABLE draft " + changes)
	s.sql("CREATE TABLE own AS draft ENGINE = " + engine)
	columns := s.sql("SELECT arrayStringConcat(groupArray(concat('`', name, '`')), ',') FROM system.columns WHERE database = currentDatabase() AND table = 'own' AND default_kind = ''")
	s.sql(fmt.Sprintf("INSERT INTO own (%s) SELECT %[1]s FROM otel_traces", columns))
	s.sql("EXCHANGE TABLES own AND otel_traces")
}

// comesBack reprices, and checks that a restore gives back each row, and each value's type.
func (s *store) comesBack() {
	s.Helper()
	types := func() string {
		if !strings.HasPrefix(s.sql("SELECT any(toTypeName(SpanAttributes)) FROM otel_traces"), "JSON") {
			return ""
		}
		return s.sql("SELECT DISTINCT arrayJoin(JSONAllPathsWithTypes(SpanAttributes)) AS path FROM otel_traces ORDER BY path")
	}
	rows, before := s.rows("1"), types()
	reprice := []string{"reprice", s.address(), "--config", s.write("new.yaml", halfPrice)}
	applied := decode[diff](s, append(reprice, "--apply")...)
	require.NotZero(s, applied.Changed)
	assert.Zero(s, decode[diff](s, reprice...).Changed)
	s.run("restore", applied.Backup)
	assert.Equal(s, rows, s.rows("1"))
	assert.Equal(s, before, types())
}

func TestTablesOfOnesOwnAreReadAndRepriced(t *testing.T) {
	t.Parallel()
	for name, layout := range map[string]struct {
		json            bool
		changes, engine string
	}{
		"fixed ids and a zone": {
			changes: "MODIFY COLUMN TraceId FixedString(32), MODIFY COLUMN SpanId FixedString(16), MODIFY COLUMN ParentSpanId FixedString(16), " +
				"MODIFY COLUMN Timestamp DateTime64(3, 'Pacific/Auckland'), MODIFY COLUMN Duration Int64, MODIFY COLUMN SpanAttributes Map(String, String)",
			engine: "ReplacingMergeTree PARTITION BY (ServiceName, toYYYYMM(Timestamp)) ORDER BY (TraceId, SpanId)",
		},
		"nullable": {
			changes: "MODIFY COLUMN ParentSpanId Nullable(String), MODIFY COLUMN ScopeName LowCardinality(Nullable(String)), MODIFY COLUMN Timestamp DateTime, " +
				"ADD COLUMN key String DEFAULT 'k', ADD COLUMN value String DEFAULT 'v', ADD COLUMN source String DEFAULT 's'",
			engine: "MergeTree ORDER BY Timestamp",
		},
		"computed keys": {
			json: true, changes: "MODIFY COLUMN SpanAttributesKeys Array(String) MATERIALIZED JSONAllPaths(SpanAttributes)", engine: "MergeTree ORDER BY Timestamp",
		},
		"few paths": {json: true, changes: "MODIFY COLUMN SpanAttributes JSON(max_dynamic_paths = 2)", engine: "MergeTree ORDER BY Timestamp"},
		"typed paths": {
			json: true, engine: "MergeTree ORDER BY Timestamp",
			changes: "MODIFY COLUMN SpanAttributes JSON(`cache_usage.cost.total` Float64, `gen_ai.request.model` String, `cache_usage.status` String, `gen_ai.usage.input_tokens` UInt64)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			s.collect(setup{json: layout.json}, s.sending(append(plainCalls(2), record{service: "app", trace: 9, id: 9, start: firstDay, attributes: call(5, 0, 0, 5)})))
			s.remake(layout.changes, layout.engine)
			if name == "nullable" {
				s.sql("ALTER TABLE otel_traces UPDATE ParentSpanId = nullIf(ParentSpanId, ''), ScopeName = nullIf(ScopeName, '') WHERE 1 SETTINGS mutations_sync = 1")
			}
			want := s.sameAsFiles("report", "--by", "day,customer.id", "--from", "2026-12-10", "--to", "2026-12-11")
			s.same(want["total"], decode[object](s, "report", "--stored", s.address())["total"], "stored")
			s.comesBack()
		})
	}
}

func TestAKeyThatIsMadeFromTheAttributesIsNamedFirst(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(plainCalls(1)))
	s.remake("ADD COLUMN Customer String MATERIALIZED SpanAttributes['customer.id']", "MergeTree ORDER BY (Customer, Timestamp)")
	s.refuses("is sorted or partitioned by its attributes", "reprice", "--apply", s.address(), "--config", s.write("new.yaml", halfPrice))
	assert.NotContains(t, s.sql("SHOW TABLES"), "cacheusage")
}

func TestOddAttributesComeBack(t *testing.T) {
	t.Parallel()
	for name, odd := range map[string]values{
		"texts":   {"": "no key", "a\"b\\c'\x00\n": "\x00\x01\"\\u0000\\/\u2028😀", "huge": strings.Repeat("x\"", 1<<20), "a": "1", "a.b": 2, "a..c.": true, "object": `{"a": 1}`},
		"bytes":   {"bad\xff": "\xfe\xff\xc3", "gen_ai.conversation.id": "c\xff", "raw": []byte{0, 255}},
		"numbers": {"whole": 1.0, "large": 1e19, "larger": 1e300, "most": int64(1<<63 - 1), "tiny": 5e-324, "sum": 0.30000000000000004, "mixed": []any{1, 2.5}, "digits": "007"},
		"times":   {"day": "2026-12-10", "instant": "2026-12-10T01:02:03.456+02:00", "second": "2026-12-10 01:02:03"},
		"nested": {
			"list": []any{values{"a": 1, "b.c": "x"}, values{}}, "none": nil, "empty": []any{}, "map": values{}, "any": []any{1, "a", nil},
			"a.b.c.d.e.f.g.h.i.j.k": 1, "deep": values{"x.y": values{"z": 1}},
		},
	} {
		for _, json := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " json ", json), func(t *testing.T) {
				s, records := newStore(t), plainCalls(1)
				records[0].attributes = with(records[0].attributes, odd)
				s.collect(setup{json: json}, s.sending(records))
				s.comesBack()
			})
		}
	}
}

// A JSON column stores a time as a string if its key had other text in an earlier row of the block.
func TestATimeStoredAsAStringIsNeverRespelled(t *testing.T) {
	t.Parallel()
	const instant = "2027-01-04T18:20:56.413Z"
	for name, seen := range map[string]struct{ earlier, later any }{
		"time":    {"never", instant},
		"date":    {"never", "2027-01-04"},
		"list":    {[]any{"never"}, []any{instant}},
		"objects": {[]any{values{"at": "never"}}, []any{values{"at": instant}}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			// The row with other text comes first in the insert, and last in the table.
			s.collect(setup{json: true}, s.sending(append(plainCalls(1),
				record{service: "z", trace: 98, id: 1, start: firstDay, attributes: with(call(5, 0, 0, 5), values{"seen": seen.earlier})},
				record{service: "b", trace: 99, id: 1, start: firstDay, attributes: with(call(5, 0, 0, 5), values{"seen": seen.later})})))
			original := s.rows("1")
			apply := []string{"reprice", "--apply", s.address(), "--config"}
			s.refuses(`a date or time is stored as a string under ["seen"]`, append(apply, s.write("new.yaml", halfPrice))...)
			assert.Equal(t, original, s.rows("1"))
			assert.NotContains(t, s.sql("SHOW TABLES"), "cacheusage")

			// Such a string is no obstacle in a row that does not change.
			applied := decode[diff](s, append(apply, s.write("app.yaml",
				"processors: {cache_usage: {rules: [{match: {service.name: app-1}, multiplier: 0.5}]}}"))...)
			require.NotZero(t, applied.Changed)
			s.run("restore", applied.Backup)
			assert.Equal(t, original, s.rows("1"))
		})
	}
}

func TestATimeUnderAPathDeclaredAsAStringComesBack(t *testing.T) {
	s, records := newStore(t), plainCalls(1)
	records[0].attributes["seen"] = "2026-12-10"
	s.collect(setup{json: true}, s.sending(records))
	s.remake("MODIFY COLUMN SpanAttributes JSON(seen String)", "MergeTree ORDER BY Timestamp")
	s.comesBack()
}

func TestLogRecordsOfOneInstantAreToldApartByTheirResources(t *testing.T) {
	s, records := newStore(t), plainCalls(1)
	for _, service := range []string{"a", "b"} {
		records = append(records, record{service: service, scope: "events", start: firstDay, isLog: true, attributes: call(1000, 0, 0, 100)})
	}
	s.collect(setup{}, s.sending(records))
	logs := s.address("otel_logs")
	assert.InDelta(t, 0.006, decode[spend](s, "report", files+"/logs.jsonl").Total, 1e-12)
	assert.InDelta(t, 0.006, decode[spend](s, "report", "--stored", logs).Total, 1e-12)
	s.run("reprice", "--apply", logs, "--config", s.write("new.yaml", "processors: {cache_usage: {rules: [{match: {service.name: a}, multiplier: 0.5}]}}"))
	assert.Equal(t, "a\t0.0015\nb\t0.003", s.sql("SELECT ServiceName, LogAttributes['cache_usage.cost.total'] FROM otel_logs ORDER BY 1"))
}

func TestReleasedSpansAreReadAndRepriced(t *testing.T) {
	t.Parallel()
	for _, json := range []bool{false, true} {
		t.Run(fmt.Sprint("json ", json), func(t *testing.T) {
			s := newStore(t)
			spans, err := os.ReadFile(s.Path("testdata/released/spans.jsonl"))
			require.NoError(t, err)
			s.collect(setup{json: json, uncosted: true}, func(url string) {
				for line := range strings.Lines(string(spans)) {
					require.NoError(t, harness.Post(url+"/v1/traces", "application/json", []byte(line)))
				}
			})
			want, stored := s.sameAsFiles("report"), decode[object](s, "report", "--stored", s.address())
			for _, part := range []string{"calls", "total", "tokens", "cost", "max_total"} {
				s.same(want[part], stored[part], part)
			}
			s.sameAsFiles("reprice")
			s.comesBack()
		})
	}
}

// A user's profile sets these as an address does.
func TestAUsersSettingsGiveNoWrongResult(t *testing.T) {
	s, records := newStore(t), plainCalls(1)
	records[0].attributes["seen"] = "2026-12-10 01:02:03"
	s.collect(setup{json: true}, s.sending(records))
	s.settings = "&join_use_nulls=1&async_insert=1&wait_for_async_insert=0&prefer_column_name_to_alias=1"
	s.comesBack()

	apply := []string{"reprice", "--apply", "--config", s.write("new.yaml", halfPrice)}
	// The first is the default of ClickHouse before 25.8.
	for _, setting := range []string{
		"output_format_json_quote_64bit_integers=1", "output_format_json_quote_64bit_floats=1", "session_timezone=Asia/Tokyo", "date_time_output_format=iso",
	} {
		s.settings = "&" + setting
		s.sameAsFiles("report")
		assert.Zero(t, decode[diff](s, "reprice", s.address()).Changed, setting)
		name, _, _ := strings.Cut(setting, "=")
		s.refuses("can only be changed with "+name, append(apply, s.address())...)
	}
	s.settings = "&input_format_try_infer_datetimes=0"
	s.refuses("a row would not be the same after a restore", append(apply, s.address())...)

	for _, setting := range []string{"max_rows_to_group_by=1&group_by_overflow_mode=any", "max_result_rows=1000&result_overflow_mode=break"} {
		s.settings = "&" + setting
		s.refuses("may leave rows out", "report", s.address())
	}
}
