package weekend_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

// event is a room with a weekend in it. Its players have dropped, so the AI drives for them.
type event struct {
	require.TestingT
	mode    lobby.Mode
	lobby   *lobby.Lobby
	room    *lobby.Room
	tickets []lobby.Ticket
}

func short(t testing.TB, sessions ...weekend.Session) weekend.Config {
	road, err := track.DefaultCircuits().Generate(3)
	require.NoError(t, err)
	road, err = road.WithPit()
	require.NoError(t, err)
	config := weekend.DefaultConfig()
	config.Sessions, config.Tracks, config.Break = sessions, raceset.Supplied(road), 2*time.Second
	config.Team = func(p lobby.Player) string { return p.Loadout.Extra }
	config.NewRules = func(*track.Track, weekend.Session) ([]race.Rule, error) {
		return []race.Rule{rules.NewFuel(rules.DefaultFuelConfig()), rules.NewTyres(rules.DefaultTyreConfig())}, nil
	}
	return config
}

func start(t require.TestingT, config weekend.Config, seats int, players ...lobby.Player) *event {
	e := &event{TestingT: t, mode: weekend.Mode("weekend", config)}
	e.mode.Seats, e.mode.MinSeats, e.mode.Empty = seats+3, seats, time.Hour
	e.open()
	host, err := e.lobby.Host("weekend", players[0])
	require.NoError(t, err)
	e.room, e.tickets = host.Room, []lobby.Ticket{host}
	for _, p := range players[1:] {
		require.NoError(t, e.join(p))
	}
	require.NoError(t, e.room.Start(host))
	return e
}

func (e *event) open() {
	config := lobby.DefaultConfig(e.mode)
	config.KeepResults, config.KeepPieces = true, true
	var err error
	e.lobby, err = lobby.New(config, rand.NewChaCha8([32]byte{}), time.Unix(1e9, 0))
	require.NoError(e, err)
}

func (e *event) join(p lobby.Player) error {
	var v lobby.View
	e.room.View(&v)
	ticket, err := e.lobby.Join(v.Code, p)
	if err == nil {
		e.tickets = append(e.tickets, ticket)
	}
	return err
}

func (e *event) game() *weekend.Weekend { return e.room.Game().(*weekend.Weekend) }

func (e *event) drop(player int) { require.NoError(e, e.room.Drop(e.tickets[player])) }

func (e *event) direct(c lobby.Command) { require.NoError(e, e.room.Direct(c)) }

func (e *event) run(d time.Duration) {
	for d > 0 {
		e.room.Advance(min(d, time.Second), nil)
		require.NoError(e, e.room.Err())
		d -= time.Second
	}
}

func (e *event) until(done func(weekend.View) bool) weekend.View {
	for range 3600 {
		if tower := e.game().View(); done(tower) {
			return tower
		}
		e.run(time.Second)
	}
	require.FailNow(e, "it never came about", "%+v", e.game().View())
	return weekend.View{}
}

func (e *event) finish() []weekend.Result {
	e.until(func(t weekend.View) bool { return t.Phase == weekend.Over })
	return e.game().Results()
}

// crash moves the game to a new one through its saved state.
func (e *event) crash() {
	data, err := e.game().AppendBinary(nil)
	require.NoError(e, err)
	require.NoError(e, e.game().UnmarshalBinary(data))
}

// replays opens the recordings of the sessions and restarts so far.
func (e *event) replays() (all []*race.Replay) {
	var pieces [][]byte
	for _, piece := range e.room.Pieces() {
		pieces = append(pieces, piece.Data)
		if piece.Last {
			whole := pieces
			replay, err := race.OpenPieces(len(whole), func(n int) ([]byte, error) { return whole[n], nil })
			require.NoError(e, err)
			all = append(all, replay)
			pieces = nil
		}
	}
	return all
}

func stewards(data string) raceset.RuleCommand {
	return raceset.RuleCommand{Kind: "stewards", Data: data}
}

func penalize(car weekend.Line, penalty string) raceset.RuleCommand {
	return stewards(fmt.Sprint("penalize ", car.Car, " ", penalty))
}

func lineOf(t testing.TB, r weekend.Result, name string) weekend.Line {
	for _, line := range r.Lines {
		if line.Name == name {
			return line
		}
	}
	require.FailNow(t, "no such car", name)
	return weekend.Line{}
}

func names(r weekend.Result) (all []string) {
	for _, line := range r.Lines {
		all = append(all, line.Name)
	}
	return all
}

func rulings(r weekend.Result) (all []string) {
	for _, ruling := range r.Rulings {
		all = append(all, ruling.Car+" "+ruling.Kind+" "+ruling.What)
	}
	return all
}

var (
	ann     = lobby.Player{ID: "a", Name: "Ann"}
	bob     = lobby.Player{ID: "b", Name: "Bob"}
	steward = lobby.Player{ID: "s", Name: "Sam", Role: weekend.Official}
)
