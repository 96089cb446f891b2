// Package check says, for each emitter in a sample of telemetry, whether its costs can be trusted.
package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/doubts"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// The verdicts on an emitter.
const (
	Exact      = "exact"
	Doubtful   = "doubtful"
	Unpriced   = "unpriced"  // none of its calls has a cost
	Duplicates = "duplicate" // all its calls are counted on other emitters' records
)

// Emitter is the records of one instrumentation scope in one service.
type Emitter struct {
	Scope      string       `json:"scope"`
	Service    string       `json:"service"`
	Transcript bool         `json:"transcript,omitempty"`
	Verdict    string       `json:"verdict"`
	Calls      int          `json:"calls"`
	ExactCalls int          `json:"exact_calls"`
	Duplicates int          `json:"duplicates"`
	Cost       float64      `json:"cost"`
	Doubts     doubts.Tally `json:"doubts"`

	priced int
}

// Result is the outcome of a check.
type Result struct {
	Emitters []*Emitter `json:"emitters"`
	Damaged  int        `json:"damaged"`
}

// New checks a history that was loaded for a report.
func New(parts history.Parts) (*Result, error) {
	type name struct {
		scope, service string
		transcript     bool
	}
	emitters := map[name]*Emitter{}
	emitterOf := func(call *history.Call) *Emitter {
		key := name{call.Scope, call.Service, call.Transcript}
		if emitters[key] == nil {
			emitters[key] = &Emitter{Scope: call.Scope, Service: call.Service, Transcript: call.Transcript, Doubts: doubts.Tally{}}
		}
		return emitters[key]
	}
	r := &Result{}
	for h, err := range parts {
		if err != nil {
			return nil, err
		}
		for call := range h.Calls() {
			emitterOf(call).add(h, call)
		}
		for call := range h.Duplicates() {
			emitterOf(call).Duplicates++
		}
		for gap, call := range h.Gaps() {
			emitterOf(call).Doubts.AddGap(gap, call)
		}
		r.Damaged += h.Damaged
	}
	r.Emitters = slices.AppendSeq([]*Emitter{}, maps.Values(emitters))
	for _, e := range r.Emitters {
		e.finish()
	}
	slices.SortFunc(r.Emitters, func(a, b *Emitter) int { return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.name(), b.name())) })
	return r, nil
}

func (e *Emitter) add(h *history.History, call *history.Call) {
	if e.Cost += call.Cost.Total; call.Status == usage.Duplicate {
		e.Duplicates++
		return
	}
	e.Calls++
	if e.Doubts.Add(h, call); call.Status == usage.Priced {
		if e.priced++; !doubts.Doubtful(&call.Cost) {
			e.ExactCalls++
		}
	}
}

func (e *Emitter) finish() {
	e.Cost = pricing.RoundSum(e.Cost)
	switch e.Doubts.Round(); {
	case e.Calls == 0 && len(e.Doubts) == 0:
		e.Verdict = Duplicates
	case e.Calls == e.ExactCalls && len(e.Doubts) == 0:
		e.Verdict = Exact
	case e.priced == 0 && (e.Calls > 0 || e.Duplicates == 0):
		e.Verdict = Unpriced
	default:
		e.Verdict = Doubtful
	}
}

func (e *Emitter) name() string {
	switch {
	case e.Transcript:
		return e.Service + " (transcript)"
	case e.Service == "":
		return cmp.Or(e.Scope, "(no scope)")
	}
	return cmp.Or(e.Scope, "(no scope)") + " in " + e.Service
}

// Unsure returns how many emitters have a doubt.
func (r *Result) Unsure() (count int) {
	for _, e := range r.Emitters {
		if e.Verdict == Doubtful || e.Verdict == Unpriced {
			count++
		}
	}
	return count
}

// Text lays the result out for a terminal.
func (r *Result) Text() string {
	var out strings.Builder
	for _, e := range r.Emitters {
		money := table.MoneyFor(e.Cost).Format
		fmt.Fprintf(&out, "%s: %s\n", table.Safe(e.name()), e.Verdict)
		if e.Calls > 0 {
			fmt.Fprintf(&out, "  %s, %s exact, %s in all\n", table.Plural(e.Calls, "call"), table.Count(e.ExactCalls), money(e.Cost))
		}
		if e.Duplicates > 0 {
			fmt.Fprintf(&out, "  %s of calls that are counted elsewhere\n", table.Plural(e.Duplicates, "duplicate"))
		}
		out.WriteString(e.Doubts.Text("  ", money) + "\n")
	}
	fmt.Fprintf(&out, "%s, %s with doubts.\n", table.Plural(len(r.Emitters), "emitter"), table.Count(r.Unsure()))
	if r.Damaged > 0 {
		fmt.Fprintf(&out, "Not checked: %s.\n", table.Plural(r.Damaged, "damaged line"))
	}
	return out.String()
}
