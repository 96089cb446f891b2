package harness

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// Collector says how to run a collector. Its addresses move to the site's ports.
type Collector struct {
	Binary  string   // "" is the one that make build gives
	Configs []string // files, later ones winning
	Overlay string   // YAML on top of them
	Env     []string
}

// ToBackend is an overlay that sends the traces of config.yaml to the site's backend too.
const ToBackend = `
exporters: {otlp_http: {endpoint: "http://127.0.0.1:24318"}}
service: {pipelines: {traces: {exporters: [forward/print, otlp_http]}}}`

// Without it, a configuration that is silent on the collector's own metrics takes port 8888.
const noTelemetry = "service: {telemetry: {metrics: {level: none}}}"

// StartCollector runs a collector and waits until it takes data.
func (s *Site) StartCollector(c Collector) (*Process, error) {
	var layers []string
	for _, name := range c.Configs {
		text, err := os.ReadFile(s.Path(name))
		if err != nil {
			return nil, err
		}
		layers = append(layers, string(text))
	}
	if c.Overlay != "" {
		layers = append(layers, c.Overlay)
	}
	if !strings.Contains(strings.Join(layers, "\n"), "telemetry:") {
		layers = append(layers, noTelemetry)
	}
	dir, err := os.MkdirTemp(s.Dir, "config-")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(s.Path(cmp.Or(c.Binary, "bin/otelcol-cacheusage")))
	// The user's environment stays out, so that no variable points an exporter elsewhere.
	cmd.Dir, cmd.Env = s.Dir, append([]string{}, c.Env...)
	for i, layer := range layers {
		path := filepath.Join(dir, fmt.Sprintf("%d.yaml", i))
		if err := os.WriteFile(path, []byte(s.Relocate(layer)), 0o600); err != nil {
			return nil, err
		}
		cmd.Args = append(cmd.Args, "--config", path)
	}
	return Start(cmd, func(p *Process) error { return startedAgain(p, 0) })
}

// Reload has a collector read its configuration again, and waits until it takes data.
func Reload(collector *Process) error {
	before := starts(collector)
	if err := collector.cmd.Process.Signal(syscall.SIGHUP); err != nil {
		return err
	}
	return Await(func() error { return startedAgain(collector, before) })
}

func starts(collector *Process) int { return strings.Count(collector.Output(), "Everything is ready") }

func startedAgain(collector *Process, before int) error {
	if starts(collector) == before {
		return errors.New("the collector is not ready")
	}
	return nil
}
