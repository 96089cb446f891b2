package rules

import (
	"maps"
	"slices"
	"strings"
)

// index finds the few rules that a record may match, so that the time does not grow with the number
// of rules (`make bench` shows it). Each rule is filed under the one of its patterns
// that starts with the longest literal text.
type index struct {
	keys   []keyIndex
	others []int // the rules with no such pattern
}

// keyIndex holds the rules that are filed under one attribute.
type keyIndex struct {
	key      string
	whole    map[string][]int // by the value, for patterns without *
	starts   map[string][]int // by the text before the first *
	startLen []int            // the lengths of those texts
}

func (x *index) add(rule int, match map[string]string) {
	var key, literal string
	for _, k := range slices.Sorted(maps.Keys(match)) {
		if start, _, _ := strings.Cut(match[k], "*"); len(start) > len(literal) {
			key, literal = k, start
		}
	}
	if literal == "" {
		x.others = append(x.others, rule)
		return
	}
	i := slices.IndexFunc(x.keys, func(k keyIndex) bool { return k.key == key })
	if i < 0 {
		i, x.keys = len(x.keys), append(x.keys, keyIndex{key: key, whole: map[string][]int{}, starts: map[string][]int{}})
	}
	k := &x.keys[i]
	if literal == match[key] {
		k.whole[literal] = append(k.whole[literal], rule)
		return
	}
	k.starts[literal] = append(k.starts[literal], rule)
	if !slices.Contains(k.startLen, len(literal)) {
		k.startLen = append(k.startLen, len(literal))
	}
}

// candidates appends the numbers of the rules that may match, in order.
func (x *index) candidates(subject *Subject, found []int) []int {
	found = append(found, x.others...)
	for i := range x.keys {
		k := &x.keys[i]
		value, ok := subject.get(k.key)
		if !ok {
			continue
		}
		found = append(found, k.whole[value]...)
		for _, n := range k.startLen {
			if n <= len(value) {
				found = append(found, k.starts[value[:n]]...)
			}
		}
	}
	slices.Sort(found)
	return found
}
