package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
)

const (
	forward = `yaml:
receivers: {otlp: {protocols: {http: {endpoint: "127.0.0.1:0"}}}}
exporters: {otlp_http: {endpoint: "${env:BACKEND_URL}", sending_queue: {enabled: false}}}
service: {pipelines: {traces: {receivers: [otlp], exporters: [otlp_http]}, logs: {receivers: [otlp], exporters: [otlp_http]}}}`
	pricer = `yaml:
processors: {cache_usage: }
service: {pipelines: {traces: {processors: [cache_usage]}, logs: {processors: [cache_usage]}}}`
	counter = `yaml:
connectors: {spend: }
exporters: {prometheus: }
service: {pipelines: {traces: {exporters: [otlp_http, spend]}, metrics: {receivers: [spend], exporters: [prometheus]}}}`

	batchSize, batches, rounds = 500, 200, 3
)

// setup is a collector's configuration.
type setup struct {
	name       string
	configs    []string
	hasMetrics bool
}

// inCollector prints the CPU time of the built collector, beside that of one that only passes spans on.
func inCollector() {
	if *collector == "" {
		return
	}
	setups := []setup{{"passing spans on", []string{forward}, false}, {"pricing", []string{forward, pricer}, false},
		{"pricing and spend metrics", []string{forward, pricer, counter}, true}}
	for _, callsIn100 := range []int{100, 10} {
		traffic, calls := batch(batchSize, func(n int, span ptrace.Span, random *rand.Rand) {
			if n%100 < callsIn100 {
				callWithAttributes(n, span, random)
			} else {
				otherSpan(n, span, random)
			}
		}), batchSize*batches*callsIn100/100
		requests, samples := make([][]byte, batches), make([][]float64, len(setups))
		for i := range requests {
			requests[i] = must((&ptrace.ProtoMarshaler{}).MarshalTraces(decodeTraces(traffic)))
		}
		for range rounds {
			for i, s := range setups {
				samples[i] = append(samples[i], float64(s.cpuTime(requests, calls))/(batchSize*batches))
			}
		}
		for i, s := range setups[1:] {
			slower(fmt.Sprintf("A collector, %d%% calls: %s, beside none", callsIn100, s.name), median(samples[i+1]), median(samples[0]), 0)
		}
	}
}

// cpuTime runs the collector from its start until it has counted every call.
func (s setup) cpuTime(requests [][]byte, calls int) time.Duration {
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	defer sink.Close()
	door, metrics := freeAddress(), freeAddress()
	cmd := exec.Command(*collector, "--set=receivers.otlp.protocols.http.endpoint="+door, "--set=service.telemetry.metrics.level=none")
	if s.hasMetrics {
		cmd.Args = append(cmd.Args, "--set=exporters.prometheus.endpoint="+metrics)
	}
	for _, config := range s.configs {
		cmd.Args = append(cmd.Args, "--config", config)
	}
	var output bytes.Buffer
	// Each collects garbage at one heap size. Otherwise what we remember would act as ballast, in our favour.
	cmd.Env, cmd.Stderr = []string{"BACKEND_URL=" + sink.URL, "GOGC=off", "GOMEMLIMIT=400MiB"}, &output
	outcome.Check(cmd.Start())
	await := func(what string, done func() bool) {
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(500 * time.Millisecond) {
			if time.Now().After(deadline) {
				_, _ = cmd.Process.Kill(), cmd.Wait()
				log.Fatalf("%s: the collector did not %s\n%s", s.name, what, &output)
			}
		}
	}
	for _, request := range requests {
		await("take a request", func() bool { return post("http://"+door+"/v1/traces", request) })
	}
	await("count every call", func() bool { return !s.hasMetrics || callsAt("http://"+metrics+"/metrics") == float64(calls) })
	outcome.Check(cmd.Process.Signal(os.Interrupt))
	outcome.Check(cmd.Wait())
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func freeAddress() string {
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	outcome.Check(probe.Close())
	return probe.Addr().String()
}

func post(url string, body []byte) (taken bool) {
	response, err := http.DefaultClient.Post(url, "application/x-protobuf", bytes.NewReader(body))
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

var callsSeries = regexp.MustCompile(`(?m)^llm_calls_total\{.*\} (\S+)`)

func callsAt(url string) (calls float64) {
	response, err := http.DefaultClient.Get(url)
	outcome.Check(err)
	text := must(io.ReadAll(response.Body))
	outcome.Check(response.Body.Close())
	for _, match := range callsSeries.FindAllSubmatch(text, -1) {
		calls += must(strconv.ParseFloat(string(match[1]), 64))
	}
	return calls
}
