package dialect

import (
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/merge"
)

// maxBodyMembers is how many members of a log record's JSON body are read.
const maxBodyMembers = 256

// BodyMayMatter is false for most log bodies that have no usage.
func (t *Table) BodyMayMatter(body pcommon.Value) bool {
	switch body.Type() {
	case pcommon.ValueTypeStr:
		text := body.Str()
		return strings.HasPrefix(text, "{") && len(text) <= merge.MaxFrameBytes && strings.Contains(text, "oken")
	case pcommon.ValueTypeMap:
		for name := range body.Map().All() {
			if t.counted.passes(name) && t.isCounted(name) || bodyEnds.has(name) || name == schemaKey {
				return true
			}
		}
	default:
	}
	return false
}

// membersOf returns the members of a log record's body, which are then read as attributes are.
func membersOf(body pcommon.Value) pcommon.Map {
	var members pcommon.Map
	if body.Type() == pcommon.ValueTypeMap {
		members = body.Map()
	} else {
		members = membersOfJSON(body.Str())
	}
	if isInvocationLog(members) {
		return membersOfInvocation(textOf(body))
	}
	return members
}

func membersOfJSON(text string) pcommon.Map {
	members := pcommon.NewMap()
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		switch value.Type {
		case gjson.JSON: // as bytes, to tell it from a text that looks like JSON
			members.PutEmptyBytes(key.Str).FromRaw([]byte(value.Raw))
		case gjson.Number:
			if n := value.Int(); float64(n) == value.Num {
				members.PutInt(key.Str, n)
			} else {
				members.PutDouble(key.Str, value.Num)
			}
		case gjson.Null:
		default:
			members.PutStr(key.Str, value.String())
		}
		return members.Len() < maxBodyMembers
	})
	return members
}

// isMessage reports whether an event's body is what a user, a tool or a model wrote.
func isMessage(event string) bool {
	return event == "gen_ai.choice" || strings.HasPrefix(event, "gen_ai.") && strings.HasSuffix(event, ".message")
}
