package transcript

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/internal/once"
)

var codex = program{"codex", "codex.rollout"}

// codexReader reads one of Codex's rollouts.
type codexReader struct {
	out *recorder
	place
	total codexCounts // the running total
	// replayed is the time of the last line that a fork copied from its parent, or zero once the copy has ended.
	replayed time.Time

	model, tier string
}

// replayGap ends a fork's copy of its parent's history, which is written in one burst and dated to the fork.
const replayGap = time.Second

func (c *codexReader) read(line *codexLine, sink Sink) {
	if c.out == nil {
		c.out = newRecorder(codex)
	}
	switch line.kind {
	case sessionMeta:
		c.startSession(gjson.GetBytes(line.text, "payload"), parseTime(line.timestamp))
	case turnContext:
		updateIfSaid(&c.model, line.model)
		updateIfSaid(&c.cwd, line.cwd)
		updateIfSaid(&c.tier, line.tier)
	case threadSettings:
		c.tier = gjson.GetBytes(line.text, "payload.thread_settings.service_tier").Str
	case tokenCount:
		c.readCount(line, sink)
	case compacted:
		if at := parseTime(line.timestamp); !c.isReplay(at) {
			sink(c.out.compaction(c.place, at, once.Combine(once.TextKey(c.session), keyOf(line.timestamp))))
		}
	default:
	}
}

func updateIfSaid(s *string, text []byte) {
	if len(text) > 0 {
		update(s, text)
	}
}

func (c *codexReader) startSession(meta gjson.Result, at time.Time) {
	id := meta.Get("id").Str
	if c.isReplay(at) || c.session != "" && c.session == id {
		return // it is the parent's, or the session was resumed
	}
	*c = codexReader{out: c.out, place: place{id, meta.Get("cwd").Str, meta.Get("git.branch").Str, meta.Get("cli_version").Str}}
	agent := ""
	if meta.Get("source.subagent").Exists() {
		agent = id
	}
	setText(c.out.attributes, AgentKey, agent)
	setText(c.out.attributes, "gen_ai.provider.name", meta.Get("model_provider").Str)
	if meta.Get("forked_from_id").Str != "" || meta.Get("source.subagent.thread_spawn").Exists() {
		c.replayed = at
	}
}

func (c *codexReader) isReplay(at time.Time) bool {
	if c.replayed.IsZero() || at.Sub(c.replayed) >= replayGap {
		c.replayed = time.Time{}
		return false
	}
	if at.After(c.replayed) {
		c.replayed = at
	}
	return true
}

// readCount reads a token_count event. Codex repeats the last one, so it is a call only if the running total moved.
func (c *codexReader) readCount(line *codexLine, sink Sink) {
	before, counts := c.total, line.last
	if line.hasTotal {
		if c.total = line.total; c.total == before {
			return
		}
	}
	if !line.hasLast {
		for i := range counts {
			counts[i] = max(c.total[i]-before[i], 0)
		}
	}
	// A full context window zeroes the counts.
	at := parseTime(line.timestamp)
	if counts == (codexCounts{}) || c.isReplay(at) {
		return
	}
	// The identity leaves the session out, since a copy of these lines may stand under another id.
	identity := keyOf(line.timestamp)
	for i, name := range codexCountNames {
		identity = once.Combine(identity, once.Key(counts[i]), once.Key(c.total[i]))
		c.out.attributes.PutInt(name.attribute, counts[i])
	}
	setText(c.out.attributes, "gen_ai.request.model", c.model)
	setText(c.out.attributes, "openai.request.service_tier", c.tier)
	sink(c.out.call(c.place, at, identity))
}
