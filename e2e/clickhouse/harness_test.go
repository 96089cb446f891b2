// Package clickhouse tests the built programs against ClickHouse's real engine. Run it with make e2e-clickhouse.
package clickhouse

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

var (
	python = os.Getenv("CHDB_PYTHON")
	// fullServer is the URL of a server's HTTP interface, to use in place of chDB. With nativeAddress,
	// the command and the exporter use its native interface.
	fullServer, nativeAddress = os.Getenv("E2E_CLICKHOUSE"), os.Getenv("E2E_CLICKHOUSE_NATIVE")
	password                  = os.Getenv("CLICKHOUSE_PASSWORD")

	shared server
)

const frontPort = 8123

func TestMain(m *testing.M) {
	switch {
	case fullServer != "":
		u, err := url.Parse(fullServer)
		if err != nil {
			log.Fatal(err)
		}
		shared = server{*u, nativeAddress}
		m.Run()
	case python != "":
		harness.Run(func(site *harness.Site) error {
			front, s, err := startFront(site)
			if err == nil {
				defer front.Kill()
				shared = s
				if m.Run() != 0 {
					fmt.Println(front.Output())
				}
			}
			return err
		})
	default:
		fmt.Println("skipped: make e2e-clickhouse runs these tests")
	}
}

// server is ClickHouse at the URL of its HTTP interface.
type server struct {
	http   url.URL
	native string
}

// startFront runs chDB on the site's tables.
func startFront(site *harness.Site, arguments ...string) (*harness.Process, server, error) {
	s := server{http: url.URL{Scheme: "http", Host: site.Addr(frontPort)}}
	cmd := exec.Command(python, append([]string{site.Path("e2e/clickhouse/front.py"), "--port", s.http.Port(), "--data", "tables"}, arguments...)...)
	cmd.Dir = site.Dir
	front, err := harness.Start(cmd, func(*harness.Process) error {
		_, err := s.query("SELECT 1", nil)
		return err
	})
	return front, s, err
}

func (s server) user() string { return cmp.Or(s.http.User.Username(), "default") }

func (s server) query(sql string, options url.Values) (string, error) {
	u := s.http
	u.User, u.RawQuery = url.UserPassword(s.user(), password), options.Encode()
	response, err := http.Post(u.String(), "text/plain", strings.NewReader(sql))
	if err != nil {
		return "", err
	}
	defer response.Body.Close() //nolint:errcheck // It is only read.
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", sql, answer)
	}
	return strings.TrimSuffix(string(answer), "\n"), err
}

// store is a database of a test's own, and a folder in which the file exporter keeps the same records.
type store struct {
	*testing.T
	*harness.Site
	server
	database string
	settings string // that end its address
	stderr   string // of the command's last run
}

func newStore(t *testing.T) *store {
	t.Parallel()
	s := storeOn(t, shared)
	t.Cleanup(func() { s.sql("DROP DATABASE " + s.database + " SYNC") })
	return s
}

func storeOn(t *testing.T, on server) *store {
	site, err := harness.NewSite(t.TempDir())
	require.NoError(t, err)
	s := &store{T: t, Site: site, server: on, database: fmt.Sprintf("cacheusage_test_%x", rand.Uint64())}
	_, err = on.query("CREATE DATABASE "+s.database, nil)
	require.NoError(t, err)
	return s
}

// sql returns the result of a query as tab-separated text.
func (s *store) sql(query string) string {
	s.Helper()
	answer, err := s.query(query, url.Values{"database": {s.database}})
	require.NoError(s, err)
	return answer
}

// address returns the database's, or that of some of its tables.
func (s *store) address(tables ...string) string {
	path := strings.TrimSuffix("/"+s.database+"/"+strings.Join(tables, ","), "/")
	if s.native != "" {
		return "clickhouse://" + s.user() + "@" + s.native + path + "?protocol=native" + s.settings
	}
	return fmt.Sprintf("clickhouse://%s@%s%s?protocol=http&secure=%t", s.user(), s.http.Host, path, s.http.Scheme == "https") + s.settings
}

const files = "files"

// setup says how a collector stores what it is sent.
type setup struct {
	json     bool   // the attributes are in JSON columns
	uncosted bool   // the processor is left out
	section  string // the processor's settings
}

// everySetup runs a test with each kind of column, and with and without the processor.
func everySetup(t *testing.T, test func(*store, setup)) {
	t.Parallel()
	for name, how := range map[string]setup{"map": {}, "json": {json: true}, "map uncosted": {uncosted: true}, "json uncosted": {json: true, uncosted: true}} {
		t.Run(name, func(t *testing.T) { test(newStore(t), how) })
	}
}

