package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/clickhouse"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

// repriceRows reprices a database. It changes the rows if they are read with fingerprints.
func (r *repriced) repriceRows(ctx context.Context, config *configFlags, db *clickhouse.Database, reading clickhouse.Reading) (err error) {
	var p progress
	if r.Findings, err = db.Preflight(ctx); err != nil {
		return err
	}
	apply := reading.Fingerprints
	if apply {
		if err := r.prepare(ctx, db, &p); err != nil {
			return err
		}
	}
	plan := db.NewPlan(time.Now())
	r.Diff = &history.Diff{Groups: []history.Group{}, Files: []string{}}
	err = readRows(ctx, config, db, reading, &p, func(part *history.History) error {
		r.Add(part.Diff())
		if r.records += part.Len(); !apply {
			return nil
		}
		return plan.Add(ctx, part)
	})
	r.Round()
	var backup *clickhouse.Backup
	if err == nil {
		backup, err = plan.Save(ctx)
	}
	if err != nil && apply {
		return errors.Join(err, plan.Discard(ctx), errors.New("no row was changed for these prices"))
	} else if backup == nil {
		return err
	}
	return r.applyBackup(ctx, backup, "The backup is saved.", &p)
}

// prepare says what the user must know before any row changes, and finishes the run that was interrupted, if any.
// Deciding anew on rows that are half changed could lose a correction that had not yet reached its call.
func (r *repriced) prepare(ctx context.Context, db *clickhouse.Database, p *progress) error {
	if err := r.Err(); err != nil {
		return err
	}
	for _, warning := range r.Warnings {
		p.say("Warning: %s", table.Safe(warning))
	}
	interrupted, err := db.Interrupted(ctx)
	for _, backup := range interrupted {
		if err == nil {
			err = r.applyBackup(ctx, backup, "An earlier run was interrupted, and is finished first.", p)
		}
	}
	return err
}

func (r *repriced) applyBackup(ctx context.Context, backup *clickhouse.Backup, opening string, p *progress) error {
	restore := "cacheusage restore " + shellWord(backup.Address())
	p.say("%s To undo, also after a crash: %s", opening, table.Safe(restore))
	var tally rowTally
	if err := backup.Apply(ctx, tally.report("Changed", p)); err != nil {
		return fmt.Errorf("%w\nsome rows may have changed: run this again to finish, or %s", err, restore)
	}
	if r.Restore != "" {
		restore += " && " + r.Restore
	}
	r.Applied, r.Backup, r.Restore = true, backup.Address(), restore
	if tally.altered > 0 {
		return fmt.Errorf("something else changed %s meanwhile: run this again to reprice them", table.Plural(tally.altered, "record"))
	}
	return nil
}

// rowTally adds up what was done to each partition.
type rowTally struct{ changed, gone, altered int }

func (t *rowTally) report(verb string, p *progress) func(clickhouse.Outcome) {
	return func(o clickhouse.Outcome) {
		if t.changed, t.gone, t.altered = t.changed+int(o.Changed), t.gone+int(o.Gone), t.altered+int(o.Altered); o.Changed > 0 {
			p.say("%s and verified %s in %s", verb, table.Plural(int(o.Changed), "record"), table.Safe(o.Partition))
		}
	}
}

// rowsText ends the output of a database's reprice.
func (r *repriced) rowsText() string {
	if r.Applied {
		return fmt.Sprintf("The rows are changed. To put them back:\n  %s\n", table.Safe(r.Restore))
	} else if r.Changed == 0 {
		return ""
	}
	var out strings.Builder
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "Warning: %s\n", table.Safe(warning))
	}
	for _, obstacle := range r.Obstacles {
		fmt.Fprintf(&out, "--apply would be refused: %s\n", table.Safe(obstacle))
	}
	return out.String() + "This was a dry run.\n"
}

func restoreRows(cmd *cobra.Command, db *clickhouse.Database) error {
	var tally rowTally
	if err := db.Restore(cmd.Context(), tally.report("Restored", &progress{})); err != nil {
		return err
	}
	text := "Restored " + table.Plural(tally.changed, "record") + ".\n"
	if tally.gone > 0 {
		text += "No longer in the tables: " + table.Plural(tally.gone, "record") + ".\n"
	}
	if _, err := fmt.Fprint(cmd.OutOrStdout(), text); err != nil || tally.altered == 0 {
		return err
	}
	return fmt.Errorf("changed again since the backup, and left as they are: %s\nif a later reprice did that, restore its backup first",
		table.Plural(tally.altered, "record"))
}
