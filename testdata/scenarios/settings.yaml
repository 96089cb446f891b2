# Sonnet 5, per million: input 2, read 0.20, 5m write 2.50, 1h write 4, output 10.
shared:
  - &tokens {gen_ai.usage.input_tokens: 1000, gen_ai.usage.output_tokens: 100}
  - &call {gen_ai.request.model: claude-sonnet-5, gen_ai.usage.input_tokens: 1000, gen_ai.usage.output_tokens: 100}
  - &writes {<<: *call, gen_ai.usage.cache_write.input_tokens: 800}
  - &stored {<<: *writes, cache_usage.status: priced, cache_usage.provider: anthropic, cache_usage.model: claude-sonnet-5, cache_usage.tokens.uncached: 200, cache_usage.tokens.output: 100, cache_usage.cost.total: 9.0, gen_ai.usage.cost: 9.0, cache_usage.price: old}

scenarios:
  - name: the TTL is the rule's, else the request's, else the provider's
    config: {rules: [{match: {service.name: "agent-*"}, ttl: 1h}]}
    records:
      - {resource: {service.name: agent-7}, attributes: *writes, want: {cost.total: 0.0046, split: assumed, max_cost: 0.0046}}
      - {resource: {service.name: my-agent-7}, attributes: *writes, want: {cost.total: 0.0034, max_cost: 0.0046}}
      - {attributes: {<<: *writes, llm.invocation_parameters: '{"system":[{"text":"a"},{"cache_control":{"ttl":"1h"}}]}'}, want: {cost.total: 0.0046, call.ttl: 1h}}
      - {resource: {service.name: agent-7}, attributes: {<<: *writes, anthropic.usage.cache_creation.ephemeral_5m_input_tokens: 800}, want: {cost.total: 0.0034, split: reported}}
      - {resource: {service.name: agent-7}, attributes: {<<: *writes, gen_ai.request.model: gpt-6.2-sol}, want: {tokens.cache_write_30m: 800}}
  - name: a rule says whether input includes the cache, unless the record does
    config: {rules: [{match: {scope: mine}, input_includes_cache: false}, {match: {scope: theirs}, input_includes_cache: true}]}
    records:
      - {scope: mine, attributes: *writes, want: {tokens.uncached: 1000}, also: {gen_ai.usage.input_tokens: 1800}}
      - {scope: mine, attributes: {<<: *writes, gen_ai.token.semantics: inclusive}, want: {tokens.uncached: 200}}
      - {scope: theirs, attributes: {<<: *writes, gen_ai.usage.total_tokens: 1900}, want: {tokens.uncached: 1000}}
      - {scope: theirs, attributes: {<<: *writes, gen_ai.usage.input_tokens: 5}, want: {tokens.uncached: 5, notes: [input_conflict]}}
  - name: dated discounts, the later rule winning
    config:
      rules:
        - {match: {cloud.account.id: "42"}, from: 2026-10-01, until: "2027-01-01", multiplier: 0.85}
        - {match: {cloud.account.id: "42", plan: max}, multiplier: 0}
        - {match: {cache_usage.provider: openai}, multiplier: 0.5}
    records:
      - {resource: {cloud.account.id: 42}, attributes: *call, want: {cost.total: 0.00255, cost.output: 0.00085, list_cost: 0.003}}
      - {at: 2027-01-01T00:00:00Z, resource: {cloud.account.id: "42"}, attributes: *call, want: {cost.total: 0.003, list_cost: null}}
      - {at: 2026-09-30T23:59:59Z, resource: {cloud.account.id: "42"}, attributes: *call, want: {cost.total: 0.003}}
      - {resource: {cloud.account.id: "42"}, attributes: {<<: *call, plan: max}, want: {status: priced, cost.total: 0, list_cost: 0.003}}
      - {resource: {cloud.account.id: "42"}, attributes: {<<: *call, plan: max, anthropic.response.service_tier: priority}, want: {cost.total: 0, list_cost: null}}
      - {resource: {cloud.account.id: "42"}, attributes: {<<: *tokens, plan: max, gen_ai.request.model: new}, want: {status: unpriced}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-5}, want: {cost.total: 0.001125}}
  - name: a rule sets the provider, the model and the region
    config: {rules: [{match: {route: "a[1]"}, provider: bedrock, model: claude-sonnet-5, region: EU}]}
    records:
      - {attributes: {<<: *tokens, gen_ai.usage.cache_read.input_tokens: 0, route: "a[1]", gen_ai.request.model: opaque}, want: {cost.total: 0.0033, provider: aws.bedrock, call.region: eu, notes: null}}
      - {attributes: {<<: *tokens, route: a1, gen_ai.request.model: opaque}, want: {status: unpriced}}
  - name: calls that are counted at the gateway
    config: {rules: [{match: {service.name: storefront}, count: false}]}
    records:
      - {resource: {service.name: storefront}, attributes: {<<: *call, gen_ai.usage.cost: 0.5}, want: {status: duplicate, original.gen_ai.usage.cost: 0.5}, also: {gen_ai.usage.cost: 0}}
      - {parent: 1, resource: {service.name: gateway}, attributes: *call, want: {cost.total: 0.003}}
  - name: the user's models, changed rates and aliases
    config:
      prices:
        models:
          - {provider: vllm, id: House-Llama, rates: {input: 0.5, output: 1}}
          - {provider: anthropic, id: claude-sonnet-5, from: 2026-12-01, rates: {output: 8}}
          - {provider: anthropic, id: claude-sonnet-5-5, rates: {input: 1}, tiers: {priority: {multiplier: 1.5}}}
          - {provider: azure, id: gpt-5, rates: {input: 2}}
          - {provider: acme, id: night, from: 2026-01-01, rates: {input: 1, output: 1}, tiers: {peak: {multiplier: 3}}, peak: {hours: ["22:00-13:00"]}}
        aliases:
          Prod-Chat: gpt-5
          "arn:aws:bedrock:eu-west-1:1:application-inference-profile/abc": eu.anthropic.claude-sonnet-4-6
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: house-llama}, want: {cost.total: 0.0006, provider: vllm, price: config 7f8535b0}}
      - {attributes: *call, want: {cost.total: 0.0028, price: "config 7f8535b0, from 2026-12-01"}}
      - {at: 2026-11-30T00:00:00Z, attributes: *call, want: {cost.total: 0.003}}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-5-5, anthropic.response.service_tier: priority}, want: {cost.total: 0.003}}
      - {attributes: {<<: *tokens, gen_ai.request.model: prod-chat, gen_ai.provider.name: azure.ai.openai}, want: {cost.total: 0.003, model: gpt-5}}
      - {attributes: {<<: *tokens, gen_ai.request.model: prod-chat, gen_ai.response.model: internal-7}, want: {cost.total: 0.00225, provider: openai}}
      - {attributes: {<<: *tokens, gen_ai.request.model: "arn:aws:bedrock:eu-west-1:1:application-inference-profile/abc"}, want: {cost.total: 0.00495}}
      - {attributes: {<<: *tokens, gen_ai.request.model: night}, want: {cost.total: 0.0033}}
      - {at: 2025-01-01T00:00:00Z, attributes: {<<: *tokens, gen_ai.request.model: night}, want: {notes: [missing_rate]}}
  - name: a row for a dated id starts from the model's prices
    config: {prices: {models: [{provider: anthropic, id: claude-sonnet-5-20261201, rates: {output: 5}}]}}
    records:
      - {attributes: {<<: *writes, gen_ai.response.model: claude-sonnet-5-20261201}, want: {cost.total: 0.0029, price: config 05a016a6}}
      - {attributes: *writes, want: {cost.total: 0.0034}}
  - name: the user's attribute names
    config:
      attributes: {input: [app.in], output: [app.out], cache_write: [app.write], cache_write_1h: [app.long], model: [app.model], response_id: [app.id], raw_usage: [app.raw], chunk: [app.frame], gateway_cache_hit: [app.cache]}
    records:
      - {attributes: {app.model: claude-sonnet-5, app.in: 1000, app.out: 100, app.write: 800, app.long: 800, app.id: call-0123456789abcdef}, want: {cost.total: 0.0046}, also: {app.in: 1000}}
      - {trace: 2, attributes: {<<: *writes, gen_ai.response.id: call-0123456789abcdef}, want: {status: duplicate}}
      - {attributes: {app.model: claude-sonnet-5, app.raw: {input_tokens: 1000, output_tokens: 100}}, want: {cost.total: 0.003}}
      - {attributes: {app.model: claude-sonnet-5}, events: [{app.frame: '{"input_tokens":1000,"output_tokens":100}'}], want: {cost.total: 0.003}}
      - {attributes: {<<: *call, app.cache: HIT}, want: {cost.total: 0, notes: [gateway_cache]}}
  - name: without the breakdown
    config: {breakdown: false}
    record: {attributes: *writes, want: {cost.total: 0.0034, cost.output: null, savings: null, tokens.output: 100, max_cost: 0.0046}}
  - name: a second pass keeps a cost and tries an unpriced record again
    config: {prices: {aliases: {house: claude-sonnet-5}}}
    stale: true
    records:
      - {attributes: {<<: *stored, cache_usage.tokens.cache_write_1h: 800, cache_usage.split: reported}, want: {cost.total: 9, price: old}}
      - attributes: {<<: *tokens, gen_ai.usage.cost: 7.0, cache_usage.status: unpriced, cache_usage.model: house, cache_usage.tokens.uncached: 1000, cache_usage.tokens.output: 100, cache_usage.notes: [unknown_model, partial_stream]}
        want: {cost.total: 0.003, model: claude-sonnet-5, notes: [partial_stream], original.gen_ai.usage.cost: 7}
      - {attributes: {<<: *call, cache_usage.status: duplicate, gen_ai.usage.cost: 0.0}, want: {status: duplicate}}
  - name: a priced record can still turn out to be a duplicate
    stale: true
    records:
      - {attributes: {<<: *stored, cache_usage.tokens.cache_write_5m: 800, cache_usage.split: assumed}, want: {status: duplicate, model: null, price: null, original.gen_ai.usage.cost: null}, also: {gen_ai.usage.cost: 0}}
      - {parent: 1, attributes: {<<: *writes, anthropic.usage.cache_creation.ephemeral_1h_input_tokens: 800}, want: {cost.total: 0.0046}}
  - name: repricing never trades evidence for a guess
    config: {reprice: true, rules: [{ttl: 1h}]}
    records:
      - {attributes: {<<: *stored, cache_usage.tokens.cache_write_5m: 800, cache_usage.split: reported, cache_usage.max_cost: 9.0}, want: {cost.total: 0.0034, max_cost: null, original.gen_ai.usage.cost: null}}
      - {attributes: {<<: *stored, cache_usage.tokens.cache_write_5m: 800, cache_usage.split: assumed}, want: {cost.total: 0.0046, tokens.cache_write_5m: null}}
      - {attributes: {<<: *stored, cache_usage.tokens.cache_write_5m: 800, cache_usage.split: apportioned}, want: {cost.total: 0.0034, split: apportioned, max_cost: 0.0046}}
      - {attributes: {<<: *stored, cache_usage.tokens.cache_write_5m: 800, cache_usage.split: apportioned, anthropic.usage.cache_creation.ephemeral_1h_input_tokens: 400}, want: {cost.total: 0.004, split: derived}}
      - {attributes: *stored, want: {cost.total: 0.0014, tokens.cache_write_5m: null}}
      - {attributes: {<<: *stored, cache_usage.model: claude-opus-5}, want: {cost.total: 0.0035}}
      - {attributes: {<<: *stored, gen_ai.request.model: claude-opus-5-5, cache_usage.model: claude-opus-5}, want: {model: claude-opus-5}}
      - {attributes: {<<: *stored, cache_usage.model: gone, cache_usage.original.gen_ai.usage.cost: 0.25}, want: {status: unpriced, price: null, original.gen_ai.usage.cost: null}, also: {gen_ai.usage.cost: 0.25}}
