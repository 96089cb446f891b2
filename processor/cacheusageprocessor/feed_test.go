package cacheusageprocessor_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/internal/pricing"
)

// feed is a TLS server on loopback whose answer a test can change.
type feed struct {
	url    string // with a password and a token
	answer atomic.Pointer[http.HandlerFunc]
}

func newFeed(t *testing.T) *feed {
	f := &feed{}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret1" || r.FormValue("token") != "secret2" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		(*f.answer.Load())(w, r)
	}))
	before := http.DefaultTransport
	http.DefaultTransport = server.Client().Transport // which trusts the server's certificate
	t.Cleanup(func() { http.DefaultTransport = before })
	t.Cleanup(server.Close)
	f.url = strings.Replace(server.URL, "//", "//fleet:secret1@", 1) + "/secret3/catalog.json?token=secret2"
	return f
}

func (f *feed) serve(answer http.HandlerFunc) { f.answer.Store(&answer) }

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func redirect(to string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
	}
}

// catalogOf has one model, and a date that is some days after that of the built-in catalog.
func catalogOf(days int, rate float64) string {
	return fmt.Sprintf(`{"version": 1, "catalog": %q, "providers": [{"id": "acme", "infer": ["next-"]}], "models": [{"provider": "acme", "id": "next-model", "rates": {"input": %v}}]}`,
		pricing.Embedded().Date().Time().AddDate(0, 0, days).Format(time.DateOnly), rate)
}

// tenDaysOn runs a test with a clock that starts ten days after the date of the built-in catalog.
func tenDaysOn(t *testing.T, test func(*testing.T)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(pricing.Embedded().Date().Time().AddDate(0, 0, 10)))
		test(t)
	})
}

func (f *feed) section() values {
	return values{"storage": "disk", "prices": values{"catalog": f.url, "aliases": values{"house": "next-model"}}}
}

func TestACatalogAtAURLIsFollowedAndNeverMadeWorse(t *testing.T) {
	f := newFeed(t)
	tenDaysOn(t, func(t *testing.T) {
		f.serve(text(catalogOf(1, 1)))
		c, err := newDisk().tryStart(t, f.section())
		require.NoError(t, err)
		first := c.send(houseCall)[0]
		assert.InDelta(t, 0.001, first[totalKey], 0)

		f.serve(text("\xef\xbb\xbf" + catalogOf(1, 2) + "\r\n"))
		time.Sleep(5*time.Minute + time.Second)
		second := c.send(houseCall)[0]
		assert.InDelta(t, 0.002, second[totalKey], 0)
		assert.NotEqual(t, first["cache_usage.price"], second["cache_usage.price"])

		for want, answer := range map[string]http.HandlerFunc{
			"and the one in force":      text(catalogOf(0, 9)),
			"still to come":             text(catalogOf(400, 9)),
			"is cut short":              text(catalogOf(2, 9)[:90]),
			"is not a whole catalog":    text(`{"models": []}`),
			"must be from 0":            text(catalogOf(2, -1)),
			"your prices do not fit":    text(strings.ReplaceAll(catalogOf(2, 9), "next-model", "next-other")),
			"larger than 16 MiB":        text(catalogOf(2, 9) + strings.Repeat(" ", 16<<20)),
			"404 Not Found":             http.NotFound,
			"not HTTPS":                 redirect(strings.Replace(f.url, "https", "http", 1)),
			"more than 5 times":         redirect(f.url),
			"address that cannot be re": redirect("/%zz?token=secret2"),
			"EOF":                       func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		} {
			c.logs.TakeAll()
			f.serve(answer)
			time.Sleep(10 * time.Minute)
			assert.InDelta(t, 0.002, c.send(houseCall)[0][totalKey], 0, want)
			logged := c.logs.All()
			require.Len(t, logged, 1, "%s: each fault is logged once", want)
			assert.Contains(t, logged[0].ContextMap()["error"], want)
			assert.NotContains(t, fmt.Sprint(logged[0].ContextMap()), "secret")
		}

		f.serve(text(catalogOf(2, 3)))
		time.Sleep(5 * time.Minute)
		last := c.send(houseCall)[0]
		assert.InDelta(t, 0.003, last[totalKey], 0)
		assert.NotRegexp(t, `127\.0|secret`, fmt.Sprint(last))
	})
}

