package resume

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// This file converts the earlier layouts of the lap record. Version 1 has digests of the race's
// settings. Version 2 has the digests and a Setup, and today's has only the Setup.

// oldRecord is the layout of versions 1 and 2.
type oldRecord struct {
	Lap      int
	Clock    time.Duration
	Digests  digests
	Field    []Car
	BestLaps []time.Duration
	Grid     []Slot
	Setup    *race.Setup `since:"2"`
}

type digests struct{ Config, Track, Cars sim.Hash }

var oldRecordFormat = codec.Format{Name: recordFormat.Name, Version: version.Two, MaxSize: MaxRecordBytes}

// openRecord reads a record of any version.
func openRecord(data []byte) (record Record, err error) {
	if codec.Version(data) > oldRecordFormat.Version {
		err = codec.Open(data, recordFormat, &record)
		return record, err
	}
	var old oldRecord
	if err := codec.Open(data, oldRecordFormat, &old); err != nil {
		return Record{}, err
	}
	record = Record{Lap: old.Lap, Clock: old.Clock, Field: old.Field, BestLaps: old.BestLaps, Grid: old.Grid, Setup: old.Setup}
	if old.Setup == nil {
		record.digests = &old.Digests
	}
	return record, nil
}

// appendOld writes a record that has only digests, for which today's layout has no place.
func (r *Record) appendOld(b []byte) ([]byte, error) {
	old := oldRecord{Lap: r.Lap, Clock: r.Clock, Digests: *r.digests, Field: r.Field, BestLaps: r.BestLaps, Grid: r.Grid}
	return codec.Seal(b, oldRecordFormat, &old)
}

// setupGiven returns the record's setup. For a record with only digests, it works out
// the config from today's, and checks that the entries have the vehicles that raced.
func (r *Record) setupGiven(today race.Config, entries []race.Entry) (*race.Setup, error) {
	if r.Setup != nil {
		return r.Setup, nil
	}
	if r.digests == nil {
		return nil, mismatch("the record has no Setup")
	}
	if digestCars(entries) != r.digests.Cars {
		return nil, mismatch("the vehicles differ, and a record of version 1 does not say what they were")
	}
	candidates := firstConfigs(codec.As(today, version.One))
	found := slices.IndexFunc(candidates, func(c race.Config) bool { return sim.Hash(codec.Fingerprint(&c)) == r.digests.Config })
	if found < 0 {
		return nil, mismatch("the race's Config differs, and a record of version 1 does not say in which setting")
	}
	config := candidates[found]
	config.Version = version.One
	return &race.Setup{Config: config, TrackHash: r.digests.Track}, nil
}

// firstConfigs returns every config in which each setting is either today's or the first release's default.
func firstConfigs(today race.Config) []race.Config {
	configs := []race.Config{today}
	for _, reset := range []func(*race.Config){
		func(c *race.Config) { c.Countdown = 3 * time.Second },
		func(c *race.Config) { c.Laps, c.Duration = 3, 0 },
		func(c *race.Config) { c.FlagAll = false },
		func(c *race.Config) { c.TimeLimit = 10 * time.Minute },
		func(c *race.Config) { c.FinishWindow = 30 * time.Second },
		func(c *race.Config) { c.FinishNotice = 30 * time.Second },
		func(c *race.Config) { c.ReferencePace = 25 },
		func(c *race.Config) { c.OvertakeMargin = 5 },
		func(c *race.Config) { c.OrderInterval = 250 * time.Millisecond },
		func(c *race.Config) { c.GhostTime = time.Second },
		func(c *race.Config) { c.StuckTime = 5 * time.Second },
		func(c *race.Config) { c.Bump = physics.BumpMomentum },
	} {
		for _, config := range configs {
			other := config
			reset(&other)
			if other != config {
				configs = append(configs, other)
			}
		}
	}
	return configs
}

// digestCars takes the entries in any order.
func digestCars(entries []race.Entry) (digest sim.Hash) {
	for _, e := range entries {
		spec := e.Vehicle.Spec()
		digest += sim.Hash(0).Text(e.Name).Text(e.Class).Text(spec.Kind).Text(spec.Settings)
	}
	return digest
}
