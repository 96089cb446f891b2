package check_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/check"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/historytest"
)

func TestEachEmitterHasItsOwnVerdict(t *testing.T) {
	const spanJSON = `{"resourceSpans":[{"scopeSpans":[{"scope":{"name":%q},"spans":[{"traceId":"%032x","spanId":"%016[2]x","startTimeUnixNano":"%d",` +
		`"attributes":[{"key":"gen_ai.request.model","value":{"stringValue":%q}},{"key":"gen_ai.usage.output_tokens","value":{"intValue":"1%[2]d"}},` +
		`{"key":"gen_ai.usage.cache_read.input_tokens","value":{"intValue":"0"}},{"key":"gen_ai.usage.cache_write.input_tokens","value":{"intValue":"0"}},` +
		`{"key":"gen_ai.usage.input_tokens","value":{"intValue":"1%[2]d"}}]}]}]}]}` + "\n"
	const noon = int64(1798459200e9)
	spans := fmt.Appendf(nil, spanJSON, check.Exact, 1, noon, "claude-sonnet-5")
	spans = fmt.Appendf(spans, spanJSON, check.Unpriced, 2, noon, "unheard-of")
	spans = fmt.Appendf(spans, spanJSON, check.Doubtful, 3, noon, "claude-sonnet-5")
	spans = fmt.Appendf(spans, spanJSON, check.Doubtful, 4, noon, "unheard-of")

	result, err := check.New(historytest.Load(t, spans).Whole())
	require.NoError(t, err)
	require.Len(t, result.Emitters, 3)
	for _, emitter := range result.Emitters {
		assert.Equal(t, emitter.Scope, emitter.Verdict, emitter.Doubts.Words())
	}
	assert.Equal(t, 2, result.Unsure())
}
