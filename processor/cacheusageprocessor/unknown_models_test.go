package cacheusageprocessor_test

import (
	"bytes"
	"context"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// pasted reads a section as the Collector does, which expands $ and cuts keys at "::".
func pasted(t *testing.T, text string) values {
	resolver, err := confmap.NewResolver(confmap.ResolverSettings{
		URIs: []string{"text:"},
		ProviderFactories: []confmap.ProviderFactory{
			confmap.NewProviderFactory(func(confmap.ProviderSettings) confmap.Provider { return textProvider(text) }),
		},
	})
	require.NoError(t, err)
	section, err := resolver.Resolve(t.Context())
	require.NoError(t, err, text)
	return section.ToStringMap()
}

type textProvider string

func (p textProvider) Retrieve(context.Context, string, confmap.WatcherFunc) (*confmap.Retrieved, error) {
	return confmap.NewRetrievedFromYAML([]byte(p))
}
func (textProvider) Scheme() string                 { return "text" }
func (textProvider) Shutdown(context.Context) error { return nil }

func TestAnUnknownModelIsLoggedOnceWithConfigThatWorks(t *testing.T) {
	const model, provider, writes = "gen_ai.request.model", "gen_ai.provider.name", "gen_ai.usage.cache_write.input_tokens"
	blanks := strings.NewReplacer("USD_PER_1000", "2", "USD", "2", "FACTOR", "1", "KNOWN_MODEL", "gpt-6.2-sol")
	for _, c := range []struct {
		attributes values
		aliasFits  bool // the known model can stand for it
	}{
		{values{model: "house"}, true},
		{values{model: "new \"model\"\x1b[2J"}, true},
		{values{model: "it's ${env:HOME} $$ #1: {a}"}, true},
		{values{model: "ft:gpt-7:acme::x1", provider: "openai"}, true},
		{values{model: "gpt-7", writes: 400, "openai.response.service_tier": "flex"}, true},
		{values{model: "claude-sonnet-9", writes: 400}, false},
		{values{model: "eu.anthropic.claude-sonnet-9-v1:0", writes: 400}, false},
		{values{model: "qwen-new", provider: "prisma", writes: 400, "gen_ai.usage.audio.input_tokens": 10}, false},
	} {
		var log bytes.Buffer
		settings := nopSettings()
		settings.Logger = zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewProductionEncoderConfig()), zapcore.AddSync(&log), zap.WarnLevel))
		call := record{Trace: -1, Attributes: values{"gen_ai.usage.input_tokens": 1000, "gen_ai.prompt": "secret"}}
		maps.Copy(call.Attributes, c.attributes)
		send := spanSender(t, startTraces(t, settings, nil))
		send(call, call)
		send(call)
		require.Equal(t, 1, strings.Count(log.String(), "Unknown model"))
		assert.NotContains(t, log.String(), "secret")

		// What a person copies is the text between the quotes, as the log shows it.
		shown := regexp.MustCompile(`"rates": "(.*)", "alias": "(.*)"}`).FindStringSubmatch(log.String())
		require.NotNil(t, shown, log.String())
		assert.InDelta(t, 0.002, newSender(t, pasted(t, blanks.Replace(shown[1])), false)(call)[0][totalKey], 0, shown[1])
		if c.aliasFits {
			assert.Equal(t, "gpt-6.2-sol", newSender(t, pasted(t, blanks.Replace(shown[2])), false)(call)[0]["cache_usage.model"], shown[2])
		}
	}
}
