package transcript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
)

var claudeCode = program{"claude-code", "com.anthropic.claude_code.transcript"}

// claudeReader reads Claude Code's transcripts, in which each block of an answer has a line with the usage so far.
// Most of a transcript is tool results, and answers that a later line repeats. The ends of a line show both,
// so neither is parsed.
type claudeReader struct {
	held             []heldLine
	message, request []byte // the ids on the last line, while a further line can be of its request

	parser claudeParser
	out    *recorder
	place  place
}

type heldLine struct {
	number int
	text   []byte
	// repeats is set if the line before it is of the same request.
	repeats bool
}

func (c *claudeReader) reset() {
	clear(c.held)
	*c = claudeReader{held: c.held[:0], parser: claudeParser{frame: c.parser.frame}, out: c.out, place: c.place}
}

// tailBytes reaches back past the usage, and the few short members that follow it.
const tailBytes = 768

func tailOf(text []byte) []byte { return text[max(len(text)-tailBytes, 0):] }

// requestKey is the end of "requestId", from a letter that is rare and so quick to search for.
const requestKey = `questId":"`

// add takes one line, and its head before and after the first nested object begins.
func (c *claudeReader) add(number int, text, flat, nested []byte) {
	if bytes.Contains(flat, []byte(`ype":"user"`)) {
		if len(c.request) == 0 {
			c.message = nil // nothing else shows where a request ends
		}
		return
	}
	message, request := textAfter(nested, `"id":"msg_`), textAfter(tailOf(text), requestKey)
	if request == nil {
		request = textAfter(text, requestKey)
	}
	repeats := message != nil && c.message != nil && bytes.Equal(message, c.message) && bytes.Equal(request, c.request)
	c.held, c.message, c.request = append(c.held, heldLine{number, text, repeats}), message, request
}

// textAfter returns the rest of the JSON string that follows a prefix, or nil.
func textAfter(text []byte, prefix string) []byte {
	_, rest, _ := bytes.Cut(text, []byte(prefix))
	if value, _, whole := bytes.Cut(rest, []byte(`"`)); whole {
		return value
	}
	return nil
}

// read gives a record for each request, from the last of its lines that matters and is whole.
func (c *claudeReader) read(sink Sink) (damaged []archive.Damage) {
	for start, end := 0, 0; start < len(c.held); start = end {
		for end++; end < len(c.held) && c.held[end].repeats; {
			end++
		}
		for _, held := range slices.Backward(c.held[start:end]) {
			if !mattersToClaude(held.text) {
				continue
			}
			if line, whole := c.parser.parse(held.text); whole {
				c.readLine(&line, sink)
				break
			}
			damaged = append(damaged, archive.Damage{Line: held.number, Cause: archive.ErrNotJSON})
		}
	}
	return damaged
}

const compactBoundary = "compact_boundary"

func mattersToClaude(text []byte) bool {
	word := []byte("_tokens")
	return bytes.Contains(tailOf(text), word) || bytes.Contains(text, word) || bytes.Contains(text, []byte(compactBoundary))
}

func (c *claudeReader) readLine(line *claudeLine, sink Sink) {
	if c.out == nil {
		c.out = newRecorder(claudeCode)
		c.out.events.AppendEmpty()
	}
	if string(line.kind) == "progress" {
		inner, _ := c.parser.parse(line.wrapped)
		inner.session, inner.cwd, inner.sidechain, inner.agent = line.session, line.cwd, true, line.wrappedAgent
		inner.time = firstOf(inner.time, line.time)
		*line = inner
	}
	update(&c.place.session, line.session)
	update(&c.place.cwd, line.cwd)
	update(&c.place.branch, line.branch)
	update(&c.place.version, line.version)
	switch {
	case string(line.subtype) == compactBoundary:
		sink(c.out.compaction(c.place, parseTime(line.time), once.Combine(keyOf(line.uuid), keyOf(line.time))))
	case string(line.model) == "<synthetic>": // Claude Code writes its own error messages as answers of this model
	case string(line.kind) == "assistant" && line.frame != nil:
		c.readAnswer(line, sink)
	}
}

func (c *claudeReader) readAnswer(line *claudeLine, sink Sink) {
	id, frame, agent := string(firstOf(line.id, line.uuid)), string(line.frame), ""
	if line.unfinished { // the counts are those of a stream that has not ended
		frame = `{"type":"message_start","message":` + frame + "}"
	}
	if line.sidechain {
		agent = string(firstOf(line.agent, []byte("sidechain")))
	}
	c.out.events.At(0).Attributes().PutStr(dialect.ChunkKey, frame)
	setText(c.out.attributes, "gen_ai.response.id", id)
	setText(c.out.attributes, "request_id", string(line.request))
	setText(c.out.attributes, "gen_ai.provider.name", providerOf(id))
	setText(c.out.attributes, AgentKey, agent)
	setText(c.out.attributes, "cache_ttl", string(line.ttl))

	// A gateway may give one message id to many requests. Without a request id, their prompts tell them apart.
	request := keyOf(line.request)
	if len(line.request) == 0 {
		counts := gjson.ParseBytes(line.usage)
		request = once.Key(counts.Get("input_tokens").Int() + counts.Get("cache_read_input_tokens").Int() + counts.Get("cache_creation_input_tokens").Int())
	}
	sink(c.out.call(c.place, parseTime(line.time), once.Combine(keyOf(firstOf(line.id, line.uuid, line.time)), request)))
}

// providerOf returns the cloud that a message id names, if any.
func providerOf(id string) string {
	switch {
	case strings.HasPrefix(id, "msg_bdrk_"):
		return "aws.bedrock"
	case strings.HasPrefix(id, "msg_vrtx_"):
		return "gcp.vertex_ai"
	}
	return ""
}

// firstOf returns the first text that is not empty.
func firstOf(texts ...[]byte) []byte {
	for _, text := range texts {
		if len(text) > 0 {
			return text
		}
	}
	return nil
}
