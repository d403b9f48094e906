package race

import (
	"cmp"
	"math"
)

// A forecast allows for laps that are this share quicker than a car's best, or slower than its last.
const paceDoubt = 0.01

// ToGo returns how many metres the car has yet to race. Where that depends on when the flag falls, as in a
// timed race, it is forecast from the car's lap times and the leader's, and errs on the long side. It looks at every car.
func (c Cockpit) ToGo() float64 {
	if !c.car.Running() {
		return 0
	}
	return max(float64(forecast{c.race}.lastLapOf(c.car)*c.race.track.Length())-c.car.Distance(), 0)
}

// forecast works out when a race's cars will get the flag.
type forecast struct{ race *Race }

// lastLapOf forecasts the lap at whose end a running car gets the flag.
func (f forecast) lastLapOf(c *car) float64 {
	r := f.race
	config := r.config
	if config.Duration == 0 && !config.FlagAll {
		return float64(config.Laps)
	}
	if r.sheet.State.WinningLaps > 0 {
		return float64(max(c.Lap, 0) + 1)
	}
	leader := c
	for _, other := range r.cars {
		if other.Running() && other.Distance() > leader.Distance() && !config.ByBestLap {
			leader = other
		}
	}
	own, leading := f.quickestLaps(c), f.quickestLaps(leader)
	if config.Duration == 0 {
		laps := float64(config.Laps)
		return min(laps, own.firstAfter(f.slowestLaps(leader).endOf(laps)))
	}
	timeUp := config.Duration.Seconds()
	laps := leading.firstAfter(timeUp)
	return max(own.firstAfter(timeUp), min(laps, own.firstAfter(f.slowestLaps(leader).endOf(laps))))
}

// timetable is when a car is expected to end its laps, in seconds of race time.
type timetable struct {
	lap     float64 // the one that it is on, from 1
	ends    float64 // when that one ends
	lapTime float64 // of each after it
}

func (t timetable) endOf(lap float64) float64 { return t.ends + float64((lap-t.lap)*t.lapTime) }

// firstAfter returns the first lap to end at or after a time.
func (t timetable) firstAfter(seconds float64) float64 {
	return t.lap + max(math.Ceil((seconds-t.ends)/t.lapTime), 0)
}

func (f forecast) quickestLaps(c *car) timetable {
	best := min(cmp.Or(c.BestLap, c.LastLap()), cmp.Or(c.LastLap(), c.BestLap))
	return f.timetableOf(c, float64(best.Seconds()*(1-paceDoubt)))
}

func (f forecast) slowestLaps(c *car) timetable {
	return f.timetableOf(c, float64(cmp.Or(c.LastLap(), c.BestLap).Seconds()*(1+paceDoubt)))
}

// timetableOf returns the car's timetable at a lap time, or at its top speed if that is zero.
func (f forecast) timetableOf(c *car, lapTime float64) timetable {
	length, top := f.race.track.Length(), c.spec.TopSpeed
	t := timetable{lap: float64(max(c.Counted, 0) + 1), lapTime: cmp.Or(lapTime, length/top)}
	soonest := f.race.clock().Seconds() + (float64(t.lap*length)-c.Distance())/top // for a car that has been held up on this lap
	t.ends = max(c.LapStart.Seconds()+t.lapTime, soonest)
	return t
}
