package merge

import (
	"cmp"
	"strings"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// Hints holds what is known, from outside the counts, about how to read them.
type Hints struct {
	Rule     Inclusion // the user's word on whether Input includes the cache
	Emitter  Inclusion // what the emitter is known to do
	Provider string    // by its semantic-convention name
	Model    string
	// Reasoning says whether the emitter is known to have reasoning in its output count.
	Reasoning Inclusion
	// NoConvention is set if nothing says how to read the counts: their names are the emitter's own, or its releases differ.
	NoConvention bool
}

// Resolve turns the stream into disjoint buckets and the facts that pricing needs.
// Writes whose TTL is not known stay in usage.CacheWrite.
func (s *Stream) Resolve(how *Hints, call *usage.Call) {
	if s.others != nil {
		s.resolveResponses(how, call)
	} else {
		s.resolveOne(how, call)
	}
}

func (s *Stream) resolveOne(how *Hints, call *usage.Call) {
	if !s.Valid() {
		call.Notes |= usage.InvalidUsage
		return
	}
	call.Tier, call.Speed, call.Window = tierName(s.Tier), tierName(s.Speed), tierName(s.Window)
	if call.Speed == "" && s.Speed != "" {
		call.Speed = usage.StandardSpeed
	}
	if region := word64(s.Region); region != "not_available" {
		call.Region = region
	}
	call.TTL, call.Searches, call.Reasoning = s.TTL, s.values[Searches], s.AllReasoning()
	if s.HasCost && !s.BYOK && (s.CostIsBill || how.Provider == "openrouter") {
		call.Billed, call.HasBilled = s.Cost, true
	}
	if s.open {
		call.Notes |= usage.PartialStream
	}
	if len(s.Iterations) > 0 {
		s.resolveIterations(call)
		return
	}
	call.Split = s.tokens(how, &call.Tokens, &call.Notes)
	call.Refusal = s.refusal(&call.Tokens)
	call.PlainInput, call.PlainOutput = !s.Has(InputAudio) && !s.Has(InputImage), !s.Has(OutputAudio) && !s.Has(OutputImage)
	if s.ImageTool != nil {
		images := usage.Part{Model: s.ImageTool.Model, Outside: true}
		s.ImageTool.tokens(&Hints{}, &images.Tokens, &call.Notes)
		call.Parts, call.Refusal = []usage.Part{images, {Tokens: call.Tokens, Refusal: call.Refusal}}, ""
		call.Tokens.Add(&images.Tokens)
	}
}

func (s *Stream) refusal(t *usage.Tokens) string {
	if s.StopReason != "refusal" || t.Outputs() > 0 {
		return ""
	}
	return cmp.Or(word64(s.StopCategory), usage.RefusalNoCategory)
}

// tierName gives one spelling to a tier, speed or completion window, and "" to the default.
func tierName(name string) string {
	switch name = strings.TrimPrefix(word64(name), "on_demand_"); name {
	case "standard", "default", "auto", "normal", "on_demand", "standard_only", "soonest",
		"unspecified", "traffic_type_unspecified", "service_tier_unspecified":
		return ""
	}
	return name
}

// word64 folds a short label from telemetry, which must not grow without bound.
func word64(s string) string {
	if s == "" || s == "standard" {
		return s
	}
	return strings.ToLower(usage.Clip(s, 64))
}

func (c *Counts) tokens(how *Hints, t *usage.Tokens, notes *usage.Notes) usage.Split {
	v := &c.values
	t[usage.Uncached] = c.uncached(how, notes) + v[ToolPrompt]
	t[usage.CacheRead] = v[Read]
	split := c.writes(t)
	t[usage.Output] = v[Output]
	// Frameworks use Gemini's word for other models' reasoning too, and then the total shows that it is inside.
	if v[Thoughts] > 0 && (v[Total] != t.Prompt()+v[Output] || v[Thoughts] > v[Output] || strings.Contains(how.Model, "gemini")) {
		t[usage.Output] += v[Thoughts]
	}
	t[usage.Output] += c.uncountedReasoning(how, t, notes)
	// Where no count is left that could explain a larger total, the cache is what emitters leave out.
	if v[Total] > t.Prompt()+t[usage.Output] && c.Has(Input) && c.Has(Output) && (v[Read] == 0 || v[Write] == 0) && !c.Has(Thoughts) {
		*notes |= usage.CacheUnreported
	}
	if v[Total] > 0 && v[Total] < t.Prompt()+t[usage.Output] {
		c.explainSmallTotal(how, t, notes)
	}
	if v[InputAudio]|v[InputImage]|v[InputVideo]|v[OutputAudio]|v[OutputImage]|v[OutputVideo] != 0 {
		c.modalities(t)
	}
	return split
}

// explainSmallTotal handles a total that is below its parts, one of which may then hold something twice.
func (c *Counts) explainSmallTotal(how *Hints, t *usage.Tokens, notes *usage.Notes) {
	v := &c.values
	switch excess := t.Prompt() + t[usage.Output] - v[Total]; {
	case v[Total] == v[Input]+v[Output], v[Total] == t[usage.Uncached]+t[usage.Output]:
		// The emitter has added it up without the cache or the thoughts.
	case excess == v[Reasoning] && v[Output] >= 2*excess && strings.HasPrefix(how.Model, "gpt"):
		t[usage.Output] -= excess // OpenAI's count had the reasoning in it already
	default:
		*notes |= usage.InputConflict
	}
}

func (c *Counts) uncached(how *Hints, notes *usage.Notes) int64 {
	v := &c.values
	input, cached := v[Input], v[Read]+v[Write]
	if c.Has(Uncached) {
		return v[Uncached]
	}
	stated := c.Inclusion
	if onTop := v[Total] - input - v[Output] - v[Thoughts]; c.Has(Total) && (onTop == cached && v[Reasoning] != cached || onTop == cached+v[Reasoning]) {
		stated = Excludes // the total counts the cache on top of the input
	}
	// An input that is only just above the cache is hardly so by chance.
	justAbove := input-cached <= input/10
	switch stated = cmp.Or(stated, how.Rule); {
	case stated == Excludes:
		return input
	case input >= cached && cmp.Or(stated, how.Emitter) == Excludes:
		if justAbove && cached > 0 && stated == Unstated { // a later release of the emitter may have put the cache in
			*notes |= usage.InputAssumed
		}
		return input
	case input >= cached:
		providerExcludes := strings.HasPrefix(how.Model, "claude") || how.Provider == "aws.bedrock"
		if how.NoConvention && cached > 0 && !justAbove && cmp.Or(stated, how.Emitter) == Unstated && providerExcludes {
			*notes |= usage.InputAssumed
		}
		return input - cached
	case stated == Includes && c.Has(Input):
		*notes |= usage.InputConflict
		if c.Inclusion == Includes && input >= v[Read] { // older LiteLLM: reads in, writes out
			return input - v[Read]
		}
	}
	return input
}

// writes fills the write buckets. The total is the authority: what it has over the split
// goes to the shortest TTL, and what it lacks comes off the shortest first.
func (c *Counts) writes(t *usage.Tokens) usage.Split {
	total := c.values[Write]
	if total == 0 {
		return usage.NoSplit
	}
	if c.present&splitFields == 0 {
		t[usage.CacheWrite] = total
		return usage.NoSplit
	}
	rest := total
	for b := usage.CacheWrite12h; b >= usage.CacheWrite5m; b-- {
		t[b] = min(c.values[ttlField(b)], rest)
		rest -= t[b]
	}
	if c.Has(Write30m) || c.Has(Write12h) {
		t[usage.CacheWrite30m] += rest
	} else {
		t[usage.CacheWrite5m] += rest
	}
	if c.splitSum() == total {
		return usage.Reported
	}
	return usage.Derived
}

// uncountedReasoning returns the reasoning tokens that the output count leaves out.
// xAI's Chat Completions and several ways of reaching Gemini do that.
func (c *Counts) uncountedReasoning(how *Hints, t *usage.Tokens, notes *usage.Notes) int64 {
	reasoning := c.values[Reasoning]
	if c.Has(Thoughts) || c.values[Total]|reasoning == 0 {
		return 0
	}
	surplus := c.values[Total] - t.Prompt() - t[usage.Output]
	isGrok, isGemini := strings.HasPrefix(how.Model, "grok"), strings.Contains(how.Model, "gemini")
	switch {
	case surplus == reasoning:
		return reasoning
	case reasoning > t[usage.Output] && (surplus != 0 || isGrok || isGemini):
		return reasoning // an emitter may add up the total by itself
	case surplus > 0 && reasoning == 0 && c.Has(Output) && isGemini:
		*notes |= usage.ThoughtsAssumed // it may be the prompts of tool use
		return surplus
	case c.Has(Total):
	case how.Reasoning == Excludes, c.chat && isGrok:
		return reasoning
	case how.Reasoning == Unstated && isGemini:
		*notes |= usage.ThoughtsAssumed // Gemini reports them apart, and the conventions have them inside
	}
	return 0
}

// modalities moves audio, image and video tokens out of the text buckets.
func (c *Counts) modalities(t *usage.Tokens) {
	v := &c.values
	move := func(to usage.Bucket, n int64) (moved int64) {
		moved = max(min(n, t[to.Text()]), 0)
		t[to.Text()] -= moved
		t[to] += moved
		return moved
	}
	// The input counts of a modality contain its cached tokens.
	audio := move(usage.UncachedAudio, v[InputAudio]-v[ReadAudio])
	image := move(usage.UncachedImage, v[InputImage]-v[ReadImage])
	move(usage.UncachedVideo, v[InputVideo]-v[ReadVideo])
	move(usage.CacheReadAudio, v[InputAudio]-audio)
	move(usage.CacheReadImage, v[InputImage]-image)
	move(usage.OutputAudio, v[OutputAudio])
	move(usage.OutputImage, v[OutputImage])
	move(usage.OutputVideo, v[OutputVideo])
}
