package dialect

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/pyrepr"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// requestedTier finds the service tier and the speed in a request's parameters.
func (r *Reader) requestedTier() (tier, speed string) {
	for _, h := range r.hits {
		if h.key.role != roleParameters {
			continue
		}
		text := textOf(h.value)
		if strings.Contains(text, `ier"`) {
			for _, path := range [...]string{"service_tier", "serviceTier", "serviceTier.type", "extra_body.service_tier", "extra_args.service_tier"} {
				tier = cmp.Or(tier, gjson.Get(text, path).Str)
			}
		}
		if strings.Contains(text, `"speed"`) && gjson.Get(text, "speed").Str == "fast" {
			speed = "fast"
		}
	}
	return tier, speed
}

// requestedModel finds the model in a request's parameters.
func (r *Reader) requestedModel() (model string) {
	for _, h := range r.hits {
		if h.key.role == roleParameters && model == "" {
			parameters := textOf(h.value)
			if strings.HasPrefix(parameters, "{'") && len(parameters) <= maxReprBytes {
				parameters = pyrepr.ToJSON(parameters)
			}
			model = usage.Clip(gjson.Get(parameters, "model").Str, usage.MaxIDBytes)
		}
	}
	return model
}

// requestedTTL returns the TTL that the recorded request asks for, if all its cache breakpoints agree.
func (r *Reader) requestedTTL() usage.TTL {
	if found := r.scanRequest(true); !found.differ {
		return found.ttl
	}
	return 0
}

// scanRequest finds the recorded request's cache breakpoints. With onlyIfNamed, it is quick to find
// none in a request that names no TTL.
func (r *Reader) scanRequest(onlyIfNamed bool) (found breakpoints) {
	type part struct {
		text         string
		isParameters bool
	}
	var room [8]part
	requests, namesOne := room[:0], !onlyIfNamed
	for _, h := range r.hits {
		isPrompt := h.key.name == "input.value" && r.text(roleInputMIME) != "application/json"
		if h.key.role == roleParameters || h.key.role == roleRequest && !isPrompt {
			if text := textOf(h.value); len(text) <= merge.MaxFrameBytes {
				requests, namesOne = append(requests, part{text, h.key.role == roleParameters}), namesOne || strings.Contains(text, `"ttl"`)
			}
		}
	}
	for _, request := range requests {
		if found.inParameters = request.isParameters; namesOne {
			found.scan(gjson.Parse(request.text), 0)
		}
	}
	return found
}

// breakpoints gathers the TTLs of a request's cache breakpoints.
type breakpoints struct {
	ttl    usage.TTL
	differ bool
	// inParameters is set while the request's parameters are scanned.
	inParameters bool
}

// maxRequestDepth is deeper than any framework puts a breakpoint.
const maxRequestDepth = 12

// scan steps only through the keys that give a request its structure, so that nothing that a user,
// a tool or a model wrote is taken for a breakpoint.
func (b *breakpoints) scan(value gjson.Result, depth int) {
	if depth > maxRequestDepth || value.Type != gjson.JSON || !strings.Contains(value.Raw, "cache") {
		return
	}
	isList := value.IsArray()
	isToolsOwn := !isList && (strings.Contains(value.Get("type").Str, "tool") || value.Get("role").Str == "tool")
	mayBeTyped := depth == 0 && !b.inParameters && !value.Get("messages").Exists() // a prompt that is itself JSON
	value.ForEach(func(key, member gjson.Result) bool {
		switch key.Str {
		case "cache_control", "cacheControl", "cachePoint", "prompt_cache_options":
			if !mayBeTyped {
				b.add(key.Str, member)
			}
		case "content", "parts":
			if member.IsArray() && !isToolsOwn {
				b.scan(member, depth+1)
			}
		case "messages", "system", "prompt", "tools", "toolConfig", "kwargs", "additional_kwargs", "extra_body", "config", "metadata",
			"providerOptions", "providerMetadata", "anthropic", "bedrock":
			b.scan(member, depth+1)
		default:
			if isList {
				b.scan(member, depth+1)
			}
		}
		return !b.differ
	})
}

func (b *breakpoints) add(key string, breakpoint gjson.Result) {
	ttl := usage.ParseTTL(breakpoint.Get("ttl").Str)
	if ttl == 0 && breakpoint.IsObject() && key != "prompt_cache_options" {
		ttl = usage.TTL(usage.CacheWrite5m)
	}
	if ttl != 0 {
		b.ttl, b.differ = ttl, b.differ || b.ttl != 0 && b.ttl != ttl
	}
}
