package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// table says where a table of spans or log records keeps each thing. Its fields but name are SQL.
type table struct {
	name, from string
	isLogs     bool

	time, duration       string
	trace, span, parent  string // in hex, or empty
	title, scope, body   string // the title is the name of a span or an event
	service              string
	attributes, resource attributes

	// events is an array, in which eventAttributes describes the item named event.
	events, eventNames string
	eventAttributes    attributes

	// column holds the attributes. keysColumn, if the table has one, lists their keys.
	column, keysColumn string
	describe           func(column string) attributes
}

// The tables that are read unless an address names others. Of SigNoz's two, only the first that exists is.
var (
	exportersTables = []string{"otel_traces", "otel_logs"}
	sigNozTables    = []string{"distributed_signoz_index_v3", "signoz_index_v3"}
)

// tables returns the tables at the address, with those of spans first.
func (db *Database) tables(ctx context.Context) ([]*table, error) {
	return db.tablesNamed(ctx, db.address.tables)
}

func (db *Database) tablesNamed(ctx context.Context, names []string) (tables []*table, err error) {
	types := map[string]map[string]string{}
	var p params
	query := fmt.Sprintf("SELECT table, name, type FROM system.columns WHERE database = %s AND table IN %s",
		p.text(db.address.database), p.list(slices.Concat(names, exportersTables, sigNozTables)))
	for c, err := range each(ctx, db, query, p, func(c *[3]string) []any { return []any{&c[0], &c[1], &c[2]} }) {
		if err != nil {
			return nil, err
		}
		if types[c[0]] == nil {
			types[c[0]] = map[string]string{}
		}
		types[c[0]][c[1]] = c[2]
	}
	missing := func(name string) bool { return types[name] == nil }
	if len(names) == 0 {
		sigNoz := slices.DeleteFunc(slices.Clone(sigNozTables), missing)
		names = append(slices.DeleteFunc(slices.Clone(exportersTables), missing), sigNoz[:min(len(sigNoz), 1)]...)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("the database %s has no otel_traces, otel_logs or signoz_index_v3 that this user can see: name other tables as in %s",
			db.address.database, form)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if missing(name) {
			return nil, fmt.Errorf("the database %s has no table %s that this user can see", db.address.database, name)
		}
		t := layoutOf(types[name])
		if t == nil {
			return nil, fmt.Errorf("%s does not have the columns of the ClickHouse exporter's traces or logs, or of SigNoz's spans", name)
		}
		if t.name, t.from = name, db.qualified(name); t.isLogs {
			tables = append(tables, t)
		} else {
			tables = slices.Insert(tables, 0, t)
		}
	}
	return tables, nil
}

// layoutOf tells a table by the types of its columns, or returns nil.
func layoutOf(types map[string]string) *table {
	optional := func(column, sql string) string {
		if types[column] == "" {
			return "''"
		}
		return sql
	}
	describe := func(column string) func(string) attributes {
		if strings.Contains(types[column], "JSON") {
			return inJSON
		}
		return inMap
	}
	if types["attributes_string"] != "" && types["duration_nano"] != "" {
		return &table{
			time: "timestamp", duration: "duration_nano", trace: "toString(trace_id)", span: "span_id", parent: "parent_span_id",
			service: "resources_string['service.name']", title: "name", scope: optional("scope", "toString(scope.name)"), body: "''",
			attributes: inSigNozMaps(), resource: inMap("resources_string"),
			events: "events", eventNames: "arrayMap(event -> JSONExtractString(event, 'name'), events)",
			eventAttributes: inMap("JSONExtract(event, 'attributeMap', 'Map(String, String)')"),
		}
	}
	t := &table{time: "Timestamp", trace: "TraceId", span: "SpanId", service: "ServiceName", scope: "ScopeName", resource: describe("ResourceAttributes")("ResourceAttributes")}
	switch {
	case types["SpanAttributes"] != "":
		t.column, t.duration, t.parent, t.title, t.body = "SpanAttributes", "Duration", "ParentSpanId", "SpanName", "''"
		if types["Events.Attributes"] != "" {
			t.events, t.eventNames, t.eventAttributes = "`Events.Attributes`", "`Events.Name`", describe("Events.Attributes")("event")
		}
	case types["LogAttributes"] != "":
		t.isLogs, t.column, t.duration, t.parent, t.title, t.body = true, "LogAttributes", "0", "''", optional("EventName", "EventName"), "Body"
	default:
		return nil
	}
	t.describe = describe(t.column)
	if t.attributes = t.describe(t.column); types[t.column+"Keys"] != "" {
		t.keysColumn = t.column + "Keys"
	}
	return t
}

// fingerprint returns a hash by which a row is found again: of what it is, and of these entries for its attributes.
func (t *table) fingerprint(entries string) string {
	return fmt.Sprintf("sipHash64(%s, %s, %s, %s, %s, mapSort(CAST(%s AS Map(String, String))))", t.time, t.trace, t.span, t.scope, t.body, entries)
}
