package usage

import "strings"

// MaxIDBytes is the length at which a model or provider id is cut, which makes it unknown.
const MaxIDBytes = 256

// Clip makes text from telemetry fit to keep: at most this many bytes, valid UTF-8, and trimmed.
func Clip(text string, bytes int) string {
	text = strings.TrimSpace(text)
	return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), bytes)], ""))
}
