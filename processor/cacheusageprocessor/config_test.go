package cacheusageprocessor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"
	"go.yaml.in/yaml/v3"

	"github.com/cacheusage/cacheusage/processor/cacheusageprocessor"
)

func TestBadConfigNamesTheKey(t *testing.T) {
	for section, want := range map[string]string{
		`pricess: {}`:                 "pricess",
		`backends: [langfuze]`:        `backends: "langfuze" is not one of`,
		`rules: [{ttl: 2h}]`:          `"2h" is not a TTL`,
		`rules: [{match: {a: b}}]`:    "rules::0: sets nothing",
		`rules: [{multiplier: -1}]`:   "rules::0::multiplier: must be from 0",
		`rules: [{multiplier: .nan}]`: "rules::0::multiplier: must be from 0",
		`rules: [{ttl: 1h}, {from: 2027-01-02, until: 2027-01-01, ttl: 1h}]`: "rules::1::until",
		`rules: [{from: 1/2/2027, ttl: 1h}]`:                                 `"1/2/2027" is not a date`,
		`rules: [{from: 2027, ttl: 1h}]`:                                     "rules[0].from",
		`rules: [{ttl: 3600}]`:                                               "rules[0].ttl",
		`rules: [{ttl: 5}]`:                                                  "rules[0].ttl",
		`rules: [{match: {cache_usage.model: a}, model: b}]`:                 "rules::0::match",
		`attributes: {input: [a], output: [a]}`:                              "attributes::output",
		`prices: {models: [{provider: bedrock, id: us.anthropic.claude-sonnet-4-6, rates: {input: 1}}]}`: "names a region",
		`prices: {models: [{provider: Antropic, id: claude-sonnet-5, rates: {input: 1}}]}`:               `provider: "antropic" is not a known provider: write anthropic`,
		`prices: {models: [{provider: opneai, id: gpt-5, rates: {input: 1}}]}`:                           "write openai",
		`prices: {models: [{provider: ａｎｔｈｒｏｐｉｃ, id: a, rates: {input: 1}}]}`:                            "has full-width letters",

		`prices: {models: [{provider: antropik, id: claude-new, rates: {input: 1}}]}`:                     "write anthropic",
		`prices: {models: [{provider: gorq, id: openai/gpt-oss-20b, rates: {input: 1}}]}`:                 "write groq",
		`prices: {models: [{provider: aws.bedrok, id: new, rates: {input: 1}}]}`:                          "write aws.bedrock",
		`prices: {models: [{provider: p, id: a, rates: {input: 1}, assume: [request]}]}`:                  "prices::models::0::assume",
		`prices: {models: [{provider: p, id: a, rates: {input: 1}, long: {above: 9, then: {above: 9}}}]}`: "prices::models::0::long::then",
		`prices: {catalog: "http://127.0.0.1/catalog.json"}`:                                              "prices::catalog: must be a path, or a well-formed URL that starts with https://",

		`prices: {file: /no/such/file}`:                              "prices::file: open /no/such/file",
		`prices: {aliases: {a: nothing}}`:                            "prices::aliases::a",
		`prices: {models: [{id: a, rates: {input: 1}}]}`:             "prices::models::0: needs a provider",
		`prices: {models: [{provider: p, id: a, rates: {input: }}]}`: "prices::models::0::rates::input: has no value",
	} {
		var parsed values
		require.NoError(t, yaml.Unmarshal([]byte(section), &parsed))
		_, err := loadConfig(parsed)
		assert.ErrorContains(t, err, want, section)
	}
}

const cleanPrices = `models:
  - provider: anthropic
    id: claude-sonnet-5
    from: 2026-12-01
    rates:
      input: 1.5
aliases:
  house: claude-sonnet-5
`

