package capi

import (
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Prop is something for an engine to draw: a thing on the track, or one that a car holds.
type Prop struct {
	Kind int32 // the studio's own number, from 0
	ID   int32 // tells it from others of its kind
	Name string
	Car  int // that it belongs to, or [race.NoCar]

	Pos                   sim.Vec2 // m
	Facing                sim.Vec2
	Height, Length, Width float64 // m
	Value                 float64 // means what the studio likes
}

// PropAt returns a prop of no car that lies on the ground and faces along the road. Its
// distance is in metres past the start line, and its offset in metres left of the centre line.
func PropAt(road *track.Track, distance, offset float64) Prop {
	spot := road.SpotAt(distance, offset)
	height, _, _ := road.Terrain(spot)
	return Prop{Car: race.NoCar, Pos: road.Point(spot), Facing: road.Direction(spot), Height: height}
}

// The kinds of racekit's own rules.
const (
	zoneProp  = -1
	gateProp  = -2
	clockProp = -3
	fuelProp  = -4
	tyresProp = -5
	flagProp  = -6
	pitProp   = -7
)

func appendOwnProps(props []Prop, rule race.Rule, v *replica.View) []Prop {
	switch rule := rule.(type) {
	case *rules.Zones:
		for i, zone := range rule.Settings {
			if !rule.Resting(i, v.Race.Tick) {
				p := PropAt(v.Track, zone.Distance, zone.Offset)
				p.Kind, p.ID, p.Name, p.Length, p.Width = zoneProp, int32(i), zone.Name, zone.Length, zone.Width
				props = append(props, p)
			}
		}
	case *rules.Checkpoints:
		for i, gate := range rule.Settings.Gates {
			across := v.Track.Section(gate.Distance)
			p := PropAt(v.Track, gate.Distance, (across.Left-across.Right)/2)
			p.Kind, p.ID, p.Width, p.Value = gateProp, int32(i), across.Left+across.Right, gate.Bonus.Seconds()
			props = append(props, p)
		}
	}
	for car := range v.Race.Cars {
		if p, ok := carProp(rule, car); ok {
			p.Car = car
			props = append(props, p)
		}
	}
	return props
}

// carProp returns what one of racekit's rules keeps for a car, if it keeps anything.
func carProp(rule race.Rule, car int) (Prop, bool) {
	switch rule := rule.(type) {
	case *rules.Checkpoints:
		return Prop{Kind: clockProp, Value: rule.TimeLeft(car).Seconds()}, true
	case rules.Fuel:
		return Prop{Kind: fuelProp, Value: rule.Left(car)}, true
	case rules.Tyres:
		compound, wear := rule.Set(car)
		return Prop{Kind: tyresProp, Name: compound.Name, Value: wear}, true
	case rules.Stewards:
		return Prop{Kind: flagProp, Name: rule.Record(car).Flag.String()}, true
	case rules.Pits:
		visit := rule.Visit(car)
		return Prop{Kind: pitProp, ID: int32(visit.Stops), Value: visit.Held.Duration().Seconds()}, true
	}
	return Prop{}, false
}
