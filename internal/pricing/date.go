package pricing

import (
	"fmt"
	"strings"
	"time"

	"go.opentelemetry.io/collector/confmap"
	"go.yaml.in/yaml/v3"
)

// Date is a day or an instant in UTC. The zero Date is before every other.
type Date struct{ t time.Time }

// DateOf returns t as a Date.
func DateOf(t time.Time) Date { return Date{t.UTC()} }

// Time returns the instant at which d starts.
func (d Date) Time() time.Time { return d.t }

// IsZero reports whether no date was given.
func (d Date) IsZero() bool { return d.t.IsZero() }

// Compare orders two dates.
func (d Date) Compare(other Date) int { return d.t.Compare(other.t) }

// After reports whether d is later than a time in Unix nanoseconds.
func (d Date) After(nanos int64) bool { return d.t.Unix() > nanos/int64(time.Second) }

func (d Date) String() string {
	switch {
	case d.IsZero():
		return ""
	case d.t.Equal(d.t.Truncate(24 * time.Hour)):
		return d.t.Format(time.DateOnly)
	}
	return d.t.Format(time.RFC3339)
}

// MarshalText implements encoding.TextMarshaler.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) error {
	s := strings.TrimSpace(string(text))
	layout := time.RFC3339
	if len(s) <= len(time.DateOnly) {
		layout = time.DateOnly
	}
	t, err := time.Parse(layout, s)
	if err != nil && s != "" {
		return fmt.Errorf("%q is not a date: write it as 2027-01-31 or 2027-01-31T16:00:00Z", s)
	}
	*d = DateOf(t)
	return nil
}

// UnmarshalScalar takes the time.Time that the Collector makes of an unquoted YAML date.
func (d *Date) UnmarshalScalar(value confmap.ScalarValue) error {
	t, ok := value.GetRaw().(time.Time)
	if !ok {
		return confmap.ErrValueNotApplicable
	}
	*d = DateOf(t)
	return nil
}

// UnmarshalYAML adds the line to the error of a date that cannot be read.
func (d *Date) UnmarshalYAML(node *yaml.Node) error {
	var text string
	if err := node.Decode(&text); err != nil {
		return err
	}
	if err := d.UnmarshalText([]byte(text)); err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}
