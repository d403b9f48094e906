package race

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/race/internal/referee"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file converts versions 1 and 2 of the checkpoint to today's.

// isOld reports whether sealed data claims an earlier version than its format's.
func isOld(data []byte, format codec.Format) bool {
	version := codec.Version(data)
	return version > 0 && version < format.Version
}

type snapshotV2 struct {
	Setup Setup
	State stateV2
	Cars  []savedCarV2
	Tape  *tape
	Rules [][]byte
}

type savedCarV2 struct {
	State           carStateV2
	Driven          physics.Input
	Vehicle, Driver []byte
}

// snapshotV1 had no Setup, and only a hash of each car's name, class and vehicle.
type snapshotV1 struct {
	Config Config
	Track  sim.Hash
	State  stateV2
	Cars   []struct {
		Identity        sim.Hash
		State           carStateV2
		Driven          physics.Input
		Vehicle, Driver []byte
	}
	Tape *tape
}

// stateV2 and carStateV2 are version 1's too, which lacked their last fields.
type stateV2 struct {
	Phase       Phase
	Tick, Green sim.Tick
	Order       []int
	WinningLaps int
	WinningTime time.Duration
	Base        time.Duration
	PaceSpeed   float64
	Trails      []referee.Trail
	Shoves      []referee.Delivery
	Told        []Event
	Secrets     secrets
}

type carStateV2 struct {
	Control                 Control
	Awaited                 bool
	Input                   physics.Input
	Spot                    track.Spot
	Lap                     int
	LapTimes                []time.Duration
	LapStart, BestLap       time.Duration
	Counted, Given, Untimed int
	Finished, Retired       bool
	Ghost                   sim.Tick
	Respawning              bool
	Respawns                int
	Mark                    float64
	Idle, Astray            sim.Tick
	Owner                   *referee.Owner
	Stopped                 bool
	StoppedAt, Grace        float64
	Trouble                 trouble
	Ruling                  struct {
		Held      uint16
		Penalty   scoring.Penalty
		Next      nextStep
		Outlasted int
		Gained    float64
	}
	Waiting   bool
	Splits    []time.Duration
	Excursion excursion
	Void      bool
}

func openOldSnapshot(data []byte, today []Entry) (*snapshot, error) {
	var old snapshotV2
	var err error
	format := codec.Version(data)
	if format == 1 {
		old, err = openSnapshotV1(data, today)
	} else {
		err = codec.Open(data, snapshotFormat, &old)
	}
	if err != nil {
		return nil, err
	}
	st := &old.State
	s := &snapshot{
		Setup: old.Setup, Rules: old.Rules, oldFormat: format,
		State:    state{Phase: st.Phase, Tick: st.Tick, Green: st.Green, Base: st.Base, PaceSpeed: st.PaceSpeed, Told: st.Told, Secrets: st.Secrets},
		Progress: progress.State{Order: st.Order, WinningLaps: st.WinningLaps, WinningTime: st.WinningTime},
		Referee:  referee.State{Trails: st.Trails, Shoves: st.Shoves},
	}
	for i := range old.Cars {
		c := &old.Cars[i]
		s.Cars = append(s.Cars, savedCar{State: c.State.own(), Progress: c.State.record(), Driven: c.Driven, HasDriver: true, Vehicle: c.Vehicle, Driver: c.Driver})
		if st.Trails != nil {
			s.Referee.Owners = append(s.Referee.Owners, c.State.Owner)
		}
	}
	if old.Tape != nil {
		s.Recording, err = old.Tape.convert()
	}
	return s, err
}

func (c *carStateV2) own() carState {
	return carState{
		Control: c.Control, Awaited: c.Awaited, Waiting: c.Waiting, Input: c.Input, Ghost: c.Ghost, Grace: c.Grace,
		Respawning: c.Respawning, Respawns: c.Respawns, Trouble: c.Trouble, Mark: c.Mark, Idle: c.Idle, Astray: c.Astray,
		Excursion: c.Excursion, Ruling: ruling{Held: c.Ruling.Held, Next: c.Ruling.Next, Gained: c.Ruling.Gained},
	}
}

// record takes a lap for void if it was quicker than the best, since these versions did not say.
func (c *carStateV2) record() progress.Record {
	r := progress.Record{
		Spot: c.Spot, Lap: c.Lap, Counted: c.Counted, Given: c.Given, Untimed: c.Untimed,
		CountedAt: c.LapStart, LapStart: c.LapStart, BestLap: c.BestLap, Splits: c.Splits, Void: c.Void,
		Finished: c.Finished, Retired: c.Retired, Stopped: c.Stopped, StoppedAt: c.StoppedAt,
		Outlasted: c.Ruling.Outlasted, Penalty: c.Ruling.Penalty,
	}
	for _, took := range c.LapTimes {
		r.Timed = append(r.Timed, progress.Lap{Time: took, Void: c.BestLap == 0 || took < c.BestLap})
	}
	return r
}

// openSnapshotV1 takes the names and classes of today's entries, and gives each the vehicle that its hash fits.
// It can tell a wrong name only from a vehicle that it knows.
func openSnapshotV1(data []byte, today []Entry) (snapshotV2, error) {
	var old snapshotV1
	if err := codec.Open(data, snapshotFormat, &old); err != nil {
		return snapshotV2{}, err
	}
	if len(today) != len(old.Cars) {
		return snapshotV2{}, fmt.Errorf("%w: there were %d cars, not %d", sim.ErrMismatch, len(old.Cars), len(today))
	}
	s := snapshotV2{Setup: Setup{Config: old.Config, TrackHash: old.Track}, State: old.State, Tape: old.Tape}
	s.Setup.Config.Version = version.One
	presets := firstPresets()
	for i, c := range old.Cars {
		e, model := &today[i], Model{Kind: "unknown"}
		candidates := presets
		if e.Vehicle != nil {
			candidates = append([]Model{modelOf(e.Vehicle)}, presets...)
		}
		for _, m := range candidates {
			if c.Identity == sim.Hash(0).Text(e.Name).Text(e.Class).Text(m.Kind).Text(m.Settings) {
				model = m
			}
		}
		s.Setup.enter(e.Name, e.Class, model, e.Human)
		s.Cars = append(s.Cars, savedCarV2{c.State, c.Driven, c.Vehicle, c.Driver})
	}
	return s, nil
}

// firstPresets returns the vehicles that the first release had ready made.
func firstPresets() (models []Model) {
	if truck, err := physics.NewTruck(physics.DefaultTruckConfig()); err == nil {
		models = append(models, modelOf(truck))
	}
	for _, preset := range []physics.CarConfig{physics.RacerCar(), physics.SportsCar(), physics.FamilyCar(), physics.OffRoadCar()} {
		if car, err := physics.NewCar(preset); err == nil {
			models = append(models, modelOf(car))
		}
	}
	return models
}
