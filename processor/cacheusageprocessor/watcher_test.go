package cacheusageprocessor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/metric/metricdata/metricdatatest"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/cacheusage/cacheusage/processor/cacheusageprocessor/internal/metadatatest"
)

type points = []metricdata.DataPoint[int64]

func point(value int64, labels ...attribute.KeyValue) metricdata.DataPoint[int64] {
	return metricdata.DataPoint[int64]{Value: value, Attributes: attribute.NewSet(append(labels, attribute.String("processor", "cache_usage"), attribute.String("signal", "traces"))...)}
}

// observed starts a processor whose logs and metrics can be read.
func observed(t *testing.T, section values) (sender, *observer.ObservedLogs, *componenttest.Telemetry) {
	telemetry := componenttest.NewTelemetry()
	settings := metadatatest.NewSettings(telemetry)
	core, logs := observer.New(zap.InfoLevel)
	settings.Logger = zap.New(core)
	return spanSender(t, startTraces(t, settings, section)), logs, telemetry
}

func TestPricesReloadWhenASymlinkIsSwapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// As Kubernetes mounts a ConfigMap: the file links into a folder link, which is replaced.
		folder, version := t.TempDir(), 0
		publish := func(text string) {
			version++
			data := filepath.Join(folder, fmt.Sprint(version))
			require.NoError(t, os.Mkdir(data, 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(data, "prices.yaml"), []byte(text), 0o600))
			require.NoError(t, os.Symlink(data, filepath.Join(folder, "next")))
			require.NoError(t, os.Rename(filepath.Join(folder, "next"), filepath.Join(folder, "..data")))
			time.Sleep(5 * time.Second)
		}
		publish(cleanPrices)
		path := filepath.Join(folder, "prices.yaml")
		require.NoError(t, os.Symlink("..data/prices.yaml", path))
		send, logs, telemetry := observed(t, values{"prices": values{"file": path}})

		for _, step := range []struct {
			text    string
			cost    float64
			failing int64
		}{
			{strings.Replace(cleanPrices, "1.5", "2.5", 1), 0.0025, 0},
			{strings.Replace(cleanPrices, "1.5", "3,5", 1), 0.0025, 1},
			{"", 0.0025, 1},
			{cleanPrices, 0.0015, 0},
		} {
			publish(step.text)
			assert.InDelta(t, step.cost, send(houseCall)[0][totalKey], 0)
			metadatatest.AssertEqualProcessorCacheUsagePriceReloadFailing(t, telemetry, points{point(step.failing)}, metricdatatest.IgnoreTimestamp())
		}
		failures := logs.FilterMessageSnippet("Cannot reload").All()
		require.Len(t, failures, 2, "each fault is logged once")
		assert.Contains(t, failures[0].ContextMap()["error"], "line 6")
	})
}

func TestALoadedCatalogReplacesTheBuiltInOneAndAges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		section := priceFile(t, "aliases: {house: next-model}")
		section["prices"].(values)["catalog"] = priceFile(t, `{"version": 1, "catalog": "`+time.Now().AddDate(0, 0, -59).Format(time.DateOnly)+`",
			"providers": [{"id": "acme", "infer": ["next-"]}], "models": [{"provider": "acme", "id": "next-model", "rates": {"input": 7}}]}`)["prices"].(values)["file"]
		send, logs, telemetry := observed(t, section)
		got := send(houseCall, record{Attributes: usageOf("chat", 1, 1)})
		assert.InDelta(t, 0.007, got[0][totalKey], 0)
		assert.Equal(t, "unpriced", got[1]["cache_usage.status"])
		assert.Zero(t, logs.FilterMessageSnippet("catalog is old").Len())

		time.Sleep(25 * time.Hour)
		assert.Equal(t, 1, logs.FilterMessageSnippet("catalog is old").Len())
		metadatatest.AssertEqualProcessorCacheUsageCatalogAge(t, telemetry, points{point(60)}, metricdatatest.IgnoreTimestamp())
	})
}

func TestOwnMetrics(t *testing.T) {
	send, _, telemetry := observed(t, nil)
	wrong := usageOf("chat", 10, 2)
	wrong["gen_ai.usage.cache_write.input_tokens"] = 800
	send(record{ID: 1, Attributes: wrong}, record{ID: 2, Parent: 1, Attributes: wrong}, record{ID: 3}, houseCall)

	status, untimed := attribute.Key("status"), metricdatatest.IgnoreTimestamp()
	metadatatest.AssertEqualProcessorCacheUsageRecords(t, telemetry,
		points{point(1, status.String("priced")), point(1, status.String("duplicate")), point(1, status.String("unpriced"))}, untimed)
	metadatatest.AssertEqualProcessorCacheUsageNotes(t, telemetry, points{point(1, status.String("unpriced"), attribute.String("note", "unknown_model"))}, untimed)
	metadatatest.AssertEqualProcessorCacheUsageCorrections(t, telemetry, points{point(1)}, untimed)
	metadatatest.AssertEqualProcessorCacheUsageAssumedCosts(t, telemetry, points{point(1)}, untimed)
}
