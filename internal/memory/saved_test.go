package memory_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/cacheusage/cacheusage/internal/memory"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// disk is a storage client with the two methods that a memory uses.
type disk struct {
	storage.Client
	data    map[string][]byte
	failing error
}

func newDisk() *disk { return &disk{data: map[string][]byte{}} }

func (d *disk) Get(_ context.Context, key string) ([]byte, error) { return d.data[key], nil }

func (d *disk) Batch(_ context.Context, operations ...*storage.Operation) error {
	if d.failing != nil {
		return d.failing
	}
	for _, op := range operations {
		if d.data[op.Key] = op.Value; op.Type == storage.Delete {
			delete(d.data, op.Key)
		}
	}
	return nil
}

func load(t *testing.T, d *disk, size int) *memory.Memory {
	m := memory.New(size)
	require.NoError(t, m.Load(t.Context(), d))
	return m
}

// history has a call with a correction and a plain duplicate, and one call with no relative.
var history = []record{{key: 1, call: 1}, {key: 2, call: 1, split: true}, {key: 3, call: 1}, {key: 4, call: 2}}

func saveHistory(t testing.TB) (*memory.Memory, *disk) {
	m, d := memory.New(limit), newDisk()
	for _, r := range history {
		settle(m, r)
	}
	require.NoError(t, m.Save(t.Context(), d))
	return m, d
}

// sequel delivers the history again, and then new copies of its calls.
var sequel = append(slices.Clone(history), record{key: 5, call: 1, split: true}, record{key: 6, call: 2, split: true})

func TestALoadedMemoryDecidesAsTheSavedOneDoes(t *testing.T) {
	saved, d := saveHistory(t)
	loaded := load(t, d, limit)
	for i, r := range sequel {
		got := settle(loaded, r)[0]
		assert.Equal(t, settle(saved, r)[0].Outcome, got.Outcome, r)
		assert.InDelta(t, []float64{0.005, 0.0012, 0, 0.005, 0, 0.0012}[i], got.Carries().Total, 1e-12, r)
	}
}

func TestWhatASaveFailedToWriteGoesWithTheNext(t *testing.T) {
	m, d := saveHistory(t)
	fill(m, 100, 30_000)
	d.failing = errors.New("the disk is full")
	require.ErrorIs(t, m.Save(t.Context(), d), d.failing)
	d.failing = nil
	require.NoError(t, m.Save(t.Context(), d))

	assert.True(t, remembers(load(t, d, limit), 30_000))
	assert.NotContains(t, d.data, "v1/records/0", "a page that was forgotten is deleted")
}

func TestALowerLimitKeepsTheNewestCalls(t *testing.T) {
	m, d := memory.New(8*limit), newDisk()
	fill(m, 1, 30_000)
	require.NoError(t, m.Save(t.Context(), d))
	assert.True(t, remembers(load(t, d, 8*limit), 1))

	smaller := load(t, d, limit)
	assert.True(t, remembers(smaller, 30_000))
	assert.False(t, remembers(smaller, 1))
}

// overwrite returns a copy of the data with a patch at some place. An empty patch cuts it off there.
func overwrite(data []byte, at uint16, patch []byte) []byte {
	start := int(at) % len(data)
	if len(patch) == 0 {
		return slices.Clone(data[:start])
	}
	return slices.Concat(data[:start], patch, data[min(start+len(patch), len(data)):])
}

// fuzzSaved calls check with a disk on which one value differs from what was saved.
func fuzzSaved(f *testing.F, check func(t *testing.T, d *disk, key string)) {
	_, sound := saveHistory(f)
	keys := slices.Sorted(maps.Keys(sound.data))
	for i, key := range keys {
		for at := 0; at < len(sound.data[key]); at += 17 {
			f.Add(uint8(i), uint16(at), []byte("7"))
		}
		f.Add(uint8(i), uint16(2), []byte{})
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint16, patch []byte) {
		d, key := &disk{data: maps.Clone(sound.data)}, keys[int(which)%len(keys)]
		if d.data[key] = overwrite(d.data[key], at, patch); !bytes.Equal(d.data[key], sound.data[key]) {
			check(t, d, key)
		}
	})
}

func FuzzDamageIsReported(f *testing.F) {
	fuzzSaved(f, func(t *testing.T, d *disk, key string) {
		m := memory.New(limit)
		err := m.Load(t.Context(), d)
		if key == "contents" && err == nil {
			assert.True(t, remembers(m, 1), "JSON spells the same list in several ways")
			return
		}
		require.Error(t, err)
		assert.Contains(t, d.data, "set-aside/contents")
		assert.False(t, remembers(m, 1), "nothing of it is used")
		fill(m, 9, 1)
		require.NoError(t, m.Save(t.Context(), d))
		assert.True(t, remembers(load(t, d, limit), 9), "the next start is sound")
	})
}

// FuzzPagesWithARightChecksum reaches the reader behind the checksum, which is a page's first four bytes.
func FuzzPagesWithARightChecksum(f *testing.F) {
	fuzzSaved(f, func(t *testing.T, d *disk, key string) {
		if page := d.data[key]; key != "contents" && len(page) >= 4 {
			binary.LittleEndian.PutUint32(page, crc32.Checksum(page[4:], crc32.MakeTable(crc32.Castagnoli)))
		}
		m := memory.New(limit)
		if err := m.Load(t.Context(), d); err != nil {
			assert.Contains(t, d.data, "set-aside/contents")
		}
		for _, r := range sequel {
			settle(m, r)
		}
		assert.InDelta(t, 0.005, settle(m, record{key: 9, call: 9})[0].Carries().Total, 1e-12, "a new call is counted")
	})
}

func TestTheFirstRecordOfASecondScopeFindsItsTwin(t *testing.T) {
	const calls, apart = 9000, 100 // several pages, and seconds between calls that are alike in all else
	for _, restarts := range []bool{false, true} {
		m, d := memory.New(4*limit), newDisk()
		for call := apart; call <= calls*apart; call += apart {
			settle(m, record{key: call, call: call})
		}
		for _, call := range []int{apart, calls * apart, calls / 2 * apart} {
			if require.NoError(t, m.Save(t.Context(), d)); restarts {
				m = load(t, d, 4*limit)
			}
			twin := settle(m, record{key: -call, call: call, twin: true})[0]
			assert.Equal(t, usage.MatchedByCounts, twin.DuplicateNotes, "call %d, with restarts: %v", call, restarts)
		}
		const next = (calls + 1) * apart
		got := settle(m, record{key: next, call: next}, record{key: -next, call: next, twin: true})
		assert.InDelta(t, 0.005, got[0].Carries().Total+got[1].Carries().Total, 1e-12)
	}
}
