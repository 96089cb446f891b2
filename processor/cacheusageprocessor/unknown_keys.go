package cacheusageprocessor

import (
	"strings"

	"go.uber.org/zap"
)

const maxLoggedKeys = 200

// unknownKeys logs each usage key that is not understood once.
type unknownKeys struct{ *firstWarnings[string] }

func newUnknownKeys(logger *zap.Logger) *unknownKeys {
	return &unknownKeys{newFirstWarnings[string](logger, maxLoggedKeys, "Too many unknown usage keys to log; find the rest by the note unknown_usage_key")}
}

func (u *unknownKeys) log(keys []string) {
	for _, key := range keys {
		if !u.isDue(strings.Clone(key)) { // the key may be a slice of a large frame
			continue
		}
		u.logger.Warn("Unknown usage key: its count is not priced. Say which count it is, or that it is not billed",
			zap.String("key", key),
			zap.String("count", "attributes: {cache_read: ["+quoted(key)+"]}"),
			zap.String("other_counts", "input, output, cache_write, cache_write_5m, cache_write_1h"),
			zap.String("response", "attributes: {raw_usage: ["+quoted(key)+"]}"),
			zap.String("not_billed", "attributes: {ignore: ["+quoted(key)+"]}"),
		)
	}
}
