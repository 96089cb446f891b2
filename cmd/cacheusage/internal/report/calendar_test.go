package report_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/report"
)

// Santiago and Havana change their clocks at midnight.
func TestADayAndTheDayBeforeItStartAtTheirFirstInstants(t *testing.T) {
	for _, name := range []string{"UTC", "Europe/Berlin", "America/Santiago", "America/Havana", "Asia/Beirut", "Australia/Lord_Howe"} {
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		midnight := func(day int) time.Time { return report.Midnight(2026, time.January, day, zone) }
		for day := 1; day <= 365; day++ {
			require.Equal(t, day, midnight(day).YearDay(), name)
			require.NotEqual(t, day, midnight(day).Add(-1).YearDay(), name)
			q := report.Query{Period: report.Period{From: midnight(day), Until: midnight(day + 1)}, Compare: true}
			assert.Equal(t, midnight(day-1).String(), q.Span().From.String(), name)
		}
	}
}
