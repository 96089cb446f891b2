package transcript

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/internal/once"
)

var geminiCLI = program{"gemini-cli", "gemini-cli"}

// geminiCounts pairs the attributes of Gemini CLI's logs with the keys of its chats.
var geminiCounts = [...]countName{
	{"input_token_count", "input"}, {"output_token_count", "output"}, {"cached_content_token_count", "cached"},
	{"thoughts_token_count", "thoughts"}, {"tool_token_count", "tool"},
}

// geminiReader reads one of Gemini CLI's chats: a whole document, or a header and then a line for each change.
type geminiReader struct {
	out *recorder
	place
	agent string
}

func isGeminiLine(text []byte) (is bool) {
	gjson.ParseBytes(text).ForEach(func(key, value gjson.Result) bool {
		is = key.Str == "projectHash" || key.Str == "$set" || key.Str == "type" && value.Str == "gemini"
		return !is && key.Str != "type"
	})
	return is
}

// read passes over a rewind, since the calls that it hides were still made.
func (g *geminiReader) read(line gjson.Result, sink Sink) {
	if g.out == nil {
		g.out = newRecorder(geminiCLI)
	}
	if change := line.Get("$set"); change.IsObject() {
		line = change
	}
	if g.session = cmp.Or(line.Get("sessionId").Str, g.session); line.Get("kind").Str == "subagent" {
		g.agent = g.session
	}
	for _, message := range append(line.Get("messages").Array(), line) {
		tokens := message.Get("tokens")
		if message.Get("type").Str != "gemini" || !tokens.IsObject() {
			continue
		}
		// A resumed chat repeats its messages, perhaps under another session.
		id, timestamp := message.Get("id").Str, message.Get("timestamp").Str
		if len(id) < once.MinIDLength {
			id += g.session + timestamp
		}
		// Counts go on as text, so that one which is no count is marked as it is on any span.
		for _, name := range geminiCounts {
			setText(g.out.attributes, name.attribute, tokens.Get(name.member).String())
		}
		setText(g.out.attributes, "gen_ai.request.model", message.Get("model").Str)
		setText(g.out.attributes, AgentKey, g.agent)
		sink(g.out.call(g.place, parseTime([]byte(timestamp)), once.TextKey(id)))
	}
}
