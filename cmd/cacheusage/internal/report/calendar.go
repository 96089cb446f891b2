package report

import (
	"fmt"
	"time"
)

// Period is a range of time. From is inside it and Until is not. A zero end is open.
type Period struct {
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

func (p Period) covers(t time.Time) bool {
	return !t.Before(p.From) && (p.Until.IsZero() || t.Before(p.Until))
}

// within returns the part of the period that is inside another.
func (p Period) within(bounds Period) Period {
	if p.From.Before(bounds.From) {
		p.From = bounds.From
	}
	if !bounds.Until.IsZero() && (p.Until.IsZero() || p.Until.After(bounds.Until)) {
		p.Until = bounds.Until
	}
	return p
}

// before returns the period of the same length that ends where this one begins. Whole months and
// days are counted on the calendar, so February follows January.
func (p Period) before() Period {
	from, until := p.From, p.Until
	year, month, day := from.Date()
	switch {
	case startsA("month", from) && startsA("month", until):
		months := time.Month(12*(until.Year()-year)) + until.Month() - month
		return Period{Midnight(year, month-months, day, from.Location()), from}
	case startsA("day", from) && startsA("day", until):
		days := int(until.Sub(from).Round(24*time.Hour) / (24 * time.Hour))
		return Period{Midnight(year, month, day-days, from.Location()), from}
	}
	return Period{from.Add(-until.Sub(from)), from}
}

// String names the period with its last day inside it, as an invoice does.
func (p Period) String() (text string) {
	if startsA("day", p.From) && !p.From.IsZero() {
		text = " from " + p.From.Format(time.DateOnly)
	} else if !p.From.IsZero() {
		text = " from " + p.From.Format(time.RFC3339)
	}
	if startsA("day", p.Until) && !p.Until.IsZero() {
		text += " through " + p.Until.Add(-1).Format(time.DateOnly)
	} else if !p.Until.IsZero() {
		text += " before " + p.Until.Format(time.RFC3339)
	}
	return text
}

// units are the dimensions of time, shortest first.
var units = []string{"hour", "day", "week", "month"}

// startOf returns when the hour, day, week or month of an instant began, in the instant's zone.
func startOf(unit string, t time.Time) time.Time {
	if unit == "hour" {
		_, minute, second := t.Clock()
		return t.Add(-time.Duration(minute)*time.Minute - time.Duration(second)*time.Second - time.Duration(t.Nanosecond()))
	}
	year, month, day := t.Date()
	switch unit {
	case "week":
		day -= (int(t.Weekday()) + 6) % 7
	case "month":
		day = 1
	}
	return Midnight(year, month, day, t.Location())
}

// Midnight returns the first instant of a day, also where the clocks skip its first hour.
func Midnight(year int, month time.Month, day int, zone *time.Location) time.Time {
	t := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if t.Hour() == 23 {
		return t.Add(time.Hour)
	}
	return t
}

func startsA(unit string, t time.Time) bool { return startOf(unit, t).Equal(t) }

// periodOf returns the hour, day, week or month of an instant.
func periodOf(unit string, t time.Time) Period {
	from := startOf(unit, t)
	year, month, day := from.Date()
	switch unit {
	case "hour":
		return Period{from, from.Add(time.Hour)}
	case "day":
		day++
	case "week":
		day += 7
	default:
		month++
	}
	return Period{from, Midnight(year, month, day, t.Location())}
}

// nameOf names the hour, day, week or month of an instant. Weeks are ISO 8601's, which begin on Monday.
func nameOf(unit string, t time.Time) string {
	switch unit {
	case "hour":
		return t.Format("2006-01-02T15:00Z07:00")
	case "week":
		year, week := t.ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	case "month":
		return t.Format("2006-01")
	}
	return t.Format(time.DateOnly)
}
