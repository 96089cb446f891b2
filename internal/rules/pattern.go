package rules

import "strings"

// pattern is the literal texts around the stars of a match's value.
type pattern []string

func newPattern(text string) pattern { return strings.Split(text, "*") }

// fits reports whether a value has the texts in order, with the first at its start and the last at its end.
func (p pattern) fits(value string) bool {
	if len(p) == 1 {
		return value == p[0]
	}
	rest, found := strings.CutPrefix(value, p[0])
	for i := 1; found && i < len(p)-1; i++ {
		_, rest, found = strings.Cut(rest, p[i])
	}
	return found && strings.HasSuffix(rest, p[len(p)-1])
}
