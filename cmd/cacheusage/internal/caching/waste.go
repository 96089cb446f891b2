package caching

import "github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"

// Method says how waste and advice are estimated.
const Method = "Estimated from token counts and times, since telemetry does not show prompts. " +
	"A call leaves a cached prefix as long as what it read and wrote. A write that no later call reads or repeats " +
	"wastes its premium over plain input. A call that reads less than its conversation's last prefix writes the rest again, " +
	"which wastes the write rate less the read rate. For each TTL, the same calls are replayed with prefixes that last that long."

// Loss is tokens, and what was wasted on them.
type Loss struct {
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`
}

func (l *Loss) add(tokens uint32, rate float64) {
	l.Tokens, l.Cost = l.Tokens+int64(tokens), l.Cost+float64(tokens)*max(rate, 0)
}

// Waste is what cache writes cost for nothing. No token is in two of its parts.
type Waste struct {
	Total         float64 `json:"total"`
	NeverRead     Loss    `json:"never_read"`
	Expired       Loss    `json:"rewritten_after_expiry"`
	ChangedPrefix Loss    `json:"rewritten_after_changed_prefix"`
	ModelSwitch   Loss    `json:"rewritten_after_model_switch"`
	Method        string  `json:"method"`
}

func (m *Model) waste(now int64) Waste {
	waste := Waste{Method: Method}
	rewrites := [...]*Loss{expired: &waste.Expired, changedPrefix: &waste.ChangedPrefix, modelSwitch: &waste.ModelSwitch}
	for i := range m.uses {
		u := &m.uses[i]
		if !u.covered {
			continue
		}
		rewrites[u.cause].add(u.rewritten, u.writeRate()-u.kind.read)
		// A write that has not expired yet may still be read.
		if u.start+u.ttl() < now {
			waste.NeverRead.add(u.write-max(u.used, u.rewritten), u.writeRate()-u.kind.uncached)
		}
	}
	waste.Total = waste.NeverRead.Cost + waste.Expired.Cost + waste.ChangedPrefix.Cost + waste.ModelSwitch.Cost
	table.RoundSums(&waste.Total, &waste.NeverRead.Cost, &waste.Expired.Cost, &waste.ChangedPrefix.Cost, &waste.ModelSwitch.Cost)
	return waste
}
