package lobby_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func stuntTrack(seed uint64) *track.Track { return must(track.Stunts{}.Generate(seed)) }

func tryLobby(mode lobby.Mode) (*lobby.Lobby, error) {
	config := lobby.DefaultConfig(mode)
	config.KeepResults = true
	return lobby.New(config, rand.NewChaCha8([32]byte{}), time.Unix(1e9, 0))
}

// playRigid plays a room of one person to its result, and moves it to a new lobby through a checkpoint every 40 s.
func playRigid(t *testing.T, mode lobby.Mode, drive func(*lobby.Room, lobby.Ticket)) lobby.Result {
	ticket := must(must(tryLobby(mode)).Host(mode.Name, lobby.Player{ID: "ann", Name: "Ann"}))
	room := ticket.Room
	require.NoError(t, room.Start(ticket))
	for tick := 1; len(room.Results()) == 0; tick++ {
		require.Less(t, tick, 1200*sim.TickRate, "it never ended")
		drive(room, ticket)
		room.Advance(sim.TickTime, nil)
		require.NoError(t, room.Err())
		if tick%(40*sim.TickRate) != 0 {
			continue
		}
		saved, next := must(room.AppendBinary(nil)), must(tryLobby(mode))
		before := raceOf(room).Hash()
		room = must(next.Restore(saved))
		require.Equal(t, before, raceOf(room).Hash())
		ticket = must(next.Reconnect(ticket.Token))
	}
	return room.Results()[0]
}

func raceOf(room *lobby.Room) *race.Race {
	game, _ := lobby.As[heat](room.Game())
	return game.Race()
}

func standStill(*lobby.Room, lobby.Ticket) {}

func TestASetOfRigidCarsOutlivesCrashesAndKeepsItsReplays(t *testing.T) {
	t.Parallel()
	roads := []*track.Track{stuntTrack(1), stuntTrack(2)}
	config := raceset.RigidConfig(physics.SportsCar(), roads...)
	config.Race.Laps, config.KeepReplay, config.Hosted = 1, true, true
	mode := raceset.Mode("stunts", config)
	mode.Seats = 3
	result := playRigid(t, mode, standStill)
	require.Len(t, result.Replays, 2)
	for i, data := range result.Replays {
		assert.True(t, result.Races[i][0].Finished, "a bot finishes")
		var replay race.Replay
		require.NoError(t, replay.UnmarshalBinary(data))
		assert.NoError(t, must(replay.On(roads[i].Mesh())).Verify(nil))
	}
}

func TestAWeekendOfRigidCarsRunsOnARouteAndOnARibbon(t *testing.T) {
	t.Parallel()
	for stops, road := range []*track.Track{stuntTrack(1), must(track.DefaultCircuits().Generate(1))} {
		config := weekend.RigidConfig(physics.SportsCar(), road)
		config.Break, config.Review, config.Race.FinishWindow = time.Second, time.Second, 100*time.Second
		config.Sessions = []weekend.Session{{Kind: weekend.Qualifying, Duration: 5 * time.Second}, {Kind: weekend.Race, Laps: 1 + stops, Stops: stops, Rolling: stops == 0}}
		mode := weekend.Mode("weekend", config)
		mode.Seats, mode.MinSeats = 2, 2
		result := playRigid(t, mode, func(room *lobby.Room, _ lobby.Ticket) {
			if r := raceOf(room); r != nil && r.Tick() == 1 { // the AI drives for the person, who would be in the way
				_ = r.SetControl(0, race.Computer)
				_ = r.SetControl(1, race.Computer)
			}
		})
		winner := result.Races[len(result.Races)-1][0]
		assert.True(t, winner.Finished && !winner.Disqualified && winner.Laps == 1+stops, "%+v", winner)
	}
}

// pilotInputs returns what the AI does in each tick of a run.
func pilotInputs(course *timeattack.Course) (inputs []physics.Input) {
	run := must(course.NewRace())
	driver := must(ai.NewCircuit(must(ai.NewLine(course.Track(), run.Specs()[0], ai.Club())), 0.9))
	r := must(race.New(run.Config(), course.Track(), []race.Entry{{Name: "pilot", Vehicle: must(physics.NewRigidCar(physics.SportsCar())), Driver: driver}}))
	var v race.View
	for r.Phase() != race.Over {
		r.Step(nil)
		r.View(&v)
		inputs = append(inputs, v.Cars[0].Input)
	}
	return inputs
}

func TestARigidTimeAttackHasGhostsAndRefusesCopies(t *testing.T) {
	t.Parallel()
	config := timeattack.RigidConfig(physics.SportsCar(), stuntTrack(1))
	config.Refused = func(_ string, reason error) { t.Error(reason) }
	course := must(config.Course(0))
	referee := must(timeattack.NewReferee(config, must(scoring.NewBoards(new(memstore.Keyed)))))
	inputs := pilotInputs(course)

	ticket := must(must(tryLobby(timeattack.Mode(config))).Host(config.Name, lobby.Player{ID: "ann", Name: "Ann"}))
	room := ticket.Room
	require.NoError(t, room.Start(ticket))
	var seen []race.View
	for len(room.Results()) == 0 {
		var v race.View
		raceOf(room).View(&v)
		seen = append(seen, v)
		require.NoError(t, room.Do(ticket, raceset.Drive(inputs[v.Tick])))
		room.Advance(sim.TickTime, nil)
	}
	result := room.Results()[0]
	require.NoError(t, referee.Results(t.Context(), result))
	ghost := must(course.Ghost(must(referee.Record(t.Context(), course)).Replay))
	for _, v := range seen {
		require.Less(t, ghost.Pose(v.Clock).Pos.Sub(v.Cars[0].Pose.Pos).Len(), 0.2, "at %v", v.Clock)
	}
	_, err := referee.Submit(t.Context(), course, lobby.Player{ID: "bob"}, result.Replays[0], time.Unix(2e9, 0))
	assert.ErrorIs(t, err, timeattack.ErrCopied)
}

func TestWhatRigidCarsCannotDoIsRefusedWithTheMode(t *testing.T) {
	road, car := stuntTrack(1), physics.SportsCar()
	owned, stopping := raceset.RigidConfig(car, road), weekend.RigidConfig(car, road)
	owned.Authority = raceset.Owner
	stopping.Sessions[2].Stops = 1
	for cause, mode := range map[string]lobby.Mode{
		"an owner cannot":   raceset.Mode("m", owned),
		"no pit lane":       weekend.Mode("m", stopping),
		"route has no mesh": raceset.Mode("m", raceset.RigidConfig(car, engineRoute(t))),
		"has no mesh":       weekend.Mode("m", weekend.RigidConfig(car, engineRoute(t))),
		"no mesh":           timeattack.Mode(timeattack.RigidConfig(car, engineRoute(t))),
	} {
		_, err := tryLobby(mode)
		assert.ErrorContains(t, err, cause)
	}
}
