package history

import (
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
)

// joinReplays finds the answers that a sidechain of Claude Code repeats under a new request id, and
// gives them the key of the original. A message id proves that by itself, unless a gateway gives
// one to many requests: then the prompts must have one size too.
func (h *History) joinReplays() {
	type message struct {
		id     once.ID
		prompt uint32
	}
	type original struct {
		key    once.Key
		reused bool
	}
	// each visits the records of one lane, and keeps the keys that they are given.
	each := func(sidechain bool, visit func(*once.Record)) {
		var record once.Record
		for i := range h.entries.len {
			if e := h.entries.at(i); e.signal == archive.Transcript && e.codingAgent == dialect.ClaudeCode && e.subagent == sidechain {
				h.record(i, &record)
				visit(&record)
				*h.facts.keys.at(i) = record.Key
			}
		}
	}
	byID, bySize := map[once.ID]original{}, map[message]once.Key{}
	each(true, func(r *once.Record) { byID[r.IDs[0]] = original{} })
	if delete(byID, 0); len(byID) == 0 {
		return
	}
	each(false, func(r *once.Record) {
		if first, wanted := byID[r.IDs[0]]; wanted {
			byID[r.IDs[0]] = original{r.Key, first.reused || first.key != 0 && first.key != r.Key}
			bySize[message{r.IDs[0], r.Counts.Prompt}] = r.Key
		}
	})
	each(true, func(r *once.Record) {
		size := message{r.IDs[0], r.Counts.Prompt}
		switch first := byID[r.IDs[0]]; {
		case first.key != 0 && !first.reused && r.IDs[0].Links():
			r.Key = first.key
		case bySize[size] != 0:
			r.Key = bySize[size]
		case r.IDs[0].Links():
			bySize[size] = r.Key // other sidechains may repeat it, where the main transcript is not at hand
		}
	})
}
