package dialect

import (
	"slices"

	"github.com/cacheusage/cacheusage/internal/merge"
)

// Kind is what a span says that it is.
type Kind uint8

// The kinds.
const (
	Unsaid Kind = iota
	Call
	Step // a workflow, a chain or one turn of an agent's loop
	Agent
	Tool
)

// kind returns what the record says that it is.
func (r *Reader) kind() Kind {
	kind := r.kindOf(r.text(roleKind))
	if r.turn || kind == Unsaid && r.emitter.agentByDefault && r.roles&(1<<roleCount) != 0 {
		return Agent
	}
	return kind
}

func (r *Reader) kindOf(value string) Kind {
	switch value {
	case "":
		return Unsaid
	case "chat", "LLM", "llm", "CHAT_MODEL", "generation", "model_step":
		return Call
	case "agent_step", "execute_agent_loop_cycle", "model_generation", "CHAIN", "ai.embed", "ai.embedMany":
		return Step
	case "invoke_agent", "AGENT", "ai.generateText", "ai.streamText", "ai.generateObject", "ai.streamObject":
		return Agent
	case "execute_tool", "TOOL":
		return Tool
	}
	if len(value) > merge.MaxKeyBytes {
		return Call
	}
	return remembered(r.kinds, value, kindByWords)
}

func kindByWords(value string) Kind {
	words := merge.Words(value)
	has := func(some ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(some, word) })
	}
	switch {
	case has("llm", "chat", "completion", "inference"):
		return Call
	case has("create"): // it makes an agent, and does not run it
		return Unsaid
	case has("tool"):
		return Tool
	case has("agent", "crew", "team"):
		return Agent
	case has("workflow", "chain", "task", "step", "cycle", "loop", "graph", "swarm", "flow", "pipeline"):
		return Step
	}
	return Call
}

// onlyCountsTokens reports whether a kind of span measures a prompt, and runs no model.
func onlyCountsTokens(kind string) bool {
	switch kind {
	case "TOKEN_COUNTER", "tokenize", "count_tokens", "countTokens", "token_count", "token_counter", "CountTokens":
		return true
	}
	return false
}

// hasLLMKind reports whether the record's kind is under a key that only LLM telemetry has.
func (r *Reader) hasLLMKind() bool {
	return r.kind() != Unsaid && r.hasNamespace(roleKind) && !r.isKeyOf(roleKind, "span.type") && !r.isKeyOf(roleKind, "entity.type")
}

// ranModel reports whether a record of this kind says that a model or an agent ran in it.
func (r *Reader) ranModel(kind Kind) bool {
	return (kind == Agent || (kind == Call || kind == Step) && r.namesModel()) &&
		(r.modelHasNamespace() || r.hasLLMKind() || isWellKnown(r.text(roleRequestModel)))
}

// errorKey is the attribute that a call has if it failed.
const errorKey = "error.type"

// failed reports whether a record tells of an error. A call that failed has no usage, and is not billed.
func failed(record *Record) bool {
	for i := range record.NumEvents {
		if record.Events.At(i).Name() == FailureEvent {
			return true
		}
	}
	_, hasError := record.Attributes.Get(errorKey)
	return hasError
}
