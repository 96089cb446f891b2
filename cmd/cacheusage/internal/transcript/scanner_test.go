package transcript

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// FuzzScanner checks the scanner against encoding/json: it takes all that is valid, and no object that was cut short.
func FuzzScanner(f *testing.F) {
	f.Add([]byte(` { "a" : [1, -2.5e3, true, null, {}, []], "b\"": {"c": "\\", "d": "\"}\u00e9"} } `))
	f.Add([]byte(`"a\\\"\n\ud83d\ude00"`))
	f.Add([]byte(`{"a":{"b":1}{"c":2}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		s := scanner{line: line}
		raw := s.raw()
		if !json.Valid(line) {
			return
		}
		require.True(t, s.whole())
		require.True(t, json.Valid(raw))
		// The two differ only in what they put for a character that is not one.
		var text string
		if json.Unmarshal(raw, &text) == nil && !strings.ContainsRune(text, utf8.RuneError) {
			require.Equal(t, text, string(textOf(raw)))
		}
		for cut := 1; cut < min(len(raw), 200) && raw[0] == '{'; cut++ {
			torn := scanner{line: raw[:cut]}
			torn.skip()
			require.False(t, torn.whole(), "%s", raw[:cut])
		}
	})
}
