package pricing

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// providerSpelling makes one key of "Together AI", "together_ai" and "together.ai".
var providerSpelling = strings.NewReplacer("-", "", "_", "", " ", "", ".", "").Replace

// clientWords are what a client class or package adds to its provider's name, as in "AzureChatOpenAI".
var clientWords = regexp.MustCompile(`^(?:langchain|llamaindex|async)+|chat|(?:llms?|models?|client|provider|api|sdk|embeddings?|completions?|responses|messages)+$`)

// providerID gives the semantic conventions' name for a provider, or the name if it is not listed.
// The name may be a host, a client's class, or have an API appended, as in "anthropic.messages".
func (c *Catalog) providerID(name string) string {
	if p := c.providers[providerSpelling(name)]; p != nil {
		return p.ID
	}
	if provider := c.endpoint(name).provider; provider != "" {
		return provider
	}
	for rest := name; ; {
		key := providerSpelling(rest)
		if p := cmp.Or(c.providers[key], c.providers[clientWords.ReplaceAllString(key, "")]); p != nil {
			return p.ID
		}
		dot := strings.LastIndexByte(rest, '.')
		if dot < 0 {
			return name
		}
		rest = rest[:dot]
	}
}

// endpoints are the hosts that name a region, or a provider by another name than its own.
// A group in the pattern is the region.
var endpoints = []struct {
	pattern *regexp.Regexp
	hints   hints
}{
	{regexp.MustCompile(`^aiplatform\.googleapis\.com$`), hints{provider: vertex, region: usage.GlobalRegion}},
	{regexp.MustCompile(`^([a-z0-9-]+)-aiplatform\.googleapis\.com$`), hints{provider: vertex}},
	{regexp.MustCompile(`^aiplatform\.([a-z]+)\.rep\.googleapis\.com$`), hints{provider: vertex}},
	{regexp.MustCompile(`^generativelanguage\.googleapis\.com$`), hints{provider: "gcp.gemini"}},
	{regexp.MustCompile(`^bedrock-(?:runtime|mantle)(?:-fips)?\.[a-z0-9-]+\.(?:amazonaws\.com|api\.aws)$`), hints{provider: bedrock}},
	{regexp.MustCompile(`\.(?:openai|cognitiveservices)\.azure\.com$`), hints{provider: "azure.ai.openai"}},
	{regexp.MustCompile(`\.(?:services|models|inference)\.ai\.azure\.com$`), hints{provider: "azure.ai.inference"}},
	{regexp.MustCompile(`^(?:([a-z]{2})\.)?api\.openai\.com$`), hints{provider: "openai"}},
	{regexp.MustCompile(`^(?:(us)\.)?api\.x\.ai$`), hints{provider: "x_ai"}},
	{regexp.MustCompile(`^(?:[a-z]+\.)?openrouter\.ai$`), hints{provider: "openrouter"}},
	{regexp.MustCompile(`\.githubcopilot\.com$`), hints{provider: "github-copilot"}},
	{regexp.MustCompile(`^dashscope-intl\.aliyuncs\.com$`), hints{provider: "dashscope"}},
	{regexp.MustCompile(`^open\.bigmodel\.cn$`), hints{provider: "zhipuai"}},
	{regexp.MustCompile(`^inference\.baseten\.co$`), hints{provider: "baseten"}},
	{regexp.MustCompile(`^api\.(?:studio|tokenfactory)\.nebius\.(?:ai|com)$`), hints{provider: "nebius"}},
	{regexp.MustCompile(`^ai-gateway\.vercel\.sh$`), hints{provider: "vercel_ai_gateway"}},
	{regexp.MustCompile(`\.(?:cloud\.databricks\.com|azuredatabricks\.net)$`), hints{provider: "databricks"}},
}

var (
	hostInURL = regexp.MustCompile(`^(?:(?:https?|wss?)://)?([^/:]*)`)
	// apiHost is how most providers name their host: api.groq.com, or api.z.ai with the ending as part of the name.
	apiHost = regexp.MustCompile(`^api\.([a-z0-9-]+)\.(ai|com|cn|co|io|xyz)$`)
)

// endpoint returns what a host, or a base URL in its place, says about the price.
func (c *Catalog) endpoint(address string) hints {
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
	if match := apiHost.FindStringSubmatch(host); match != nil {
		name := providerSpelling(match[1])
		if p := cmp.Or(c.providers[name], c.providers[name+match[2]]); p != nil {
			return hints{provider: p.ID}
		}
	}
	return hints{}
}