func TestTheLastGoodCatalogSurvivesARestart(t *testing.T) {
	f := newFeed(t)
	tenDaysOn(t, func(t *testing.T) {
		d := newDisk()
		f.serve(text(catalogOf(2, 2)))
		_, err := d.tryStart(t, f.section())
		require.NoError(t, err)

		for _, answer := range []http.HandlerFunc{text(catalogOf(1, 9)), http.NotFound} {
			f.serve(answer)
			c, err := d.afterKill().tryStart(t, f.section())
			require.NoError(t, err)
			assert.InDelta(t, 0.002, c.send(houseCall)[0][totalKey], 0)
		}

		_, err = newDisk().tryStart(t, f.section())
		require.ErrorContains(t, err, `prices::aliases::house: "next-model" is not a known model`)
		require.ErrorContains(t, err, "404")
		c, err := newDisk().tryStart(t, values{"prices": values{"catalog": f.url}})
		require.NoError(t, err)
		assert.Equal(t, "priced", c.send(record{Attributes: usageOf("chat", 1, 1)})[0]["cache_usage.status"], "by the built-in catalog")
	})
}

func TestAnUnchangedCatalogIsNotSentAgain(t *testing.T) {
	f := newFeed(t)
	var sent, asked atomic.Int64
	f.serve(func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1); r.Header.Get("If-None-Match") == `"1"` {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		sent.Add(1)
		w.Header().Set("ETag", `"1"`)
		text(catalogOf(1, 1))(w, r)
	})
	tenDaysOn(t, func(t *testing.T) {
		c, err := newDisk().tryStart(t, f.section())
		require.NoError(t, err)
		time.Sleep(11 * time.Minute)
		assert.Equal(t, []int64{3, 1}, []int64{asked.Load(), sent.Load()})
		assert.Equal(t, 1, c.logs.Len(), "one reload and no fault")
	})
}

func TestAPriceFileWaitsForItsModelInTheCatalog(t *testing.T) {
	f := newFeed(t)
	tenDaysOn(t, func(t *testing.T) {
		f.serve(text(catalogOf(1, 1)))
		path := filepath.Join(t.TempDir(), "prices.yaml")
		require.NoError(t, os.WriteFile(path, []byte("aliases: {house: next-model}"), 0o600))
		c, err := newDisk().tryStart(t, values{"prices": values{"catalog": f.url, "file": path}})
		require.NoError(t, err)

		require.NoError(t, os.WriteFile(path, []byte("aliases: {house: next-other}"), 0o600))
		time.Sleep(time.Minute)
		assert.InDelta(t, 0.001, c.send(houseCall)[0][totalKey], 0)
		f.serve(text(strings.ReplaceAll(catalogOf(2, 4), "next-model", "next-other")))
		time.Sleep(5 * time.Minute)
		assert.InDelta(t, 0.004, c.send(houseCall)[0][totalKey], 0)
	})
}

func TestLimitsOfACatalogAtAURL(t *testing.T) {
	catalog := catalogOf(1, 1)
	afterRedirects := func(left int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if left--; left >= 0 {
				redirect(r.URL.String())(w, r)
			} else {
				text(catalog)(w, r)
			}
		}
	}
	f := newFeed(t)
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		taken  bool
	}{
		"16 MiB":         {text(catalog + strings.Repeat(" ", 16<<20-len(catalog))), true},
		"one byte more":  {text(catalog + strings.Repeat(" ", 16<<20+1-len(catalog))), false},
		"five redirects": {afterRedirects(5), true},
		"six":            {afterRedirects(6), false},
		"two days ahead": {text(catalogOf(12, 1)), true},
		"a second more":  {text(strings.Replace(catalogOf(12, 1), `", "providers"`, `T00:00:01Z", "providers"`, 1)), false},
	} {
		tenDaysOn(t, func(t *testing.T) {
			f.serve(c.answer)
			_, err := newDisk().tryStart(t, f.section())
			assert.Equal(t, c.taken, err == nil, "%s: %v", name, err)
		})
	}
}

// slowServer answers after a delay, with no network, so that a test's clock can move while it waits.
type slowServer time.Duration

func (delay slowServer) RoundTrip(r *http.Request) (*http.Response, error) {
	select {
	case <-r.Context().Done():
		return nil, r.Context().Err()
	case <-time.After(time.Duration(delay)):
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(catalogOf(1, 1)))}, nil
	}
}

func TestLimitOfTheWaitForACatalog(t *testing.T) {
	f := newFeed(t)
	for delay, taken := range map[time.Duration]bool{10*time.Second - 1: true, 10*time.Second + 1: false} {
		http.DefaultTransport = slowServer(delay) // newFeed puts the usual one back
		tenDaysOn(t, func(t *testing.T) {
			_, err := newDisk().tryStart(t, f.section())
			assert.Equal(t, taken, err == nil, "%s: %v", delay, err)
		})
	}
}
