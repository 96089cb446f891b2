package dialect

import (
	"cmp"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/pyrepr"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// maxReprBytes bounds a usage object that is rewritten from Python repr.
const maxReprBytes = 1 << 20

func (r *Reader) readUsageObject(h hit, inBody bool) {
	c, f := h.key.carrier, &r.frame
	text := textOf(h.value)
	if c.found && (!strings.Contains(text, "oken") || c.details != "" && !r.hasCountBeside(h.key.name)) {
		return
	}
	if len(text) <= maxReprBytes && strings.ContainsAny(text, "'(") {
		text = pyrepr.ToJSON(text)
	}
	*f = merge.Frame{}
	var err error
	switch {
	case c.details != "":
		err = f.ReadDetails(c.details, text)
	case c.own:
		err = f.ReadUsage(text, c.words)
	default:
		err = f.Read(text, c.words)
	}
	if err != nil {
		if !c.found && text != "" && text != "None" && text != "null" {
			r.notes |= usage.BadChunk
		}
		return
	}
	if f.Opening = false; c.own {
		r.addOwn(c, text)
		return
	}
	if inBody {
		readSiblings(r.body, "", f)
	} else if c.hasSiblings {
		readSiblings(r.record.Attributes, namespaceOf(h.key.name), f)
	}
	if c.found && !r.acceptFound(h.key.name, text, inBody) {
		return
	}
	var raw merge.Stream
	raw.Add(f)
	r.addRaw(&raw, !c.found)
}

// hasCountBeside reports whether the record's input count was read from the namespace of this key.
func (r *Reader) hasCountBeside(name string) bool {
	return slices.ContainsFunc(r.hits, func(h hit) bool {
		n, _ := attrs.Count(h.value)
		return n > 0 && n == r.counts.Get(merge.Input) && namespaceOf(h.key.name) == namespaceOf(name)
	})
}

// addOwn adds the frame that has been read to the emitter's own counts.
func (r *Reader) addOwn(c *carrier, text string) {
	f := &r.frame
	if c.unsure {
		f.Inclusion = merge.Unstated
	}
	if f.RaiseWriteToSplit(); c.freeForm {
		f.AddLangfuseBuckets(text)
	}
	if c.details != "" && f.Has(merge.Reasoning) && !r.counts.Has(merge.Reasoning) {
		r.counts.Set(merge.Reasoning, f.Get(merge.Reasoning))
	}
	r.counts.Fill(&f.Counts)
	r.raw.Tier, r.unknown = cmp.Or(r.raw.Tier, f.Tier), append(r.unknown, f.Unknown...)
}

// acceptFound reports whether a usage object under an unlisted key is that of the record's call.
// If so, it takes back what a provider's names would prove and a framework's do not.
func (r *Reader) acceptFound(name, text string, inBody bool) bool {
	f := &r.frame
	switch {
	case r.kind() == Tool:
		return false
	case r.counts.Has(merge.Input) || r.counts.Has(merge.Output):
		if !r.agrees(&f.Counts) {
			return false
		}
	case f.Get(merge.Input)+f.Get(merge.Read) == 0 || !f.Has(merge.Output):
		return false
	case !r.mayBeCall(name, true):
		if f.Model == "" {
			return false
		}
		r.needsKnownModel = true
	}
	isAnthropics := strings.Contains(text, "cache_read_input_tokens") || strings.Contains(text, "cacheReadInputTokens")
	if f.Inclusion == merge.Excludes && (f.Has(merge.Total) || !isAnthropics) {
		f.Inclusion, r.ownWords = merge.Unstated, true
	}
	if !inBody { // the object's id and model may be the framework's own
		if f.ID = ""; r.namesModel() || r.underPrefix.Request != "" {
			f.Model = ""
		}
	}
	return true
}

// readSiblings reads a response's other fields from the keys that start with prefix.
func readSiblings(fields pcommon.Map, prefix string, f *merge.Frame) {
	for name, value := range fields.All() {
		switch rest, under := strings.CutPrefix(name, prefix); {
		case !under:
		case rest == "model", rest == "modelVersion":
			f.Model = usage.Clip(value.Str(), usage.MaxIDBytes)
		case rest == "id", rest == "responseId":
			f.ID = value.Str()
		case rest == "service_tier" && value.Str() != "None":
			f.Tier = cmp.Or(f.Tier, value.Str())
		}
	}
}
