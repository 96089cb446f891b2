package dialect

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
)

// Names are the user's own attribute names. They come before the built-in ones.
type Names struct {
	Input           []string `mapstructure:"input"`
	Output          []string `mapstructure:"output"`
	CacheRead       []string `mapstructure:"cache_read"`
	CacheWrite      []string `mapstructure:"cache_write"`
	CacheWrite5m    []string `mapstructure:"cache_write_5m"`
	CacheWrite1h    []string `mapstructure:"cache_write_1h"`
	Model           []string `mapstructure:"model"`
	Provider        []string `mapstructure:"provider"`
	ResponseID      []string `mapstructure:"response_id"`
	RawUsage        []string `mapstructure:"raw_usage"`         // the provider's usage object or response
	GatewayCacheHit []string `mapstructure:"gateway_cache_hit"` // true or "hit" if a gateway answered itself
	Chunk           []string `mapstructure:"chunk"`             // event attributes that hold a stream frame
	Ignore          []string `mapstructure:"ignore"`            // attributes, or members of usage objects, that are not usage
}

// key is one row of the table.
type key struct {
	name     string
	role     role
	order    int // lower wins among the keys of one role and field
	field    merge.Field
	fix      bool // a wrong count is corrected
	standing standing
	// isProvidersName is set for a cache count under Anthropic's name, which suggests Anthropic's input count beside it.
	isProvidersName bool
	from            CodingAgent // for these emitters it stands as a listed key does
	byWords         *key        // what such a key means from any other emitter, if anything
	carrier         *carrier
	sameName        *key // another role of the same attribute
	next            *key // in the same slot
}

// flatKey is an event attribute that holds a count.
type flatKey struct {
	field merge.Field
	says  merge.Inclusion
}

// Table finds an attribute's meaning by its name. It never changes, so goroutines share it.
type Table struct {
	known   endSieve // every key, and the unlisted ones whose end may mean something
	counted sieve    // those that can hold usage, name a model or a provider, or say what kind of span it is
	slots   [2048]*key
	size    int
	flat    map[string]flatKey
	chunks  []string
}

// slot is a hash that reads four bytes, several times quicker than a map for the many keys that miss.
func slot(name string) uint {
	n := uint(len(name))
	return (n*181 + uint(name[0])*53 + uint(name[n/2])*29 + uint(name[n*3/4])*7 + uint(name[n-1])) % 2048
}

// NewTable returns the built-in keys with the user's.
func NewTable(user *Names) (*Table, error) {
	t := &Table{known: tellingEnds.sieve(), flat: map[string]flatKey{}, chunks: slices.Concat(chunkKeys, user.Chunk)}
	for _, list := range []struct {
		setting string
		names   []string
		like    key
	}{
		{"input", user.Input, key{role: roleCount, field: merge.Input}},
		{"output", user.Output, key{role: roleCount, field: merge.Output}},
		{"cache_read", user.CacheRead, key{role: roleCount, field: merge.Read}},
		{"cache_write", user.CacheWrite, key{role: roleCount, field: merge.Write}},
		{"cache_write_5m", user.CacheWrite5m, key{role: roleCount, field: merge.Write5m}},
		{"cache_write_1h", user.CacheWrite1h, key{role: roleCount, field: merge.Write1h}},
		{"model", user.Model, key{role: roleResponseModel}},
		{"provider", user.Provider, key{role: roleProvider}},
		{"response_id", user.ResponseID, key{role: roleResponseID}},
		{"raw_usage", user.RawUsage, key{role: roleCarrier, carrier: rawUsage}},
		{"gateway_cache_hit", user.GatewayCacheHit, key{role: roleCacheHit}},
		{"ignore", user.Ignore, key{role: roleIgnored}},
	} {
		for _, name := range list.names {
			if name == "" || strings.HasPrefix(name, "cache_usage.") || t.has(name) {
				return nil, fmt.Errorf("%s: %q is empty, is the processor's own, or is listed twice", list.setting, name)
			}
			if t.add(list.like, name); list.like.role == roleCount {
				t.flat[name] = flatKey{field: list.like.field}
			}
		}
	}
	users := *t
	add := func(like key, names ...string) {
		for _, name := range names {
			if !users.has(name) {
				t.add(like, name)
			}
		}
	}
	for field, names := range countKeys {
		add(key{role: roleCount, field: field, fix: field <= merge.Write1h || field == merge.Output || field == merge.Total}, names...)
		for _, name := range names {
			t.flat[name] = flatKey{field: field}
		}
	}
	for name, plain := range plainCountKeys {
		add(key{role: roleCount, field: plain.field, standing: loose, from: plain.from, byWords: countByWords(name, loose)}, name)
	}
	for role, names := range factKeys {
		add(key{role: role}, names...)
	}
	for name, c := range carrierKeys {
		add(key{role: roleCarrier, carrier: c}, name)
	}
	add(key{role: roleStored}, attrs.StoredKeys()...)
	for _, prefix := range usagePrefixes {
		t.counted[prefix[0]] = math.MaxUint64
	}
	merge.FlatNames(func(name string, field merge.Field, says merge.Inclusion) {
		t.flat[name], t.flat["usage."+name] = flatKey{field, says}, flatKey{field, says}
	})
	return t, nil
}

func (t *Table) add(k key, name string) {
	t.size++
	if t.known.add(name); k.isCounted() {
		t.counted.add(name)
	}
	k.isProvidersName = name == "gen_ai.usage.cache_read_input_tokens" || name == "gen_ai.usage.cache_creation_input_tokens"
	k.name, k.order, k.sameName, k.next = name, t.size, t.find(name), t.slots[slot(name)]
	t.slots[slot(name)] = &k
}

// find returns the last row that was added for a name, or nil.
func (t *Table) find(name string) *key {
	k := t.slots[slot(name)]
	for k != nil && k.name != name {
		k = k.next
	}
	return k
}

func (t *Table) has(name string) bool { return t.find(name) != nil }

// ignores reports whether the user has said that a key is not usage.
func (t *Table) ignores(name string) bool {
	return name == "" || t.has(name) && t.find(name).role == roleIgnored
}
