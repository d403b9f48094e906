package lobby_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/enginetest"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// engineRoom is a room whose players each run an engine. It moves to a new lobby, through its checkpoint, at each crash.
type engineRoom struct {
	*testing.T
	mode    lobby.Mode
	lobby   *lobby.Lobby
	room    *lobby.Room
	players []*enginePlayer
	server  *enginetest.Engine // reports the bots as NoSeat, if it is set
	view    race.View
	events  []race.Event // of every race so far
}

type enginePlayer struct {
	enginetest.Engine
	ticket   lobby.Ticket
	away     bool
	onlyOwn  bool // it reports no bot
	botSpeed float64
}

// heat is what every game with races has.
type heat interface {
	Race() *race.Race
	RaceEvents([]race.Event) []race.Event
	Car(seat int) int
	Simulator(car int) int
	Authority() raceset.Authority
}

func engineRoute(t *testing.T) *track.Track {
	road, err := enginetest.Route(0)
	require.NoError(t, err)
	return road
}

func newEngineRoom(t *testing.T, mode lobby.Mode) *engineRoom {
	r := &engineRoom{T: t, mode: mode}
	r.open()
	return r
}

func (r *engineRoom) open() {
	config := lobby.DefaultConfig(r.mode)
	config.KeepResults, config.KeepPieces = true, true
	var err error
	r.lobby, err = lobby.New(config, rand.NewChaCha8([32]byte{}), time.Unix(1e9, 0))
	require.NoError(r, err)
}

// join seats a player whose cars go at a speed: in a quick room, or in a private one if the mode has no other.
func (r *engineRoom) join(name, role string, speed float64) *enginePlayer {
	player, p := lobby.Player{ID: name, Name: name, Role: role}, &enginePlayer{Engine: enginetest.Engine{Speed: speed}}
	var err error
	switch {
	case !r.mode.PrivateOnly:
		p.ticket, err = r.lobby.Quick(r.mode.Name, player)
	case r.room == nil:
		p.ticket, err = r.lobby.Host(r.mode.Name, player)
	default:
		var v lobby.View
		r.room.View(&v)
		p.ticket, err = r.lobby.Join(v.Code, player)
	}
	require.NoError(r, err)
	r.room, r.players = p.ticket.Room, append(r.players, p)
	return p
}

func (r *engineRoom) start() { require.NoError(r, r.room.Start(r.players[0].ticket)) }

func (r *engineRoom) heat() heat {
	game, _ := lobby.As[heat](r.room.Game())
	return game
}

// car returns how a seat's car stands.
func (r *engineRoom) car(seat int) race.CarView {
	r.heat().Race().View(&r.view)
	return r.view.Cars[r.heat().Car(seat)]
}

func (r *engineRoom) drop(p *enginePlayer) {
	require.NoError(r, r.room.Drop(p.ticket))
	p.away = true
}

func (r *engineRoom) reconnect(p *enginePlayer) {
	var err error
	p.ticket, err = r.lobby.Reconnect(p.ticket.Token)
	require.NoError(r, err)
	p.Engine = enginetest.Engine{Speed: p.Speed, Weave: p.Weave, WeaveLength: p.WeaveLength}
	p.away = false
}

// crash restores the room in a new lobby, where those who were connected come back.
func (r *engineRoom) crash() {
	data, err := r.room.AppendBinary(nil)
	require.NoError(r, err)
	r.open()
	r.room, err = r.lobby.Restore(data)
	require.NoError(r, err)
	for _, p := range r.players {
		if !p.away {
			r.reconnect(p)
		}
	}
}

// step has every engine report, and passes three ticks.
func (r *engineRoom) step() {
	if game := r.heat(); game.Race() != nil {
		game.Race().View(&r.view)
		for car := range r.view.Cars {
			r.report(game, car)
		}
	}
	r.room.Advance(3*time.Second/sim.TickRate, nil)
	require.NoError(r, r.room.Err())
	r.events = r.heat().RaceEvents(r.events)
}

func (r *engineRoom) report(game heat, car int) {
	for _, p := range r.players {
		own := game.Car(p.ticket.Seat) == car
		if p.away || game.Simulator(car) != p.ticket.Seat || p.onlyOwn && !own {
			continue
		}
		speed := p.Speed
		if !own && p.botSpeed > 0 {
			p.Speed = p.botSpeed
		}
		report, due := p.Report(game.Race(), &r.view, car)
		p.Speed = speed
		if due {
			require.NoError(r, r.room.Do(p.ticket, raceset.ForCar{Car: car, Command: raceset.Report(report)}))
		}
		return
	}
	if r.server != nil && !game.Race().Setup().Entrants[car].Human {
		if report, due := r.server.Report(game.Race(), &r.view, car); due {
			require.NoError(r, r.room.Direct(raceset.ForCar{Car: car, Command: raceset.Report(report)}))
		}
	}
}

const engineStepsPerSecond = sim.TickRate / 3

func (r *engineRoom) run(seconds int) {
	for range seconds * engineStepsPerSecond {
		r.step()
	}
}

func (r *engineRoom) until(done func() bool) {
	for range 900 * engineStepsPerSecond {
		if done() {
			return
		}
		r.step()
	}
	require.FailNow(r, "it never came about")
}

// finish plays to the end, and returns the result as a restored room has it.
func (r *engineRoom) finish() lobby.Result {
	r.until(func() bool { return r.room.Phase() == lobby.Finished })
	scores := r.room.Game().Scores()
	r.crash()
	require.Equal(r, scores, r.room.Game().Scores())
	results := r.room.Results()
	return results[len(results)-1]
}

func (r *engineRoom) ranked() (players []string) {
	for _, entry := range r.room.Entries() {
		players = append(players, entry.Player)
	}
	return players
}

// placings lists a race's cars in order, each with its status.
func placings(results []scoring.Result) (all []string) {
	for _, r := range results {
		all = append(all, r.Name+" "+r.Status().String())
	}
	return all
}

func pointsBySeat(result lobby.Result) map[int]int {
	points := map[int]int{}
	for _, score := range result.Scores {
		points[score.Seat] = score.Points
	}
	return points
}
