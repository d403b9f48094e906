package lobby_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/enginetest"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// engineSet is some races of two laps, in cars that reach 45 m/s.
func engineSet(t *testing.T, races int) raceset.Config {
	config := raceset.EngineConfig(physics.DefaultProxyConfig(), slices.Repeat([]*track.Track{engineRoute(t)}, races)...)
	config.Race.Laps = 2
	return config
}

func withRules(config raceset.Config, rule func() race.Rule) raceset.Config {
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) { return []race.Rule{rule()}, nil }
	return config
}

func TestEnginesPlayASetThroughCrashesWithNoViolation(t *testing.T) {
	config := engineSet(t, 2)
	config.KeepReplay = true
	r := newEngineRoom(t, raceset.Mode("own", config))
	r.join("Ann", "", 36)
	r.join("Bo", "", 44)
	assert.Equal(t, raceset.Engine, r.heat().Authority(), "while it waits")
	r.start()
	for range 9 {
		r.run(8)
		r.crash()
	}
	result := r.finish()

	assert.Empty(t, result.Violations)
	assert.Equal(t, []string{"Bo", "Ann"}, r.ranked())
	require.Len(t, result.Replays, 2)
	for number, data := range result.Replays {
		assert.Equal(t, []string{"Bo finished", "Ann finished"}, placings(result.Races[number]), "with no bots")
		var replay race.Replay
		require.NoError(t, replay.UnmarshalBinary(data))
		playback, err := replay.Play(nil)
		require.NoError(t, err)
		require.NoError(t, playback.Seek(replay.Ticks()))
		assert.Equal(t, result.Races[number], playback.Results())
	}
}

func TestADroppedEngineCarWaitsAsAGhost(t *testing.T) {
	r := newEngineRoom(t, raceset.Mode("own", engineSet(t, 1)))
	ann := r.join("Ann", "", 40)
	r.join("Bo", "", 40)
	r.start()
	r.run(10)
	before := r.car(0)
	r.drop(ann)
	r.run(5)
	r.crash()
	r.run(5)
	assert.True(t, r.car(0).Ghost)
	assert.Equal(t, before.Pose.Pos, r.car(0).Pose.Pos)
	assert.Equal(t, lobby.NoSeat, r.heat().Simulator(0))

	r.reconnect(ann)
	assert.Greater(t, r.car(0).Handover, before.Handover)
	assert.Equal(t, before.Pose.Pos, r.car(0).Pose.Pos)
	result := r.finish()
	assert.Empty(t, result.Violations)
	assert.Equal(t, []string{"Bo", "Ann"}, r.ranked())
	assert.GreaterOrEqual(t, (result.Races[0][1].Time - result.Races[0][0].Time).Seconds(), 9.9, "nothing drove it")
}

func TestACheatInOneRaceTakesNothingFromAnyRaceOfTheSet(t *testing.T) {
	play := func(config raceset.Config) (*engineRoom, lobby.Result) {
		config.Race.FinishWindow = 15 * time.Second // which a cheat who finished would start
		config.Scoring.CountDisqualified = true
		r := newEngineRoom(t, raceset.Mode("own", config))
		eve := r.join("Eve", "", 44)
		r.join("Ann", "", 40)
		r.join("Bo", "", 36)
		r.start()
		first := r.heat().Race()
		r.until(func() bool { return r.heat().Race() != first })
		eve.Speed = 135
		r.run(12)
		require.NotEmpty(t, r.room.Violations(0), "during play")
		r.crash()
		return r, r.finish()
	}
	r, result := play(engineSet(t, 2))
	for _, results := range result.Races {
		assert.Equal(t, []string{"Ann finished", "Bo finished", "Eve disqualified"}, placings(results))
	}
	table := scoring.DefaultConfig().System.(scoring.Table)
	assert.Equal(t, map[int]int{0: 0, 1: 2 * table[0], 2: 2 * table[1]}, pointsBySeat(result))
	assert.False(t, result.Scores[2].Earned)
	assert.Equal(t, []string{"Ann", "Bo"}, r.ranked())
	last := result.Violations[len(result.Violations)-1]
	assert.Equal(t, lobby.Violation{Match: result.Match, Number: len(result.Violations) - 1, Race: 2, Violation: last.Violation, Player: "Eve"}, last)
	assert.True(t, last.Serious)

	lenient := engineSet(t, 2)
	lenient.Lenient = true
	r, result = play(lenient)
	assert.Equal(t, "Eve", r.ranked()[0])
	assert.Positive(t, result.Races[1][0].Violations.Serious)
}

