package attrs

import (
	"encoding/json"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// iteration is one entry of the JSON list in cache_usage.call.iterations.
// Writes whose TTL is not known are under cache_write, so that no guess is stored as a count.
type iteration struct {
	Model   string           `json:"model,omitempty"`
	Tokens  map[string]int64 `json:"tokens"`
	Outside bool             `json:"outside,omitempty"`
	Refusal string           `json:"refusal,omitempty"`
}

func encodeParts(parts []usage.Part) string {
	list := make([]iteration, len(parts))
	for i, p := range parts {
		list[i] = iteration{p.Model, map[string]int64{}, p.Outside, p.Refusal}
		for b, n := range p.Tokens {
			if n != 0 {
				list[i].Tokens[usage.Bucket(b).String()] = n
			}
		}
	}
	text, _ := json.Marshal(list) // plain data always encodes
	return string(text)
}

func decodeParts(text string) (parts []usage.Part, ok bool) {
	var list []iteration
	if json.Unmarshal([]byte(text), &list) != nil {
		return nil, false
	}
	parts = make([]usage.Part, len(list))
	for i, it := range list {
		parts[i] = usage.Part{Model: it.Model, Outside: it.Outside, Refusal: it.Refusal}
		for name, n := range it.Tokens {
			b, known := usage.ParseBucket(name)
			if !known || !isStoredCount(n) {
				return nil, false
			}
			parts[i].Tokens[b] = n
		}
	}
	return parts, true
}
