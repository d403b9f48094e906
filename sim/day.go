package sim

import (
	"fmt"
	"time"
)

// Day is a calendar date, counted in days from 1970-01-01. The day after d is d+1.
type Day int32

const secondsPerDay = 24 * 60 * 60

// DayOf returns the date of t in t's own location. Pass t.UTC() for the UTC day.
func DayOf(t time.Time) Day {
	year, month, day := t.Date()
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// ParseDay reads a date written as 2026-12-25.
func ParseDay(s string) (Day, error) {
	t, err := time.Parse(time.DateOnly, s)
	if err != nil {
		return 0, fmt.Errorf("%w: date %q is not a real date written as YYYY-MM-DD", ErrInvalid, s)
	}
	return DayOf(t), nil
}

// String returns the date as 2026-12-25.
func (d Day) String() string { return time.Unix(int64(d)*secondsPerDay, 0).UTC().Format(time.DateOnly) }

// MarshalText writes the date as String does, for JSON and flags.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads the date as ParseDay does.
func (d *Day) UnmarshalText(text []byte) error {
	day, err := ParseDay(string(text))
	if err == nil {
		*d = day
	}
	return err
}
