package raceset_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// kart is a studio's own vehicle, which racekit cannot build.
type kart struct{ *physics.Truck }

func newKart() (physics.Vehicle, error) {
	truck, err := physics.NewTruck(physics.DefaultTruckConfig())
	return kart{truck}, err
}

func (k kart) Spec() physics.Spec {
	spec := k.Truck.Spec()
	spec.Kind = "kart"
	return spec
}

// toll is a studio's own rule. It adds its setting to its state at every step.
type toll struct{ rules.Base[int, int] }

func (r *toll) After(*race.Tower) { r.State += r.Settings }

// ownGame has a vehicle and a rule of its own, and neither a Garage nor a Rulebook.
func ownGame(charge int) raceset.Config {
	config := raceset.DefaultConfig()
	config.KeepReplay = true
	config.Choices = []raceset.Choice{{Name: "kart", New: newKart}}
	config.NewRules = func(*track.Track, uint64) ([]race.Rule, error) {
		return []race.Rule{&toll{rules.Base[int, int]{Kind: "toll", Settings: charge}}}, nil
	}
	return config
}

func startedSet(t *testing.T, config raceset.Config) (*raceset.Set, []byte) {
	set, err := raceset.New(config)
	require.NoError(t, err)
	require.NoError(t, set.Start(lobby.Field{Day: 20_000, Seats: []lobby.Seat{{Name: "Bot", Occupant: lobby.Bot}}}))
	_, err = set.Advance(5*time.Second, nil)
	require.NoError(t, err)
	saved, err := set.AppendBinary(nil)
	require.NoError(t, err)
	return set, saved
}

func TestAVehicleAndARuleAreRegisteredOnce(t *testing.T) {
	set, saved := startedSet(t, ownGame(1))
	retuned, err := raceset.New(ownGame(7))
	require.NoError(t, err)
	require.NoError(t, retuned.UnmarshalBinary(saved))
	for _, s := range []*raceset.Set{set, retuned} {
		_, err := s.Advance(time.Second, nil)
		require.NoError(t, err)
	}
	assert.Equal(t, set.Race().Hash(), retuned.Race().Hash())

	parts, err := ownGame(7).Parts(set.Race().Track(), nil, 0, nil)
	require.NoError(t, err)
	replay, err := retuned.Race().Replay()
	require.NoError(t, err)
	assert.NoError(t, replay.With(parts.Rulebook).Verify(parts.Garage))

	_, err = parts.Garage("boat", "")
	assert.ErrorContains(t, err, "boat")
	_, err = parts.Rulebook(race.Model{Kind: "tide"})
	assert.ErrorContains(t, err, "tide")
}

func TestARaceIsNotStartedAgainForAPassingFailure(t *testing.T) {
	config := ownGame(1)
	_, saved := startedSet(t, config)
	failure, newRules := errors.New("the database is down"), config.NewRules
	failed := false
	config.NewRules = func(road *track.Track, seed uint64) ([]race.Rule, error) {
		if !failed {
			failed = true
			return nil, failure
		}
		return newRules(road, seed)
	}
	set, err := raceset.New(config)
	require.NoError(t, err)
	assert.ErrorIs(t, set.UnmarshalBinary(saved), failure)
	require.NoError(t, set.UnmarshalBinary(saved))
	assert.Equal(t, sim.Ticks(5*time.Second), set.Race().Tick())
}

func TestARaceWhoseRulesDoNotSuitTheNewTrackStartsAgain(t *testing.T) {
	zoned := func(length float64) raceset.Config {
		road, err := track.Tiles{MinLength: length, MaxLength: length + 200, Width: 14}.Generate(1)
		require.NoError(t, err)
		config := raceset.DefaultConfig()
		config.Tracks = raceset.Supplied(road)
		config.NewRules = func(road *track.Track, _ uint64) ([]race.Rule, error) {
			return []race.Rule{rules.NewZones(rules.Zone{Name: "pad", Distance: road.Length() - 20, Length: 5, Width: 5})}, nil
		}
		return config
	}
	_, saved := startedSet(t, zoned(900))
	set, err := raceset.New(zoned(400))
	require.NoError(t, err)
	require.NoError(t, set.UnmarshalBinary(saved))
	assert.Equal(t, race.Countdown, set.Race().Phase())
}

func TestWhatIsMissingFromAConfigIsNamed(t *testing.T) {
	_, err := raceset.New(raceset.Config{})
	assert.ErrorIs(t, err, sim.ErrInvalid)
	_, err = raceset.Config{}.Parts(nil, make([]lobby.Seat, 1), 0, nil)
	assert.ErrorContains(t, err, "NewVehicle")
	_, err = raceset.Supplied(nil).Load(raceset.Fixture{Races: 1})
	assert.ErrorContains(t, err, "none for race 1")
}
