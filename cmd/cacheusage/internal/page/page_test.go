package page_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/page"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

func TestTextFromTelemetryStaysText(t *testing.T) {
	const text = `"><script>`
	var html strings.Builder
	require.NoError(t, page.Page{
		Title: text, Summary: []string{text, text}, Config: text,
		Charts:   []page.Chart{{Legend: []string{text}, Columns: []page.Column{{Name: text, Value: text, Heights: []float64{50}}}}},
		Findings: []page.Finding{{Text: text, Setting: text}},
		Sections: []page.Section{{Title: text, Notes: []string{text}, Table: &table.Table{Labels: 1, Header: []string{text}, Rows: [][]string{{text}}}}},
	}.Write(&html))
	assert.NotContains(t, html.String(), "<script")
	assert.Contains(t, html.String(), "&lt;script&gt;")
}

func TestNothingIsDrawnBelowZero(t *testing.T) {
	assert.Equal(t, []float64{50, 0}, page.PercentOf(4, []float64{2, -1}))
	assert.Equal(t, []float64{0}, page.PercentOf(0, []float64{2}))
}
