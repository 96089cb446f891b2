package engine

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
)

// Source is a span or a log record, with what stands around it.
type Source struct {
	dialect.Record
	Resource   pcommon.Map
	Scope      string
	Start, End int64 // Unix nanoseconds
	once.Span        // zero for a log record
	Trace      once.Key
	Within     once.Key // the span in which a log record was written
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
func (s *Source) Conversation() string {
	return s.Lookup("gen_ai.conversation.id", "session.id", "conversation.id", "langfuse.session.id")
}