func priceFile(t *testing.T, text string) values {
	path := filepath.Join(t.TempDir(), "prices.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return values{"prices": values{"file": path}}
}

var houseCall = record{Trace: -1, Attributes: values{"gen_ai.request.model": "house", "gen_ai.usage.input_tokens": 1000}}

func TestPriceFileAsPeopleSaveIt(t *testing.T) {
	label := func(text string) string {
		return fmt.Sprint(newSender(t, priceFile(t, text), false)(houseCall)[0]["cache_usage.price"])
	}
	var utf16 strings.Builder
	utf16.WriteString("\xff\xfe")
	for _, c := range []byte(cleanPrices) {
		utf16.Write([]byte{c, 0})
	}
	for name, text := range map[string]string{
		"clean":            cleanPrices,
		"BOM":              "\xef\xbb\xbf" + cleanPrices,
		"UTF-16":           utf16.String(),
		"the largest":      cleanPrices + strings.Repeat("#", 16<<20-len(cleanPrices)),
		"CRLF":             strings.ReplaceAll(cleanPrices, "\n", "\r\n"),
		"blank lines":      "\n\n" + strings.ReplaceAll(cleanPrices, "\n", "  \n\n"),
		"document markers": "---\nversion: 1\n" + cleanPrices + "---\n",
		"capitals in ids":  strings.NewReplacer("anthropic", "Anthropic", "claude", "CLAUDE", "house", "House").Replace(cleanPrices),
		"JSON":             `{"models": [{"provider": "anthropic", "id": "claude-sonnet-5", "from": "2026-12-01", "rates": {"input": 1.5}}], "aliases": {"house": "claude-sonnet-5"}}`,
	} {
		got := newSender(t, priceFile(t, text), false)(houseCall)[0]
		assert.InDelta(t, 0.0015, got[totalKey], 0, name)
		assert.Equal(t, label(cleanPrices), got["cache_usage.price"], name)
	}
	assert.Regexp(t, `^file prices.yaml [0-9a-f]{8}, from 2026-12-01$`, label(cleanPrices))
	assert.NotEqual(t, label(cleanPrices), label(strings.Replace(cleanPrices, "1.5", "1.6", 1)))
}

func TestBadPriceFileNamesTheLineAndCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"1.5", "1,5", "line 6: `1,5` is not a plain number"},
		{"1.5", "$1.50", "line 6: `$1.50` is not a plain number"},
		{"\n      input: 1.5", " {input: 1,5}", "line 5: models::0::rates::5: is what follows a comma"},
		{"aliases:", "version: '1'\naliases:", "line 7: `1` is not a plain number"},
		{"1.5", "", "line 6: models::0::rates::input: has no value"},
		{"1.5", "-1", "line 6: models::0::rates::input: must be from 0"},
		{"input", "Input", `line 6: models::0::rates::Input: "Input" is not a rate`},
		{"input", "cache_write", "line 5: models::0::rates: the model has cache_write and a rate by TTL"},
		{"rates", "ratse", "line 5: unknown key ratse"},
		{"models", "Models", "line 1: unknown key Models"},
		{"2026-12-01", "01/12/2026", `line 4: "01/12/2026" is not a date`},
		{"    rates", "\trates", "tab"},
		{"input: 1.5", "input: 1.5\n      input: 2", `line 7: mapping key "input" already defined`},
		{"id: claude-sonnet-5\n    from: 2026-12-01\n    rates:\n      input", "id: claude-sonet-5\n    rates:\n      output", "line 2: models::0: claude-sonet-5 is not a known model at anthropic"},
		{"house: claude-sonnet-5", "house: claude-sonet-5", `line 8: aliases::house: "claude-sonet-5" is not a known model`},
		{"aliases:", "  - {provider: anthropic, id: claude-5-sonnet, from: 2026-12-01}\naliases:", "line 7: models::1: claude-sonnet-5 has another row with the same from date"},
		{"aliases:", "---\naliases:", "line 7: a second YAML document"},
		{"aliases:", "version: 2\nnew: 1\naliases:", "line 7: version: this build reads price files up to version 1"},
		{cleanPrices, "# nothing yet\n", "the file is empty"},
		{cleanPrices, strings.Repeat("#", 16<<20+1), "larger than 16 MiB"},
	} {
		_, err := loadConfig(priceFile(t, strings.Replace(cleanPrices, c.old, c.new, 1)))
		require.ErrorContains(t, err, c.want)
		assert.ErrorContains(t, err, "prices.yaml")
	}
}

func TestAPrintedConfigLacksTheCatalogsPassword(t *testing.T) {
	config := cacheusageprocessor.NewFactory().CreateDefaultConfig()
	section := confmap.NewFromStringMap(map[string]any{"prices::catalog": "https://user:password@127.0.0.1/catalog.json"})
	require.NoError(t, section.Unmarshal(config))
	printed := confmap.New()
	require.NoError(t, printed.Marshal(config))
	assert.Equal(t, "[REDACTED]", printed.Get("prices::catalog"))
}
