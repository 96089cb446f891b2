package merge

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/internal/usage"
)

const ticksPerDollar = 1e10 // xAI's unit

func (r *reader) usageObject(object gjson.Result) {
	switch {
	case object.Type == gjson.Null:
	case tooNested(object.Raw):
		r.err = ErrTooNested
	case !object.IsObject() || !gjson.Valid(object.Raw):
		r.err = ErrSyntax
	case strings.Contains(object.Raw, "billed") && object.Get("billed*nits").IsObject():
		// Cohere charges for these. Its other counts have tokens that it adds and does not charge for.
		r.frame.readCounts(r.words, "", object.Get("billed*nits"))
	default:
		object.ForEach(func(key, value gjson.Result) bool {
			r.usageMember(key.Str, value, true)
			return true
		})
	}
}

func tooNested(raw string) bool {
	return len(raw) > MaxContainers && strings.Count(raw, "{")+strings.Count(raw, "[") > MaxContainers
}

// usageMember reads one member of a usage object, or of a frame that may be one.
func (r *reader) usageMember(key string, value gjson.Result, inUsage bool) {
	f := r.frame
	if value.IsArray() {
		r.usageList(key, value)
		return
	}
	if value.Type == gjson.Null || f.readListed(r.words, key, value) {
		return
	}
	switch key {
	case "service_tier", "serviceTier":
		if f.Tier = value.Str; value.IsObject() { // Bedrock
			f.Tier = value.Get("type").Str
		}
	case "trafficType", "traffic_type":
		if f.Tier == "" || value.Str != "ON_DEMAND" {
			f.Tier = value.Str
		}
	case "speed":
		f.Speed = value.Str
	case "inference_geo":
		f.Region = value.Str
	case "cost":
		if !value.IsObject() {
			f.setCost(value, 1)
		} else if value.Get("request*ost").Exists() { // Perplexity
			f.setCost(value.Get("total*ost"), 1)
			f.CostIsBill = true
		}
	case "cost_in_usd_ticks":
		f.setCost(value, ticksPerDollar)
		f.CostIsBill = true
	case "is_byok":
		f.BYOK, f.CostIsBill = value.Bool(), true
	case "cost_details":
		f.CostIsBill = f.CostIsBill || strings.Contains(value.Raw, "upstream_inference")
	default:
		// Beside a response's other members, only a key that speaks of tokens is usage.
		if inUsage || strings.Contains(key, "oken") && (!value.IsObject() || !tooNested(value.Raw)) {
			f.readByWords("", key, value)
		}
	}
}

func (f *Facts) setCost(value gjson.Result, perDollar float64) {
	if dollars := value.Num / perDollar; value.Type == gjson.Number && usage.IsBilledAmount(dollars) {
		f.Cost, f.HasCost = dollars, true
	}
}

// readListed reads a member if the vocabulary knows its key.
func (f *Frame) readListed(words Vocabulary, key string, value gjson.Result) bool {
	w := words[key]
	switch {
	case w == nil:
		return false
	case value.Type == gjson.Null:
	case w.nested != nil:
		f.readCounts(w.nested, w.path, value)
	case w.says == Excludes && f.Has(Input) && f.Inclusion == Includes:
		// Some gateways state the input both ways. The two must not be mixed.
	default:
		// Gateways state one count under two names, and leave the one they do not fill at 0.
		if n := countOf(value); n != 0 || !f.Has(w.field) {
			f.Set(w.field, n)
		}
		f.Prove(w.says)
		f.chat = f.chat || key == chatOutput
	}
	return true
}

// readCounts reads the members of an object that stands below the keys in path.
func (f *Frame) readCounts(words Vocabulary, path string, object gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		if !f.readListed(words, key.Str, value) {
			f.readByWords(path, key.Str, value)
		}
		return true
	})
}

// MaxUnknownKeys is how many keys that are not understood are named for one record.
const MaxUnknownKeys = 8

