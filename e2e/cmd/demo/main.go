// Command demo sends sample calls through the built collector, and prints what comes out
// beside what a usual mistake gives.
package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

const model = "claude-sonnet-5"

func main() {
	harness.Run(func(site *harness.Site) error {
		report, err := demo(site)
		fmt.Print(report)
		return err
	})
}

func demo(site *harness.Site) (report string, err error) {
	backend, err := site.StartBackend(nil)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, backend.Close()) }()
	collector, err := site.StartCollector(harness.Collector{Configs: []string{"config.yaml"}, Overlay: harness.ToBackend})
	if err != nil {
		return "", err
	}
	defer collector.Kill()

	// The first call has tokens in every bucket, to learn the rates that price the mistakes.
	batch := harness.NewBatch("demo")
	batch.Call(model, harness.Tokens{1000, 1000, 1000, 1000, 1000}.Frames())
	for _, s := range samples {
		batch.Call(model, s.usages)
	}
	if err := harness.SendTraces(site.URL(harness.OTLPPort), batch.Traces); err != nil {
		return "", err
	}
	records, err := backend.Await(batch.SpanCount())
	if err != nil {
		return "", err
	}
	return compare(records[1:], ratesOf(records[0]))
}

func ratesOf(r harness.Record) (rates harness.Rates) {
	for b, n := range r.Tokens() {
		rates[b] = r.Dollars("cost."+harness.Buckets[b]) / float64(n) * 1e6
	}
	return rates
}

// compare lays each sample's record beside its mistake.
func compare(records []harness.Record, rates harness.Rates) (string, error) {
	var report strings.Builder
	fmt.Fprintf(&report, "%d streamed calls to %s, sent over OTLP through bin/otelcol-cacheusage.\n", len(samples), model)
	for i, s := range samples {
		got := records[i]
		if got.Status() != "priced" {
			return "", fmt.Errorf("%s: the call came out as %q %s", s.title, got.Status(), got.Text("notes"))
		}
		frames, err := s.frames()
		if err != nil {
			return "", err
		}
		wrong := s.merge(frames)
		cost := wrong.Cost(rates)
		rows, err := table(
			"\tuncached\tread\twrite 5m\twrite 1h\toutput\tcost\t",
			row("cache_usage", got.Tokens(), got.Cost()),
			row(s.mistake, wrong, cost)+fmt.Sprintf("  %+.0f%%", (cost/got.Cost()-1)*100),
		)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&report, "\n%d. %s\n%s", i+1, s.title, rows)
	}
	return report.String(), nil
}

func table(rows ...string) (string, error) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 10, 0, 2, ' ', tabwriter.AlignRight)
	_, err := fmt.Fprintln(w, strings.Join(rows, "\n"))
	err = errors.Join(err, w.Flush())
	return text.String(), err
}

func row(label string, tokens harness.Tokens, cost float64) string {
	cells := []string{fmt.Sprintf("%-20s", label)}
	for _, n := range tokens {
		cells = append(cells, humanize.Comma(n))
	}
	return fmt.Sprintf("%s\t$%.6f\t", strings.Join(cells, "\t"), cost)
}
