package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/backup"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/clickhouse"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

// repriced is the outcome of the reprice command.
type repriced struct {
	*history.Diff
	records              int
	Applied              bool   `json:"applied"`
	Backup               string `json:"backup,omitempty"`
	Restore              string `json:"restore,omitempty"` // the command that undoes it
	*clickhouse.Findings        // only for a database
}

func repriceCommand(config *configFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reprice PATH... | ADDRESS",
		Short: "Work out the costs in stored telemetry again; a dry run unless --apply is given",
		Args:  cobra.MinimumNArgs(1),
	}
	apply := cmd.Flags().Bool("apply", false, "save the files or the values that change, then replace them")
	folder := cmd.Flags().String("backup", "", "a new folder for the saved files (default ./cacheusage-backup-TIME)")
	dropOverrides := cmd.Flags().Bool("drop-overrides", false, "also reprice costs that came from a discount, a price or a TTL rule that --config lacks")
	days := periodFlags(cmd)
	format := formatFlag(cmd, "table", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *apply && slices.Contains(paths, archive.Stdin) {
			return errors.New("--apply changes files, so it cannot take standard input")
		}
		period, err := days.period(paths)
		if err != nil {
			return err
		}
		var result repriced
		options := history.Options{DropOverrides: *dropOverrides}
		switch {
		case !slices.ContainsFunc(paths, clickhouse.IsAddress):
			err = result.repriceFiles(cmd, config, paths, options, *apply, *folder)
		case *folder != "":
			err = errors.New("--backup names a folder for files. In ClickHouse the backup is a table")
		default:
			err = withDatabase(cmd.Context(), paths, func(db *clickhouse.Database) error {
				return result.repriceRows(cmd.Context(), config, db, clickhouse.Reading{Period: period, Options: options, Fingerprints: *apply})
			})
		}
		if err != nil {
			return err
		}
		if format.value == "json" {
			return writeJSON(cmd.OutOrStdout(), result)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), result.text())
		return err
	}
	return cmd
}

func (r *repriced) repriceFiles(cmd *cobra.Command, config *configFlags, paths []string, options history.Options, apply bool, folder string) error {
	var p progress
	h, err := load(cmd, config, paths, options, &p)
	if err != nil {
		return err
	}
	if r.Diff, r.records = h.Diff(), h.Len(); !apply {
		return nil
	}
	return r.apply(cmd.Context(), h, folder, &p)
}

// untilInterrupted returns a context that ends at a signal to stop, so that staged files can be removed first.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func (r *repriced) apply(ctx context.Context, h *history.History, folder string, p *progress) error {
	var paths []string
	for _, file := range h.Files {
		paths = append(paths, file.Path)
	}
	backup.Sweep(paths)
	changes, err := h.Changes()
	if err != nil || len(changes) == 0 {
		return err
	}
	if r.Backup, err = filepath.Abs(cmp.Or(folder, "cacheusage-backup-"+time.Now().UTC().Format("20060102T150405.000Z"))); err != nil {
		return err
	}
	var size int64
	for _, c := range changes {
		size += c.Info.Size()
	}
	defer p.show("Rewriting", size)()
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	err = backup.Replace(ctx, changes, r.Backup, func() {
		r.Restore = "cacheusage restore " + shellWord(r.Backup)
		p.say("The backup is saved. To undo, also after a crash: %s", table.Safe(r.Restore))
	})
	if r.Applied = err == nil; err != nil && r.Restore == "" {
		return fmt.Errorf("%w\nno file was changed", err)
	}
	return err
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func shellWord(s string) string {
	switch {
	case plainWord.MatchString(s):
		return s
	case runtime.GOOS == "windows":
		return `"` + s + `"`
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func (r *repriced) text() string {
	money := table.MoneyFor(max(r.Before, r.After)).Format
	t := table.Table{Labels: 3, Header: []string{"change", "cause", "model", "records", "before", "after", "difference"}}
	for _, g := range r.Groups {
		t.Add(g.Change, g.Cause, g.Model, table.Count(g.Records), money(g.Before), money(g.After), money(g.After-g.Before))
	}
	var out strings.Builder
	if len(t.Rows) > 0 {
		out.WriteString(t.String() + "\n")
	}
	fmt.Fprintf(&out, "%s, %s changed: %s before, %s after\n", table.Plural(r.Calls, "call"), table.Count(r.Changed), money(r.Before), money(r.After))
	for _, line := range []struct {
		n          int
		noun, text string
	}{
		{r.Apportioned, "trace", fmt.Sprintf("had a roll-up's 1h writes apportioned, %s with an exact fit to the lanes", table.Count(r.Fitted))},
		{r.Unpriced, "call", "with no price"},
		{r.Kept, "call", "kept at the stored cost, which came from a price or a rule that this run lacks: pass the collector's --config, or --drop-overrides"},
		{r.Damaged, "damaged line", "left unchanged"},
	} {
		if line.n > 0 {
			fmt.Fprintln(&out, table.Plural(line.n, line.noun), line.text)
		}
	}
	switch {
	case r.records == 0:
		out.WriteString("No span or log record has LLM usage. For a coding agent's history, use report.\n")
	case r.Findings != nil:
		out.WriteString(r.rowsText())
	case r.Applied:
		fmt.Fprintf(&out, "Replaced %s. To undo:\n  %s\n", table.Plural(len(r.Files), "file"), table.Safe(r.Restore))
	case len(r.Files) > 0:
		fmt.Fprintf(&out, "This was a dry run. --apply would replace %s.\n", table.Plural(len(r.Files), "file"))
	}
	return out.String()
}

func restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore BACKUP | ADDRESS",
		Short: "Put back exactly the files or the values that reprice --apply replaced",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if clickhouse.IsAddress(args[0]) {
				return withDatabase(cmd.Context(), args, func(db *clickhouse.Database) error { return restoreRows(cmd, db) })
			}
			ctx, stop := untilInterrupted(cmd.Context())
			defer stop()
			restored, err := backup.Restore(ctx, args[0])
			var out strings.Builder
			for _, path := range restored {
				fmt.Fprintln(&out, "Restored", table.Safe(path))
			}
			if err == nil && len(restored) == 0 {
				out.WriteString("Every file is already as it was saved.\n")
			}
			_, writeErr := io.WriteString(cmd.OutOrStdout(), out.String())
			return errors.Join(err, writeErr)
		},
	}
}
