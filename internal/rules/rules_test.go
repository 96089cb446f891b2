package rules_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/rules"
)

func TestTheLastMatchingRuleWins(t *testing.T) {
	keys := []string{"one", "two", "three"}
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		word := func(letters string) string {
			text := make([]byte, random.IntN(6))
			for i := range text {
				text[i] = letters[random.IntN(len(letters))]
			}
			return string(text)
		}
		subject, stated := rules.Subject{Attributes: pcommon.NewMap(), Resource: pcommon.NewMap()}, map[string]string{}
		for i, m := range []pcommon.Map{subject.Attributes, subject.Resource} {
			stated[keys[i]] = word("ab")
			m.PutStr(keys[i], stated[keys[i]])
		}
		list, want := make([]rules.Rule, random.IntN(40)), ""
		for i := range list {
			list[i] = rules.Rule{Match: map[string]string{}, Model: fmt.Sprint(i)}
			for range min(random.IntN(20), 1+random.IntN(2)) {
				list[i].Match[keys[random.IntN(len(keys))]] = word("ab*")
			}
			fits := true
			for key, pattern := range list[i].Match {
				value, has := stated[key]
				matches, err := path.Match(pattern, value)
				require.NoError(t, err)
				fits = fits && has && matches
			}
			if fits {
				want = list[i].Model
			}
		}
		set, err := rules.Compile(list)
		require.NoError(t, err)
		require.Equal(t, want, set.Apply(&subject).Model, "seed %d: %v in %v", seed, stated, list)
	}
}

func TestAStarStandsForAnyTextAndAllElseForItself(t *testing.T) {
	for _, c := range []struct {
		pattern, value string
		fits           bool
	}{
		{"team-*-eu", "team-a-eu", true},
		{"team-*-eu", "team--eu", true},
		{"team-*-eu", "team-eu", false},
		{"*-*-eu", "-eu", false},
		{"a*a", "a", false},
		{"*é*ü", "café/grün/ü", true},
		{"[a]?{b,c}\\*", "[a]?{b,c}\\d", true},
		{"a?", "ab", false},
		{"", "", true},
		{"", "a", false},
		{"caf\ufffd*", "caf\ufffd-eu", true},
		{"a\x00b", "a", false},
	} {
		set, err := rules.Compile([]rules.Rule{{Match: map[string]string{"scope": c.pattern}, Model: "m"}})
		require.NoError(t, err)
		assert.Equal(t, c.fits, set.Apply(&rules.Subject{Scope: c.value}).Model != "", "%q on %q", c.pattern, c.value)
	}
}
