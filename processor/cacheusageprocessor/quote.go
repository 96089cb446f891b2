package cacheusageprocessor

import (
	"encoding/base64"
	"strconv"
	"strings"
)

// quoted is quotedKey for a value, in which the Collector expands $.
func quoted(text string) string { return quotedKey(strings.ReplaceAll(text, "$", "$$")) }

// quotedKey writes text as YAML with no character that the log would escape, so that it can be copied from there.
func quotedKey(text string) string {
	if strconv.Quote(text) != `"`+text+`"` {
		return "!!binary " + base64.StdEncoding.EncodeToString([]byte(text))
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
