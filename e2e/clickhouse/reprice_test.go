package clickhouse

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

// In these settings Sonnet 5's output costs half. That takes $0.0005 off a plain call.
const (
	cheaperPrices = "prices: {models: [{provider: anthropic, id: claude-sonnet-5, from: 2026-12-01, rates: {output: 5}}]}"
	cheaper       = "processors: {cache_usage: {" + cheaperPrices + "}}"
)

type diff struct {
	Calls, Changed int
	Before, After  float64
	Backup         string
	Groups         []struct {
		Change, Cause string
		Records       int
	}
}

// rows returns every column of the rows that meet a condition.
func (s *store) rows(condition string) string {
	const query = "SELECT formatRowNoNewline('JSONCompactEachRow', *) AS row FROM %s WHERE %s ORDER BY row"
	return s.sql(fmt.Sprintf(query, "otel_traces", condition)) + s.sql(fmt.Sprintf(query, "otel_logs", condition))
}

// killAfter runs the command until it says something, and returns all that it has said.
func (s *store) killAfter(words string, arguments ...string) (said string) {
	cmd := s.command(arguments...)
	stderr, err := cmd.StderrPipe()
	require.NoError(s, err)
	require.NoError(s, cmd.Start())
	for lines := bufio.NewScanner(stderr); !strings.Contains(said, words) && lines.Scan(); {
		said += lines.Text() + "\n"
	}
	require.NoError(s, cmd.Process.Kill())
	require.ErrorContains(s, cmd.Wait(), "killed", said)
	return said
}

func TestAWrongRateIsRepricedKilledFinishedAndRestored(t *testing.T) {
	t.Parallel()
	for _, json := range []bool{false, true} {
		t.Run(fmt.Sprint("json ", json), func(t *testing.T) {
			const days, old = 6, "ServiceName != 'late'"
			s := newStore(t)
			s.collect(setup{json: json, section: cheaperPrices + ", backends: [openinference, langfuse]"}, s.sending(plainCalls(days)))
			original, reprice := s.rows(old), []string{"reprice", "--drop-overrides", s.address()}

			dry := decode[diff](s, reprice...)
			assert.InDelta(t, 2*days*0.0005, dry.After-dry.Before, 1e-12)
			assert.Equal(t, "[{up rate 12}]", fmt.Sprint(dry.Groups))
			require.Equal(t, original, s.rows(old))
			require.NotContains(t, s.sql("SHOW TABLES"), "cacheusage")

			said := s.killAfter("Changed and verified", append(reprice, "--apply")...)
			left := decode[diff](s, reprice...).Changed
			require.True(t, 0 < left && left < 2*days, "%d are left", left)

			s.collect(setup{json: json}, s.sending([]record{{service: "late", trace: 99, id: 1, start: firstDay.AddDate(0, 0, days-1), attributes: call(7, 0, 0, 7)}}))
			late := s.rows("NOT " + old)
			backup := decode[diff](s, append(reprice, "--apply")...).Backup
			assert.Contains(t, said, backup, "one backup holds both runs")
			assert.Zero(t, decode[diff](s, reprice...).Changed)
			assert.Empty(t, decode[diff](s, append(reprice, "--apply")...).Backup)
			assert.Equal(t, late, s.rows("NOT "+old))

			// The rows are now what a collector with the right rate would have stored.
			right := storeOn(t, shared)
			defer right.sql("DROP DATABASE " + right.database)
			right.collect(setup{json: json, section: "backends: [openinference, langfuse]"}, right.sending(plainCalls(days)))
			assert.Equal(t, right.rows(old), s.rows(old))

			saved := s.sql("SHOW TABLES LIKE 'cacheusage%'")
			require.Contains(t, backup, saved)
			assert.Equal(t, "['cache_usage.subtree.cost']", s.sql("SELECT DISTINCT JSONExtractKeys(old_values) FROM "+saved+" WHERE span_id = '0000000000000001'"))
			assert.NotContains(t, s.sql("SELECT old_values FROM "+saved), "cache_usage.tokens")

			s.killAfter("Restored and verified", "restore", backup)
			s.refuses("a restore was interrupted", append(reprice, "--apply")...)
			s.run("restore", backup)
			assert.Equal(t, original, s.rows(old))
			assert.Equal(t, late, s.rows("NOT "+old))
			assert.Contains(t, s.run("restore", backup), "Restored 0 records")
		})
	}
}

