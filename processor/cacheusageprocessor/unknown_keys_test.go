package cacheusageprocessor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/processor"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	"go.yaml.in/yaml/v3"

	"github.com/cacheusage/cacheusage/processor/cacheusageprocessor"
)

func withUnknownKey(key string) record {
	return record{Attributes: values{"gen_ai.request.model": "gpt-5", "gen_ai.usage.input_tokens": 500, "gen_ai.usage.output_tokens": 20, key: 300}}
}

func TestAnUnknownKeyIsLoggedOnceWithConfigThatMapsIt(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	settings := nopSettings()
	settings.Logger = zap.New(core)
	send, call := spanSender(t, startTraces(t, settings, nil)), withUnknownKey("gen_ai.usage.warm_tokens")
	send(call, call)
	send(call)
	require.Equal(t, 1, logs.Len())

	for field, wantRead := range map[string]int64{"count": 300, "not_billed": 0} {
		var section values
		require.NoError(t, yaml.Unmarshal(fmt.Append(nil, logs.All()[0].ContextMap()[field]), &section))
		got := newSender(t, section, false)(call)[0]
		assert.Nil(t, got["cache_usage.notes"], field)
		assert.Equal(t, wantRead, sum[int64]("cache_usage.tokens.cache_read", got), field)
	}
}

func TestEndlessUnknownKeysAreStillSaidButNotAllLogged(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	settings := nopSettings()
	settings.Logger = zap.New(core)
	send := spanSender(t, startTraces(t, settings, nil))
	for i := range 3000 {
		got := send(withUnknownKey(fmt.Sprintf("gen_ai.usage.warm%d_tokens", i)))[0]
		require.Contains(t, got["cache_usage.notes"], "unknown_usage_key")
	}
	assert.Equal(t, 201, logs.Len())
}

func TestAMemberOfABodyIsNotLoggedIfItsNameIsText(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	settings := nopSettings()
	settings.Logger = zap.New(core)
	p := start(t, func(config component.Config) (processor.Logs, error) {
		return cacheusageprocessor.NewFactory().CreateLogs(t.Context(), settings, config, consumertest.NewNop())
	}, nil)
	for name, lines := range map[string]int{"What did I earn?": 0, "result": 1} {
		batch := logsOf(t, record{Text: `{"model":"gpt-5","` + name + `":{"input_tokens":12,"output_tokens":5}}`})
		require.NoError(t, p.ConsumeLogs(t.Context(), batch))
		assert.Contains(t, logAttributes(batch)[0]["cache_usage.notes"], "unknown_usage_key")
		assert.Len(t, logs.TakeAll(), lines, name)
	}
}
