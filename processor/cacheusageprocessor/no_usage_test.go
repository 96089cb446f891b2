package cacheusageprocessor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestACallWithoutUsageIsLoggedOnce(t *testing.T) {
	chat := values{"gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-5"}
	agent := values{"gen_ai.operation.name": "invoke_agent"}
	counts := values{"gen_ai.request.model": "gpt-5", "gen_ai.usage.input_tokens": 500, "gen_ai.usage.output_tokens": 20}
	for name, c := range map[string]struct {
		batches  [][]record
		warnings int
	}{
		"a call":                            {[][]record{{{ID: 1, Attributes: chat}}, {{ID: 2, Attributes: chat}}}, 1},
		"an agent":                          {[][]record{{{ID: 1, Attributes: agent}}}, 1},
		"a call beside another trace's":     {[][]record{{{ID: 1, Attributes: chat}, {Trace: 2, ID: 2, Lasts: time.Second, Attributes: counts}}}, 1},
		"a call with its usage below it":    {[][]record{{{ID: 1, Attributes: chat}, {ID: 2, Parent: 1, Attributes: counts}}}, 0},
		"an agent whose call came earlier":  {[][]record{{{ID: 2, Parent: 1, Attributes: counts}}, {{ID: 1, Attributes: agent}}}, 0},
		"an application's own span":         {[][]record{{{ID: 1, Attributes: values{"entity.type": "car", "model": "Civic"}}}}, 0},
		"a call that failed":                {[][]record{{{ID: 1, Attributes: values{"gen_ai.operation.name": "chat", "model": "gpt-5", "error.type": "429"}}}}, 0},
		"an agent that is made and not run": {[][]record{{{ID: 1, Attributes: values{"gen_ai.operation.name": "create_agent", "model": "gpt-5"}}}}, 0},
	} {
		settings, warnings := warnedSettings()
		send := spanSender(t, startTraces(t, settings, nil))
		for _, batch := range c.batches {
			send(batch...)
		}
		assert.Equal(t, c.warnings, warnings.FilterMessageSnippet(noUsageWarning).Len(), name)
	}
}
