package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Findings are what a user should know before any row changes.
type Findings struct {
	// Obstacles keep the rows from being changed.
	Obstacles []string `json:"obstacles,omitempty"`
	// Warnings name what is made from the attributes, and will keep the old costs.
	Warnings []string `json:"warnings,omitempty"`
}

// Err returns the obstacles as an error, or nil.
func (f *Findings) Err() error {
	if len(f.Obstacles) == 0 {
		return nil
	}
	return errors.New(strings.Join(f.Obstacles, "\n") + "\nno row was changed")
}

// Preflight finds out whether the tables at the address can be changed, and what would not follow.
func (db *Database) Preflight(ctx context.Context) (*Findings, error) {
	tables, err := db.tables(ctx)
	if err != nil {
		return nil, err
	}
	return db.preflight(ctx, tables)
}

func (db *Database) preflight(ctx context.Context, tables []*table) (*Findings, error) {
	f := &Findings{}
	if readonly, err := one[bool](ctx, db, "SELECT toBool(getSetting('readonly') != 0)", nil); err != nil {
		return nil, err
	} else if readonly {
		f.Obstacles = append(f.Obstacles, "this user's profile has the setting readonly")
	}
	grants := []string{
		"SELECT ON system.mutations", "TABLE ENGINE ON Join", "TABLE ENGINE ON MergeTree",
		"CREATE TABLE, DROP TABLE, INSERT, SELECT, TRUNCATE ON `" + nameEscaper.Replace(db.address.database) + "`." + backupPrefix + "*",
	}
	for _, t := range tables {
		if err := db.inspect(ctx, t, f); err != nil {
			return nil, err
		}
		grants = append(grants, "ALTER UPDATE ON "+t.from)
	}
	for _, grant := range grants {
		if granted, err := one[uint8](ctx, db, "CHECK GRANT "+grant, nil); err != nil {
			return nil, err
		} else if granted == 0 {
			f.Obstacles = append(f.Obstacles, "this user lacks a grant: GRANT "+grant)
		}
	}
	return f, nil
}

// inspect looks at a table's engine, and at all that depends on its attributes.
func (db *Database) inspect(ctx context.Context, t *table, f *Findings) error {
	if t.attributes.store == nil {
		f.Obstacles = append(f.Obstacles, t.name+" is SigNoz's, which is only read")
		return nil
	}
	var p params
	database, name, attributes := p.text(db.address.database), p.text(t.name), p.text(t.column)
	engine, err := one[string](ctx, db, fmt.Sprintf("SELECT engine FROM system.tables WHERE database = %s AND name = %s", database, name), p)
	if err != nil {
		return err
	}
	if obstacle := engineObstacle(engine); obstacle != "" {
		f.Obstacles = append(f.Obstacles, fmt.Sprintf("%s has the engine %s: %s", t.name, engine, obstacle))
	}
	for _, question := range []struct {
		list          *[]string
		format, query string
	}{
		{&f.Obstacles, "%s is sorted or partitioned by its attributes, so they cannot change", `SELECT name FROM system.tables
			WHERE database = %[1]s AND name = %[2]s AND position(concat(sorting_key, partition_key), %[3]s) > 0`},
		// A view that this user cannot see is named too, since it may read the attributes.
		{&f.Warnings, "the materialized view %s will keep the old costs: rebuild what it fills afterwards", `
			SELECT concat(view_database, '.', view_name) FROM system.tables
			ARRAY JOIN dependencies_database AS view_database, dependencies_table AS view_name
			WHERE database = %[1]s AND name = %[2]s AND (view_database, view_name) NOT IN
				(SELECT database, name FROM system.tables WHERE position(as_select, %[3]s) = 0 AND NOT match(as_select, '(SELECT|,|\\.) ?\\*'))`},
		{&f.Warnings, "the column %s has a DEFAULT from the attributes, and will keep its old values", `SELECT concat(table, '.', name) FROM system.columns
			WHERE database = %[1]s AND table = %[2]s AND default_kind = 'DEFAULT' AND position(default_expression, %[3]s) > 0`},
	} {
		names, err := column[string](ctx, db, fmt.Sprintf(question.query, database, name, attributes), p)
		if err != nil {
			return err
		}
		for _, name := range names {
			*question.list = append(*question.list, fmt.Sprintf(question.format, name))
		}
	}
	return nil
}

func engineObstacle(engine string) string {
	switch {
	case engine == "MergeTree", engine == "ReplacingMergeTree":
		return ""
	case engine == "Distributed":
		return "its rows are in the shards' own tables, which this connection cannot change"
	case strings.HasPrefix(engine, "Replicated"), strings.HasPrefix(engine, "Shared"):
		return "each replica would need the new values in a table of its own, and only one server gets them"
	}
	return "only MergeTree and ReplacingMergeTree tables are changed"
}
