package table_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

func TestColumnsLineUpAndTextStaysText(t *testing.T) {
	rows := table.Table{Labels: 1, Header: []string{"name", "cost"}, Rows: [][]string{{"日本語", "1"}, {" =A1", "-2"}, {"\x1b[K", "30"}}}
	assert.Equal(t, "name      cost\n日本語       1\n =A1        -2\n\"\\x1b[K\"    30\n", rows.String())
	var csv strings.Builder
	require.NoError(t, rows.WriteCSV(&csv))
	assert.Equal(t, "name,cost\n日本語,1\n' =A1,-2\n\"\"\"\\x1b[K\"\"\",30\n", csv.String())
}

func TestMoney(t *testing.T) {
	for dollars, want := range map[float64]string{0: "$0.00", 1234.567: "$1,234.57", -10: "-$10.00", 0.29: "$0.2900", 0.0000126: "$0.000013"} {
		assert.Equal(t, want, table.MoneyFor(dollars).Format(dollars))
	}
	assert.Equal(t, "$0.00", table.MoneyFor(100).Format(-0.001))
}
