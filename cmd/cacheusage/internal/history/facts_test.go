package history

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/internal/once"
)

// fill gives every field a value, or leaves it zero, so that a field which is added to a record is tested too.
func fill(t *testing.T, v reflect.Value, random *rand.Rand) {
	switch n := random.Uint64() >> random.IntN(100); {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field, random)
		}
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			fill(t, v.Index(i), random)
		}
	case v.CanUint():
		v.SetUint(n)
	case v.CanInt():
		v.SetInt(int64(n))
	default:
		require.Equal(t, reflect.Bool, v.Kind())
		v.SetBool(n != 0)
	}
}

func TestFactsGiveBackEveryFieldOfARecord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var all facts
	records, starts := make([]once.Record, 20_000), make([]int64, 20_000) // enough for several pieces
	for i := range records {
		fill(t, reflect.ValueOf(&records[i]).Elem(), random)
		starts[i] = random.Int64()
		all.add(&records[i], starts[i])
	}
	var got once.Record
	for i, want := range records {
		all.get(i, starts[i], &got)
		require.Equal(t, want, got)
	}
}

// Among this many keys, some have one hash.
func TestFirstsTellsApartKeysWithOneHash(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := make([]once.Key, 300_000)
	for i := range keys {
		keys[i] = once.Key(random.Uint64())
	}
	var table firsts
	table.reset(len(keys))
	collisions := 0
	for round := range 2 {
		for i, key := range keys {
			first := table.find(key, int32(round*len(keys)+i), func(earlier int32) bool {
				if keys[earlier] != key {
					collisions++
				}
				return keys[earlier] == key
			})
			if int(first) != i {
				t.Fatalf("key %d was first seen on %d", i, first)
			}
		}
	}
	require.Positive(t, collisions)
}
