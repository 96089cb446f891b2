package caching_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/caching"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/historytest"
)

var noon = time.Date(2026, 12, 28, 12, 0, 0, 0, time.UTC)

// A million tokens of Sonnet 5 cost $2 as input, $2.50 to write for 5m, $4 to write for 1h, and $0.20 to read.
const sonnet, opus = "claude-sonnet-5", "claude-opus-5"

// turn is a call of one conversation, which writes for 5m.
type turn struct {
	minute      int
	model       string
	read, write int
}

func analyze(t *testing.T, now time.Time, turns ...turn) (caching.Waste, []caching.Advice) {
	var file []byte
	for i, c := range turns {
		file = fmt.Appendf(file, `{"isSidechain":false,"sessionId":"s","type":"assistant","timestamp":%q,"message":{"id":"msg_%024d","model":%q,"usage":{"input_tokens":0,`+
			`"output_tokens":0,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"cache_creation":{"ephemeral_5m_input_tokens":%[5]d}}}}`+"\n",
			noon.Add(time.Duration(c.minute)*time.Minute).Format(time.RFC3339), i, c.model, c.read, c.write)
	}
	h := historytest.Load(t, file)
	model := caching.NewModel(h)
	for call := range h.Calls() {
		model.Add(call, true)
	}
	return model.Analyze(now)
}

func TestEachWastedTokenHasOneCause(t *testing.T) {
	first, again, unread := turn{0, sonnet, 0, 10_000}, caching.Loss{Tokens: 10_000, Cost: 0.023}, caching.Loss{Tokens: 2000, Cost: 0.001}
	for name, c := range map[string]struct {
		second turn
		want   caching.Waste
	}{
		"read back":     {turn{5, sonnet, 10_000, 0}, caching.Waste{}},
		"extended":      {turn{1, sonnet, 10_000, 2000}, caching.Waste{Total: 0.001, NeverRead: unread}},
		"expired":       {turn{6, sonnet, 0, 12_000}, caching.Waste{Total: 0.024, Expired: again, NeverRead: unread}},
		"changed":       {turn{5, sonnet, 0, 10_000}, caching.Waste{Total: 0.023, ChangedPrefix: again}},
		"another model": {turn{1, opus, 0, 10_000}, caching.Waste{Total: 0.0575, ModelSwitch: caching.Loss{Tokens: 10_000, Cost: 0.0575}}},
	} {
		got, _ := analyze(t, noon.AddDate(0, 0, 1), first, c.second)
		c.want.Method = caching.Method
		assert.Equal(t, c.want, got, name)
	}
}

func TestAWriteIsNoWasteWhileItCanBeRead(t *testing.T) {
	for after, want := range map[time.Duration]int64{5 * time.Minute: 0, 5*time.Minute + time.Second: 10_000} {
		got, _ := analyze(t, noon.Add(after), turn{0, sonnet, 0, 10_000})
		assert.Equal(t, want, got.NeverRead.Tokens)
	}
}

func TestAdviceFollowsThePauses(t *testing.T) {
	conversation := func(calls, pause int) (turns []turn) {
		for i := range calls {
			if turns = append(turns, turn{i * pause, sonnet, 0, 1000 * (i + 1)}); pause <= 5 {
				turns[i].read, turns[i].write = 1000*i, 1000
			}
		}
		return turns
	}
	// Ten calls read 45,000 tokens and write 10,000 if the cache lasts, and else write all 55,000.
	for want, turns := range map[caching.Advice][]turn{
		{Calls: 10, Actual: 0.034, With5m: 0.034, With1h: 0.049, Choose: "5m"}:                           conversation(10, 1),
		{Calls: 10, Actual: 0.1375, With5m: 0.1375, With1h: 0.049, Choose: "1h"}:                         conversation(10, 20),
		{Calls: 1, Actual: 0.0025, With5m: 0.0025, With1h: 0.004, Undecided: "There are too few calls."}: conversation(1, 20),
	} {
		want.Service, want.Lane = "claude-code", "main"
		_, got := analyze(t, noon.AddDate(0, 0, 1), turns...)
		assert.Equal(t, []caching.Advice{want}, got)
	}
}
