package history

import (
	"iter"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Call is one call that is counted, or a correction to one that is not among the files.
type Call struct {
	pricing.Result
	Status                       usage.Status // Duplicate for a correction, whose cost is a signed difference
	Service, Scope, Conversation string
	Trace                        string   // in hex, with Options.Traces
	Attributes                   []string // the values of Options.Attributes: the call's, its nearest ancestor's or its resource's
	UnknownKeys                  []string // the attributes with a count that was not understood
	Subagent, Transcript         bool
	Thread                       once.Key
	Duration                     time.Duration // 0 if the record has one time only
	// Profile is a small number that calls share only if they have the same rates and notes.
	Profile uint32
	// Labels is a small number that calls share only if they have the same service, scope, conversation, trace and attributes.
	Labels uint32
	// Where a database has added calls up, Others is how many more this one stands for, and Last is the start of the latest.
	Others int
	Last   int64
}

// Lane says whether the call is a sub-agent's.
func (c *Call) Lane() string {
	if c.Subagent {
		return "sub-agent"
	}
	return "main"
}

// Calls yields each call once, priced or not. The call is valid until the next.
func (h *History) Calls() iter.Seq[*Call] {
	return h.each(func(e *entry) bool { return e.counts() || e.isCorrection })
}

// Duplicates yields the records whose calls are counted on other records.
func (h *History) Duplicates() iter.Seq[*Call] {
	return h.each(func(e *entry) bool { return !e.counts() && !e.isCorrection })
}

func (h *History) each(wanted func(*entry) bool) iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		var call Call
		for i := range h.entries.len {
			e := h.entries.at(i)
			if int(e.speaker) != i || !wanted(e) {
				continue
			}
			result := e.result
			if !e.counts() && e.isCorrection {
				result = h.corrections[i]
			}
			h.store.get(result, &call.Result)
			call.Status, call.Call.Start, call.Profile = e.status, e.start, result.profile
			call.Subagent, call.Transcript, call.Thread = e.subagent, e.signal == archive.Transcript, e.thread
			call.Duration = time.Duration(e.millis) * time.Millisecond
			if h.describe(&call, e.labels); !yield(&call) {
				return
			}
		}
	}
}

// Catalog returns the prices that the history was read with.
func (h *History) Catalog() *pricing.Catalog { return h.pricer.Catalog() }

// Quote returns the rates of a call.
func (h *History) Quote(call *Call) pricing.Quote {
	return h.pricer.Quote(&call.Call, &call.Overrides)
}

// ByModel yields a call as it is or, if other models ran inside it, as one piece for each model.
// The other models' pieces have the status of a correction, since they are no calls of their own.
func (h *History) ByModel(call *Call) iter.Seq[*Call] {
	return func(yield func(*Call) bool) {
		if len(call.Call.Parts) == 0 || call.Status != usage.Priced || !call.Cost.Itemized() {
			yield(call)
			return
		}
		rest, total := *call, 0.0
		var pieces []*Call
		for _, line := range h.pricer.Lines(&call.Call, &call.Overrides) {
			if total += line.Amount; line.Model == call.Cost.Model {
				continue
			}
			piece := *call
			piece.Status = usage.Duplicate
			piece.Cost = pricing.Cost{Provider: call.Cost.Provider, Model: line.Model, Priced: true, Total: line.Amount, Notes: call.Cost.Notes, Split: call.Cost.Split}
			if piece.Cost.Items[line.Item] = line.Amount; !line.Item.IsFee() {
				piece.Cost.Tokens[line.Item] = line.Count
			}
			if call.Cost.HasList && call.Cost.Total > 0 {
				piece.Cost.List, piece.Cost.HasList = line.Amount*call.Cost.List/call.Cost.Total, true
			}
			piece.Cost.Max, piece.Cost.HasMax = line.Amount, call.Cost.HasMax
			rest.Cost.Subtract(&piece.Cost)
			rest.Cost.Max, pieces = rest.Cost.Max-line.Amount, append(pieces, &piece)
		}
		if pricing.RoundSum(total) != pricing.RoundSum(call.Cost.Total) { // it was stored at other prices
			rest, pieces = *call, nil
		}
		for _, piece := range append(pieces, &rest) {
			if !yield(piece) {
				return
			}
		}
	}
}
