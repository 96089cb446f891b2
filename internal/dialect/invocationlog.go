package dialect

import (
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

// An entry of Bedrock's model invocation log says what it is with this member and value.
const (
	schemaKey     = "schemaType"
	invocationLog = "ModelInvocationLog"
)

// invocationMembers gives, for each key that is read as an attribute, where an entry has its value.
// The entry's own counts come last and so win. The response, or a stream's first frame, adds the split.
var invocationMembers = [...]struct{ key, path string }{
	{"gen_ai.request.model", "modelId"},
	{"gen_ai.operation.name", "operation"},
	{"aws.request_id", "requestId"},
	{"request_data", "input.inputBodyJson"},
	{"gen_ai.usage.raw", "[output.outputBodyJson.usage,output.outputBodyJson.0.message.usage," +
		"{input.inputTokenCount,input.cacheReadInputTokenCount,input.cacheWriteInputTokenCount,output.outputTokenCount}].@join"},
}

func isInvocationLog(members pcommon.Map) bool {
	schema, ok := members.Get(schemaKey)
	return ok && schema.Str() == invocationLog
}

// membersOfInvocation restates an entry, whose counts are spread over its request and its response.
func membersOfInvocation(entry string) pcommon.Map {
	members := pcommon.NewMap()
	members.PutStr("gen_ai.provider.name", "aws.bedrock")
	for _, member := range invocationMembers {
		members.PutStr(member.key, gjson.Get(entry, member.path).String())
	}
	return members
}
