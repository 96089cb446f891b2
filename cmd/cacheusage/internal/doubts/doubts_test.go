package doubts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/doubts"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/usage"
)

func TestEveryDoubtfulNoteHasItsOwnExplanation(t *testing.T) {
	for bit, word := range usage.NoteNames {
		call, tally := history.Call{Status: usage.Priced}, doubts.Tally{}
		call.Cost.Notes = 1 << bit
		if tally.Add(nil, &call); doubts.Doubtful(&call.Cost) {
			assert.NotContains(t, tally[word].Fix, "troubleshooting", word)
		} else {
			assert.Empty(t, tally, word)
		}
	}
}

func TestTheSettingIsForTheDearestCall(t *testing.T) {
	tally := doubts.Tally{}
	for scope, dollars := range map[string]float64{"cheap": 1, "${dear}": 4} {
		call := history.Call{Status: usage.Priced, Scope: scope}
		call.Cost.Total, call.Cost.Max, call.Cost.HasMax = dollars, 2*dollars, true
		tally.Add(nil, &call)
	}
	assert.Equal(t, `rules: [{match: {scope: "$${dear}"}, ttl: 1h}]`, tally["assumed"].Setting)
	assert.InDelta(t, 10, *tally["assumed"].MaxCost, 0)
}
