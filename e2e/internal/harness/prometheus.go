package harness

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

const prometheusPort = 9090

// StartPrometheus runs the Prometheus on the PATH with a configuration from the checkout,
// and its rule files from beside it. It scrapes every second.
func (s *Site) StartPrometheus(config string) (*Process, error) {
	text, err := os.ReadFile(s.Path(config))
	if err != nil {
		return nil, err
	}
	const global = "global: {scrape_interval: 1s, evaluation_interval: 1s}\n"
	path := filepath.Join(s.Dir, "prometheus.yaml")
	if err := os.WriteFile(path, []byte(global+s.Relocate(string(text))), 0o600); err != nil {
		return nil, err
	}
	for _, rules := range []string{"alerts.yaml", "budgets.yaml"} {
		if err := os.Symlink(filepath.Join(filepath.Dir(s.Path(config)), rules), filepath.Join(s.Dir, rules)); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command("prometheus", "--config.file", path,
		"--storage.tsdb.path", filepath.Join(s.Dir, "tsdb"), "--web.listen-address", s.Addr(prometheusPort))
	cmd.Dir = s.Dir
	return Start(cmd, answers(s.PrometheusURL()+"/-/ready"))
}

// PrometheusURL returns the address of Prometheus.
func (s *Site) PrometheusURL() string { return s.URL(prometheusPort) }

// Sample is the value of one series.
type Sample struct {
	Labels map[string]string
	Value  float64
}

// Query evaluates a PromQL expression now.
func (s *Site) Query(expression string) ([]Sample, error) {
	answer, err := GetJSON[struct {
		Data struct {
			Result []struct {
				Metric map[string]string
				Value  [2]json.RawMessage // a time, and a number in quotes
			}
		}
	}](s.PrometheusURL() + "/api/v1/query?query=" + url.QueryEscape(expression))
	if err != nil {
		return nil, err
	}
	var samples []Sample
	for _, series := range answer.Data.Result {
		text, _ := strconv.Unquote(string(series.Value[1])) // A failure gives "", which does not parse.
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", expression, err)
		}
		samples = append(samples, Sample{series.Metric, value})
	}
	return samples, nil
}
