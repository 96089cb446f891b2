package clickhouse

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
)

// markerKey tells apart the deliveries of one record that differed before a reprice and would not after it,
// so that a restore can give each its own values back.
const markerKey = "cache_usage.repriced_from"

// patch has the new value of each attribute that changes, in its table's form. One that goes is nil.
type patch map[string]*string

// patchType is that of a patch in SQL, where it is stored as JSON.
const patchType = "Map(String, Nullable(String))"

// change is a patch for the rows that have a fingerprint.
type change struct {
	table, partition string
	fingerprint      uint64
	patch            patch
}

// changes compares a trace's rows with its messages, which have been rewritten.
func (t *trace) changes(contents []archive.Content) (changes []change, err error) {
	type identity struct {
		table uint8
		start int64
		span  string
	}
	type delivery struct {
		row   *row
		after map[string]string
		patch patch
	}
	records := map[identity][]delivery{}
	for r, attributes := range t.attributesIn(contents) {
		s, stored := t.sources[r.table], pcommon.NewMap()
		s.decodeAttributes(r, stored)
		before, err := encode(stored, s.attributes.typed)
		if err != nil {
			return nil, err
		}
		after, err := encode(attributes, s.attributes.typed)
		if err != nil {
			return nil, err
		}
		id := identity{r.table, r.start, r.splitNames().span}
		records[id] = append(records[id], delivery{r, after, difference(before, after)})
	}
	for _, deliveries := range records {
		for _, d := range deliveries {
			if len(d.patch) == 0 {
				continue
			}
			s := t.sources[d.row.table]
			for _, other := range deliveries {
				if other.row.fingerprint != d.row.fingerprint && maps.Equal(other.after, d.after) {
					d.patch[markerKey] = new(marker(d.row.fingerprint, s.attributes.typed))
				}
			}
			changes = append(changes, change{s.name, d.row.splitNames().partition, d.row.fingerprint, d.patch})
		}
	}
	return changes, nil
}

func marker(fingerprint uint64, typed bool) string {
	text := strconv.FormatUint(fingerprint, 16)
	if typed {
		return `"` + text + `"`
	}
	return text
}

// encode returns attributes as the exporter writes them.
func encode(attributes pcommon.Map, typed bool) (map[string]string, error) {
	values := make(map[string]string, attributes.Len())
	for key, value := range attributes.All() {
		if values[key] = value.AsString(); typed {
			text, err := json.Marshal(value.AsRaw())
			if err != nil {
				return nil, fmt.Errorf("%s: %w", key, err)
			}
			values[key] = string(text)
		}
	}
	return values, nil
}

func difference(before, after map[string]string) patch {
	changed := patch{}
	for key, value := range after {
		if old, had := before[key]; !had || old != value {
			changed[key] = &value
		}
	}
	for key := range before {
		if _, stays := after[key]; !stays {
			changed[key] = nil
		}
	}
	return changed
}

// patched returns the SQL for what an attribute column holds once a patch is applied to it.
func (t *table) patched(column, patch string) string {
	a, changed := t.describe(column), fmt.Sprintf("JSONExtract(%s, '%s')", patch, patchType)
	all := fmt.Sprintf("mapUpdate(CAST(%s AS %s), %s)", a.entries, patchType, changed)
	return a.store(fmt.Sprintf("CAST(mapFilter((key, value) -> isNotNull(value), %s) AS Map(String, String))", all))
}

// undoing returns the SQL for the patch that undoes another on a row.
func (t *table) undoing(patch string) string {
	keys := fmt.Sprintf("JSONExtractKeys(%s)", patch)
	absent := fmt.Sprintf("mapFromArrays(%[1]s, arrayMap(key -> CAST(NULL AS Nullable(String)), %[1]s))", keys)
	present := fmt.Sprintf("mapFilter((key, value) -> has(%s, key), CAST(%s AS %s))", keys, t.attributes.entries, patchType)
	return fmt.Sprintf("toJSONString(mapUpdate(%s, %s))", absent, present)
}
