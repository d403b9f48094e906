package scoring

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// A Penalty is a ruling against one driver in one race. Several add up.
type Penalty struct {
	// Name is the driver's.
	Name string
	// Time is added to the race time. The car falls behind those that are now
	// quicker: finishers on the same lap, and unfinished cars by their estimates.
	Time time.Duration
	// Places is how many cars, of any class, the driver then falls behind.
	Places int
	// Disqualify puts the car last, with no points. Those behind it move up.
	Disqualify bool
	// CostsLaps turns Time into laps at the car's average pace. Each whole lap
	// is taken from a finisher's Laps, and only the rest is added to its time.
	CostsLaps bool
}

// Penalize returns a race's results after the penalties, winner first, with
// Place and ClassPlace renumbered. It changes neither argument and remembers
// nothing: keep the results as raced, and pass the race's whole list of
// penalties whenever that list changes. The list's order does not matter.
//
// Disqualifications apply first, then time, then places, each from the back of
// the field forwards. Behind the classified cars come those not classified, those
// that did not start, and the disqualified. Errors match sim.ErrInvalid.
func Penalize(race []Result, penalties ...Penalty) ([]Result, error) {
	cars, err := charge(race, penalties)
	if err != nil {
		return nil, fmt.Errorf("scoring: %w", err)
	}
	slices.SortStableFunc(cars, asRaced)
	running := cars
	if i := slices.IndexFunc(cars, func(c charged) bool { return !c.Status().classified() }); i >= 0 {
		running = cars[:i]
	}
	fallBack(running, func(c *charged, behind []charged, _ int) int { return c.placesLostToTime(behind) })
	fallBack(running, func(c *charged, _ []charged, lost int) int { return max(c.places-lost, 0) })

	results := make([]Result, len(cars))
	for i, c := range cars {
		results[i] = c.Result
		results[i].Place = i + 1
		if i > 0 && asRaced(cars[i-1], c) == 0 {
			results[i].Place = results[i-1].Place
		}
	}
	placeInClasses(results)
	return results, nil
}

// A charged car has its penalties summed, and its time and standing amended.
type charged struct {
	Result
	timed  bool          // it has a finishing time or an estimate
	before time.Duration // Time without these penalties
	added  time.Duration
	inLaps time.Duration // the part of added that may cost laps
	places int

	// The car is classified as having run so many laps in so long.
	laps, lostLaps int
	lapsTime       time.Duration
}

func charge(race []Result, penalties []Penalty) ([]charged, error) {
	if err := validateRace(race); err != nil {
		return nil, err
	}
	cars := make([]charged, len(race))
	byName := make(map[string]*charged, len(race))
	flag := finishOf(race)
	for i, r := range race {
		cars[i] = charged{Result: r, timed: flag.timed(r), before: r.Time}
		byName[r.Name] = &cars[i]
	}
	for i, p := range penalties {
		c := byName[p.Name]
		if c == nil {
			return nil, fmt.Errorf("penalty %d: %w", i+1, check.Invalid("%q is not in this race", p.Name))
		}
		if err := check.First(fmt.Sprintf("penalty %d", i+1),
			check.Range("Time", p.Time, 0, maxTime-max(c.Time, c.PenaltyTime)-c.added),
			check.Range("Places", p.Places, 0, maxDrivers),
		); err != nil {
			return nil, err
		}
		if c.timed { // a car with no time to compare must not gain one
			c.added += p.Time
			if p.CostsLaps {
				c.inLaps += p.Time
			}
		}
		c.places = min(c.places+p.Places, maxDrivers)
		c.Disqualified = c.Disqualified || p.Disqualify
	}
	for i := range cars {
		cars[i].addTime(flag)
	}
	return cars, nil
}

// addTime amends the car's time and laps, once its penalties are summed.
func (c *charged) addTime(flag finish) {
	c.laps = c.Laps
	if !c.Finished {
		c.laps = flag.mostLaps // which its estimate stands for
	}
	lap := c.racedTime() / time.Duration(max(c.laps+c.PenaltyLaps, 1))
	if lap > 0 {
		c.lostLaps = int(min(c.inLaps/lap, time.Duration(c.laps)))
	}
	c.laps -= c.lostLaps
	c.lapsTime = c.before + c.added - time.Duration(c.lostLaps)*lap

	if c.Finished {
		c.Time, c.Laps = c.lapsTime, c.laps
		c.PenaltyLaps += c.lostLaps
	} else {
		c.Time += c.added
	}
	c.PenaltyTime += c.Time - c.before
}

// placesLostToTime looks for the first car behind that finished or would have. If the penalty has left that
// car the quicker, it returns how many places back that car is. Otherwise it returns 0.
func (c *charged) placesLostToTime(behind []charged) int {
	if c.added == 0 {
		return 0
	}
	for i := range behind {
		var quicker bool
		switch next := &behind[i]; {
		case next.Finished && next.laps == c.laps:
			quicker = next.lapsTime < c.lapsTime
		case next.Finished:
			quicker = c.lostLaps > 0 && next.laps > c.laps
		case next.timed && !next.Retired && next.before >= c.before: // an earlier time is when it stopped, not an estimate
			quicker = next.Time < c.before+c.added
		default:
			continue
		}
		if !quicker {
			return 0
		}
		return i + 1
	}
	return 0
}

// asRaced orders cars by place, within their groups. It is zero only for a dead
// heat that the penalties leave standing. Within a dead heat, a car that is to
// lose places goes first, since it counts them from the shared place.
func asRaced(a, b charged) int {
	return cmp.Or(
		cmp.Compare(a.group(), b.group()), cmp.Compare(a.Place, b.Place),
		cmp.Compare(b.places, a.places), cmp.Compare(a.added, b.added), cmp.Compare(a.lostLaps, b.lostLaps),
	)
}

// group is 0 for a classified car, and for any other says how far down the classification its status puts it.
func (c *charged) group() int {
	return 1 + slices.Index([]Status{NotClassified, DidNotStart, Disqualified}, c.Status())
}

// fallBack moves each car, the last first, behind as many as it yields to, until it
// yields to none. lost is the number of places that the car has given up so far. A
// car that falls behind one of a dead heat falls behind all of it.
func fallBack(cars []charged, yields func(c *charged, behind []charged, lost int) int) {
	for from := len(cars) - 2; from >= 0; from-- {
		goal := from
		for i := from; i+1 < len(cars); i++ {
			splitsDeadHeat := i > from && asRaced(cars[i-1], cars[i+1]) == 0
			if i >= goal && !splitsDeadHeat {
				goal = i + yields(&cars[i], cars[i+1:], i-from)
				if goal == i {
					break
				}
			}
			cars[i], cars[i+1] = cars[i+1], cars[i]
		}
	}
}
