package clickhouse

import "fmt"

// attributes is the SQL for a set of attributes, however a table stores them.
type attributes struct {
	keys    string // an array
	entries string // a map from each key to its value
	// keepingWhole, if the column takes maps apart, returns the entries with those under some keys left as JSON.
	keepingWhole func(keys string) string
	// valueOf returns the value under a key, or '' if there is none.
	valueOf func(key string) string
	// typed is set if the values are JSON. Otherwise they are plain text, and their types are lost.
	typed bool
	// store returns what the column holds for a map of entries. It is nil if the column cannot be written.
	store func(entries string) string
}

// textOf returns a value as plain text.
func (a *attributes) textOf(value string) string {
	if a.typed {
		return fmt.Sprintf(`if(startsWith(%[1]s, '"'), JSONExtractString(%[1]s), %[1]s)`, value)
	}
	return value
}

func pairs(entries string) string { return "CAST(" + entries + " AS Array(Tuple(String, String)))" }

// inMap describes a Map(String, String) column.
func inMap(column string) attributes {
	return attributes{
		keys: "mapKeys(" + column + ")", entries: column,
		valueOf: func(key string) string { return column + "[" + key + "]" },
		store: func(entries string) string {
			// The exporter sorts the keys. One that is there twice keeps the order of its values.
			return fmt.Sprintf("CAST(arraySort((entry, place) -> (entry.1, place), %s, arrayEnumerate(mapKeys(%s))) AS Map(String, String))", pairs(entries), entries)
		},
	}
}

// maxDots is the most dots that a key in a JSON column can have and still be read. Deeper keys stay as they are.
const maxDots = 8

// inJSON describes a JSON column, which gives a key with dots back as nested objects. Its entries take
// those apart again. That also works where one key is the start of another, and an object repeats a name.
func inJSON(column string) attributes {
	entries := func(opens string) string {
		return fmt.Sprintf(`CAST(arrayFold((members, depth) -> arrayFlatten(arrayMap(member -> if(startsWith(member.2, '{') AND %s,
			arrayMap(inner -> (concat(member.1, '.', inner.1), inner.2), JSONExtractKeysAndValuesRaw(member.2)), [member]), members)),
			range(%d), JSONExtractKeysAndValuesRaw(toJSONString(%s))) AS Map(String, String))`, opens, maxDots, column)
	}
	return attributes{
		keys: "JSONAllPaths(" + column + ")", typed: true, entries: entries("1"),
		keepingWhole: func(keys string) string { return entries("member.1 NOT IN " + keys) },
		valueOf: func(key string) string {
			return fmt.Sprintf("ifNull(nullIf(toJSONString(getSubcolumn(%s, %s)), 'null'), '')", column, key)
		},
		store: func(entries string) string {
			members := "arrayMap(entry -> concat(toJSONString(entry.1), ':', entry.2), " + pairs(entries) + ")"
			return "CAST(concat('{', arrayStringConcat(" + members + ", ','), '}') AS JSON)"
		},
	}
}

// inSigNozMaps describes the three maps in which SigNoz keeps a span's attributes by their type.
func inSigNozMaps() attributes {
	const entries = "mapConcat(CAST(attributes_string AS Map(String, String)), CAST(attributes_number AS Map(String, String)), CAST(attributes_bool AS Map(String, String)))"
	return attributes{
		keys: "arrayConcat(mapKeys(attributes_string), mapKeys(attributes_number), mapKeys(attributes_bool))", entries: entries,
		valueOf: func(key string) string {
			return fmt.Sprintf(`multiIf(mapContains(attributes_number, %[1]s), toString(attributes_number[%[1]s]),
				mapContains(attributes_bool, %[1]s), toString(attributes_bool[%[1]s]), attributes_string[%[1]s])`, key)
		},
	}
}
