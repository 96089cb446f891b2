package merge

import (
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
)

// Sense is what a key's words say that it holds.
type Sense uint8

// The senses.
const (
	// Unknown keys have a word that is not understood. Their count may be billed.
	Unknown Sense = iota
	// Counted keys hold a Field.
	Counted
	// Unbilled keys hold a part of another count, or something that is no count of tokens.
	Unbilled
)

// Meaning is what the words of a key say.
type Meaning struct {
	Sense Sense
	Field Field
	Says  Inclusion // what the words prove about Input
	Tier  string    // LangChain names a call's tier in its keys
	// OfTokens is set if one of the words is "tokens".
	OfTokens bool
	// OfInputText is set for the text in the input, whose count shows that the emitter tells modalities apart.
	OfInputText bool
	// OfUncached is set for what is left of the input, which is billed only if there is no count of the whole.
	OfUncached bool
}

// concepts is a set of the ideas that words stand for.
type concepts uint32

const (
	input concepts = 1 << iota
	prompt
	output
	cache
	cached
	read
	write
	not
	reasoning
	thoughts
	audio
	image
	video
	total
	tool
	web
	search
	tokens
	details
	ttl5m
	ttl30m
	ttl1h
	ttl12h
	priority
	flex
	text
	part    // it divides another count by something that has no price
	measure // it is money, time or a limit
	things  // it counts something that is not billed by the piece
	filler
	strange
)

var conceptOf = func() map[string]concepts {
	all := map[string]concepts{}
	for concept, words := range map[concepts]string{
		input: "input inputs in request", prompt: "prompt", output: "output outputs out completion candidates candidate response generated generation",
		cache: "cache caching", cached: "cached", read: "read reads hit hits", write: "write writes written creation created create ephemeral",
		not: "no non miss misses", not | cache: "uncached noncached fresh",
		reasoning: "reasoning thinking", thoughts: "thoughts thought", audio: "audio", image: "image", video: "video",
		total: "total", tool: "tool tools", web: "web", search: "search searches websearch", tokens: "token tokens", details: "details detail",
		ttl5m: "5m 5min", ttl30m: "30m 30min", ttl1h: "1h 1hr 60m", ttl12h: "12h", priority: "priority", flex: "flex",
		text | part: "text",
		part:        "accepted rejected prediction compaction advisor partial aggregated cumulative iterations document",
		measure:     "cost costs price usd credits time ms latency duration per max min limit budget remaining percent percentage ratio rate",
		things:      "requests turns steps characters chars images videos files fetch",
		filler:      "usage count counts num number n of content used use metadata custom ttl above billable billed units server side calls queries",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = concept
		}
	}
	return all
}()

// Words returns the words of a key in lower case. They end at a capital that follows a small letter or
// a digit, at a digit that follows a word, and at anything that is neither a letter nor a digit.
func Words(key string) (words []string) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), word[:0]
		}
	}
	last := ' '
	for _, c := range key {
		isLetter, isDigit := unicode.IsLetter(c), unicode.IsDigit(c)
		if !isLetter && !isDigit || unicode.IsUpper(c) && unicode.IsLower(last) || isDigit && unicode.IsLetter(last) {
			end()
		}
		if last = c; isLetter || isDigit {
			word = append(word, unicode.ToLower(c))
		}
	}
	end()
	return words
}

// MeaningOf reads a key by its words, in any spelling and order: input_cached_tokens,
// cachedInputTokens and cache_read.input_tokens are one thing.
func MeaningOf(words []string) Meaning {
	var all concepts
	for _, word := range words {
		concept, known := conceptOf[word]
		if all |= concept; !known {
			all |= strange
		}
	}
	m := Meaning{OfTokens: all.has(tokens), OfInputText: all.has(text) && all.has(input|prompt)}
	if all&priority != 0 {
		m.Tier = "priority"
	} else if all&flex != 0 {
		m.Tier = "flex"
	}
	m.Field, m.Sense = all.field()
	m.OfUncached = all.has(not) && all.has(cache|cached) && all&^(not|cache|cached|input|prompt|tokens|filler) == 0
	// "Prompt" and "cached" are OpenAI's words, and there the input count has the cache in it.
	if m.Field == Input && all&prompt != 0 || m.Field == Read && all&cached != 0 && all&read == 0 {
		m.Says = Includes
	}
	return m
}

