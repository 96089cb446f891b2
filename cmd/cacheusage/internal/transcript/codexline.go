package transcript

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
)

var codexCountNames = [...]countName{
	{"input_token_count", "input_tokens"}, {"output_token_count", "output_tokens"}, {"cached_token_count", "cached_input_tokens"},
	{"cache_write_token_count", "cache_write_input_tokens"},
}

type codexCounts [len(codexCountNames)]int64

var errCount = errors.New("a token count is not a number")

// codexKind is the type of a line of Codex's, or of the event that the line holds.
type codexKind uint8

const (
	otherLine codexKind = iota
	sessionMeta
	turnContext
	threadSettings
	tokenCount
	compacted
)

func codexKindOf(name []byte) codexKind {
	switch string(name) {
	case "session_meta":
		return sessionMeta
	case "turn_context":
		return turnContext
	case "thread_settings_applied":
		return threadSettings
	case "token_count":
		return tokenCount
	case "compacted":
		return compacted
	}
	return otherLine
}

// codexLine is what can be read from a line without those before it.
type codexLine struct {
	text, timestamp   []byte
	model, cwd, tier  []byte // of a turn
	total, last       codexCounts
	kind              codexKind
	hasTotal, hasLast bool
	badCount          bool
}

// codexParser keeps the lines that matter.
type codexParser struct {
	lines []codexLine
	in    scanner
	// lastCount is the payload of the last line with a running total, unless a session has begun since.
	lastCount []byte
}

func (p *codexParser) reset() {
	clear(p.lines)
	*p = codexParser{lines: p.lines[:0]}
}

// add takes a line and, if it is known, what stands between its first brace and its payload.
func (p *codexParser) add(text, head []byte) error {
	// Most of a rollout is the conversation's items, and counts that repeat the last ones. Neither is parsed.
	payload := text[1+len(head):]
	if bytes.HasSuffix(head, []byte(`"type":"response_item","payload":`)) || bytes.Equal(payload, p.lastCount) {
		return nil
	}
	line := codexLine{text: text}
	p.in = scanner{line: text}
	switch finished := p.parse(&line); {
	case finished && !p.in.whole(), !finished && bytes.Contains(text, []byte("_count")) && !archive.IsWhole(text):
		return archive.ErrNotJSON // another event may have been torn, and have a count written onto its end
	case line.kind == otherLine:
		return nil
	case line.kind == tokenCount && line.badCount:
		return errCount
	case line.kind == tokenCount && line.hasTotal:
		p.lastCount = payload
	case line.kind == sessionMeta:
		p.lastCount = nil
	}
	p.lines = append(p.lines, line)
	return nil
}

// parse reads the line, or stops and returns false as soon as it shows not to matter.
func (p *codexParser) parse(line *codexLine) (finished bool) {
	var kind, event []byte
	for key := range p.in.members() {
		switch string(key) {
		case "timestamp":
			line.timestamp = p.in.text()
		case "type":
			if kind = p.in.text(); string(kind) != codexEvent && codexKindOf(kind) == otherLine {
				return false
			}
		case "payload":
			if event, finished = p.parsePayload(line, string(kind) == codexEvent); !finished {
				return false
			}
		default:
			p.in.skip()
		}
	}
	if string(kind) == codexEvent {
		kind = event
	}
	line.kind = codexKindOf(kind)
	return true
}

const codexEvent = "event_msg"

func (p *codexParser) parsePayload(line *codexLine, isEvent bool) (event []byte, finished bool) {
	for key := range p.in.members() {
		switch string(key) {
		case "type":
			if event = p.in.text(); isEvent && codexKindOf(event) == otherLine {
				return event, false
			}
		case "model":
			line.model = p.in.text()
		case "cwd":
			line.cwd = p.in.text()
		case "service_tier":
			line.tier = p.in.text()
		case "info":
			p.parseInfo(line)
		default:
			p.in.skip()
		}
	}
	return event, true
}

func (p *codexParser) parseInfo(line *codexLine) {
	for key := range p.in.members() {
		switch string(key) {
		case "total_token_usage":
			line.hasTotal = p.in.peek() == '{'
			p.parseCounts(line, &line.total)
		case "last_token_usage":
			line.hasLast = p.in.peek() == '{'
			p.parseCounts(line, &line.last)
		default:
			p.in.skip()
		}
	}
}

func (p *codexParser) parseCounts(line *codexLine, counts *codexCounts) {
	for key := range p.in.members() {
		value := p.in.raw()
		if i := slices.IndexFunc(codexCountNames[:], func(name countName) bool { return name.member == string(key) }); i >= 0 {
			var isCount bool
			counts[i], isCount = parseCount(value)
			line.badCount = line.badCount || !isCount
		}
	}
}

// parseCount reads a number, which a tool that the file went through may have quoted or given a fraction.
func parseCount(raw []byte) (n int64, isCount bool) {
	if n, err := strconv.Atoi(string(raw)); err == nil {
		return int64(n), true
	}
	value := gjson.ParseBytes(raw)
	_, err := strconv.ParseFloat(value.String(), 64)
	return value.Int(), err == nil
}
