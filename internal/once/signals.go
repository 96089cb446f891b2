package once

import "iter"

// SameCall reports whether a span and a log record can be one call. Traces and logs are each counted
// once by themselves, so only a sum over both needs this. A log record's Parent is the span in which
// it was written.
func SameCall(span, log *Record) bool {
	switch {
	case idsConflict(span, log):
		return false
	case shareID(span, log):
		return canShareID(span, log) || samePrompt(&span.Counts, &log.Counts)
	case !Agree(span, log):
		return false
	case log.Parent == span.Key:
		return true
	}
	near := span.Process == log.Process
	if span.Trace != 0 && log.Trace != 0 {
		near = span.Trace == log.Trace
	}
	return near && span.Model == log.Model && span.Start()-clockSkew <= log.End && log.End <= span.End+clockSkew
}

// SignalKeys yields the keys by which a record's copy in the other signal is found, the surest first.
func (r *Record) SignalKeys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		ids, span, twins := r.IDKeys(), r.Key, r.TwinKeys()
		if r.Is(Log) {
			span = r.Parent
		}
		for _, key := range [...]Key{ids[0], ids[1], span, twins[0], twins[1]} {
			if key != 0 && !yield(key) {
				return
			}
		}
	}
}
