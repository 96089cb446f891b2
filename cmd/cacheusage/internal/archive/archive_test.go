package archive_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
)

func oneSpan(name string) ptrace.Traces {
	traces := ptrace.NewTraces()
	traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty().SetName(name)
	return traces
}

func asJSON(t testing.TB, name string) []byte {
	text, err := (&ptrace.JSONMarshaler{}).MarshalTraces(oneSpan(name))
	require.NoError(t, err)
	return text
}

func asProto(t testing.TB, name string) []byte {
	data, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(oneSpan(name))
	require.NoError(t, err)
	return data
}

func withLength(data []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...)
}

// reading is what a file was found to hold.
type reading struct {
	file            *archive.File
	names           []string // of its spans
	damage          []error
	exported        bool
	joined, written []byte // its messages as they stand, and as they are encoded again
}

func read(t testing.TB, path string, data []byte) (r reading) {
	require.NoError(t, os.WriteFile(path, data, 0o600))
	files, err := archive.Find([]string{path})
	require.NoError(t, err)
	r.file = files[0]
	require.NoError(t, archive.Each(files, func(int) {}, func(b *archive.Block) []archive.Message { return slices.Collect(b.Messages()) },
		func(_ *archive.Block, messages []archive.Message) error {
			for _, message := range messages {
				for content, damage := range message.Contents() {
					r.add(t, &content, damage)
				}
			}
			return nil
		}))
	return r
}

func (r *reading) add(t testing.TB, content *archive.Content, damage error) {
	if r.joined = append(r.joined, content.Raw...); damage != nil {
		r.damage = append(r.damage, damage)
	}
	if damage != nil || content.Signal != archive.Traces {
		r.written = append(r.written, content.Raw...)
		return
	}
	for _, resource := range content.Traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				r.names = append(r.names, span.Name())
			}
		}
	}
	if r.exported = r.exported || content.Exported; !content.Exported {
		var err error
		r.written, err = content.AppendTo(r.written)
		require.NoError(t, err)
	}
}

func tempFile(t testing.TB) string { return filepath.Join(t.TempDir(), "file") }

// Messages of every size from tiny to several blocks stand on all sides of the blocks' edges.
func TestMessagesComeInOrderAndAreWrittenBackAsTheyWere(t *testing.T) {
	for name, frame := range map[string]func(name string) []byte{
		"lines":      func(name string) []byte { return append(asJSON(t, name), '\n') },
		"CRLF lines": func(name string) []byte { return append(asJSON(t, name), "\r\n\r\n"...) },
		"documents": func(name string) []byte {
			var out bytes.Buffer
			require.NoError(t, json.Indent(&out, asJSON(t, name), "", "  "))
			return append(out.Bytes(), '\n')
		},
		"JSON batches":  func(name string) []byte { return withLength(asJSON(t, name)) },
		"proto batches": func(name string) []byte { return withLength(asProto(t, name)) },
	} {
		random := rand.New(rand.NewPCG(1, 2))
		var (
			names []string
			data  []byte
		)
		for i := range 60 {
			names = append(names, fmt.Sprint(i, strings.Repeat("x", random.IntN(1<<min(i, random.IntN(21))))))
			data = append(data, frame(names[i])...)
		}
		for _, compression := range []archive.Compression{archive.Plain, archive.Gzip, archive.Zstd} {
			var file bytes.Buffer
			w, err := archive.Format{Compression: compression}.Compress(&file)
			require.NoError(t, err)
			_, err = w.Write(data)
			require.NoError(t, errors.Join(err, w.Close()))
			got := read(t, tempFile(t), file.Bytes())
			assert.Equal(t, compression, got.file.Format.Compression, name)
			assert.True(t, slices.Equal(names, got.names), name)
			assert.True(t, bytes.Equal(data, got.written), name)
		}
	}
}

func TestAnErrorInCollectingStopsTheReading(t *testing.T) {
	path, errFull := tempFile(t), errors.New("full")
	require.NoError(t, os.WriteFile(path, bytes.Repeat(append(asJSON(t, strings.Repeat("x", 1000)), '\n'), 20_000), 0o600))
	files, err := archive.Find([]string{path})
	require.NoError(t, err)
	collected := 0
	err = archive.Each(files, func(int) {}, func(*archive.Block) bool { return true }, func(*archive.Block, bool) error {
		collected++
		return errFull
	})
	require.ErrorIs(t, err, errFull)
	assert.Equal(t, 1, collected)
}

func TestFindListsEachFileOnce(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a", "1.cacheusage-preimage"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	for name, target := range map[string]string{"loop": ".", "alias": "a", "nowhere": "gone"} {
		require.NoError(t, os.Symlink(target, filepath.Join(folder, name)))
	}
	files, err := archive.Find([]string{folder, filepath.Join(folder, "a")})
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.Equal(t, filepath.Join(folder, "a"), files[0].Name)
}

func TestLimitOnWrappersAroundAnExport(t *testing.T) {
	wrapped := func(depth int) []byte {
		return []byte(strings.Repeat(`{"result":`, depth) + string(asJSON(t, "a")) + strings.Repeat("}", depth))
	}
	assert.Equal(t, []string{"a"}, read(t, tempFile(t), wrapped(3)).names)
	assert.Empty(t, read(t, tempFile(t), wrapped(4)).names)
}

// The first byte of a longer length could be the space before a text.
func TestLimitOnTheFirstBatch(t *testing.T) {
	startOf := func(size uint32) []byte { return append(binary.BigEndian.AppendUint32(nil, size), asProto(t, "a")...) }
	assert.Equal(t, archive.Prefixed, read(t, tempFile(t), startOf(144<<20-1)).file.Format.Framing)
	assert.True(t, read(t, tempFile(t), startOf(144<<20)).file.Skipped)
}

// FuzzRead checks that no byte of a file is lost in reading, and that what is written back holds the same spans.
func FuzzRead(f *testing.F) {
	for _, name := range []string{"tempo.json", "jaeger.json", "otlp.json"} {
		data, err := os.ReadFile(filepath.Join("../../testdata/exports", name))
		require.NoError(f, err)
		f.Add(data)
		f.Add(slices.Concat([]byte(`[{"trace":`), data, []byte("}]")))
	}
	text := asJSON(f, "a")
	f.Add(slices.Concat(text[:20], text, []byte("\n"), text))
	f.Add(asProto(f, "a")) // as the awss3 exporter writes it
	f.Add(append(withLength(asProto(f, "a")), withLength(text)...))
	path := tempFile(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		first := read(t, path, data)
		if first.file.Skipped || first.file.Broken != nil || first.file.Format.Compression != archive.Plain {
			return
		}
		require.Equal(t, string(data), string(first.joined))
		if !first.exported {
			require.Len(t, read(t, path, first.written).names, len(first.names))
		}
	})
}
