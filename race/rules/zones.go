package rules

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// maxZones is the most zones in a race.
const maxZones = 256

// Zone is a patch of road, such as a boost pad, an item box or ice.
type Zone struct {
	// Name, if it is set, is that of the [race.Ruled] event for a car that enters.
	// The event's Data is the zone's index, in decimal.
	Name string

	Distance, Length float64 // m round the lap to its middle, and from end to end
	Offset, Width    float64 // m left of the centre line to its middle, and from side to side

	Boost float64 // m/s added along the nose of a car that enters
	Limit float64 // m/s at most while inside, or zero for no limit
	Grip  float64 // multiplies the ground's while inside, or zero to leave it
	// Rest is how long the zone is gone once a car has entered it, as an item box is.
	Rest time.Duration

	// Branch is which of a route's branches it lies on, as [track.Track.Branch] counts them. Zero is the line.
	Branch int `since:"3"`
}

// Zones is the rule for some zones. Its kind is "zones".
type Zones struct {
	Base[[]Zone, zonesState]
	labels []string // each zone's index
}

type zonesState struct {
	Back   []sim.Tick // by zone, when it is there again
	Visits []visit    // by car
}

type visit struct {
	Distance float64               // m round the lap, after the last step
	Inside   [maxZones / 64]uint64 // a bit for each zone
}

// NewZones returns the rule. The race that it is given to checks the zones.
func NewZones(zones ...Zone) *Zones {
	z := &Zones{}
	z.Kind, z.Settings = "zones", slices.Clone(zones)
	z.CheckState = z.checkState
	return z
}

// Resting reports whether a zone is gone at a tick of the race, for a renderer.
func (z *Zones) Resting(zone int, tick sim.Tick) bool {
	return zone >= 0 && zone < len(z.State.Back) && tick < z.State.Back[zone]
}

// Start implements [race.Rule].
func (z *Zones) Start(t *race.Tower) error {
	if err := check.First("rules", check.Range("the number of zones", len(z.Settings), 0, maxZones)); err != nil {
		return err
	}
	lap, branches := t.Track().Length(), len(t.Track().Branches())
	z.labels = nil
	for i, zone := range z.Settings {
		if err := check.First(fmt.Sprint("rules: zone ", i),
			check.Range("the length of Name", len(zone.Name), 0, 64),
			check.Range("Distance", zone.Distance, 0, lap),
			check.Range("Length", zone.Length, 0.1, lap),
			check.Range("Offset", zone.Offset, -1000, 1000),
			check.Range("Width", zone.Width, 0.1, 1000),
			check.Range("Boost", zone.Boost, -100, 100),
			check.Range("Limit", zone.Limit, 0, 300),
			check.Range("Grip", zone.Grip, 0, 10),
			check.Range("Rest", zone.Rest, 0, race.MaxDuration),
			check.Range("Branch", zone.Branch, 0, branches),
		); err != nil {
			return err
		}
		if zone.Limit > 0 || zone.Grip > 0 {
			if err := check.First(fmt.Sprint("rules: zone ", i), needsPhysics(t, "a Limit or a Grip")); err != nil {
				return err
			}
		}
		z.labels = append(z.labels, strconv.Itoa(i))
	}
	z.State = zonesState{Back: make([]sim.Tick, len(z.Settings)), Visits: make([]visit, len(t.Cars()))}
	for i, car := range t.Cars() {
		z.State.Visits[i].Distance = car.Spot().Distance
	}
	return nil
}

// Welcome implements [race.Welcomer].
func (z *Zones) Welcome(t *race.Tower) {
	car := t.Cars()[len(t.Cars())-1]
	z.State.Visits = append(z.State.Visits, visit{Distance: car.Spot().Distance})
}

// checkState refuses the state of another number of zones or cars.
func (z *Zones) checkState(s *zonesState) error {
	return check.That(len(s.Back) == len(z.Settings) && sameField(s.Visits, z.State.Visits), "it is of other zones or cars")
}

// After implements [race.Rule]. Of two cars that reach a zone with a Rest in one step, the higher in the live order has it.
func (z *Zones) After(t *race.Tower) {
	for _, number := range t.Order() {
		car, v := t.Cars()[number], &z.State.Visits[number]
		spot := car.Spot()
		// A fast car can pass a short zone within one step, so it is judged by all the way that it came.
		came := t.Track().Gap(v.Distance, spot.Distance)
		if putBack(t, car, came) {
			came = 0
		}
		v.Distance = spot.Distance
		for i := range z.Settings {
			zone := &z.Settings[i]
			word := &v.Inside[i/64]
			bit := uint64(1) << (i % 64)
			if !car.Running() || t.Tick() < z.State.Back[i] || !zone.holds(t.Track(), spot, came) || aloft(car) {
				*word &^= bit
				continue
			}
			if *word&bit == 0 {
				*word |= bit
				z.enter(t, car, i)
			}
			if zone.Limit > 0 {
				car.Limit(zone.Limit)
			}
			if zone.Grip > 0 {
				car.Grip(zone.Grip)
			}
		}
	}
}

// putBack reports whether a car that has come some metres in this step was put back on the road, and did not drive them.
func putBack(t *race.Tower, car race.Car, came float64) bool {
	const longestStep = 6 // m
	if math.Abs(came) <= longestStep {
		return false
	}
	respawned := func(e race.Event) bool { return e.Kind == race.Respawned && e.Car == car.Number() }
	return !version.SwitchesOf(car.Config().Version).ZonesFollowLateCars || slices.ContainsFunc(t.Events(), respawned)
}

// holds reports whether a car at a spot is in the zone, or was in the last metres that it came.
func (z *Zone) holds(road *track.Track, spot track.Spot, came float64) bool {
	if 2*math.Abs(spot.Offset-z.Offset) > z.Width || road.Branch(spot) != z.Branch {
		return false
	}
	now := road.Gap(z.Distance, spot.Distance)
	return 2*min(now, now-came) <= z.Length && 2*max(now, now-came) >= -z.Length
}

// aloft reports whether a car on a route is far above or below the road at its spot. A proxy's spot is older than its pose, and cannot tell.
func aloft(car race.Car) bool {
	const onSurface = 4 // m, as a route's line may be a metre or two off its road
	road := car.Track()
	return road.IsRoute() && !isProxy(car) && car.Pose().Pos.Sub(road.Pose(car.Spot()).Pos).Len() > onSurface
}

func (z *Zones) enter(t *race.Tower, car race.Car, index int) {
	zone := &z.Settings[index]
	if zone.Rest > 0 {
		z.State.Back[index] = t.Tick() + sim.Ticks(zone.Rest)
	}
	if zone.Boost != 0 {
		car.Push(car.Body().Facing.Scale(zone.Boost), 0)
	}
	if zone.Name != "" {
		t.Tell(car.Number(), zone.Name, z.labels[index])
	}
}
