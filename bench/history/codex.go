//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

type codexUsage struct{ input, cached, output int }

func (u codexUsage) String() string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":%d,"total_tokens":%d}`,
		u.input, u.cached, u.output, u.output/3, u.input+u.output)
}

// rollouts writes Codex's sessions. Each turn repeats the last count, and
// every fourth session is a fork that opens with a copy of the counts of the one before.
func rollouts(s shape) filler {
	var (
		counts []string
		total  codexUsage
		at     time.Time
	)
	return func(n int, w *bufio.Writer, random *rand.Rand) (err error) {
		line := func(kind, payload string) {
			_, writeErr := fmt.Fprintf(w, `{"timestamp":%q,"type":%q,"payload":{%s}}`+"\n", at.Format("2006-01-02T15:04:05.000Z"), kind, payload)
			err = errors.Join(err, writeErr)
		}
		meta := fmt.Sprintf(`"id":"%036d","cwd":"/home/user/project","model_provider":"openai"`, n)
		if at = at.Add(time.Hour); n%4 == 3 {
			meta += fmt.Sprintf(`,"forked_from_id":"%036d"`, n-1)
		} else {
			counts, total, at = nil, codexUsage{}, someTime(random)
		}
		line("session_meta", meta)
		for _, count := range counts {
			line("event_msg", count)
		}
		prompt, turn, limits := 0, `"model":"gpt-5"`, func() string { return "" }
		if s.full {
			turn = `"cwd":"/home/user/project","approval_policy":"on-request","sandbox_policy":{"type":"workspace-write","network_access":false},` +
				turn + `,"effort":"medium","summary":"auto"`
			limits = func() string {
				return fmt.Sprintf(`,"rate_limits":{"primary":{"used_percent":%d.0,"window_minutes":300,"resets_at":%d},"secondary":null}`, random.IntN(100), at.Unix())
			}
		}
		for range 5 + random.IntN(s.turns) {
			at = at.Add(time.Duration(2+random.IntN(40)) * time.Second)
			line("turn_context", turn)
			if len(counts) > 0 {
				line("event_msg", counts[len(counts)-1]+limits())
			}
			if s.full {
				thought := text(s.answer, random)
				line("event_msg", `"type":"agent_reasoning","text":"`+thought+`"`)
				line("response_item", `"type":"reasoning","summary":[{"type":"summary_text","text":"`+thought+`"}],"content":null`)
				line("response_item", `"type":"function_call","name":"shell","arguments":"`+text(100, random)+`"`)
			}
			result := text(s.result, random)
			line("response_item", `"type":"function_call_output","output":"`+result+`"`)
			last := codexUsage{prompt + len(result)/4 + 50, prompt, 20 + random.IntN(900)}
			prompt, total = last.input, codexUsage{total.input + last.input, total.cached + last.cached, total.output + last.output}
			counts = append(counts, fmt.Sprintf(`"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s}`, total, last))
			at = at.Add(5 * time.Second)
			line("event_msg", counts[len(counts)-1]+limits())
		}
		return err
	}
}
