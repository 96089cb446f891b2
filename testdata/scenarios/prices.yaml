# Unless it says otherwise, a call has 1,000 uncached tokens in and 100 out.
shared:
  - &tokens {gen_ai.usage.input_tokens: 1000, gen_ai.usage.cache_read.input_tokens: 0, gen_ai.usage.output_tokens: 100}
  - &unknown {status: unpriced, notes: [unknown_model], tokens.uncached: 1000, cost.total: null}
  - &norate {status: unpriced, notes: [missing_rate]}

scenarios:
  - name: spellings of Sonnet 4.6, at 3 and 15
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: " Claude-Sonnet-4-6[1m] "}, want: &sonnet {cost.total: 0.0045, model: claude-sonnet-4-6, provider: anthropic, notes: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: anthropic/claude-4.6-sonnet-20260217}, want: *sonnet}
      - {attributes: {<<: *tokens, gen_ai.request.model: litellm_proxy/claude-sonnet-4.6-latest, gen_ai.system: anthropic.messages}, want: *sonnet}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-4-6, gen_ai.system: openai}, want: {<<: *sonnet, notes: [provider_assumed]}}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-opus-5, gen_ai.response.model: claude-sonnet-4-6}, want: *sonnet}
  - name: no model borrows a sibling's price
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-4-60}, want: {<<: *unknown, model: claude-sonnet-4-60, provider: anthropic}}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-5, gen_ai.response.model: claude-sonnet-5-9}, want: *unknown}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-5-mini-max}, want: *unknown}
      - {attributes: {<<: *tokens, gen_ai.request.model: gemini-2.5-pro-ultra}, want: *unknown}
      - {attributes: {<<: *tokens, gen_ai.request.model: "amazon.titan-embed-text-v3:0"}, want: *unknown}
      - {attributes: {<<: *tokens, gen_ai.request.model: "amazon.nova-lite-v2:0"}, want: *unknown}
      - {attributes: {<<: *tokens, gen_ai.request.model: acme-cloud/claude-opus-4-7}, want: *unknown}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-oss-20b}, want: {<<: *unknown, provider: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-5, gen_ai.provider.name: ollama}, want: *unknown}
      - {attributes: *tokens, want: {status: unpriced, notes: [no_model]}}
  - name: regions cost 1.1 times, from Claude 4.5 on
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: "bedrock/converse/eu.anthropic.claude-sonnet-4-6"}, want: {cost.total: 0.00495, provider: aws.bedrock, call.region: eu, notes: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: global.anthropic.claude-sonnet-4-6, gen_ai.system: anthropic}, want: {cost.total: 0.0045, provider: aws.bedrock, call.region: null, notes: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: anthropic.claude-sonnet-4-6}, want: {cost.total: 0.00495, notes: [region_assumed]}}
      - {attributes: {<<: *tokens, gen_ai.request.model: "us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0"}, want: {cost.total: 0.0054}}
      - {attributes: {<<: *tokens, gen_ai.request.model: "us.anthropic.claude-sonnet-4-20250514-v1:0"}, want: {cost.total: 0.0045}}
      - {attributes: {<<: *tokens, gen_ai.request.model: "claude-sonnet-4-5@20250929"}, want: {cost.total: 0.0045, provider: gcp.vertex_ai, notes: [region_assumed]}}
      - {attributes: {<<: *tokens, gen_ai.request.model: projects/p/locations/europe-west1/publishers/anthropic/models/claude-sonnet-4-6}, want: {cost.total: 0.00495, call.region: europe-west1}}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-4-6, gen_ai.provider.name: gcp.vertex_ai, server.address: aiplatform.googleapis.com}, want: {cost.total: 0.0045, notes: null}}
      - {attributes: {gen_ai.request.model: claude-haiku-4-5}, frames: ['{"input_tokens":1000,"output_tokens":100,"inference_geo":"us"}'], want: {cost.total: 0.0015}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-5.5, gen_ai.provider.name: openai, server.address: eu.api.openai.com}, want: {cost.total: 0.0088}}
  - name: a search fee takes no discount and no premium
    record: # (1,000 x 3 + 100 x 15) x 0.5 x 1.1, and $0.01
      attributes: {gen_ai.request.model: claude-sonnet-4-6}
      frames: ['{"input_tokens":1000,"output_tokens":100,"service_tier":"batch","inference_geo":"us","server_tool_use":{"web_search_requests":1}}']
      want: {cost.total: 0.012475, call.tier: batch, call.region: us}
  - name: prices by the start time, to the second
    records: # Gemini 3.6 Flash doubled on 2027-01-01
      - {at: 2026-12-31T23:59:59Z, attributes: {<<: *tokens, gen_ai.request.model: models/gemini-3.6-flash}, want: {cost.total: 0.001125}}
      - {at: 2027-01-01T00:00:00Z, attributes: {<<: *tokens, gen_ai.request.model: gemini-3.6-flash-001}, want: {cost.total: 0.00225}}
      - {at: 1970-01-01T00:00:00Z, attributes: {<<: *tokens, gen_ai.request.model: gpt-4o}, want: {cost.total: 0.0035, notes: [time_assumed]}}
  - name: long context counts the cache and reprices the output
    records:
      - {attributes: {gen_ai.request.model: gpt-5.5, gen_ai.usage.input_tokens: 272000, gen_ai.usage.cache_read.input_tokens: 272000, gen_ai.usage.output_tokens: 100}, want: {cost.total: 0.139}}
      - {attributes: {gen_ai.request.model: gpt-5.5, gen_ai.usage.input_tokens: 272001, gen_ai.usage.cache_read.input_tokens: 272000, gen_ai.usage.output_tokens: 100}, want: {cost.total: 0.27651}}
      - {attributes: {gen_ai.request.model: grok-4.7, gen_ai.usage.input_tokens: 200000}, want: {cost.total: 0.8}}
  - name: tiers
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-6.2-sol, openai.response.service_tier: ultrafast}, want: {cost.total: 0.009}}
      - {at: 2027-03-01T00:00:00Z, attributes: {<<: *tokens, gen_ai.request.model: gpt-6.2-sol, openai.response.service_tier: ultrafast}, want: {cost.total: 0.018}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-5, openai.request.service_tier: priority, openai.response.service_tier: default}, want: {cost.total: 0.00225, call.tier: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-5, openai.request.service_tier: flex}, want: {cost.total: 0.001125, notes: [tier_assumed]}}
      - {attributes: {<<: *tokens, gen_ai.request.model: anthropic/claude-opus-5-fast}, want: {cost.total: 0.015, call.speed: fast}}
      - {attributes: {<<: *tokens, gen_ai.request.model: anthropic/claude-opus-5-fast, gen_ai.provider.name: openrouter}, want: {cost.total: 0.015}}
      - {frames: ['{"modelVersion":"gemini-2.5-flash","usageMetadata":{"promptTokenCount":1000,"candidatesTokenCount":100,"trafficType":"ON_DEMAND_PRIORITY"}}'], want: {cost.total: 0.00099}}
      - {frames: ['{"object":"response","model":"gpt-6.2-sol","background_options":{"completion_window":"8h"},"usage":{"input_tokens":1000,"output_tokens":100}}'], want: {cost.total: 0.0018, call.window: 8h}}
  - name: a tier or a bucket with no known rate
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-5, anthropic.response.service_tier: priority}, want: {<<: *norate, call.tier: priority}}
      - {attributes: {gen_ai.request.model: claude-sonnet-5}, frames: ['{"input_tokens":1,"output_tokens":1,"speed":"fast"}'], want: *norate}
      - {attributes: {gen_ai.request.model: gpt-5.4, gen_ai.usage.input_tokens: 300000, openai.response.service_tier: priority}, want: *norate}
      - {attributes: {<<: *tokens, gen_ai.request.model: o1-pro, gen_ai.usage.cache_read.input_tokens: 10}, want: *norate}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-4o-audio-preview, gen_ai.usage.audio.input_tokens: 10, gen_ai.usage.audio.output_tokens: 0}, want: {<<: *norate, tokens.uncached_audio: 10}}
      - {attributes: {<<: *tokens, gen_ai.request.model: whisper-1, gen_ai.provider.name: openai}, want: *norate}
      - {attributes: {gen_ai.request.model: global.anthropic.claude-sonnet-5}, frames: ['{"metadata":{"usage":{"inputTokens":1,"outputTokens":1},"serviceTier":{"type":"reserved"}}}'], want: *norate}
  - name: OpenAI's writes
    records:
      - attributes: {<<: *tokens, gen_ai.request.model: gpt-6.2-sol, gen_ai.usage.cache_write.input_tokens: 800}
        want: {cost.total: 0.0034, tokens.cache_write_30m: 800, split: assumed, max_cost: 0.0054}
      - frames: ['{"type":"response.completed","response":{"model":"gpt-6.2-sol","prompt_cache_options":{"ttl":"12h"},"usage":{"input_tokens":1000,"output_tokens":100,"input_tokens_details":{"cache_write_tokens":800}}}}']
        want: {cost.total: 0.0054, tokens.cache_write_12h: 800, split: assumed, call.ttl: 12h}
      - attributes: {<<: *tokens, gen_ai.request.model: gpt-5, gen_ai.usage.cache_write.input_tokens: 800}
        want: {cost.total: 0.00225, tokens.cache_write: 800, split: null, savings: null}
  - name: searches that usage leaves out
    records:
      - frames: ['{"object":"response","model":"gpt-5","output":[{"type":"web_search_call","action":{"type":"search"}},{"type":"web_search_call","action":{"type":"open_page"}},{"type":"message","content":[{"text":"web_search_call"}]}],"usage":{"input_tokens":1000,"output_tokens":100}}']
        want: {cost.total: 0.01225, call.web_searches: 1}
      - frames: ['{"modelVersion":"gemini-2.5-flash","candidates":[{"finishReason":"STOP","groundingMetadata":{"webSearchQueries":["a","b"]}}],"usageMetadata":{"promptTokenCount":1000,"candidatesTokenCount":100}}']
        want: {cost.web_search: 0.035, notes: null}
      - frames: ['{"modelVersion":"gemini-3.5-flash","candidates":[{"finishReason":"STOP","groundingMetadata":{"webSearchQueries":["a","b"]}}],"usageMetadata":{"promptTokenCount":1000,"candidatesTokenCount":100}}']
        want: {cost.web_search: 0.028}
      - {attributes: {<<: *tokens, gen_ai.request.model: sonar}, want: {cost.total: 0.0131, cost.request: 0.012}}
  - name: modalities
    records:
      # Gemini 2.5 Flash: 100 x 0.30, 300 x 1 for audio, 200 x 0.03, 400 x 0.10 for cached audio, 100 x 2.50
      - frames: ['{"modelVersion":"gemini-2.5-flash","usageMetadata":{"promptTokenCount":1000,"cachedContentTokenCount":600,"candidatesTokenCount":60,"thoughtsTokenCount":40,"promptTokensDetails":[{"modality":"AUDIO","tokenCount":700},{"modality":"IMAGE","tokenCount":50}],"cacheTokensDetails":[{"modality":"AUDIO","tokenCount":400}]}}']
        want: {cost.total: 0.000626, tokens.uncached: 100, tokens.uncached_audio: 300, tokens.uncached_image: null, tokens.cache_read_audio: 400}
      - frames: ['{"modelVersion":"gemini-2.5-flash-image","usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":1300,"candidatesTokensDetails":[{"modality":"IMAGE","tokenCount":1290}]}}']
        want: {cost.output_image: 0.0387, tokens.output: 10}
  - name: a Gemini stream without its last chunk
    record:
      frames: ['{"modelVersion":"gemini-2.5-flash","candidates":[{"content":{}}],"usageMetadata":{"promptTokenCount":1000,"toolUsePromptTokenCount":50}}']
      want: {tokens.uncached: 1050, notes: [partial_stream]}
  - name: DeepSeek's peak hours
    records: # off-peak: 200 x 0.15, 800 x 0.003, 100 x 0.60
      - {at: 2026-12-28T00:59:59Z, frames: &deepseek ['{"model":"deepseek-flash","usage":{"prompt_tokens":1000,"prompt_cache_hit_tokens":800,"prompt_cache_miss_tokens":200,"completion_tokens":100}}'], want: &off {cost.total: 0.0000924, provider: deepseek}}
      - {at: 2026-12-28T01:00:00Z, frames: *deepseek, want: &peak {cost.total: 0.0001848}}
      - {at: 2026-12-28T04:00:00Z, frames: *deepseek, want: *off}
      - {at: 2026-12-28T09:59:59Z, frames: *deepseek, want: *peak}
      - {at: 2026-12-27T02:00:00Z, frames: *deepseek, want: *off} # a Sunday
      - {at: 2027-01-01T02:00:00Z, frames: *deepseek, want: *off} # a holiday
      - {at: 2026-08-14T02:00:00Z, attributes: {<<: *tokens, gen_ai.request.model: deepseek-v4-pro, gen_ai.system: openai, server.address: api.deepseek.com}, want: {cost.total: 0.000522, provider: deepseek}}
  - name: xAI
    records: # Grok 4.7 at 2 and 6. Chat Completions leaves reasoning out of the output.
      - {frames: ['{"model":"grok-4.7","usage":{"prompt_tokens":1000,"completion_tokens":60,"total_tokens":1100,"completion_tokens_details":{"reasoning_tokens":40}}}'], want: &grok {cost.total: 0.0026, tokens.output: 100, provider: x_ai}}
      - {frames: ['{"model":"grok-4.7","usage":{"prompt_tokens":1000,"completion_tokens":60,"completion_tokens_details":{"reasoning_tokens":40}}}'], want: *grok}
      - {frames: ['{"model":"grok-4.7","usage":{"input_tokens":1000,"output_tokens":100,"output_tokens_details":{"reasoning_tokens":40}}}'], want: *grok}
      - {frames: ['{"model":"grok-9","usage":{"input_tokens":1000,"output_tokens":100,"cost_in_usd_ticks":123456789}}'], want: {cost.total: 0.0123456789, price: billed, cost.output: null, notes: null}}
  - name: a billed amount counts only from the one who bills
    records:
      - {attributes: {gen_ai.provider.name: openrouter}, frames: ['{"model":"openai/o3","usage":{"prompt_tokens":1000,"completion_tokens":100,"cost":0.5}}'], want: {cost.total: 0.5, call.billed: 0.5}}
      - {attributes: {gen_ai.provider.name: openrouter}, frames: ['{"model":"openai/o3","usage":{"prompt_tokens":1000,"completion_tokens":100,"cost":0.5,"is_byok":true}}'], want: {cost.total: 0.0028}}
      - {attributes: {gen_ai.provider.name: openai}, frames: ['{"model":"o3","usage":{"prompt_tokens":1000,"completion_tokens":100,"cost":0.5}}'], want: {cost.total: 0.0028}}
  - name: refusals
    records: # Fable 5 at 10 and 50
      - {attributes: &fable {gen_ai.request.model: claude-fable-5}, frames: ['{"delta":{"stop_reason":"refusal","stop_details":{"category":"cyber"}},"usage":{"input_tokens":1000,"output_tokens":0}}'], want: {cost.total: 0, tokens.uncached: 1000, call.refusal: cyber, notes: [refusal_unbilled]}}
      - {attributes: *fable, frames: &bio ['{"stop_reason":"refusal","stop_details":{"category":"bio"},"usage":{"input_tokens":1000,"output_tokens":0}}'], want: {cost.total: 0.01, notes: null}}
      - {at: 2026-08-01T00:00:00Z, attributes: *fable, frames: *bio, want: {cost.total: 0}}
      - {at: 2026-05-01T00:00:00Z, attributes: *fable, frames: *bio, want: {cost.total: 0.01}}
      - {attributes: *fable, frames: ['{"delta":{"stop_reason":"refusal"},"usage":{"input_tokens":1000,"output_tokens":100}}'], want: {cost.total: 0.015}}
      - {attributes: {<<: *fable, gen_ai.usage.input_tokens: 1000, gen_ai.usage.output_tokens: 0, anthropic.message.stop_reason: refusal}, want: {cost.total: 0, call.refusal: none}}
      - {attributes: {<<: [*fable, *tokens], gen_ai.usage.output_tokens: 0, llm.finish_reason: refusal}, want: {cost.total: 0.01, notes: [refusal_assumed]}}
  - name: a fallback is billed at the model that served it
    record: # Opus 4.8 at 5 and 25; the declined attempt is free
      attributes: *fable
      frames:
        - '{"type":"message_start","message":{"model":"claude-fable-5","usage":{"input_tokens":1000,"output_tokens":0}}}'
        - '{"type":"content_block_start","content_block":{"type":"fallback","trigger":{"category":"cyber"}}}'
        - '{"type":"message_delta","usage":{"output_tokens":100,"iterations":[{"type":"message","input_tokens":1000,"output_tokens":0},{"type":"fallback_message","model":"claude-opus-4-8","input_tokens":1000,"output_tokens":100}]}}'
      want: {cost.total: 0.0075, model: claude-opus-4-8, notes: [refusal_unbilled]}
  - name: a provider named by its host, its product or its client's class
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: llama-3.3-70b-versatile, gen_ai.provider.name: api.groq.com}, want: {cost.total: 0.000669, provider: groq, notes: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: llama-3.3-70b-versatile, gen_ai.provider.name: ChatGroq}, want: {cost.total: 0.000669, provider: groq, notes: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-5.5, gen_ai.provider.name: "https://eu.api.openai.com/v1"}, want: {cost.total: 0.0088, provider: openai}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-5, gen_ai.provider.name: AzureChatOpenAI}, want: {provider: azure.ai.openai, status: priced}}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-4.6, gen_ai.provider.name: github}, want: {cost.total: 0.0045, provider: github-copilot}}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-4-6, gen_ai.provider.name: Anthropic_LLM}, want: *sonnet}
  - name: a provider that no price mentions says nothing of the seller
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-4-6, gen_ai.provider.name: acme-agents}, want: {<<: *sonnet, notes: [provider_assumed]}}
      - {attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-4-6, gen_ai.provider.name: acme-agents, server.address: api.anthropic.com}, want: *sonnet}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-oss-20b, gen_ai.provider.name: llm.acme.internal}, want: {<<: *unknown, provider: llm.acme.internal}}
  - name: counts with no modality, on models for images and speech
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: gemini-2.5-flash-image, gen_ai.usage.output_tokens: 1290}, want: {cost.total: 0.039, tokens.output_image: 1290, notes: [modality_assumed]}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gemini-2.5-flash-image, gen_ai.usage.output_tokens: 1390, gen_ai.usage.reasoning.output_tokens: 100}, want: {cost.total: 0.03925, tokens.output: 100}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gemini-2.5-flash-image, gen_ai.usage.output_tokens: 40}, want: {cost.total: 0.0004, notes: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-4o-transcribe}, want: {cost.total: 0.007, tokens.uncached_audio: 1000, notes: [modality_assumed]}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-audio}, want: {cost.total: 0.0384, notes: [modality_assumed]}}
      - attributes: {gen_ai.request.model: gpt-audio}
        frames: ['{"usage":{"prompt_tokens":1000,"completion_tokens":100,"prompt_tokens_details":{"audio_tokens":0},"completion_tokens_details":{"audio_tokens":0}}}']
        want: {cost.total: 0.0035, notes: null}
  - name: OpenLLMetry leaves a Bedrock id's vendor only where the id was global
    records:
      - {scope: opentelemetry.instrumentation.bedrock, attributes: {<<: *tokens, gen_ai.request.model: anthropic.claude-sonnet-4-6, gen_ai.system: AWS}, want: {cost.total: 0.0045, notes: null}}
      - {scope: opentelemetry.instrumentation.bedrock, attributes: {<<: *tokens, gen_ai.request.model: claude-sonnet-4-6, gen_ai.system: AWS}, want: {cost.total: 0.00495, notes: [region_assumed]}}
      - {scope: opentelemetry.instrumentation.bedrock, attributes: {<<: *tokens, gen_ai.request.model: "nova-pro-v1:0", gen_ai.system: AWS}, want: {cost.total: 0.00112}}
  - name: hosts with prices of their own
    records:
      - {attributes: {<<: *tokens, gen_ai.request.model: DeepSeek-R1, gen_ai.provider.name: azure.ai.inference}, want: {cost.total: 0.00189}} # 1.35 and 5.40
      - {attributes: {<<: *tokens, gen_ai.request.model: DeepSeek-V3.2, gen_ai.provider.name: azure.ai.openai}, want: {cost.total: 0.000748}} # 0.58 and 1.68
      - {attributes: {<<: *tokens, gen_ai.request.model: DeepSeek-V4-Pro, gen_ai.provider.name: azure.ai.openai}, want: {cost.total: 0.002088}} # 1.74 and 3.48
      - {attributes: {<<: *tokens, gen_ai.request.model: anthropic/claude-opus-5.6, gen_ai.provider.name: openrouter}, want: {cost.total: 0.006, notes: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: glm-4.7, gen_ai.provider.name: anthropic, server.address: api.z.ai}, want: {cost.total: 0.00082, provider: zai}}
      - {attributes: {<<: *tokens, gen_ai.request.model: "ft:gpt-4.1-mini-2025-04-14:acme::x1"}, want: {cost.total: 0.00112}}
  - name: an id that moves from model to model
    records:
      - {at: 2025-06-01T00:00:00Z, attributes: &large {<<: *tokens, gen_ai.request.model: mistral-large-latest, gen_ai.provider.name: mistral_ai}, want: {cost.total: 0.0026}}
      - {at: 2026-06-01T00:00:00Z, attributes: *large, want: {cost.total: 0.00065}}
      - {attributes: *large, want: {cost.total: 0.00091}}
      - {attributes: {<<: *large, gen_ai.request.model: mistral-large-2411}, want: {cost.total: 0.0026}}
      - {attributes: {<<: *large, gen_ai.request.model: magistral-medium-latest}, want: {cost.total: 0.00225}}
      - {attributes: {<<: *large, gen_ai.request.model: ministral-3b-latest}, want: {cost.total: 0.00011}}
      - {attributes: {<<: *large, gen_ai.request.model: mistral-small-latest}, want: {cost.total: 0.00021}}
  - name: regional premiums beyond Claude
    records:
      - {attributes: &flash35 {<<: *tokens, gen_ai.request.model: gemini-3.5-flash, gen_ai.provider.name: gcp.vertex_ai, server.address: aiplatform.eu.rep.googleapis.com}, want: {cost.total: 0.00264}}
      - {attributes: {<<: *flash35, server.address: aiplatform.googleapis.com}, want: {cost.total: 0.0024}}
      - {attributes: {<<: *tokens, gen_ai.request.model: "apac.amazon.nova-pro-v1:0"}, want: {cost.total: 0.001176}}
      - {attributes: {<<: *tokens, gen_ai.request.model: "us.amazon.nova-pro-v1:0"}, want: {cost.total: 0.00112}}
      - {attributes: {<<: *tokens, gen_ai.request.model: global.openai.gpt-6.2-sol}, want: {cost.total: 0.003}}
      - {attributes: {<<: *tokens, gen_ai.request.model: us.openai.gpt-6.2-sol}, want: {cost.total: 0.0033}}
  - name: four sizes of prompt
    records: # 0.30 and 1.50, 0.50 and 2.50 above 32,000, 0.80 and 4 above 128,000, 1.60 and 9.60 above 256,000
      - {attributes: &qwen {<<: *tokens, gen_ai.request.model: qwen3-coder-flash, gen_ai.system: dashscope, gen_ai.usage.input_tokens: 32000}, want: {cost.total: 0.00975}}
      - {attributes: {<<: *qwen, gen_ai.usage.input_tokens: 128000}, want: {cost.total: 0.06425}}
      - {attributes: {<<: *qwen, gen_ai.usage.input_tokens: 150000}, want: {cost.total: 0.1204}}
      - {attributes: {<<: *qwen, gen_ai.usage.input_tokens: 300000}, want: {cost.total: 0.48096}}
  - name: fees on a request
    config: {prices: {aliases: {picker: azure/model-router}}}
    records:
      - attributes: &routed {<<: *tokens, gen_ai.provider.name: azure.ai.openai, gen_ai.request.model: model-router, gen_ai.response.model: gpt-5-2025-08-07}
        want: &withFee {cost.total: 0.00239, cost.request: 0.00014, model: gpt-5, call.router: model-router}
      - {attributes: {<<: *routed, gen_ai.request.model: picker}, want: *withFee}
      - {attributes: {<<: *routed, gen_ai.response.model: new-model}, want: {<<: *unknown, call.router: model-router}}
      - {attributes: {<<: *routed, gen_ai.response.model: model-router}, want: *norate}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-4o-mini-search-preview}, want: {cost.total: 0.02771, notes: [rate_assumed]}}
  - name: a promotion past the day through which it is confirmed
    records:
      - {at: 2026-11-21T23:59:59Z, attributes: &sol {<<: *tokens, gen_ai.request.model: gpt-5.6-sol}, want: {cost.total: 0.006, notes: null}}
      - {at: 2026-11-22T00:00:00Z, attributes: *sol, want: {cost.total: 0.006, notes: [price_unconfirmed]}}
  - name: the user confirms a promotion, and gives a fee that varies
    config:
      prices:
        models:
          - {provider: openai, id: gpt-5.6-sol, confirmed: 2027-03-31}
          - {provider: openai, id: gpt-4o-mini-search-preview, rates: {request: 25}}
    records:
      - {attributes: *sol, want: {cost.total: 0.006, notes: null}}
      - {attributes: {<<: *tokens, gen_ai.request.model: gpt-4o-mini-search-preview}, want: {cost.total: 0.02521, notes: null}}
