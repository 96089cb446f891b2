package transcript

import (
	"time"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
)

// Compaction is the name of a record that stands for a summary of the conversation, whose usage is not shown.
const Compaction = "compaction"

// AgentKey is the attribute that names the sub-agent that made a call.
const AgentKey = "agent_id"

// Sink takes a record, which is valid until it returns. Lines that repeat one call give records with one key.
type Sink func(*engine.Source)

// program is a coding agent, by the service and scope that it exports under.
type program struct{ service, scope string }

// place is what a line shares with its neighbours.
type place struct{ session, cwd, branch, version string }

// recorder makes the records of one program. It changes one record into the next, since building each anew
// takes about as long as pricing it.
type recorder struct {
	// attributes are those of the next call. They stay until they are set again.
	attributes pcommon.Map
	// events are those of the next call.
	events ptrace.SpanEventSlice

	program
	place  place
	source engine.Source
}

func newRecorder(of program) *recorder {
	r := &recorder{attributes: pcommon.NewMap(), events: ptrace.NewSpanEventSlice(), program: of}
	r.enter(place{})
	return r
}

func (r *recorder) enter(at place) {
	resource := pcommon.NewMap()
	resource.EnsureCapacity(6)
	setText(resource, "service.name", r.service)
	setText(resource, "session.id", at.session)
	setText(resource, "cwd", at.cwd)
	setText(resource, "gitBranch", at.branch)
	setText(resource, "version", at.version)
	setText(resource, "service.version", at.version)
	r.place, r.source = at, engine.Source{Resource: resource, Scope: r.scope}
}

// call returns the record of a call. Its identity is a key that only the lines of that call share.
func (r *recorder) call(at place, start time.Time, identity once.Key) *engine.Source {
	if at != r.place {
		r.enter(at)
	}
	s := &r.source
	s.Record = dialect.Record{Attributes: r.attributes, Events: r.events, NumEvents: r.events.Len(), Emitter: s.Emitter}
	s.Key, s.Start = once.Combine(once.TextKey(r.service), identity), 0
	if start.After(earliest) && start.Before(latest) {
		s.Start = start.UnixNano()
	}
	return s
}

// A time outside these is as good as none.
var earliest, latest = time.Unix(0, 0), time.Unix(0, 1<<62)

func (r *recorder) compaction(at place, start time.Time, identity once.Key) *engine.Source {
	s := r.call(at, start, identity)
	s.Name, s.Attributes, s.NumEvents = Compaction, pcommon.NewMap(), 0
	return s
}

// setText sets an attribute, or removes it if the text is empty.
func setText(m pcommon.Map, key, text string) {
	switch old, has := m.Get(key); {
	case text == "" && has:
		m.Remove(key)
	case text != "" && (!has || old.Str() != text):
		m.PutStr(key, text)
	}
}

// update sets a string, and allocates only if that changes it.
func update(s *string, text []byte) {
	if *s != string(text) {
		*s = string(text)
	}
}

func keyOf(text []byte) once.Key { return once.Key(xxhash.Sum64(text)) }

// parseTime returns the zero time for a text that is not an ISO 8601 instant.
func parseTime(text []byte) (at time.Time) {
	if at.UnmarshalText(text) == nil {
		return at
	}
	for _, layout := range [...]string{"2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00"} {
		if at, err := time.Parse(layout, string(text)); err == nil {
			return at
		}
	}
	return time.Time{}
}

// countName is a count's attribute in an agent's logs, and its member in the agent's history.
type countName struct{ attribute, member string }
