package clickhouse

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/cacheusage/cacheusage/internal/dialect"
)

// needs says what is taken from each key that a table has.
type needs map[string]dialect.Need

// with returns the keys whose need has one of some parts, and none of some others.
func (n needs) with(some, none dialect.Need) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n)), func(key string) bool { return !n[key].Has(some) || n[key].Has(none) })
}

// source is a table with the keys that it has in a period.
type source struct {
	*table
	own, ofResource, ofEvents needs
}

// keys returns those of the records and of their resources.
func (s *source) keys() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(s.own)), maps.Keys(s.ofResource)))))
}

// findKeys asks a table for its keys. That reads none of their values.
func (db *Database) findKeys(ctx context.Context, t *table, period Period, needOf, needOfEvent func(string) dialect.Need) (*source, error) {
	s := &source{t, needs{}, needs{}, needs{}}
	type list struct {
		keys   string
		needs  needs
		needOf func(string) dialect.Need
	}
	lists := []list{{t.attributes.keys, s.own, needOf}, {t.resource.keys, s.ofResource, needOf}}
	if t.events != "" {
		lists = append(lists, list{t.eventKeys(), s.ofEvents, needOfEvent})
	}
	for _, l := range lists {
		var p params
		query := fmt.Sprintf("SELECT DISTINCT arrayJoin(%s) FROM %s WHERE %s", l.keys, t.from, p.within(t.time, period))
		keys, err := column[string](ctx, db, query, p)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			if utf8.ValidString(key) {
				l.needs[key] = l.needOf(key)
			}
		}
	}
	if t.eventAttributes.keepingWhole != nil {
		s.findFrameMaps(needOfEvent)
	}
	return s, nil
}

// findFrameMaps finds the stream frames that were maps, and that the column has taken apart. Their members' keys show them.
func (s *source) findFrameMaps(needOfEvent func(string) dialect.Need) {
	for _, key := range slices.Collect(maps.Keys(s.ofEvents)) {
		for end, letter := range key {
			if letter == '.' && needOfEvent(key[:end]).Has(dialect.InContent) {
				s.ofEvents[key], s.ofEvents[key[:end]] = dialect.ShowsUsage, needOfEvent(key[:end])
			}
		}
	}
}

func (t *table) eventKeys() string {
	return fmt.Sprintf("arrayFlatten(arrayMap(event -> %s, %s))", t.eventAttributes.keys, t.events)
}

// hasAny returns the condition that an array of keys has one of these.
func hasAny(p *params, keys string, wanted []string) string {
	if len(wanted) == 0 {
		return "0"
	}
	return fmt.Sprintf("arrayExists(key -> key IN %s, %s)", p.list(wanted), keys)
}

// mayBeCall returns the condition that a row may have usage, or says that it should.
func (s *source) mayBeCall(p *params) string {
	if s.isLogs {
		return s.shows(p, dialect.ShowsUsage)
	}
	return s.shows(p, dialect.ShowsUsage|dialect.ShowsKind)
}

// shows returns the condition that a row has one of these signs in its attributes, or usage in its events or its body.
func (s *source) shows(p *params, signs dialect.Need) string {
	condition := hasAny(p, s.attributes.keys, s.own.with(signs, 0))
	if s.isLogs {
		condition += " OR " + s.bodyMayMatter()
	} else {
		condition += " OR " + hasAny(p, s.eventKeys(), s.ofEvents.with(dialect.ShowsUsage, 0))
	}
	return "(" + condition + ")"
}

func (t *table) bodyMayMatter() string {
	return fmt.Sprintf("(startsWith(%[1]s, '{') AND position(%[1]s, 'oken') > 0)", t.body)
}
