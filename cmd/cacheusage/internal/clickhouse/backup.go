package clickhouse

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	client "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
)

// A backup is a table with the old and new values of what a reprice changes. Up to one more table stands
// beside it, and its suffix says what was going on, should the command be killed.
const (
	backupPrefix = "cacheusage_backup_"
	planning     = "_planning"  // it gathers the new values, and no row has changed
	applying     = "_applying"  // the backup is whole, and rows are changing
	restoring    = "_restoring" // rows are changing back
)

// Backup is one reprice's table of old and new values.
type Backup struct {
	db   *Database
	name string
}

// Address returns the address that restores the backup.
func (b *Backup) Address() string { return b.db.address.withTable(b.name) }

// backupsWith returns the backups that have a table with this suffix beside them.
func (db *Database) backupsWith(ctx context.Context, suffix string) (backups []*Backup, err error) {
	var p params
	names, err := column[string](ctx, db, fmt.Sprintf("SELECT name FROM system.tables WHERE database = %s AND match(name, %s) ORDER BY name",
		p.text(db.address.database), p.text(`^`+backupPrefix+`\d{8}T\d{9}`+suffix+`$`)), p)
	for _, name := range names {
		backups = append(backups, &Backup{db, strings.TrimSuffix(name, suffix)})
	}
	return backups, err
}

// Interrupted returns the backups of the runs that were killed while rows changed. It removes what others left.
func (db *Database) Interrupted(ctx context.Context) ([]*Backup, error) {
	if backups, err := db.backupsWith(ctx, restoring); err != nil {
		return nil, err
	} else if len(backups) > 0 {
		return nil, fmt.Errorf("a restore was interrupted: finish it with cacheusage restore '%s'", backups[0].Address())
	}
	begun, err := db.backupsWith(ctx, applying)
	if err != nil {
		return nil, err
	}
	planned, err := db.backupsWith(ctx, planning)
	for _, b := range planned {
		if !slices.ContainsFunc(begun, func(other *Backup) bool { return other.name == b.name }) {
			err = errors.Join(err, b.discard(ctx))
		}
	}
	return begun, err
}

// discard removes a backup that was never applied. Its plan goes last, since that shows it to be unfinished.
func (b *Backup) discard(ctx context.Context) error {
	if err := b.drop(ctx, ""); err != nil {
		return err
	}
	return b.drop(ctx, planning)
}

func (b *Backup) table(suffix string) string { return b.db.qualified(b.name + suffix) }

func (b *Backup) drop(ctx context.Context, suffix string) error {
	return b.db.exec(ctx, "DROP TABLE IF EXISTS "+b.table(suffix)+" SYNC", nil)
}

// Plan gathers the changes of a reprice.
type Plan struct {
	backup  *Backup
	changes []change // that are not yet in its table
	exists  bool
}

// NewPlan returns a plan with no changes.
func (db *Database) NewPlan(now time.Time) *Plan {
	return &Plan{backup: &Backup{db, backupPrefix + strings.Replace(now.UTC().Format("20060102T150405.000"), ".", "", 1)}}
}

const changesPerInsert = 10_000

// Add takes the changes in one part of a history, which was read with fingerprints.
func (p *Plan) Add(ctx context.Context, part *history.History) error {
	return part.Rewrite(func(stored history.Trace, contents []archive.Content) error {
		changes, err := stored.(*trace).changes(contents)
		if p.changes = append(p.changes, changes...); err == nil && len(p.changes) >= changesPerInsert {
			return p.flush(ctx)
		}
		return err
	})
}

func (p *Plan) flush(ctx context.Context) error {
	if len(p.changes) == 0 {
		return nil
	}
	b := p.backup
	if !p.exists {
		if err := b.db.exec(ctx, "CREATE TABLE "+b.table(planning)+` (source String, partition_id String, old_fingerprint UInt64, new_values String)
			ENGINE = MergeTree ORDER BY (source, partition_id)`, nil); err != nil {
			return err
		}
		p.exists = true
	}
	// A profile for a collector may have an insert return before its rows can be read.
	batch, err := b.db.conn.PrepareBatch(client.Context(ctx, client.WithSettings(client.Settings{"async_insert": 0})), "INSERT INTO "+b.table(planning))
	if err != nil {
		return err
	}
	for _, c := range p.changes {
		values, err := json.Marshal(c.patch)
		if err == nil {
			err = batch.Append(c.table, c.partition, c.fingerprint, string(values))
		}
		if err != nil {
			return errors.Join(err, batch.Abort())
		}
	}
	p.changes = p.changes[:0]
	return batch.Send()
}

