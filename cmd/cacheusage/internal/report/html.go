package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/page"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// pageData is what only the page needs from the calls.
type pageData struct {
	*labeler
	hours *grouping // by hour and service
	runs  map[string]*run
}

// run is a trace or, where there is none, a conversation.
type run struct {
	name, service string
	start         int64
	calls         int
	total         float64
	read, prompt  int64
	isTrace       bool
}

func newPageData(l *labeler) *pageData {
	return &pageData{l, l.groupBy("hour", "service"), map[string]*run{}}
}

func (p *pageData) add(call *history.Call) {
	p.hours.add(call)
	name := cmp.Or(call.Trace, call.Conversation)
	if name == "" {
		return
	}
	r := p.runs[name]
	if r == nil {
		r = &run{name: name, isTrace: call.Trace != ""}
		p.runs[name] = r
	}
	if r.service == "" || call.Call.Start < r.start {
		r.service, r.start = call.Service, call.Call.Start
	}
	if call.Status != usage.Duplicate {
		r.calls += 1 + call.Others
	}
	r.total, r.read, r.prompt = r.total+call.Cost.Total, r.read+call.Cost.Tokens.Reads(), r.prompt+call.Cost.Tokens.Prompt()
}

const runsShown = 10

func (p *pageData) dearestFirst() []*run {
	return slices.SortedFunc(maps.Values(p.runs), func(a, b *run) int { return cmp.Or(cmp.Compare(b.total, a.total), cmp.Compare(a.name, b.name)) })
}

// forgetTraces forgets the traces that will not be shown. A trace is whole in one part of a history, and a conversation is not.
func (p *pageData) forgetTraces() {
	runs := p.dearestFirst()
	for _, r := range runs[min(len(runs), runsShown):] {
		if r.isTrace {
			delete(p.runs, r.name)
		}
	}
}

func (p *pageData) dearestRuns(money func(float64) string) section {
	s := section{Title: "The dearest traces and conversations", Table: &table.Table{
		Labels: 2, Header: []string{"run", "service", "total", "calls", "hit rate", "start"},
	}}
	runs := p.dearestFirst()
	for _, r := range runs[:min(len(runs), runsShown)] {
		start := noLabel
		if r.start != 0 {
			start = time.Unix(0, r.start).In(p.Zone).Format("2006-01-02 15:04")
		}
		s.Table.Add(r.name, cmp.Or(r.service, noLabel), money(r.total), table.Count(r.calls), table.Percent(share(float64(r.read), float64(r.prompt))), start)
		s.Bars = append(s.Bars, r.total)
	}
	return s
}

// WriteHTML writes the report as one page that needs no network and runs no script.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page.Page{
		Title: "LLM spend", Summary: r.summary(), Charts: r.page.charts(r.money()), FindingsTitle: "Doubts",
		Sections: slices.Insert(r.sections(), 1, r.page.dearestRuns(r.money())),
	}
	for _, word := range r.Doubts.Words() {
		d := r.Doubts[word]
		p.Findings = append(p.Findings, page.Finding{Word: word, Amount: d.Extent(r.money()), Text: d.Meaning + " " + d.Fix, Setting: d.Setting})
	}
	return p.Write(w)
}
