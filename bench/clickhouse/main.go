// Command clickhouse measures cacheusage on a month of spans in ClickHouse, beside a plain sum over the same rows.
// The rows are made inside the database, and removed afterwards.
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cacheusage/cacheusage/bench/internal/outcome"
)

//go:embed day.sql
var insertDay string

const (
	days, callsPerRun = 30, 4

	month    = " FROM otel.otel_traces WHERE Timestamp >= toDateTime('2026-12-01', 'UTC') AND Timestamp < toDateTime('2027-01-01', 'UTC')"
	cost     = "toFloat64OrZero(SpanAttributes['cache_usage.cost.total'])"
	plainSum = "SELECT sum(" + cost + ")" + month
	// onceSum is the least that gives the right total.
	onceSum = "SELECT sum(cost) FROM (SELECT " + cost + " AS cost" + month +
		" AND mapContains(SpanAttributes, 'cache_usage.status') LIMIT 1 BY cityHash64(TraceId, SpanId))"

	cheaperHaiku = "processors: {cache_usage: {prices: {models: [{provider: anthropic, id: claude-haiku-4-5, from: 2026-12-01, rates: {output: 4}}]}}}"

	maxMegabytes, maxTimesTheSum = 300, 2
)

var (
	binary = flag.String("cacheusage", "", "the command to measure")
	python = flag.String("python", "", "a Python that has chDB")
	calls  = flag.Int("calls", 10_000_000, "how many calls to store, among five times as many spans")
	keep   = flag.String("keep", "", "a folder in which to keep the tables for the next run")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	scratch, err := os.MkdirTemp("", "cacheusage-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	tables := *keep
	if tables == "" {
		tables = scratch + "/tables"
	}
	s, err := startServer(tables)
	if err != nil {
		return err
	}
	defer s.stop()
	runsPerDay := (*calls + days*callsPerRun - 1) / (days * callsPerRun)
	if err := s.fill(runsPerDay); err != nil {
		return err
	}
	config := scratch + "/cheaper.yaml"
	if err := os.WriteFile(config, []byte(cheaperHaiku), 0o600); err != nil {
		return err
	}
	fmt.Printf("%-34s %9s %11s %12s %8s %s\n", "", "seconds", "server CPU", "command CPU", "MB", "CPU over the plain sum's")
	return (&bench{server: s, calls: runsPerDay * days * callsPerRun}).measureAll(config)
}

type bench struct {
	*server
	calls int
	plain float64 // the plain sum's CPU seconds
}

// measurement is what one run took, and the command's answer.
type measurement struct {
	seconds, serverCPU, commandCPU float64
	megabytes                      int64

	Calls, Changed int
	Total          float64
	Backup         string
}

func (b *bench) measureAll(config string) error {
	var total float64
	sum := func(query string) func(*measurement) error {
		return func(*measurement) error {
			text, err := b.query(query, nil)
			if err == nil {
				total, err = strconv.ParseFloat(text, 64)
			}
			return err
		}
	}
	report := func(flags ...string) func(*measurement) error {
		return func(m *measurement) error {
			err := m.command(append([]string{"report", b.address(), "--format", "json", "--from", "2026-12-01", "--to", "2026-12-31"}, flags...)...)
			if err == nil && (m.Calls != b.calls || math.Abs(m.Total-total) > 1e-9*total) {
				err = fmt.Errorf("the report has %d calls for $%f, and not %d for $%f", m.Calls, m.Total, b.calls, total)
			}
			return err
		}
	}
	var backup string
	reprice := func(flags ...string) func(*measurement) error {
		return func(m *measurement) error {
			err := m.command(append([]string{"reprice", b.address(), "--format", "json", "--config", config, "--from", "2026-12-10", "--to", "2026-12-10"}, flags...)...)
			if backup = m.Backup; err == nil && m.Changed == 0 {
				err = errors.New("the reprice changes nothing")
			}
			return err
		}
	}
	for _, step := range []struct {
		name     string
		repeats  int
		isReport bool
		work     func(*measurement) error
	}{
		{"plain sum", 3, false, sum(plainSum)},
		{"sum with each span once", 3, false, sum(onceSum)},
		{"report --stored", 3, true, report("--stored")},
		{"report --stored --by day,team", 3, true, report("--stored", "--by", "day,team")},
		{"report --by customer.id", 1, true, report("--by", "customer.id")},
		{"reprice, one day", 1, false, reprice()},
		{"reprice --apply, one day", 1, false, reprice("--apply")},
		{"restore, one day", 1, false, func(m *measurement) error { return m.command("restore", backup) }},
	} {
		m, err := b.measure(step.repeats, step.work)
		if err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		b.print(step.name, m, step.isReport)
	}
	return nil
}

// measure returns the run that took the least CPU time.
func (b *bench) measure(repeats int, work func(*measurement) error) (best measurement, err error) {
	for i := range repeats {
		var m measurement
		start := time.Now()
		if m.serverCPU, err = b.cpuOf(func() error { return work(&m) }); err != nil {
			return m, err
		}
		if m.seconds = time.Since(start).Seconds(); i == 0 || m.serverCPU < best.serverCPU {
			best = m
		}
	}
	return best, nil
}

func (b *bench) print(name string, m measurement, isReport bool) {
	if b.plain == 0 {
		b.plain = m.serverCPU
	}
	times := (m.serverCPU + m.commandCPU) / b.plain
	fmt.Printf("%-34s %9.1f %11.1f %12.1f %8d %.1fx", name, m.seconds, m.serverCPU, m.commandCPU, m.megabytes, times)
	if isReport {
		fmt.Printf(", at most %dx: %s", maxTimesTheSum, outcome.Verdict(times <= maxTimesTheSum))
	}
	if m.megabytes > 0 {
		fmt.Printf(", under %d MB: %s", maxMegabytes, outcome.Verdict(m.megabytes < maxMegabytes))
	}
	fmt.Println()
}

// command runs cacheusage, and takes its measure and any JSON that it prints.
func (m *measurement) command(arguments ...string) error {
	var stderr strings.Builder
	cmd := exec.Command(*binary, arguments...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%w: %s", err, stderr.String())
	}
	m.commandCPU = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	m.megabytes = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6
	if arguments[0] == "restore" {
		return nil
	}
	return json.Unmarshal(out, m)
}
