package engine

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
)

// Source is a span or a log record, with what stands around it.
type Source struct {
	dialect.Record
	Resource    pcommon.Map
	Scope       string
	Start, End  int64 // Unix nanoseconds
	IsLog       bool
	Trace       once.Key
	Key, Parent once.Key // zero for a log record
	Within      once.Key // the span in which a log record was written

	scopeHash, processHash uint32 // 0 until they are needed
}

// Span returns the record's place in its trace.
func (s *Source) Span(kind dialect.Kind) once.Span {
	return once.Span{Key: s.Key, Parent: s.Parent, Trace: s.Trace.Short(), Tool: kind == dialect.Tool}
}

// WantsSubtree reports whether the record is a span that gets the totals of the calls below it.
func (s *Source) WantsSubtree(kind dialect.Kind) bool {
	return s.Key != 0 && (s.Parent == 0 || kind == dialect.Agent)
}

// origin returns hashes of the record's scope and of the process that made it.
func (s *Source) origin() (scope, process uint32) {
	if s.scopeHash == 0 {
		all := once.Key(1)
		for key, value := range s.Resource.All() {
			if namesProcess(key) {
				all += once.Combine(once.Key(len(key)), once.TextKey(value.Str()), once.Key(value.Int()))
			}
		}
		s.scopeHash, s.processHash = once.TextKey(s.Scope).Short(), all.Short()
	}
	return s.scopeHash, s.processHash
}

func namesProcess(key string) bool {
	switch key {
	case "service.name", "service.namespace", "service.instance.id", "host.name", "container.id", "k8s.pod.name", "process.pid":
		return true
	}
	return false
}

// Lookup returns the first of these attributes that the record or its resource has.
func (s *Source) Lookup(keys ...string) string {
	for _, key := range keys {
		value, ok := s.Attributes.Get(key)
		if !ok {
			value, ok = s.Resource.Get(key)
		}
		if ok {
			return value.AsString()
		}
	}
	return ""
}

// Service returns the name of the service that made the record.
func (s *Source) Service() string { return s.Lookup("service.name") }

// Conversation returns the id of the record's conversation or session.
func (s *Source) Conversation() string { return s.Lookup(ConversationKeys...) }

// ConversationKeys are the attributes that can hold that id, the best first.
var ConversationKeys = []string{"gen_ai.conversation.id", "session.id", "conversation.id", "langfuse.session.id"}
