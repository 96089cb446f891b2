package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"time"

	client "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// Database is an open connection to the database at an address.
type Database struct {
	address *Address
	conn    driver.Conn
	// canSet is false for a user whose profile forbids any change of settings.
	canSet bool
}

// Open connects to a database.
func Open(ctx context.Context, address *Address) (*Database, error) {
	options, err := address.options()
	if err != nil {
		return nil, err
	}
	conn, err := client.Open(options)
	if err != nil {
		return nil, err
	}
	db := &Database{address: address, conn: conn}
	if db.canSet, err = one[bool](ctx, db, "SELECT toBool(getSetting('readonly') != 1)", nil); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use ClickHouse at %s over its %s protocol: %w", options.Addr[0], options.Protocol, err), conn.Close())
	}
	if err := db.checkResultsAreWhole(ctx); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return db, nil
}

// checkResultsAreWhole refuses the settings under which the server cuts a result short without an error.
func (db *Database) checkResultsAreWhole(ctx context.Context) error {
	settings, err := column[string](ctx, db, `SELECT concat(name, ' = ', value) FROM system.settings
		WHERE endsWith(name, 'overflow_mode') AND value != 'throw' OR name = 'skip_unavailable_shards' AND value != '0'`, nil)
	if err != nil || len(settings) == 0 {
		return err
	}
	return fmt.Errorf("with %s, ClickHouse may leave rows out and not say so: change that in the address or in the user's profile", strings.Join(settings, " and "))
}

// Close ends the connection.
func (db *Database) Close() error { return db.conn.Close() }

// Period is a range of time. From is inside it and Until is not. A zero end is open.
type Period struct{ From, Until time.Time }

// widened returns the period with more time at each end that is not open.
func (p Period) widened(by time.Duration) Period {
	if !p.From.IsZero() {
		p.From = p.From.Add(-by)
	}
	if !p.Until.IsZero() {
		p.Until = p.Until.Add(by)
	}
	return p
}

// overlaps reports whether the period shares any time with one that has both its ends.
func (p Period) overlaps(other Period) bool {
	return other.Until.After(p.From) && (p.Until.IsZero() || other.From.Before(p.Until))
}

// around returns the shortest period that also holds one that has both its ends.
func (p Period) around(other Period) Period {
	if other.From.Before(p.From) {
		p.From = other.From
	}
	if !p.Until.IsZero() && other.Until.After(p.Until) {
		p.Until = other.Until
	}
	return p
}

// params holds the values of a query, which go to the server apart from its text.
type params []driver.NamedValue

// bind adds a value, and returns what stands for it in the query. Over HTTP the values are in the URL,
// whose length has a limit, so one that is used again is sent once.
func bind[T string | int64 | []string](p *params, sqlType string, value T) string {
	i := slices.IndexFunc(*p, func(bound driver.NamedValue) bool { return reflect.DeepEqual(bound.Value, value) })
	if i < 0 {
		i, *p = len(*p), append(*p, client.Named(fmt.Sprintf("p%d", len(*p)), value))
	}
	return "{" + (*p)[i].Name + ":" + sqlType + "}"
}

func (p *params) text(value string) string { return bind(p, "String", value) }

func (p *params) list(values []string) string {
	return bind(p, "Array(String)", append([]string{}, values...))
}

// instant stands for a time, or for the nearest that a count of nanoseconds can hold.
func (p *params) instant(t time.Time) string {
	return "fromUnixTimestamp64Nano(" + bind(p, "Int64", int64(t.Sub(time.Unix(0, 0)))) + ")"
}

// within returns the condition that a time is in a period.
func (p *params) within(time string, period Period) string {
	condition := "1"
	if !period.From.IsZero() {
		condition += " AND " + time + " >= " + p.instant(period.From)
	}
	if !period.Until.IsZero() {
		condition += " AND " + time + " < " + p.instant(period.Until)
	}
	return condition
}

func (p params) arguments() []any {
	arguments := make([]any, len(p))
	for i, value := range p {
		arguments[i] = value
	}
	return arguments
}

var nameEscaper = strings.NewReplacer(`\`, `\\`, "`", "\\`")

// qualified returns the name of one of the database's tables, quoted for a query.
func (db *Database) qualified(table string) string {
	return "`" + nameEscaper.Replace(db.address.database) + "`.`" + nameEscaper.Replace(table) + "`"
}

func (db *Database) exec(ctx context.Context, query string, p params) error {
	return db.conn.Exec(ctx, query, p.arguments()...)
}

// rowsPerBlock bounds what the client holds of a result. The server's default would take over 60 MB a block.
const rowsPerBlock = 4096

// each yields the rows of a result. Fields lists where the columns go.
func each[T any](ctx context.Context, db *Database, query string, p params, fields func(*T) []any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var row T
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		rows, err := db.conn.Query(ctx, query, p.arguments()...)
		if err != nil {
			yield(row, err)
			return
		}
		defer func() {
			cancel()         // or closing would read the rest
			_ = rows.Close() // Its error is that of Err, or says that it was cancelled.
		}()
		for into := fields(&row); err == nil && rows.Next(); {
			if err = rows.Scan(into...); err == nil && !yield(row, nil) {
				return
			}
		}
		if err = errors.Join(err, rows.Err()); err != nil {
			yield(row, err)
		}
	}
}

// inSmallBlocks returns the context for a query with a large result.
func (db *Database) inSmallBlocks(ctx context.Context) context.Context {
	if !db.canSet {
		return ctx
	}
	return client.Context(ctx, client.WithSettings(client.Settings{"max_block_size": rowsPerBlock}))
}

// column returns a result that has one column.
func column[T any](ctx context.Context, db *Database, query string, p params) (values []T, err error) {
	for value, err := range each(ctx, db, query, p, func(value *T) []any { return []any{value} }) {
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// one returns a result that is a single value.
func one[T any](ctx context.Context, db *Database, query string, p params) (value T, err error) {
	err = db.conn.QueryRow(ctx, query, p.arguments()...).Scan(&value)
	return value, err
}