// Discard removes a plan that will not be saved.
func (p *Plan) Discard(ctx context.Context) error {
	if !p.exists {
		return nil
	}
	return p.backup.discard(ctx)
}

// Save makes the backup, from the rows as they are stored. It returns nil if nothing changes.
func (p *Plan) Save(ctx context.Context) (*Backup, error) {
	b := p.backup
	if err := p.flush(ctx); err != nil || !p.exists {
		return nil, err
	}
	if err := b.db.exec(ctx, "CREATE TABLE "+b.table("")+` (source String, partition_id String, trace_id String, span_id String,
		old_fingerprint UInt64, new_fingerprint UInt64, old_values String CODEC(ZSTD), new_values String CODEC(ZSTD))
		ENGINE = MergeTree ORDER BY (source, partition_id) COMMENT 'cacheusage backup, format 1'`, nil); err != nil {
		return nil, err
	}
	partitions, err := b.partitions(ctx, planning)
	if err != nil {
		return nil, err
	}
	for _, part := range partitions {
		if err := b.save(ctx, part); err != nil {
			return nil, fmt.Errorf("saving %s: %w", part, err)
		}
	}
	return b, nil
}

// save adds the old values of one partition. It fails unless they would give each row back exactly.
func (b *Backup) save(ctx context.Context, part partition) error {
	if err := b.checkTimesAsText(ctx, part); err != nil {
		return err
	}
	var p params
	t := part.table
	columns := t.column
	if t.keysColumn != "" {
		columns += ", " + t.keysColumn
	}
	restored := t.patched("new_attributes", "old_values")
	differs := fingerprintOf("row_identity", t.describe(restored)) + " != old_fingerprint"
	if t.attributes.typed {
		differs = restored + " != " + t.column // which compares the types too
	}
	return b.db.exec(ctx, fmt.Sprintf(`INSERT INTO %s
		SELECT source, partition_id, row_trace, row_span, old_fingerprint, %s, old_values, new_values FROM (
			SELECT *, %s AS new_attributes, %s AS old_values
			FROM (SELECT %s AS row_trace, %s AS row_span, %s AS row_identity, %s, %s AS old_fingerprint FROM %s WHERE _partition_id = %s) AS stored
			INNER JOIN (SELECT DISTINCT * FROM %s WHERE %s) AS planned USING old_fingerprint
			LIMIT 1 BY old_fingerprint)
		WHERE NOT throwIf(%s, 'a row would not be the same after a restore')`,
		b.table(""), fingerprintOf("row_identity", t.describe("new_attributes")),
		t.patched(t.column, "new_values"), t.undoing("new_values"),
		t.trace, t.span, t.identity(), columns, t.fingerprint(), t.from, p.text(part.id), b.table(planning), part.condition(&p), differs), p)
}

// partition is one of a table's.
type partition struct {
	table *table
	id    string
}

func (part partition) String() string { return "partition " + part.id + " of " + part.table.name }

// condition picks the partition's rows from a backup.
func (part partition) condition(p *params) string {
	return fmt.Sprintf("source = %s AND partition_id = %s", p.text(part.table.name), p.text(part.id))
}

// partitions returns those that the backup, or a table beside it, has changes for.
func (b *Backup) partitions(ctx context.Context, suffix string) (partitions []partition, err error) {
	sources, err := column[string](ctx, b.db, "SELECT DISTINCT source FROM "+b.table(suffix), nil)
	if err != nil || len(sources) == 0 {
		return nil, err
	}
	tables, err := b.db.tablesNamed(ctx, sources)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		var p params
		ids, err := column[string](ctx, b.db, fmt.Sprintf("SELECT DISTINCT partition_id FROM %s WHERE source = %s ORDER BY partition_id", b.table(suffix), p.text(t.name)), p)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			partitions = append(partitions, partition{t, id})
		}
	}
	return partitions, nil
}
