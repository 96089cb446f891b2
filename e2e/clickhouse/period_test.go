package clickhouse

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// longRun is an agent's, with a call on each of its days. Its root has their sums.
func longRun(days int) []record {
	root := record{service: "app", scope: "agents", trace: 1, id: 1, start: firstDay, length: time.Duration(days) * 24 * time.Hour}
	var records []record
	var output int
	for day := range days {
		records = append(records, record{
			service: "app", scope: "sdk", trace: 1, id: uint64(2 + day), parent: 1,
			start: firstDay.AddDate(0, 0, day).Add(time.Hour), length: time.Second, attributes: call(1000, 0, 0, 100+day),
		})
		output += 100 + day
	}
	root.attributes = with(call(1000*days, 0, 0, output), values{"gen_ai.operation.name": "invoke_agent", "customer.id": "acme"})
	return append(records, root)
}

func TestARunOfManyDaysIsReadWhole(t *testing.T) {
	everySetup(t, func(s *store, how setup) {
		s.collect(how, s.sending(longRun(7)))
		for _, day := range []string{"2026-12-10", "2026-12-13", "2026-12-16"} {
			query := []string{"report", "--from", day, "--to", day, "--by", "customer.id"}
			s.same(decode[object](s, append(query, files)...)["rows"], decode[object](s, append(query, s.address())...)["rows"], day)
		}
		reprice := []string{"reprice", s.address(), "--config", s.write("cheaper.yaml", cheaper)}
		s.run(append(reprice, "--apply", "--from", "2026-12-10", "--to", "2026-12-10")...)
		assert.Zero(s, decode[diff](s, reprice...).Changed)
	})
}

func TestATraceOfManyMessagesIsRepricedAsItsFilesAre(t *testing.T) {
	s, records := newStore(t), longRun(700)
	for i := range records {
		records[i].start, records[i].length = firstDay.Add(time.Duration(i)*time.Second), time.Second
	}
	s.collect(setup{}, s.sending(records))
	s.repricesAsFilesDo("--config", s.write("cheaper.yaml", cheaper))
}

func TestRepricingPeriodByPeriodIsLikeRepricingAll(t *testing.T) {
	t.Parallel()
	for _, how := range []setup{{}, {uncosted: true}} {
		t.Run(fmt.Sprint("uncosted ", how.uncosted), func(t *testing.T) {
			const hours = 12
			s, traffic := newStore(t), newTraffic(*seed, 400, hours*time.Hour)
			// These twins are on both sides of the end of a period.
			twin := record{service: "app", scope: "sdk", trace: 1, id: 1, start: firstDay.Add(4*time.Hour - time.Second), length: 3 * time.Second, attributes: call(123, 0, 4567, 890)}
			gateway := record{service: "gateway", scope: "gateway", trace: 2, id: 2, start: twin.start.Add(time.Second), length: time.Second, attributes: twin.attributes}
			s.collect(how, s.sending(append(traffic.records, twin, gateway)))
			reprice := []string{"reprice", "--config", s.write("cheaper.yaml", cheaper)}
			s.run(append(reprice, "--apply", files)...)
			want := decode[spend](s, "report", files)
			at := func(hour int) string { return firstDay.Add(time.Duration(hour) * time.Hour).Format(time.RFC3339) }
			for _, period := range [][]string{{"--from", at(4), "--to", at(8)}, {"--to", at(4)}, {"--from", at(8)}} {
				s.run(append(append(reprice, "--apply", s.address("otel_traces")), period...)...)
			}
			got := decode[spend](s, "report", "--stored", s.address("otel_traces"))
			assert.Equal(t, want.Calls, got.Calls)
			assert.InDelta(t, want.Total, got.Total, 1e-8)
			require.Zero(t, decode[diff](s, append(reprice, s.address("otel_traces"))...).Changed)
		})
	}
}

func TestALongReadNamesTheQuickReport(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(plainCalls(1)))
	s.sql("INSERT INTO otel_traces (Timestamp) SELECT toDateTime('2026-11-01', 'UTC') FROM numbers(1000000)")
	s.run("report", s.address())
	assert.Contains(t, s.stderr, "--stored")
	s.run("report", s.address(), "--from", "2026-12-01")
	assert.NotContains(t, s.stderr, "--stored")
}
