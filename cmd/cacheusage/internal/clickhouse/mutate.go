package clickhouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// direction is one of the two ways in which a backup changes rows. Its fields but suffix are the backup's columns.
type direction struct{ suffix, from, to, values string }

var (
	forward  = direction{applying, "old_fingerprint", "new_fingerprint", "new_values"}
	backward = direction{restoring, "new_fingerprint", "old_fingerprint", "old_values"}
)

// Outcome is what was done to the records of one partition.
type Outcome struct {
	Partition string
	Changed   uint64
	// Gone counts the records that have been deleted since the backup was saved, as by a TTL.
	Gone uint64
	// Altered counts those that something else has changed since, which are left as they are.
	Altered uint64
}

// Apply gives the rows their new values. It takes up where an earlier try ended.
func (b *Backup) Apply(ctx context.Context, done func(Outcome)) error {
	return b.change(ctx, forward, done)
}

// Restore gives the rows of the backup at the address their old values.
func (db *Database) Restore(ctx context.Context, done func(Outcome)) error {
	backups, err := db.backupsWith(ctx, "")
	if err != nil {
		return err
	}
	at := slices.IndexFunc(backups, func(b *Backup) bool { return slices.Equal(db.address.tables, []string{b.name}) })
	if at < 0 {
		lines := []string{fmt.Sprintf("the address must name a backup, and the database %s has %d", db.address.database, len(backups))}
		for _, b := range backups {
			lines = append(lines, b.Address())
		}
		return errors.New(strings.Join(lines, "\n  "))
	}
	b := backups[at]
	if err := b.checkAccess(ctx); err != nil {
		return err
	}
	if err := b.createLookup(ctx, restoring); err != nil {
		return err
	}
	// A reprice that was killed may have left a mutation running.
	if _, err := b.await(ctx); err != nil {
		return err
	}
	if err := errors.Join(b.drop(ctx, planning), b.drop(ctx, applying)); err != nil {
		return err
	}
	return b.change(ctx, backward, done)
}

func (b *Backup) checkAccess(ctx context.Context) error {
	partitions, err := b.partitions(ctx, "")
	if err != nil {
		return err
	}
	var tables []*table
	for _, part := range partitions {
		tables = append(tables, part.table)
	}
	findings, err := b.db.preflight(ctx, slices.Compact(tables))
	if err != nil {
		return err
	}
	return findings.Err()
}

// createLookup makes the table in which a mutation finds each row's patch. It holds one partition's at a time, in the server's memory.
func (b *Backup) createLookup(ctx context.Context, suffix string) error {
	return b.db.exec(ctx, "CREATE TABLE IF NOT EXISTS "+b.table(suffix)+" (fingerprint UInt64, patch String) ENGINE = Join(ANY, LEFT, fingerprint)", nil)
}

func (b *Backup) change(ctx context.Context, d direction, done func(Outcome)) error {
	if _, err := b.await(ctx); err != nil {
		return err
	}
	partitions, err := b.partitions(ctx, "")
	if err != nil {
		return err
	}
	for _, part := range partitions {
		outcome, err := b.changePartition(ctx, d, part)
		if err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
		done(outcome)
	}
	return b.drop(ctx, d.suffix)
}

func (b *Backup) changePartition(ctx context.Context, d direction, part partition) (Outcome, error) {
	before, err := b.count(ctx, d, part)
	outcome := Outcome{Partition: part.String(), Changed: before.waiting, Gone: before.gone, Altered: before.altered}
	if err != nil || before.waiting == 0 {
		return outcome, err
	}
	if err := b.mutate(ctx, d, part); err != nil {
		return outcome, err
	}
	after, err := b.count(ctx, d, part)
	if err == nil && after.right+after.gone < before.waiting+before.onlyRight+before.gone {
		err = errors.New("after the mutation, some rows do not have the values that they should")
	}
	return outcome, err
}

// states counts a partition's records in the backup. One whose stale copy has come in again is both waiting and right.
type states struct{ waiting, right, onlyRight, gone, altered uint64 }

func (b *Backup) count(ctx context.Context, d direction, part partition) (s states, err error) {
	var p params
	t, inPartition := part.table, "_partition_id = "+p.text(part.id)
	query := fmt.Sprintf(`WITH stored AS (SELECT %s FROM %s WHERE %s)
		SELECT countIf(waits), countIf(is_right), countIf(is_right AND NOT waits), countIf(NOT is_there), countIf(is_there AND NOT waits AND NOT is_right)
		FROM (SELECT %s IN stored AS waits, %s IN stored AS is_right,
			cityHash64(trace_id, span_id) IN (SELECT cityHash64(%s, %s) FROM %[2]s WHERE %[3]s) AS is_there FROM %[8]s WHERE %[9]s)`,
		t.fingerprint(t.attributes.entries), t.from, inPartition, d.from, d.to, t.trace, t.span, b.table(""), part.condition(&p))
	err = b.db.conn.QueryRow(ctx, query, p.arguments()...).Scan(&s.waiting, &s.right, &s.onlyRight, &s.gone, &s.altered)
	return s, err
}

// mutate patches the rows of one partition, and waits until that is done.
func (b *Backup) mutate(ctx context.Context, d direction, part partition) error {
	var fill, alter params
	t, lookup := part.table, b.table(d.suffix)
	patch := fmt.Sprintf("joinGet(%s, 'patch', %s)", lookup, t.fingerprint(t.attributes.entries))
	attributes := t.patched(t.column, patch)
	assignments := t.column + " = " + attributes
	if t.keysColumn != "" {
		// The list also has the keys of null values, which a JSON column does not store.
		assignments += fmt.Sprintf(", %[1]s = arraySort(arrayDistinct(arrayConcat(arrayFilter(key -> NOT has(%[2]s, key), %[1]s), %[3]s)))",
			t.keysColumn, t.attributes.keys, t.describe(attributes).keys)
	}
	if err := b.db.exec(ctx, "TRUNCATE TABLE "+lookup, nil); err != nil {
		return err
	}
	query := fmt.Sprintf("INSERT INTO %s SELECT %s, %s FROM %s WHERE %s", lookup, d.from, d.values, b.table(""), part.condition(&fill))
	if err := b.db.exec(ctx, query, fill); err != nil {
		return err
	}
	query = fmt.Sprintf("ALTER TABLE %s UPDATE %s IN PARTITION ID %s WHERE %s != ''", t.from, assignments, alter.text(part.id), patch)
	// A server that is set to wait for mutations reports their failure here, and they must still be ended.
	started := b.db.exec(ctx, query, alter)
	failure, err := b.await(ctx)
	if failure != "" {
		return errors.Join(fmt.Errorf("the mutation failed: %s", failure), err)
	}
	return cmp.Or(started, err)
}

// await waits for the backup's mutations. One that fails is ended, since the server would try it for ever.
func (b *Backup) await(ctx context.Context) (failure string, err error) {
	var p params
	ours := fmt.Sprintf("database = %s AND position(command, %s) > 0 AND NOT is_done", p.text(b.db.address.database), p.text(b.name))
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		failures, err := column[string](ctx, b.db, "SELECT latest_fail_reason FROM system.mutations WHERE "+ours, p)
		if err != nil || len(failures) == 0 {
			return "", err
		}
		if failure := strings.Join(failures, ""); failure != "" {
			return failure, b.db.exec(ctx, "KILL MUTATION WHERE "+ours, p)
		}
		time.Sleep(pause)
	}
}
