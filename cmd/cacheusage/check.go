package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/check"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/clickhouse"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

func checkCommand(config *configFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PATH... | ADDRESS",
		Short: "Say which emitters in a sample of telemetry have exact costs, and what mends the others",
		Args:  cobra.MinimumNArgs(1),
	}
	strict := cmd.Flags().Bool("strict", false, "fail if any emitter has a doubt")
	days := periodFlags(cmd)
	format := formatFlag(cmd, "table", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		period, err := days.period(paths)
		if err != nil {
			return err
		}
		result, err := check.New(read(cmd, config, paths, clickhouse.Reading{Period: period, Options: history.Options{Report: true}}, &progress{}))
		if err != nil {
			return err
		}
		if len(result.Emitters) == 0 {
			return errors.New("no span or log record has LLM usage that is understood: " +
				"name its counts with attributes: {input: [KEY], output: [KEY], model: [KEY]}, or use a tap (docs/taps.md)")
		}
		if format.value == "json" {
			err = writeJSON(cmd.OutOrStdout(), result)
		} else {
			_, err = io.WriteString(cmd.OutOrStdout(), result.Text())
		}
		if err == nil && *strict && result.Unsure() > 0 {
			return fmt.Errorf("there are doubts about %s", table.Plural(result.Unsure(), "emitter"))
		}
		return err
	}
	return cmd
}
