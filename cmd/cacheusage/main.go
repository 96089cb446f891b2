// Command cacheusage shows prices, explains a call's cost, and reprices and reports on stored telemetry.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

// version is set by the build.
var version = "dev"

// Decoding makes much short-lived garbage beside a heap that only grows. The ballast is never touched,
// so it takes no memory, but it keeps collections rare while the heap is small. A memory limit in its
// place would have them run without pause once the heap reached it.
const (
	gcPercent    = 10
	ballastBytes = 256 << 20
)

func main() {
	var ballast []byte
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(gcPercent)
		ballast = make([]byte, ballastBytes)
	}
	var config configFlags
	root := &cobra.Command{
		Use:           "cacheusage",
		Short:         "Prices, explanations, repricing and reports for LLM telemetry",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	config.register(root)
	root.AddCommand(
		checkCommand(&config), explainCommand(&config), pricesCommand(&config), reconcileCommand(&config),
		reportCommand(&config), repriceCommand(&config), restoreCommand(),
	)
	if err := root.Execute(); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, "cacheusage:", table.Safe(line))
		}
		os.Exit(1)
	}
	runtime.KeepAlive(ballast)
}

// format is a --format flag.
type format struct {
	value   string
	choices []string
}

func formatFlag(cmd *cobra.Command, choices ...string) *format {
	f := &format{choices[0], choices}
	cmd.Flags().Var(f, "format", strings.Join(choices, ", "))
	return f
}

func (f *format) String() string { return f.value }

func (*format) Type() string { return "format" }

func (f *format) Set(value string) error {
	if f.value = strings.ToLower(value); !slices.Contains(f.choices, f.value) {
		return fmt.Errorf("use %s", strings.Join(f.choices, ", "))
	}
	return nil
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
