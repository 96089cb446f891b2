// Package once decides which records describe one call, and what that call costs.
// The decision is a function of the set of records alone: it has no lock, clock or memory.
// docs/counting.md states the rules.
package once

import (
	"math"
	"time"

	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Span is the place of a span in its trace.
type Span struct {
	Key, Parent Key
	Trace       uint32 // a hash, or 0 outside any trace
	Tool        bool   // it stands for a tool's run
}

// Record is what the decision needs to know of a span or a log record with usage.
type Record struct {
	Span
	IDs [2]ID // of the response and of the request
	// DuplicateOf is the record that an earlier pass counted in this one's place, or corrected with it.
	DuplicateOf Key
	End         int64 // Unix nanoseconds
	Length      Ticks
	// Scope, Process and Model are hashes. Model is 0 if the record names none.
	Scope, Process, Model uint32
	Counts                Counts
	Traits                Traits
}

// Start returns when the record began, in Unix nanoseconds.
func (r *Record) Start() int64 { return r.End - int64(r.Length)<<tickBits }

// Is reports whether the record has any of these traits.
func (r *Record) Is(traits Traits) bool { return r.Traits&traits != 0 }

// Ticks is a length of time in units of 66 microseconds, which holds three days in four bytes.
type Ticks uint32

const tickBits = 16

// TicksOf returns a length of time, rounded down.
func TicksOf(length time.Duration) Ticks { return Ticks(min(max(length, 0)>>tickBits, math.MaxUint32)) }

// Traits is a set of facts about a record. Saved memory holds these bits, so none may move.
type Traits uint32

// What a record says of itself.
const (
	// Priced records have a cost, and something that it is for.
	Priced Traits = 1 << iota
	// Agent records hold the usage of a run, which may be that of the calls below them.
	Agent
	// Repeated records come from an emitter that always reports the same usage on other records too.
	Repeated
	// Uncounted records are left out by the user's rule, because their calls are counted elsewhere.
	Uncounted
	// Free records were answered from a gateway's cache. They carry the id of the call that filled it.
	Free
	// InexactOutput records have an output count that other copies need not share.
	InexactOutput
	// ClaudeCode records come from Claude Code.
	ClaudeCode
	// WrapsClaudeCode agents repeat the ClaudeCode records below them, and no others.
	WrapsClaudeCode
	// Log records are not spans.
	Log

	// Kept records have the cost that an earlier pass gave them.
	Kept
	// WasPriced records were priced by an earlier pass.
	WasPriced
	// WasDuplicate records were made duplicates by an earlier pass.
	WasDuplicate
	// WasCorrection records are duplicates on which an earlier pass put a correction.
	WasCorrection
	// WasTwin records are duplicates that an earlier pass matched by their counts.
	WasTwin
)

// What a decision finds out that no further record can undo. A record that is given these traits
// back needs none of the records that showed them.
const (
	// SumOfCalls records have the counts of some of their descendants, added up.
	SumOfCalls Traits = 1 << (16 + iota)
	// CallsSeen records are roll-ups with one of their own calls accounted for.
	CallsSeen
	// ReusedResponseID and ReusedRequestID records have an id that many different calls have.
	ReusedResponseID
	ReusedRequestID

	// Findings are all of those.
	Findings = SumOfCalls | CallsSeen | ReusedResponseID | ReusedRequestID
)

// Item is a record with its call, and what it carries on to the backend.
type Item struct {
	Record
	pricing.Result
	Outcome
}

// DescribeCall sets the parts of the item's record that follow from its call and cost.
func (item *Item) DescribeCall() {
	item.Counts, item.Model = CountsOf(&item.Result), 0
	if item.Cost.Model != "" {
		item.Model = TextKey(item.Cost.Model).Short()
	}
	// A cost of nothing must not suppress a copy that has the counts.
	if item.Traits &^= Priced; !item.Cost.IsZero() {
		item.Traits |= Priced
	}
}

// Outcome is what a pass says of a record, besides its call.
type Outcome struct {
	Status usage.Status
	// DuplicateNotes are the notes of a duplicate. Those of a call are in its cost.
	DuplicateNotes usage.Notes
	// Counterpart is the record that is counted in a duplicate's place, or that a correction corrects.
	Counterpart Key
	Correction  *Correction
	Subtree     Subtree
}

// Correction is a change to the cost of records that have left.
type Correction struct {
	// Difference holds the signed tokens and amounts, and the provider and model to group them by.
	Difference pricing.Cost
	// HasCall is set if the record is a copy of a counted call, and has that with it for a later pass.
	HasCall bool
	// ForBackends is what backends are told, which is never negative.
	ForBackends float64
}

// Subtree is the calls at or below a span.
type Subtree struct {
	Cost  float64
	Calls int64
}

// Carries returns what the item adds to a sum over its attributes.
func (item *Item) Carries() *pricing.Cost {
	switch {
	case item.Correction != nil:
		return &item.Correction.Difference
	case item.Status == usage.Priced:
		return &item.Cost
	}
	return &nothing
}

var nothing pricing.Cost

// StatusOf returns the status of the record that a call is counted on.
func StatusOf(cost *pricing.Cost) usage.Status {
	if cost.Priced {
		return usage.Priced
	}
	return usage.Unpriced
}

// TraitsIf returns the traits if the condition holds, and otherwise none.
func TraitsIf(condition bool, traits Traits) Traits {
	if condition {
		return traits
	}
	return 0
}
