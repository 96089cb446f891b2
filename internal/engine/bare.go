package engine

import (
	"iter"

	"github.com/cacheusage/cacheusage/internal/once"
)

// bareSpan is a span in which a model ran, and that has no usage.
type bareSpan struct {
	scope string
	other int // its index in Others
}

// ScopesWithoutUsage yields the scope of each span of a finished batch in which a model ran, if no record
// in sight can hold that usage: none below it, none of its trace in this batch, and no instant of its
// scope, which is how some emitters report a stream's end.
func (b *Batch) ScopesWithoutUsage() iter.Seq[string] {
	return func(yield func(string) bool) {
		if len(b.bare) == 0 {
			return
		}
		traces, instants := map[uint32]bool{}, map[uint32]bool{}
		for i := range b.Gains {
			traces[b.Others[b.Gains[i].Other].Trace] = true
		}
		for i := range b.Items {
			item := &b.Items[i]
			if traces[item.Trace] = true; item.Length == 0 {
				instants[item.Scope] = true
			}
		}
		for _, span := range b.bare {
			if !traces[b.Others[span.other].Trace] && !instants[once.TextKey(span.scope).Short()] && !yield(span.scope) {
				return
			}
		}
	}
}
