package clickhouse

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/dialect"
)

// The address that restores a backup must lead back to it.
func FuzzAddress(f *testing.F) {
	f.Add("clickhouse://me@[::1]:9440/my%20db/spans,logs?secure=true&protocol=http")
	f.Add(" CLICKHOUSE://localhost/otel/ ")
	f.Add("clickhouse://me:secret@localhost/otel")
	f.Add("clickhouse://localhost/a%40b")
	f.Fuzz(func(t *testing.T, text string) {
		address, err := ParseAddress(text)
		if err != nil {
			return
		}
		again, err := ParseAddress(address.withTable("backup"))
		require.NoError(t, err)
		require.Equal(t, []string{address.url.Host, address.database, "backup"}, append([]string{again.url.Host, again.database}, again.tables...))
	})
}

// Whatever a row holds, it decodes, and has no change unless something writes to it.
func FuzzRows(f *testing.F) {
	f.Add("0af7651916cd43dd8448eb211c80319c\xFFb7ad6b7169203331\xFF\xFFchat\xFFsdk\xFF20261201", "count\xFFname\xFF12\xFF\"a\"", "message_start\xFFcount\xFF1\xFEexception", true)
	f.Add("", "count\xFFcount\xFFNaN\xFF1e999", "\xFE", false)
	f.Fuzz(func(t *testing.T, names, attributes, events string, typed bool) {
		keys := needs{"count": dialect.Numeric}
		spans := &source{table: &table{}, own: keys, ofEvents: keys}
		spans.attributes.typed = typed
		stored := &trace{
			sources: []*source{spans, {table: &table{isLogs: true}}},
			rows:    []row{{table: 1, names: names, own: attributes, events: events}, {names: names, resource: attributes, own: attributes, events: events}},
		}
		contents := slices.Collect(stored.Decode())
		require.Equal(t, []archive.Signal{archive.Logs, archive.Traces}, []archive.Signal{contents[0].Signal, contents[1].Signal})
		changes, _ := stored.changes(contents) // JSON has no NaN
		require.Empty(t, changes)
	})
}
