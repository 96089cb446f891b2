package dialect

import (
	"iter"
	"strings"
)

// namesOfNumbers yields the name of each positive number in a text, whatever its syntax and however often it
// has been quoted: `"name": 1`, `\"name\":1`, `'name': 1` or `name=1`. A name that does not speak of usage
// by itself comes after that of the last object that was opened, as in "usage.input".
func namesOfNumbers(text string) iter.Seq[string] {
	const quoting = ` "'\`
	const longestPath = 64 // of an object's name and a member's together
	return func(yield func(string) bool) {
		object := ""
		for rest := text; ; {
			at := strings.IndexAny(rest, ":=}")
			if at < 0 {
				return
			}
			before, closes := strings.TrimRight(rest[:at], quoting), rest[at] == '}'
			name := before[len(strings.TrimRightFunc(before, isInName)):]
			switch rest = strings.TrimLeft(rest[at+1:], quoting); {
			case closes || rest == "":
				object = ""
			case rest[0] == '{':
				object = name
			case rest[0] < '1' || rest[0] > '9':
			case speaksOfUsage(name):
				if !yield(name) {
					return
				}
			case len(object)+len(name) < longestPath && speaksOfUsage(object) && !yield(object+"."+name):
				return
			}
		}
	}
}

func isInName(c rune) bool {
	return c == '_' || c == '.' || c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// isName reports whether a text has only the characters of keys and model ids, and so is hardly a person's words.
func isName(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return !isInName(c) && !strings.ContainsRune("/:[]", c) })
}