// readByWords reads a member that no vocabulary lists. It never replaces a count that is listed.
func (f *Frame) readByWords(path, key string, value gjson.Result) {
	if value.IsObject() && len(path)+len(key) < MaxKeyBytes {
		f.readCounts(nil, strings.TrimPrefix(path+"."+key, "."), value)
	}
	if value.Type != gjson.Number && value.Type != gjson.String {
		return
	}
	n, m := countOf(value), meaningOfMember(path, key)
	if n > 0 && m.Tier != "" {
		f.Tier = m.Tier
	}
	switch {
	case n == Invalid:
	case m.OfInputText && n > 0 && !f.Has(InputAudio):
		f.Set(InputAudio, 0)
	case m.Sense == Counted && f.values[m.Field] == 0:
		f.Set(m.Field, n)
		f.Prove(m.Says)
	case m.Sense == Unknown && m.OfTokens && n > 0 && len(f.Unknown) < MaxUnknownKeys:
		f.Unknown = append(f.Unknown, UnknownCount{strings.TrimPrefix(path+"."+key, "."), n})
	}
}

func countOf(value gjson.Result) int64 {
	if value.Type == gjson.Number {
		return FromFloat(value.Num)
	}
	return FromDigits(value.Str)
}

func (r *reader) usageList(key string, list gjson.Result) {
	f := r.frame
	fields, byModality := modalityLists[key]
	switch {
	case !byModality && key != "iterations" && key != "cacheDetails":
		f.readListed(r.words, key, list) // a list in a count's place is invalid
	case tooNested(list.Raw):
		r.err = ErrTooNested
	case key == "iterations":
		r.iterations(list)
	case key == "cacheDetails":
		for detail := range list.Values() {
			if ttl := usage.ParseTTL(detail.Get("ttl").Str); ttl != 0 {
				f.add(ttlField(usage.Bucket(ttl)), detail.Get("inputTokens"))
			}
		}
	default:
		// A list replaces the last one whole, so a modality that it lacks is 0.
		f.Set(fields.audio, 0)
		f.Set(fields.image, 0)
		f.Set(fields.video, 0)
		for detail := range list.Values() {
			count := detail.Get("token*")
			switch strings.ToUpper(detail.Get("modality").Str) {
			case "AUDIO":
				f.add(fields.audio, count)
			case "IMAGE", "DOCUMENT":
				f.add(fields.image, count)
			case "VIDEO":
				f.add(fields.video, count)
			}
		}
	}
}

func ttlField(b usage.Bucket) Field { return Write5m + Field(b-usage.CacheWrite5m) }

func (c *Counts) add(f Field, value gjson.Result) {
	if value.Type == gjson.Null || c.invalid&(1<<f) != 0 {
		return
	}
	if n := countOf(value); n == Invalid {
		c.Set(f, Invalid)
	} else {
		c.Set(f, c.Get(f)+n)
	}
}

func (r *reader) iterations(list gjson.Result) {
	f := r.frame
	if len(f.Iterations) > 0 { // Vercel repeats them after the raw usage, with fewer counts
		return
	}
	for entry := range list.Values() {
		it := Iteration{Counts: countsOf(r.words, entry), Type: entry.Get("type").Str, Model: modelID(entry.Get("model"))}
		if !it.Any() || !it.Valid() {
			r.err = ErrCount
			return
		}
		it.RaiseWriteToSplit()
		f.Iterations = append(f.Iterations, it)
	}
}

func countsOf(words Vocabulary, object gjson.Result) Counts {
	var f Frame
	f.readCounts(words, "", object)
	return f.Counts
}

// toolUsage reads what OpenAI bills for its hosted tools, which a response has beside its usage.
func (r *reader) toolUsage(object gjson.Result) {
	f := r.frame
	if searches := object.Get("web_search.num_requests"); searches.Exists() {
		f.Set(Searches, countOf(searches))
	}
	if images := object.Get("image_gen"); images.IsObject() && !tooNested(images.Raw) {
		if counts := countsOf(Providers, images); counts.Valid() && counts.values[Input]+counts.values[Output] > 0 {
			model := modelID(r.tools.Get(`#(type=="image_generation").model`))
			f.ImageTool = &Iteration{Counts: counts, Model: cmp.Or(model, defaultImageModel)}
		}
	}
}

// defaultImageModel is the one that OpenAI's image tool uses if the request names none.
const defaultImageModel = "gpt-image-1"
