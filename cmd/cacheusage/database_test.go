package main_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

// unusedServer returns the host and port of a server that fails the test if anything connects to it.
func unusedServer(t *testing.T) string {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the command connected") }
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// What needs a database is tested in e2e/clickhouse. These are refused before any connection.
func TestWrongUsesOfAnAddressAreNamed(t *testing.T) {
	w := newWorkspace(t)
	w.write("data/a.jsonl", line(t, costed(t, span{id: 1, attributes: call(0)})))
	host := unusedServer(t)
	address := "clickhouse://" + host + "/otel"
	w.refuses("goes alone", "report", address, "data")
	w.refuses("--stored is for a clickhouse:// address", "report", "--stored", "data")
	w.refuses("cannot tell a call's lane", "report", "--stored", address, "--by", "lane")
	w.refuses("--from and --to are for a clickhouse:// address", "reprice", "data", "--from", "2026-12-01")
	w.refuses("--to is before --from", "check", address, "--from", "2026-12-02", "--to", "2026-12-01")
	w.refuses("the backup is a table", "reprice", address, "--backup", "saved")
	w.refuses("names no database", "report", "clickhouse://"+host)
	w.refuses("native or http", "report", address+"?protocol=grpc")
}

func TestThePasswordIsSentAndNeverPrinted(t *testing.T) {
	w := newWorkspace(t)
	host := unusedServer(t)
	for _, address := range []string{
		"clickhouse://me:hush@" + host + "/otel", "clickhouse://" + host + "/otel?Password=hush", "tcp://me:hush@" + host + "/otel",
		"clickhouse://me:hush%zz@" + host + "/otel", "clickhouse://" + host + "/hush@" + host + "/otel", "clickhouse://" + host + "#hush@" + host + "/otel",
	} {
		for _, command := range []string{"report", "check", "reprice", "restore"} {
			w.refuses("CLICKHOUSE_PASSWORD", command, address)
			assert.NotContains(t, w.stderr, "hush")
		}
	}

	t.Setenv("CLICKHOUSE_PASSWORD", "hush")
	for message, answer := range map[string]func(http.ResponseWriter){
		"Authentication failed": func(out http.ResponseWriter) { http.Error(out, "Authentication failed", http.StatusForbidden) },
		"EOF":                   func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
	} {
		server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			user, password, _ := r.BasicAuth()
			assert.Equal(t, "me hush", user+" "+password)
			answer(out)
		}))
		t.Cleanup(server.Close)
		w.refuses(message, "report", "clickhouse://me@"+server.Listener.Addr().String()+"/otel?protocol=http")
		assert.NotContains(t, w.stderr, "hush")
	}
}
