package memory

import (
	"iter"
	"time"
	"unsafe"
)

// log holds entries in the order in which they came, in at most limit bytes. It forgets its oldest page
// to stay within that. Entries hold no pointers, so the garbage collector never looks at them.
type log[E any] struct {
	index
	pages []*page[E]
	end   position // of the next entry

	limit, used int
	// maxBuckets is the size of the index of a full log, and keysPerEntry how many keys an entry usually has.
	maxBuckets, keysPerEntry int
	post                     func(position) // adds an entry's keys to the index

	firstPage uint64    // how many pages have been forgotten
	saved     pageRange // those that the storage has
}

type page[E any] struct {
	entries []E
	details details // what entries of differing size have
	bytes   int
	filled  time.Time // when its last entry came
	unsaved bool
}

const (
	bucketBytes  = int(unsafe.Sizeof(bucket{}))
	postingBytes = int(unsafe.Sizeof(posting(0)))
	minBuckets   = 1 << 10
)

// init sets the log's size. detailBytes is what an entry usually has in its page's details.
func (l *log[E]) init(limit, slots, keysPerEntry, detailBytes int, post func(position)) {
	l.limit, l.slots, l.keysPerEntry, l.post, l.end = limit, slots, keysPerEntry, post, pageLen
	l.maxBuckets = max(limit/(l.entryBytes()+detailBytes+keysPerEntry*bucketBytes)*keysPerEntry, minBuckets)
	l.reset(minBuckets, pageLen)
}

func (l *log[E]) entryBytes() int {
	var entry E
	return int(unsafe.Sizeof(entry)) + l.slots*postingBytes
}

func (l *log[E]) len() int { return int(l.end - l.first) }

func (l *log[E]) bytes() int { return l.used + l.size()*bucketBytes }

func (l *log[E]) holds(at position) bool { return l.first <= at && at < l.end }

func (l *log[E]) page(at position) *page[E] { return l.pages[(at-l.first)/pageLen] }

func (l *log[E]) at(at position) *E { return &l.page(at).entries[at%pageLen] }

// edit returns an entry that is about to change.
func (l *log[E]) edit(at position) *E {
	l.page(at).unsaved = true
	return l.at(at)
}

// grew counts bytes that a page has gained.
func (l *log[E]) grew(p *page[E], bytes int) { p.bytes, l.used = p.bytes+bytes, l.used+bytes }

// extend makes room for an empty entry, which the caller fills in and posts.
func (l *log[E]) extend(now time.Time) (position, *page[E]) {
	if l.end%pageLen == 0 {
		if len(l.pages) > 0 {
			last := l.pages[len(l.pages)-1]
			l.grew(last, last.details.seal())
		}
		l.addPage()
	}
	p := l.pages[len(l.pages)-1]
	p.entries, p.filled, p.unsaved = p.entries[:len(p.entries)+1], now, true
	l.end++
	return l.end - 1, p
}

func (l *log[E]) addPage() *page[E] {
	p := &page[E]{entries: make([]E, 0, pageLen)}
	l.pages, l.older = append(l.pages, p), append(l.older, make([]posting, pageLen*l.slots))
	l.grew(p, pageLen*l.entryBytes())
	return p
}

func (l *log[E]) all() iter.Seq[position] {
	return func(yield func(position) bool) {
		for at := l.first; at < l.end; at++ {
			if !yield(at) {
				return
			}
		}
	}
}

// maxPosition leaves room in a posting for the largest log and batch.
const maxPosition = 1 << (31 - slotBits)

// prepare makes the index fit for this many more entries. It may number the entries anew, and then
// reports that it did.
func (l *log[E]) prepare(more int) (renumbered bool) {
	buckets := l.bucketsFor(l.len() + more)
	if buckets == l.size() && l.end < maxPosition {
		return false
	}
	l.reindex(buckets)
	return true
}

// bucketsFor returns the size of the index for this many entries. Growing fourfold means that each entry
// is posted only a third of a time more.
func (l *log[E]) bucketsFor(entries int) int {
	buckets := l.size()
	for buckets < l.maxBuckets && buckets < entries*l.keysPerEntry {
		buckets = min(4*buckets, l.maxBuckets)
	}
	return buckets
}

func (l *log[E]) reindex(buckets int) {
	l.end = pageLen + position(l.len())
	l.reset(buckets, pageLen)
	for at := range l.all() {
		l.post(at)
	}
}

// forget drops pages until the log is within its limit. It returns how many entries went that came after a time.
func (l *log[E]) forget(recent time.Time) (early int) {
	for l.bytes() > l.limit && len(l.pages) > 1 {
		if l.pages[0].filled.After(recent) {
			early += pageLen
		}
		l.used -= l.pages[0].bytes
		l.pages[0], l.older[0] = nil, nil
		l.pages, l.older, l.first, l.firstPage = l.pages[1:], l.older[1:], l.first+pageLen, l.firstPage+1
	}
	return early
}
