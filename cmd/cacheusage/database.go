package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/clickhouse"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
)

// periodMargin is how much more than its period a command reads from a database: the calls just outside may be
// copies of those inside, and show what the cache held.
const periodMargin = time.Hour

// read returns the history at some paths, or in the database at an address. Files are read whole.
func read(cmd *cobra.Command, config *configFlags, paths []string, reading clickhouse.Reading, p *progress) history.Parts {
	return func(yield func(*history.History, error) bool) {
		if !slices.ContainsFunc(paths, clickhouse.IsAddress) {
			yield(load(cmd, config, paths, reading.Options, p))
			return
		}
		errStopped := errors.New("stopped")
		if err := withDatabase(cmd.Context(), paths, func(db *clickhouse.Database) error {
			return readRows(cmd.Context(), config, db, reading, p, func(part *history.History) error {
				if !yield(part, nil) {
					return errStopped
				}
				return nil
			})
		}); err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

// withDatabase connects to the address that is a command's only argument, for as long as use runs.
func withDatabase(ctx context.Context, arguments []string, use func(*clickhouse.Database) error) error {
	if len(arguments) > 1 {
		return errors.New("a clickhouse:// address goes alone, with no other address or path")
	}
	address, err := clickhouse.ParseAddress(arguments[0])
	if err != nil {
		return err
	}
	db, err := clickhouse.Open(ctx, address)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// readRows gives each part of a database's history to take, with its progress on standard error.
func readRows(ctx context.Context, config *configFlags, db *clickhouse.Database, reading clickhouse.Reading, p *progress, take func(*history.History) error) error {
	e, err := config.engine(ctx, !reading.Options.Report)
	if err != nil {
		return err
	}
	reading.Options.Progress = p.add
	defer p.show("Reading", 0)()
	parts, err := db.Read(ctx, e, reading)
	if err != nil {
		return err
	}
	for part, err := range parts {
		if err == nil {
			err = take(part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// days are the --from and --to of a command that takes them only for a database.
type days struct{ from, to bound }

func periodFlags(cmd *cobra.Command) *days {
	var d days
	cmd.Flags().TextVar(&d.from, "from", bound{}, "in ClickHouse, only the traces with a call from this UTC `day` or RFC 3339 instant on")
	cmd.Flags().TextVar(&d.to, "to", bound{}, "likewise, the last `day`, or the instant to stop before")
	return &d
}

func (d *days) period(paths []string) (clickhouse.Period, error) {
	period := clickhouse.Period{From: d.from.in(time.UTC, 0), Until: d.to.in(time.UTC, 1)}
	switch {
	case period != clickhouse.Period{} && !slices.ContainsFunc(paths, clickhouse.IsAddress):
		return period, errors.New("--from and --to are for a clickhouse:// address. Of files, name only those that you want")
	case !period.Until.IsZero() && !period.Until.After(period.From):
		return period, errors.New("--to is before --from")
	}
	return period, nil
}