func TestACheatOutlastsNobodyInAnElimination(t *testing.T) {
	r := newEngineRoom(t, raceset.Mode("own", withRules(engineSet(t, 1), func() race.Rule { return rules.NewElimination(12 * time.Second) })))
	r.join("Eve", "", 135)
	r.join("Ann", "", 30)
	r.join("Bo", "", 36)
	r.join("Cy", "", 33)
	r.start()
	assert.Equal(t, []string{"Bo finished", "Cy retired", "Ann retired", "Eve disqualified"}, placings(r.finish().Races[0]))
}

func TestCheckpointsAndBoostPadsWorkOnEngineCars(t *testing.T) {
	config := engineSet(t, 1)
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) {
		return []race.Rule{
			rules.NewCheckpoints(14*time.Second, rules.Gate{Distance: 300, Bonus: 18 * time.Second}),
			rules.NewZones(rules.Zone{Distance: 250, Length: 6, Width: 14, Boost: 25}),
		}, nil
	}
	r := newEngineRoom(t, raceset.Mode("own", config))
	ann := r.join("Ann", "", 44)
	r.join("Bo", "", 15)
	r.start()
	r.until(func() bool {
		return slices.ContainsFunc(r.events, func(e race.Event) bool { return e.Kind == race.Pushed && e.Car == 0 })
	})
	ann.Speed = 68
	r.run(4)
	ann.Speed = 44
	result := r.finish()
	assert.Empty(t, result.Violations)
	assert.True(t, result.Races[0][0].Finished)
	assert.True(t, result.Races[0][1].Retired, "out of time")
}

func botSet(t *testing.T, bots raceset.Bots) *engineRoom {
	config := engineSet(t, 1)
	config.Bots = bots
	mode := raceset.Mode("own", config)
	mode.Seats = 4
	return newEngineRoom(t, mode)
}

func TestTheBotsPassFromClientToClient(t *testing.T) {
	const bot = 3
	r := botSet(t, raceset.ClientBots)
	ann, bo := r.join("Ann", "", 30), r.join("Bo", "", 30)
	r.start()
	r.run(6)
	require.Equal(t, 0, r.heat().Simulator(bot))
	for _, command := range []lobby.Command{raceset.Report{}, raceset.Respawn{}} {
		assert.ErrorIs(t, r.room.Do(bo.ticket, raceset.ForCar{Car: bot, Command: command}), sim.ErrPhase, "another's bot")
		assert.ErrorIs(t, r.room.Do(ann.ticket, raceset.ForCar{Car: 1, Command: command}), sim.ErrPhase, "another's car")
		assert.ErrorIs(t, r.room.Do(ann.ticket, raceset.ForCar{Car: 99, Command: command}), sim.ErrPhase)
		assert.ErrorIs(t, r.room.Direct(raceset.ForCar{Car: bot, Command: command}), sim.ErrPhase)
	}
	assert.ErrorIs(t, r.room.Do(ann.ticket, raceset.ForCar{Car: bot, Command: raceset.Back{}}), sim.ErrInvalid)

	r.drop(ann)
	assert.Equal(t, 1, r.heat().Simulator(bot))
	r.run(2)
	r.drop(bo)
	stood := r.car(bot)
	r.run(2)
	assert.True(t, r.car(bot).Ghost)
	assert.Equal(t, stood.Pose, r.car(bot).Pose)

	r.reconnect(bo)
	r.reconnect(ann)
	r.run(2)
	assert.Equal(t, 1, r.heat().Simulator(bot), "it stays where it is")
	bo.onlyOwn = true
	r.run(4)
	assert.Equal(t, 0, r.heat().Simulator(bot), "from a client that neglects them")
	r.crash()
	result := r.finish()
	assert.Empty(t, result.Violations)
	assert.Greater(t, r.car(bot).Distance, stood.Distance+700)
	assert.Empty(t, r.ranked(), "a client could have had its bots lose")
}

