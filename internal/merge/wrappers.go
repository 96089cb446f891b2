package merge

import (
	"strings"

	"github.com/tidwall/gjson"
)

// maxWrapped is how many objects are read of those that a framework has put around a response.
const maxWrapped = 16

// isWrapper reports whether a framework keeps a response, or its usage, under this key. No key that
// can hold what a model wrote is among them.
func isWrapper(key string) bool {
	switch key {
	case "generations", "message", "kwargs", "lc_kwargs", "additional_kwargs", "response_metadata", "generation_info", "generationInfo",
		"llm_output", "llmOutput", "raw", "raw_response", "custom", "replies", "meta":
		return true
	}
	return false
}

// wrap sets an object aside to be read later. Of a list, the first item stands for all: each has the whole call's usage.
func (r *reader) wrap(value gjson.Result) {
	if value.IsArray() {
		if value = value.Get("0"); value.IsArray() {
			value = value.Get("0")
		}
	}
	const small = 2048 // a larger one is mostly content, and is read only if it has counts
	if value.IsObject() && len(*r.wrapped) < maxWrapped && (len(value.Raw) <= small || strings.Contains(value.Raw, "oken")) {
		*r.wrapped = append(*r.wrapped, value.Raw)
	}
}

// Shape is what ReadResponse found.
type Shape uint8

// The shapes.
const (
	Shapeless     Shape = iota // nothing shows that it is a response
	FromProvider               // a provider's whole response
	FromFramework              // a framework's record of one, with usage somewhere inside
)

// ReadResponse reads a whole response into an empty stream, as the provider sent it or as a framework
// wrapped it. It uses f as room to work in.
func (s *Stream) ReadResponse(text string, f *Frame) (Shape, error) {
	var room [maxWrapped]string
	wrapped, shape := room[:0], Shapeless
	*f = Frame{}
	if err := f.read(text, Providers, &wrapped); err != nil {
		return Shapeless, err
	}
	if f.Opening, f.ID = false, providersID(f.ID); f.Envelope {
		shape = FromProvider
	}
	s.Add(f)
	for i := 0; i < len(wrapped); i++ { //nolint:intrange // reading one may find more
		if *f = (Frame{}); f.read(wrapped[i], Providers, &wrapped) != nil {
			continue
		}
		f.Opening, f.Bare = false, false
		f.Model, f.Tier, f.Speed, f.Region = saidOnce(f.Model), saidOnce(f.Tier), saidOnce(f.Speed), saidOnce(f.Region)
		f.ID = providersID(saidOnce(f.ID))
		var inner Stream
		inner.Add(f)
		if s.Combine(&inner); f.Any() {
			shape = FromFramework
		}
	}
	return shape, nil
}

// saidOnce undoes LangChain's joining of a stream's chunks, which repeats a name for each chunk that had it.
func saidOnce(text string) string {
	if text == "" || len(text) > 1024 {
		return text
	}
	return text[:1+strings.Index((text + text)[1:], text)]
}

// providersID leaves out the ids that LangChain makes up.
func providersID(id string) string {
	if strings.HasPrefix(id, "run-") || strings.HasPrefix(id, "lc_") {
		return ""
	}
	return id
}
