# One call costs $0.003 on Sonnet 5. With 800 of its input written, it costs $0.0034 at 5m and $0.0046 at 1h.
shared:
  - &call {gen_ai.operation.name: chat, gen_ai.request.model: claude-sonnet-5, gen_ai.usage.input_tokens: 1000, gen_ai.usage.output_tokens: 100}
  - &two {gen_ai.request.model: claude-sonnet-5, gen_ai.usage.input_tokens: 2000, gen_ai.usage.output_tokens: 200}
  - &agent {<<: *two, gen_ai.operation.name: invoke_agent}
  - &merged {<<: *call, gen_ai.usage.cache_write.input_tokens: 800}
  - &split {<<: *merged, anthropic.usage.cache_creation.ephemeral_1h_input_tokens: 800}
  - &id {gen_ai.response.id: msg_0123456789abcdef}
  - &embedding {gen_ai.request.model: text-embedding-3-small, gen_ai.usage.input_tokens: 50}
  - &priced {status: priced}
  - &duplicate {status: duplicate, tokens.uncached: null, cost.total: null}

scenarios:
  - name: the best-informed copy in a batch is priced
    records:
      - {trace: 1, attributes: {<<: [*merged, *id]}, want: *duplicate}
      - {trace: 2, attributes: {<<: [*split, *id]}, want: {cost.total: 0.0046}}
      - {trace: 3, attributes: {<<: [*split, *id], gen_ai.request.model: unlisted}, want: *duplicate}
  - name: a copy with no price gives its split to the one that has a price
    batches:
      - [{trace: 1, attributes: {<<: [*split, *id], gen_ai.request.model: unlisted}, want: {status: unpriced}}]
      - [{trace: 2, attributes: {<<: [*merged, *id]}, want: {status: priced, cost.total: 0.0046}}]
      - [{trace: 3, attributes: {<<: [*split, *id]}, want: *duplicate}]
  - name: a late copy carries the signed difference, and backends get what is above 0
    config: {backends: [openinference]}
    batches:
      - [{attributes: {<<: [*call, *id], gen_ai.usage.cache_read.input_tokens: 0}, want: {cost.total: 0.003}}]
      - - attributes: {<<: [*call, *id], gen_ai.usage.cache_read.input_tokens: 100}
          want: {status: duplicate, notes: [correction], model: claude-sonnet-5, cost.total: -0.00018, cost.uncached: -0.0002, cost.cache_read: 2e-05, tokens.uncached: -100, tokens.cache_read: 100, tokens.output: null}
          also: {gen_ai.usage.cost: 0, llm.cost.total: 0}
      - - attributes: {<<: [*call, *id], gen_ai.usage.details.web_search_requests: 1}
          want: {notes: [correction], cost.total: 0.01, cost.web_search: 0.01}
          also: {gen_ai.usage.cost: 0.00982, llm.cost.total: 0.00982}
  - name: the credit for a roll-up comes off its later calls
    bill: 0.0092
    batches:
      - [{id: 1, attributes: *agent, want: {cost.total: 0.006}}]
      - [{parent: 1, attributes: *split, want: {notes: [correction], cost.total: -0.0014}, also: {gen_ai.usage.cost: 0}}]
      - [{parent: 1, attributes: *split, want: {notes: [correction], cost.total: 0.0046}, also: {gen_ai.usage.cost: 0.0032}}]
  - name: a span without usage that links two priced copies carries the correction
    bill: 0.003
    batches:
      - [{id: 1, attributes: *call, want: *priced}, {id: 3, parent: 2, attributes: *call, want: *priced}]
      - [{id: 2, parent: 1, want: {status: duplicate, notes: [correction], cost.total: -0.003, model: claude-sonnet-5}}]
  - name: the tier that was served beats the one that was asked for
    records:
      - {attributes: {<<: *call, gen_ai.request.service_tier: batch}, want: *duplicate}
      - {parent: 1, attributes: {<<: *call, gen_ai.response.service_tier: standard}, want: {cost.total: 0.003, call.tier: standard}}
  - name: the cost of calls that a rule leaves out does not move up to their agent
    config: {rules: [{match: {team: shop}, count: false}]}
    bill: 0
    records:
      - {attributes: *agent, want: {status: duplicate, notes: [rollup]}}
      - {parent: 1, attributes: &elsewhere {<<: *call, team: shop}, want: {status: duplicate, notes: [not_counted]}}
      - {parent: 1, attributes: *elsewhere}
      - {attributes: {<<: *call, gen_ai.operation.name: invoke_agent}, want: *duplicate}
      - {parent: 4, attributes: *elsewhere}
  - name: a call counts where it is not left out, above or below the copy that is
    config: {rules: [{match: {team: shop}, count: false}]}
    records:
      - {attributes: *call, want: *priced}
      - {parent: 1, attributes: *elsewhere, want: *duplicate}
      - {attributes: *elsewhere, want: *duplicate}
      - {parent: 3, attributes: *call, want: *priced}
  - name: agents and roots have the totals of the calls below them, wherever those were priced
    batches:
      - [{trace: 2, id: 9, scope: gateway, attributes: {<<: [*call, *id]}, want: {subtree.cost: 0.003, subtree.calls: 1}}]
      - - {id: 4, parent: 3, attributes: {<<: [*call, *id]}, want: {status: duplicate, subtree.cost: null}}
        - {id: 3, parent: 2, attributes: {gen_ai.operation.name: invoke_agent}, want: {status: null, subtree.cost: 0.003, subtree.calls: 1}}
        - {id: 5, parent: 2, attributes: {<<: *call, gen_ai.request.model: unlisted}}
        - {id: 6, parent: 2, attributes: *split}
        - {id: 2, parent: 1, want: {subtree.cost: null}}
      - [{id: 1, want: {subtree.cost: 0.0076, subtree.calls: 3}}, {trace: 3, id: 1, want: {subtree.calls: null}}]
  - name: each response on a span is priced at its own model and tier, in whatever order their frames come
    record:
      frames:
        - '{"id":"chatcmpl-a","model":"claude-sonnet-5","usage":{"prompt_tokens":1000,"completion_tokens":1}}'
        - '{"id":"chatcmpl-b","model":"claude-haiku-4-5","service_tier":"batch","usage":{"prompt_tokens":1000,"completion_tokens":100}}'
        - '{"id":"chatcmpl-a","usage":{"completion_tokens":100,"server_tool_use":{"web_search_requests":1}}}'
      attributes: {gen_ai.usage.input_tokens: 1000, gen_ai.usage.output_tokens: 100}
      want: {cost.total: 0.01375, tokens.uncached: 2000, tokens.output: 200}
  - name: a dated rule takes a record with no time for today's, as its price does
    config: {rules: [{from: 2020-01-01, multiplier: 0.5}, {until: 2020-01-01, multiplier: 0}]}
    record: {at: 1970-01-01T00:00:00Z, attributes: *call, want: {cost.total: 0.0015, notes: [time_assumed, cache_unreported]}}
  - name: short ids, the application's own ids, and likeness prove nothing
    records:
      - {parent: 9, attributes: &alike {<<: *call, gen_ai.response.id: chatcmpl-1, request_id: 3f1fe774-afc0-4330-b4cc}, want: *priced}
      - {parent: 9, attributes: *alike, want: *priced}
  - name: an id in a frame outlives the frame
    records:
      - {trace: 1, frames: ['{"type":"message","id":"msg_0123456789abcdef","model":"claude-sonnet-5","usage":{"input_tokens":1000,"output_tokens":100,"speed":"standard","service_tier":"batch"}}'], want: {call.id: msg_0123456789abcdef}}
      - {trace: 2, attributes: {<<: [*call, *id]}, want: *duplicate}
  - name: a span seen long before links two copies
    batches:
      - [{id: 2, parent: 1}]
      - [{id: 1, attributes: *call, want: *priced}]
      - [{id: 3, parent: 2, attributes: *call, want: *duplicate}]
  - name: a span links two copies whether it comes before its trace has a call, or after
    batches:
      - [{trace: 1, id: 3, parent: 2}, {trace: 2, id: 3, parent: 2}]
      - [{trace: 1, id: 4, parent: 3, attributes: *call, want: *priced}, {trace: 2, id: 1, attributes: *call, want: *priced}]
      - [{trace: 1, id: 2, parent: 1}, {trace: 3, id: 2, parent: 1}, {trace: 2, id: 2, parent: 1}]
      - [{trace: 1, id: 1, attributes: *call, want: *duplicate}, {trace: 2, id: 4, parent: 3, attributes: *call, want: *duplicate}]
  - name: a wrapper is the copy of one retry only
    records:
      - {attributes: {<<: [*call, *id]}, want: *duplicate}
      - {parent: 1, attributes: *call, want: *priced}
      - {parent: 1, attributes: {<<: [*call, *id]}, want: *priced}
  - name: a copy may leave out the cache, or the compaction
    records:
      - {attributes: *split, want: *priced}
      - {parent: 1, attributes: {<<: *call, gen_ai.usage.input_tokens: 200}, want: *duplicate}
      - {attributes: *call, want: *duplicate}
      - {parent: 3, attributes: {<<: *call, anthropic.usage.compaction.input_tokens: 5000, anthropic.usage.compaction.output_tokens: 10}, want: {cost.total: 0.0131, notes: [cache_unreported, compaction_uncached]}}
  - name: OpenLLMetry's streamed output is one too many
    records:
      - {scope: opentelemetry.instrumentation.anthropic, attributes: {<<: *call, gen_ai.usage.output_tokens: 101}, want: *duplicate}
      - {parent: 1, attributes: *call, want: {cost.total: 0.003}}
  - name: a span that sums its descendants, under a copy of it with the last id
    records:
      - {attributes: {<<: [*two, *id]}, want: *duplicate}
      - {parent: 1, attributes: *two, want: *duplicate}
      - {parent: 2, attributes: *call, want: *priced}
      - {parent: 2, attributes: {<<: [*call, *id]}, want: *priced}
  - name: an agent with one of its calls still to come
    batches:
      - [{id: 2, parent: 1, attributes: *call, want: *priced}]
      - [{id: 1, attributes: *agent, want: {status: duplicate, notes: [rollup, calls_missing]}}]
      - [{id: 3, parent: 1, attributes: *call, want: *priced}]
  - name: an agent that comes first has no long-context tier
    record: {attributes: {<<: *agent, gen_ai.request.model: claude-haiku-5-5, gen_ai.usage.input_tokens: 180000}, want: {cost.total: 0.0181, notes: [rollup, cache_unreported]}}
  - name: a tool's call to another model does not hide the agent's
    records:
      - {attributes: *agent, want: {cost.total: 0.006, notes: [rollup, cache_unreported]}}
      - {parent: 1, attributes: {gen_ai.operation.name: execute_tool}}
      - {parent: 2, attributes: *embedding, want: *priced}
  - name: a roll-up stands for calls that cannot be priced
    records:
      - {attributes: *two, want: {cost.total: 0.006, notes: [rollup, cache_unreported]}}
      - {parent: 1, attributes: &nameless {gen_ai.usage.input_tokens: 1000, gen_ai.usage.output_tokens: 100}, want: *duplicate}
      - {parent: 1, attributes: *nameless, want: *duplicate}
  - name: zero counts hide nothing
    batches:
      - [{id: 1, attributes: &zero {<<: *agent, gen_ai.usage.input_tokens: 0, gen_ai.usage.output_tokens: 0}, want: {cost.total: 0}}]
      - [{id: 2, parent: 1, attributes: *call, want: *priced}]
      - [{id: 4, parent: 3, attributes: *zero, want: {cost.total: 0}}, {id: 3, attributes: *agent, want: {cost.total: 0.006}}]
  - name: emitters that always report their calls
    records:
      - {scope: strands.telemetry.tracer, attributes: *agent, want: *duplicate}
      - {scope: pydantic-ai, attributes: *two, want: *duplicate}
      - {scope: ai, attributes: {ai.operationId: ai.streamText, ai.model.id: claude-sonnet-5, ai.usage.inputTokens: 5}, want: *duplicate}
  - name: the Agent SDK's span is the call, unless Claude Code reports them
    records:
      - {scope: &sdk openinference.instrumentation.claude_agent_sdk, attributes: &run {openinference.span.kind: AGENT, llm.model_name: claude-sonnet-5, llm.token_count.prompt: 3000, llm.token_count.completion: 300}, want: {cost.total: 0.009}}
      - {parent: 1, attributes: *call, want: *priced}
      - {scope: *sdk, attributes: *run, want: *duplicate}
      - {parent: 3, scope: com.anthropic.claude_code.tracing, attributes: *call, want: *priced}
  - name: a gateway's cache hit costs nothing, and does not hide the call that filled it
    records:
      - {trace: 1, attributes: {<<: [*call, *id]}, want: *duplicate}
      - {trace: 1, parent: 1, attributes: {<<: [*call, *id], hidden_params: '{"cache_key":"k","response_cost":0.0}'}, want: {cost.total: 0, price: gateway cache, notes: [gateway_cache]}}
      - {trace: 2, attributes: {<<: [*call, *id], hidden_params: '{"cache_key":"k","response_cost":0.003}'}, want: {cost.total: 0.003}}
  - name: a late call to another model counts beside the roll-up, until the counts show that it holds them
    bill: 0.003
    batches:
      - [{id: 1, attributes: *agent, want: *priced}]
      - [{id: 2, parent: 1, attributes: &haiku {<<: *call, gen_ai.request.model: claude-haiku-4-5}, want: *priced}]
      - [{id: 3, parent: 1, attributes: *haiku, want: {notes: [correction], cost.total: -0.0045}}]
  - name: a copy by id of a call that is the sum of its model requests
    records:
      - {trace: 2, attributes: {<<: [*two, *id]}, want: *duplicate}
      - {attributes: {<<: [*two, *id]}, want: *duplicate}
      - {parent: 2, attributes: *call, want: *priced}
      - {parent: 2, attributes: *call, want: *priced}
  - name: a sum that has the id of one of its calls is no copy of it
    records:
      - {attributes: {<<: [*two, *id]}, want: *duplicate}
      - {parent: 1, attributes: *call, want: *priced}
      - {parent: 1, attributes: {<<: [*call, *id]}, want: *priced}
  - name: the copy that counts takes the searches that only another has
    records:
      - {attributes: {<<: *merged, gen_ai.usage.details.web_search_requests: 5}, want: *duplicate}
      - {parent: 1, attributes: *split, want: {cost.total: 0.0546, call.web_searches: 5}}
  - name: parent cycles and missing ids
    bill: 0.021
    records:
      - {parent: 1, attributes: *agent, want: *priced}
      - {parent: 3, attributes: *call}
      - {parent: 2, attributes: *call}
      - {parent: 5}
      - {parent: 4}
      - {parent: 4, attributes: *call, want: *priced}
      - {trace: -1, attributes: *call, want: *priced}
      - {trace: -1, attributes: *call, want: *priced}
      - {trace: -1, attributes: {<<: [*call, *id]}}
      - {trace: -1, attributes: {<<: [*call, *id]}}
  - name: log records are copies by id alone
    logs: true
    records:
      - {attributes: &request {event.name: api_request, model: claude-sonnet-5, input_tokens: 1000, output_tokens: 100, request_id: req_0123456789abcdef}, want: {cost.total: 0.003}}
      - {attributes: *request, want: *duplicate}
      - {name: gen_ai.client.inference.operation.details, attributes: *call, want: *priced}
      - {name: gen_ai.client.inference.operation.details, attributes: *call, want: *priced}
      - {attributes: {event.name: checkout, input_tokens: 5}, want: {status: null}}
  - name: log records of one instant differ by their event, their service and their output
    logs: true
    batches:
      - [{scope: gemini-cli, attributes: {<<: *call, event.name: gen_ai.client.inference.operation.details}, want: *duplicate}]
      - [{scope: gemini-cli, attributes: {<<: *call, event.name: gemini_cli.api_response}, want: *priced}]
      - [{resource: {service.name: app}, attributes: {<<: [*call, *id]}, want: *priced}]
      - [{resource: {service.name: gateway}, attributes: {<<: [*call, *id]}, want: *duplicate}]
      - [{resource: {service.name: app}, attributes: {<<: [*call, *id], gen_ai.usage.output_tokens: 1}, want: *duplicate}]
  - name: a second pass keeps the agent that stands for its late calls, beside a tool's call
    batches:
      - [{id: 2, parent: 1, attributes: &tool {<<: *call, gen_ai.request.model: claude-haiku-4-5}, want: *priced}, {id: 1, attributes: *agent, want: *priced}]
      - [{id: 3, parent: 1, attributes: *two, want: *duplicate}]
  - name: a tool's call does not stand for an agent whose own calls are duplicates or have no price
    records:
      - {attributes: *agent, want: {cost.total: 0.006}}
      - {parent: 1, attributes: {<<: *two, cache_usage.status: duplicate}, want: *duplicate}
      - {parent: 1, attributes: *tool, want: *priced}
      - {attributes: *agent, want: {cost.total: 0.006}}
      - {parent: 4, attributes: {gen_ai.usage.input_tokens: 2000, gen_ai.usage.output_tokens: 200}, want: *duplicate}
      - {parent: 4, attributes: *tool, want: *priced}
  - name: an agent's calls go by an alias
    records:
      - {attributes: *agent, want: *duplicate}
      - {parent: 1, attributes: {<<: *call, gen_ai.request.model: prod}, want: *duplicate}
      - {parent: 2, attributes: *call, want: *priced}
      - {parent: 1, attributes: *embedding, want: *priced}
  - name: an agent's calls fell back to another model, beside an embedding
    records:
      - {attributes: *agent, want: *duplicate}
      - {parent: 1, attributes: *tool, want: *priced}
      - {parent: 1, attributes: *tool, want: *priced}
      - {parent: 1, attributes: *embedding, want: *priced}
  - name: an embedding does not hide an agent that has no price
    records:
      - {attributes: {<<: *agent, gen_ai.request.model: unlisted}, want: {status: unpriced, tokens.uncached: 2000}}
      - {parent: 1, attributes: *embedding, want: *priced}
      - {attributes: {<<: *agent, gen_ai.request.model: ""}, want: {status: unpriced}}
      - {parent: 3, attributes: *embedding, want: *priced}
  - name: a response that is first seen with no tokens does not hide its cost
    batches:
      - [{trace: 1, attributes: &empty {<<: [*call, *id], gen_ai.usage.input_tokens: 0, gen_ai.usage.output_tokens: 0}, want: {cost.total: 0}}]
      - [{trace: 2, attributes: *empty, want: *duplicate}]
      - [{trace: 3, attributes: {<<: [*call, *id]}, want: {cost.total: 0.003}}]
  - name: a copy with the first frame's output yields, and one that is one too many does not win
    records:
      - {trace: 1, attributes: {<<: [*call, *id], gen_ai.usage.output_tokens: 1}, want: *duplicate}
      - {trace: 2, attributes: {<<: [*call, *id]}, want: {cost.total: 0.003}}
      - {trace: 3, scope: opentelemetry.instrumentation.anthropic, attributes: {<<: *call, gen_ai.usage.output_tokens: 9}, want: *duplicate}
      - {trace: 3, parent: 3, attributes: {<<: *call, gen_ai.usage.output_tokens: 8}, want: *priced}
  - name: a tool's late call is no part of a smaller Agent SDK span
    batches:
      - [{scope: logfire.claude_agent_sdk, attributes: *agent, want: *priced}]
      - [{parent: 1, attributes: {<<: *call, gen_ai.usage.input_tokens: 150000}, want: *priced}]
  - name: an agent with a call's id is its copy only if their counts agree
    records:
      - {trace: 1, attributes: {<<: [*call, *id], gen_ai.operation.name: invoke_agent}, want: *duplicate}
      - {trace: 2, attributes: {<<: [*call, *id]}, want: *priced}
      - {trace: 3, attributes: {<<: [*agent, *id]}, want: *priced}
  - name: a sum with the id of a call in another trace is no copy of it
    bill: 0.006
    records:
      - {trace: 2, attributes: {<<: [*call, *id]}}
      - {attributes: {<<: [*two, *id]}, want: *duplicate}
      - {parent: 2, attributes: *call, want: *priced}
      - {parent: 2, attributes: {<<: [*call, *id]}}
  - name: a short answer's copy with the cache counts wins
    records:
      - {attributes: {<<: *call, gen_ai.usage.output_tokens: 12}, want: *duplicate}
      - {parent: 1, scope: opentelemetry.instrumentation.anthropic, attributes: {<<: *merged, gen_ai.usage.output_tokens: 12}, want: *priced}
  - name: an inner agent goes by an alias
    batches:
      - [{id: 3, parent: 2, attributes: *call, want: *priced}, {id: 4, parent: 2, attributes: *call, want: *priced}, {id: 5, parent: 2, attributes: *tool, want: *priced}]
      - [{id: 2, parent: 1, attributes: {<<: *agent, gen_ai.request.model: prod}, want: *duplicate}, {id: 1, attributes: *agent, want: *duplicate}]
  - name: wrappers with no model may hold an agent's own calls
    records:
      - {attributes: *agent, want: *duplicate}
      - {parent: 1, attributes: {<<: *two, gen_ai.request.model: "", gen_ai.usage.output_tokens: 100}, want: *duplicate}
      - {parent: 2, attributes: {<<: *tool, gen_ai.usage.input_tokens: 2000}, want: *priced}
  - name: an agent that is a copy does not stand for its tool's call
    batches:
      - [{trace: 2, id: 1, attributes: {<<: [*two, *id]}, want: *priced}]
      - [{id: 2, parent: 1, attributes: *tool, want: *priced}, {id: 1, attributes: {<<: [*agent, *id]}, want: *duplicate}]
  - name: a sum's own id makes a copy of a stream that was cut short
    batches:
      - [{attributes: {<<: [*two, *id]}, want: *duplicate}, {parent: 1, attributes: *call, want: *priced}, {parent: 1, attributes: *call, want: *priced}]
      - [{trace: 2, attributes: {<<: [*two, *id], gen_ai.usage.output_tokens: 1}, want: *duplicate}]
  - name: an agent between two copies does not part them
    records:
      - {trace: 1, attributes: {<<: [*call, *id]}, want: *priced}
      - {trace: 2, attributes: {<<: [*call, *id], gen_ai.operation.name: invoke_agent}, want: *duplicate}
      - {trace: 3, attributes: {<<: [*call, *id], gen_ai.usage.output_tokens: 1}, want: *duplicate}
  - name: a twin joins the parallel call with its very counts, not one that could lack the writes
    bill: 0.01934 # twice 10 at $2, 9,000 at $0.20 and 100 at $10, and once 5,480 at $2.50
    records:
      - {scope: sdk, at: 2026-12-28T12:00:00Z, lasts: 2s, attributes: &reader {gen_ai.request.model: claude-sonnet-5, gen_ai.usage.input_tokens: 9010, gen_ai.usage.cache_read.input_tokens: 9000, gen_ai.usage.cache_write.input_tokens: 0, gen_ai.usage.output_tokens: 100}}
      - {scope: sdk, at: 2026-12-28T12:00:00.01Z, lasts: 2s, attributes: &writer {<<: *reader, gen_ai.usage.input_tokens: 14490, gen_ai.usage.cache_write.input_tokens: 5480}}
      - {scope: framework, at: 2026-12-28T12:00:00Z, lasts: 2020ms, attributes: *writer}
