package e2e

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

var soakTime = flag.Duration("soak", 5*time.Second, "how long TestSoak sends")

const (
	soakSenders       = 4
	soakCallsPerBatch = 25
	soakPace          = 100 * time.Millisecond // between one sender's batches
	repricePace       = 300 * time.Millisecond
	agentFirstEvery   = 5 // one agent in so many leaves before its call, which is then a correction
	pprofPort         = 1777

	// What may differ between two readings without a leak: pooled buffers and idle connections.
	heapSlack      = 8 << 20
	goroutineSlack = 12
)

// The memories are small, so that they are full by the first reading, and the archive keeps little.
const soakOverlay = `
processors: {cache_usage: {prices: {file: prices.yaml}, memory_mib: 8}}
connectors: {spend: {remembered_calls: 2000}}
exporters: {file/traces: {rotation: {max_backups: 1}}}
extensions: {pprof: {endpoint: "127.0.0.1:1777"}}
service: {extensions: [file_storage, pprof]}`

// soak sends calls while their prices change. Version n of the price file is n times the list
// price in every bucket, so a cost that mixes two versions is no whole multiple of the list cost.
type soak struct {
	site
	version atomic.Int64
	sent    atomic.Int64 // spans

	mu       sync.Mutex
	arrived  map[int64]bool // by serial number
	spans    int64
	versions map[int64]bool
	// halves holds the cost of each run of which one span has arrived, and total that of all spans.
	halves      map[int64]float64
	total       float64
	corrections int
	faults      []string
}

func TestSoak(t *testing.T) {
	s := &soak{site: newSite(t), arrived: map[int64]bool{}, versions: map[int64]bool{}, halves: map[int64]float64{}}
	require.NoError(t, s.writePrices())
	s.backend(s.check)
	collector := s.started(s.StartCollector(harness.Collector{Configs: []string{example("production")}, Overlay: soakOverlay}))

	s.load(*soakTime / 4)
	warm := s.footprint()
	s.load(*soakTime * 3 / 4)
	end := s.footprint()
	require.NoError(t, harness.Await(s.spendIsTheSum))
	require.NoError(t, collector.Stop())

	s.mu.Lock()
	defer s.mu.Unlock()
	t.Logf("%v: %d spans in, %d out, %d corrections, %d price versions used; live heap %.1f then %.1f MiB; goroutines %d then %d",
		*soakTime, s.sent.Load(), s.spans, s.corrections, len(s.versions), float64(warm.heap)/(1<<20), float64(end.heap)/(1<<20), warm.goroutines, end.goroutines)
	assert.Empty(t, s.faults)
	assert.Equal(t, s.sent.Load(), s.spans)
	assert.Len(t, s.arrived, int(s.sent.Load()))
	assert.Equal(t, s.spans/2/agentFirstEvery, int64(s.corrections))
	assert.Greater(t, len(s.versions), 1, "the prices were never reloaded")
	assert.LessOrEqual(t, end.heap, warm.heap+heapSlack)
	assert.LessOrEqual(t, end.goroutines, warm.goroutines+goroutineSlack)
}

// load sends and rewrites the prices for a while, then waits until all that was sent has arrived.
func (s *soak) load(d time.Duration) {
	var running sync.WaitGroup
	every := func(pace time.Duration, do func() error) {
		running.Go(func() {
			ticks := time.Tick(pace)
			for end := time.Now().Add(d); time.Now().Before(end) && assert.NoError(s.t, do()); {
				<-ticks
			}
		})
	}
	for range soakSenders {
		every(soakPace, s.sendBatch)
	}
	every(repricePace, s.writePrices)
	running.Wait()
	require.NoError(s.t, harness.Await(func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.spans < s.sent.Load() {
			return fmt.Errorf("%d of %d spans have arrived", s.spans, s.sent.Load())
		}
		return nil
	}))
}

// writePrices replaces the price file with its next version. Every seventh cannot be read.
func (s *soak) writePrices() error {
	n := s.version.Add(1)
	r, times := listRates[sonnet], float64(n)
	text := fmt.Sprintf("models: [{provider: anthropic, id: %s, rates: "+
		"{input: %.1f, cache_read: %.1f, cache_write_5m: %.1f, cache_write_1h: %.1f, output: %.1f}}]",
		sonnet, r[0]*times, r[1]*times, r[2]*times, r[3]*times, r[4]*times)
	if isBroken(n) {
		text = text[:len(text)/2]
	}
	path := filepath.Join(s.Dir, "prices.yaml")
	return errors.Join(os.WriteFile(path+".new", []byte(text), 0o600), os.Rename(path+".new", path))
}

