// Package once decides which of the records that describe a call is counted.
// It sees only hashes and counts: no pdata and no prices.
package once

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
)

// Key is the hash of a span's or a call's identity. Zero means there is none.
type Key uint64

var (
	seed = maphash.MakeSeed()
	salt = maphash.String(seed, "salt")
)

// golden is 2⁶⁴ over the golden ratio, a multiplier that spreads any run of numbers.
const golden = 0x9E3779B97F4A7C15

// TraceKey returns the key of a trace.
func TraceKey(id [16]byte) Key {
	if id == [16]byte{} {
		return 0
	}
	return Key(maphash.Comparable(seed, id))
}

// Span returns the key of a span in the trace with this key.
func (trace Key) Span(id [8]byte) Key {
	span := Key(binary.LittleEndian.Uint64(id[:]))
	if trace == 0 || span == 0 {
		return 0
	}
	return trace + span
}

// MinIDLength is the length below which an id proves nothing: mocks and proxies reuse short ones.
const MinIDLength = 16

// IDKey returns the key of a provider's response or request id.
func IDKey(id string) Key {
	if len(id) < MinIDLength {
		return 0
	}
	return TextKey(id)
}

// TextKey returns the key of any text.
func TextKey(text string) Key { return Key(maphash.String(seed, text)) }

// Combine returns one key for several, in their order.
func Combine(keys ...Key) (all Key) {
	for _, key := range keys {
		high, low := bits.Mul64(uint64(all^key)^salt, golden)
		all = Key(high ^ low)
	}
	return all
}

// Edge is a span without usage, which can still link two that have it.
type Edge struct {
	Trace Key
	Span
}

// Span is the place of a span in its trace.
type Span struct{ Key, Parent Key }

// Counts are a record's tokens, modulo 2³², which keeps equality and sums.
type Counts struct {
	Prompt, Read, Write, Output uint32
	// The part of Prompt and Output that providers leave out of their top-level counts.
	OutsidePrompt, OutsideOutput uint32
}

func (c *Counts) add(other *Counts) {
	c.Prompt, c.Read, c.Write, c.Output = c.Prompt+other.Prompt, c.Read+other.Read, c.Write+other.Write, c.Output+other.Output
	c.OutsidePrompt, c.OutsideOutput = c.OutsidePrompt+other.OutsidePrompt, c.OutsideOutput+other.OutsideOutput
}

// exceeds reports whether c cannot be a part of whole, even if whole leaves the cache out.
func (c *Counts) exceeds(whole *Counts) bool {
	return c.Prompt-c.Read-c.Write > whole.Prompt+c.OutsidePrompt
}

func (c *Counts) empty() bool { return c.Prompt|c.Output == 0 }

// agree reports whether two sets of counts can be one call's. If loose, the outputs may differ.
func agree(a, b *Counts, loose bool) bool { return within(a, b, loose) || within(b, a, loose) }

// within reports whether a is b, less something that emitters are known to leave out.
func within(a, b *Counts, loose bool) bool {
	if !loose && a.Output != b.Output && a.Output != b.Output-b.OutsideOutput {
		return false
	}
	return a.Prompt == b.Prompt || a.Prompt == b.Prompt-b.OutsidePrompt ||
		a.Write == 0 && a.Prompt == b.Prompt-b.Write ||
		a.Write|a.Read == 0 && a.Prompt == b.Prompt-b.Write-b.Read
}

// Traits is a set of facts about a record.
type Traits uint32

// The traits.
const (
	// Priced records have a cost, and something that it is for.
	Priced Traits = 1 << iota
	// Agent records hold the usage of a run, which may be that of the calls below them.
	Agent
	// Witness records are duplicates whatever else is found. They never suppress another.
	Witness
	// Free records were answered from a gateway's cache. They carry the id of the call that filled it.
	Free
	// Loose records have an output count that other copies need not share.
	Loose
	// Anonymous records have no identity of their own, so their Key is made from their content.
	Anonymous
	// Harness records come from Claude Code.
	Harness
	// WrapsHarness agents repeat Harness records below them, and no others.
	WrapsHarness
	firstStateTrait
)

// Verdict is what becomes of a record.
type Verdict uint8

// The verdicts.
const (
	Duplicate Verdict = iota
	Counted
	CountedRollup // counted in place of the calls below it
)

// Record is a span or log record with usage.
type Record struct {
	Trace Key
	Span
	IDs     [2]Key
	Rank    uint64 // of two copies in one batch, the higher is counted
	Counts  Counts
	Model   uint32 // a hash, or 0 if it names none
	Traits  Traits
	Verdict Verdict // set by Settle
}
