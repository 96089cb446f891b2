package clickhouse

import (
	"context"
	"fmt"
)

// checkTimesAsText fails if a row that is to change has a string that a mutation may turn into a date or a time.
//
// A JSON column gives a value the type that its key had in earlier rows of the same block, if that type fits. So a time
// is stored as a string when it follows other text. A mutation parses the row anew, among other rows and under the server's
// own settings, and cannot be told a value's type. A trial run would have other blocks again, and so proves nothing.
func (b *Backup) checkTimesAsText(ctx context.Context, part partition) error {
	t := part.table
	if !t.attributes.typed {
		return nil
	}
	var p params
	// With max_dynamic_types = 0, no value's type depends on another row. A path whose type the column declares is safe, and
	// is in neither map of stored types. A list of objects or of mixed values has a type that hides theirs, so its text is compared.
	keys, err := column[string](ctx, b.db, fmt.Sprintf(`WITH
			CAST(%[1]s AS JSON(max_dynamic_types = 0)) AS parsed_alone,
			mapConcat(JSONDynamicPathsWithTypes(%[2]s), JSONSharedDataPathsWithTypes(%[2]s)) AS stored_types,
			mapFilter((path, text) -> startsWith(text, '['), %[3]s) AS stored_lists,
			mapFilter((path, text) -> startsWith(text, '['), %[4]s) AS parsed_lists
		SELECT DISTINCT arrayJoin(arrayConcat(
			arrayIntersect(
				mapKeys(mapFilter((path, kind) -> match(kind, 'String') AND NOT match(kind, 'Date'), stored_types)),
				mapKeys(mapFilter((path, kind) -> match(kind, 'Date'), JSONAllPathsWithTypes(parsed_alone)))),
			arrayIntersect(
				mapKeys(mapFilter((path, kind) -> match(kind, 'JSON|Dynamic|Tuple'), stored_types)),
				mapKeys(mapFilter((path, text) -> parsed_lists[path] != text, stored_lists)))))
		FROM %[5]s WHERE _partition_id = %[6]s AND %[7]s IN (SELECT old_fingerprint FROM %[8]s WHERE %[9]s) ORDER BY 1 LIMIT 10`,
		t.attributes.store(t.attributes.entries), t.column, t.attributes.entries, inJSON("parsed_alone").entries,
		t.from, p.text(part.id), t.fingerprint(), b.table(planning), part.condition(&p)), p)
	if err != nil || len(keys) == 0 {
		return err
	}
	return fmt.Errorf("a date or time is stored as a string under %q, and ClickHouse may change its type and spelling when it rewrites "+
		"a JSON column: leave those rows out with --from and --to", keys)
}
