# Emitters and keys that no table lists. Most report one call to Sonnet 5 ($2 in, $0.20 read, $2.50 and
# $4 written, $10 out): 100 uncached, 10,000 read, 1,000 written at 5m and 2,000 at 1h, and 500 out.
shared:
  - &model {gen_ai.request.model: claude-sonnet-5}
  - &totals {<<: *model, gen_ai.usage.input_tokens: 13100, gen_ai.usage.output_tokens: 500}
  - &unsplit {<<: *totals, gen_ai.usage.cache_read.input_tokens: 10000, gen_ai.usage.cache_write.input_tokens: 3000}
  - &raw '{"input_tokens":100,"cache_read_input_tokens":10000,"cache_creation_input_tokens":3000,"cache_creation":{"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000},"output_tokens":500}'
  - &exact {cost.total: 0.0177, notes: null}
  - &at5m {cost.total: 0.0147, split: assumed, notes: null}
  - &at1h {cost.total: 0.0192, split: assumed, notes: null}
  - &unreported {notes: [cache_unreported]}
  - &nothing {status: null}
scenarios:
  - name: keys are read by their words
    records:
      - {attributes: {<<: *totals, gen_ai.usage.input_cached_tokens: 10000, gen_ai.usage.cacheCreationTokens: 3000}, want: *at5m}
      - {attributes: {<<: *totals, llm.usage.cachedInputTokens: "10000", ai.usage.cache-write: 3000.0}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.usage.cache_creation.5m_input_tokens: 1000, gen_ai.usage.cache_creation.1h_input_tokens: 2000}, want: *exact}
      - {attributes: {<<: *totals, acme.usage.cache_read_tokens: 10000, acme.usage.cache_write_tokens: 3000}, want: *at5m}
      - {attributes: {<<: *model, gen_ai.response.input_tokens: 100, gen_ai.response.output_tokens: 500}, want: {cost.total: 0.0052}}
      - {attributes: *model, events: [{gen_ai.usage.promptTokens: 100, gen_ai.usage.generated_tokens: 500}], want: {cost.total: 0.0052}}
  - name: a listed key beats one that is read by its words, and a session's counts are not the call's
    records:
      - {attributes: {<<: *unsplit, gen_ai.usage.cached_input_tokens: 7}, want: *at5m}
      - {attributes: {<<: *totals, session.usage.cache_read_tokens: 10000, tenant.monthly_usage.cache_read_tokens: 10000}, want: {tokens.cache_read: null, notes: [cache_unreported]}}
  - name: plain keys are usage only on a record that shows that it is a call
    logs: true
    records:
      - {attributes: {model: claude-sonnet-5, input_tokens: 100, output_tokens: 500}, want: &said {status: unpriced, notes: [invalid_usage, unknown_usage_key]}}
      - {attributes: {model: parser-2, input_tokens: 100, output_tokens: 500}, want: *nothing}
      - {attributes: {provider: anthropic, input_tokens: 100, output_tokens: 500}, want: &unread {notes: [no_model, invalid_usage, unknown_usage_key], cost.total: null}}
      - {attributes: {provider: anthropic, model: claude-sonnet-5, input_tokens: 100, output_tokens: 500, cache_read_tokens: 10000, cache_creation_tokens: 3000}, want: *at5m}
      - {attributes: {provider: anthropic, model: claude-sonnet-5, input_tokens: 13100, output_tokens: 500, cache_read_tokens: 10000}, want: {notes: [cache_unreported, input_assumed]}}
  - name: a count that is not understood is said
    records:
      - {attributes: {<<: *unsplit, gen_ai.usage.warm_tokens: 77}, want: &unknown {cost.total: 0.0147, notes: [unknown_usage_key]}}
      - {attributes: {<<: *unsplit, gen_ai.usage.raw: '{"output_tokens":500,"warm_tokens":77}'}, want: *unknown}
      - {attributes: {<<: *model, gen_ai.usage.warm_tokens: 77}, want: {status: unpriced, notes: [invalid_usage, unknown_usage_key]}}
      - {attributes: {<<: *unsplit, gen_ai.usage.warm_tokens: 0, gen_ai.usage.all_the_tokens: 13600}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.usage.output_text_tokens: 400, gen_ai.usage.tokens_per_second: 40, gen_ai.usage.requests: 1}, want: *at5m}
  - name: the user says what an unknown key is
    config: {attributes: {cache_read: [gen_ai.usage.warm_tokens], ignore: [gen_ai.usage.tepid_tokens, cool_tokens]}}
    records:
      - {attributes: {<<: *totals, gen_ai.usage.warm_tokens: 10000, gen_ai.usage.cache_write.input_tokens: 3000}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.usage.tepid_tokens: 77, gen_ai.usage.raw: '{"output_tokens":500,"cool_tokens":77}'}, want: *at5m}
  - name: absent is not 0
    records:
      - {attributes: *totals, want: *unreported}
      - {attributes: {<<: *totals, gen_ai.usage.cache_read.input_tokens: 0}, want: {notes: null}}
      - {attributes: {<<: *totals, gen_ai.request.model: gpt-5, gen_ai.usage.input_tokens: 1023}, want: {notes: null}}
      - {attributes: {<<: *totals, gen_ai.request.model: gpt-4}, want: {status: priced, notes: null}}
      - {scope: pydantic-ai, attributes: {<<: *totals, gen_ai.operation.name: chat}, want: {notes: null}}
      - {attributes: {<<: *totals, gen_ai.usage.cache_read.input_tokens: 10000}, want: *unreported} # the writes are absent
      - {attributes: {<<: *totals, gen_ai.usage.input_tokens: 100, gen_ai.system_instructions: '[{"type":"text","cache_control":{"type":"ephemeral"}}]'}, want: *unreported}
      - {attributes: {<<: *totals, gen_ai.usage.input_tokens: 100, gen_ai.usage.total_tokens: 13600}, want: *unreported}
  - name: a total decides what includes what
    records:
      - {attributes: {<<: *totals, gen_ai.usage.cache_read.input_tokens: 10000, gen_ai.usage.cache_write.input_tokens: 0, gen_ai.usage.total_tokens: 23600}, want: {tokens.uncached: 13100}}
      - {attributes: {<<: *unsplit, gen_ai.usage.thinking_tokens: 200, gen_ai.usage.total_tokens: 13800}, want: {tokens.output: 700}}
      - {attributes: {<<: *unsplit, gen_ai.usage.thinking_tokens: 200, gen_ai.usage.total_tokens: 13600}, want: {tokens.output: 500}}
  - name: a usage object under any key counts if it is this call's
    records:
      - {attributes: {<<: *totals, usage: *raw}, want: *exact}
      - {attributes: {<<: *model, acme.token_usage: *raw}, want: *exact}
      - {attributes: {llm.acme.model: claude-sonnet-5, llm.acme.usage: *raw}, want: *exact}
      - {attributes: {<<: *unsplit, run_usage: '{"input_tokens":90000,"output_tokens":4000}'}, want: *at5m}
      - {attributes: {<<: *unsplit, usage: "12 tokens, about"}, want: *at5m}
      - {attributes: {gen_ai.operation.name: invoke_agent, crew.usage_metrics: "{'prompt_tokens': 900, 'completion_tokens': 50}"}, want: {notes: [no_model, rollup]}}
      - {attributes: {disk.usage: '{"tokens":5}', model: Civic}, want: *nothing}
  - name: usage inside a framework's wrappers is read, and what a model wrote is not
    records:
      - attributes:
          <<: *unsplit
          openinference.span.kind: LLM
          output.value: '{"generations":[[{"message":{"kwargs":{"id":"lc_run--01a2df55-5015-7b01","response_metadata":{"service_tier":"batchbatch"},"usage_metadata":{"input_tokens":13100,"output_tokens":500,"input_token_details":{"cache_read":10000,"cache_creation":0,"ephemeral_5m_input_tokens":1000,"ephemeral_1h_input_tokens":2000}}}}}]]}'
        want: {cost.total: 0.00885, call.tier: batch, call.id: null}
      - attributes:
          <<: *unsplit
          openinference.span.kind: LLM
          output.value: '{"generations":[[{"message":{"content":[{"usage":{"output_tokens":500,"input_tokens":9}}],"tool_calls":[{"args":{"usage":{"output_tokens":500,"input_tokens":9}}}]}}]]}'
        want: *at5m
      - {attributes: {<<: *unsplit, app.response: '{"type":"message","usage":{"input_tokens":9,"output_tokens":9}}'}, want: *at5m}
      - {attributes: {mlflow.chat.tokenUsage: '{"input_tokens":100,"output_tokens":500}', metadata: '{"ls_model_name":"claude-sonnet-5"}'}, want: {cost.total: 0.0052}}
      - {attributes: {"genkit:metadata:subtype": model, "genkit:name": anthropic/claude-sonnet-5, "genkit:output": '{"usage":{"inputTokens":100,"outputTokens":500}}'}, want: {cost.total: 0.0052}}
      - {attributes: {"genkit:metadata:subtype": flow, "genkit:name": greet, "genkit:output": '{"usage":{"inputTokens":100,"outputTokens":500}}'}, want: *nothing}
  - name: writes take the one TTL that the request asks for
    records:
      - {attributes: {<<: *unsplit, gen_ai.input.messages: '[{"role":"user","parts":[{"type":"text","cache_control":{"ttl":"1h"}}]}]'}, want: *at1h}
      - {attributes: {<<: *unsplit, gen_ai.input.messages: [{content: [{cachePoint: {type: default, ttl: 1h}}]}]}, want: *at1h}
      - {attributes: {<<: *unsplit, ai.prompt.messages: '[{"providerOptions":{"anthropic":{"cacheControl":{"ttl":"1h"}}}}]'}, want: *at1h}
      - {attributes: {<<: *unsplit, request_data: '{"system":[{"cache_control":{"ttl":"1h"}}],"messages":[{"content":[{"cache_control":{"type":"ephemeral"}}]}]}'}, want: *at5m}
  - name: text inside a message never sets the TTL
    records:
      - {attributes: {<<: *unsplit, gen_ai.input.messages: '[{"content":"{\"cache_control\":{\"ttl\":\"1h\"}}"}]'}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.input.messages: '[{"content":[{"type":"tool_use","input":{"cache_control":{"ttl":"1h"}}}]}]'}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.input.messages: '[{"content":[{"type":"tool_result","content":[{"cache_control":{"ttl":"1h"}}]}]}]'}, want: *at5m}
      - {attributes: {<<: *unsplit, input.mime_type: text/plain, input.value: '{"cache_control":{"ttl":"1h"}}'}, want: *at5m}
  - name: a tier is found in parameters and in keys # GPT-5: 1,000 at $1.25 and 100 at $10, twice that at priority
    records:
      - {attributes: {langfuse.observation.model.name: gpt-5, langfuse.observation.usage_details: '{"input":1000,"output":100}', langfuse.observation.model.parameters: '{"service_tier":"priority"}'}, want: {cost.total: 0.0045, notes: [tier_assumed]}}
      - {attributes: {langfuse.observation.model.name: gpt-5, langfuse.observation.usage_details: '{"input":0,"output":0,"total":1100,"input_priority":1000,"output_priority":100}'}, want: {cost.total: 0.0045, notes: null}}
      - {attributes: {llm.openai.model: gpt-5, llm.openai.service_tier: priority, llm.openai.usage: "{'prompt_tokens': 1000, 'completion_tokens': 100}"}, want: {cost.total: 0.0045, notes: null}}
  - name: a gateway's alias is priced as the model behind it
    record: {attributes: {<<: *unsplit, gen_ai.request.model: gpt-4, gen_ai.response.model: gpt-4, litellm.provider.model: anthropic/claude-sonnet-5}, want: *at5m}
  - name: counting a prompt's tokens costs nothing, and hides no call
    bill: 0.0262
    records:
      - {id: 1, attributes: {<<: *model, gen_ai.usage.input_tokens: 13100, gen_ai.usage.output_tokens: 0}}
      - {parent: 1, attributes: {<<: *model, gen_ai.operation.name: tokenize, gen_ai.usage.input_tokens: 13100}, want: {cost.total: 0, notes: [not_inference]}}
  - name: a loop's total is not one prompt # 180,000 at Haiku 5.5's $0.10, not its long-context rate
    records:
      - {attributes: &loop {gen_ai.request.model: claude-haiku-5-5, gen_ai.usage.input_tokens: 180000, gen_ai.usage.cache_read.input_tokens: 0, gen_ai.usage.output_tokens: 0, mastra.span.type: model_generation}, want: &rollup {cost.total: 0.018, notes: [rollup]}}
      - {trace: 2, attributes: {<<: *loop, mastra.span.type: "", gen_ai.operation.name: runAgentLoop}, want: *rollup}
  - name: a batch is billed once at the batch rate, however often it is polled
    bill: 0.00735
    records:
      - {trace: 1, attributes: &batch {<<: *unsplit, gen_ai.response.id: batch_0123456789abcdef0123}, want: {call.tier: batch, notes: [rollup]}}
      - {trace: 2, attributes: *batch, want: {status: duplicate}}
  - name: usage in a log record's body
    logs: true
    records:
      - {trace: 1, body: *unsplit, want: *at5m}
      - {body: {model: claude-sonnet-5, usage: {input_tokens: 100, output_tokens: 500}}, want: {cost.total: 0.0052}}
      - {text: '{"id":"msg_0123456789abcdef01","model":"claude-sonnet-5","usage":{"input_tokens":200,"output_tokens":500}}', want: {cost.total: 0.0054}}
      - {text: '{"msg":"done","response":{"type":"message","model":"claude-sonnet-5","usage":{"input_tokens":300,"output_tokens":500}}}', want: {cost.total: 0.0056}}
      - {name: gen_ai.choice, body: {model: claude-sonnet-5, usage: {input_tokens: 100, output_tokens: 500}}, want: *nothing}
      - {text: '{"msg":"token refreshed","model":"User"}', want: *nothing}
  - name: two copies that both lack the writes still say so
    records:
      - {id: 1, scope: a, attributes: &lacking {<<: *totals, gen_ai.usage.cache_read.input_tokens: 10000}}
      - {parent: 1, scope: b, attributes: {<<: *lacking, gen_ai.response.service_tier: batch}, want: {notes: [cache_unreported]}}
  - name: a copy that states its modalities beats one whose are assumed # 1,000 of text at $0.50 and 100 at $2
    bill: 0.0007
    records:
      - {id: 1, scope: a, attributes: &live {gen_ai.request.model: gemini-live-2.5-flash, gen_ai.usage.input_tokens: 1000, gen_ai.usage.output_tokens: 100}}
      - {parent: 1, scope: b, attributes: {<<: *live, gen_ai.usage.input_audio_tokens: 0, gen_ai.usage.output_audio_tokens: 0}, want: {notes: null}}
  - name: counts under an emitter's own prefix, in any word order
    records:
      - {attributes: {acme.model: claude-sonnet-5, acme.tokens.input: 100, acme.tokens.output: 500}, want: {cost.total: 0.0052}}
      - {attributes: {acme.metadata: '{"model":"claude-sonnet-5"}', acme.metrics: '{"prompt_tokens":100,"completion_tokens":500}'}, want: {cost.total: 0.0052}}
      - {attributes: {<<: *model, tokensIn: 100, tokensOut: 500}, want: {cost.total: 0.0052}}
      - {attributes: {<<: *totals, llm.cache_read_tokens: 10000, llm.cache_write_tokens: 3000}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.usage.cache_hit: 1}, want: *at5m}
  - name: an application's own counts are not calls
    records:
      - {attributes: {<<: *model, anthropic.ratelimit.limit.input_tokens: 2000000, anthropic.ratelimit.limit.output_tokens: 400000}, want: *nothing}
      - {attributes: {<<: *model, chunking.input_tokens: 800}, want: *nothing}
      - {attributes: {model: gpt-4o, tenant.monthly_usage.input_tokens: 900000, tenant.monthly_usage.output_tokens: 50000}, want: *nothing}
      - {attributes: {<<: *model, gen_ai.operation.name: execute_tool, tool.result.usage: *raw}, want: *nothing}
      - {attributes: {model_name: bert-base, train.metrics: '{"input_tokens":800000,"output_tokens":5}'}, want: *nothing}
      - {attributes: {span.type: db, db.metrics: '{"input_tokens":12,"output_tokens":3}'}, want: *nothing}
      - {attributes: {model: User, api.usage.refresh_tokens: 3}, want: *nothing}
  - name: one equal count does not make other usage this call's
    records:
      - {attributes: {<<: *unsplit, guardrail.usage: '{"prompt_tokens":13100,"completion_tokens":3}'}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.completion: '{"type":"message","model":"claude-opus-4-1","usage":{"input_tokens":900000,"output_tokens":500}}'}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.prompt: '{"cache_control":{"ttl":"1h"}}'}, want: *at5m}
  - name: an answer in a log record's body sets no cost
    logs: true
    record: {text: '{"model":"gpt-4o","response":"{\"type\":\"message\",\"usage\":{\"input_tokens\":900000,\"output_tokens\":500}}"}', want: *said}
  - name: an unlisted emitter may pass on Anthropic's own input count
    records:
      - {attributes: &short {<<: *totals, gen_ai.usage.input_tokens: 12}, want: *unreported}
      - {attributes: {<<: *short, gen_ai.usage.cache_read.input_tokens: 0}, want: {notes: null}}
      - {attributes: {<<: *short, gen_ai.provider.name: openrouter, gen_ai.request.model: anthropic/claude-sonnet-5}, want: {notes: null}}
      - {attributes: {<<: *totals, gen_ai.usage.cache_read_input_tokens: 10000, gen_ai.usage.cache_creation_input_tokens: 0}, want: {notes: [input_assumed]}}
      - {attributes: {<<: *totals, gen_ai.usage.cache_read_input_tokens: 10000, gen_ai.usage.cache_creation_input_tokens: 3000}, want: *at5m}
  - name: a rule says that a short input is the whole prompt
    config: {rules: [{input_includes_cache: true}]}
    record: {attributes: *short, want: {notes: null}}
  - name: Gemini's output may lack its thoughts, unless a count of them or a total shows more
    records:
      - {attributes: &gemini {gen_ai.request.model: gemini-2.5-flash, gen_ai.usage.input_tokens: 500, gen_ai.usage.output_tokens: 200}, want: {notes: [output_incomplete]}}
      - {attributes: {<<: *gemini, gen_ai.usage.total_tokens: 700}, want: {notes: [thoughts_assumed]}}
      - {attributes: {<<: *gemini, gen_ai.usage.reasoning.output_tokens: 0}, want: {notes: null}}
      - {attributes: {<<: *gemini, gen_ai.request.model: gemini-2.5-flash-lite}, want: {notes: null}}
      - {attributes: {<<: *gemini, gen_ai.usage.raw: '{"promptTokenCount":500,"candidatesTokenCount":200}'}, want: {notes: null}}
  - name: an output of 1 with no reason for it is a stream's first frame
    records:
      - {attributes: &opened {<<: *unsplit, gen_ai.usage.output_tokens: 1}, want: {notes: [partial_stream]}}
      - {attributes: {<<: *opened, gen_ai.response.finish_reasons: [length]}, want: {notes: null}}
  - name: a model's response on a record with no counts is said, and sets no cost until the user vouches for it
    config: {attributes: {raw_usage: [trusted.llm.response]}}
    records:
      - {attributes: {acme.llm.response: &whole '{"type":"message","model":"claude-sonnet-5","usage":{"input_tokens":100,"output_tokens":500}}'}, want: {status: unpriced, notes: [no_model, invalid_usage, unknown_usage_key]}}
      - {attributes: {trusted.llm.response: *whole}, want: {cost.total: 0.0052}}
      - {attributes: {acme.tool.response: *whole}, want: *nothing}
      - {attributes: {acme.llm.response: '{"answer":"12 tokens"}'}, want: *nothing}
  - name: counts deep in an emitter's own keys need the model beside them
    records:
      - {attributes: &deep {acme.run.cost.num_prompt_tokens: 100, acme.run.cost.num_completion_tokens: 500}, want: *nothing}
      - {attributes: {<<: [*deep, *model]}, want: *said}
      - {attributes: {<<: *deep, acme.run.cost.model: claude-sonnet-5}, want: {cost.total: 0.0052}}
      - {attributes: {<<: *deep, acme.run.cost.model: Civic}, want: *nothing}
  - name: a record that names no model has that of its request's parameters
    record: {attributes: {gen_ai.request.parameters: '{"model":"claude-sonnet-5"}', gen_ai.usage.input_tokens: 100, gen_ai.usage.output_tokens: 500}, want: {cost.total: 0.0052}}
  - name: an input that leaves the reads out does not hold the writes either
    records:
      - {attributes: &reads {<<: *short, gen_ai.usage.cache_read.input_tokens: 10000}, want: *unreported}
      - {attributes: {<<: *reads, gen_ai.usage.cache_write.input_tokens: 0}, want: {notes: null}}
  - name: an agent that only a plain key names is a roll-up, also if only its last call has a span
    bill: 0.0052
    records:
      - {id: 2, parent: 1, attributes: {<<: *model, entity.type: agent, span.type: llm, llm.usage.prompt_tokens: 100, llm.usage.completion_tokens: 500}}
      - {id: 1, attributes: {<<: *model, entity.type: agent, usage.prompt_tokens: 180, usage.completion_tokens: 900}, want: {status: duplicate, notes: [rollup, calls_missing]}}
  - name: an emitter's own keys are read at any depth, with the model that is nearest to them
    records:
      - {attributes: {acme.llm.model_name: claude-sonnet-5, acme.llm.token_count.prompt: 100, acme.llm.token_count.completion: 500}, want: {cost.total: 0.0052}}
      - {attributes: {<<: *model, acme.llm.token_count.prompt: 100, acme.llm.token_count.completion: 500}, want: {cost.total: 0.0052}}
      - {attributes: {<<: [*deep, *model], gen_ai.operation.name: chat}, want: {cost.total: 0.0052}}
      - {attributes: &own {acme.judge.llm.model: gpt-5, acme.model.id: claude-sonnet-5, acme.usage.input_tokens: 100, acme.usage.output_tokens: 500}, want: {cost.total: 0.0052}}
      - {attributes: {<<: *own, acme.model.id: house-1, acme.provider: acme}, want: {status: unpriced, notes: [unknown_model]}}
      - {attributes: {other.model: claude-sonnet-5, acme.usage.input_tokens: 100, acme.usage.output_tokens: 500}, want: *unread}
  - name: an uncached count stands in for an input count, and never beats one
    records:
      - {attributes: &rest {<<: *model, acme.usage.non_cached_input_tokens: 100, acme.usage.cache_read_tokens: 10000, acme.usage.cache_write_tokens: 3000, acme.usage.output_tokens: 500}, want: *at5m}
      - {attributes: {<<: *rest, acme.usage.non_cached_input_tokens: 3100, acme.usage.input_tokens: 13100}, want: *at5m}
      - {attributes: {<<: *unsplit, gen_ai.usage.uncached_tokens: 3100}, want: *at5m}
  - name: a record with no count of its input says so
    record: {attributes: {gen_ai.request.model: gpt-5, gen_ai.usage.cached_tokens: 10000, gen_ai.usage.output_tokens: 500}, want: {notes: [partial_stream]}}
  - name: a total shows that what a framework calls thoughts is inside the output
    records:
      - {attributes: {gen_ai.request.model: gpt-5, gen_ai.usage.raw: '{"inputTokens":100,"outputTokens":900,"thoughtsTokens":600,"totalTokens":1000}'}, want: {tokens.output: 900}}
      - {attributes: {gen_ai.request.model: gpt-5, gen_ai.usage.raw: '{"inputTokens":100,"outputTokens":900,"thoughtsTokens":600,"totalTokens":1600}'}, want: {tokens.output: 1500}}
  - name: LangChain's 0 writes may stand for writes that it has by TTL
    records:
      - {attributes: &zeroed {<<: *unsplit, gen_ai.usage.cache_write.input_tokens: 0}, want: {notes: null}}
      - {name: ChatAnthropic, attributes: *zeroed, want: *unreported}
  - name: a record that says that its counts are inclusive has the thoughts in its output
    record: {attributes: {<<: *gemini, gen_ai.usage.reasoning_tokens: 50, gen_ai.token.semantics: inclusive}, want: {tokens.output: 200, notes: null}}
  - name: a copy that lacks just the reasoning loses, also to one whose output is inexact # 500 at $0.30 and 800 at $2.50
    bill: 0.00215
    records:
      - {id: 1, scope: gcp.vertex.agent, attributes: {<<: *gemini, gen_ai.usage.output_tokens: 800, gen_ai.usage.reasoning.output_tokens: 600}}
      - {parent: 1, scope: b, attributes: {<<: *gemini, gen_ai.usage.total_tokens: 700}}
  - name: Claude's usage in Gemini's words may have lost its cache counts
    records:
      - {attributes: {<<: *model, gen_ai.usage.raw: '{"prompt_token_count":100,"candidates_token_count":500,"total_token_count":600}'}, want: *unreported}
      - {attributes: {<<: *model, gen_ai.usage.raw: '{"input_tokens":100,"output_tokens":500}'}, want: {notes: null}}
  - name: a key that repeats the reasoning is no unknown count
    record: {attributes: {<<: *unsplit, gen_ai.usage.reasoning_tokens: 200, gen_ai.usage.experimental.reasoning_tokens: 200}, want: *at5m}
  - name: a response with usage is said, and not priced, on a record that has only a model or a provider
    records:
      - attributes: {provider: openai, function_output: &printed "Reply(text='Hi', usage=Usage(prompt_tokens=100, completion_tokens=50))"}
        want: *unread
      - {attributes: {inputs.model_name: gpt-5, outputs.response: ["Reply[str](usage=Usage(input_tokens=100, output_tokens=51))"]}, want: *unread}
      - {attributes: {provider: openai, app.response: '{"object":"response","usage":{"input_tokens":100,"output_tokens":52}}'}, want: *unread}
      - {attributes: {function_output: *printed}, want: {status: null}}
      - {attributes: {gen_ai.operation.name: execute_tool, provider: openai, function_output: *printed}, want: {status: null}}
      - {attributes: {provider: openai, function_output: "Write Usage(output_tokens=50) there."}, want: {status: null}}
  - name: a call with no output count is partial, unless its model bills none
    records:
      - {attributes: {gen_ai.operation.name: chat, gen_ai.request.model: gpt-5, gen_ai.usage.input_tokens: 3}, want: {notes: [partial_stream]}}
      - {attributes: {gen_ai.operation.name: embeddings, gen_ai.request.model: text-embedding-3-small, gen_ai.usage.input_tokens: 4}, want: {status: priced, notes: null}}
  - name: a printed response is priced once the config vouches for it # 100 at $1.25 and 50 at $10
    config: {attributes: {raw_usage: [function_output]}}
    bill: 0.000625
    record: {attributes: {provider: openai, function_output: "Reply(model='gpt-5', usage=Usage(prompt_tokens=100, completion_tokens=50))"}}
  - name: counts anywhere on a model's record are said, and set no cost
    records:
      - {attributes: {<<: *model, acme.payload: '{"data":[{"stats":{"promptTokens":101,"completionTokens":50}}]}'}, want: *said}
      - {attributes: {<<: *model, acme.payload: '"{\"usage\":{\"input\":102,\"output\":50}}"'}, want: *said}
      - {attributes: {<<: *model, acme.payload: {result: {tokens: {prompt: 103, completion: 50}}}}, want: *said}
      - {attributes: {<<: *model, acme.summary: "done input_tokens=104 output_tokens=50"}, want: *said}
      - {attributes: {<<: *model, acme.choices.0.meta.numPromptTokens: "105", acme.choices.0.meta.numOutputTokens: "50"}, want: *said}
      - {attributes: *model, events: [{acme.tokens.in: 106, acme.tokens.out: 50}], want: *said}
      - {attributes: {acme.engine: gpt-5, acme.input_tokens: 107, acme.output_tokens: 50}, want: *unread}
      - {name: chat gpt-5, attributes: {acme.input_tokens: 108, acme.output_tokens: 50}, want: *said}
  - name: counts in a request, a conversation, a step or a failed call are not said
    config: {attributes: {ignore: [acme.noise]}}
    records:
      - {attributes: {<<: *model, acme.input: &counts '{"usage":{"input_tokens":100,"output_tokens":50}}'}, want: *nothing}
      - {attributes: {<<: *model, acme.noise: *counts}, want: *nothing}
      - {attributes: {<<: *model, acme.payload: '{"messages":[{"usage":{"input_tokens":100,"output_tokens":50}}]}'}, want: *nothing}
      - {attributes: {<<: *model, acme.payload: '{"max_input_tokens":100,"max_output_tokens":50}'}, want: *nothing}
      - {attributes: {<<: *model, acme.payload: *counts, openinference.span.kind: CHAIN}, want: *nothing}
      - {attributes: {<<: *model, acme.payload: *counts, error.type: timeout}, want: *nothing}
      - {attributes: {device.model: Pixel, acme.payload: *counts}, want: *nothing}
  - name: a total alone has no price, and counts of 0 are a usage that never came
    records:
      - {attributes: {<<: *model, gen_ai.usage.total_tokens: 600}, want: {status: unpriced, notes: [invalid_usage]}}
      - {attributes: &zeros {gen_ai.request.model: gpt-5, gen_ai.usage.input_tokens: 0, gen_ai.usage.output_tokens: 0}, want: {notes: [partial_stream]}}
      - {attributes: {<<: *zeros, error.type: timeout}, want: {notes: null}}
  - name: a total below its parts shows that one of them holds something twice
    records:
      - attributes: &twice {gen_ai.request.model: gpt-5, gen_ai.usage.input_tokens: 100, gen_ai.usage.output_tokens: 1500, gen_ai.usage.total_tokens: 1000}
        want: {tokens.output: 1500, notes: [input_conflict]}
      - {attributes: {<<: *twice, gen_ai.usage.reasoning_tokens: 600}, want: {tokens.output: 900, notes: null}}
  - name: a count of the cache beside a known model and a stop reason shows a call, and Claude's needs its writes # 100 at $1.25, 1,000 at $0.125, 50 at $10
    logs: true
    records:
      - {attributes: &plain {model: gpt-5, stop_reason: completed, input_token_count: 1100, cached_content_token_count: 1000, output_token_count: 50}, want: {cost.total: 0.00075, notes: null}}
      - {attributes: {<<: *plain, model: claude-sonnet-5}, want: *unreported}
      - {attributes: {<<: *plain, model: parser-2}, want: *nothing}
  - name: a flattened response has its details read, and is no call where it is an argument
    bill: 0.0015
    records:
      - attributes: &flattened
          result[0].model: gpt-5
          result[2].usage.prompt_tokens: 1100
          result[2].usage.completion_tokens: 50
          result[2].usage.prompt_tokens_details: "{'audio_tokens': None, 'cached_tokens': 1000}"
        want: {cost.total: 0.00075, notes: null}
      - {attributes: {<<: *flattened, judge.usage.completion_tokens_details: '{"audio_tokens":9}'}, want: {cost.total: 0.00075}}
      - {attributes: {inputs.response.model: gpt-5, inputs.response.usage.prompt_tokens: 1100, inputs.response.usage.completion_tokens: 50}, want: *nothing}
  - name: a response that is flattened into an event is said
    records:
      - {events: [{response.raw.model: gpt-5, response.raw.usage.prompt_tokens: 100, response.raw.usage.completion_tokens: 50}], want: *unread}
      - {events: [{lexer.input_tokens: 100, lexer.output_tokens: 50}], want: *nothing}
  - name: the user's names are read in events too
    config: {attributes: {input: [acme.in], output: [acme.out]}}
    record: {attributes: *model, events: [{acme.in: 100, acme.out: 500}], want: {cost.total: 0.0052}}
  - name: a record that names no model has the one that ends its name
    records:
      - {name: llm.anthropic/claude-sonnet-5, attributes: &nameless {gen_ai.usage.input_tokens: 100, gen_ai.usage.output_tokens: 500}, want: {cost.total: 0.0052}}
      - {name: chat with support, attributes: *nameless, want: {notes: [no_model]}}
  - name: a listed framework that puts Claude's usage in Gemini's words may have lost the cache too
    record:
      scope: gcp.vertex.agent
      attributes: {<<: *model, gcp.vertex.agent.llm_response: '{"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":500,"totalTokenCount":600}}'}
      want: *unreported
  - name: tokens of no kind are the total, and printed parameters name the model
    records:
      - {attributes: {gen_ai.request.model: gemini-2.5-flash, acme.metrics: '{"prompt_tokens":500,"completion_tokens":200,"tokens":1300}'}, want: {tokens.output: 800}}
      - {attributes: {<<: *nameless, llm.invocation_parameters: "{'stream': False, 'model': 'claude-sonnet-5'}"}, want: {cost.total: 0.0052}}
  - name: an emitter's way of counting the input can change with a release
    records:
      - {scope: agent_framework, attributes: *unsplit, want: *at5m}
      - {scope: agent_framework, attributes: {<<: *unsplit, gen_ai.usage.input_tokens: 100}, want: *at5m}
      - {scope: agent_framework, attributes: &far {<<: *unsplit, gen_ai.usage.input_tokens: 20000}, want: {tokens.uncached: 7000, notes: [input_assumed]}}
      - {scope: pipecat, attributes: *unsplit, want: {tokens.uncached: 13100, notes: [input_assumed]}}
      - {scope: pipecat, attributes: *far, want: {tokens.uncached: 20000, notes: null}}
  - name: a record whose counts were not read takes nothing from the one before it
    records:
      - {attributes: {acme.model: gpt-5, acme.usage.input_tokens: 100, acme.usage.output_tokens: 500}, want: {model: gpt-5}}
      - {attributes: {gen_ai.request.model: house-1, acme.payload: *counts}, want: {model: house-1, status: unpriced}}
  - name: an application's own record of usage is not priced as a call
    records:
      - attributes: {db.system: postgresql, model: gpt-5, input_tokens: 500, output_tokens: 50, cached_tokens: 0}
        want: {status: unpriced, cost.total: null}
      - {attributes: {app.model: gpt-5, db.statement: "UPDATE calls SET input_tokens=12, output_tokens=5"}, want: *nothing}
      - {attributes: {server.address: a.ngrok.io, oauth.input_tokens: 1, oauth.output_tokens: 2}, want: *nothing}
  - name: a span that only handles documents, prompts or responses is no call
    records:
      - {attributes: {openinference.span.kind: RETRIEVER, retrieval.text: *counts}, want: *nothing}
      - {attributes: {openinference.span.kind: EVALUATOR, acme.result: *counts}, want: *nothing}
      - {attributes: {openinference.span.kind: GUARDRAIL, acme.result: *counts}, want: *nothing}
      - {attributes: {<<: *model, gen_ai.operation.name: count_tokens, gen_ai.usage.total_tokens: 550}, want: *nothing}
  - name: tokens of no kind are no total outside usage
    records:
      - {attributes: {<<: *nameless, gen_ai.request.model: gemini-2.0-flash, context.tokens: 90000}, want: {tokens.output: 500, notes: null}}
      - {attributes: {<<: *nameless, gen_ai.request.model: gpt-5, rag.tokens: 300}, want: {tokens.output: 500, notes: null}}
      - attributes: {<<: *nameless, gen_ai.request.model: gpt-5, gen_ai.usage.reasoning_tokens: 200, answer.tokens: 400}
        want: {tokens.output: 500, notes: null}
  - name: a count whose first word is input is no argument
    record: {attributes: {gen_ai.request.model: gpt-5, input.tokens: 1000, input.tokens.cached: 896, output.tokens: 50}, want: {cost.total: 0.000742}}
  - name: a name gives the model only if it is an operation and a model, and no key has one
    records:
      - {name: chat claude-sonnet-5, attributes: *nameless, want: {cost.total: 0.0052}}
      - {name: fallback from gpt-5, attributes: *nameless, want: &noModel {notes: [no_model], model: null}}
      - {name: "chat is haiku cheaper than claude-opus-4-1", attributes: *nameless, want: *noModel}
      - {name: chat chatgpt-password=1234, attributes: *nameless, want: *noModel}
      - {name: chat gpt-5, attributes: {<<: *nameless, acme.model: gpt-5-nano}, want: *noModel}
  - name: on Bedrock, any model's input may leave the cache out
    record:
      scope: strands.telemetry.tracer
      attributes: {gen_ai.request.model: us.amazon.nova-pro-v1:0, gen_ai.usage.input_tokens: 5000, gen_ai.usage.output_tokens: 50, gen_ai.usage.cache_read_input_tokens: 2000}
      want: {notes: [input_assumed]}
  - name: a rule says that an older release leaves the cache out
    config: {rules: [{match: {scope: "strands.telemetry*"}, input_includes_cache: false}]}
    record: {scope: strands.telemetry.tracer, attributes: *unsplit, want: {tokens.uncached: 13100, notes: null}}
