package championship

import "github.com/racekit-go/racekit/internal/check"

// A census counts the lines that a season's tables would have. It is kept up to
// date event by event, so that recording one need not look at the others.
type census struct{ cars, drivers, teams appearances }

// appearances has how often each car, driver or team has raced, if it has.
type appearances map[nameInClass]int

// A car, a driver or a team takes a line in each class that it enters.
type nameInClass struct{ name, class string }

func (a appearances) change(name, class string, by int) {
	key := nameInClass{name, class}
	a[key] += by
	if a[key] == 0 {
		delete(a, key)
	}
}

// replace counts one event in place of another. Either may be the zero Event.
func (c *census) replace(out, in Event) {
	if c.cars == nil {
		*c = census{appearances{}, appearances{}, appearances{}}
	}
	c.count(out, -1)
	c.count(in, 1)
}

func (c *census) count(e Event, by int) {
	entries := make(map[string]Entry, len(e.Entries))
	for _, entry := range e.Entries {
		entries[entry.Car] = entry
	}
	for _, r := range e.Results {
		c.cars.change(r.Name, r.Class, by)
		entry, entered := entries[r.Name]
		if !entered {
			c.drivers.change(r.Name, r.Class, by)
		}
		for _, d := range entry.Drivers {
			c.drivers.change(d.ID, r.Class, by)
		}
		if entry.Team != "" {
			c.teams.change(entry.Team, r.Class, by)
		}
	}
}

// checkSize refuses a season that would have too many lines in a table.
func (c *census) checkSize() error {
	return check.First("championship",
		check.Range("the number of cars", len(c.cars), 0, maxEntries),
		check.Range("the number of drivers", len(c.drivers), 0, maxEntries),
		check.Range("the number of teams", len(c.teams), 0, maxEntries),
	)
}