// collect runs the example configuration, whose exporter makes the tables and fills them, while send runs.
func (s *store) collect(how setup, send func(url string)) {
	s.Helper()
	endpoint, processors := s.http.Scheme+"://"+s.http.Host+"?compress=none", "cache_usage"
	if s.native != "" {
		endpoint = "tcp://" + s.native
	}
	if how.uncosted {
		processors = ""
	}
	collector, err := s.StartCollector(harness.Collector{
		Configs: []string{"examples/configs/clickhouse.yaml"},
		Env: []string{
			"CLICKHOUSE_ENDPOINT=" + endpoint, "CLICKHOUSE_DATABASE=" + s.database, "CLICKHOUSE_USER=" + s.user(), "CLICKHOUSE_PASSWORD=" + password,
		},
		// A queue in memory is emptied when the collector stops.
		Overlay: fmt.Sprintf(`
processors: {cache_usage: {%s}}
exporters:
  clickhouse: {json: %t, timeout: 60s, sending_queue: {storage: null, batch: {flush_timeout: 300ms}}}
  file/traces: {path: %[4]s/traces.jsonl, append: true, create_directory: true}
  file/logs: {path: %[4]s/logs.jsonl, append: true, create_directory: true}
service:
  pipelines:
    traces: {processors: [%[3]s], exporters: [clickhouse, file/traces]}
    logs: {processors: [%[3]s], exporters: [clickhouse, file/logs]}`, how.section, how.json, processors, files),
	})
	require.NoError(s, err)
	defer collector.Kill()
	if how.json {
		// The recordings have so many keys that a part with files for each would exceed a process's limit.
		s.sql("ALTER TABLE otel_traces MODIFY SETTING min_bytes_for_wide_part = 10000000000")
	}
	const count = "SELECT count() FROM otel_traces"
	before := s.sql(count)
	send(s.URL(harness.OTLPPort))
	// A collector that has only just started does not yet stop in good order.
	require.Eventually(s, func() bool { return s.sql(count) != before }, harness.Patience, 50*time.Millisecond)
	require.NoError(s, collector.Stop())
	require.NotContains(s, collector.Output(), "Exporting failed")
}

// sendRecordings sends what every real emitter exported.
func (s *store) sendRecordings(url string) {
	s.sendRecordingsIf(url, func(string) bool { return true })
}

func (s *store) sendRecordingsIf(url string, wanted func(export string) bool) {
	for _, signal := range []string{"traces", "logs"} {
		paths, err := filepath.Glob(s.Path("testdata/recorded/*/" + signal + ".jsonl"))
		require.NoError(s, err)
		require.NotEmpty(s, paths)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(s, err)
			for line := range strings.Lines(string(text)) {
				if wanted(line) {
					require.NoError(s, harness.Post(url+"/v1/"+signal, "application/json", []byte(line)))
				}
			}
		}
	}
}

func (s *store) write(name, text string) string {
	require.NoError(s, os.WriteFile(filepath.Join(s.Dir, name), []byte(text), 0o600))
	return name
}

func (s *store) command(arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), s.Path("bin/cacheusage"), arguments...)
	cmd.Dir = s.Dir
	return cmd
}

func (s *store) try(arguments ...string) (string, error) {
	var stderr strings.Builder
	cmd := s.command(arguments...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	s.stderr = stderr.String()
	return string(out), err
}

func (s *store) run(arguments ...string) string {
	s.Helper()
	out, err := s.try(arguments...)
	require.NoError(s, err, s.stderr)
	return out
}

func (s *store) refuses(message string, arguments ...string) {
	s.Helper()
	_, err := s.try(arguments...)
	require.Error(s, err)
	require.Contains(s, s.stderr, message)
}

func decode[T any](s *store, arguments ...string) (result T) {
	s.Helper()
	require.NoError(s, json.Unmarshal([]byte(s.run(append(arguments, "--format", "json")...)), &result))
	return result
}

// object is any command's JSON.
type object = map[string]any

// sameAsFiles checks that a command answers alike from the database and from the files.
func (s *store) sameAsFiles(arguments ...string) object {
	s.Helper()
	want, got := decode[object](s, append(arguments, files)...), decode[object](s, append(arguments, s.address())...)
	delete(want, "files")
	delete(got, "files")
	s.same(want, got, strings.Join(arguments, " "))
	return got
}

// same compares two pieces of JSON, allowing for the order in which their amounts were added.
func (s *store) same(want, got any, path string) {
	s.Helper()
	switch want := want.(type) {
	case object:
		got, _ := got.(object)
		if assert.Equal(s, slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got)), path) {
			for key := range want {
				s.same(want[key], got[key], path+"."+key)
			}
		}
	case []any:
		if got, _ := got.([]any); assert.Len(s, got, len(want), path) {
			for i := range want {
				s.same(want[i], got[i], fmt.Sprintf("%s[%d]", path, i))
			}
		}
	case float64:
		assert.InDelta(s, want, got, 1e-8, path)
	default:
		assert.Equal(s, want, got, path)
	}
}
