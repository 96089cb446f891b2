// Package history runs the engine over stored telemetry. It sees whole traces across files,
// so it can count once in any order and share a roll-up's split among its calls.
package history

import (
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Options say what history is loaded for.
type Options struct {
	// Report reads transcripts too, counts a call once across signals, and keeps labels.
	// Otherwise history is loaded to be repriced, and traces and logs are counted apart.
	Report bool
	// Attributes are the attributes to keep as labels.
	Attributes []string
	// Traces keeps each call's trace id as a label.
	Traces bool
	// DropOverrides lets a reprice drop the discounts and prices that its configuration lacks.
	DropOverrides bool
	// Progress is told of bytes read, from any goroutine.
	Progress func(bytes int)
	// Damaged is told of each line or batch that cannot be read.
	Damaged func(file *archive.File, line int, cause error)
}

// History holds every record with usage, settled.
type History struct {
	Files   []*archive.File
	Damaged int // lines or batches
	// PassedOver names the files in folders that are in no format that is read.
	PassedOver []string
	// Apportioned counts the traces in which a roll-up's split was shared out, and Fitted those
	// among them in which it matched the lanes exactly.
	Apportioned, Fitted int

	engine      *engine.Engine
	options     Options
	pricer      *pricing.Pricer
	entries     list[entry]
	store       store
	labels      dictionary
	splitLabels [][]string // those of labels that have been needed
	keys        keySet
	agentsIn    [archive.Transcript + 1]bool // the signals that have a coding agent's calls
	gaps        []gap
	instants    map[emitter][]int64 // of a stream, which fills the gaps of all its parts with them
	exports     map[uint32]bool     // the files that cannot be written in their own format
	// corrections holds the difference that each stored correction carries, by its entry.
	corrections map[int]stored

	// These are dropped once they are settled.
	facts  facts
	others list[span]

	// These are not kept for a report.
	asStored     list[summary]  // of each entry
	counterparts list[once.Key] // of each entry that is a duplicate
	subtreeRoots list[subtreeRoot]
	subtrees     map[once.Key]once.Subtree // those that change
	changedLines map[place]bool
	traces       []Trace // in a part of a stream, these stand for the files
}

// entry is what stays of a record with usage.
type entry struct {
	start  int64
	thread once.Key // calls with one thread extend one prompt
	result stored
	place
	labels       uint32
	millis       uint32      // how long it took
	speaker      uint32      // the entry that speaks for it where one record is stored twice, or itself
	notes        usage.Notes // of a duplicate
	status       usage.Status
	signal       archive.Signal
	kind         dialect.Kind
	codingAgent  dialect.CodingAgent
	subagent     bool
	kept         bool // what is stored on it stands
	merged       bool // its call has facts from other copies
	isCorrection bool
	splitAssumed bool // as it was read, all its writes had an assumed TTL of 5m or 1h
	changed      bool // it would be rewritten
	// settledIfAlone is set if a decision would leave the entry as it is, unless it has a relative.
	settledIfAlone bool
}

// counts reports whether a call is counted on the entry.
func (e *entry) counts() bool { return e.status != usage.Duplicate }

// place is a message in a file.
type place struct{ file, line uint32 }

// span is one without usage.
type span struct {
	once.Span
	labels uint32
	kind   dialect.Kind
}

// noLabels is the number of the labels of a record that has none.
const noLabels = 0

// Load reads and settles the files.
func Load(e *engine.Engine, files []*archive.File, options Options) (*History, error) {
	h := newHistory(e, options, pricing.NewPricer(e.Catalog()))
	h.Files = files
	if err := h.read(); err != nil {
		return nil, err
	}
	h.settle()
	return h, nil
}

func newHistory(e *engine.Engine, options Options, pricer *pricing.Pricer) *History {
	h := &History{
		engine: e, options: options, pricer: pricer,
		corrections: map[int]stored{}, changedLines: map[place]bool{}, exports: map[uint32]bool{},
		keys: keySet{seen: map[string]bool{}},
	}
	h.labels.number(nil) // it becomes noLabels
	return h
}

// Len returns the number of records with usage.
func (h *History) Len() int { return h.entries.len }

// load reads the call and cost of an entry.
func (h *History) load(i int, result *pricing.Result) {
	e := h.entries.at(i)
	h.store.get(e.result, result)
	result.Call.Start = e.start
}
