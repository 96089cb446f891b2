package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
)

// dimensions are the keys that are not attributes.
var dimensions = slices.Concat(units, []string{"provider", "model", "service", "scope", "conversation", "trace", "lane"})

const versionKey = "service.version"

// Query picks the calls and says how to group them.
type Query struct {
	Period
	Zone *time.Location
	By   []string
	// Where holds, for each key, the values of which a call must have one.
	Where map[string][]string
	// Top, if not 0, is how many rows are shown before the rest are summed.
	Top int
	// Compare sets the period beside the one before it. Both its ends must be set.
	Compare bool
	// Page gathers what WriteHTML needs, and FOCUS what WriteFOCUS needs.
	Page, FOCUS bool
	// MaxEstimated, if not 0, is the most calls that are held for the waste and the advice. With more, there is none.
	MaxEstimated int
}

// keys returns those that the user named.
func (q *Query) keys() []string { return slices.Concat(q.By, slices.Sorted(maps.Keys(q.Where))) }

// Options returns what history must keep for the query.
func (q *Query) Options() history.Options {
	attributes := slices.DeleteFunc(q.keys(), func(key string) bool { return slices.Contains(dimensions, key) })
	if q.Compare {
		attributes = append(attributes, versionKey)
	}
	slices.Sort(attributes)
	return history.Options{Report: true, Attributes: slices.Compact(attributes), Traces: q.Page || q.Names("trace")}
}

// Names reports whether the query groups or picks calls by any of these keys.
func (q *Query) Names(keys ...string) bool {
	return slices.ContainsFunc(q.keys(), func(key string) bool { return slices.Contains(keys, key) })
}

// NeedsHours reports whether the calls' times matter beyond the period that they are in.
func (q *Query) NeedsHours() bool { return q.Page || q.FOCUS || q.Names(units...) }

// Span returns the time in which the query has calls: its period, and the one before it in a comparison.
func (q *Query) Span() Period {
	if q.Compare {
		return Period{q.before().From, q.Until}
	}
	return q.Period
}

// checkKeys refuses a key that no record has, since a report by it would be one row without a name.
func (q *Query) checkKeys(has func(string) bool, all func() []string) (err error) {
	for _, key := range q.keys() {
		if !slices.Contains(dimensions, key) && !has(key) {
			err = errors.Join(err, fmt.Errorf("no record has the attribute %s; the nearest keys are %s",
				key, strings.Join(nearest(key, slices.Concat(dimensions, all())), ", ")))
		}
	}
	return err
}

// nearest returns a few keys: first those that contain the wrong one, and then by their edit distance.
func nearest(wrong string, keys []string) []string {
	wrong = strings.ToLower(wrong)
	distances := map[string]int{}
	for _, key := range keys {
		lower := strings.ToLower(key)
		if distances[key] = levenshtein.ComputeDistance(wrong, lower); strings.Contains(lower, wrong) {
			distances[key] = min(distances[key], 1)
		}
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return keys[:min(len(keys), 3)]
}

// labeler reads a query's keys from calls.
type labeler struct {
	*Query
	attributes []string
	groupings  []*grouping // all that use it
}

func (l *labeler) timeOf(call *history.Call) time.Time {
	return time.Unix(0, call.Call.Start).In(l.Zone)
}

func (l *labeler) label(key string, call *history.Call) string {
	switch key {
	case "hour", "day", "week", "month":
		if call.Call.Start == 0 {
			return ""
		}
		return nameOf(key, l.timeOf(call))
	case "provider":
		return call.Cost.Provider
	case "model":
		return call.Cost.Model
	case "service":
		return call.Service
	case "scope":
		return call.Scope
	case "conversation":
		return call.Conversation
	case "trace":
		return call.Trace
	case "lane":
		return call.Lane()
	}
	return call.Attributes[slices.Index(l.attributes, key)]
}

// includes reports whether a call is one that the query asks for.
func (l *labeler) includes(call *history.Call) bool {
	return l.covers(l.timeOf(call)) && l.matches(call)
}

func (l *labeler) matches(call *history.Call) bool {
	if len(l.Where) == 0 {
		return true // starting to range over even an empty map shows in a profile
	}
	for key, values := range l.Where {
		if !slices.Contains(values, l.label(key, call)) {
			return false
		}
	}
	return true
}
