# Emitters that are not recorded in testdata/recorded, built from their source. Each reports one call
# to Sonnet 5: 100 uncached, 10,000 read, 1,000 written at 5m and 2,000 at 1h, and 500 out.
shared:
  - &model {gen_ai.request.model: claude-sonnet-5}
  - &totals {<<: *model, gen_ai.usage.input_tokens: 13100, gen_ai.usage.output_tokens: 500}
  - &raw '{"input_tokens":100,"cache_read_input_tokens":10000,"cache_creation_input_tokens":3000,"cache_creation":{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000},"output_tokens":500}'
  - &exact {cost.total: 0.0177, tokens.uncached: 100, tokens.cache_write_1h: 2000, notes: null}
  - &assumed {cost.total: 0.0147, tokens.uncached: 100, split: assumed}
  - &inference {openinference.span.kind: LLM, llm.model_name: claude-sonnet-5, llm.token_count.prompt: 13100, llm.token_count.completion: 500, llm.token_count.prompt_details.cache_read: 10000, llm.token_count.prompt_details.cache_write: 3000}
  - &code {span.type: llm_request, model: claude-sonnet-5, input_tokens: 100, output_tokens: 500, cache_read_tokens: 10000, cache_creation_tokens: 3000}

scenarios:
  - name: the oldest conventions
    record:
      attributes: {<<: *model, gen_ai.system: Anthropic, gen_ai.usage.prompt_tokens: 100, gen_ai.usage.completion_tokens: 500, gen_ai.usage.cache_read_input_tokens: 10000, gen_ai.usage.cache_creation_input_tokens: 3000, llm.usage.total_tokens: 600}
      want: {<<: *assumed, original.gen_ai.usage.prompt_tokens: 100}
      also: {gen_ai.usage.prompt_tokens: 13100, gen_ai.usage.input_tokens: 13100, llm.usage.total_tokens: 13600}
  - name: Anthropic's SDK over its server spans
    records:
      - {scope: com.anthropic.sdk.python, attributes: &request {<<: *model, gen_ai.usage.input_tokens: 100, gen_ai.usage.output_tokens: 500, anthropic.usage.compaction.input_tokens: 9000, anthropic.usage.compaction.output_tokens: 50, anthropic.request.id: req_0123456789abcdef}, want: {status: duplicate}}
      - {parent: 1, scope: &api com.anthropic.claude-platform, attributes: *request, want: {status: duplicate}}
      - {parent: 2, scope: *api, attributes: {<<: *model, gen_ai.usage.input_tokens: 9000, gen_ai.usage.cache_read.input_tokens: 9000, gen_ai.usage.output_tokens: 50}, want: {cost.total: 0.0023}}
      - {parent: 2, scope: *api, attributes: {<<: *model, gen_ai.usage.input_tokens: 100, gen_ai.usage.output_tokens: 500}, want: {cost.total: 0.0052}}
  - name: Claude Code's cost gives the split only if it fits exactly
    config: {rules: [{match: {team: a}, multiplier: 0.5}]}
    records:
      - {attributes: {<<: *code, cost_usd: 0.0177}, want: {<<: *exact, split: derived}, also: {input_tokens: 100, gen_ai.usage.input_tokens: 13100}}
      - {attributes: {<<: *code, cost_usd: "0.0177", team: a}, want: {cost.total: 0.00885, split: derived}}
      - {attributes: {<<: *code, cost_usd: 0.01770001}, want: *assumed}
      - {attributes: {<<: *code, cost_usd: 0.0207, cache_ttl: 1h}, want: {cost.total: 0.0192, split: assumed}}
      - {attributes: {<<: *code, cost_usd: 0.0177, anthropic.provider: bedrock}, want: {split: assumed, provider: aws.bedrock}}
  - name: Claude Code's cost shows US inference, at 1.1x, and searches, at a cent each
    records:
      - {attributes: {<<: *code, cost_usd: 0.01947}, want: {cost.total: 0.01947, call.region: us, tokens.cache_write_1h: 2000, split: derived}}
      - {attributes: {<<: *code, cost_usd: 0.0447}, want: {cost.total: 0.0447, call.web_searches: 3, call.region: null, split: derived}}
      - {attributes: {<<: *code, cost_usd: 0.0292}, want: {cost.total: 0.0292, call.web_searches: 1, tokens.cache_write_1h: 3000}}
      - {attributes: {<<: *code, cache_creation_tokens: 20000, cache_ttl: 1h, cost_usd: 0.0972}, want: {call.web_searches: 1, tokens.cache_write_1h: 20000}}
      - {attributes: {<<: *code, cache_creation_1h_tokens: 2000, cache_creation_5m_tokens: 1000, cost_usd: 0.02947}, want: {cost.total: 0.02947, call.web_searches: 1, call.region: us, split: reported}}
      - {attributes: {<<: *code, cache_creation_tokens: 0, cost_usd: 0.0272}, want: {cost.total: 0.0272, call.web_searches: 2, split: null}}
      - {attributes: {<<: *code, cache_creation_tokens: 0, cost_usd: 0.0108}, want: {cost.total: 0.0072, call.web_searches: null, call.region: null}}
  - name: Claude Code's cost is at list price, whatever the user's rates
    config: {prices: {models: [{provider: anthropic, id: claude-sonnet-5, rates: {output: 0}}]}}
    record: {attributes: {<<: *code, cost_usd: 0.0177}, want: {cost.total: 0.0127, split: derived}}
  - name: Logfire
    record: {scope: logfire.anthropic, attributes: {<<: *totals, gen_ai.usage.raw: *raw}, want: *exact}
  - name: LiteLLM
    records:
      - attributes: {<<: *totals, metadata.usage_object: "{'prompt_tokens': 13100, 'completion_tokens': 500, 'note': \"it's (5)\", 'prompt_tokens_details': PromptTokensDetailsWrapper(audio_tokens=None, cached_tokens=10000, cache_creation_token_details=CacheCreationTokenDetails(ephemeral_5m_input_tokens=1000, ephemeral_1h_input_tokens=2000)), 'streamed': True}"}
        want: *exact
      - {parent: 1, attributes: {llm.anthropic.model: claude-sonnet-5, llm.anthropic.usage: "{'input_tokens': 100, 'cache_read_input_tokens': 10000, 'cache_creation_input_tokens': 3000, 'output_tokens': 500}"}, want: {status: duplicate}}
      - attributes: {<<: *model, metadata.usage_object: "{'prompt_tokens': 10100, 'completion_tokens': 500, 'cache_read_input_tokens': 10000, 'cache_creation_input_tokens': 3000}"}
        want: {<<: *assumed, notes: [input_conflict]}
  - name: Pydantic AI
    record:
      scope: pydantic-ai
      attributes: {<<: *totals, gen_ai.operation.name: chat, gen_ai.usage.details.cache_read_tokens: 10000, gen_ai.usage.details.cache_write_tokens: 3000, gen_ai.usage.details.advisor_input_tokens: 7}
      want: {<<: *assumed, notes: [advisor_omitted]}
  - name: emitters that pass the provider's input on
    records: # here the input is large enough to prove nothing
      - {scope: org.springframework.boot, attributes: &large {<<: *model, gen_ai.usage.input_tokens: "20000", gen_ai.usage.cache_read.input_tokens: "10000", gen_ai.usage.output_tokens: "5"}, want: &excludes {tokens.uncached: 20000}}
      - {scope: "@traceloop/instrumentation-anthropic", attributes: *large, want: *excludes}
      - {scope: my-service, attributes: {<<: *large, gen_ai.system: strands-agents}, want: *excludes}
      - {scope: openinference.instrumentation.bedrock, name: bedrock.converse, attributes: *large, want: *excludes}
      - {scope: openinference.instrumentation.bedrock, name: bedrock.invoke_model, attributes: *large, want: &includes {tokens.uncached: 10000}}
      - {scope: org.springframework.boot, attributes: {<<: *large, gen_ai.request.model: gpt-5}, want: *includes}
      - {scope: ai, attributes: {<<: *large, ai.usage.inputTokenDetails.noCacheTokens: 10000}, want: *includes}
  - name: Vercel's counts hold compaction that its raw usage lacks
    record:
      scope: gen_ai
      attributes: {<<: *model, gen_ai.usage.input_tokens: 18100, gen_ai.usage.output_tokens: 600, gen_ai.usage.cache_read.input_tokens: 10000, gen_ai.usage.cache_creation.input_tokens: 3000, ai.response.providerMetadata: '{"anthropic":{"usage":{"input_tokens":100,"cache_read_input_tokens":10000,"cache_creation_input_tokens":3000,"cache_creation":{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000},"output_tokens":500}}}'}
      want: {cost.total: 0.0287, split: reported}
  - name: Vercel's metadata for Bedrock and OpenAI
    records:
      - {scope: ai, attributes: {ai.model.id: global.anthropic.claude-sonnet-5, ai.usage.inputTokens: 100, ai.usage.outputTokens: 500, ai.usage.cachedInputTokens: 10000, ai.response.providerMetadata: '{"bedrock":{"usage":{"cacheWriteInputTokens":3000}}}'}, want: *assumed}
      - {scope: ai, attributes: {ai.model.id: gpt-5, ai.usage.promptTokens: 1000, ai.response.providerMetadata: '{"openai":{"serviceTier":"flex","cachedPromptTokens":800}}'}, want: {cost.total: 0.000175}}
  - name: MLflow
    records:
      - {attributes: {mlflow.spanType: '"CHAT_MODEL"', mlflow.llm.model: '"claude-sonnet-5"', mlflow.chat.tokenUsage: '{"input_tokens":13100,"output_tokens":500,"cache_read_input_tokens":10000,"cache_creation_input_tokens":3000,"cache_creation_input_tokens_above_1hr":2000}'}, want: *exact}
      - attributes:
          mlflow.spanType: '"CHAT_MODEL"'
          mlflow.chat.tokenUsage: '{"input_tokens":100,"output_tokens":500}'
          mlflow.spanOutputs: '{"type":"message","model":"claude-sonnet-5","usage":{"input_tokens":100,"cache_read_input_tokens":10000,"cache_creation_input_tokens":3000,"output_tokens":500}}'
        want: *assumed
  - name: LangSmith for Python
    record: {attributes: {<<: *totals, gen_ai.usage.input_token_details: "{'cache_read': 10000, 'cache_creation': 0, 'ephemeral_5m_input_tokens': 1000, 'ephemeral_1h_input_tokens': 2000}"}, want: *exact}
  - name: Langfuse
    record: {attributes: {langfuse.observation.model.name: claude-sonnet-5, langfuse.observation.usage_details: '{"input":100,"output":500,"cache_read_input_tokens":10000,"input_cache_creation_5m":1000,"input_cache_creation_1h":2000}'}, want: *exact}
  - name: Sentry's older keys, Envoy, agentgateway and Bifrost
    records:
      - {attributes: {<<: *totals, gen_ai.usage.input_tokens.cached: 10000, gen_ai.usage.input_tokens.cache_write: 3000}, want: *assumed}
      - {attributes: {<<: *inference, llm.token_count.prompt_details.cache_write: 0, llm.token_count.prompt_details.cache_creation: 3000}, want: *assumed}
      - {attributes: {<<: *totals, gen_ai.usage.cache_read.input_tokens: 10000, gen_ai.usage.cache_creation.input_tokens: 3000, gen_ai.usage.input_audio_tokens: 0}, want: *assumed}
      - {attributes: {<<: *totals, gen_ai.usage.input_token_details.cached_read_tokens: 10000, gen_ai.usage.input_token_details.cached_write_tokens_5m: 1000, gen_ai.usage.input_token_details.cached_write_tokens_1h: 2000}, want: *exact}
  - name: a model's answer never sets a cost
    records:
      - {attributes: {<<: *inference, output.mime_type: application/json, output.value: '{"type":"message","model":"claude-fable-5","usage":{"input_tokens":9,"output_tokens":9,"service_tier":"batch"}}'}, want: *assumed}
      - {attributes: {<<: *inference, output.mime_type: application/json, output.value: '{"usage":{"input_tokens":9,"output_tokens":500}}'}, want: *assumed}
      - {attributes: {<<: *inference, output.mime_type: text/plain, output.value: '{"type":"message","usage":{"input_tokens":9,"output_tokens":500}}'}, want: *assumed}
      - {attributes: {<<: *inference, output.mime_type: application/json, output.value: '{"type":"message","content":[{"input":{"usage":{"input_tokens":9,"output_tokens":500}}}]}'}, want: *assumed}
      - {attributes: {openinference.span.kind: LLM, llm.model_name: claude-sonnet-5, output.mime_type: application/json, output.value: '{"type":"message","usage":{"input_tokens":9,"output_tokens":9}}'}, want: {status: unpriced, cost.total: null}}
  - name: Gemini's thoughts that only the total shows
    record:
      attributes: {llm.model_name: gemini-2.5-flash, llm.token_count.prompt: 10, llm.token_count.completion: 100, llm.token_count.total: 410}
      want: {tokens.output: 400, notes: [thoughts_assumed]}
      also: {llm.token_count.completion: 400}
  - name: emitters that report no cache
    records:
      - {scope: "@opentelemetry/instrumentation-openai", attributes: *totals, want: &unreported {notes: [cache_unreported]}}
      - {scope: "@opentelemetry/instrumentation-openai", attributes: {gen_ai.request.model: text-embedding-3-small, gen_ai.usage.input_tokens: 50}, want: {notes: null}}
      - {scope: litellm, attributes: *totals, want: *unreported}
      - {scope: litellm, attributes: {<<: *totals, metadata.usage_object: "{'prompt_tokens': 13100}"}, want: {notes: null}}
      - {scope: ai, attributes: {ai.model.id: claude-sonnet-5, ai.usage.promptTokens: 100, ai.usage.completionTokens: 500}, want: *unreported}
      - {scope: gcp.vertex.agent, resource: {telemetry.sdk.language: nodejs}, attributes: *totals, want: {notes: [cache_unreported, output_incomplete]}}
      - {scope: gcp.vertex.agent, resource: {telemetry.sdk.language: python}, attributes: *totals, want: *unreported}
  - name: Codex logs the tier that it asks for, and others' plain keys set no cost # 1,000 at $1.25 and 100 at $10
    logs: true
    records:
      - {scope: codex_otel.log_only, attributes: {model: gpt-5, input_token_count: "1000", output_token_count: "100", service_tier: priority}, want: {cost.total: 0.0045, notes: [tier_assumed]}}
      - {attributes: {model: gpt-5, gen_ai.usage.input_tokens: 1000, gen_ai.usage.output_tokens: 100, service_tier: priority}, want: {cost.total: 0.00225}}
      - {attributes: {event.name: api_request, model: gpt-5, input_tokens: 1000, output_tokens: 100}, want: {status: unpriced}}
  - name: Claude behind OpenAI's API has the cache in its input # 200 at $2, 800 at $0.20 and 100 at $10
    record:
      scope: org.springframework.boot
      attributes: {gen_ai.system: openai, gen_ai.request.model: claude-sonnet-5, gen_ai.usage.input_tokens: 1000, gen_ai.usage.cache_read.input_tokens: 800, gen_ai.usage.output_tokens: 100}
      want: {tokens.uncached: 200, cost.total: 0.00156}
  - name: Langfuse's buckets of any name are billed, within its total
    records:
      - attributes: {model: gpt-audio, langfuse.observation.usage_details: '{"input":100,"input_audio_tokens":5000,"output":50,"output_audio_tokens":2000,"total":7150}'}
        want: {tokens.uncached: 100, tokens.uncached_audio: 5000, tokens.output: 50, tokens.output_audio: 2000}
      - attributes: {model: gpt-4o, langfuse.observation.usage_details: '{"input":1000,"output":100,"output_rejected_prediction_tokens":300}'}
        want: {tokens.output: 400}
      - attributes: {model: grok-4, langfuse.observation.usage_details: '{"input":0,"input_text_tokens":1000,"input_cached_tokens":800,"output":100,"total":1100}'}
        want: {tokens.uncached: 200, tokens.cache_read: 800}
  - name: Gemini's searches, wherever its SDKs put them
    records:
      - attributes: {model: gemini-3.5-flash, gcp.vertex.agent.llm_response: '{"grounding_metadata":{"web_search_queries":["a","b"]},"usage_metadata":{"prompt_token_count":9}}'}
        want: {call.web_searches: 2}
      - attributes: {model: gemini-3.5-flash, ai.response.providerMetadata: '{"google":{"groundingMetadata":{"webSearchQueries":["a"]},"usageMetadata":{"promptTokenCount":9}}}'}
        want: {call.web_searches: 1}
  - name: a refusal among the finish reasons, and a tier among the request's parameters
    records:
      - at: 2026-08-01T00:00:00Z
        attributes: {model: claude-sonnet-5, gen_ai.usage.input_tokens: 1000, gen_ai.usage.cache_read.input_tokens: 0, gen_ai.usage.output_tokens: 0, gen_ai.response.finish_reasons: [refusal]}
        want: {cost.total: 0, notes: [refusal_unbilled]}
      - attributes: {model: gpt-5, llm.token_count.prompt: 1000, llm.invocation_parameters: '{"service_tier":"flex"}'}
        want: {call.tier: flex, notes: [tier_assumed]}
  - name: OpenRouter's broadcast states the bill, and others' estimates under the same key do not
    records:
      - {attributes: &estimate {<<: *totals, gen_ai.request.model: anthropic/claude-sonnet-5, gen_ai.provider.name: Anthropic, gen_ai.usage.total_cost: 0.5}, want: {cost.total: 0.0312}}
      - {attributes: &broadcast {<<: *estimate, trace.metadata.openrouter.source: openrouter}, want: {cost.total: 0.5, price: billed, provider: openrouter}}
      - {attributes: {<<: *broadcast, openrouter_generation.is_byok: true}, want: {cost.total: 0.0312}}
      - {attributes: {<<: *broadcast, gen_ai.usage.total_cost: -1}, want: {cost.total: 0.0312}}
  - name: Bedrock's invocation log, with and without the bodies
    logs: true
    records:
      - body: &entry
          schemaType: ModelInvocationLog
          modelId: global.anthropic.claude-sonnet-5
          input: &prompt {inputTokenCount: 100, cacheReadInputTokenCount: 10000, cacheWriteInputTokenCount: 3000}
          output: {outputTokenCount: 500}
        want: {<<: *assumed, provider: aws.bedrock}
      - body: {<<: *entry, input: {<<: *prompt, inputBodyJson: {system: [{cachePoint: {ttl: 1h}}]}}}
        want: {cost.total: 0.0192, split: assumed}
      - body: {<<: *entry, output: {outputTokenCount: 500, outputBodyJson: {usage: {cacheDetails: [{ttl: 1h, inputTokens: 2000}, {ttl: 5m, inputTokens: 1000}]}}}}
        want: *exact
      - text: '{"schemaType":"ModelInvocationLog","modelId":"global.anthropic.claude-sonnet-5","input":{"inputTokenCount":100},"output":{"outputTokenCount":500,"outputBodyJson":[{"message":{"usage":{"input_tokens":100,"cache_read_input_tokens":10000,"cache_creation":{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000},"output_tokens":1}}}]}}'
        want: *exact
      - {body: {schemaType: ModelInvocationLog, modelId: global.anthropic.claude-sonnet-5, errorCode: ThrottlingException}, want: {status: null}}
  - name: Strands' agent has the usage of its earlier runs too, which is not billed again
    records:
      - {id: 2, parent: 1, scope: strands-agents, attributes: &turn {gen_ai.request.model: gpt-5, gen_ai.usage.input_tokens: 100, gen_ai.usage.output_tokens: 50}}
      - {id: 1, scope: strands-agents, attributes: {<<: *turn, gen_ai.operation.name: invoke_agent, gen_ai.usage.input_tokens: 300, gen_ai.usage.output_tokens: 90}, want: {status: duplicate, notes: [rollup, calls_missing]}}
