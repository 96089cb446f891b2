package cacheusageprocessor

import (
	"iter"

	"go.uber.org/zap"

	"github.com/cacheusage/cacheusage/internal/usage"
)

const maxLoggedScopes = 50

// scopesWithoutUsage logs once each scope with calls that have no usage, since their spans get no note.
type scopesWithoutUsage struct{ *firstWarnings[string] }

func newScopesWithoutUsage(logger *zap.Logger) *scopesWithoutUsage {
	return &scopesWithoutUsage{newFirstWarnings[string](logger, maxLoggedScopes, "Too many scopes without usage to log; find the rest with cacheusage check")}
}

func (s *scopesWithoutUsage) log(scopes iter.Seq[string]) {
	for scope := range scopes {
		if scope = usage.Clip(scope, usage.MaxIDBytes); s.isDue(scope) {
			s.logger.Warn("A span says that a model ran, but has no usage. Unless another record has it, the call is in no cost: "+
				"run cacheusage check on a sample", zap.String("scope", scope))
		}
	}
}