func TestABotIsJudgedLikeAnyCar(t *testing.T) {
	r := botSet(t, raceset.ClientBots)
	r.mode.Seats = 2
	r.open()
	r.join("Ann", "", 40).botSpeed = 135
	r.start()
	result := r.finish()
	assert.Equal(t, "Ann finished", placings(result.Races[0])[0])
	assert.True(t, result.Races[0][1].Disqualified)
	require.NotEmpty(t, result.Violations)
	for _, v := range result.Violations {
		assert.NotZero(t, v.Seat)
		assert.Equal(t, "Ann", v.Player)
	}
}

func TestAStudiosProcessSimulatesTheBots(t *testing.T) {
	t.Run("from a seat", func(t *testing.T) {
		r := botSet(t, raceset.StudioBots)
		r.join("Ann", "", 30)
		process := r.join("Process", raceset.Simulator, 40)
		r.start()
		r.run(6)
		assert.Equal(t, race.NoCar, r.heat().Car(1))
		r.drop(process)
		r.crash()
		assert.Equal(t, lobby.NoSeat, r.heat().Simulator(1), "and never a player")
		assert.Equal(t, race.Parked, r.car(2).Control)
		r.reconnect(process)
		result := r.finish()
		assert.Equal(t, "Ann finished", placings(result.Races[0])[2])
		assert.Len(t, result.Scores, 3)
		assert.Equal(t, []string{"Ann"}, r.ranked())
	})
	t.Run("in the server", func(t *testing.T) {
		r := botSet(t, raceset.StudioBots)
		r.server = &enginetest.Engine{Speed: 40}
		r.join("Ann", "", 30)
		r.start()
		r.run(6)
		r.crash()
		r.run(1)
		require.NoError(t, r.room.Direct(raceset.ForCar{Car: 1, Command: raceset.Respawn{}}))
		assert.Empty(t, r.room.Advance(0, nil), "it calls for no checkpoint")
		assert.ErrorIs(t, r.room.Direct(raceset.ForCar{Car: 0, Command: raceset.Report{}}), sim.ErrPhase)
		assert.ErrorIs(t, r.room.Direct(raceset.ForCar{Car: race.NoCar, Command: raceset.Report{}}), sim.ErrPhase)
		result := r.finish()
		assert.Empty(t, result.Violations)
		assert.Equal(t, "Ann finished", placings(result.Races[0])[3])
	})
}

func TestAModeWithNoBotsGetsNone(t *testing.T) {
	small, err := enginetest.Route(4)
	require.NoError(t, err)
	config := raceset.EngineConfig(physics.DefaultProxyConfig(), small)
	config.Hosted = true
	r := newEngineRoom(t, raceset.Mode("own", config))
	assert.Equal(t, 4, r.mode.Seats, "as many as the grid holds")
	ann := r.join("Ann", "", 30)
	assert.ErrorContains(t, r.room.SetSlot(ann.ticket, 1, lobby.Bot), "no bots")
	_, _, err = r.lobby.Reserve(lobby.Reservation{Mode: "own", Kind: lobby.Booked, Players: []lobby.Player{{ID: "b"}}, Bots: 1})
	assert.ErrorContains(t, err, "Bots")
	r.start()
	assert.Len(t, r.heat().Race().Specs(), 1)
}

