// Package transcript turns the history files of Claude Code, Codex and Gemini CLI into records as those
// agents would export them, so that they are read, priced and counted like any other.
package transcript

import (
	"bytes"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
)

// IsLine reports whether a JSON object is from a transcript, with usage or without.
func IsLine(text []byte) bool {
	return gjson.GetBytes(text, "type").Type == gjson.String || gjson.GetBytes(text, "projectHash").Exists()
}

// Recognize returns the object on a line of a file, if the line's ends show that it is Claude Code's or Codex's.
// That is so for nearly all their lines, which then need not be tried as telemetry.
func Recognize(line []byte) (text []byte, ok bool) {
	text = bytes.TrimSpace(line)
	if len(text) == len(line) || len(text) == 0 || line[0] != '{' || text[len(text)-1] != '}' {
		return nil, false
	}
	flat, _ := headOf(text)
	return text, isCodexHead(flat) || isClaudeHead(flat)
}

// headBytes reaches past the short members that a line starts with.
const headBytes = 400

// headOf returns the start of an object, before and after its first nested object begins.
func headOf(text []byte) (flat, nested []byte) {
	flat, nested, _ = bytes.Cut(text[1:min(len(text), headBytes)], []byte("{"))
	return flat, nested
}

func isCodexHead(flat []byte) bool { return bytes.HasSuffix(flat, []byte(`"payload":`)) }

// isClaudeHead looks for "isSidechain" from a letter that is rare, and so quick to search for.
func isClaudeHead(flat []byte) bool { return bytes.Contains(flat, []byte(`Sidechain"`)) }

// Lines takes a run of lines from one file. The zero value is ready to use.
// Claude Code's lines stand alone, and Read gives their records. The others wait for a Session.
type Lines struct {
	// Damaged holds the lines that cannot be read. It is whole once Read has returned.
	Damaged []archive.Damage

	claude claudeReader
	codex  codexParser
	gemini []gjson.Result
}

// Reset empties the lines, and keeps their memory for the next run.
func (l *Lines) Reset() {
	l.Damaged, l.gemini = nil, nil
	l.claude.reset()
	l.codex.reset()
}

// Add takes one line, which is a JSON object as far as its ends show. Its text must stay as it is until it has been read.
func (l *Lines) Add(number int, text []byte) {
	flat, nested := headOf(text)
	var err error
	switch {
	case isCodexHead(flat):
		err = l.codex.add(text, flat)
	case isClaudeHead(flat):
		l.claude.add(number, text, flat, nested)
	case gjson.GetBytes(text, "payload").IsObject():
		err = l.codex.add(text, nil)
	case !isGeminiLine(text):
		l.claude.add(number, text, flat, nested)
	case archive.IsWhole(text):
		l.gemini = append(l.gemini, gjson.ParseBytes(text))
	default:
		err = archive.ErrNotJSON
	}
	if err != nil {
		l.Damaged = append(l.Damaged, archive.Damage{Line: number, Cause: err})
	}
}

// Read gives the records of Claude Code's lines.
func (l *Lines) Read(sink Sink) { l.Damaged = append(l.Damaged, l.claude.read(sink)...) }

// NeedSession reports whether any lines wait for a Session.
func (l *Lines) NeedSession() bool { return len(l.codex.lines)+len(l.gemini) > 0 }

// Session holds what the earlier lines of a file have said. The zero value is a file's start.
type Session struct {
	codex  codexReader
	gemini geminiReader
}

// Read gives the records of the lines that waited. It must get a file's lines in order.
func (s *Session) Read(lines *Lines, sink Sink) {
	for i := range lines.codex.lines {
		s.codex.read(&lines.codex.lines[i], sink)
	}
	for _, line := range lines.gemini {
		s.gemini.read(line, sink)
	}
}
