package doubts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Doubt is the calls that have one note, one kind of split or one gap. A call can be in several doubts.
type Doubt struct {
	Calls int     `json:"calls"`
	Cost  float64 `json:"cost"`
	// MinCost and MaxCost bound what the calls really cost, where that can be said.
	MinCost *float64 `json:"min_cost,omitempty"`
	MaxCost *float64 `json:"max_cost,omitempty"`
	// UnpricedTokens are those of its calls that have no cost.
	UnpricedTokens int64  `json:"unpriced_tokens,omitempty"`
	Meaning        string `json:"meaning"`
	Fix            string `json:"fix"`
	Setting        string `json:"setting,omitempty"` // for the cache_usage section, as it suits the dearest of the calls

	dearest float64
}

// Tally holds doubts by their word.
type Tally map[string]*Doubt

// Doubtful reports whether a priced call rests on an assumption.
func Doubtful(cost *pricing.Cost) bool { return cost.HasMax || cost.Notes&^harmless != 0 }

// Add counts a call under each of its doubts. Without the history that it is from, its least cost is not known.
func (t Tally) Add(h *history.History, call *history.Call) {
	cost := &call.Cost
	if cost.HasMax {
		d := t.add(cmp.Or(cost.Split, usage.Assumed).String(), call)
		addTo(&d.MaxCost, max(cost.Max, cost.Total))
	}
	for bit, word := range (cost.Notes &^ harmless).All() {
		d := t.add(word, call)
		if usage.Notes(1)<<bit == usage.CacheUnreported && cost.Priced && h != nil {
			addTo(&d.MinCost, ifAllWereRead(h, call))
		}
	}
}

// AddGap counts a call whose usage is missing.
func (t Tally) AddGap(gap history.Gap, call *history.Call) { t.add(string(gap), call) }

func (t Tally) add(word string, call *history.Call) *Doubt {
	d := t[word]
	if d == nil {
		d = &Doubt{dearest: -1}
		t[word] = d
	}
	if total := call.Cost.Total; total > d.dearest {
		e := explain(word, call)
		d.Meaning, d.Fix, d.Setting, d.dearest = e.meaning, e.fix, e.setting, total
	}
	if d.Calls, d.Cost = d.Calls+1+call.Others, d.Cost+call.Cost.Total; call.Status == usage.Unpriced {
		d.UnpricedTokens += call.Cost.Tokens.Prompt() + call.Cost.Tokens.Outputs()
	}
	return d
}

func addTo(sum **float64, amount float64) {
	if *sum == nil {
		*sum = new(float64)
	}
	**sum += amount
}

// ifAllWereRead returns a call's cost had all its input come from the cache.
func ifAllWereRead(h *history.History, call *history.Call) float64 {
	quote := h.Quote(call)
	input, _ := quote.Rate(pricing.Item(usage.Uncached))
	read, has := quote.Rate(pricing.Item(usage.CacheRead))
	if !has {
		return call.Cost.Total
	}
	return max(call.Cost.Total-float64(call.Cost.Tokens[usage.Uncached])*(input-read), 0)
}

// Round removes the noise of adding, once every call is in.
func (t Tally) Round() {
	for _, d := range t {
		for _, sum := range []*float64{&d.Cost, d.MinCost, d.MaxCost} {
			if sum != nil {
				*sum = pricing.RoundSum(*sum)
			}
		}
	}
}

// Words returns the words of the doubts: first those that leave calls without a cost, then by their cost.
func (t Tally) Words() []string {
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int {
		return cmp.Or(cmp.Compare(t[b].UnpricedTokens, t[a].UnpricedTokens), cmp.Compare(t[b].Cost, t[a].Cost), strings.Compare(a, b))
	})
}

// Extent says in a few words how many calls and dollars the doubt is about.
func (d *Doubt) Extent(money func(float64) string) string {
	text := table.Plural(d.Calls, "call")
	if d.Cost != 0 {
		text += ", " + money(d.Cost)
	} else if d.UnpricedTokens == 0 {
		text += ", not in the total"
	}
	if d.MaxCost != nil {
		text += fmt.Sprintf(", could be %s more", money(*d.MaxCost-d.Cost))
	}
	if d.MinCost != nil {
		text += fmt.Sprintf(", could be %s less, or far more if the input leaves the cache out", money(d.Cost-*d.MinCost))
	}
	if d.UnpricedTokens > 0 {
		text += fmt.Sprintf(", %s tokens not in the total", table.Count(d.UnpricedTokens))
	}
	return text
}

// Text lays the doubts out for a terminal, each line after an indent.
func (t Tally) Text(indent string, money func(float64) string) string {
	var out strings.Builder
	for _, word := range t.Words() {
		d := t[word]
		fmt.Fprintf(&out, "%s%s: %s\n%[1]s  %[4]s\n%[1]s  %[5]s\n", indent, word, d.Extent(money), table.Safe(d.Meaning), d.Fix)
		if d.Setting != "" {
			fmt.Fprintf(&out, "%s    %s\n", indent, table.Safe(d.Setting))
		}
	}
	return out.String()
}