func (c concepts) has(some concepts) bool { return c&some != 0 }

// field returns the count that a set of concepts describes.
func (c concepts) field() (Field, Sense) {
	switch {
	case c.has(search) && c.has(web) && !c.has(strange|tokens|measure):
		return Searches, Counted
	case c.has(measure | things | part):
		return 0, Unbilled
	case c.has(strange | search | web):
		return 0, Unknown
	case c.has(cache | cached | read | write):
		return c.cacheField()
	case c.has(thoughts):
		return Thoughts, Counted
	case c.has(reasoning):
		return Reasoning, Counted
	case c.has(tool) && !c.has(output):
		return ToolPrompt, Counted
	case c.has(priority | flex):
		return 0, Unbilled
	case c.has(input|prompt) == c.has(output):
		if c.has(total) && !c.has(audio|image|video) || c == tokens {
			return Total, Counted
		}
	case c.has(output):
		return c.byModality(Output, OutputAudio, OutputImage, OutputVideo)
	default:
		return c.byModality(Input, InputAudio, InputImage, InputVideo)
	}
	return 0, Unknown
}

func (c concepts) byModality(ofText, ofAudio, ofImage, ofVideo Field) (Field, Sense) {
	switch {
	case c.has(audio):
		return ofAudio, Counted
	case c.has(image):
		return ofImage, Counted
	case c.has(video):
		return ofVideo, Counted
	case c.has(details) && (ofText == Input || ofText == Output): // it repeats the count that it is a detail of
		return 0, Unbilled
	}
	return ofText, Counted
}

func (c concepts) cacheField() (Field, Sense) {
	switch {
	case c.has(output) || c.has(read) && c.has(write):
		return 0, Unknown
	case c.has(not):
		return 0, Unbilled // what is left of the input, though some leave the writes in it
	case c.has(ttl5m):
		return Write5m, Counted
	case c.has(ttl30m):
		return Write30m, Counted
	case c.has(ttl1h):
		return Write1h, Counted
	case c.has(ttl12h):
		return Write12h, Counted
	case c.has(write) && c.has(audio|image|video):
		return 0, Unbilled
	case c.has(write):
		return Write, Counted
	case c.has(read | cached):
		return c.byModality(Read, ReadAudio, ReadImage, ReadVideo)
	}
	return 0, Unknown // "cache tokens" may be reads, writes or both
}

// The meanings of the members of usage objects are remembered, up to a bound. Senders keep to a few
// keys, so the map is copied when it grows and is read without a lock.
const (
	maxMembers = 1024
	// MaxKeyBytes is the length past which a key is not read by its words.
	MaxKeyBytes = 200
)

type member struct{ path, key string }

var members struct {
	known atomic.Pointer[map[member]Meaning]
	mu    sync.Mutex
}

// meaningOfMember reads a key of a usage object, below the keys in path.
func meaningOfMember(path, key string) Meaning {
	if len(path)+len(key) > MaxKeyBytes {
		return Meaning{Sense: Unbilled}
	}
	known := members.known.Load()
	if known != nil {
		if m, found := (*known)[member{path, key}]; found {
			return m
		}
	}
	m := MeaningOf(Words(path + "." + key))
	if known == nil || len(*known) < maxMembers {
		members.mu.Lock()
		defer members.mu.Unlock()
		grown := map[member]Meaning{{strings.Clone(path), strings.Clone(key)}: m}
		if known = members.known.Load(); known != nil {
			maps.Copy(grown, *known)
		}
		members.known.Store(&grown)
	}
	return m
}
