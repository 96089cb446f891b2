package caching

import (
	"cmp"
	"math"
	"slices"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

// Advice compares the two TTLs for the calls of one service and lane that have the choice.
type Advice struct {
	Service string  `json:"service"`
	Lane    string  `json:"lane"`
	Calls   int     `json:"calls"`
	Actual  float64 `json:"actual"`
	With5m  float64 `json:"with_5m"`
	With1h  float64 `json:"with_1h"`
	// Choose is the cheaper TTL. It is empty if the data cannot decide, and then Undecided says why.
	Choose    string `json:"choose"`
	Undecided string `json:"undecided,omitempty"`
}

// lane adds up what the replay finds for one Advice.
type lane struct {
	Advice
	long, assumed bool // the TTL of its last write was the longer, or is not known
	// Of the tokens that calls came in time to read from their conversation's last prefix, kept were read.
	inTime, kept float64
	// What 1h would save on prompts that conversations had lost, if they had not changed meanwhile.
	regained float64
	// What 1h would save besides if prompts are shared where nothing could show it.
	ifShared float64
	resumed  resumed
}

const (
	minCalls      = 10
	minDifference = 0.02
	maxRecent     = 128 // how many of the last hour's calls a new one is surely compared with
	minChances    = 3   // to believe that conversations share nothing
)

// simulation replays the calls under both TTLs at once. A call renews all of its prompt whether it
// reads or writes it, so how long each prefix had been idle does not depend on the TTL.
type simulation struct {
	uses    []use
	sharing []sharing
	roots   []*sharedPrefix // of each use, the longest shared prefix that it is known or taken to start with
}

func (m *Model) advise() []Advice {
	s := simulation{m.uses, m.findSharing(), make([]*sharedPrefix, len(m.uses))}
	for i := range int32(len(m.uses)) {
		if m.uses[i].kind.lane != nil {
			s.step(i)
		}
	}
	advice := []Advice{}
	for _, l := range m.lanes {
		if l.Calls > 0 {
			advice = append(advice, l.decide())
		}
	}
	slices.SortFunc(advice, func(a, b Advice) int {
		return cmp.Or(cmp.Compare(b.Actual, a.Actual), cmp.Compare(a.Service, b.Service), cmp.Compare(a.Lane, b.Lane))
	})
	return advice
}

// finding is what one call would have read under each TTL.
type finding struct {
	read [2]uint32
	// These are the longer reads that 1h would give in the cases that a lane has sums for.
	regained, ifShared uint32
	resumed            resumed
}

func (s *simulation) step(i int32) {
	u := &s.uses[i]
	l, cache := u.kind.lane, &s.sharing[u.kind.cache]
	if u.write > 0 {
		l.long, l.assumed = u.long == u.write, u.assumed
	}
	ttl := u.kind.ttl(l.long)
	var f finding
	if u.previous == none {
		f = s.openConversation(i, ttl)
	} else {
		f = s.continueConversation(i, ttl)
	}
	// What the call did read proves as much for the longer TTL, and caps the shorter.
	f.read = [2]uint32{min(f.read[short], u.read), max(f.read[long], u.read)}
	if l.long {
		f = finding{read: [2]uint32{f.read[short], u.read}}
	} else if !l.assumed {
		f.read[short] = u.read
	}
	if cache.recent = append(cache.recent, i); len(cache.recent) == 2*maxRecent {
		cache.recent = append(cache.recent[:0], cache.recent[maxRecent:]...)
	}
	if u.covered {
		l.add(u, &f)
	}
}

// continueConversation replays a call that follows another of its conversation.
func (s *simulation) continueConversation(i int32, ttl int64) (f finding) {
	u := &s.uses[i]
	before, l, root := &s.uses[u.previous], u.kind.lane, s.roots[u.previous]
	idle, whole := u.start-before.start, u.read >= before.prefix()
	if shown := s.sharing[u.kind.cache].byLength[u.read]; shown != nil && (root == nil || !whole && root.length < u.read) {
		root = shown
	}
	for root != nil && (root.length > u.prefix() || idle <= ttl && root.length > u.read) {
		root = root.parent // the prompt no longer starts with it
	}
	s.roots[i], f.read = root, root.use(u.start, u.kind.ttls)
	for t, limit := range u.kind.ttls {
		if idle <= limit {
			f.read[t] = u.read
		}
	}
	switch {
	case u.prefix() < before.prefix(): // it was cut or summarized
	case idle <= ttl:
		l.inTime, l.kept = l.inTime+float64(before.prefix()), l.kept+float64(min(u.read, before.prefix()))
	case idle <= u.kind.ttls[long]:
		f.regained = before.prefix()
	}
	return f
}

// openConversation replays a call that follows no other, as far as is known.
func (s *simulation) openConversation(i int32, ttl int64) (f finding) {
	u := &s.uses[i]
	cache := &s.sharing[u.kind.cache]
	root := cache.byLength[u.read]
	unseen := root != nil && root.lastUsed == 0
	longer := cache.byLength[u.prefix()]
	if longer == nil || u.write == 0 {
		longer = cache.guessPrefix(u, ttl)
	}
	if longer != nil {
		longer.parent, root = cmp.Or(longer.parent, root), longer
	} else if u.read == 0 {
		root = cache.supposePrefix(u)
	}
	if s.roots[i], f.read = root, root.use(u.start, u.kind.ttls); unseen {
		f.read[short] = u.read // calls that are not in the data keep it cached
	}
	if u.write == 0 {
		return f
	}
	seenAll := len(cache.recent) < maxRecent
	for _, j := range slices.Backward(cache.recent) {
		other := &s.uses[j]
		idle, length := u.start-other.start, other.prefix()
		if idle > u.kind.ttls[long] {
			seenAll = true
			break
		} else if idle <= ttl {
			continue
		}
		if length == u.prefix() && other.previous == none && u.read == other.read { // one fixed prompt is written each time
			f.read[long] = length
		}
		if root == nil && cache.chances < minChances {
			f.ifShared = max(f.ifShared, min(length, u.prefix()))
		}
		if !u.inConversation && !other.inConversation {
			f.resumed.addPair(s.ifResumed(i, j), s.ifResumed(j, i))
		}
	}
	f.resumed.cutShort = !seenAll
	return f
}

// ifResumed returns what 1h would save on a call that follows no other, were it the next turn of another.
// That is 0 unless the other is the last of its chain, and is shorter by what a turn adds.
func (s *simulation) ifResumed(call, of int32) float64 {
	u, before := &s.uses[call], &s.uses[of]
	growth := &s.sharing[u.kind.cache].growth
	least, most := growth.likely()
	if growth.count == 0 {
		least, most = 1, u.prefix()/4
	}
	read := u.read
	if root := s.roots[call]; root != nil {
		read = max(read, root.length)
	}
	if length := before.prefix(); u.previous == none && !before.extended && read < length && length < u.prefix() &&
		least <= u.prefix()-length && u.prefix()-length <= most {
		return float64(length-read) * (u.kind.longWrite - u.kind.read)
	}
	return 0
}

func (l *lane) add(u *use, f *finding) {
	k := u.kind
	rest := u.total - float64(u.read)*k.read - float64(u.write)*u.writeRate()
	cost := func(read uint32, writeRate float64) float64 {
		return rest + float64(read)*k.read + float64(u.prefix()-read)*writeRate
	}
	with1h := cost(f.read[long], k.longWrite)
	saving := func(read uint32) float64 { return with1h - cost(max(read, f.read[long]), k.longWrite) }
	l.Calls, l.Actual, l.With5m, l.With1h = l.Calls+1, l.Actual+u.total, l.With5m+cost(f.read[short], k.shortWrite), l.With1h+with1h
	l.regained, l.ifShared = l.regained+saving(f.regained), l.ifShared+saving(f.ifShared)
	l.resumed.addCall(&f.resumed)
}

func (l *lane) decide() Advice {
	a := l.Advice
	// A prompt that has expired may have changed too, as often as those that came in time.
	a.With1h -= l.regained * (l.kept + 1) / (l.inTime + 1)
	least, most := l.resumed.saving()
	a.With1h -= least
	switch table.RoundSums(&a.Actual, &a.With5m, &a.With1h); {
	case a.Calls < minCalls:
		a.Undecided = "There are too few calls."
	case math.Abs(a.With1h-a.With5m) < minDifference*a.With5m:
		a.Undecided = "The two differ by less than the estimate can tell."
	case a.With1h < a.With5m:
		a.Choose = "1h"
	case a.With1h-l.ifShared < a.With5m:
		a.Undecided = "1h is cheaper only if conversations share a prompt, and they are too far apart to show that. Try 1h for a day, and report on that."
	case a.With1h-(most-least) < a.With5m:
		a.Undecided = "1h is cheaper only if some calls continue earlier ones, and nothing links them. Set gen_ai.conversation.id, or try 1h for a day."
	default:
		a.Choose = "5m"
	}
	return a
}
