package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"time"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
)

const collectorConfig = `yaml:
receivers: {otlp: {protocols: {http: {endpoint: "%s"}}}}
processors: {cache_usage: }
exporters: {otlp_http: {endpoint: "%s", sending_queue: {enabled: false}}}
service: {pipelines: {traces: {receivers: [otlp], processors: [%s], exporters: [otlp_http]}}, telemetry: {metrics: {level: none}}}
`

// throughCollector starts the built collector on loopback, and returns the side that sends it this batch.
func throughCollector(binary, processors string, encoded []byte) (s side, stop func()) {
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	address := probe.Addr().String()
	outcome.Check(probe.Close())
	cmd := exec.Command(binary, "--config", fmt.Sprintf(collectorConfig, address, sink.URL, processors))
	// Both collect garbage at one heap size, 80% of the shipped memory limit.
	// Otherwise the ledger would act as ballast, in our favour.
	cmd.Env = []string{"GOGC=off", "GOMEMLIMIT=800MiB"}
	outcome.Check(cmd.Start())
	for try := 0; ; try++ {
		if conn, err := net.Dial("tcp", address); err == nil {
			outcome.Check(conn.Close())
			break
		} else if try == 200 {
			log.Fatal("the collector did not start: ", err)
		}
		time.Sleep(50 * time.Millisecond)
	}
	size := spansOf(decodeTraces(encoded)).Len()
	send := func() (func(), int) {
		body := fresh(encoded)
		return func() {
			response, err := http.Post("http://"+address+"/v1/traces", "application/x-protobuf", bytes.NewReader(body))
			outcome.Check(err)
			if outcome.Check(response.Body.Close()); response.StatusCode != http.StatusOK {
				log.Fatal("the collector answered ", response.Status)
			}
		}, size
	}
	return together(2, send), func() {
		outcome.Check(cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
		sink.Close()
	}
}
