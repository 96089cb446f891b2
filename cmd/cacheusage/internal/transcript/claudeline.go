package transcript

import "bytes"

// claudeLine is what is needed of one of Claude Code's lines.
type claudeLine struct {
	kind, subtype, request, uuid, time, agent, ttl []byte
	session, cwd, branch, version                  []byte
	sidechain                                      bool
	// wrapped is the line of a sub-agent that a line of progress holds, and wrappedAgent names that sub-agent.
	wrapped, wrappedAgent []byte

	// These are of its message.
	id, model, usage []byte
	unfinished       bool
	frame            []byte // the message without its content, or nil if it has no message
}

// claudeParser reads one line at a time. A line's frame is valid until the next.
type claudeParser struct {
	in    scanner
	frame []byte
}

func (p *claudeParser) parse(text []byte) (line claudeLine, whole bool) {
	in := &p.in
	*in = scanner{line: text}
	for key := range in.members() {
		switch string(key) {
		case "type":
			line.kind = in.text()
		case "subtype":
			line.subtype = in.text()
		case "message":
			p.parseMessage(&line)
		case "data":
			p.parseProgress(&line)
		case "requestId":
			line.request = in.text()
		case "uuid":
			line.uuid = in.text()
		case "timestamp":
			line.time = in.text()
		case "sessionId":
			line.session = in.text()
		case "agentId":
			line.agent = in.text()
		case "isSidechain":
			line.sidechain = string(in.raw()) == "true"
		case "cwd":
			line.cwd = in.text()
		case "gitBranch":
			line.branch = in.text()
		case "version":
			line.version = in.text()
		case "promptCacheRequested":
			line.ttl = in.text()
		default:
			in.skip()
		}
	}
	return line, in.whole()
}

func (p *claudeParser) parseProgress(line *claudeLine) {
	for key := range p.in.members() {
		switch string(key) {
		case "message":
			line.wrapped = p.in.raw()
		case "agentId":
			line.wrappedAgent = p.in.text()
		default:
			p.in.skip()
		}
	}
}

func (p *claudeParser) parseMessage(line *claudeLine) {
	p.frame = append(p.frame[:0], '{')
	for key := range p.in.members() {
		value := p.in.raw()
		switch string(key) {
		case "id":
			line.id = textOf(value)
		case "model":
			line.model = textOf(value)
		case "usage":
			line.usage = value
		case "stop_reason":
			line.unfinished = string(value) == "null"
		case "content":
			// Content bears on the cost only where it says why a model handed the request to another.
			if !bytes.Contains(value, []byte(`fallback"`)) {
				continue
			}
		}
		p.frame = append(append(p.frame, '"'), key...)
		p.frame = append(append(append(p.frame, `":`...), value...), ',')
	}
	p.frame = append(bytes.TrimSuffix(p.frame, []byte(",")), '}')
	line.frame = p.frame
}
