// Package merge turns a provider's usage frames into the counts of one call.
// It knows nothing of pdata or of prices.
package merge

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// Field is a count as providers and emitters state it. Unlike buckets, fields overlap.
type Field uint8

// The fields. Those before Output describe the prompt.
const (
	Input    Field = iota // with or without the cache: see Inclusion
	Uncached              // stated outright, so it beats Input
	Read
	Write
	Write5m
	Write30m
	Write1h
	Write12h
	ToolPrompt // Gemini's tool-use prompt, which is outside Input
	InputAudio
	InputImage
	InputVideo
	ReadAudio
	ReadImage
	ReadVideo
	Output
	Thoughts  // reasoning that is outside Output
	Reasoning // reasoning that should be inside Output
	OutputAudio
	OutputImage
	OutputVideo
	Total
	Searches
	NumFields
)

var fieldNames = [NumFields]string{
	"input", "uncached", "reads", "writes", "5m", "30m", "1h", "12h", "tool prompt",
	"audio in", "image in", "video in", "audio read", "image read", "video read",
	"output", "thoughts", "reasoning", "audio out", "image out", "video out", "total", "searches",
}

// fieldSet has one bit for each Field.
type fieldSet uint32

const (
	promptFields fieldSet = 1<<Output - 1
	splitFields  fieldSet = 1<<Write5m | 1<<Write30m | 1<<Write1h | 1<<Write12h
	inputFields  fieldSet = 1<<Input | 1<<Uncached
	// hintFields only cross-check the others, so a bad one spoils nothing.
	hintFields   fieldSet = 1<<Reasoning | 1<<Total
	outputFields fieldSet = 1<<Output | 1<<Thoughts | hintFields
)

// Inclusion says whether a count contains another: mostly, whether Input contains the cache reads and writes.
type Inclusion uint8

// The inclusions.
const (
	Unstated Inclusion = iota
	Includes
	Excludes
)

// Counts is a set of fields, each either absent or present with a value, 0 included.
type Counts struct {
	values    [NumFields]int64
	present   fieldSet
	invalid   fieldSet
	Inclusion Inclusion
	chat      bool // spelled as in OpenAI's Chat Completions
}

// Invalid stands for a value that is present but is not a count.
const Invalid = -1

// Set makes a field present. A value that is out of range makes it invalid.
func (c *Counts) Set(f Field, n int64) {
	c.present |= 1 << f
	c.invalid &^= 1 << f
	if n < 0 || n > usage.MaxCount {
		c.invalid |= 1 << f
		n = 0
	}
	c.values[f] = n
}

// Get returns a field's value, which is 0 if it is absent or invalid.
func (c *Counts) Get(f Field) int64 { return c.values[f] }

// Has reports whether a field is present.
func (c *Counts) Has(f Field) bool { return c.present&(1<<f) != 0 }

// HasSplit reports whether the TTL of any write is stated.
func (c *Counts) HasSplit() bool { return c.splitSum() > 0 }

// AllReasoning returns the reasoning tokens, whether the output count has them or not.
func (c *Counts) AllReasoning() int64 { return max(c.values[Thoughts], c.values[Reasoning]) }

// Names lists the fields that are present.
func (c *Counts) Names() (names []string) {
	for f := range NumFields {
		if c.Has(f) {
			names = append(names, fieldNames[f])
		}
	}
	return names
}

// Any reports whether there is a count that could be billed.
func (c *Counts) Any() bool { return c.present&^hintFields != 0 }

// Valid reports whether every billed field holds a count.
func (c *Counts) Valid() bool { return c.invalid&^hintFields == 0 }

// take copies these fields from other, where it has them.
func (c *Counts) take(other *Counts, fields fieldSet) {
	fields &= other.present
	for rest := fields; rest != 0; rest &= rest - 1 {
		f := bits.TrailingZeros32(uint32(rest))
		c.values[f] = other.values[f]
	}
	c.present |= fields
	c.invalid = c.invalid&^fields | other.invalid&fields
}

func (c *Counts) drop(fields fieldSet) {
	for rest := fields & c.present; rest != 0; rest &= rest - 1 {
		c.values[bits.TrailingZeros32(uint32(rest))] = 0
	}
	c.present &^= fields
	c.invalid &^= fields
}

func (c *Counts) splitSum() int64 {
	return c.values[Write5m] + c.values[Write30m] + c.values[Write1h] + c.values[Write12h]
}

// RaiseWriteToSplit applies the rule that a split beats a smaller total stated beside it.
func (c *Counts) RaiseWriteToSplit() {
	if c.present&splitFields != 0 && c.invalid&(1<<Write) == 0 {
		c.Set(Write, max(c.values[Write], c.splitSum()))
	}
}

// Fill takes from weaker evidence what c lacks.
func (c *Counts) Fill(weaker *Counts) {
	fields := ^c.present
	// These groups only make sense from one source.
	for _, group := range [...]fieldSet{inputFields, splitFields} {
		if c.present&group != 0 {
			fields &^= group
		}
	}
	if c.Has(Output) {
		fields &^= outputFields
	}
	// A total and no word of the cache is OpenAI's way, so there "input_tokens" proves nothing.
	silent := c.Inclusion == Excludes && c.Has(Total) && c.present&promptFields == 1<<Input && c.values[Input] == weaker.values[Input]
	if c.present&inputFields == 0 || silent {
		c.Inclusion = weaker.Inclusion
	}
	c.take(weaker, fields)
}

// FillAbsent takes from other each field that c lacks.
func (c *Counts) FillAbsent(other *Counts) { c.take(other, ^c.present) }

// KeepLargerOutput takes the output counts of other if its output is the larger.
func (c *Counts) KeepLargerOutput(other *Counts) {
	if other.values[Output] > c.values[Output]+c.values[Thoughts] {
		c.drop(outputFields)
		c.take(other, outputFields)
	}
}

// InGeminisWords reports whether the counts have a prompt and a total, and are not spelled as in Chat Completions.
func (c *Counts) InGeminisWords() bool { return c.Inclusion == Includes && c.Has(Total) && !c.chat }

// SaysNothingOfCache reports whether there is no count of the cache at all, not even a 0.
func (c *Counts) SaysNothingOfCache() bool {
	return c.present&(1<<Uncached|1<<Read|1<<Write|splitFields) == 0
}

// FromFloat returns f as a count, or Invalid if it is not a whole number in range.
func FromFloat(f float64) int64 {
	if f < 0 || f > usage.MaxCount || f != math.Trunc(f) {
		return Invalid
	}
	return int64(f)
}

// FromDigits returns the count that s spells in decimal digits, or Invalid.
func FromDigits(s string) int64 {
	n, err := strconv.ParseUint(s, 10, 62)
	if err != nil {
		return Invalid
	}
	return int64(n)
}

// IsAllZero reports whether no count is above 0.
func (c *Counts) IsAllZero() bool { return c.values == [NumFields]int64{} }
