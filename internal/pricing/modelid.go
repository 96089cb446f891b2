package pricing

import (
	"regexp"
	"strings"

	"github.com/cacheusage/cacheusage/internal/usage"
)

const (
	bedrock = "aws.bedrock"
	vertex  = "gcp.vertex_ai"

	// anyRegion is the key in Model.Regions that covers every region but global.
	anyRegion = "any"
	// someRegion is the region of a Bedrock id with no profile prefix, which runs where it is sent.
	someRegion = "regional"
)

// fold trims and case-folds an id. The result folds to itself, and shares no memory with a longer text.
func fold(id string) string {
	return strings.Clone(usage.Clip(strings.ToLower(usage.Clip(id, usage.MaxIDBytes)), usage.MaxIDBytes))
}

// dashes writes a dot between digits as a dash: "claude-sonnet-4.6" is "claude-sonnet-4-6".
func dashes(id string) string {
	var out []byte
	for i := 1; i < len(id)-1; i++ {
		if id[i] == '.' && isDigit(id[i-1]) && isDigit(id[i+1]) {
			if out == nil {
				out = []byte(id)
			}
			out[i] = '-'
		}
	}
	if out == nil {
		return id
	}
	return string(out)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// hints are what the decorations of a model id say about its price.
type hints struct{ provider, region, speed string }

// decoration is one known way to dress a model id, and what takes its place.
// A group named "region" holds the region.
type decoration struct {
	pattern *regexp.Regexp
	replace string
	hints
}

func strip(pattern, replace string, h hints) decoration {
	return decoration{regexp.MustCompile(pattern), replace, h}
}

const bedrockVendors = `(?:ai21|amazon|anthropic|cohere|deepseek|google|meta|minimax|mistral|moonshot|nvidia|openai|qwen|writer)\.`

// decorations come off in this order, and the id is looked up again after each.
// None of them removes a version number or a word, so none leads to a sibling model.
var decorations = []decoration{
	strip(`^arn:aws[a-z-]*:bedrock:[^/]*(?:foundation-model|:inference-profile)/`, "", hints{provider: bedrock}),
	strip(`^(arn:aws[a-z-]*:bedrock:)`, "$1", hints{provider: bedrock}),
	strip(`^projects/[^/]+/locations/(?P<region>[^/]+)/`, "", hints{provider: vertex}),
	strip(`^(?:publishers/[^/]+/)?models/`, "", hints{}),
	strip(`^(?:converse|invoke)/`, "", hints{}),
	strip(`\[1m\]$`, "", hints{}),
	strip(`^(?P<region>global|us|us-gov|eu|apac|jp|au|in|ca)\.(`+bedrockVendors+`)`, "$2", hints{provider: bedrock}),
	strip(`^(`+bedrockVendors+`)`, "$1", hints{provider: bedrock, region: someRegion}),
	strip(`^anthropic\.`, "", hints{}),
	strip(`(-v\d+(?::\d+)?):\d+k$`, "$1", hints{}),
	strip(`(-v\d+):\d+$`, "$1", hints{}),
	strip(`^(claude-.+\d)-v\d+$`, "$1", hints{}),
	strip(`^(claude-.+?)(?:-v\d+)?@\d{8}$`, "$1", hints{provider: vertex}),
	strip(`@(?:\d+|latest|default)$`, "", hints{}),
	strip(`^(ft:[^:]+):.*`, "$1", hints{}),
	strip(`^(claude-.+)-fast$`, "$1", hints{speed: "fast"}),
	strip(`-(?:latest|00\d)$`, "", hints{}),
	strip(`-20\d\d-?[01]\d-?[0-3]\d$`, "", hints{}),
	strip(`(-preview|-exp)-[01]\d-(?:[0-3]\d|20\d\d)$`, "$1", hints{}),
	strip(`(^|/)claude-(\d(?:[.-]\d)?)-([a-z]+)$`, "${1}claude-$3-$2", hints{}),
}

// undress returns the id and each shorter spelling of it, longest first, and all its hints.
// The first hint of each kind stands.
func undress(id string) (spellings []string, all hints) {
	spellings = []string{id}
	for i := range decorations {
		d := &decorations[i]
		match := d.pattern.FindStringSubmatch(id)
		if match == nil {
			continue
		}
		h := d.hints
		if group := d.pattern.SubexpIndex("region"); group > 0 {
			h.region = match[group]
		}
		all.fill(h)
		id = d.pattern.ReplaceAllString(id, d.replace)
		spellings = append(spellings, id)
	}
	return spellings, all
}

func (h *hints) fill(other hints) {
	if h.provider == "" {
		h.provider = other.provider
	}
	if h.region == "" || h.region == someRegion && other.region != "" {
		h.region = other.region
	}
	if h.speed == "" {
		h.speed = other.speed
	}
}

// endpoints are the hosts that name a provider. A group in the pattern is the region.
var endpoints = []decoration{
	strip(`^aiplatform\.googleapis\.com$`, "", hints{provider: vertex, region: usage.GlobalRegion}),
	strip(`^([a-z0-9-]+)-aiplatform\.googleapis\.com$`, "", hints{provider: vertex}),
	strip(`^aiplatform\.([a-z]+)\.rep\.googleapis\.com$`, "", hints{provider: vertex}),
	strip(`^generativelanguage\.googleapis\.com$`, "", hints{provider: "gcp.gemini"}),
	strip(`^bedrock-(?:runtime|mantle)\.[a-z0-9-]+\.(?:amazonaws\.com|api\.aws)$`, "", hints{provider: bedrock}),
	strip(`\.(?:openai|cognitiveservices)\.azure\.com$`, "", hints{provider: "azure.ai.openai"}),
	strip(`\.services\.ai\.azure\.com$`, "", hints{provider: "azure.ai.inference"}),
	strip(`^(?:([a-z]{2})\.)?api\.openai\.com$`, "", hints{provider: "openai"}),
	strip(`^(?:(us)\.)?api\.x\.ai$`, "", hints{provider: "x_ai"}),
	strip(`^api\.deepseek\.com$`, "", hints{provider: "deepseek"}),
	strip(`^api\.groq\.com$`, "", hints{provider: "groq"}),
	strip(`^api\.mistral\.ai$`, "", hints{provider: "mistral_ai"}),
	strip(`^api\.perplexity\.ai$`, "", hints{provider: "perplexity"}),
	strip(`^api\.together\.(?:xyz|ai)$`, "", hints{provider: "together"}),
	strip(`^api\.fireworks\.ai$`, "", hints{provider: "fireworks"}),
	strip(`^api\.cerebras\.ai$`, "", hints{provider: "cerebras"}),
	strip(`^api\.moonshot\.(?:ai|cn)$`, "", hints{provider: "moonshotai"}),
	strip(`^(?:api\.)?openrouter\.ai$`, "", hints{provider: "openrouter"}),
}

var hostInURL = regexp.MustCompile(`^(?:https?://)?([^/:]*)`)

// endpoint returns what a host, or a base URL in its place, says about the price.
func endpoint(address string) hints {
	host := hostInURL.FindStringSubmatch(fold(address))[1]
	for i := range endpoints {
		if match := endpoints[i].pattern.FindStringSubmatch(host); match != nil {
			h := endpoints[i].hints
			if len(match) > 1 {
				h.region = match[1]
			}
			return h
		}
	}
	return hints{}
}
