package cacheusageprocessor_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// unrelatedRecord returns a record that is no copy of any with another n. It is a call in one of several
// shapes, after any number of messages, or a span without usage.
func unrelatedRecord(n int64, random *rand.Rand) record {
	attributes := usageOf("chat", 2000+n, 100+n)
	for i := range random.IntN(4) * 40 {
		attributes[fmt.Sprintf("llm.input_messages.%d.message.role", i)] = "user"
	}
	switch random.IntN(6) {
	case 0:
		attributes = values{"http.request.method": "POST"}
	case 1:
		attributes["gen_ai.request.model"] = "a-model-with-no-price"
	case 2: // its input leaves the cache out, and is set right
		attributes["gen_ai.usage.cache_read.input_tokens"], attributes["gen_ai.usage.cost"] = 90_000+n, 0.5
	case 3:
		attributes["gen_ai.usage.cache_write.input_tokens"] = 1 + n
	case 4:
		attributes = values{"llm.model_name": "gpt-5", "llm.token_count.prompt": 2000 + n, "llm.token_count.completion": 100 + n}
	}
	return record{Trace: n, ID: n * int64(random.IntN(2)), Parent: 1 << 20, Attributes: attributes}
}

func TestARecordComesOutOfAnyBatchAsItDoesAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, section := range []values{{}, {"breakdown": false}, {"reprice": true, "rules": []values{{"multiplier": 0.5}}}, {"reprice": true, "backends": []string{"phoenix"}}} {
		for _, logs := range []bool{false, true} {
			earlier, alone := newSender(t, values{"backends": []string{"langfuse"}}, logs), newSender(t, section, logs)
			var records []record
			var want []values
			for n := range int64(300) {
				r := unrelatedRecord(n+1, random)
				if random.IntN(3) == 0 {
					r.Attributes = earlier(r)[0]
				}
				records, want = append(records, r), append(want, alone(r)[0])
			}
			for i, got := range newSender(t, section, logs)(records...) {
				require.Equal(t, want[i], got, "record %d with %v, as a log record: %v", i, section, logs)
			}
		}
	}
}

func TestNoLogBodyIsKeptAfterItsBatch(t *testing.T) {
	const bodies, size = 20, 1 << 20
	send := newSender(t, nil, true)
	send(record{Attributes: usageOf("chat", 1, 1)})
	before := liveHeap()
	for n := bodies; n > 0; n-- { // each has one member less, so the last of the one before is not written over
		members := ""
		for i := range n {
			members += fmt.Sprintf(`"n%d_%d":1,`, n, i)
		}
		send(record{Text: `{` + members + `"model":"gpt-5","text":"tokens` + strings.Repeat(" ", size) + `"}`})
	}
	require.Less(t, liveHeap()-before, bodies*size/4)
}
