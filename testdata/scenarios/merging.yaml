# Sonnet 5, per million: input 2, read 0.20, 5m write 2.50, 1h write 4, output 10.
shared:
  - &sonnet {gen_ai.provider.name: anthropic, gen_ai.request.model: claude-sonnet-5}
  - &start '{"type":"message_start","message":{"usage":{"input_tokens":100,"cache_read_input_tokens":10000,"cache_creation_input_tokens":3000,"cache_creation":{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000},"output_tokens":1}}}'
  - &end '{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":500}}'
  - &whole {status: priced, cost.total: 0.0177, split: reported, tokens.uncached: 100, tokens.cache_read: 10000, tokens.cache_write_5m: 1000, tokens.cache_write_1h: 2000, tokens.output: 500, notes: null}

scenarios:
  - name: the split comes only in the first frame
    record:
      attributes: *sonnet
      frames: [*start, '{"type":"content_block_delta","delta":{"text":"{\"usage\":{\"output_tokens\":9}}"}}', *end, '[DONE]']
      want:
        <<: *whole
        provider: anthropic
        model: claude-sonnet-5
        cost.uncached: 0.0002
        cost.cache_read: 0.002
        cost.cache_write_5m: 0.0025
        cost.cache_write_1h: 0.008
        cost.output: 0.005
        savings: 0.0135
        max_cost: null
        list_cost: null
      also: {gen_ai.usage.input_tokens: 13100, gen_ai.usage.output_tokens: 500, gen_ai.usage.cache_read.input_tokens: 10000, gen_ai.usage.cache_write.input_tokens: 3000, gen_ai.usage.cost: 0.0177}
  - name: an explicit zero replaces a stale write, on the span too
    record:
      attributes: {<<: *sonnet, gen_ai.usage.input_tokens: 13100, gen_ai.usage.cache_read.input_tokens: 13000, gen_ai.usage.cache_creation.input_tokens: 3000, anthropic.usage.cache_creation.ephemeral_1h_input_tokens: 2000}
      frames: [*start, '{"usage":{"cache_read_input_tokens":13000,"cache_creation_input_tokens":0,"output_tokens":500}}']
      want: {cost.total: 0.0078, split: null, tokens.cache_write_1h: null, original.gen_ai.usage.cache_creation.input_tokens: 3000}
      also: {gen_ai.usage.cache_creation.input_tokens: 0, gen_ai.usage.cache_write.input_tokens: null, anthropic.usage.cache_creation.ephemeral_1h_input_tokens: 0}
  - name: null and an all-zero frame change no input count
    record:
      attributes: *sonnet
      frames: [*start, '{"usage":{"input_tokens":null,"cache_creation":null,"output_tokens":7}}', '{"usage":{"input_tokens":0,"cache_read_input_tokens":0,"cache_creation_input_tokens":0,"output_tokens":500}}']
      want: *whole
  - name: a placeholder's split is no evidence
    record:
      attributes: *sonnet
      frames:
        - '{"type":"message_start","message":{"usage":{"input_tokens":0,"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":0}}}}'
        - '{"usage":{"input_tokens":100,"cache_read_input_tokens":10000,"cache_creation_input_tokens":3000,"output_tokens":500}}'
      want: {cost.total: 0.0147, split: assumed, max_cost: 0.0192}
  - name: growth after the split is 5m
    record:
      attributes: *sonnet
      frames: [*start, '{"usage":{"cache_creation_input_tokens":3400,"output_tokens":500,"server_tool_use":{"web_search_requests":2}}}']
      want: {cost.total: 0.0387, cost.web_search: 0.02, call.web_searches: 2, split: derived, tokens.cache_write_5m: 1400}
  - name: a falling total shrinks 5m first
    record:
      attributes: *sonnet
      frames: [*start, '{"usage":{"cache_creation_input_tokens":1500,"output_tokens":500}}']
      want: {cost.total: 0.0132, split: derived, tokens.cache_write_5m: null, tokens.cache_write_1h: 1500}
  - name: a split beats a smaller total beside it
    record:
      attributes: *sonnet
      frames: ['{"input_tokens":100,"cache_read_input_tokens":10000,"cache_creation_input_tokens":0,"output_tokens":500,"cache_creation":{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000}}']
      want: *whole
  - name: server-sent events, a map and flat attributes in one stream
    record:
      attributes: *sonnet
      events:
        - cache_usage.chunk: "event: message_start\r\ndata: {\"type\":\"message_start\",\"message\":{\"usage\":{\"input_tokens\":100}}}\r\n\r\n"
        - mlflow.chunk.value: {usage: {cache_creation: {ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 2000}}}
        - {cache_read_input_tokens: "10000", output_tokens: 500.0}
      want: *whole
  - name: flat events under the conventions' names include the cache
    record:
      attributes: *sonnet
      events: [{gen_ai.usage.input_tokens: 10100, gen_ai.usage.cache_read.input_tokens: 10000}, {gen_ai.usage.output_tokens: 500}]
      want: {cost.total: 0.0072, tokens.uncached: 100}
  - name: a stream that is cut short takes the span's output
    record:
      attributes: {<<: *sonnet, gen_ai.usage.output_tokens: 500}
      frames: [*start]
      want: {cost.total: 0.0177, notes: [partial_stream]}
  - name: attributes fill what dropped events held
    record:
      attributes: {<<: *sonnet, gen_ai.usage.input_tokens: 10100, gen_ai.usage.cache_read.input_tokens: 10000, gen_ai.usage.output_tokens: 501}
      frames: [*end]
      dropped: 3
      want: {cost.total: 0.0072, notes: [events_dropped, cache_unreported], original.gen_ai.usage.output_tokens: 501}
  - name: frames that cannot be read are skipped
    record:
      attributes: *sonnet
      frames: [*start, *end, '{"usage":{"output_tokens":9}', '{"usage":{"output_tokens":-9}}', '{"usage":{"output_tokens":9,}}', '{"usage":[9],"token":1}', 'tokens']
      want: {<<: *whole, notes: [bad_chunk]}
  - name: only a bad frame
    record: {attributes: *sonnet, frames: ['{"usage":'], want: {status: unpriced, notes: [invalid_usage, bad_chunk]}}
  - name: the chunks of a generator that is no LLM
    record: {events: [{mlflow.chunk.value: '"hello"'}, {mlflow.chunk.value: "7"}], want: {status: null}}
  - name: the caller's own metadata is not usage
    record:
      attributes: {gen_ai.request.model: gpt-5}
      frames: ['{"object":"response","usage":{"input_tokens":1000,"output_tokens":100},"metadata":{"model":"gpt-4","usage":{"input_tokens":"9"}}}']
      want: {cost.total: 0.00225, model: gpt-5}
  - name: compaction and an advisor are priced beside the message
    record: # 50,000 x 2 + 100 x 10, 100 x 2 + 500 x 10, and Opus 5: 1,000 x 5 + 200 x 25
      attributes: *sonnet
      frames:
        - '{"usage":{"input_tokens":100,"output_tokens":500,"iterations":[{"type":"compaction","input_tokens":50000,"output_tokens":100},{"type":"message","input_tokens":100,"output_tokens":500},{"type":"advisor_message","model":"claude-opus-5","input_tokens":1000,"output_tokens":200}]}}'
      want: {cost.total: 0.1162, tokens.uncached: 51100, tokens.output: 800, model: claude-sonnet-5}
  - name: an iteration without a split takes the first frame's
    record:
      attributes: *sonnet
      frames: [*start, '{"usage":{"output_tokens":500,"iterations":[{"type":"message","input_tokens":100,"cache_read_input_tokens":10000,"cache_creation_input_tokens":3000,"output_tokens":500}]}}']
      want: {<<: *whole, call.iterations: null}
  - name: an advisor with no price leaves the call unpriced
    record:
      attributes: *sonnet
      frames: ['{"usage":{"iterations":[{"type":"message","input_tokens":100},{"type":"advisor_message","model":"claude-opus-9","input_tokens":1000}]}}']
      want: {status: unpriced, notes: [unknown_model], tokens.uncached: 1100}
  - name: each iteration has its own long-context tier
    record: # Haiku 5.5: 90,000 x 0.10 twice, although the sum is above 100,000
      attributes: {gen_ai.request.model: claude-haiku-5-5}
      frames: ['{"usage":{"iterations":[{"type":"message","input_tokens":90000},{"type":"message","input_tokens":90000}]}}']
      want: {cost.total: 0.018}
  - name: counts that are not counts
    records:
      - {attributes: {<<: *sonnet, gen_ai.usage.input_tokens: -1}, want: &invalid {status: unpriced, notes: [invalid_usage], tokens.uncached: null}}
      - {attributes: {<<: *sonnet, gen_ai.usage.input_tokens: 100000000001}, want: *invalid}
      - {attributes: {<<: *sonnet, gen_ai.usage.input_tokens: 1.5, gen_ai.usage.cost: 3.5}, want: *invalid, also: {gen_ai.usage.cost: 3.5}}
      - {attributes: {<<: *sonnet, gen_ai.usage.input_tokens: "1,000"}, want: *invalid}
      - {attributes: {<<: *sonnet, gen_ai.usage.input_tokens: [1]}, want: *invalid}
  - name: the largest count, and a bad total beside good counts
    records:
      - {attributes: {<<: *sonnet, gen_ai.usage.input_tokens: 100000000000, gen_ai.usage.output_tokens: 1}, want: {cost.total: 200000.00001}}
      - {attributes: {<<: *sonnet, gen_ai.usage.input_tokens: 100, gen_ai.usage.output_tokens: 1, gen_ai.usage.total_tokens: many}, want: {cost.total: 0.00021}, also: {gen_ai.usage.total_tokens: 101}}
  - name: records without LLM usage
    records:
      - {attributes: {input_tokens: 5, model: sedan, server.address: api.openai.com}, want: {status: null}}
      - {attributes: *sonnet, events: [{exception.type: Timeout}], want: {status: null}}
      - {attributes: {openinference.span.kind: CHAIN, output.value: '{"usage":{"input_tokens":5}}'}, want: {status: null}}
  - name: a first frame that does not say so yields to the span's output
    records:
      - attributes: &answered {model: claude-sonnet-5, gen_ai.usage.output_tokens: 350}
        frames: ['{"input_tokens":1000,"output_tokens":1}']
        want: {tokens.output: 350, notes: [partial_stream]}
      - {attributes: *answered, frames: ['{"input_tokens":1000,"output_tokens":100}'], want: {tokens.output: 100}}
      - {attributes: *answered, frames: ['{"type":"message_delta","usage":{"input_tokens":1000,"output_tokens":1}}'], want: {tokens.output: 1}}
      - {attributes: *answered, frames: ['{"candidates":[{"finish_reason":null}],"usage_metadata":{"prompt_token_count":9,"candidates_token_count":50}}'], want: {tokens.output: 350}}
  - name: a split of zeros beside a write total is no split
    record:
      attributes: {model: claude-sonnet-5}
      frames: ['{"input_tokens":1,"output_tokens":9,"cache_creation_input_tokens":800,"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":0}}']
      want: {split: assumed}
  - name: OpenAI's input_tokens has the cache in it, also without its details
    records:
      - {attributes: {model: gpt-5}, events: [{input_tokens: 9100, cached_tokens: 9000, output_tokens: 100}], want: {tokens.uncached: 100}}
      - attributes: {model: gpt-5, gen_ai.usage.input_tokens: 9100, gen_ai.usage.cache_read.input_tokens: 9000}
        frames: ['{"input_tokens":9100,"output_tokens":100,"total_tokens":9200}']
        want: {tokens.uncached: 100}
  - name: usage overrules what the model's id says, also on a reprice
    records:
      - {attributes: {model: claude-opus-5-fast}, frames: ['{"input_tokens":1000,"output_tokens":100,"speed":"standard"}'], want: {cost.total: 0.0075, call.speed: standard}}
      - {attributes: {model: anthropic.claude-sonnet-4-6}, frames: ['{"input_tokens":1000,"output_tokens":100,"inference_geo":"global"}'], want: {cost.total: 0.0045}}
      - attributes: {gen_ai.response.model: us.anthropic.claude-sonnet-4-6}
        frames: ['{"model":"claude-sonnet-4-6","usage":{"input_tokens":1000,"output_tokens":100}}']
        want: {cost.total: 0.00495}
  - name: each declined attempt has its own category # Opus 5: 1,000 in and 50 out, then 1,000 in; Sonnet 5: $0.003
    record:
      attributes: {model: claude-opus-5}
      frames:
        - '{"content_block":{"type":"fallback","trigger":{"category":"cyber"}}}'
        - '{"content_block":{"type":"fallback","trigger":{"category":"bio"}}}'
        - >-
          {"usage":{"iterations":[{"type":"message","model":"claude-opus-5","input_tokens":1000,"output_tokens":50},
          {"type":"message","model":"claude-opus-4-8","input_tokens":1000,"output_tokens":0},
          {"type":"fallback_message","model":"claude-sonnet-5","input_tokens":1000,"output_tokens":100}]}}
      want: {cost.total: 0.01425}