func TestSettingsThatCannotWorkWithAnEngineAreRefusedByName(t *testing.T) {
	car, road := physics.DefaultProxyConfig(), engineRoute(t)
	set := func(change func(*raceset.Config)) lobby.Mode {
		config := engineSet(t, 1)
		change(&config)
		return raceset.Mode("own", config)
	}
	ruled := func(rule func() race.Rule) lobby.Mode { return raceset.Mode("own", withRules(engineSet(t, 1), rule)) }
	event := func(change func(*weekend.Config)) lobby.Mode {
		config := weekend.EngineConfig(car, road)
		change(&config)
		return weekend.Mode("own", config)
	}
	fuel := func() race.Rule { return rules.NewFuel(rules.DefaultFuelConfig()) }
	stage := timeattack.EngineConfig(car, road)
	stage.NewRules = func(*track.Track) ([]race.Rule, error) { return []race.Rule{fuel()}, nil }
	filled := set(func(*raceset.Config) {})
	filled.MinSeats = 4
	open, err := track.DefaultStages().Generate(1)
	require.NoError(t, err)

	for _, c := range []struct {
		name string
		mode lobby.Mode
	}{
		{"NewDriver", set(func(c *raceset.Config) { c.NewDriver = raceset.DefaultConfig().NewDriver })},
		{"BumpCutOver", set(func(c *raceset.Config) { c.BumpCutOver = 1 })},
		{"be a proxy", set(func(c *raceset.Config) { c.NewVehicle = raceset.DefaultConfig().NewVehicle })},
		{"Bots needs Engine", set(func(c *raceset.Config) { c.Authority, c.Bots = raceset.Server, raceset.ClientBots })},
		{"MinSeats", filled},
		{"no tracks", raceset.Mode("own", raceset.EngineConfig(car))},
		{"Length", raceset.Mode("own", raceset.EngineConfig(physics.ProxyConfig{}, road))},
		{"Fuel", ruled(fuel)},
		{"Tyres", ruled(func() race.Rule { return rules.NewTyres(rules.DefaultTyreConfig()) })},
		{"Pits", ruled(func() race.Rule { return rules.NewPits(rules.DefaultPitConfig()) })},
		{"Grip", ruled(func() race.Rule { return rules.NewZones(rules.Zone{Length: 5, Width: 5, Grip: 0.2}) })},
		{"Stops", event(func(c *weekend.Config) { c.Sessions[2].Stops = 1 })},
		{"Rolling", event(func(c *weekend.Config) { c.Sessions[2].Rolling = true })},
		{"Pits", event(func(c *weekend.Config) { c.Pits = rules.DefaultPitConfig() })},
		{"Owner", event(func(c *weekend.Config) { c.Authority = raceset.Owner })},
		{"open road", weekend.Mode("own", weekend.EngineConfig(car, open))},
		{"Fuel", event(func(c *weekend.Config) {
			c.NewRules = func(*track.Track, weekend.Session) ([]race.Rule, error) { return []race.Rule{fuel()}, nil }
		})},
		{"Fuel", timeattack.Mode(stage)},
		{"Length", timeattack.Mode(timeattack.EngineConfig(physics.ProxyConfig{}, road))},
	} {
		_, err := lobby.New(lobby.DefaultConfig(c.mode), rand.NewChaCha8([32]byte{}), time.Unix(1e9, 0))
		assert.ErrorIs(t, err, sim.ErrInvalid, c.name)
		assert.ErrorContains(t, err, c.name)
	}
}

func TestASetOfTrucksIsRestoredIntoAnEnginesCars(t *testing.T) {
	trucks := raceset.DefaultConfig()
	trucks.Races, trucks.Hosted = 1, true
	mode := raceset.Mode("own", trucks)
	mode.Fill = false
	r := newEngineRoom(t, mode)
	r.join("Ann", "", 40)
	r.start()
	r.mode = raceset.Mode("own", engineSet(t, 1))
	r.crash()
	assert.Equal(t, raceset.Engine, r.heat().Authority())
	assert.Equal(t, []string{"Ann finished"}, placings(r.finish().Races[0]))
}
