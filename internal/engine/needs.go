package engine

import (
	"slices"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/rules"
)

// NeedOf says what reading, pricing and writing a record take from one of its attributes, or its resource's.
func (e *Engine) NeedOf(key string) dialect.Need {
	need := e.table.NeedOf(key)
	written, amount := attrs.Written(key)
	if amount {
		need |= dialect.Numeric
	}
	if written || namesProcess(key) || key == "telemetry.sdk.language" || slices.Contains(ConversationKeys, key) {
		need |= dialect.Wanted
	}
	if slices.ContainsFunc(e.config.Rules, func(rule rules.Rule) bool { _, matches := rule.Match[key]; return matches }) {
		need = need&^dialect.InContent | dialect.Wanted
	}
	return need
}

// NeedOfEvent says the same of an attribute of a span's event.
func (e *Engine) NeedOfEvent(key string) dialect.Need { return e.table.NeedOfEvent(key) }
