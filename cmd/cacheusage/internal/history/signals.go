package history

import (
	"iter"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// preferLogs counts a coding agent's call in only one signal: its logs, else its transcript, else its
// spans. Codex and Gemini CLI put no id on any of them.
func (h *History) preferLogs() {
	h.dropCovered(archive.Logs, archive.Traces)
	h.dropCovered(archive.Transcript, archive.Traces)
	h.dropCovered(archive.Logs, archive.Transcript)
}

// dropCovered makes duplicates of the records of one signal that a better signal has too. Many people
// run one agent at once, so the two must name one session or, where the worse names none, have one prompt size.
func (h *History) dropCovered(better, worse archive.Signal) {
	if !h.agentsIn[better] || !h.agentsIn[worse] {
		return
	}
	type source struct {
		agent            dialect.CodingAgent
		service, session string
		prompt           uint32
	}
	sources := func(e *entry, record *once.Record) (bySession, byPrompt source) {
		labels, prompt := h.labelsOf(e.labels), record.Counts.Prompt
		bySession = source{agent: e.codingAgent, service: labels[serviceLabel], session: labels[conversationLabel]}
		if better == archive.Transcript || worse == archive.Transcript {
			bySession.service = "" // a transcript does not know the name that its process exported
		}
		if worse == archive.Transcript {
			bySession.prompt = prompt // each of its records is one call
		}
		return bySession, source{e.codingAgent, bySession.service, "", prompt}
	}
	logged := map[source][]int64{}
	for e, record := range h.callsWithoutID(better) {
		bySession, byPrompt := sources(e, record)
		logged[bySession], logged[byPrompt] = append(logged[bySession], record.End), append(logged[byPrompt], record.End)
	}
	for _, times := range logged {
		slices.Sort(times)
	}
	slack := int64(time.Second)
	if worse == archive.Transcript {
		slack = int64(time.Hour) // its line may be written only once the call's tools have run
	}
	for e, record := range h.callsWithoutID(worse) {
		own, byPrompt := sources(e, record)
		if own.session == "" {
			own = byPrompt
		}
		if loggedDuring(logged[own], record, slack) {
			e.status = usage.Duplicate
		}
	}
}

// callsWithoutID yields the counted calls of coding agents in one signal that no id links to another signal.
func (h *History) callsWithoutID(signal archive.Signal) iter.Seq2[*entry, *once.Record] {
	return func(yield func(*entry, *once.Record) bool) {
		var record once.Record
		for i := range h.entries.len {
			e := h.entries.at(i)
			if e.signal != signal || e.codingAgent == 0 || !e.counts() || !h.speaks(int32(i)) ||
				signal == archive.Transcript && e.codingAgent == dialect.ClaudeCode {
				continue
			}
			if h.record(i, &record); !record.IDs[1].Links() && !yield(e, &record) {
				return
			}
		}
	}
}

func loggedDuring(times []int64, span *once.Record, slack int64) bool {
	next, _ := slices.BinarySearch(times, span.Start()-slack)
	return next < len(times) && times[next] <= span.End+slack
}