func isBroken(version int64) bool { return version%7 == 0 }

// soakTokens gives each call counts of its own.
func soakTokens(serial int64) harness.Tokens {
	return harness.Tokens{1 + serial%97, 1000 + serial%50021, 1 + serial%3001, 1 + serial%7001, 2 + serial%499}
}

func (s *soak) sendBatch() error {
	early, batch := harness.NewBatch("soak"), harness.NewBatch("soak")
	for i := range soakCallsPerBatch {
		serial, agents := s.sent.Add(2), batch
		if i%agentFirstEvery == 0 {
			agents = early
		}
		tokens := soakTokens(serial)
		agent, call := agents.Agent("worker", tokens), batch.Call(sonnet, tokens.Frames())
		harness.Adopt(agent, call)
		agent.Attributes().PutStr("gen_ai.request.model", sonnet)
		agent.Attributes().PutInt("serial", serial-1)
		call.Attributes().PutInt("serial", serial)
		call.Attributes().PutStr("gen_ai.response.id", fmt.Sprintf("msg_%024d", serial))
	}
	return errors.Join(harness.SendTraces(s.URL(harness.OTLPPort), early.Traces), harness.SendTraces(s.URL(harness.OTLPPort), batch.Traces))
}

// check wants the two spans of a run to add up to what one version of the prices gives for its call.
func (s *soak) check(r harness.Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, _ := r.Attributes.Get("serial")
	s.arrived[value.Int()] = true
	s.spans, s.total = s.spans+1, s.total+r.Cost()
	serial, right := value.Int()+value.Int()%2, true
	if strings.Contains(r.Text("notes"), "correction") {
		s.corrections++
	} else if value.Int() == serial {
		right = r.Tokens() == soakTokens(serial) && strings.Contains(r.Text("price"), "prices.yaml")
	}
	if other, has := s.halves[serial]; has {
		delete(s.halves, serial)
		multiple := (other + r.Cost()) / soakTokens(serial).Cost(listRates[sonnet])
		version := int64(math.Round(multiple))
		s.versions[version] = true
		right = right && math.Abs(multiple-float64(version)) < tolerance && !isBroken(version) && version <= s.version.Load()
	} else {
		s.halves[serial] = r.Cost()
	}
	if !right && len(s.faults) < 5 {
		s.faults = append(s.faults, fmt.Sprint(r.Attributes.AsRaw()))
	}
}

var spendSeries = regexp.MustCompile(`(?m)^llm_(cost_usd_total|credit_usd)\{.*\} (\S+)`)

// spendIsTheSum compares the connector's spend, less its credit, with the cost of all spans.
func (s *soak) spendIsTheSum() error {
	text, err := harness.Get(s.URL(harness.SpendPort) + "/metrics")
	spend := 0.0
	for _, match := range spendSeries.FindAllStringSubmatch(string(text), -1) {
		amount, parseErr := strconv.ParseFloat(match[2], 64)
		if err = errors.Join(err, parseErr); match[1] == "credit_usd" {
			amount = -amount
		}
		spend += amount
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && math.Abs(spend/s.total-1) > tolerance {
		err = fmt.Errorf("the connector has $%f, and the spans $%f", spend, s.total)
	}
	return err
}

type footprint struct{ heap, goroutines int64 }

func (s *soak) footprint() footprint {
	const liveHeap = "heap?gc=1&debug=1"
	s.profile(liveHeap, `HeapAlloc = (\d+)`) // A sync.Pool takes two collections to empty.
	return footprint{s.profile(liveHeap, `HeapAlloc = (\d+)`), s.profile("goroutine?debug=1", `total (\d+)`)}
}

// profile reads a number from one of the collector's profiles.
func (s *soak) profile(name, pattern string) int64 {
	text, err := harness.Get(s.URL(pprofPort) + "/debug/pprof/" + name)
	require.NoError(s.t, err)
	match := regexp.MustCompile(pattern).FindSubmatch(text)
	require.NotNil(s.t, match)
	n, err := strconv.ParseInt(string(match[1]), 10, 64)
	require.NoError(s.t, err)
	return n
}
