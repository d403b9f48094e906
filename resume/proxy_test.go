package resume_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func TestProxiesResumeFromAStandingStartWithTheirViolations(t *testing.T) {
	e := event{config: race.DefaultConfig(), track: must(track.Daily(track.DefaultTiles(), 20812, 1))[0]}
	e.config.Countdown, e.config.Laps = 0, 3
	e.entries = func() (all []race.Entry) {
		for i := range 3 {
			all = append(all, race.Entry{Name: fmt.Sprint("#", i), Vehicle: must(physics.NewProxy(physics.ProxyConfig{Length: 4, Width: 2, TopSpeed: 60})), Human: true})
		}
		return all
	}
	// Car 0 reports a second late, so the flag waits for it after the leader's last lap.
	drive := func(r *race.Race, jump float64) []*resume.Record {
		return run(r, func([]race.Event) {
			require.NotEqual(t, race.Formation, r.Phase())
			for car := range 3 {
				tick := r.Tick()
				if car == 0 {
					tick = max(tick-sim.TickRate, 0)
				}
				at := e.track.GridSlot(car).Distance + (40+float64(car)/3)*tick.Duration().Seconds()
				if car == 1 && tick > 60 {
					at += jump
				}
				require.NoError(t, r.Report(car, race.Report{Handover: 1, Tick: tick, Pose: e.track.Pose(e.track.SpotAt(at, 0))}))
			}
		})
	}
	records := drive(e.start(), 30)
	require.Len(t, records, 2, "the last lap has none")

	restart := must(resume.NewRestart(records[0], e.config, e.track, e.entries()))
	require.NoError(t, restart.Arrive("#0"))
	require.NoError(t, restart.Arrive("#1"))
	resumed := must(restart.Start())
	drive(resumed, 0)
	for _, r := range resumed.Results() {
		assert.Equal(t, r.Name != "#2", r.Finished, r.Name)
		assert.False(t, r.Retired, "a missing driver's car waits")
		assert.Equal(t, r.Name == "#1", r.Violations.Serious > 0, r.Name)
	}
}
