package history

import (
	"encoding/hex"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/transcript"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// A record's labels are the texts that a report groups it by. They are kept joined, in this order,
// so that records which share them all share one string.
const (
	serviceLabel = iota
	scopeLabel
	traceLabel
	unknownKeysLabel
	conversationLabel
	// From here on are the record's values of Options.Attributes, and then its resource's.
	firstAttribute
)

const (
	labelSeparator = "\x00"
	keySeparator   = "\x01"
	// maxLabelBytes cuts a label that is really content.
	maxLabelBytes = 512
)

func appendLabel(out []byte, text string) []byte {
	if text != "" {
		out = append(out, strings.ReplaceAll(usage.Clip(text, maxLabelBytes), labelSeparator, "\uFFFD")...)
	}
	return append(out, labelSeparator...)
}

// appendLabels adds a record's labels to a buffer.
func (b *blockReader) appendLabels(out []byte, s *engine.Source, conversation string, unknownKeys []string) []byte {
	out = appendLabel(appendLabel(out, s.Service()), s.Scope)
	if id, known := b.traceIDs[s.Trace]; known {
		out = hex.AppendEncode(out, id[:])
	}
	out = appendLabel(appendLabel(append(out, labelSeparator...), strings.Join(unknownKeys, keySeparator)), conversation)
	for _, attributes := range [...]pcommon.Map{s.Attributes, s.Resource} {
		for _, key := range b.options.Attributes {
			out = appendLabel(out, textOf(attributes, key))
		}
	}
	return out
}

func textOf(attributes pcommon.Map, key string) string {
	if value, has := attributes.Get(key); has {
		return value.AsString()
	}
	return ""
}

// passesOnLabels reports whether a span without usage has a label for the calls below it.
func (b *blockReader) passesOnLabels(s *engine.Source, conversation string) bool {
	return conversation != "" || slices.ContainsFunc(b.options.Attributes, func(key string) bool { return textOf(s.Attributes, key) != "" })
}

func conversationOf(s *engine.Source, reading *dialect.Reading) string {
	conversation := s.Conversation()
	if conversation == "" && reading.CodingAgent == dialect.Codex && reading.Kind == dialect.Agent {
		// A turn has this key twice: first for a thread of the process, and then for the conversation.
		for key, value := range s.Attributes.All() {
			if key == "thread.id" {
				conversation = value.Str()
			}
		}
	}
	return conversation
}

// lastLabels is what the record before had.
type lastLabels struct {
	resource pcommon.Map // set if the labels came from that alone
	text     extent
	thread   once.Key
}

// label gives a record its labels, and says which prompt its call extends.
func (b *blockReader) label(rec *record, s *engine.Source, reading *dialect.Reading) {
	// A transcript's records have their service and conversation on a resource that many share.
	fromResource := b.signal == archive.Transcript && len(b.options.Attributes)+len(reading.UnknownKeys) == 0
	if !fromResource || s.Resource != b.last.resource {
		conversation := conversationOf(s, reading)
		b.last = lastLabels{text: b.addLabels(s, conversation, reading.UnknownKeys), thread: s.Trace}
		if conversation != "" {
			b.last.thread = once.TextKey(conversation)
		}
		if fromResource {
			b.last.resource = s.Resource
		}
	}
	rec.labelText, rec.thread = b.last.text, b.last.thread
	// Coding agents name a sub-agent on the record. For other emitters the trace shows it.
	if rec.codingAgent == dialect.ClaudeCode || rec.signal == archive.Transcript {
		agent, source := s.Lookup(transcript.AgentKey), ""
		if rec.signal != archive.Transcript {
			source = s.Lookup("query_source")
		}
		if rec.subagent = agent != "" || strings.HasPrefix(source, "agent"); rec.subagent {
			rec.thread += once.TextKey(agent + source)
		}
	}
}

// labelsOf returns the labels with this number. The caller must not change them.
func (h *History) labelsOf(number uint32) []string {
	if missing := len(h.labels.values) - len(h.splitLabels); missing > 0 {
		h.splitLabels = append(h.splitLabels, make([][]string, missing)...)
	}
	if h.splitLabels[number] == nil {
		h.splitLabels[number] = strings.Split(h.labels.values[number], labelSeparator)
	}
	return h.splitLabels[number]
}

// describe gives a call the labels with this number.
func (h *History) describe(call *Call, number uint32) {
	l := h.labelsOf(number)
	call.Service, call.Scope, call.Trace, call.Conversation = l[serviceLabel], l[scopeLabel], l[traceLabel], l[conversationLabel]
	call.Labels, call.UnknownKeys, call.Attributes = number, nil, call.Attributes[:0]
	if l[unknownKeysLabel] != "" {
		call.UnknownKeys = strings.Split(l[unknownKeysLabel], keySeparator)
	}
	count := len(h.options.Attributes)
	for i, value := range l[firstAttribute : firstAttribute+count] {
		if value == "" {
			value = l[firstAttribute+count+i]
		}
		call.Attributes = append(call.Attributes, value)
	}
}

// inheritLabels gives each call the conversation and attributes that it lacks: from its other copies,
// or else from the nearest span above it that has them.
func (s *settler) inheritLabels() {
	type pair struct{ own, other uint32 }
	filled := map[pair]uint32{}
	fill := func(own, other uint32) uint32 {
		if other == own || other == noLabels {
			return own
		}
		number, known := filled[pair{own, other}]
		if !known {
			number = s.fillLabels(own, other)
			filled[pair{own, other}] = number
		}
		return number
	}
	// Ancestors are read as they were, so that the order of the calls does not matter.
	inherited := make([]uint32, len(s.records))
	for r := range int32(len(s.records)) {
		e := s.entryOf(r)
		if inherited[r] = e.labels; !s.lacksLabels(e.labels) {
			continue
		}
		copies := s.Decision.Calls[s.Verdicts[r].Call].Copies
		if !e.counts() {
			copies = []int32{r}
		}
		for _, i := range copies {
			inherited[r] = fill(inherited[r], s.entryOf(i).labels)
		}
		for _, i := range copies {
			for place := range s.Ancestors(i) {
				inherited[r] = fill(inherited[r], s.labelsAt(place))
			}
		}
	}
	for r, number := range inherited {
		e := s.entryOf(int32(r))
		if number == e.labels {
			continue
		}
		if conversation := s.labelsOf(number)[conversationLabel]; conversation != s.labelsOf(e.labels)[conversationLabel] && !e.subagent {
			e.thread = once.TextKey(conversation)
		}
		e.labels = number
	}
}

// inheritable returns those of a record's labels that can come from another record.
func (h *History) inheritable(labels []string) []string {
	return labels[conversationLabel : firstAttribute+len(h.options.Attributes)]
}

func (h *History) lacksLabels(number uint32) bool {
	return slices.Contains(h.inheritable(h.labelsOf(number)), "")
}

// fillLabels returns the number of a record's labels with their blanks filled from another's.
func (h *History) fillLabels(own, other uint32) uint32 {
	labels := slices.Clone(h.labelsOf(own))
	blanks := h.inheritable(labels)
	for i, value := range h.inheritable(h.labelsOf(other)) {
		if blanks[i] == "" {
			blanks[i] = value
		}
	}
	return h.labels.number([]byte(strings.Join(labels, labelSeparator)))
}