// timeAsText is in the recordings that have a time under a key where others have a text that is no time.
// A JSON column may keep it as a string, and --apply is then refused, as in TestATimeStoredAsAStringIsNeverRespelled.
const timeAsText = `"langfuse.observation.completion_start_time","value":{"stringValue":"2`

func TestRepricedRecordingsAreLikeTheirFilesAndComeBack(t *testing.T) {
	everySetup(t, func(s *store, how setup) {
		s.collect(how, func(url string) {
			s.sendRecordingsIf(url, func(export string) bool { return !how.json || !strings.Contains(export, timeAsText) })
		})
		s.repricesAsFilesDo("--config", s.write("discount.yaml", "processors: {cache_usage: {rules: [{multiplier: 0.5}], backends: [sentry, phoenix, mlflow]}}"))
	})
}

func TestRepricedTrafficIsLikeItsFilesAndComesBack(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(newTraffic(*seed, 2500, 30*time.Hour).records))
	s.repricesAsFilesDo()
}

func (s *store) repricesAsFilesDo(flags ...string) {
	original, reprice := s.rows("1"), append([]string{"reprice"}, flags...)
	s.run(append(reprice, "--apply", files)...)
	applied := decode[diff](s, append(reprice, "--apply", s.address())...)
	require.Greater(s, applied.Changed, 100)
	assert.Zero(s, s.sameAsFiles(reprice...)["changed"])
	s.sameAsFiles("report", "--by", "scope,service,model")
	s.run("restore", applied.Backup)
	assert.Equal(s, original, s.rows("1"))
}

func TestDeliveriesThatDifferedDifferAgainAfterARestore(t *testing.T) {
	s := newStore(t)
	s.collect(setup{section: cheaperPrices + ", storage: null"}, s.sending(plainCalls(1)))
	s.collect(setup{section: "storage: null"}, s.sending(plainCalls(1)))
	original := s.rows("1")
	backup := decode[diff](s, "reprice", "--apply", "--drop-overrides", s.address()).Backup
	assert.Equal(t, "0.0032", s.sql("SELECT DISTINCT SpanAttributes['cache_usage.cost.total'] FROM otel_traces WHERE ParentSpanId != ''"))
	s.run("restore", backup)
	assert.Equal(t, original, s.rows("1"))
}

func TestBackupsAreRestoredLatestFirst(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(plainCalls(3)))
	const kept = "Timestamp >= toDateTime('2026-12-11', 'UTC')"
	original := s.rows(kept)
	first := decode[diff](s, "reprice", "--apply", s.address(), "--config", s.write("cheaper.yaml", cheaper))
	second := decode[diff](s, "reprice", "--apply", s.address(), "--from", "2026-12-12", "--config", s.write("free.yaml", "processors: {cache_usage: {rules: [{multiplier: 0}]}}"), "--drop-overrides")
	assert.Equal(t, []int{6, 2}, []int{first.Changed, second.Changed})
	s.sql("ALTER TABLE otel_traces DELETE WHERE NOT (" + kept + ") SETTINGS mutations_sync = 1")
	s.refuses("left as they are: 4 records", "restore", first.Backup)
	s.run("restore", second.Backup)
	assert.Contains(t, s.run("restore", first.Backup), "No longer in the tables: 4 records")
	assert.Equal(t, original, s.rows(kept))
}

func TestWhatWillNotFollowIsNamedFirst(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(plainCalls(1)))
	const cost = "toFloat64OrZero(SpanAttributes['cache_usage.cost.total'])"
	s.sql("CREATE MATERIALIZED VIEW spend ENGINE = MergeTree ORDER BY () AS SELECT " + cost + " AS cost FROM otel_traces")
	s.sql("ALTER TABLE otel_traces ADD COLUMN Stale Float64 DEFAULT " + cost + ", ADD COLUMN Follows Float64 MATERIALIZED " + cost)
	s.sql("OPTIMIZE TABLE otel_traces FINAL")
	reprice := []string{"reprice", s.address(), "--config", s.write("cheaper.yaml", cheaper)}
	dry := s.run(reprice...)
	s.run(append(reprice, "--apply")...)
	beforeChanges, _, _ := strings.Cut(s.stderr, "The backup is saved")
	for _, text := range []string{dry, beforeChanges} {
		assert.Contains(t, text, "the materialized view "+s.database+".spend will keep the old costs")
		assert.Contains(t, text, "otel_traces.Stale has a DEFAULT")
		assert.Equal(t, 2, strings.Count(text, "Warning"), text)
	}
	assert.Equal(t, "0.0027", s.sql("SELECT max(Follows) FROM otel_traces"))
}

