package cacheusageprocessor_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// costOf is the sum of what comes out when these spans are sent in one batch.
func costOf(t *testing.T, spans ...record) float64 {
	return sum[float64](totalKey, newSender(t, nil, false)(spans...)...)
}

// sonnetCost is that of uncached input and output.
func sonnetCost(input, output int64) float64 { return float64(2*input+10*output) / 1e6 }

func callWithID(trace int64, id string, input int64) record {
	attributes := usageOf("chat", input, 10)
	attributes["gen_ai.response.id"] = id
	return record{Trace: trace, ID: 1, Attributes: attributes}
}

func TestLimitOfTheShortestID(t *testing.T) {
	for length, calls := range map[int]float64{16: 1, 15: 2} {
		id := strings.Repeat("x", length)
		assert.InDelta(t, calls*sonnetCost(100, 10), costOf(t, callWithID(1, id, 100), callWithID(2, id, 100)), 1e-12, length)
	}
}

func TestLimitOfCallsWithOneID(t *testing.T) {
	const id = "chatcmpl-0123456789abcdef"
	for calls, copiesCounted := range map[int64]float64{8: 0, 9: 1} {
		spans, want := []record{callWithID(100, id, 100)}, copiesCounted*sonnetCost(100, 10)
		for i := range calls {
			spans, want = append(spans, callWithID(1+i, id, 100*(1+i))), want+sonnetCost(100*(1+i), 10)
		}
		assert.InDelta(t, want, costOf(t, spans...), 1e-12, calls)
	}
}

func TestLimitOfCopiesOfOneCall(t *testing.T) {
	for _, copies := range []int64{32, 33, 100} {
		send, got := newSender(t, nil, false), []values{}
		for trace := range copies {
			got = append(got, send(callWithID(1+trace, "msg_0123456789abcdef", 100))...)
		}
		assert.InDelta(t, sonnetCost(100, 10), sum[float64](totalKey, got...), 1e-12, copies)
	}
}

func TestLimitOfTheTimeBetweenTwins(t *testing.T) {
	for _, c := range []struct {
		startsLater, lasts time.Duration
		calls              float64
	}{
		{0, 10*time.Second + time.Minute, 1},
		{0, 10*time.Second + time.Minute + time.Millisecond, 2},
		{990 * time.Millisecond, 20 * time.Second, 1},
		{1010 * time.Millisecond, 20 * time.Second, 2},
	} {
		inner := record{ID: 1, Scope: "sdk", Lasts: 10 * time.Second, Attributes: usageOf("chat", 100, 10)}
		outer := record{ID: 2, Scope: "gateway", At: defaultTime.Add(c.startsLater), Lasts: c.lasts, Attributes: inner.Attributes}
		assert.InDelta(t, c.calls*sonnetCost(100, 10), costOf(t, inner, outer), 1e-12, c)
	}
}

func TestLimitOfTheSmallestTwinsInTwoProcesses(t *testing.T) {
	for counts, calls := range map[[2]int64]float64{{1000, 32}: 1, {999, 32}: 2, {1000, 31}: 2} {
		seenBy := func(trace int64, name string) record {
			return record{Trace: trace, ID: 1, Scope: name, Resource: values{"service.name": name}, Attributes: usageOf("chat", counts[0], counts[1])}
		}
		assert.InDelta(t, calls*sonnetCost(counts[0], counts[1]), costOf(t, seenBy(1, "app"), seenBy(2, "gateway")), 1e-12, counts)
	}
}

// Calls that are alike but at another time do not use up the candidates.
func TestLimitOfCandidatesForATwin(t *testing.T) {
	for _, candidates := range []int64{256, 257} {
		attributes := usageOf("chat", 100, 10)
		spans := []record{{ID: 1, Scope: "sdk", Lasts: time.Second, Attributes: attributes}}
		for i := range candidates - 1 { // alike calls that start after the first has ended
			spans = append(spans, record{ID: 10 + i, Scope: "gateway", At: defaultTime.Add(5 * time.Second), Lasts: time.Second, Attributes: attributes})
		}
		spans = append(spans, record{ID: 2, Scope: "gateway", Lasts: 10 * time.Second, Attributes: attributes})
		assert.InDelta(t, float64(len(spans)-1)*sonnetCost(100, 10), costOf(t, spans...), 1e-9, candidates)
	}
}

func TestLimitOfChildrenThatAreSearchedForASum(t *testing.T) {
	for _, c := range []struct {
		children, leftOut int64
		found             bool
	}{{14, 5, true}, {15, 5, false}, {64, 2, true}, {64, 3, false}, {65, 2, false}, {65, 0, true}} {
		var spans []record
		var input, output int64
		var want float64
		for i := range c.children {
			spans = append(spans, record{ID: 2 + i, Parent: 1, Attributes: usageOf("chat", 500+7*i, 100+i)})
			if want += sonnetCost(500+7*i, 100+i); i >= c.leftOut {
				input, output = input+500+7*i, output+100+i
			}
		}
		if !c.found {
			want += sonnetCost(input, output)
		}
		assert.InDelta(t, want, costOf(t, append(spans, record{ID: 1, Attributes: usageOf("chat", input, output)})...), 1e-9, c)
	}
}

func TestLimitOfAgentsOneAboveAnother(t *testing.T) {
	for _, agents := range []int64{256, 257, 600} {
		spans := []record{{ID: agents + 1, Parent: agents, Attributes: usageOf("chat", 100, 10)}}
		for i := range agents {
			spans = append(spans, record{ID: 1 + i, Parent: i, Scope: fmt.Sprint(i), Attributes: usageOf("invoke_agent", 100+agents-i, 10)})
		}
		assert.InDelta(t, sonnetCost(100, 10), costOf(t, spans...), 1e-12, agents)
	}
}

// The memory has a mark for each of 70 scopes. Those after them share one.
func TestTwinsAreFoundAmongAnyNumberOfScopes(t *testing.T) {
	send, got, want := newSender(t, nil, false), []values{}, 0.0
	for n := range int64(100) {
		call := usageOf("chat", 100+n, 10)
		for _, scope := range []int64{n, (n + 1) % 100} {
			got = append(got, send(record{Trace: 1 + n, ID: 1 + scope, Scope: fmt.Sprint("scope ", scope), Attributes: call})...)
		}
		want += sonnetCost(100+n, 10)
	}
	assert.InDelta(t, want, sum[float64](totalKey, got...), 1e-12)
}
