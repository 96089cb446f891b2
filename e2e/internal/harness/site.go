package harness

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
)

// The ports of the shipped configurations.
const (
	OTLPPort      = 4318
	GatewayPort   = 14318
	BackendPort   = 24318
	HealthPort    = 13133
	TelemetryPort = 8888
	SpendPort     = 8889
)

// Site is where a set of programs run: a scratch directory, and a free loopback port in place
// of each port that their configurations name.
type Site struct {
	Root string // of the checkout
	Dir  string

	mu    sync.Mutex
	ports map[int]int
}

// NewSite returns a site in dir. The working directory must be inside the checkout.
func NewSite(dir string) (*Site, error) {
	root, err := os.Getwd()
	for ; err == nil && root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "builder-config.yaml")); err == nil {
			return &Site{Root: root, Dir: dir, ports: map[int]int{}}, nil
		}
	}
	return nil, errors.Join(errors.New("run this inside the cacheusage checkout"), err)
}

// Path returns the path of a file in the checkout. An absolute path stays as it is.
func (s *Site) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Root, name)
}

// Addr returns the address that stands in for a port.
func (s *Site) Addr(port int) string { return loopback(s.port(port)) }

// URL returns the HTTP address that stands in for a port.
func (s *Site) URL(port int) string { return "http://" + s.Addr(port) }

func (s *Site) port(named int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ports[named] == 0 {
		s.ports[named] = freePort()
	}
	return s.ports[named]
}

var namedPort = regexp.MustCompile(`(127\.0\.0\.1\}?:|\bport: )(\d+)`)

// Relocate moves the loopback addresses of a configuration to the site's ports.
func (s *Site) Relocate(config string) string {
	return namedPort.ReplaceAllStringFunc(config, func(match string) string {
		parts := namedPort.FindStringSubmatch(match)
		port, _ := strconv.Atoi(parts[2]) // The pattern has only digits there.
		return parts[1] + strconv.Itoa(s.port(port))
	})
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

var takenPorts sync.Map

// freePort picks from below the range that the system gives to outgoing connections, so that
// the port stays free until its program listens, and while that program restarts.
func freePort() int {
	spawning.Lock()
	defer spawning.Unlock()
	const first, count = 20000, 10000
	start := rand.IntN(count) //nolint:gosec // It only keeps two runs apart.
	for i := range count {
		port := first + (start+i)%count
		if _, taken := takenPorts.LoadOrStore(port, true); taken {
			continue
		}
		if l, err := net.Listen("tcp", loopback(port)); err == nil && l.Close() == nil {
			return port
		}
	}
	panic("no loopback port is free")
}

// Run is the main function of a demo: it calls show with a site that is removed afterwards.
func Run(show func(*Site) error) {
	if err := inTempSite(show); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func inTempSite(show func(*Site) error) error {
	dir, err := os.MkdirTemp("", "cacheusage-")
	if err != nil {
		return err
	}
	site, err := NewSite(dir)
	if err == nil {
		err = show(site)
	}
	return errors.Join(err, os.RemoveAll(dir))
}
