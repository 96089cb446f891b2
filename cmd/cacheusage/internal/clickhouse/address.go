// Package clickhouse reads and reprices the spans and log records that are stored in ClickHouse.
//
// The database filters, trims, orders and adds up. Pricing and counting once stay with package history,
// which gets the rows as traces. docs/clickhouse.md describes what users see.
package clickhouse

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	client "github.com/ClickHouse/clickhouse-go/v2"
)

const (
	scheme = "clickhouse"
	form   = scheme + "://[USER@]HOST[:PORT]/DATABASE[/TABLE,...]"
	// passwordVariable names the environment variable that holds the password.
	passwordVariable = "CLICKHOUSE_PASSWORD"
)

var anyScheme = regexp.MustCompile(`^\s*[a-zA-Z]{2,}://`)

// IsAddress reports whether a command's argument is meant as a database, and not as a path. So is the
// exporter's tcp:// endpoint, which a message about a missing file would repeat with its password.
func IsAddress(argument string) bool { return anyScheme.MatchString(argument) }

// Address names a database, and perhaps some of its tables. It never holds a password.
type Address struct {
	url      url.URL
	database string
	tables   []string
}

// ParseAddress reads an address. Its errors do not repeat it, since it may have a password after all.
func ParseAddress(text string) (*Address, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	// An @ past the host is the end of a password with a / or a ? in it.
	if err != nil || u.Scheme != scheme || u.Hostname() == "" || u.Fragment != "" || strings.Contains(u.EscapedPath()+u.RawQuery, "@") {
		return nil, fmt.Errorf("an address has the form %s, and its password is in %s", form, passwordVariable)
	}
	_, hasPassword := u.User.Password()
	for name := range u.Query() {
		hasPassword = hasPassword || strings.EqualFold(name, "password")
	}
	if hasPassword {
		return nil, fmt.Errorf("other users of this machine can see a password in the address: put it in %s", passwordVariable)
	}
	database, tables, _ := strings.Cut(strings.Trim(u.Path, "/"), "/")
	if database == "" {
		return nil, fmt.Errorf("the address names no database: it has the form %s", form)
	}
	return &Address{*u, database, strings.FieldsFunc(tables, func(r rune) bool { return r == ',' })}, nil
}

// withTable returns the address of another table in the same database.
func (a *Address) withTable(name string) string {
	u := a.url
	u.Path, u.RawPath = "/"+a.database+"/"+name, "/"+strings.ReplaceAll(url.PathEscape(a.database), "@", "%40")+"/"+name
	return u.String()
}

// options returns the client's options. All of the address's parameters but protocol are the client's own.
func (a *Address) options() (*client.Options, error) {
	dsn, query := a.url, a.url.Query()
	secure := query.Has("secure") && query.Get("secure") != "false"
	var port string
	switch protocol := strings.ToLower(query.Get("protocol")); {
	case protocol == "http" && secure:
		dsn.Scheme, port = "https", "8443"
	case protocol == "http":
		dsn.Scheme, port = "http", "8123"
	case protocol != "" && protocol != "native":
		return nil, errors.New("the address's protocol is native or http")
	case secure:
		port = "9440"
	default:
		port = "9000"
	}
	if dsn.Port() == "" {
		dsn.Host = net.JoinHostPort(dsn.Hostname(), port)
	}
	query.Del("protocol")
	dsn.Path, dsn.RawPath, dsn.RawQuery = "", "", query.Encode()
	options, err := client.ParseDSN(dsn.String())
	if err != nil {
		return nil, fmt.Errorf("the address: %w", err)
	}
	if options.Auth.Password = os.Getenv(passwordVariable); options.Auth.Username == "" {
		options.Auth.Username = "default"
	}
	if options.ReadTimeout == 0 {
		options.ReadTimeout = 24 * time.Hour // a sort sends nothing until it has read every row
	}
	return options, nil
}
