package clickhouse

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Summing says how finely the stored costs are added up.
type Summing struct {
	Period Period
	// Cut, unless it is zero, is a time that no sum reaches across. With ByTime, none reaches
	// across a quarter of an hour, so that each is inside one hour of any time zone.
	Cut    time.Time
	ByTime bool
	// Attributes, traces and conversations keep the sums apart, besides services, scopes and models.
	Attributes            []string
	Traces, Conversations bool
}

// Sums are the stored costs of one table.
type Sums struct {
	Summing
	// LeftOut names the other tables that have costs. They are not added, since they may hold the same calls.
	LeftOut []string

	db    *Database
	table *table
	p     params
}

// Sum finds the table whose costs the server will add up: the first that has any in the period.
func (db *Database) Sum(ctx context.Context, summing Summing) (*Sums, error) {
	tables, err := db.tables(ctx)
	if err != nil {
		return nil, err
	}
	s := &Sums{Summing: summing, db: db}
	for _, t := range tables {
		var p params
		costed, err := column[uint8](ctx, db, fmt.Sprintf("SELECT 1 FROM %s WHERE %s LIMIT 1", t.from, t.isCosted(&p, summing.Period)), p)
		switch {
		case err != nil:
			return nil, err
		case len(costed) > 0 && s.table != nil:
			s.LeftOut = append(s.LeftOut, t.name)
		case len(costed) > 0:
			s.table = t
		}
	}
	if s.table == nil {
		return nil, fmt.Errorf("no row of that period has %s: without --stored, the calls are priced as they are read", attrs.StatusKey)
	}
	return s, nil
}

func (t *table) isCosted(p *params, period Period) string {
	return fmt.Sprintf("%s AND has(%s, %s)", p.within(t.time, period), t.attributes.keys, p.text(attrs.StatusKey))
}

// Keys returns the names of the table's attributes. Finding them takes longer than the sums do.
func (s *Sums) Keys(ctx context.Context) ([]string, error) {
	noNeed := func(string) dialect.Need { return 0 }
	found, err := s.db.findKeys(ctx, s.table, s.Period, noNeed, noNeed)
	if err != nil {
		return nil, err
	}
	return found.keys(), nil
}

// sum is a row of the result.
type sum struct {
	labels, facts []string
	amounts       []float64
	records       uint64
	first, last   int64
}

// The order of a sum's labels. Its attributes follow.
const (
	serviceLabel = iota
	scopeLabel
	traceLabel
	conversationLabel
	firstAttribute
)

var factKeys, amountKeys = attrs.FactKeys(), attrs.AmountKeys()

// textUnder returns the text of one of these attributes.
func (s *Sums) textUnder(a *attributes, key string) string { return a.textOf(a.valueOf(s.p.text(key))) }

// lookup returns the first of these attributes that a row or its resource has.
func (s *Sums) lookup(keys ...string) string {
	var choices []string
	for _, key := range keys {
		for _, value := range []string{s.textUnder(&s.table.attributes, key), s.textUnder(&s.table.resource, key)} {
			choices = append(choices, value+" != ''", value)
		}
	}
	return "multiIf(" + strings.Join(choices, ", ") + ", '')"
}

func (s *Sums) labels() []string {
	labels := []string{serviceLabel: s.table.service, scopeLabel: s.table.scope, traceLabel: "''", conversationLabel: "''"}
	if s.Traces {
		labels[traceLabel] = s.table.trace
	}
	if s.Conversations {
		labels[conversationLabel] = s.lookup(engine.ConversationKeys...)
	}
	for _, key := range s.Attributes {
		labels = append(labels, s.lookup(key))
	}
	return labels
}

func (s *Sums) query() string {
	t := s.table
	var columns, labels, facts, amounts, present []string
	pick := func(sql string) (name string) {
		name = fmt.Sprintf("picked%d", len(columns))
		columns = append(columns, sql+" AS "+name)
		return name
	}
	for _, label := range s.labels() {
		labels = append(labels, pick(label))
	}
	for _, key := range factKeys {
		facts = append(facts, pick(s.textUnder(&t.attributes, key)))
	}
	for _, key := range amountKeys {
		// An amount that is not a number is left out, as it is when a record is read.
		amount := pick("ifNotFinite(toFloat64OrZero(" + s.textUnder(&t.attributes, key) + "), 0.)")
		if amounts = append(amounts, "sumKahan("+amount+")"); attrs.ChangesKind(key) {
			present = append(present, amount+" != 0")
		}
	}
	groups := slices.Concat(labels, facts, present)
	if s.ByTime {
		groups = append(groups, fmt.Sprintf("intDiv(row_start, %d)", 15*time.Minute))
	}
	if !s.Cut.IsZero() {
		groups = append(groups, "row_start < toUnixTimestamp64Nano("+s.p.instant(s.Cut)+")")
	}
	// A log record has no id, so its copies are the rows that are alike. Nor may a span have one.
	record := t.fingerprint(t.attributes.entries)
	if !t.isLogs {
		record = fmt.Sprintf("if(%s = '', %s, cityHash64(%s, %[1]s))", t.span, record, t.trace)
	}
	list := func(sqlType string, items []string) string {
		return "CAST([" + strings.Join(items, ", ") + "] AS Array(" + sqlType + "))"
	}
	order := ""
	if s.Traces {
		order = " ORDER BY " + labels[traceLabel]
	}
	return fmt.Sprintf(`SELECT %s, %s, %s, count(), min(row_start), max(row_start)
		FROM (SELECT %s, %s AS row_start FROM %s WHERE %s LIMIT 1 BY %s) GROUP BY %s`,
		list("String", labels), list("String", facts), list("Float64", amounts),
		strings.Join(columns, ", "), t.nanoseconds(), t.from, t.isCosted(&s.p, s.Period), record, strings.Join(groups, ", ")+order)
}

// Calls yields each sum as a call that stands for several. A record that was delivered twice is in them once.
// The sums of one trace come together.
func (s *Sums) Calls(ctx context.Context) iter.Seq2[*history.Call, error] {
	return func(yield func(*history.Call, error) bool) {
		query, number := s.query(), uint32(0)
		for row, err := range each(s.db.inSmallBlocks(ctx), s.db, query, s.p, func(r *sum) []any {
			return []any{&r.labels, &r.facts, &r.amounts, &r.records, &r.first, &r.last}
		}) {
			if err != nil {
				yield(nil, err)
				return
			}
			if call := row.decode(); call != nil {
				if call.Labels, number = number, number+1; !yield(call, nil) {
					return
				}
			}
		}
	}
}

// decode reads a sum as it would one record. It returns nil for duplicates that correct nothing.
func (row *sum) decode() *history.Call {
	attributes := pcommon.NewMap()
	for i, key := range factKeys {
		attributes.PutStr(key, row.facts[i])
	}
	for i, key := range amountKeys {
		if row.amounts[i] != 0 {
			attributes.PutDouble(key, row.amounts[i])
		}
	}
	var stored attrs.Stored
	attrs.ReadSum(attributes, &stored)
	call := &history.Call{
		Result: stored.Result, Status: stored.Status, Others: int(row.records) - 1, Last: row.last,
		Service: row.labels[serviceLabel], Scope: row.labels[scopeLabel], Trace: row.labels[traceLabel],
		Conversation: row.labels[conversationLabel], Attributes: row.labels[firstAttribute:],
	}
	if stored.Correction != nil {
		call.Cost = stored.Correction.Difference
	} else if stored.Status == usage.Duplicate || stored.Status == usage.NoStatus {
		return nil
	}
	call.Call.Start = row.first
	return call
}