// This needs a server with a configuration of its own, so it always uses chDB.
func TestObstaclesAreNamedBeforeAnyChange(t *testing.T) {
	t.Parallel()
	site, err := harness.NewSite(t.TempDir())
	require.NoError(t, err)
	configure := func(grants string) (*harness.Process, server) {
		_, port, _ := strings.Cut(site.Addr(frontPort), ":")
		s := &store{T: t, Site: site}
		front, on, err := startFront(site, "--config", site.Dir+"/"+s.write("config.xml", fmt.Sprintf(`<clickhouse>
			<remote_servers><all><shard><replica><host>127.0.0.1</host><port>%s</port></replica></shard></all></remote_servers>
			<users_config>config.xml</users_config><profiles><default/></profiles>
			<users><default><password/><profile>default</profile><grants><query>GRANT %s ON *.*</query></grants></default></users>
		</clickhouse>`, port, grants)))
		require.NoError(t, err)
		t.Cleanup(front.Kill)
		return front, on
	}
	front, on := configure("ALL")
	s := storeOn(t, on)
	s.collect(setup{}, s.sending(plainCalls(1)))
	original, flags := s.rows("1"), []string{"--config", s.write("cheaper.yaml", cheaper), "reprice"}
	s.sql("CREATE TABLE everywhere AS otel_traces ENGINE = Distributed('all', currentDatabase(), otel_traces)")
	s.refuses("everywhere has the engine Distributed", append(flags, "--apply", s.address("everywhere"))...)
	s.sql("CREATE TABLE sorted AS otel_traces ENGINE = MergeTree ORDER BY SpanAttributes['customer.id']")
	s.refuses("sorted is sorted or partitioned by its attributes", append(flags, "--apply", s.address("sorted"))...)

	front.Kill()
	configure("SELECT, SHOW")
	assert.Contains(t, s.run(append(flags, s.address())...), "--apply would be refused: this user lacks a grant: GRANT ALTER UPDATE")
	s.refuses("GRANT CREATE TABLE, DROP TABLE, INSERT, SELECT, TRUNCATE", append(flags, "--apply", s.address())...)
	assert.Equal(t, original, s.rows("1"))
	assert.Equal(t, "0", s.sql("SELECT count() FROM system.tables WHERE name LIKE 'cacheusage%'"))
}

// cutOff returns the address of a proxy that passes on so many statements that write, and nothing after them.
func (s *store) cutOff(writes int64, address string) string {
	var (
		written atomic.Int64
		forward = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&s.http) }}
		writing = regexp.MustCompile(`^(CREATE|DROP|INSERT|TRUNCATE|ALTER)`)
	)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || written.Load() >= writes {
			http.Error(w, "cut off", http.StatusBadGateway)
			return
		}
		if writing.Match(body) || r.URL.Query().Has("query") {
			written.Add(1)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		forward.ServeHTTP(w, r)
	}))
	s.Cleanup(proxy.Close)
	return strings.Replace(address, s.http.Host, proxy.Listener.Addr().String(), 1)
}

func TestARunThatEndsAtAnyStepIsFinishedByTheNext(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(plainCalls(1)))
	s.native = ""
	original, reprice := s.rows("1"), []string{"reprice", "--apply", "--config", s.write("cheaper.yaml", cheaper)}
	for writes, through := int64(1), false; !through; writes++ {
		_, err := s.try(append(reprice, s.cutOff(writes, s.address()))...)
		through = err == nil
		require.False(t, through && writes < 5, "the proxy cut nothing off")
		s.run(append(reprice, s.address())...)
		require.Equal(t, "0.0027", s.sql("SELECT DISTINCT SpanAttributes['cache_usage.cost.total'] FROM otel_traces WHERE ParentSpanId != ''"), writes)
		backup := s.sql("SHOW TABLES LIKE 'cacheusage%'")
		require.NotContains(t, backup, "\n", writes)

		if _, err := s.try("restore", s.cutOff(writes, s.address(backup))); err != nil {
			s.run("restore", s.address(backup))
		}
		require.Equal(t, original, s.rows("1"), writes)
		s.sql("DROP TABLE " + backup + " SYNC")
	}
}
