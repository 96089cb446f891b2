package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const exporter = "github.com/open-telemetry/opentelemetry-collector-contrib/exporter/clickhouseexporter@v0.165.0"

// server is chDB behind the tests' HTTP front.
type server struct {
	process *exec.Cmd
	host    string
}

func startServer(tables string) (*server, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{host: free.Addr().String()}
	_, port, _ := strings.Cut(s.host, ":")
	s.process = exec.Command(*python, "../e2e/clickhouse/front.py", "--port", port, "--data", tables)
	s.process.Stderr = os.Stderr
	if err := errors.Join(free.Close(), s.process.Start()); err != nil {
		return nil, err
	}
	for range 300 {
		if _, err = s.query("SELECT 1", nil); err == nil {
			return s, nil
		}
		time.Sleep(200 * time.Millisecond)
	}
	s.stop()
	return nil, err
}

func (s *server) stop() {
	_ = s.process.Process.Kill() // Both only say that it was killed, or had ended.
	_ = s.process.Wait()
}

// address has the server sort on disk past 2 GB, since it shares its machine.
func (s *server) address() string {
	return "clickhouse://" + s.host + "/otel?protocol=http&max_bytes_before_external_sort=2000000000"
}

func (s *server) query(sql string, options url.Values) (string, error) {
	response, err := http.Post("http://"+s.host+"/?"+options.Encode(), "text/plain", strings.NewReader(sql))
	if err != nil {
		return "", err
	}
	answer, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(string(answer))
	}
	return strings.TrimSpace(string(answer)), err
}

// fill makes the exporter's table from its own template, and a month of rows, unless an earlier run has.
func (s *server) fill(runsPerDay int) error {
	if exists, err := s.query("EXISTS TABLE otel.otel_traces", nil); err != nil || exists == "1" {
		return err
	}
	var module struct{ Dir string }
	found, err := exec.Command("go", "mod", "download", "-json", exporter).Output()
	if err = errors.Join(err, json.Unmarshal(found, &module)); err != nil {
		return err
	}
	template, err := os.ReadFile(module.Dir + "/internal/sqltemplates/traces_table.sql")
	if err != nil {
		return err
	}
	for _, sql := range []string{"CREATE DATABASE otel", fmt.Sprintf(string(template), "otel", "otel_traces", "", "MergeTree", "")} {
		if _, err := s.query(sql, nil); err != nil {
			return err
		}
	}
	for day := range days {
		if _, err := s.query(insertDay, url.Values{"param_day": {strconv.Itoa(day)}, "param_runs": {strconv.Itoa(runsPerDay)}}); err != nil {
			return err
		}
	}
	// A merge that began later would count as a measurement's CPU time.
	_, err = s.query("OPTIMIZE TABLE otel.otel_traces FINAL", nil)
	return err
}

// cpuOf returns the seconds of CPU time that the server uses during some work. It needs Linux.
func (s *server) cpuOf(work func() error) (float64, error) {
	read := func() (float64, error) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid))
		if err != nil {
			return 0, err
		}
		const userField, ticksPerSecond = 13, 100
		var user, system float64
		_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[userField:], " "), &user, &system)
		return (user + system) / ticksPerSecond, err
	}
	before, errBefore := read()
	errWork := work()
	after, errAfter := read()
	return after - before, errors.Join(errBefore, errWork, errAfter)
}
