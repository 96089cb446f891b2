//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// transcripts writes Claude Code's sessions: tool results, and answers of one to three lines that repeat their usage.
func transcripts(s shape) filler {
	return func(n int, w *bufio.Writer, random *rand.Rand) (err error) {
		at, cached, sidechain := someTime(random), 0, n%4 == 3
		line := func(body string) {
			at = at.Add(time.Duration(random.ExpFloat64() * float64(20*time.Second)))
			_, writeErr := fmt.Fprintf(w, `{"parentUuid":"%036x","isSidechain":%t,%s,"uuid":"%036x","timestamp":%q,"userType":"external","entrypoint":"cli",`+
				`"cwd":"/home/user/project","sessionId":"%036d","version":"2.1.358","gitBranch":"main"}`+"\n",
				random.Uint64(), sidechain, body, random.Uint64(), at.Format("2006-01-02T15:04:05.000Z"), n)
			err = errors.Join(err, writeErr)
		}
		for turn := range 5 + random.IntN(s.turns) {
			result, prompt, more := text(s.result, random), "", ""
			if s.full {
				prompt = fmt.Sprintf(`"promptId":"%036x",`, random.Uint64())
				more = fmt.Sprintf(`"requestRef":"%036x","promptCacheRequested":"1h","effort":"high","perTurnEffort":null,"madeBy":"model",`, random.Uint64())
			}
			line(prompt + `"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":"` + result + `"}]},"toolUseResult":{"stdout":"` + result + `"}`)
			if s.full && turn%5 == 0 {
				line(`"attachment":{"type":"todo_reminder","content":"` + text(s.answer, random) + `"},"type":"attachment"`)
			}
			written, output := len(result)/4+50, 20+random.IntN(900)
			for range 1 + random.IntN(3) {
				line(fmt.Sprintf(`"message":{"id":"msg_%012d%012d","type":"message","role":"assistant","model":%q,"stop_reason":"tool_use",`+
					`"content":[{"type":"text","text":"%s"}],"usage":{"input_tokens":3,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,`+
					`"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":%[5]d,`+
					`"ephemeral_5m_input_tokens":0},"inference_geo":"","iterations":[],"speed":"standard"}},"requestId":"req_%012[1]d%012[2]d",%[8]s"type":"assistant"`,
					n, turn, models[n%len(models)], text(s.answer, random), written, cached, output, more))
			}
			cached += written
		}
		return err
	}
}
